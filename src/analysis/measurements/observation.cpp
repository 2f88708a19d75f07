#include "analysis/measurements/observation.h"

#include "compute/cpu/chunks.h"
#include "engine/collisionality.h"

namespace sombrero::analysis {

const ClusterCore& Observation::core(std::size_t index) {
  if (!cores_.contains(index)) cores_[index] = galaxy(index).core();
  return cores_[index];
}

const TidalLimit& Observation::tidal_limit(std::size_t index) {
  if (!tidal_limits_.contains(index)) tidal_limits_[index] = galaxy(index).tidal_limit();
  return tidal_limits_[index];
}

const StarSystems& Observation::star_systems() {
  if (star_systems_) return *star_systems_;
  const ParticleView now = view();
  // Stars stay stars if the user gives them a softening.
  Scene judged = scene_;
  if (!has_real_bodies(scene_) && is_collisional(scene_, snapshot())) judged.collisional = true;
  return star_systems_.emplace(scene_, now,
                               cpu::indices_where(now.size(), RealBodyTest(judged, now.columns)));
}

std::size_t Observation::satellite() const {
  constexpr double kFewest = 32;
  const Particles& particles = view().columns;
  std::vector<glm::dvec2> totals(particles.galaxy_count(), glm::dvec2(0));  // the mass and the count
  for (std::size_t i = 0; i < particles.size(); ++i)
    totals[particles.galaxy[i]] += glm::dvec2(particles.mass[i], particles.mass[i] > 0 ? 1 : 0);
  const auto mass_of = [](const glm::dvec2& total) { return total.y >= kFewest ? total.x : HUGE_VAL; };
  return std::ranges::min_element(totals, {}, mass_of) - totals.begin();
}

}  // namespace sombrero::analysis
