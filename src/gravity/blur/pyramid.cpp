#include "gravity/blur/pyramid.h"

#include <bit>
#include <numeric>

#include "gravity/blur/softness.h"
#include "gravity/softenings.h"
#include "numerics/polynomial.h"
#include "numerics/quadrature.h"

namespace sombrero::pyramid {
namespace {

constexpr double kRoot2 = std::numbers::sqrt2;
constexpr double kCloudVariance = 2.0 / 3;  // cells^2: 4/12 each from cubic deposition and interpolation
// The root's cell is then at most 2^31, which makes 62 levels, within kMaxLevels.
constexpr double kMaxRootCoordinate = 0x1p33;
constexpr double kSmallestCell = 0x1p-30;
/// The unblurred mass acts on average as a Gaussian of this variance, in cells^2, and a pair's force departs
/// from that by up to kSharpScatter of its peak. Both were fitted to random pairs.
constexpr double kSharpVariance = 0.76;
constexpr double kSharpScatter = 0.25;
constexpr std::array<float, kWideRadius + 1> kSharpTaps = {1};
/// These blurs span 32 octaves. A blur's share of the acceleration falls as sigma^-(P+1), so wider ones are
/// negligible.
constexpr int kFarBlurs = 64;

/// The weight that gives a blur of width `sigma` the same integral as all narrower ones together. In D
/// dimensions the terms fall as shrink^(D+1-P), so for Newton's law 48 of them reach a float's 2^-24.
double finer_weight(const ForceLaw& law, int dimensions, double sigma) {
  double sum = 0;
  for (int j = 1; j <= 48; ++j) {
    const double shrink = std::pow(kRoot2, -j);
    sum += law.gaussian_weight(sigma * shrink) * std::pow(shrink, dimensions);
  }
  return sum;
}

/// The weight of the narrow blur that would stand for all finer levels. Steep unsoftened laws in 2D have no
/// finite sum over them. The cap of 3 narrow blurs does not affect Newton's law, whose sum is at most
/// 1 / (sqrt(2) - 1) = 2.4 of them in 2D, and 1 in 3D.
double smooth_weight(const ForceLaw& law, int dimensions, double cell) {
  return std::min(finer_weight(law, dimensions, kRoot2 * cell), 3 * law.gaussian_weight(kRoot2 * cell));
}

/// The law between two particles of this softness.
ForceLaw softened_by(const ForceLaw& law, double softness) {
  return {std::hypot(law.softening, std::sqrt(2 * softness)), law.power};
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

/// The Fourier transform of symmetric taps, at k radians per cell.
double tap_response(const std::array<float, kWideRadius + 1>& taps, double k) {
  double sum = taps[0];
  for (int i = 1; i <= kWideRadius; ++i) sum += 2 * taps[i] * std::cos(i * k);
  return sum;
}

/// The factor by which deposit and interpolation together damp a wave of k radians per cell.
double cloud_response(const Vec3& k) {
  double product = 1;
  for (int axis = 0; axis < 3; ++axis) product *= k[axis] == 0 ? 1 : std::sin(k[axis] / 2) / (k[axis] / 2);
  return std::pow(product, 8);
}

/// What one level's two blurs lack, in the amplitudes of the gradient and of the depth of the wave k.
glm::dvec4 response_error(const ForceSetup& setup, double cell, const Vec3& k) {
  const Vec3 angle = k * cell;
  Vec3 gradient(0);
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = 1; i <= kGradientRadius; ++i)
      gradient[axis] += 2 / cell * kGradientTaps[i - 1] * std::sin(i * angle[axis]);
  }
  glm::dvec4 error(0);
  for (const auto& [sigma, taps] : {std::pair(kRoot2, &kNarrowTaps), std::pair(2.0, &kWideTaps)}) {
    double on_grid = cloud_response(angle);
    for (int axis = 0; axis < setup.dimensions; ++axis) on_grid *= tap_response(*taps, angle[axis]);
    const double exact = std::pow(std::sqrt(2 * kPi) * sigma, setup.dimensions) *
                         std::exp(-0.5 * square(sigma) * glm::dot(angle, angle));
    error += setup.law.gaussian_weight(sigma * cell) * std::pow(cell, setup.dimensions) *
             (exact * glm::dvec4(k, 1) - on_grid * glm::dvec4(gradient, 1));
  }
  return error;
}

/// The taps err by a few tenths of a percent in the force of any one wave. In a box that matters for the
/// longest waves, whose growth from redshift 63 multiplies the error by five in the power. The far kernel
/// therefore makes up their difference, like the influence function of Hockney and Eastwood (1981).
void correct_long_waves(const ForceSetup& setup, Plan& plan) {
  constexpr int kMaxWaveNumber = 2;  // along an axis; the root's grid would alias shorter waves
  constexpr int kLevels = 5;         // finer ones carry under 0.2% of the longest wave's force in 3D
  constexpr int kWaves = 2 * kMaxWaveNumber + 1;
  const double cell = plan.root_side / brick_cells(setup.dimensions);
  const int radius = tile_side(setup.dimensions) - 1;
  const auto centred = [&](int index, int half) {
    const int side = 2 * half + 1;
    return glm::ivec3(index % side - half, index / side % side - half,
                      setup.dimensions == 3 ? index / side / side - half : 0);
  };
  const int cells = brick_cells(setup.dimensions);
  std::vector<glm::dvec2> phases(cells);  // sine and cosine
  for (int i = 0; i < cells; ++i) phases[i] = {std::sin(2 * kPi * i / cells), std::cos(2 * kPi * i / cells)};
  std::vector<glm::ivec3> offsets(plan.far_kernel.size());
  for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] = centred(static_cast<int>(i), radius);
  // A wave and its opposite add the same, so only the first half is visited.
  for (int wave = 0; wave < integer_power(kWaves, setup.dimensions) / 2; ++wave) {
    const glm::ivec3 n = centred(wave, kMaxWaveNumber);
    const Vec3 k = 2 * kPi * Vec3(n);
    glm::dvec4 error(0);
    for (int level = 0; level < kLevels; ++level) error += response_error(setup, std::ldexp(cell, -level), k);
    error *= 2 / cloud_response(k * cell);
    for (std::size_t i = 0; i < plan.far_kernel.size(); ++i) {
      const glm::ivec3 turns = n * offsets[i];
      const glm::dvec2 phase = phases[(turns.x + turns.y + turns.z) & (cells - 1)];
      plan.far_kernel[i] -= Record(Vec3(error) * phase.x, error.w * phase.y);
    }
  }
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
  LevelLaw(const ForceLaw& law, int dimensions, double cell)
      : dimensions_(dimensions),
        law_(law_in_cells(law, cell)),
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

