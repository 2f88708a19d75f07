#include "models/sprayed_galaxy.h"

#include "models/rigid_sphere.h"
#include "models/rigid_table.h"
#include "particles/columns.h"
#include "scene/sprayed_streams.h"
#include "sombrero/core/errors.h"

namespace sombrero::models {
namespace {

void require_sprayable(const Scene& scene, std::size_t index) {
  const Galaxy& galaxy = scene.galaxies[index];
  const auto refuse_if = [&](bool holds, std::string_view reason) {
    const std::string key = fmt::format("galaxy.{}", index + 1);
    if (holds) throw InputError("{}.stream.model = spray {}", key, fmt::format(fmt::runtime(reason), key));
  };
  const auto is_host = [&](const Galaxy& other) {
    return &other != &galaxy && other.halo.mode == HaloMode::rigid && is_present(other.halo);
  };
  refuse_if(scene.potentials.empty() && !scene.external && std::ranges::none_of(scene.galaxies, is_host),
            "needs a host; add a [[potential]], or another galaxy with a rigid halo");
  refuse_if(galaxy.bulge.mass == 0 && galaxy.disc.mass == 0,
            "needs stars to release; give {0}.bulge.mass or {0}.disc.mass");
  refuse_if(galaxy.gas.mass > 0, "releases only stars; set {0}.gas.mass to 0, or use live");
  refuse_if(galaxy.black_hole_mass > 0, "releases only stars; set {0}.black_hole.mass to 0, or use live");
  refuse_if(galaxy.stars.are_individual(),
            "releases massless stars; set {0}.stars.masses to smooth, or use live");
  refuse_if(scene.age == 0 && !galaxy.stream.duration,
            "needs a time for the release; give age or {0}.stream.duration");
}

}  // namespace

Scene scene_to_spray(Scene scene) {
  for (std::size_t g = 0; g < scene.galaxies.size(); ++g) {
    if (is_sprayed(scene.galaxies[g])) require_sprayable(scene, g);
  }
  for (Galaxy& galaxy : scene.galaxies) {
    if (is_sprayed(galaxy) && galaxy.halo.mode == HaloMode::live) galaxy.halo.mode = HaloMode::rigid;
  }
  return scene;
}

void make_progenitor(const Scene& scene, std::size_t galaxy, const Vec3& centre, const Vec3& velocity,
                     Snapshot& snapshot) {
  const RigidSphere sphere(scene.galaxies[galaxy], scene);
  double scale = HUGE_VAL;
  for (const Population& part : sphere.parts) scale = std::min(scale, part.profile.scale());
  RigidHalo progenitor = tabulate_rigid_sphere(
      sphere.mass, scale, [&](double r) { return sphere.mass_within(r) / sphere.mass; }, {0, scene.power},
      scene.gravity());
  progenitor.position = centre;
  progenitor.velocity = velocity;
  progenitor.galaxy = galaxy;
  std::erase_if(snapshot.halos, [&](const RigidHalo& halo) { return halo.galaxy == galaxy; });
  snapshot.halos.push_back(std::move(progenitor));

  // The outermost stars leave first.
  Particles& particles = snapshot.particles;
  std::vector<std::pair<double, std::size_t>> stars;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.galaxy[i] == galaxy) stars.emplace_back(-glm::distance(particles.position[i], centre), i);
  }
  std::ranges::sort(stars);
  const double duration = scene.galaxies[galaxy].stream.duration.value_or(1.25 * scene.age);
  std::vector<double>& times = make_optional_column(particles, kReleaseTime.name);
  for (std::size_t k = 0; k < stars.size(); ++k) {
    particles.mass[stars[k].second] = 0;
    // The irrational offset keeps each release away from the end of a step, where rounding would decide it.
    times[stars[k].second] =
        duration * (static_cast<double>(k) + std::numbers::inv_sqrt3) / static_cast<double>(stars.size());
  }
}

}  // namespace sombrero::models
