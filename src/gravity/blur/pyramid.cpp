#include "gravity/blur/pyramid.h"

#include <bit>
#include <numeric>

#include "numerics/polynomial.h"
#include "numerics/quadrature.h"

namespace sombrero::pyramid {
namespace {

constexpr double kRoot2 = std::numbers::sqrt2;
constexpr double kCloudVariance = 2.0 / 3;  // cells^2: 4/12 each from cubic deposition and interpolation
// The root's cell is then at most 2^31, which makes 62 levels, within kMaxLevels.
constexpr double kMaxRootCoordinate = 0x1p33;
constexpr double kSmallestCell = 0x1p-30;
/// These blurs span 32 octaves. A blur's share of the acceleration falls as sigma^-(P+1), so wider ones are
/// negligible.
constexpr int kFarBlurs = 64;

/// The weight that gives a blur of width `sigma` the same integral as all narrower ones together. In D
/// dimensions the terms fall as shrink^(D+1-P), so for Newton's law 48 of them reach a float's 2^-24.
double finer_weight(const ForceSetup& setup, double sigma) {
  double sum = 0;
  for (int j = 1; j <= 48; ++j) {
    const double shrink = std::pow(kRoot2, -j);
    sum += setup.law.gaussian_weight(sigma * shrink) * std::pow(shrink, setup.dimensions);
  }
  return sum;
}

/// The value of a particle's own blur at that particle, averaged over positions in the cell. Two cubic clouds
/// make a B-spline of degree seven, which is (2416, 1191, 120, 1) / 7! at 0, +-1, +-2 and +-3 cells.
double self_response(const std::array<float, kWideRadius + 1>& taps, int dimensions) {
  return std::pow((2416.0 * taps[0] + 2382.0 * taps[1] + 240.0 * taps[2] + 2.0 * taps[3]) / 5040, dimensions);
}

/// One axis of a far blur: its value and derivative at `offset` cells, with the cloud's smoothing
/// deconvolved. In a periodic box these are sums over images.
glm::dvec2 far_profile(double sigma, int offset, int period) {
  const double variance = square(sigma) - kCloudVariance;
  if (period == 0) {
    const double value = sigma / std::sqrt(variance) * std::exp(-0.5 * square(offset) / variance);
    return {value, -offset / variance * value};
  }
  glm::dvec2 sum(1, 0);
  for (int n = 1; n <= period / 2; ++n) {
    const double k = 2 * kPi * n / period;
    sum +=
        2 * std::exp(-0.5 * k * k * variance) * glm::dvec2(std::cos(k * offset), -k * std::sin(k * offset));
  }
  return sum * (std::sqrt(2 * kPi) * sigma / period);
}

/// Fills the far kernel, and returns its contribution to a unit mass's self-potential in open space.
double add_far_kernel(const ForceSetup& setup, Plan& plan) {
  const int cells = brick_cells(setup.dimensions);
  const double cell = plan.root_side / cells;
  const int radius = tile_side(setup.dimensions) - 1;
  const int side = 2 * radius + 1;

  // The blurs give the potential up to a constant. The constant is fixed at a distance where the levels
  // contribute nothing: 8 sigma of their widest blur, which has fallen to exp(-32) there.
  const double anchor2 = square(16.0 * cell);
  double at_zero = setup.law.potential(anchor2);
  std::vector<glm::dvec4> kernel(integer_power(side, setup.dimensions), glm::dvec4(0));
  std::vector<glm::dvec2> profile(side);
  for (int j = 0; j < kFarBlurs; ++j) {
    const double sigma = 2 * std::pow(kRoot2, j + 1);
    const double weight = setup.law.gaussian_weight(sigma * cell);
    at_zero += weight * std::expm1(-0.5 * anchor2 / square(sigma * cell));
    if (setup.periodic && sigma > 2 * cells) continue;  // it damps the fundamental mode by exp(-8 pi^2)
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

/// The sum of the blurs of width sqrt(2) cells and more, as a function of r^2. Lengths are in cells.
class BlurredLaw {
 public:
  explicit BlurredLaw(const ForceLaw& law) : far_potential_(law.potential(kFar2)) {
    for (int j = 0; j < kFarBlurs; ++j) weights_[j] = law.gaussian_weight(std::sqrt(0.5 / tau(j)));
  }

  [[nodiscard]] double force_factor(double r2) const {
    double sum = 0;
    for (int j = 0; j < kFarBlurs; ++j) sum += 2 * tau(j) * weights_[j] * std::exp(-tau(j) * r2);
    return sum;
  }

  /// The additive constant is chosen so that this equals the full potential at large distances.
  [[nodiscard]] double potential(double r2) const {
    double sum = far_potential_;
    for (int j = 0; j < kFarBlurs; ++j)
      sum -= weights_[j] * (std::expm1(-tau(j) * r2) - std::expm1(-tau(j) * kFar2));
    return sum;
  }

 private:
  static constexpr double kFar2 = 64;  // cells^2; the widest omitted blur, of one cell, is exp(-32) here
  static double tau(int j) { return std::ldexp(0.25, -j); }

  double far_potential_;
  std::array<double, kFarBlurs> weights_{};
};

ForceLaw law_in_cells(ForceLaw law, double cell) {
  law.softening /= cell;
  law.softening = std::sqrt(law.safe_softening2());
  return law;
}

/// The force law in one level's cells, and its remainder after the blurs of this and coarser levels.
class LevelLaw {
 public:
  LevelLaw(const ForceSetup& setup, double cell)
      : dimensions_(setup.dimensions),
        law_(law_in_cells(setup.law, cell)),
        blurred_(law_),
        force_unit_(std::pow(cell, -law_.power)),
        // NOLINTNEXTLINE(clang-analyzer-optin.cplusplus.UninitializedObject): it loses track of blurred_
        potential_unit_(cell * force_unit_) {}

  /// The extra weight of the narrow blur that gives the same acceleration in a uniform density gradient as
  /// the remainder beyond `cutoff` does.
  [[nodiscard]] double extra_weight_beyond(double cutoff) const {
    const auto moment = [&](auto force_factor) {
      return integral(cutoff, kNegligibleRadius, 4,
                      [&](double r) { return force_factor(r * r) * std::pow(r, dimensions_ + 1); });
    };
    return potential_unit_ *
           moment([&](double r2) { return law_.force_factor(r2) - blurred_.force_factor(r2); }) /
           moment([](double r2) { return narrow(r2) / 2; });
  }

  /// The error in the acceleration at r of the blurs plus an extra narrow weight, in the frame's units.
  [[nodiscard]] float missed(double r, double extra_weight) const {
    return static_cast<float>(std::min(
        force_unit_ * r * std::abs(law_.force_factor(r * r) - force_factor(r * r, extra_weight)), kLargest));
  }
  /// The radius at which r (r^2 + e^2)^-(P+1)/2 peaks, limited to the cell: `missed_outside` covers the rest.
  [[nodiscard]] double strongest_radius() const {
    return std::min(law_.softening / std::sqrt(law_.power), 0.7);
  }

  template <Pairs kKind>
  [[nodiscard]] Remainder remainder(double extra_weight) const {
    constexpr int kSkippedForce = kKind == kShort ? Remainder::kSkippedForceTerms : 0;
    constexpr int kSkippedPotential = kKind == kShort ? Remainder::kSkippedPotentialTerms : 0;
    const double cutoff = kKind == kShort ? kShortCutoff : kPairCutoff;
    const auto on_mesh = [&](double r2) {
      return blurred_.potential(r2) - extra_weight / potential_unit_ * narrow(r2);
    };
    Remainder result{
        fitted<Remainder::kForceTerms, kSkippedForce>(
            cutoff, [&](double r2) { return force_factor(r2, extra_weight); }),
        fitted<Remainder::kPotentialTerms, kSkippedPotential>(cutoff, on_mesh),
        law_.safe_softening2(),
        static_cast<float>(square(cutoff)),
        static_cast<float>(force_unit_),
        static_cast<float>(potential_unit_),
        static_cast<float>(std::max(potential_unit_ * (law_.potential(0) - on_mesh(0)), -kLargest))};

    // The fit and the cutoff would shift the potential of a uniform medium, so the constant term compensates.
    auto& terms = result.blurred_potential;
    const auto shell = [&](double r) { return dimensions_ * std::pow(r / cutoff, dimensions_) / r; };
    const double misfit = integral(0, cutoff, 6, [&](double r) {
      return shell(r) *
             (on_mesh(r * r) - std::accumulate(terms.begin(), terms.end(), 0.0,
                                               [&](double sum, float term) { return sum * r * r + term; }));
    });
    const double tail = integral(cutoff, kNegligibleRadius, 4, [&](double r) {
      return shell(r) * (law_.potential(r * r) - on_mesh(r * r));
    });
    terms.back() += static_cast<float>(misfit - tail);
    return result;
  }

 private:
  static constexpr double kNegligibleRadius = 7;  // cells, where the narrow blur is exp(-49/4) = 5e-6
  static constexpr double kLargest = 1e35;        // leaves headroom for sums in a float

  template <int kTerms, int kSkipped, class Function>
  static std::array<float, kTerms> fitted(double cutoff, Function&& function) {
    std::array<float, kTerms> terms{};
    std::ranges::copy(fit_polynomial<kTerms - kSkipped>(0, square(cutoff), function),
                      terms.begin() + kSkipped);
    return terms;
  }

  static double narrow(double r2) { return std::exp(-r2 / 4); }
  [[nodiscard]] double force_factor(double r2, double extra_weight) const {
    return blurred_.force_factor(r2) + extra_weight / potential_unit_ * narrow(r2) / 2;
  }

  int dimensions_;
  ForceLaw law_;
  BlurredLaw blurred_;
  double force_unit_;
  double potential_unit_;
};

/// `self` is the self-potential of a unit mass from the blurs of this and coarser levels.
Level make_level(const ForceSetup& setup, double cell, double self) {
  const double narrow = setup.law.gaussian_weight(kRoot2 * cell);
  const LevelLaw law(setup, cell);
  // Steep unsoftened laws in 2D have no finite sum over the finer levels. The cap of 3 narrow blurs does not
  // affect Newton's law, whose sum is at most 1 / (sqrt(2) - 1) = 2.4 of them in 2D, and 1 in 3D.
  const std::array<double, 3> extra_weight = {0, law.extra_weight_beyond(kShortCutoff),
                                              std::min(finer_weight(setup, kRoot2 * cell), 3 * narrow)};
  Level level{static_cast<float>(narrow), static_cast<float>(setup.law.gaussian_weight(2 * cell)),
              static_cast<float>(1 / cell)};
  for (const Pairs kind : {kFull, kShort, kNone}) {
    level.extra_weight[kind] = static_cast<float>(extra_weight[kind]);
    level.self_potential[kind] =
        static_cast<float>(self - extra_weight[kind] * self_response(kNarrowTaps, setup.dimensions));
  }
  for (const double r : {1.0, 2.0, 3.0})
    level.missed_outside = std::max(level.missed_outside, law.missed(r, extra_weight[kNone]));
  level.missed_inside =
      std::max(level.missed_outside, law.missed(law.strongest_radius(), extra_weight[kNone]));
  level.missed_beyond = law.missed(kShortCutoff, extra_weight[kShort]);
  level.remainders = {law.remainder<kFull>(0), law.remainder<kShort>(extra_weight[kShort])};
  return level;
}

/// With cells of this size, the blurs give 99% of the acceleration inside a clump of any size.
double finest_cell(const ForceSetup& setup) { return std::max(setup.law.softening / 4, kSmallestCell); }

}  // namespace

double root_side_for(const ForceSetup& setup, double max_coordinate) {
  if (setup.periodic) return 1;
  // 2.001 kInsideRoot is just over 1, so that `max_coordinate` itself is inside.
  const double needed = std::max(2.001 * std::clamp(max_coordinate, 1e-3, kMaxRootCoordinate / 1.001),
                                 finest_cell(setup) * brick_cells(setup.dimensions) / 2);
  return std::exp2(std::ceil(std::log2(needed)));
}

Plan make_plan(const ForceSetup& setup, double root_side) {
  Plan plan;
  plan.root_side = root_side;
  double self = add_far_kernel(setup, plan);
  const double own_narrow = self_response(kNarrowTaps, setup.dimensions);
  const double own_wide = self_response(kWideTaps, setup.dimensions);
  double cell = root_side / brick_cells(setup.dimensions);
  for (; plan.levels.size() < kMaxLevels; cell /= 2) {
    const double narrow = setup.law.gaussian_weight(kRoot2 * cell);
    const double wide = setup.law.gaussian_weight(2 * cell);
    self -= narrow * own_narrow + wide * own_wide;
    if (plan.levels.empty() && setup.periodic) {
      const auto volume = [&](double sigma) {
        return std::pow(std::sqrt(2 * kPi) * sigma, setup.dimensions);
      };
      plan.potential_offset = static_cast<float>(
          (setup.total_mass - setup.heavy_mass) *
          ((narrow + finer_weight(setup, kRoot2 * cell)) * volume(kRoot2 * cell) + wide * volume(2 * cell)));
    }
    plan.levels.push_back(make_level(setup, cell, self));
    if (cell <= 1.001 * finest_cell(setup)) break;
  }
  // Cells of between one and two softening lengths are nearly always smooth. With few particles the level
  // above is seldom refined either, and depositing the particles again is cheap. `sombrero-benchmarks
  // contest` gives the time on both sides of the limit.
  constexpr std::size_t kFewParticles = 100'000;
  const int lazy_levels = setup.count < kFewParticles ? 4 : 3;
  plan.eager_levels = std::max(static_cast<int>(plan.levels.size()) - lazy_levels, 1);
  return plan;
}

Refinement refinement_for(const ForceSetup& setup) {
  const int cells = brick_cells(setup.dimensions);
  // In open space the grid need not be aligned with the bricks, so it may touch one more brick per side.
  const int across = setup.periodic ? static_cast<int>(std::bit_ceil<unsigned>(divide_up(setup.grid, cells)))
                                    : divide_up(setup.grid, cells) + 1;
  const auto count = static_cast<double>(setup.count);
  const double base = setup.has_base_level ? std::min(std::pow(across, setup.dimensions), count) : 0;

  // kTolerance and kBrickCost were tuned with `sombrero-benchmarks contest accuracy`.
  constexpr double kTolerance = 0.06;
  constexpr double kBrickCost = 1.6e5;  // in pairs
  // Without pairs, only finer levels reduce the error. `sombrero-benchmarks accuracy` has a column for this
  // case.
  constexpr double kWithoutPairs = 1.0 / 32;
  // A 2D octant is 16 cells wide, so few of the surrounding particles are within the cutoff, and pairs are
  // cheap. `sombrero-benchmarks blur` times a 2D disc.
  constexpr double kPairs2d = 7.5;
  const double cost =
      kBrickCost * (setup.close_pairs ? (setup.dimensions == 2 ? kPairs2d : 1) : kWithoutPairs);
  // The memory budget. A 3D mass tile takes 4 * 11^3 bytes, so this allows 87 MB plus 670 bytes per particle,
  // up to 11 GB.
  const double affordable = 16384 + 16 * base + std::max(setup.refinement, 1.0) * count / 8;
  constexpr double kBrickLimit = 1 << 21;
  return {.base_bricks = static_cast<std::uint32_t>(base),
          .tolerance = static_cast<float>(kTolerance / std::max(setup.refinement, 1.0)),
          .particle_mass = static_cast<float>((setup.total_mass - setup.heavy_mass) / count),
          .brick_cost = static_cast<float>(cost / std::max(setup.refinement, 0.25)),
          .max_bricks = static_cast<std::uint32_t>(std::min(affordable, kBrickLimit))};
}

double resolved_softening(const ForceSetup& setup, const Plan& plan, int level) {
  // The narrow blur's width, sqrt(2), rounded up. It is under 2, so the next-to-last level still counts.
  constexpr double kCellsToResolve = 1.45;
  return std::max(setup.law.softening, kCellsToResolve / plan.levels[level].inverse_cell);
}

}  // namespace sombrero::pyramid
