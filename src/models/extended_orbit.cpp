// The orbit's energy is that of two rigid spheres. With a(r) their relative acceleration and Phi its
// integral, their speed at the pericentre p would be
//   v^2 = 2 (Phi(A) - Phi(p)) / (1 - p^2 / A^2)            for an apocentre A, and
//   v^2 = 2 (Phi(infinity) - Phi(p)) + (e - 1) G M / p     without one.
// The start is found by integrating the Encounter backwards from the pericentre, with the lowest pericentre
// speed that brings the galaxies to their starting distance with that energy.

#include "models/extended_orbit.h"

#include "models/rigid_sphere.h"
#include "numerics/quadrature.h"
#include "scene/friction_law.h"

namespace sombrero::models {
namespace {

// Rigid halos follow the same force laws as in the run. Live galaxies deform: each centre falls towards the
// other faster than its outskirts do, and raises a wake in the other's particles. The constants that describe
// this are empirical. They are fitted to the first pericentres of 52 live encounters, with mass ratios from 1
// to 30, eccentricities from 0.25 to 1.3, and NFW, Hernquist and logarithmic halos. The rms error of the fit
// is 5%.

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

/// The forces on the relative motion of the first two galaxies' centres, during their first approach.
class Encounter {
 public:
  /// Tabulates the forces for separations in this range.
  Encounter(const Scene& scene, double nearest, double farthest)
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

  /// Whether they lose orbital energy, by friction or by tides.
  [[nodiscard]] bool dissipates() const { return !nodes_.front().wakes.empty(); }
  /// The relative acceleration that two rigid spheres would have, which defines the orbit's energy.
  [[nodiscard]] double rigid_attraction(double r) const { return between_nodes(r, &Node::rigid) / square(r); }
  /// The relative acceleration of the centres, including deformation.
  [[nodiscard]] double attraction(double r) const { return between_nodes(r, &Node::centres) / square(r); }
  /// The deceleration by friction and tides, divided by the speed.
  [[nodiscard]] double decay_rate(double r, double speed) const {
    if (!dissipates()) return 0;
    return between_nodes(r, [&](const Node& node) {
      double rate = 0;
      for (const Wake& wake : node.wakes) rate += wake.rate(speed);
      return rate;
    });
  }

 private:
  struct Node {
    double rigid = 0, centres = 0;  // times r^2, which is smooth in ln(r)
    std::vector<Wake> wakes;
  };
  static constexpr int kIntervals = 160;

  [[nodiscard]] double radius_of(int node) const { return nearest_ * std::exp(span_ * node / kIntervals); }
  template <class Value>
  [[nodiscard]] double between_nodes(double r, const Value& value) const {
    const double index =
        std::fmin(std::fmax(kIntervals * std::log(r / nearest_) / span_, 0), kIntervals - 1e-9);
    const auto below = static_cast<std::size_t>(index);
    return std::lerp(std::invoke(value, nodes_[below]), std::invoke(value, nodes_[below + 1]),
                     glm::fract(index));
  }

  void add_wakes(const std::function<Wake(const Vec3& offset)>& wake_at) {
    for (int i = 0; i <= kIntervals; ++i) nodes_[i].wakes.push_back(wake_at({radius_of(i), 0, 0}));
  }

  void add_tides(const RigidSphere& moving, const RigidSphere& other, double gravity) {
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

  /// Dynamical friction, as the run applies it. The stars that move with a rigid halo add to its inertia.
  void add_friction(const RigidSphere& satellite, const RigidSphere& host, const Scene& scene) {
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

  double nearest_, span_;
  std::vector<Node> nodes_;
};

/// Integrates backwards from the pericentre until the orbit reaches `distance` or its apocentre.
RelativeOrbit traced_back(const Encounter& encounter, double pericentre, double speed, double distance) {
  constexpr int kMaxSteps = 20'000;
  constexpr double kStep = 4e-3;  // of the dynamical time
  Vec3 x(pericentre, 0, 0);
  Vec3 v(0, speed, 0);
  for (int i = 0; i < kMaxSteps && glm::length(x) < distance && glm::dot(x, v) <= 0; ++i) {
    double r = glm::length(x);
    const double full_step = kStep * r / std::sqrt(glm::dot(v, v) + encounter.attraction(r) * r);
    const double step =
        -std::min(full_step, (distance - r) * r / std::abs(glm::dot(x, v)) + 1e-3 * full_step);
    x += step / 2 * v;
    r = glm::length(x);
    const Vec3 half_kick = -step / 2 * encounter.attraction(r) / r * x;
    v += half_kick;
    v = v * std::exp(-step * encounter.decay_rate(r, glm::length(v))) + half_kick;
    x += step / 2 * v;
  }
  return {x, v};
}

}  // namespace

RelativeOrbit extended_orbit(const Scene& scene, double distance) {
  const double e = scene.orbit.eccentricity;
  const double pericentre = scene.orbit.pericentre;
  // Under another force power, an unbound orbit is continued beyond its start as the Newtonian orbit with the
  // same acceleration.
  double farthest = e < 1 ? pericentre * (1 + e) / (1 - e) : distance;
  if (e >= 1 && scene.power == 2) {
    farthest += distance + 1000 * std::max(RigidSphere(scene.galaxies[0], scene).size,
                                           RigidSphere(scene.galaxies[1], scene).size);
  }
  const Encounter encounter(scene, pericentre, farthest);
  if (farthest < pericentre * (1 + 1e-6))
    return {{pericentre, 0, 0},
            {0, std::sqrt((1 + e) * encounter.rigid_attraction(pericentre) * pericentre), 0}};

  const auto potential_rise_to = [&](double end) {
    return integral(0, std::log(end / pericentre), 160, [&](double log_ratio) {
      const double r = pericentre * std::exp(log_ratio);
      return r * encounter.rigid_attraction(r);
    });
  };
  const double far_speed2 =
      encounter.rigid_attraction(farthest) * farthest * (2 + (e - 1) * farthest / pericentre);
  const double pericentre_speed2 = e < 1
                                       ? 2 * potential_rise_to(farthest) / (1 - square(pericentre / farthest))
                                       : 2 * potential_rise_to(farthest) + far_speed2;
  const double start_speed2 = pericentre_speed2 - 2 * potential_rise_to(distance);

  // Friction can remove so much energy that the orbit would have no pericentre. It then starts with more
  // energy.
  double low =
      std::sqrt(encounter.attraction(pericentre) * pericentre * (encounter.dissipates() ? 1 + e / 2 : 1));
  double high = 4 * std::max(low, std::sqrt(pericentre_speed2));
  for (int bisection = 0; bisection < 32; ++bisection) {
    const double speed = (low + high) / 2;
    const auto [x, v] = traced_back(encounter, pericentre, speed, distance);
    (glm::length(x) >= distance && glm::dot(v, v) >= start_speed2 ? high : low) = speed;
  }
  const auto [x, v] = traced_back(encounter, pericentre, high, distance);
  return {distance * glm::normalize(x), v};
}

}  // namespace sombrero::models
