// Gravity in three parts: the pyramid of blurs, a short-range correction from close pairs, and the heavy
// bodies. The potential of a unit mass is written as a sum of Gaussians (Beylkin and Monzon 2005),
//   phi(r) = -sum_k w_k exp(-r^2 / (2 sigma_k^2)) + remainder(r),   sigma_(k+1) = sqrt(2) sigma_k,
// with w_k from ForceLaw::gaussian_weight. Each level convolves the mass with two of them, and levels are
// coupled through B-splines, as in multilevel summation (Hardy et al. 2016). `sombrero-benchmarks accuracy`
// measures the error, and `contest` and `blur` the time.

#include "compute/cpu/ordered_sum.h"
#include "compute/cpu/work_stealing.h"
#include "gravity/blur/cpu/close_pairs.h"
#include "gravity/blur/cpu/pyramid_descent.h"
#include "gravity/blur/heavy_bodies.h"
#include "gravity/direct/active_kernel.h"
#include "gravity/softenings.h"
#include "gravity/solver_factories.h"

namespace sombrero::cpu {
namespace {

class BlurSolver final : public Solver {
 public:
  explicit BlurSolver(const ForceSetup& setup) : images_(setup) {
    if (setup.periodic && !setup.heavy_bodies.empty()) far_images_.emplace(setup);
  }

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) override {
    solve_active(bodies, {}, forces, progress);
  }

  void solve_active(std::span<const Record> bodies, std::span<const std::uint32_t> active,
                    std::span<Record> forces, Progress& progress) override {
    constexpr std::size_t kMaxDirectTargets = 200;  // for so few, direct summation is faster than the pyramid
    if (!active.empty() && active.size() <= kMaxDirectTargets && setup_.close_pairs && !setup_.periodic)
      return direct_on_active(setup_, bodies, active, forces, progress);
    images_.brick_pyramid().set_active(active);
    images_.deposit(bodies, progress);
    descent_.run(bodies, forces, progress);
    sum_close_pairs(forces);
    for (const KeyedIndex& outsider : std::span(pyramid_.sorted().order).subspan(pyramid_.inside_count()))
      forces[outsider.index] = images_.field_outside(bodies[outsider.index]);
    add_heavy_bodies(bodies, forces);
  }

  [[nodiscard]] double resolved_softening() override {
    const int level = descent_.unresolved_level();
    const double resolved = level < 0 ? 0 : pyramid::resolved_softening(setup_, images_.plan(), level);
    // A heavy body may have a smaller softening than the pyramid's, and is always resolved.
    return resolved > setup_.law.softening ? resolved : 0;
  }

 private:
  void sum_close_pairs(std::span<Record> forces) {
    paired_bricks_.clear();
    for (int level = pyramid_.level_count() - 1; level >= 0; --level) {
      for (std::size_t b = pyramid_.level(level).begin; b < pyramid_.level(level).end; ++b) {
        if (pyramid_.bricks()[b].paired_octants != std::array<std::uint8_t, 2>{})
          paired_bricks_.emplace_back(level, &pyramid_.bricks()[b]);
      }
    }
    // Sort in spatial order, so that each thread gets the particles for which it interpolated the field.
    std::ranges::sort(paired_bricks_, {}, [](const auto& paired) { return paired.second->bounds[0]; });
    scratch_.resize(omp_get_max_threads());
    parallel_for_each({0, 8 * paired_bricks_.size()}, [&](std::size_t k) {
      const auto [level, brick] = paired_bricks_[k / 8];
      const int octant = static_cast<int>(k % 8);
      const pyramid::Level& weights = images_.plan().levels[level];
      for (const pyramid::Pairs kind : {pyramid::kFull, pyramid::kShort}) {
        if (!has_octant(brick->paired_octants[kind], octant)) continue;
        add_close_pairs({setup_, weights.remainders[kind], weights.inverse_cell, pyramid_.sorted(),
                         pyramid_.ranges_around(*brick, octant)},
                        scratch_[omp_get_thread_num()], forces.data());
      }
    });
  }

  /// Each heavy body interacts with every particle by direct summation, and receives the reaction.
  void add_heavy_bodies(std::span<const Record> bodies, std::span<Record> forces) const {
    const ForceLaw law{std::sqrt(common_law(setup_).safe_softening2()), setup_.law.power};
    const float* const half_softening2 =
        setup_.softenings ? setup_.softenings->half_softening2.data() : nullptr;
    std::vector<Record> reactions;
    for (const std::size_t heavy : setup_.heavy_bodies) {
      const glm::dvec4 source(bodies[heavy]);
      reactions.emplace_back(ordered_sum({0, bodies.size()}, [&](std::size_t i) {
        const Vec3 offset = nearest_image(Vec3(source) - Vec3(bodies[i]), setup_.periodic ? 1 : 0);
        const double r2 = glm::dot(offset, offset) +
                          (half_softening2 != nullptr ? half_softening2[heavy] + half_softening2[i] : 0);
        glm::dvec4 pair =
            i == heavy ? glm::dvec4(0) : glm::dvec4(offset * law.force_factor(r2), law.potential(r2));
        if (far_images_) pair += far_images_->at(offset);
        forces[i] += Record(source.w * pair);
        return static_cast<double>(bodies[i].w) * pair * glm::dvec4(-1, -1, -1, 1);
      }));
    }
    for (std::size_t k = 0; k < reactions.size(); ++k) forces[setup_.heavy_bodies[k]] = reactions[k];
  }

  BrickImages images_;
  PyramidDescent descent_{images_};
  const ForceSetup& setup_ = images_.setup();
  const BrickPyramid& pyramid_ = images_.brick_pyramid();
  std::optional<EwaldTable> far_images_;
  std::vector<std::pair<int, const Brick*>> paired_bricks_;  // with their levels
  std::vector<PairScratch> scratch_;                         // one for each thread
};

}  // namespace

std::unique_ptr<Solver> make_blur(const ForceSetup& setup) { return std::make_unique<BlurSolver>(setup); }

}  // namespace sombrero::cpu
