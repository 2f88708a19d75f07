#include "studio/tools/movable_parts.h"

#include "models/galaxy_field.h"
#include "models/placement.h"
#include "models/sky_place.h"
#include "sombrero/core/errors.h"

namespace sombrero::studio {

std::vector<MovablePart> movable_parts(const Scene& scene) {
  using enum MovablePart::Kind;
  constexpr std::size_t kMaxParts = 40;
  std::vector<MovablePart> parts;
  if (scene.cosmology.has_spectrum() ||
      scene.galaxies.size() + scene.bodies.size() + scene.files.size() > kMaxParts)
    return parts;
  std::vector<models::Placement> placements;
  try {
    placements = models::place_galaxies(scene);
    if (scene.units != UnitSystem::n_body) models::place_from_sky({}, scene);
  } catch (const InputError&) {
    return parts;  // building the scene reports what is wrong with the orbit, or the Sun
  }
  for (std::size_t i = 0; i < scene.galaxies.size(); ++i) {
    const Galaxy& one = scene.galaxies[i];
    if (!models::hosts_of(one, scene).empty() && models::total_mass(one, scene) == 0) continue;
    parts.push_back({galaxy, i, one.name.empty() ? fmt::format("Galaxy {}", i + 1) : one.name,
                     placements[i].position, placements[i].velocity});
  }
  const auto add = [&](MovablePart::Kind kind, std::string_view name, const auto& list) {
    for (std::size_t i = 0; i < list.size(); ++i) {
      const PhasePoint place = models::place_of(list[i], scene);
      parts.push_back({kind, i, fmt::format("{} {}", name, i + 1), place.position, place.velocity});
    }
  };
  add(body, "Body", scene.bodies);
  add(file, "File", scene.files);
  if (parts.size() == 1 && scene.potentials.empty() && scene.cloud.mass == 0) parts.clear();
  if (scene.dimensions == 2) {
    for (MovablePart& part : parts) part.position.z = part.velocity.z = 0;
  }
  return parts;
}

void place_part(Scene& scene, const MovablePart& part) {
  const auto put = [](auto& placed, const auto& at) {
    placed.position = at.position;
    placed.velocity = at.velocity;
    placed.sky = {};
  };
  if (part.kind == MovablePart::Kind::body) return put(scene.bodies.at(part.index), part);
  if (part.kind == MovablePart::Kind::file) return put(scene.files.at(part.index), part);
  if (part.index < 2 && scene.orbit.pericentre > 0) {
    const std::vector<models::Placement> placements = models::place_galaxies(scene);
    for (const std::size_t i : {0, 1}) put(scene.galaxies[i], placements[i]);
    scene.orbit = {};
  }
  put(scene.galaxies.at(part.index), part);
}

}  // namespace sombrero::studio
