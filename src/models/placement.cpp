#include "models/placement.h"

#include <glm/ext/matrix_transform.hpp>

#include "models/extended_orbit.h"
#include "models/population.h"
#include "models/sky_place.h"
#include "sombrero/core/errors.h"

namespace sombrero::models {
namespace {

/// Whether both galaxies are points under Newton's law, which softening hardly changes at the pericentre.
bool are_keplerian(const Scene& scene) {
  const auto is_point = [&](const Galaxy& galaxy) {
    return total_mass(galaxy, scene) == galaxy.black_hole_mass;
  };
  return is_point(scene.galaxies[0]) && is_point(scene.galaxies[1]) && scene.power == 2 &&
         scene.law().softening < 0.01 * scene.orbit.pericentre;
}

/// In the x-y plane, anticlockwise and approaching, with the pericentre on the x axis. With p the semi-latus
/// rectum and f the true anomaly: r = p / (1 + e cos f), and v = sqrt(G M / p) (-sin f, e + cos f).
void put_on_orbit(const Scene& scene, Placement& first, Placement& second) {
  const KeplerOrbit& orbit = scene.orbit;
  const double e = orbit.eccentricity;
  const double latus = orbit.pericentre * (1 + e);
  const double apocentre = e < 1 ? latus / (1 - e) : std::numeric_limits<double>::infinity();
  const double distance = orbit.separation.value_or(std::min(apocentre, 8 * orbit.pericentre));
  if (distance < orbit.pericentre || distance > apocentre * (1 + 1e-9)) {
    throw InputError("orbit.separation is {:g}, but orbit.pericentre keeps this orbit beyond {:g}{}",
                     distance, orbit.pericentre, e < 1 ? fmt::format(" and within {:g}", apocentre) : "");
  }
  const double first_mass = total_mass(scene.galaxies[0], scene);
  const double total = first_mass + total_mass(scene.galaxies[1], scene);
  if (total == 0) throw InputError("orbit.pericentre needs galaxies that have mass");

  // Far from the pericentre, 1 + cos f keeps its precision, while f does not.
  const double one_plus_cosine = e == 0 ? 2 : std::clamp((e - 1 + latus / distance) / e, 0.0, 2.0);
  const double sine = -std::sqrt(one_plus_cosine * (2 - one_plus_cosine));
  // Under another force power, the Newtonian orbit that has the same acceleration at the start.
  const double speed = std::sqrt(scene.gravity() * total * std::pow(distance, 2 - scene.power) / latus);
  const auto [offset, velocity] =
      orbit.model == OrbitModel::extended && scene.gravity() > 0 && !are_keplerian(scene)
          ? extended_orbit(scene, distance)
          : RelativeOrbit{distance * Vec3(one_plus_cosine - 1, sine, 0),
                          speed * Vec3(-sine, e - 1 + one_plus_cosine, 0)};
  const double share = first_mass / total;
  first.position = (share - 1) * offset;
  first.velocity = (share - 1) * velocity;
  second.position = share * offset;
  second.velocity = share * velocity;
}

}  // namespace

glm::dmat3 orientation_of(const Galaxy& galaxy, int dimensions) {
  double tilt = glm::radians(galaxy.inclination);
  if (dimensions == 2) tilt = std::cos(tilt) < 0 ? kPi : 0;
  const glm::dmat4 rotated = glm::rotate(glm::dmat4(1), glm::radians(galaxy.node), Vec3(0, 0, 1));
  return glm::scale(glm::rotate(rotated, tilt, Vec3(1, 0, 0)), Vec3(1, galaxy.disc.retrograde ? -1 : 1, 1));
}

std::vector<Placement> place_galaxies(const Scene& scene) {
  std::vector<Placement> placements;
  for (const Galaxy& galaxy : scene.galaxies) {
    const PhasePoint place = place_of(galaxy, scene);
    placements.push_back({place.position, place.velocity, orientation_of(galaxy, scene.axes())});
  }
  if (scene.orbit.pericentre > 0) {
    if (placements.size() < 2)
      throw InputError("orbit.pericentre needs two galaxies, and the scene has {}", placements.size());
    put_on_orbit(scene, placements[0], placements[1]);
  }
  return placements;
}

}  // namespace sombrero::models
