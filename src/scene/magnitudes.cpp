#include "scene/magnitudes.h"

#include <algorithm>

#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

/// The largest value that the solvers accept, in the frame's units. Its square fits a float32.
constexpr double kSolversRange = 1e18;

/// Zero for a setting that is on auto, or is not a physical quantity.
double magnitude_of(const Setting& setting) {
  const bool has_dimension =
      (setting.quantity != Quantity::none && setting.quantity != Quantity::angle) || setting.key == "G";
  if (!has_dimension) return 0;
  if (const auto* const number = std::get_if<double*>(&setting.value)) return std::abs(**number);
  if (const auto* const vector = std::get_if<Vec3*>(&setting.value)) return largest_coordinate(**vector);
  const auto* const optional = std::get_if<std::optional<double>*>(&setting.value);
  return optional != nullptr ? (*optional)->value_or(0) : 0;
}

bool may_be_unlimited(const Setting& setting) {
  return setting.key == "dt" || setting.key.ends_with(".cutoff");
}

/// How many powers of ten the setting lies above a typical galaxy's value in these units.
double decades_from_typical(const Setting& setting, UnitSystem units) {
  const double magnitude = magnitude_of(setting);
  if (magnitude == 0 || magnitude == kNoStep || setting.effect == Effect::redraws ||
      (may_be_unlimited(setting) && magnitude > kLargestSetting))
    return 0;
  const double gravity = units_of(units).gravitational_constant;
  const double speed = units == UnitSystem::n_body ? 1 : 200;
  double typical = 1;
  if (setting.key == "G") typical = gravity;
  if (setting.quantity == Quantity::speed) typical = speed;
  if (setting.quantity == Quantity::mass) typical = square(speed) / gravity;
  return std::log10(magnitude) - std::log10(typical);
}

/// In physical units, planets and moons are far smaller than galaxies, and are not extreme.
bool is_extreme(const Setting& setting, UnitSystem units) {
  const bool is_physical = units != UnitSystem::n_body && setting.key != "G";
  const double min_decades = !is_physical ? -8 : (setting.quantity == Quantity::mass ? -22 : -11);
  const double decades = decades_from_typical(setting, units);
  return setting.applies && (decades > 8 || decades < min_decades);
}

/// The most extreme setting, such as "G = 1e+60", or empty. Softenings and the step rank last, since they may
/// be fitted to the other settings.
std::string extreme_setting_of(Scene scene) {
  const std::vector<Setting> settings = settings_of(scene);
  const auto suspicion = [&](const Setting& setting) {
    const int rank = setting.key == "dt" ? 1 : (setting.key.starts_with("softening") ? 2 : 3);
    return std::pair(is_extreme(setting, scene.units) ? rank : 0,
                     std::abs(decades_from_typical(setting, scene.units)));
  };
  const Setting& culprit = *std::ranges::max_element(settings, {}, suspicion);
  return is_extreme(culprit, scene.units) ? fmt::format("{} = {}", culprit.key, text_of(culprit)) : "";
}

[[noreturn]] void blame(std::string_view fault, std::string_view culprit) {
  throw InputError("{}; the most extreme of the scene's values is {}", fault, culprit);
}

/// Many settings contribute to each generated value, so the error names the most extreme setting.
[[noreturn]] void blame_most_extreme(Scene scene, std::string_view fault) {
  const std::vector<Setting> settings = settings_of(scene);
  const Setting& culprit = *std::ranges::max_element(settings, {}, [&](const Setting& setting) {
    return std::abs(decades_from_typical(setting, scene.units));
  });
  blame(fault, fmt::format("{} = {}", culprit.key, text_of(culprit)));
}

/// False for NaN.
bool is_within(const Vec3& value, double limit) {
  return std::abs(value.x) <= limit && std::abs(value.y) <= limit && std::abs(value.z) <= limit;
}

bool all_within(const std::vector<Vec3>& values, double limit, const Vec3& centre = Vec3(0)) {
  return std::ranges::all_of(values, [&](const Vec3& value) { return is_within(value - centre, limit); });
}

}  // namespace

void require_usable_magnitudes(const Scene& scene) {
  Scene copy = scene;
  for (const Setting& setting : settings_of(copy)) {
    const double magnitude = magnitude_of(setting);
    if (magnitude > kLargestSetting && !may_be_unlimited(setting)) {
      throw InputError("{} is {}, and no more than {:g} can be computed with", setting.key, text_of(setting),
                       kLargestSetting);
    }
    const bool is_divisor = (setting.quantity == Quantity::length && setting.range.excludes_min) ||
                            setting.key == "G" || setting.key == "periodic" ||
                            setting.key.ends_with(".radius") || setting.key.ends_with(".virial_mass");
    if (is_divisor && magnitude > 0 && magnitude < 1 / kLargestSetting) {
      throw InputError("{} is {}, and no less than {:g} can be computed with", setting.key, text_of(setting),
                       1 / kLargestSetting);
    }
  }
}

