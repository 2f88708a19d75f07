// A weakly perturbed binary follows its Kepler orbit, which changes by the perturbations' averages over one
// period. Its cost then does not depend on how many orbits it makes.
//
// The tide is averaged as in the slow-down method (Mikkola and Aarseth 1996): one orbit, with the tide scaled
// up, stands for all the orbits of a step. Relativity has its averages in closed form (Peters 1964).

#include "stepping/encounters/group.h"

namespace sombrero::encounters {
namespace {

/// A bound orbit's constants, with E its eccentric anomaly now.
struct Ellipse {
  double r, axis, mean_motion, e_cos, e_sin;

  explicit Ellipse(const RelativeOrbit& orbit) : r(glm::length(orbit.x)), axis(1 / orbit.inverse_axis()) {
    const double momentum = std::sqrt(orbit.mass * axis);
    mean_motion = momentum / square(axis);
    e_cos = 1 - r / axis;
    e_sin = glm::dot(orbit.x, orbit.v) / momentum;
  }

  /// Advances E by an angle with this sine and this value of 1 - cos, through Gauss's functions f and g.
  void turn(RelativeOrbit& orbit, double sine, double versine) const {
    const double next_r = r + axis * (e_cos * versine + e_sin * sine);
    const Vec3 x = orbit.x, v = orbit.v;
    orbit.x = (1 - axis / r * versine) * x + (r / axis * sine + e_sin * versine) / mean_motion * v;
    orbit.v = -square(axis) * mean_motion * sine / (r * next_r) * x + (1 - axis / next_r * versine) * v;
  }
};

/// Solves Kepler's equation, n t = y - e cos E sin y + e sin E (1 - cos y), for the change y of E. Halley's
/// iteration is kept within a bracket, which makes it safe for any eccentricity.
void follow_kepler_orbit(RelativeOrbit& orbit, double time) {
  constexpr int kMaxIterations = 64;
  const Ellipse ellipse(orbit);
  const double turns = ellipse.mean_motion * time / (2 * kPi);
  const double mean = 2 * kPi * (turns - std::round(turns));
  double low = mean - 2, high = mean + 2, y = mean, sine = 0, versine = 0;
  for (int k = 0; k < kMaxIterations; ++k) {
    const double half_sine = std::sin(y / 2), half_cosine = std::cos(y / 2);
    sine = 2 * half_sine * half_cosine;
    versine = 2 * square(half_sine);
    const double miss = y - ellipse.e_cos * sine + ellipse.e_sin * versine - mean;
    const double slope = ellipse.r / ellipse.axis + ellipse.e_cos * versine + ellipse.e_sin * sine;
    const double curvature = ellipse.e_cos * sine + ellipse.e_sin * (1 - versine);
    const double change = -miss * slope / (square(slope) - miss * curvature / 2);
    if (std::abs(miss) < 1e-6 * slope * std::min(slope, std::abs(y)) || miss == 0) {
      // What remains is of third order, and so below the rounding error.
      const double cosine = 1 - versine, bend = square(change) / 2;
      versine += sine * change + cosine * bend;
      sine += cosine * change - sine * bend;
      break;
    }
    (miss > 0 ? high : low) = y;
    y = y + change > low && y + change < high ? y + change : (low + high) / 2;
  }
  ellipse.turn(orbit, sine, versine);
}

/// Kicks the orbit at six equally spaced values of E, each for its share r / 6a of the duration. That average
/// is exact for the tide's quadrupole and octupole.
void apply_averaged_tide(const Group& group, RelativeOrbit& orbit, GroupStep& step, double duration) {
  constexpr int kKicks = 6;
  const double middle = step.time + duration / 2, inverse_axis = orbit.inverse_axis();
  for (int k = 0; k < kKicks; ++k) {
    const std::array positions = {group[1].mass / orbit.mass * orbit.x,
                                  -group[0].mass / orbit.mass * orbit.x};
    const double share = duration * glm::length(orbit.x) * inverse_axis / kKicks;
    std::array<Vec3, 2> tides;
    step.find_tides(group, positions.data(), middle, tides.data(), [&](std::size_t p, const Vec3& reaction) {
      step.perturbers[p].velocity_change += share * reaction;
      step.perturbers[p].position_change += share * (step.length - middle) * reaction;
    });
    orbit.v += share * (tides[0] - tides[1]);
    Ellipse(orbit).turn(orbit, std::numbers::sqrt3 / 2, 0.5);
  }
  // An averaged tide keeps the semi-major axis, which the kicks have changed at second order.
  const double scale = orbit.inverse_axis() / inverse_axis;
  orbit.x *= scale;
  orbit.v /= std::sqrt(scale);
}

/// The averaged rates of ln a, ln e and the argument of pericentre.
Vec3 relativistic_rates(const Group& pair, double axis, double e, double inverse_light_speed) {
  const double mass = pair.mass(), e2 = e * e, j2 = 1 - e2;
  const double decay = pair[0].mass * pair[1].mass * mass * std::pow(inverse_light_speed, 5) /
                       (square(square(axis)) * j2 * j2 * std::sqrt(j2));
  return {-64.0 / 5 * decay * (1 + 73.0 / 24 * e2 + 37.0 / 96 * e2 * e2) / j2,
          -304.0 / 15 * decay * (1 + 121.0 / 304 * e2),
          3 * mass * square(inverse_light_speed) / (axis * j2) * std::sqrt(mass / axis) / axis};
}

/// Changes a, e and the pericentre's direction by the midpoint rule, and keeps the eccentric anomaly.
void apply_averaged_relativity(const Group& pair, RelativeOrbit& orbit, GroupStep& step, double duration) {
  const Ellipse old(orbit);
  const double e = std::hypot(old.e_cos, old.e_sin), anomaly = std::atan2(old.e_sin, old.e_cos);
  const auto rates_after = [&](const Vec3& change) {
    return relativistic_rates(pair, old.axis * std::exp(change.x), e * std::exp(change.y),
                              step.rules.inverse_light_speed);
  };
  const Vec3 change = duration * rates_after(duration / 2 * rates_after(Vec3(0)));
  const double axis = old.axis * std::exp(change.x), next_e = e * std::exp(change.y);
  const double cosine = std::cos(anomaly), sine = std::sin(anomaly);
  const auto true_anomaly = [&](double eccentricity) {
    return std::atan2(std::sqrt(1 - square(eccentricity)) * sine, cosine - eccentricity);
  };
  const double angle = change.z + true_anomaly(next_e) - true_anomaly(e);
  const Vec3 outward = orbit.x / old.r,
             onward = glm::normalize(glm::cross(glm::cross(orbit.x, orbit.v), orbit.x));
  const Vec3 radial = std::cos(angle) * outward + std::sin(angle) * onward,
             tangential = std::cos(angle) * onward - std::sin(angle) * outward;
  const double r = axis * (1 - next_e * cosine);
  orbit.x = r * radial;
  orbit.v = std::sqrt(orbit.mass * axis) / r *
            (next_e * sine * radial + std::sqrt(1 - square(next_e)) * tangential);
  step.work += pair[0].mass * pair[1].mass / 2 * (1 / old.axis - 1 / axis);
}

/// How long relativity can be averaged for in one step, or 0 if the orbit has to be followed. The averages
/// neglect terms of the order of the potential at the pericentre, so that must be small unless the orbits are
/// too many to follow.
double longest_relativistic_step(const Group& pair, const RelativeOrbit& orbit, const GroupStep& step) {
  constexpr double kMaxChange = 0.01;  // of ln a
  constexpr double kManyOrbits = 30, kWeakPotential = 1e-3, kTooManyOrbits = 3000;
  const Ellipse ellipse(orbit);
  const double potential = orbit.mass * square(step.rules.inverse_light_speed) / orbit.pericentre();
  const double decay_time =
      -1 / relativistic_rates(pair, ellipse.axis, orbit.eccentricity(), step.rules.inverse_light_speed).x;
  const double orbits =
      std::min(std::abs(step.length), std::abs(decay_time)) * ellipse.mean_motion / (2 * kPi);
  const bool can_average = potential < step.rules.strain_to_average() || orbits > kTooManyOrbits ||
                           (orbits > kManyOrbits && potential < kWeakPotential);
  return can_average ? kMaxChange * std::abs(decay_time) : 0;
}

}  // namespace

bool advance_averaged_binary(Group& group, GroupStep& step) {
  constexpr double kMaxApocentre = 1e4;     // over the separation; the semi-major axis has few digits beyond
  constexpr double kMaxTidalChange = 1e-3;  // of the eccentricity, at once
  if (group.size() != 2) return false;
  const Rules& rules = step.rules;
  RelativeOrbit orbit(group[0], group[1]);
  const double apocentre = orbit.apocentre(),
               contact = rules.contact_radius(group[0]) + rules.contact_radius(group[1]);
  const double strain = step.strain_per_volume * apocentre * square(apocentre);
  if (!(apocentre < kMaxApocentre * glm::length(orbit.x) && strain < rules.strain_to_average()) ||
      (contact > 0 && orbit.pericentre() < contact))
    return false;

  double longest = rules.inverse_light_speed > 0 ? longest_relativistic_step(group, orbit, step) : HUGE_VAL;
  if (!(longest > 0)) return false;
  const bool has_tide = !step.perturbers.empty();
  if (has_tide) longest = std::min(longest, kMaxTidalChange / (strain * Ellipse(orbit).mean_motion));
  const double left = step.length - step.time;
  const double duration = std::abs(left) <= longest ? left : std::copysign(longest, left);
  if (has_tide) apply_averaged_tide(group, orbit, step, duration);
  if (rules.inverse_light_speed > 0) apply_averaged_relativity(group, orbit, step, duration);
  follow_kepler_orbit(orbit, duration);

  for (const int i : {0, 1}) {
    const double share = (i == 0 ? group[1].mass : -group[0].mass) / orbit.mass;
    group[i].position = share * orbit.x;
    group[i].velocity = share * orbit.v;
  }
  step.time = duration == left ? step.length : step.time + duration;
  return true;
}

}  // namespace sombrero::encounters
