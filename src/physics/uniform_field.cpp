#include "physics/uniform_field.h"

namespace sombrero {
namespace {

class UniformField final : public Potential {
 public:
  explicit UniformField(const Vec3& acceleration) : acceleration_(acceleration) {}

  [[nodiscard]] glm::dvec4 at(const Vec3& offset, double /*time*/, double /*softening*/) const override {
    return {acceleration_, -glm::dot(acceleration_, offset)};
  }
  void describe(Externals& for_shaders) const override { for_shaders.field += acceleration_; }

 private:
  Vec3 acceleration_;
};

}  // namespace

void add_uniform_field(const PotentialInput& input, ExternalPotentials& potentials) {
  const Vec3 acceleration = input.scene.field * Vec3(1, 1, input.scene.dimensions == 3 ? 1 : 0);
  if (acceleration != Vec3(0))
    potentials.fixed.push_back(std::make_unique<UniformField>(acceleration / input.frame.acceleration()));
}

}  // namespace sombrero
