#include "scene/encounter_settings.h"

#include "scene/particle_softening.h"

namespace sombrero {

bool feels_relativity(const Scene& scene, const Particles& particles) {
  if (!scene.follows_encounters() || scene.stepping == Stepping::fixed || !speed_of_light_in(scene))
    return false;
  if (scene.relativity) return *scene.relativity;
  const ParticleSoftenings softenings(scene, particles);
  for (std::size_t row = 0; row < particles.size(); ++row) {
    if (particles.component[row] == Component::black_hole && softenings(row) == 0) return true;
  }
  return false;
}

bool can_merge(const Scene& scene, const Particles& particles) {
  const bool has_radii = scene.collisions != false && !particles.optional_column(kRadiusColumn).empty();
  return (has_radii && scene.follows_encounters() && scene.stepping != Stepping::fixed) ||
         feels_relativity(scene, particles);
}

std::vector<std::uint32_t> massive_black_holes(const Scene& scene, const Particles& particles,
                                               double factor) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < particles.size(); ++row) {
    if (particles.component[row] == Component::black_hole && particles.mass[row] > 0) rows.push_back(row);
  }
  if (rows.empty()) return rows;
  // Real stars are left out. A softening that has yet to be fitted reads as 0, but is not stated as that.
  const ParticleSoftenings softenings(scene, particles);
  const std::span<const double> stated = particles.optional_column(kSofteningColumn);
  // The mean is weighted by mass, so that a finely sampled satellite does not count.
  glm::dvec2 moments(0);
  for (std::size_t row = 0; row < particles.size(); row += divide_up<std::size_t>(particles.size(), 4096)) {
    const bool is_real = softenings(row) == 0 && (scene.softening || (!stated.empty() && stated[row] == 0));
    if (is_star_sample(particles.component[row]) && particles.mass[row] > 0 && !is_real)
      moments += particles.mass[row] * glm::dvec2(1, particles.mass[row]);
  }
  const double least = moments.x > 0 ? factor * moments.y / moments.x : 0;
  std::erase_if(rows, [&](std::uint32_t row) { return particles.mass[row] < least; });
  return rows;
}

}  // namespace sombrero
