// Rigid halos follow the same force laws as in the run. Live galaxies deform: each centre falls towards the
// other faster than its outskirts do, and raises a wake in the other's particles. The constants that describe
// this are empirical. They are fitted to the first pericentres of 52 live encounters, with mass ratios from 1
// to 30, eccentricities from 0.25 to 1.3, and NFW, Hernquist and logarithmic halos. The rms error of the fit
// is 5%.

#include "models/encounter.h"

namespace sombrero::models {
namespace {

/// 0 if a live galaxy's centre moved with its whole mass, and 1 if it fell freely in the other's field.
double lead_of_centre(double eccentricity) { return 0.55 + 0.95 * std::min(eccentricity, 1.0); }

/// The fractional increase in attraction from deformation. The masses are those enclosed within the
/// separation.
double tidal_gain(double mass, double other) { return 0.28 * mass * other / square(mass + other); }

/// The Coulomb logarithm of the wake in live particles. `fraction` of the moving galaxy's mass lies within
/// the separation.
double live_coulomb_logarithm(double mass, double fraction, double other) {
  return 0.58 * std::pow(1 + other / mass, 0.66) * std::pow(fraction, -0.25);
}

constexpr double kLiveDispersion = 1.74;  // relative to the undisturbed galaxy's dispersion

Medium medium_of(std::span<const Population> parts, double gravity) {
  const auto mass_within = [=](double r) {
    double mass = 0;
    for (const Population& part : parts) mass += part.mass * part.profile.fraction_within(r);
    return gravity * mass;
  };
  return Medium::sphere(mass_within, parts.back().profile.scale());
}

}  // namespace

Encounter::Encounter(const Scene& scene, double nearest, double farthest)
    : nearest_(nearest), span_(std::log(farthest / nearest)), nodes_(kIntervals + 1) {
  RigidSphere first(scene.galaxies[0], scene), second(scene.galaxies[1], scene);
  // A galaxy of massless tracers is a test particle.
  if (first.mass == 0) first.mass = first.point = 1e-15 * second.mass;
  if (second.mass == 0) second.mass = second.point = 1e-15 * first.mass;
  const bool is_newtonian = scene.power == 2 && scene.dimensions == 3;
#pragma omp parallel for
  for (int i = 0; i <= kIntervals; ++i) {
    const double r = radius_of(i);
    const double force = force_between(first, second, r, scene);
    const auto acceleration = [&](const RigidSphere& own, const RigidSphere& other) {
      const double free_fall = scene.gravity() * other.mass_within(r) * r * scene.law().force_factor(r * r);
      if (!is_newtonian || own.has_rigid_halo || own.parts.empty()) return force / own.mass;
      return std::lerp(force / own.mass, free_fall, lead_of_centre(scene.orbit.eccentricity)) +
             tidal_gain(own.mass_within(r), other.mass_within(r)) * force / own.mass;
    };
    nodes_[i].rigid = r * r * force * (1 / first.mass + 1 / second.mass);
    nodes_[i].centres = r * r * (acceleration(first, second) + acceleration(second, first));
  }
  if (!is_newtonian) return;
  add_tides(first, second, scene.gravity());
  add_tides(second, first, scene.gravity());
  if (!allows_friction(scene)) return;
  const auto rigid_mass = [](const RigidSphere& one) {
    return one.has_rigid_halo ? one.parts.back().mass : 0;
  };
  rigid_mass(first) < rigid_mass(second) ? add_friction(first, second, scene)
                                         : add_friction(second, first, scene);
}

void Encounter::add_wakes(const std::function<Wake(const Vec3&)>& wake_at) {
  dissipates_ = true;
  for (int i = 0; i <= kIntervals; ++i) nodes_[i].wakes.push_back(wake_at({radius_of(i), 0, 0}));
}

void Encounter::add_tides(const RigidSphere& moving, const RigidSphere& other, double gravity) {
  const std::span<const Population> live =
      std::span(other.parts).first(other.parts.size() - (other.has_rigid_halo ? 1 : 0));
  if (live.empty()) return;
  const Medium particles = medium_of(live, gravity), whole = medium_of(other.parts, gravity);
  add_wakes([&](const Vec3& offset) {
    const double mass = moving.mass_within(offset.x);
    const double logarithm = live_coulomb_logarithm(mass, mass / moving.mass, other.mass_within(offset.x));
    return Wake{wake_of_body(particles, offset, 0, gravity * mass, logarithm).strength,
                square(kLiveDispersion) * whole.dispersion2(offset.x)};
  });
}

// Dynamical friction, as the run applies it. The stars that move with a rigid halo add to its inertia.
void Encounter::add_friction(const RigidSphere& satellite, const RigidSphere& host, const Scene& scene) {
  if (!host.has_rigid_halo || (satellite.parts.empty() && scene.friction != true)) return;
  const double gravity = scene.gravity();
  const Medium medium = medium_of(std::span(host.parts).last(1), gravity);
  std::optional<Medium> own;
  if (satellite.has_rigid_halo && !scene.coulomb_logarithm)
    own = medium_of(std::span(satellite.parts).last(1), gravity);
  add_wakes([&](const Vec3& offset) {
    const double mass = satellite.has_rigid_halo ? satellite.parts.back().mass
                                                 : satellite.mass_within(kReachOfLiveSatellite * offset.x);
    Wake wake = own ? wake_of_halo(medium, offset, 0, *own)
                    : wake_of_body(medium, offset, 0, gravity * mass, scene.coulomb_logarithm);
    wake.strength *= mass * (1 / (satellite.has_rigid_halo ? satellite.mass : mass) + 1 / host.mass);
    return wake;
  });
}

double Encounter::decay_rate(double r, double speed) const {
  if (!dissipates_) return 0;
  return between_nodes(r, [&](const Node& node) {
    double rate = 0;
    for (const Wake& wake : node.wakes) rate += wake.rate(speed);
    return rate;
  });
}

}  // namespace sombrero::models
