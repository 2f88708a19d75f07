#include "studio/tweaks.h"

#include <fmt/format.h>

#include "models/population.h"
#include "models/scene_edits.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::studio {
namespace {

constexpr std::size_t kMaxTweaks = 6;
/// A mass slider runs from zero to this multiple of the original mass.
constexpr double kMaxMassFactor = 3;

/// Each galaxy's tweaks are added in the order of their importance, and the last ones may not fit.
struct TweakList {
  std::vector<Tweak> tweaks;
  std::string prefix;

  void add(std::string_view key, std::string label, double low, double high) {
    if (tweaks.size() < kMaxTweaks && low < high)
      tweaks.push_back({prefix + std::string(key), std::move(label), low, high});
  }
};

void add_disc_galaxy(TweakList& list, const Galaxy& galaxy, const Scene& original, bool is_on_orbit) {
  const double disc = galaxy.disc.mass;
  const double halo = models::measure_of(galaxy.halo, &Halo::mass, original);
  list.add("disc.mass", "Disc mass", 0, kMaxMassFactor * disc);
  list.add("bulge.mass", "Bulge mass", 0, std::max(kMaxMassFactor * galaxy.bulge.mass, disc));
  if (galaxy.halo.mode != HaloMode::off) list.add("halo.mass", "Dark halo mass", 0, kMaxMassFactor * halo);
  list.add("arms.strength", "Spiral arms", 0, 2);
  const std::string prefix = std::exchange(list.prefix, "");
  if (is_on_orbit && !original.orbit.separation)
    list.add("orbit.pericentre", "Closest approach", original.orbit.pericentre / 4,
             2 * original.orbit.pericentre);
  if (const double start = original.orbit.separation.value_or(0), e = original.orbit.eccentricity;
      is_on_orbit) {
    // The start must stay between the pericentre and the apocentre.
    const double least = std::max(1.02 * start * (1 - e) / (1 + e), start / 20);
    list.add("orbit.pericentre", "Closest approach", least, 0.98 * start);
  }
  if (galaxy.dust.mass > 0 || (galaxy.gas.mass > 0 && original.gas.flows()))
    list.add("view.dust", "Dust", 0, std::max(3.0, 2 * original.view.dust));
  list.prefix = prefix;
  if (galaxy.gas.mass > 0) list.add("gas.mass", "Gas mass", 0, kMaxMassFactor * galaxy.gas.mass);
  if (original.galaxies.size() > 1) list.add("inclination", "Tilt", 0, 180);
  if (galaxy.bar.length > 0) list.add("bar.length", "Bar length", 0, 2 * galaxy.bar.length);
  list.add("disc.scale_length", "Disc size", std::max(0.3 * galaxy.disc.scale_length, galaxy.disc.height),
           2 * galaxy.disc.scale_length);
  list.add("disc.toomre_q", "Disc stability", 0.5, 4);
}

void add_spheroid(TweakList& list, const Galaxy& galaxy, const Scene& original) {
  const Bulge& bulge = galaxy.bulge;
  list.add("bulge.mass", "Mass of stars", bulge.mass / 10, kMaxMassFactor * bulge.mass);
  list.add("bulge.radius", "Size", bulge.radius / 3, 2 * bulge.radius);
  if (models::is_present(galaxy.halo))
    list.add("halo.mass", "Dark halo mass", 0,
             kMaxMassFactor * models::measure_of(galaxy.halo, &Halo::mass, original));
  if (bulge.profile == BulgeProfile::king) list.add("bulge.king_w0", "Concentration", 1, 9);
  if (original.dimensions == 3) list.add("bulge.axis_ratio", "Roundness", 0.3, 1);
  list.add("bulge.rotation", "Rotation", 0, 1);
  list.add("black_hole.mass", "Black hole mass", 0,
           std::max(bulge.mass / 5, kMaxMassFactor * galaxy.black_hole_mass));
}

void add_star_cluster(TweakList& list, const Galaxy& galaxy) {
  const Bulge& bulge = galaxy.bulge;
  list.add("bulge.mass", "Mass of stars", bulge.mass / 10, kMaxMassFactor * bulge.mass);
  list.add("bulge.radius", "Size", bulge.radius / 3, 2 * bulge.radius);
  list.add("stars.binaries", "Binary fraction", 0, 1);
  if (galaxy.stars.masses == StellarMasses::kroupa) {
    list.add("stars.segregation", "Mass segregation", 0, 1);
    list.add("stars.max_mass", "Heaviest star", std::max(galaxy.stars.min_mass, 1.0), 100);
  }
  if (bulge.profile == BulgeProfile::king) list.add("bulge.king_w0", "Concentration", 1, 9);
  list.add("bulge.rotation", "Rotation", 0, 1);
}

/// A satellite that starts from today: its age, and the observations that decide its orbit.
void add_satellite(TweakList& list, const Galaxy& galaxy, const Scene& original) {
  const std::string prefix = std::exchange(list.prefix, "");
  list.add("age", "Age of the stream", original.age / 10, 2 * original.age);
  list.prefix = prefix;
  list.add("sky.distance", "Distance", 0.85 * galaxy.sky.distance, 1.15 * galaxy.sky.distance);
  if (galaxy.bulge.mass == 0 && galaxy.disc.mass == 0 && models::is_present(galaxy.halo)) {
    const double mass = models::measure_of(galaxy.halo, &Halo::mass, original);
    list.add("halo.mass", "Dark halo mass", mass / 100, 2 * mass);
  }
  const double spread = 0.1 * std::hypot(galaxy.sky.pmra, galaxy.sky.pmdec);
  list.add("sky.pmra", "Proper motion in RA", galaxy.sky.pmra - spread, galaxy.sky.pmra + spread);
}

void add_tracers(TweakList& list, const Galaxy& galaxy) {
  const Tracers& tracers = galaxy.tracers;
  const double middle = (tracers.inner_radius + tracers.outer_radius) / 2;
  list.add("black_hole.mass", "Central mass", galaxy.black_hole_mass / 10,
           kMaxMassFactor * galaxy.black_hole_mass);
  list.add("tracers.speed", "Starting speed", 0.5, 1.4);
  list.add("tracers.arms", "Spiral arms", 0, 0.3);
  list.add("tracers.eccentricity", "Eccentricity", 0, 0.8);
  list.add("tracers.inner_radius", "Inner radius", tracers.inner_radius / 2, 0.98 * middle);
  list.add("tracers.outer_radius", "Outer radius", 1.02 * middle, 2 * tracers.outer_radius);
}

void add_cloud(TweakList& list, const Scene& scene, const Scene& original) {
  const Cloud& cloud = original.cloud;
  const double size = original.periodic > 0 ? original.periodic : cloud.size;
  const double speed = std::sqrt(original.gravity() * cloud.mass / size);
  const double rate = speed / size * units_of(original.units).time_unit;
  list.add("cloud.mass", "Mass", cloud.mass / 10, kMaxMassFactor * cloud.mass);
  if (scene.method == Method::blur_classic) list.add("classic.range", "Blur width", size / 100, size / 5);
  if (cloud.shape == CloudShape::lattice) {
    list.add("cloud.perturbation", "Ripple strength", 0, 0.1);
    list.add("cloud.spectral_index", "Spectral index", -3, 1);
  }
  if (original.periodic == 0) list.add("cloud.size", "Size", size / 3, 2 * size);
  list.add("cloud.dispersion", "Random speed", 0, std::max(speed, 2 * cloud.dispersion));
  if (original.periodic == 0) list.add("cloud.spin", "Spin rate", 0, std::max(3 * rate, 2 * cloud.spin));
  if (!scene.follows_encounters() && scene.integrator != Integrator::rkn8 && !scene.cosmology.expands())
    list.add("drag", "Drag", 0, std::max(3 * rate, 2 * original.drag));
}

void add_universe(TweakList& list, const Scene& original) {
  list.prefix = "cosmology.";
  list.add("omega_matter", "Matter density", std::max(0.1, 1.5 * original.cosmology.omega_baryon), 1);
  list.add("sigma8", "Ripples (sigma 8)", 0.2, 2);
  list.add("hubble", "Hubble parameter h", 0.4, 1);
  if (original.cosmology.spectrum.empty()) list.add("spectral_index", "Spectral index", 0.5, 1.5);
  list.add("redshift", "Starting redshift", 10, 127);
}

/// Adds the sliders that every scene has.
void add_general(TweakList& list, const Scene& scene, const Scene& original) {
  list.prefix = "";
  const double softening = original.softening.value_or(0);
  list.add("softening", "Softening", softening / 2, 5 * softening);
  if (!scene.follows_encounters() && !scene.cosmology.expands() && scene.friction != true &&
      scene.gas.model != GasModel::galactic)
    list.add("power", "Force law exponent", 1, 2.5);
  list.add("view.exposure", "Brightness", original.view.exposure / 5, 4 * original.view.exposure);
  list.add("view.trails", "Trail length", 0, std::max<double>(200, 2 * original.view.trails));
}

struct HaloSetting {
  std::size_t galaxy;
  models::HaloMeasure measure;
};

std::optional<HaloSetting> halo_setting(const Setting& setting) {
  constexpr std::string_view kList = "galaxy.";
  const std::string_view key = setting.key;
  for (const auto& [suffix, measure] : {std::pair(".halo.mass", &Halo::mass),
                                        {".halo.speed", &Halo::speed},
                                        {".halo.virial_mass", &Halo::virial_mass}}) {
    if (key.starts_with(kList) && key.ends_with(suffix))
      return HaloSetting{std::stoul(setting.key.substr(kList.size())) - 1, measure};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Tweak> tweaks_for(const Scene& scene, const Scene& original, std::size_t galaxy,
                              bool has_fixed_particles) {
  TweakList list;
  if (has_fixed_particles) {
    add_general(list, scene, original);
    return list.tweaks;
  }
  if (scene.cosmology.has_spectrum()) {
    add_universe(list, original);
  } else if (galaxy < std::min(scene.galaxies.size(), original.galaxies.size())) {
    const Galaxy& opened = original.galaxies[galaxy];
    list.prefix = fmt::format("galaxy.{}.", galaxy + 1);
    if (original.age > 0 && opened.sky.distance > 0 && scene.galaxies[galaxy].sky.distance > 0)
      add_satellite(list, opened, original);
    // In a toy model the stars are nearly massless, and the central mass sets every speed.
    if (opened.tracers.share == 0 && opened.black_hole_mass > opened.disc.mass + opened.bulge.mass)
      list.add("black_hole.mass", "Central mass", opened.black_hole_mass / 10,
               kMaxMassFactor * opened.black_hole_mass);
    if (opened.disc.mass > 0) {
      add_disc_galaxy(list, opened, original, galaxy < 2 && scene.orbit.pericentre > 0);
    } else if (opened.stars.are_individual()) {
      add_star_cluster(list, opened);
    } else if (opened.bulge.mass > 0) {
      add_spheroid(list, opened, original);
    } else if (opened.tracers.share > 0) {
      add_tracers(list, opened);
    }
  } else if (original.cloud.mass > 0) {
    add_cloud(list, scene, original);
  }
  list.prefix = "";
  for (std::size_t i = 0; i < std::min(scene.bodies.size(), original.bodies.size()); ++i) {
    const double mass = original.bodies[i].mass;
    list.add(fmt::format("body.{}.mass", i + 1), fmt::format("Mass of body {}", i + 1), mass / 10,
             kMaxMassFactor * mass);
  }
  add_general(list, scene, original);
  return list.tweaks;
}

bool is_halo_measure(const Setting& setting) { return halo_setting(setting).has_value(); }

double number_of(const Setting& setting, const Scene& scene) {
  if (const std::optional<HaloSetting> halo = halo_setting(setting))
    return models::measure_of(scene.galaxies.at(halo->galaxy).halo, halo->measure, scene);
  return parse_number(text_of(setting)).value_or(0);
}

void set_number(const Setting& setting, Scene& scene, double value) {
  if (const std::optional<HaloSetting> halo = halo_setting(setting))
    return models::set_measure(scene.galaxies.at(halo->galaxy).halo, halo->measure, value, scene);
  const bool is_integer = std::holds_alternative<std::int64_t*>(setting.value);
  assign(setting, fmt::format("{}", is_integer ? std::round(value) : value));
}

}  // namespace sombrero::studio
