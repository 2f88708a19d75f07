#include "compute/gl/gpu_arrays.h"
#include "physics/gpu_potentials.h"
#include "physics/potential_term.h"

namespace sombrero {
namespace {

class GpuPotentialTerm final : public PotentialTerm {
 public:
  GpuPotentialTerm(ExternalPotentials all, const ForceSetup& setup, ArrayOps& arrays)
      : PotentialTerm(std::move(all), setup, arrays),
        shaders_(setup, described(), softenings().lengths, potentials().least_core) {}

  void add_to(Array& forces, const ForceRequest& request, Progress& progress) override {
    if (!request.targets.empty()) return PotentialTerm::add_to(forces, request, progress);
    gpu::bind_array(request.sources, gpu::kBodiesImage);
    gpu::bind_array(forces, gpu::kForcesImage);
    shaders_.add(request.time);
  }

  std::optional<EnergySums> sum_energies(const Array& positions, const Array& velocities, const Array& forces,
                                         double time) override {
    gpu::bind_array(positions, gpu::kBodiesImage);
    gpu::bind_array(forces, gpu::kForcesImage);
    gpu::bind_array(velocities, gpu::kVelocitiesImage);
    return shaders_.sum_energies(time);
  }

 private:
  [[nodiscard]] Externals described() const {
    Externals externals;
    for (const std::unique_ptr<Potential>& potential : potentials().fixed) potential->describe(externals);
    for (const ExternalPotentials::Carried& one : potentials().carried) one.potential->describe(externals);
    return externals;
  }

  gpu::ExternalForces shaders_;
};

}  // namespace

std::unique_ptr<PotentialTerm> make_gpu_potential_term(ExternalPotentials potentials, const ForceSetup& setup,
                                                       ArrayOps& arrays) {
  return std::make_unique<GpuPotentialTerm>(std::move(potentials), setup, arrays);
}

}  // namespace sombrero
