#include "sombrero/core/pyramid.h"

#include <bit>

namespace sombrero::pyramid {
namespace {

constexpr double kRoot2 = std::numbers::sqrt2;
constexpr double kCloudVariance = 0.5;  // cells^2 that depositing and reading add together
constexpr double kLargestReach = 1 << 20;
constexpr double kSmallestCell = 3e-5;  // below it, rounding in a particle's own field outweighs real forces
constexpr int kFarBlurs = 64;

std::array<float, kWideRadius + 1> gaussian_taps(double sigma, int radius) {
  const auto height = [&](int i) { return std::exp(-0.5 * i * i / (square(sigma) - kCloudVariance)); };
  double sum = 0;
  for (int i = -radius; i <= radius; ++i) sum += height(i);
  std::array<float, kWideRadius + 1> result{};
  for (int i = 0; i <= radius; ++i)
    result[i] = static_cast<float>(height(i) * std::sqrt(2 * kPi) * sigma / sum);
  return result;
}

/// The weight that gives a blur of width `sigma` the same integral as all narrower ones together.
double finer_weight(const ForceSetup& setup, double sigma) {
  double sum = 0;
  for (int j = 1; j <= 24; ++j) {
    const double shrink = std::pow(kRoot2, -j);
    sum += setup.law.gaussian_weight(sigma * shrink) * std::pow(shrink, setup.dimensions);
  }
  // Steep unsoftened laws in 2D have no such integral.
  return std::min(sum, 3 * setup.law.gaussian_weight(sigma));
}

/// One axis of a far blur: its height and slope at `offset` cells, with the cloud's smoothing taken out.
/// In a periodic box these are sums over images.
glm::dvec2 far_profile(double sigma, int offset, int period) {
  const double variance = square(sigma) - kCloudVariance;
  if (period == 0) {
    const double height = sigma / std::sqrt(variance) * std::exp(-0.5 * square(offset) / variance);
    return {height, -offset / variance * height};
  }
  glm::dvec2 sum(1, 0);
  for (int n = 1; n <= period / 2; ++n) {
    const double k = 2 * kPi * n / period;
    sum +=
        2 * std::exp(-0.5 * k * k * variance) * glm::dvec2(std::cos(k * offset), -k * std::sin(k * offset));
  }
  return sum * (std::sqrt(2 * kPi) * sigma / period);
}

/// Fills the far kernel, and returns the potential that a unit mass gives itself through it in open space.
double add_far_kernel(const ForceSetup& setup, Plan& plan) {
  const int cells = brick_cells(setup.dimensions);
  const double cell = plan.root_side / cells;
  const int radius = cells + 1;
  const int side = 2 * radius + 1;

  // The blurs give the potential up to a constant. It is fixed far out, where the levels add nothing.
  const double anchor2 = square(16.0 * cell);
  double at_zero = setup.law.potential(anchor2);
  std::vector<glm::dvec4> kernel(integer_power(side, setup.dimensions), glm::dvec4(0));
  std::vector<glm::dvec2> profile(side);
  for (int j = 0; j < kFarBlurs; ++j) {
    const double sigma = 2 * std::pow(kRoot2, j + 1);
    const double weight = setup.law.gaussian_weight(sigma * cell);
    at_zero += weight * std::expm1(-0.5 * anchor2 / square(sigma * cell));
    if (setup.periodic && sigma > 2 * cells) continue;
    for (int i = 0; i < side; ++i) profile[i] = far_profile(sigma, i - radius, setup.periodic ? cells : 0);
    const double baseline =
        setup.periodic ? std::pow(std::sqrt(2 * kPi) * sigma / cells, setup.dimensions) : 1;
    for (std::size_t i = 0; i < kernel.size(); ++i) {
      const glm::dvec2 x = profile[i % side];
      const glm::dvec2 y = profile[i / side % side];
      const glm::dvec2 z = setup.dimensions == 3 ? profile[i / side / side] : glm::dvec2(1, 0);
      const Vec3 slope(x.y * y.x * z.x, x.x * y.y * z.x, x.x * y.x * z.y);
      kernel[i] += weight * glm::dvec4(slope / cell, baseline - x.x * y.x * z.x);
    }
  }
  for (const glm::dvec4& entry : kernel) {
    plan.far_kernel.emplace_back(entry + glm::dvec4(0, 0, 0, setup.periodic ? 0 : at_zero));
  }
  return at_zero;
}

/// A steep law has more of its pull in the narrowest blurs, so it gets more cells to a softening length.
double finest_cell(const ForceSetup& setup) {
  return setup.law.softening / std::max(3.0, setup.law.power + 1);
}

}  // namespace

const Taps& taps() {
  static const Taps kTaps{gaussian_taps(kRoot2, kNarrowRadius), gaussian_taps(2, kWideRadius)};
  return kTaps;
}

double root_side_for(const ForceSetup& setup, double reach) {
  if (setup.periodic) return 1;
  // Every possible root is this brick doubled some times, so cells keep their size and place as it changes.
  const double brick = finest_cell(setup) * brick_cells(setup.dimensions);
  const double unit = brick > 0 ? brick : 1;
  const double needed = 2.001 * std::clamp(reach, 1e-3, kLargestReach);
  return std::max(brick, unit * std::exp2(std::ceil(std::log2(needed / unit))));
}

Plan make_plan(const ForceSetup& setup, double root_side) {
  Plan plan;
  plan.root_side = root_side;
  double self = add_far_kernel(setup, plan);
  double cell = root_side / brick_cells(setup.dimensions);
  for (int level = 0; level <= kDeepestLevel; ++level, cell /= 2) {
    const double narrow = setup.law.gaussian_weight(kRoot2 * cell);
    const double wide = setup.law.gaussian_weight(2 * cell);
    const double finer = finer_weight(setup, kRoot2 * cell);
    self -= narrow + wide;
    plan.levels.push_back({static_cast<float>(narrow), static_cast<float>(wide),
                           static_cast<float>(narrow + finer), static_cast<float>(1 / cell),
                           static_cast<float>(self - finer)});
    if (level == 0 && setup.periodic) {
      const auto volume = [&](double sigma) {
        return std::pow(std::sqrt(2 * kPi) * sigma, setup.dimensions);
      };
      plan.potential_offset = static_cast<float>(
          setup.total_mass * ((narrow + finer) * volume(kRoot2 * cell) + wide * volume(2 * cell)));
    }
    if (cell <= std::max(1.001 * finest_cell(setup), kSmallestCell)) break;
  }
  return plan;
}

Refinement refinement_for(const ForceSetup& setup) {
  const int cells = brick_cells(setup.dimensions);
  // An open grid need not line up with the bricks, so it may touch one more of them a side.
  const int across = setup.periodic ? static_cast<int>(std::bit_ceil<unsigned>(divide_up(setup.grid, cells)))
                                    : divide_up(setup.grid, cells) + 1;
  const auto count = static_cast<double>(setup.count);
  const double base = std::min(std::pow(across, setup.dimensions), count);

  // Graininess matters less as N grows, so the crowd grows too, and the bricks grow more slowly than N.
  const auto scaled = [&](double crowd) {
    return static_cast<std::uint32_t>(setup.refinement > 0 ? std::clamp(crowd / setup.refinement, 4.0, 1e9)
                                                           : 2e9);
  };
  constexpr double kFewest = 80;
  const std::uint32_t crowd =
      scaled(std::max(kFewest, std::pow(count, 0.77) / (setup.dimensions == 3 ? 10 : 24)));
  const double affordable =
      1024 + 16 * base + std::max(setup.refinement, 1.0) * std::min(count, 65536 + count / 64);
  constexpr double kBrickLimit = 1 << 20;
  return {.base_bricks = static_cast<std::uint32_t>(base),
          .crowd = crowd,
          .heavy_mass = static_cast<float>(setup.total_mass / count * crowd / 4),
          .grainy_crowd = scaled(kFewest),
          .most_bricks = static_cast<std::uint32_t>(std::min(affordable, kBrickLimit))};
}

double resolved_softening(const ForceSetup& setup, const Plan& plan, int level) {
  constexpr double kCellsToResolve = 1.45;  // the narrowest blur's width: the next-to-last level still counts
  return std::max(setup.law.softening, kCellsToResolve / plan.levels[level].inverse_cell);
}

}  // namespace sombrero::pyramid
