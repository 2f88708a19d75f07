// Blur deposits every particle, however few need forces. The steps that few particles take therefore go to
// the tree, whose cost follows the active particles.

#include <utility>

#include "gravity/softenings.h"
#include "gravity/solver_factories.h"

namespace sombrero::cpu {
namespace {

class BlurWithShortSteps final : public Solver {
 public:
  explicit BlurWithShortSteps(const ForceSetup& setup) : blur_(make_blur(setup)), tree_setup_(setup) {
    tree_setup_.theta = setup.refinement > 1 ? 0.6 : 0.8;  // about as accurate as blur
  }

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) override {
    if (std::exchange(has_level_trees_, false)) tree_->end_step();
    blur_->solve(bodies, forces, progress);
  }

  void solve_active(std::span<const Record> bodies, std::span<const std::uint32_t> active,
                    std::span<Record> forces, Progress& progress) override {
    blur_->solve_active(bodies, active, forces, progress);
  }

  void solve_on_paths(const Paths& paths, std::span<const Record> bodies,
                      std::span<const std::uint32_t> active, std::span<Record> forces,
                      Progress& progress) override {
    if (!is_tree_quicker(paths, active.size()))
      return blur_->solve_on_paths(paths, bodies, active, forces, progress);
    if (!tree_) tree_ = make_tree(tree_setup_);
    has_level_trees_ = true;
    tree_->solve_on_paths(paths, bodies, active, forces, progress);
  }

  [[nodiscard]] double resolved_softening() override { return blur_->resolved_softening(); }

 private:
  /// Costs are in units of what blur spends on an inactive particle. `sombrero-benchmarks steps` times them.
  [[nodiscard]] bool is_tree_quicker(const Paths& paths, std::size_t active) const {
    constexpr double kLevelCost = 1.5, kFarImagesCost = 30'000;
    const double active_cost = tree_setup_.periodic ? 8 : 3.3;  // above blur's
    const double saving = static_cast<double>(tree_setup_.count) - active_cost * static_cast<double>(active) -
                          (tree_setup_.periodic ? kFarImagesCost : 0);
    // The first use in an interval must also repay the building of the inactive particles' trees.
    double building = 0;
    for (const Paths::Level& level : paths.inactive)
      building += std::ldexp(kLevelCost * static_cast<double>(level.slots.size()), level.number);
    return std::ldexp(saving, paths.shallowest_active - 1) > (has_level_trees_ ? 0 : building);
  }

  std::unique_ptr<Solver> blur_, tree_;
  ForceSetup tree_setup_;
  bool has_level_trees_ = false;  // in the present interval
};

}  // namespace

std::unique_ptr<Solver> make_blur_with_short_steps(const ForceSetup& setup) {
  // Someone who has taken a part out of blur, or fixed its grid, wants to see what that does.
  if (setup.has_base_level || setup.refinement < 1) return make_blur(setup);
  const double softening =
      setup.softenings ? std::ranges::max(setup.softenings->classes, {}, &Softenings::Class::length).length
                       : setup.law.softening;
  if (setup.periodic && softening > descriptor_of(Method::tree).max_periodic_softening)
    return make_blur(setup);
  return std::make_unique<BlurWithShortSteps>(setup);
}

}  // namespace sombrero::cpu
