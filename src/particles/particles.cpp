#include "sombrero/core/particles.h"

#include <algorithm>
#include <cmath>

#include "platform/big_vector.h"
#include "sombrero/core/errors.h"

namespace sombrero {

std::optional<Component> component_named(std::string_view name) {
  const auto* found = std::find(kComponentNames.begin(), kComponentNames.end(), name);
  if (found == kComponentNames.end()) return std::nullopt;
  return static_cast<Component>(found - kComponentNames.begin());
}

Totals totals_of(const Particles& particles) {
  Totals totals;
  Vec3 position_sum(0);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const double m = particles.mass[i];
    const Vec3& x = particles.position[i];
    const Vec3& v = particles.velocity[i];
    position_sum += x;
    totals.mass += m;
    totals.kinetic_energy += 0.5 * m * glm::dot(v, v);
    totals.centre_of_mass += m * x;
    totals.momentum += m * v;
    totals.angular_momentum += m * glm::cross(x, v);
  }
  totals.centre_of_mass =
      totals.mass > 0 ? totals.centre_of_mass / totals.mass
                      : position_sum / static_cast<double>(std::max<std::size_t>(particles.size(), 1));
  return totals;
}

void require_memory_for(std::uint64_t particle_count) {
  constexpr double kBytesPerParticle = 220;  // a run's arrays, and one float64 copy for output
  constexpr double kGiB = 1 << 30;
  const double needed = static_cast<double>(particle_count) * kBytesPerParticle;
  const auto usable = static_cast<double>(usable_memory());
  if (needed > usable) {
    throw InputError(
        "{} particles need about {:.1f} GiB of memory and there are {:.1f} GiB; use at most {:.0f}",
        particle_count, needed / kGiB, usable / kGiB, std::floor(usable / kBytesPerParticle));
  }
}

}  // namespace sombrero