  /// The error in the acceleration at r of the blurs, with an extra narrow weight and a weight on the
  /// unblurred mass, in the frame's units.
  [[nodiscard]] float missed(double r, double extra_weight, double sharp_weight = 0) const {
    const auto sharp_force = [&](double radius) {
      return sharp_weight / potential_unit_ * radius / kSharpVariance *
             std::exp(-0.5 * square(radius) / kSharpVariance) /
             std::pow(2 * kPi * kSharpVariance, dimensions_ / 2.0);
    };
    const double bias = r * (law_.force_factor(r * r) - force_factor(r * r, extra_weight)) - sharp_force(r);
    const double scatter = kSharpScatter * sharp_force(std::sqrt(kSharpVariance));
    return static_cast<float>(std::min(force_unit_ * std::hypot(bias, scatter), kLargest));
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

void set_weights(const ForceSetup& setup, double cell, Level& level) {
  const LevelLaw law(setup.law, setup.dimensions, cell);
  const double finer = smooth_weight(setup.law, setup.dimensions, cell);
  // A softening wider than a cell leaves only the widest of the finer blurs, and the narrow blur then takes a
  // share of their weight. This is a least-squares fit to the force between random pairs.
  const double narrow_share = std::clamp(0.4 * (setup.law.softening / cell - 0.8), 0.0, 0.4);
  const double beyond_short_pairs = law.extra_weight_beyond(kShortCutoff);
  level.narrow = static_cast<float>(setup.law.gaussian_weight(kRoot2 * cell));
  level.wide = static_cast<float>(setup.law.gaussian_weight(2 * cell));
  // The narrow blur's taps sum to sqrt(4 pi) along each axis.
  level.sharp = static_cast<float>((1 - narrow_share) * finer * std::pow(4 * kPi, setup.dimensions / 2.0));
  level.extra_weight = {0, static_cast<float>(beyond_short_pairs), static_cast<float>(narrow_share * finer)};
  level.missed_beyond = law.missed(kShortCutoff, beyond_short_pairs);
  level.remainders = {law.remainder<kFull>(0), law.remainder<kShort>(beyond_short_pairs)};
}

void set_factors(const ForceSetup& setup, double cell, Image& image) {
  // The far blurs share one factor. Theirs have tau up to 1 / (16 cell^2), and this is the mean for the
  // fundamental mode of a box. In open space the root is made so large that they need none.
  constexpr double kFarTau = 0.4 / 16;
  // Below this, a pair with the smallest softening gets under 0.1% of its force from this and finer levels.
  constexpr double kNegligibleFactor = 1e-5;
  const double softness = image.softness / square(cell);
  image.far_blurs = setup.periodic ? static_cast<float>(std::exp(-kFarTau * softness)) : 1;
  image.narrow = image.wide = image.sharp = 0;
  if (std::exp(-softness / 8) < kNegligibleFactor) return;
  image.narrow = static_cast<float>(std::exp(-softness / 4));
  image.wide = static_cast<float>(std::exp(-softness / 8));
  // The finer levels have no common factor. This one is exact for two particles of the same softness.
  const double finer = smooth_weight(setup.law, setup.dimensions, cell);
  const double softer = smooth_weight(softened_by(setup.law, image.softness), setup.dimensions, cell);
  image.sharp = static_cast<float>(finer > 0 ? std::sqrt(softer / finer) : 1);
}

/// `inherited` is the self-potential of a unit mass from the coarser levels.
void set_self_potential(int dimensions, const Level& level, double inherited, Image& image) {
  const double own_narrow = square(image.narrow) * self_response(kNarrowTaps, dimensions);
  const double own_wide = square(image.wide) * self_response(kWideTaps, dimensions);
  const double own_sharp = square(image.sharp) * self_response(kSharpTaps, dimensions);
  for (const Pairs kind : {kFull, kShort, kNone}) {
    image.self_potential[kind] =
        static_cast<float>(inherited - (level.narrow + level.extra_weight[kind]) * own_narrow -
                           level.wide * own_wide - (kind == kNone ? level.sharp * own_sharp : 0));
  }
}

void set_missed(const ForceSetup& setup, const Level& level, Image& image) {
  const double softness = level.image_count > 1 ? image.softness : 0;
  const LevelLaw law(softened_by(setup.law, softness), setup.dimensions, 1.0 / level.inverse_cell);
  // In 2D and under steep laws, the finer levels carry more of the force of a smooth medium, which one point
  // mass does not show. `sombrero-benchmarks accuracy` has both cases.
  const float margin = setup.law.power > 2.5 ? 2.7F : (setup.dimensions == 2 ? 1.6F : 1);
  const auto missed = [&](double r) {
    return margin *
           law.missed(r, level.extra_weight[kNone] * square(image.narrow), level.sharp * square(image.sharp));
  };
  image.missed_outside = std::max({missed(1), missed(2), missed(3)});
  image.missed_inside = std::max(image.missed_outside, missed(law.strongest_radius()));
}

/// Minus the mean potential that the root's blurs and all narrower ones give a periodic box.
double potential_offset_for(const ForceSetup& setup, double cell) {
  const std::vector<float> softness = softness_by_class(setup);
  double mean_softness = 0;
  for (std::size_t k = 0; k < softness.size() && setup.total_mass > 0; ++k)
    mean_softness += softness[k] * setup.softenings->classes[k].mass / setup.total_mass;
  const ForceLaw law = softened_by(setup.law, mean_softness);
  const auto volume = [&](double sigma) { return std::pow(std::sqrt(2 * kPi) * sigma, setup.dimensions); };
  const double narrow =
      law.gaussian_weight(kRoot2 * cell) + finer_weight(law, setup.dimensions, kRoot2 * cell);
  return (setup.total_mass - setup.heavy_mass) *
         (narrow * volume(kRoot2 * cell) + law.gaussian_weight(2 * cell) * volume(2 * cell));
}

/// With cells of this size, the blurs give 99% of the acceleration inside a clump of any size.
double finest_cell(const ForceSetup& setup) { return std::max(setup.law.softening / 4, kSmallestCell); }

}  // namespace

double root_side_for(const ForceSetup& setup, double max_coordinate) {
  if (setup.periodic) return 1;
  const int cells = brick_cells(setup.dimensions);
  max_coordinate = std::max(max_coordinate, single_image_cell(setup) * cells / 2);
  // 2.001 kInsideRoot is just over 1, so that `max_coordinate` itself is inside.
  const double needed = std::max(2.001 * std::clamp(max_coordinate, 1e-3, kMaxRootCoordinate / 1.001),
                                 finest_cell(setup) * cells / 2);
  return std::exp2(std::ceil(std::log2(needed)));
}

Plan make_plan(const ForceSetup& setup, double root_side) {
  Plan plan;
  plan.root_side = root_side;
  const double far_self_potential = add_far_kernel(setup, plan);
  const double root_cell = root_side / brick_cells(setup.dimensions);
  if (setup.periodic) {
    correct_long_waves(setup, plan);
    plan.potential_offset = static_cast<float>(potential_offset_for(setup, root_cell));
  }
  for (double cell = root_cell; plan.levels.size() < kMaxLevels; cell /= 2) {
    plan.levels.emplace_back().inverse_cell = static_cast<float>(1 / cell);
    set_weights(setup, cell, plan.levels.back());
    if (cell <= 1.001 * finest_cell(setup)) break;
  }
  choose_images(setup, plan.levels);
  const Level* coarser = nullptr;
  for (Level& level : plan.levels) {
    for (Image& image : std::span(level.images).first(level.image_count)) {
      double inherited = far_self_potential;
      if (coarser != nullptr) {
        inherited = coarser->images[image.parent].self_potential[kFull];
        if (image.next_share > 0)
          inherited +=
              image.next_share * (coarser->images[image.parent + 1].self_potential[kFull] - inherited);
      }
      set_factors(setup, 1.0 / level.inverse_cell, image);
      set_self_potential(setup.dimensions, level, inherited, image);
      set_missed(setup, level, image);
    }
    coarser = &level;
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
  constexpr double kTolerance = 0.08;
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
  // up to 11 GB. With several softenings, a brick has a tile for each image that it holds.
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
