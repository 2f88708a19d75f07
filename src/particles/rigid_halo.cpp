#include "sombrero/core/rigid_halo.h"

#include "numerics/host_formulas.glsl.h"

namespace sombrero {

static_assert(RigidHalo::kIntervals == formulas::kRadialIntervals);

glm::dvec2 RigidHalo::at(double r) const {
  return table.empty() ? glm::dvec2(0) : formulas::radial_field(table.data(), scale, r);
}

}  // namespace sombrero
