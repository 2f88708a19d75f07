#include "gravity/blur/softness.h"

#include "gravity/softenings.h"

namespace sombrero::pyramid {
namespace {

/// The error allowed in a particle's factor on one blur. Several blurs share the force at any distance, so
/// the force errs by less. `sombrero-benchmarks accuracy` has a case with two softenings.
constexpr double kFactorTolerance = 0.006;
/// The same for an interpolated factor. Only the worst softening errs by this much, and on only one blur.
constexpr double kInterpolationTolerance = 0.015;

std::vector<bool> classes_on_grids(const ForceSetup& setup) {
  std::vector<std::size_t> heavy(setup.softenings->classes.size());
  for (const std::size_t row : setup.heavy_bodies) ++heavy[setup.softenings->class_of[row]];
  std::vector<bool> on_grids(heavy.size());
  for (std::size_t k = 0; k < heavy.size(); ++k)
    on_grids[k] = setup.softenings->classes[k].members.size() > heavy[k];
  return on_grids;
}

/// The distinct values in ascending order, starting with 0.
std::vector<float> distinct_softness(const ForceSetup& setup) {
  std::vector<float> values = softness_by_class(setup);
  values.push_back(0);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// The error of interpolating exp(-tau x) linearly between `low` and `high`, for the worst tau up to
/// `max_tau`. Between close values it peaks at tau = 2 / x, and between distant ones it stays large up to
/// about 1 / low.
double interpolation_error(double low, double x, double high, double max_tau) {
  double worst = 0;
  for (const double scale : {low, x / 2, high / 2}) {
    const double tau = scale * max_tau > 1 ? 1 / scale : max_tau;
    const double interpolated =
        std::lerp(std::exp(-tau * low), std::exp(-tau * high), (x - low) / (high - low));
    worst = std::max(worst, interpolated - std::exp(-tau * x));
  }
  return worst;
}

/// Adds the worst interpolated of the values to the nodes, until all are within the tolerance.
void add_nodes(std::span<const float> values, double max_tau, double tolerance, std::vector<float>& nodes) {
  if (nodes.size() == 1) {
    if (max_tau * values.back() / 2 <= kFactorTolerance) return;
    nodes = {0, values.back()};
  }
  while (true) {
    double worst_error = tolerance;
    float worst = 0;
    for (const float value : values.subspan(1)) {
      const auto above = std::ranges::lower_bound(nodes, value);
      const double error = interpolation_error(*std::prev(above), value, *above, max_tau);
      if (error <= worst_error) continue;
      worst_error = error;
      worst = value;
    }
    if (worst == 0) return;
    nodes.insert(std::ranges::lower_bound(nodes, worst), worst);
  }
}

void set_images(std::span<const float> nodes, std::span<const float> parents, Level& level) {
  level.image_count = static_cast<int>(nodes.size());
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    Image& image = level.images[k];
    image.softness = nodes[k];
    // No particle lies beyond the first and last nodes, so any values there will do.
    image.softness_below = k > 0 ? nodes[k - 1] : -nodes.back();
    image.softness_above = k + 1 < nodes.size() ? nodes[k + 1] : 2 * nodes.back();
    image.parent = 0;
    image.next_share = 0;
    if (parents.size() < 2) continue;
    const auto below = std::prev(std::ranges::upper_bound(parents, nodes[k]));
    image.parent = static_cast<int>(below - parents.begin());
    if (*below < nodes[k]) image.next_share = (nodes[k] - below[0]) / (below[1] - below[0]);
  }
}

}  // namespace

ForceSetup with_smallest_softening(ForceSetup setup) {
  if (!setup.softenings) return setup;
  const std::vector<bool> on_grids = classes_on_grids(setup);
  double smallest = HUGE_VAL;
  for (std::size_t k = 0; k < on_grids.size(); ++k) {
    if (on_grids[k]) smallest = std::min(smallest, setup.softenings->classes[k].length);
  }
  setup.law.softening = smallest < HUGE_VAL ? smallest : min_softening(setup);
  return setup;
}

std::vector<float> softness_by_class(const ForceSetup& setup) {
  if (!setup.softenings) return {};
  constexpr double kMaxSoftness = 1e36;  // leaves headroom in a float
  const std::vector<bool> on_grids = classes_on_grids(setup);
  std::vector<float> softness(on_grids.size());
  for (std::size_t k = 0; k < softness.size(); ++k) {
    const double exact = (square(setup.softenings->classes[k].length) - square(setup.law.softening)) / 2;
    if (on_grids[k]) softness[k] = static_cast<float>(std::min(exact, kMaxSoftness));
  }
  if (std::ranges::max(softness) == 0) softness.clear();
  return softness;
}

// The narrow blur has tau = 1 / (4 cell^2), and a single image is off by half of the range.
double single_image_cell(const ForceSetup& setup) {
  return 1.001 * std::sqrt(distinct_softness(setup).back() / (8 * kFactorTolerance));
}

void choose_images(const ForceSetup& setup, std::span<Level> levels) {
  const std::vector<float> values = distinct_softness(setup);
  const auto fits_within = [&](double tolerance) {
    std::vector<float> nodes = {values.back() / 2};
    std::vector<float> parents;
    for (Level& level : levels) {
      add_nodes(values, square<double>(level.inverse_cell) / 4, tolerance, nodes);
      if (nodes.size() > kMaxImages) return false;
      set_images(nodes, parents, level);
      parents = nodes;
    }
    return true;
  };
  double tolerance = kInterpolationTolerance;
  while (!fits_within(tolerance)) tolerance *= 1.25;
}

}  // namespace sombrero::pyramid
