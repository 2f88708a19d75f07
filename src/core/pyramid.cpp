#include "sombrero/core/pyramid.h"

#include <bit>
#include <numeric>

#include "sombrero/core/polynomial.h"
#include "sombrero/core/quadrature.h"

namespace sombrero::pyramid {
namespace {

constexpr double kRoot2 = std::numbers::sqrt2;
constexpr double kCloudVariance = 2.0 / 3;  // cells^2 that depositing and reading add together
constexpr double kLargestReach = 0x1p33;
constexpr double kSmallestCell = 0x1p-30;  // with the above, this makes kMostLevels
constexpr int kFarBlurs = 64;

/// The weight that gives a blur of width `sigma` the same integral as all narrower ones together.
double finer_weight(const ForceSetup& setup, double sigma) {
  double sum = 0;
  for (int j = 1; j <= 48; ++j) {
    const double shrink = std::pow(kRoot2, -j);
    sum += setup.law.gaussian_weight(sigma * shrink) * std::pow(shrink, setup.dimensions);
  }
  return sum;
}

/// What a particle reads of its own blur, as a mean over its place in the cell. Two cubic clouds make a
/// B-spline of degree seven.
double own_height(const std::array<float, kWideRadius + 1>& taps, int dimensions) {
  return std::pow((2416.0 * taps[0] + 2382.0 * taps[1] + 240.0 * taps[2] + 2.0 * taps[3]) / 5040, dimensions);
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
  const int radius = tile_side(setup.dimensions) - 1;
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

/// The blurs from sqrt(2) cells up, as functions of r^2, for a law in cells.
class BlurredLaw {
 public:
  explicit BlurredLaw(const ForceLaw& law) : law_(law) {
    for (int j = 0; j < kFarBlurs; ++j) weights_[j] = law.gaussian_weight(std::sqrt(0.5 / tau(j)));
  }

  [[nodiscard]] double pull(double r2) const {
    double sum = 0;
    for (int j = 0; j < kFarBlurs; ++j) sum += 2 * tau(j) * weights_[j] * std::exp(-tau(j) * r2);
    return sum;
  }

  /// Its constant is set so that it meets the whole law far out.
  [[nodiscard]] double potential(double r2) const {
    constexpr double kFar2 = 64;
    double sum = law_.potential(kFar2);
    for (int j = 0; j < kFarBlurs; ++j)
      sum -= weights_[j] * (std::expm1(-tau(j) * r2) - std::expm1(-tau(j) * kFar2));
    return sum;
  }

 private:
  static double tau(int j) { return std::ldexp(0.25, -j); }

  ForceLaw law_;
  std::array<double, kFarBlurs> weights_{};
};

/// Fills in what the level leaves of the law. `stand_in` is the weight that smooth octants add to the narrow
/// blur.
void fit_remainder(const ForceSetup& setup, double cell, double stand_in, Level& level) {
  const ForceLaw& frame_law = setup.law;
  const ForceLaw law{std::sqrt(ForceLaw{frame_law.softening / cell, frame_law.power}.safe_softening2()),
                     frame_law.power};
  const BlurredLaw blurred(law);
  const double force_unit = std::pow(cell, -law.power);
  const double potential_unit = cell * force_unit;
  constexpr double kLargest = 1e35;
  level.remainder = {
      fit_polynomial<Remainder::kPullTerms>(0, square(kPairReach),
                                            [&](double r2) { return blurred.pull(r2); }),
      fit_polynomial<Remainder::kPotentialTerms>(0, square(kPairReach),
                                                 [&](double r2) { return blurred.potential(r2); }),
      law.safe_softening2(),
      static_cast<float>(force_unit),
      static_cast<float>(potential_unit),
      static_cast<float>(std::max(potential_unit * (law.potential(0) - blurred.potential(0)), -kLargest))};

  // The fit and the cut would shift the potential of a uniform medium, so the constant term makes up for
  // them.
  std::array<float, Remainder::kPotentialTerms>& fitted = level.remainder.blurred_potential;
  const auto shell = [&](double r) {
    return setup.dimensions * std::pow(r / kPairReach, setup.dimensions) / r;
  };
  const double misfit = integral(0, kPairReach, 8, [&](double r) {
    const double value = std::accumulate(fitted.begin(), fitted.end(), 0.0,
                                         [&](double sum, float term) { return sum * r * r + term; });
    return shell(r) * (blurred.potential(r * r) - value);
  });
  const double tail = integral(kPairReach, kPairReach + 2, 2, [&](double r) {
    return shell(r) * (law.potential(r * r) - blurred.potential(r * r));
  });
  fitted.back() += static_cast<float>(misfit - tail);

  const auto missed = [&](double r) {
    const double stood_in = stand_in / potential_unit * 0.5 * std::exp(-r * r / 4);
    return std::min(force_unit * r * std::abs(law.pull(r * r) - blurred.pull(r * r) - stood_in), kLargest);
  };
  const double outside = std::max({missed(1), missed(2), missed(3)});
  const double at_strongest = missed(std::min(law.softening / std::sqrt(law.power), 0.7));
  level.missed_outside = static_cast<float>(outside);
  level.missed_inside = static_cast<float>(std::max(outside, at_strongest));
}

/// At this cell the blurs hold 99% of the pull inside a clump of any size.
double finest_cell(const ForceSetup& setup) { return std::max(setup.law.softening / 4, kSmallestCell); }

}  // namespace

double root_side_for(const ForceSetup& setup, double reach) {
  if (setup.periodic) return 1;
  const double needed = std::max(2.001 * std::clamp(reach, 1e-3, kLargestReach / 1.001),
                                 finest_cell(setup) * brick_cells(setup.dimensions) / 2);
  return std::exp2(std::ceil(std::log2(needed)));
}

Plan make_plan(const ForceSetup& setup, double root_side) {
  Plan plan;
  plan.root_side = root_side;
  double self = add_far_kernel(setup, plan);
  const double own_narrow = own_height(kNarrowTaps, setup.dimensions);
  const double own_wide = own_height(kWideTaps, setup.dimensions);
  double cell = root_side / brick_cells(setup.dimensions);
  for (; plan.levels.size() < kMostLevels; cell /= 2) {
    const double narrow = setup.law.gaussian_weight(kRoot2 * cell);
    const double wide = setup.law.gaussian_weight(2 * cell);
    const double finer = finer_weight(setup, kRoot2 * cell);
    const double stand_in = std::min(finer, 3 * narrow);  // steep unsoftened laws in 2D have no such integral
    self -= narrow * own_narrow + wide * own_wide;
    if (plan.levels.empty() && setup.periodic) {
      const auto volume = [&](double sigma) {
        return std::pow(std::sqrt(2 * kPi) * sigma, setup.dimensions);
      };
      plan.potential_offset =
          static_cast<float>((setup.total_mass - setup.heavy_mass) *
                             ((narrow + finer) * volume(kRoot2 * cell) + wide * volume(2 * cell)));
    }
    plan.levels.push_back({static_cast<float>(narrow), static_cast<float>(wide),
                           static_cast<float>(narrow + stand_in), static_cast<float>(1 / cell),
                           static_cast<float>(self), static_cast<float>(self - stand_in * own_narrow)});
    fit_remainder(setup, cell, stand_in, plan.levels.back());
    if (cell <= 1.001 * finest_cell(setup)) break;
  }
  // Cells of between one and two softening lengths are nearly always smooth.
  plan.eager_levels = std::max(static_cast<int>(plan.levels.size()) - 3, 1);
  return plan;
}

Refinement refinement_for(const ForceSetup& setup) {
  const int cells = brick_cells(setup.dimensions);
  // An open grid need not line up with the bricks, so it may touch one more of them a side.
  const int across = setup.periodic ? static_cast<int>(std::bit_ceil<unsigned>(divide_up(setup.grid, cells)))
                                    : divide_up(setup.grid, cells) + 1;
  const auto count = static_cast<double>(setup.count);
  const double base = setup.has_base_level ? std::min(std::pow(across, setup.dimensions), count) : 0;

  // Both were tuned with `sombrero-benchmarks contest accuracy`.
  constexpr double kTolerance = 0.06;
  constexpr double kBrickCost = 1.5e5;
  constexpr double kWithoutPairs = 1.0 / 32;  // then only finer levels reduce the error
  // A flat octant is 16 cells wide, so few of the particles around it are within reach, and pairs come cheap.
  const double cost = kBrickCost * (setup.close_pairs ? (setup.dimensions == 2 ? 8 : 1) : kWithoutPairs);
  const double affordable = 16384 + 16 * base + std::max(setup.refinement, 1.0) * count / 8;
  constexpr double kBrickLimit = 1 << 21;
  return {.base_bricks = static_cast<std::uint32_t>(base),
          .tolerance = static_cast<float>(kTolerance / std::max(setup.refinement, 1.0)),
          .grain = static_cast<float>((setup.total_mass - setup.heavy_mass) / count),
          .brick_cost = static_cast<float>(cost / std::max(setup.refinement, 0.25)),
          .most_bricks = static_cast<std::uint32_t>(std::min(affordable, kBrickLimit))};
}

double resolved_softening(const ForceSetup& setup, const Plan& plan, int level) {
  constexpr double kCellsToResolve = 1.45;  // the narrowest blur's width: the next-to-last level still counts
  return std::max(setup.law.softening, kCellsToResolve / plan.levels[level].inverse_cell);
}

}  // namespace sombrero::pyramid
