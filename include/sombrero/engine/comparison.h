#pragma once

#include <functional>
#include <span>

#include "sombrero/core/particles.h"
#include "sombrero/core/progress.h"
#include "sombrero/core/scene.h"

namespace sombrero {

struct Contender {
  Method method;
  Device device;
  bool operator==(const Contender&) const = default;
};

struct Measurement {
  Method method;
  Device device;
  std::size_t particles = 0;
  double seconds = 0;  // the fastest of a few force evaluations
  /// Relative acceleration errors of up to 1,000 particles, against a float64 sum.
  double error_median = 0;
  double error_p99 = 0;
  /// Non-zero when direct would have taken too long: it ran on this many particles, and its time is scaled by
  /// N^2.
  std::size_t extrapolated_from = 0;
  std::vector<double> errors;  // the error of each of those particles, in increasing order

  [[nodiscard]] Contender contender() const { return {method, device}; }
};

/// Called with each result as soon as it is measured.
using OnMeasured = std::function<void(const Measurement&)>;

/// Times each contender on the same particles, under the scene's force law and box. Only self-gravity is
/// computed. Direct summation is extrapolated if it would take longer than `direct_limit` seconds.
std::vector<Measurement> compare_methods(const Scene& scene, const Particles& particles,
                                         std::span<const Contender> contenders,
                                         Progress& progress = Progress::unwatched(), double direct_limit = 3,
                                         const OnMeasured& on_measured = {});

/// The time of the fastest direct sum on as many particles, divided by this measurement's. Empty if there is
/// none.
std::optional<double> speed_up(const Measurement& measurement, std::span<const Measurement> all);

/// The particle count above which `challenger` stays faster than direct on the same device, interpolated on
/// logarithmic axes. Empty unless the measurements lie on both sides of it.
std::optional<double> crossover(const Contender& challenger, std::span<const Measurement> all);

/// Three particle counts per decade, from a few hundred up to `largest`.
std::vector<std::int64_t> sweep_counts(std::int64_t largest);

/// One row for each measurement, under a header.
std::string measurements_csv(std::span<const Measurement> all);

}  // namespace sombrero
