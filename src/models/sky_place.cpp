#include "models/sky_place.h"

#include <fmt/format.h>

#include "models/placement.h"
#include "scene/age.h"
#include "sombrero/core/errors.h"

namespace sombrero::models {
namespace {

template <class Part>
void check_sky_places(const std::vector<Part>& parts, std::string_view list, const Scene& scene) {
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Part& part = parts[i];
    if (part.sky == SkyPoint()) continue;
    const std::string key = fmt::format("{}.{}", list, i + 1);
    if (part.sky.distance == 0)
      throw InputError("{0}.sky has no distance; give {0}.sky.distance, in kpc from the Sun", key);
    if (part.position != Vec3(0) || part.velocity != Vec3(0))
      throw InputError("{0}.sky.distance and {0}.{1} are both given; set one to 0", key,
                       part.position != Vec3(0) ? "position" : "velocity");
    if (scene.units == UnitSystem::n_body)
      throw InputError("{}.sky is in kpc and km/s; set units to galactic or gadget", key);
  }
}

template <class Part>
void reconcile_places(const std::vector<Part>& before, std::vector<Part>& edited, const Scene& scene) {
  if (before.size() != edited.size()) return;
  for (std::size_t i = 0; i < edited.size(); ++i) {
    const Part& old = before[i];
    Part& part = edited[i];
    const bool was_on_sky = old.sky.distance > 0;
    if (was_on_sky == (part.sky.distance > 0)) continue;
    if (was_on_sky) part.sky = {};
    if (part.position != old.position || part.velocity != old.velocity) continue;
    const PhasePoint place = was_on_sky ? place_from_sky(old.sky, scene) : PhasePoint();
    part.position = place.position;
    part.velocity = place.velocity;
  }
}

}  // namespace

PhasePoint stated_galactic_centre(const Scene& scene) {
  const std::optional<std::size_t> home = galaxy_of_sun(scene.view.sun);
  if (!home) return galactic_centre(scene, {.time = time_of_places(scene)});
  if (*home >= scene.galaxies.size())
    throw InputError("sun.follows is {}, and the scene has {} galaxies", scene.view.sun.follows,
                     scene.galaxies.size());
  Scene without_sky = scene;
  for (Galaxy& galaxy : without_sky.galaxies) galaxy.sky = {};
  const Placement placement = place_galaxies(without_sky)[*home];
  return {placement.position, placement.velocity};
}

PhasePoint place_from_sky(const SkyPoint& sky, const Scene& scene) {
  return SunFrame(scene.view.sun, stated_galactic_centre(scene)).from_sky(sky);
}

void require_usable_sky_places(const Scene& scene) {
  check_sky_places(scene.galaxies, "galaxy", scene);
  check_sky_places(scene.bodies, "body", scene);
  check_sky_places(scene.files, "file", scene);
  const std::optional<std::size_t> home = galaxy_of_sun(scene.view.sun);
  for (std::size_t g = 0; g < scene.galaxies.size(); ++g) {
    if (scene.galaxies[g].sky.distance == 0) continue;
    if (g < 2 && scene.orbit.pericentre > 0)
      throw InputError("galaxy.{}.sky.distance and orbit.pericentre both place it; set one to 0", g + 1);
    if (home == g)
      throw InputError("galaxy.{}.sky cannot place the galaxy that sun.follows names; give it a position",
                       g + 1);
  }
}

void reconcile_sky_places(const Scene& before, Scene& edited) {
  reconcile_places(before.galaxies, edited.galaxies, before);
  reconcile_places(before.bodies, edited.bodies, before);
  reconcile_places(before.files, edited.files, before);
}

}  // namespace sombrero::models
