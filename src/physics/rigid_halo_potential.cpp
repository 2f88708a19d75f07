#include "physics/rigid_halo_potential.h"

#include "physics/halo_kernel.h"

namespace sombrero {
namespace {

class RigidHaloPotential final : public Potential {
 public:
  RigidHaloPotential(const RigidHalo& halo, const Frame& frame) : halo_(halo), frame_(frame) {}

  // The table is softened already.
  [[nodiscard]] glm::dvec4 at(const Vec3& offset, double /*time*/, double /*softening*/) const override {
    const Vec3 inward = -offset * frame_.length;
    return {halo_.acceleration(inward) / frame_.acceleration(),
            halo_.at(glm::length(inward)).y / square(frame_.speed)};
  }

  Vec3 add_accelerations(const Placement& placement, std::span<const Record> bodies,
                         std::span<Record> forces) const override {
    if (!kernel_ || kernel_->periodic != placement.periodic) kernel_.emplace(in_frame(), placement.periodic);
    return kernel_->add_pull(placement.centre, placement.share, bodies, forces);
  }

  void describe(Externals& for_shaders) const override { for_shaders.halos.push_back(in_frame()); }

 private:
  [[nodiscard]] RigidHalo in_frame() const {
    RigidHalo halo = halo_;
    halo.mass /= frame_.mass;
    halo.scale /= frame_.length;
    for (glm::dvec2& entry : halo.table) entry /= glm::dvec2(frame_.acceleration(), square(frame_.speed));
    return halo;
  }

  const RigidHalo& halo_;
  Frame frame_;
  mutable std::optional<cpu::HaloKernel> kernel_;  // made when it is first needed
};

}  // namespace

void add_rigid_halos(const PotentialInput& input, ExternalPotentials& potentials) {
  const Frame& frame = input.frame;
  for (const RigidHalo& halo : input.halos) {
    potentials.carried.push_back({std::make_unique<RigidHaloPotential>(halo, frame), halo.mass / frame.mass,
                                  (halo.position - frame.origin) / frame.length, halo.compactness(),
                                  halo.scale / frame.length});
  }
}

}  // namespace sombrero