void require_usable_start(const Scene& scene, const Snapshot& start) {
  const Particles& particles = start.particles;
  const auto is_usable_mass = [](double mass) { return mass <= kLargestSetting; };
  const auto is_usable_halo = [&](const RigidHalo& halo) {
    return is_usable_mass(halo.mass) && is_within(halo.position, kLargestSetting) &&
           is_within(halo.velocity, kLargestSetting) &&
           std::ranges::all_of(halo.table,
                               [](const glm::dvec2& row) { return std::isfinite(row.x + row.y); });
  };
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) blame_most_extreme(scene, fmt::format("{} beyond the range of numbers", what));
  };
  require(std::ranges::all_of(particles.mass, is_usable_mass), "the particles' masses are");
  require(all_within(particles.position, kLargestSetting), "the particles' positions are");
  require(all_within(particles.velocity, kLargestSetting), "the particles' velocities are");
  require(std::ranges::all_of(start.halos, is_usable_halo), "a rigid halo is");
}

void require_solvers_range(const Scene& given, const Scene& scene, const Snapshot& start) {
  const Frame frame(scene, start.particles);
  const double farthest = kSolversRange * frame.length;
  const auto require = [&](bool holds, std::string_view fault) {
    if (!holds) blame_most_extreme(given, fmt::format("{} for float32", fault));
  };
  require(frame.periodic || all_within(start.particles.position, farthest, frame.origin),
          "some particles lie too far from the rest");
  for (const RigidHalo& halo : start.halos) {
    require(halo.mass <= square(kSolversRange) * frame.mass, "a rigid halo or a recoiling host is too heavy");
    require(frame.periodic || is_within(halo.position - frame.origin, farthest),
            "a rigid halo or a recoiling host is too far out");
  }
  require(all_within(start.particles.velocity, kSolversRange * frame.speed),
          "the speeds are too far above what gravity gives");
  // If the user's step is too long, the run reports that itself.
  const double dt = scene.dt.value_or(frame.time);
  const double step = (given.dt ? std::min(dt, frame.time) : dt) * units_of(scene.units).time_unit;
  require(!frame.periodic || given.dt || square(dt / frame.time) < kSolversRange,
          "the box is too small beside the particles' spread");
  require(step > 0 && all_within(start.particles.velocity, farthest / step) &&
              is_within(scene.field * step * step, farthest) &&
              is_within(scene.field / frame.speed / frame.speed * frame.length, kSolversRange),
          "the motion in one step is too great");
}

void require_finite_work(const Scene& scene, const Frame& frame, std::span<const RigidHalo> halos,
                         double step) {
  const bool is_hermite = scene.integrator == Integrator::hermite;
  // A lower bound on the number of substeps: the step divided by the shortest time scale to resolve.
  double substeps = step / frame.time;
  const auto resolve = [&](double length) {
    if (length > 0) substeps = std::max(substeps, step / frame.time * std::sqrt(frame.length / length));
  };
  // Hermite's criterion divides by the step's third power, and squares the result.
  if (scene.follows_encounters() && substeps < 1e-40)
    throw InputError("a step of dt = {:g} is too short for {} to compute with", step,
                     name_of(scene.integrator));
  if (!is_hermite) {
    resolve(scene.law().softening);
    for (const std::optional<double>& softening : scene.softenings) resolve(softening.value_or(0));
  }
  for (const RigidHalo& halo : halos) {
    const double density =
        halo.mass / frame.mass * std::pow(frame.length / std::max(frame.length, halo.scale), 3);
    substeps = std::max(substeps, step / frame.time * std::sqrt(density));
  }
  for (const AnalyticPotential& host : scene.potentials)
    substeps = std::max(substeps, step * units_of(scene.units).time_unit * std::abs(host.pattern_speed));
  if (scene.gas.model == GasModel::galactic) resolve(scene.gas.thickness);
  if (scene.gas.flows())
    substeps = std::max(substeps, step / frame.time * scene.gas.sound_speed.value_or(0) / frame.speed);
  if (substeps <= (is_hermite ? 1e8 : 2e4)) return;
  const std::string fault =
      fmt::format("a step of dt = {:g} would be taken in over {:.0e} parts", step, substeps);
  if (const std::string culprit = extreme_setting_of(scene); !culprit.empty()) blame(fault, culprit);
  if (substeps > 1e12) throw InputError("{}; shorten dt", fault);
}

void rethrow_naming_extreme(const Scene& scene) {
  std::string message;
  try {
    throw;
  } catch (const GpuFailure&) {
    throw;
  } catch (const InputError& error) {
    message = error.what();
  } catch (const Failure& failure) {
    message = failure.what();
  } catch (const std::logic_error&) {  // such as a lookup of a component whose mass has underflowed
    message = "the scene cannot be built";
  }
  const std::string culprit = extreme_setting_of(scene);
  const std::string key = culprit.substr(0, culprit.find(' '));
  if (key.empty() || message.find(key + " ") != std::string::npos ||
      message.find(key + ",") != std::string::npos)
    throw;
  blame(message, culprit);
}

}  // namespace sombrero
