#include "models/scene_warnings.h"

#include <fmt/format.h>

#include "models/galaxy_model.h"
#include "models/placement.h"
#include "scene/individual_stars.h"

namespace sombrero::models {
namespace {

using Warnings = std::vector<std::string>;

void warn_of_overlap(const Scene& scene, Warnings& warnings) {
  if (scene.orbit.pericentre == 0 || scene.orbit.model == OrbitModel::extended) return;
  constexpr double kBulk = 0.9;
  double reach = 0;
  for (const std::size_t index : {0, 1}) {
    const Halo& halo = scene.galaxies[index].halo;
    if (halo_mass(halo, scene) > 0) reach += halo_profile(halo, scene).radius_enclosing(kBulk);
  }
  const std::vector<Placement> placements = place_galaxies(scene);
  const double distance = glm::distance(placements[0].position, placements[1].position);
  if (distance >= reach) return;
  warnings.push_back(fmt::format(
      "the galaxies start {:.3g} apart, but their halos overlap within {:.3g}. [orbit] treats them as "
      "points, so they will not keep to its pericentre and eccentricity. Set orbit.model to extended, or "
      "raise orbit.separation",
      distance, reach));
}

void warn_of_cut_bulge(const Bulge& bulge, std::size_t index, Warnings& warnings) {
  if (bulge.mass == 0 || bulge.profile != BulgeProfile::sersic) return;
  const double half_light = profile_of(bulge).flattened().radius_enclosing(0.5);
  if (half_light > 0.99 * bulge.radius) return;
  warnings.push_back(
      fmt::format("galaxy.{0}.bulge.cutoff leaves a half-light radius of {1:.3g}, not the {2:g} of "
                  "galaxy.{0}.bulge.radius. "
                  "Put the cutoff beyond twice the radius",
                  index + 1, half_light, bulge.radius));
}

void warn_of_unused_orbits(const Halo& halo, std::size_t index, Warnings& warnings) {
  if (halo.mode != HaloMode::rigid || !is_present(halo) ||
      (halo.spin == 0 && halo.anisotropy == 0 && !halo.anisotropy_radius))
    return;
  warnings.push_back(fmt::format(
      "galaxy.{}.halo is rigid, so its spin and anisotropy do nothing. Set its mode to live", index + 1));
}

}  // namespace

std::vector<std::string> warnings_about(const Scene& scene) {
  Warnings warnings;
  warn_of_overlap(scene, warnings);
  for (const std::vector<std::size_t>& group : equivalent_galaxies(scene)) {
    warn_of_cut_bulge(scene.galaxies[group.front()].bulge, group.front(), warnings);
    warn_of_unused_orbits(scene.galaxies[group.front()].halo, group.front(), warnings);
  }
  return warnings;
}

std::vector<std::string> notes_about_stars(const Scene& scene, const Particles& particles) {
  std::vector<std::string> notes;
  for (std::size_t g = 0; g < scene.galaxies.size(); ++g) {
    if (!has_physical_stars(scene.galaxies[g], scene)) continue;
    std::size_t count = 0;
    for (std::size_t i = 0; i < particles.size(); ++i)
      count += particles.galaxy[i] == g && particles.component[i] == Component::star ? 1 : 0;
    notes.push_back(fmt::format(
        "galaxy.{0} has {1} stars; their number follows from galaxy.{0}.bulge.mass, not from particles",
        g + 1, count));
  }
  return notes;
}

}  // namespace sombrero::models
