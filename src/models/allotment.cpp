#include "models/allotment.h"

#include "models/population.h"
#include "models/star_cluster.h"
#include "models/stellar_masses.h"
#include "scene/individual_stars.h"
#include "scene/magnitudes.h"
#include "sombrero/core/errors.h"

namespace sombrero::models {
namespace {

struct AllotmentRequest {
  Allotment allotment;
  std::size_t fixed_count;
  double share;
  bool is_counted = true;  // in `particles`
};

void check_halo(const Halo& halo, const std::string& key, const Scene& scene) {
  if (!is_present(halo)) return;
  if (halo.virial_mass > 0) {
    if (halo.mass > 0 || halo.speed > 0)
      throw InputError("{0}.halo.virial_mass and {0}.halo.{1} are both given; set one to 0", key,
                       halo.mass > 0 ? "mass" : "speed");
    if (!scene.has_virial_radii())
      throw InputError(
          "{0}.halo.virial_mass needs Newton's law, a G above 0, and galactic or gadget units; else give "
          "{0}.halo.mass",
          key);
  }
  if (halo.profile != HaloProfile::hernquist && halo.cutoff.value_or(0) > kLargestSetting) {
    throw InputError("{}.halo.cutoff is {:g}, but this profile's mass grows without end; give a nearer one",
                     key, halo.cutoff.value_or(0));
  }
  if (halo.speed > 0) {
    if (halo.profile != HaloProfile::logarithmic) {
      throw InputError(
          "{0}.halo.speed is only for the logarithmic profile; set it to 0 and give {0}.halo.mass", key);
    }
    if (halo.mass > 0) throw InputError("{0}.halo.mass and {0}.halo.speed are both given; set one to 0", key);
    if (scene.gravity() == 0) throw InputError("{}.halo.speed needs G above 0", key);
    if (const double mass = halo_mass(halo, scene); !(mass > 0 && mass <= kLargestSetting)) {
      throw InputError(
          "{0}.halo.speed = {1:g} gives a mass beyond the range of numbers, with this {0}.halo.radius, "
          "{0}.halo.cutoff and G",
          key, halo.speed);
    }
  }
}

void check_galaxy(const Galaxy& galaxy, const std::string& key, const Scene& scene) {
  check_halo(galaxy.halo, key, scene);
  if (galaxy.tracers.share > 0 && galaxy.tracers.inner_radius > galaxy.tracers.outer_radius) {
    throw InputError("{0}.tracers.inner_radius is larger than {0}.tracers.outer_radius", key);
  }
  if (galaxy.disc.mass > 0 && scene.dimensions == 3 && galaxy.disc.height > 2 * galaxy.disc.scale_length) {
    throw InputError("{0}.disc.height is over twice {0}.disc.scale_length, which is no disc; use a bulge",
                     key);
  }
  const double gas_length = galaxy.gas.scale_length.value_or(galaxy.disc.scale_length);
  if (galaxy.gas.mass > 0 && scene.dimensions == 3 && galaxy.gas.height.value_or(0) > 2 * gas_length)
    throw InputError("{0}.gas.height is over twice {0}.gas.scale_length, which is no disc", key);
  if (galaxy.gas.mass > 0 && galaxy.gas.inner_radius > 100 * gas_length)
    throw InputError("{0}.gas.scale_length must be at least 1/100 of {0}.gas.inner_radius", key);
  if (galaxy.dust.mass > 0 && galaxy.dust.width < galaxy.dust.radius / 200) {
    throw InputError("{0}.dust.width must be at least 1/200 of {0}.dust.radius", key);
  }
}

std::vector<AllotmentRequest> list_requests(const Scene& scene) {
  std::vector<AllotmentRequest> requests;
  const auto request_share = [&](bool present, const Allotment& allotment, double share,
                                 const std::string& key) {
    if (present && share == 0) throw InputError("{}.share is 0, so no particle would carry its mass", key);
    if (present) requests.push_back({allotment, 1, share});
  };
  const auto max_clusters =
      static_cast<std::int64_t>(scene.particles / 50 / std::max<std::size_t>(scene.galaxies.size(), 1));
  for (std::size_t g = 0; g < scene.galaxies.size(); ++g) {
    const Galaxy& galaxy = scene.galaxies[g];
    const std::string key = fmt::format("galaxy.{}", g + 1);
    check_galaxy(galaxy, key, scene);
    check_stars(scene, g);
    const auto part = [g](Component component) {
      return Allotment{Allotment::Kind::galaxy, g, component, {}};
    };
    const bool live_halo = galaxy.halo.mode == HaloMode::live && is_present(galaxy.halo);
    if (galaxy.black_hole_mass > 0) requests.push_back({part(Component::black_hole), 1, 0});
    request_share(galaxy.disc.mass > 0, part(Component::disc), galaxy.disc.share, key + ".disc");
    if (has_physical_stars(galaxy, scene)) {
      requests.push_back({part(Component::star), draw_physical_stars(scene, g).size(), 0, false});
    } else {
      request_share(galaxy.bulge.mass > 0, part(is_star_cluster(galaxy) ? Component::star : Component::bulge),
                    galaxy.bulge.share, key + ".bulge");
    }
    request_share(live_halo, part(Component::halo), galaxy.halo.share, key + ".halo");
    request_share(galaxy.dust.mass > 0, part(Component::dust), galaxy.dust.share, key + ".dust");
    request_share(galaxy.gas.mass > 0, part(Component::gas), galaxy.gas.share, key + ".gas");
    request_share(galaxy.tracers.share > 0, part(Component::tracer), galaxy.tracers.share, key + ".tracers");
    if (const std::int64_t count = std::min(galaxy.clusters.count, max_clusters); count > 0) {
      requests.push_back({part(Component::cluster), static_cast<std::size_t>(count), 0});
    }
  }
  const std::size_t last = scene.galaxies.size();
  request_share(scene.cloud.mass > 0, {Allotment::Kind::cloud, last, Component::star, {}}, scene.cloud.share,
                "cloud");
  if (!scene.bodies.empty())
    requests.push_back({{Allotment::Kind::bodies, last, Component::star, {}}, scene.bodies.size(), 0});
  return requests;
}

}  // namespace

std::vector<Allotment> allot_particles(const Scene& scene) {
  if (scene.galaxies.size() > UINT16_MAX)
    throw InputError("the scene has {} galaxies, and the limit is {}", scene.galaxies.size(), UINT16_MAX);
  const std::vector<AllotmentRequest> requests = list_requests(scene);
  if (requests.empty()) {
    throw InputError(
        "the scene has no particles; give a mass to galaxy.disc, galaxy.bulge or cloud, or add a [[body]]");
  }
  std::size_t fixed = 0;
  double shares = 0;
  for (const AllotmentRequest& request : requests) {
    fixed += request.is_counted ? request.fixed_count : 0;
    shares += request.share;
  }
  const auto wanted = static_cast<std::size_t>(scene.particles);
  if (shares > 0 && wanted < fixed)
    throw InputError("particles is {}, but this scene's parts need at least {}", wanted, fixed);

  // Rounding the running total, not each part, makes the sum exact.
  std::vector<Allotment> allotments;
  std::size_t fixed_so_far = 0;
  double shares_so_far = 0;
  for (const AllotmentRequest& request : requests) {
    fixed_so_far += request.fixed_count;
    shares_so_far += request.share;
    const auto shared =
        shares > 0 ? std::llround(shares_so_far / shares * static_cast<double>(wanted - fixed)) : 0;
    Allotment allotment = request.allotment;
    allotment.range = {allotments.empty() ? 0 : allotments.back().range.end, fixed_so_far + shared};
    allotments.push_back(allotment);
  }
  return allotments;
}

}  // namespace sombrero::models
