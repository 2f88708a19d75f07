// Chooses the trees for each kind of request. The particles that need forces always get new trees.

#include <optional>

#include "gravity/direct/active_kernel.h"
#include "gravity/solver_factories.h"
#include "gravity/tree/level_trees.h"
#include "gravity/tree/tree_walk.h"

namespace sombrero::cpu {
namespace {

class TreeSolver final : public Solver {
 public:
  explicit TreeSolver(ForceSetup setup) : setup_(std::move(setup)) {
    if (setup_.periodic) far_images_.emplace(setup_);
  }

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) override {
    progress.report(0);
    levels_.clear();
    if (bodies.empty()) return;
    if (!builder_.add_all(bodies, forces)) return mark_diverged(forces);
    if (far_images_) far_images_->gather(bodies);
    walk_forest({setup_, builder_.forest, 0, far_images()}, forces, progress);
    if (far_images_) far_images_->add_forces(bodies, forces);
  }

  void solve_active(std::span<const Record> bodies, std::span<const std::uint32_t> active,
                    std::span<Record> forces, Progress& progress) override {
    constexpr std::size_t kMaxDirectTargets = 200;  // up to this, direct summation beats building the trees
    if (active.size() <= kMaxDirectTargets && !setup_.periodic)
      return direct_on_active(setup_, bodies, active, forces, progress);
    levels_.clear();
    if (!builder_.add_rows(other_rows(active), bodies, forces)) return mark_diverged(forces);
    if (far_images_) far_images_->gather(bodies);
    walk_for(active, bodies, nullptr, forces, progress);
    if (far_images_) far_images_->add_forces(bodies, active, forces);
  }

  void solve_on_paths(const Paths& paths, std::span<const Record> bodies,
                      std::span<const std::uint32_t> active, std::span<Record> forces,
                      Progress& progress) override {
    constexpr std::size_t kPairsPerDrift = 25, kPairsPerWalk = 500'000;  // that take as long
    if (setup_.periodic) return Solver::solve_on_paths(paths, bodies, active, forces, progress);
    if ((active.size() + kPairsPerDrift) * bodies.size() < kPairsPerWalk) {
      paths.drift_all();
      return direct_on_active(setup_, bodies, active, forces, progress);
    }
    if (!levels_.update(paths, forces)) return mark_diverged(forces);
    walk_for(active, bodies, &levels_.moving(), forces, progress);
  }

  void forget_levels() { levels_.clear(); }

 private:
  /// Direct summation would also give NaN. The caller then detects that the step diverged.
  static void mark_diverged(std::span<Record> forces) { std::ranges::fill(forces, Record(NAN)); }

  [[nodiscard]] const FarImages* far_images() const { return far_images_ ? &*far_images_ : nullptr; }

  [[nodiscard]] std::vector<std::uint32_t> other_rows(std::span<const std::uint32_t> rows) const {
    std::vector<std::uint8_t> is_other(setup_.count, 1);
    for (const std::uint32_t row : rows) is_other[row] = 0;
    std::vector<std::uint32_t> others(setup_.count);
    std::size_t count = 0;
    for (std::uint32_t row = 0; row < setup_.count; count += is_other[row++]) others[count] = row;
    others.resize(count);
    return others;
  }

  /// The forest must hold all the other bodies.
  void walk_for(std::span<const std::uint32_t> active, std::span<const Record> bodies, MovingTrees* moving,
                std::span<Record> forces, Progress& progress) {
    const std::size_t first = builder_.forest.trees.size();
    if (!builder_.add_rows(active, bodies, forces)) return mark_diverged(forces);
    walk_forest({setup_, builder_.forest, first, far_images(), moving}, forces, progress);
  }

  ForceSetup setup_;
  TreeBuilder builder_{setup_};
  LevelTrees levels_{builder_};
  std::optional<FarImages> far_images_;
};

/// A method's solver, which leaves the steps that few particles take to the tree.
class TreeForShortSteps final : public Solver {
 public:
  TreeForShortSteps(std::unique_ptr<Solver> method, const ForceSetup& setup)
      : method_(std::move(method)), tree_(setup) {}

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) override {
    tree_.forget_levels();
    method_->solve(bodies, forces, progress);
  }
  void solve_active(std::span<const Record> bodies, std::span<const std::uint32_t> active,
                    std::span<Record> forces, Progress& progress) override {
    method_->solve_active(bodies, active, forces, progress);
  }
  void solve_on_paths(const Paths& paths, std::span<const Record> bodies,
                      std::span<const std::uint32_t> active, std::span<Record> forces,
                      Progress& progress) override {
    // Depositing all the particles costs about as much as the tree takes for this share of them.
    constexpr double kShare = 0.3;
    const bool is_short = static_cast<double>(active.size()) < kShare * static_cast<double>(bodies.size());
    (is_short ? tree_ : *method_).solve_on_paths(paths, bodies, active, forces, progress);
  }
  [[nodiscard]] double resolved_softening() override { return method_->resolved_softening(); }

 private:
  std::unique_ptr<Solver> method_;
  TreeSolver tree_;
};

}  // namespace

std::unique_ptr<Solver> make_tree(const ForceSetup& setup) { return std::make_unique<TreeSolver>(setup); }

std::unique_ptr<Solver> make_blur_with_short_steps(const ForceSetup& setup) {
  // Someone who has taken a part out of blur, or fixed its grid, wants to see what that does.
  if (setup.periodic || setup.has_base_level || setup.refinement < 1) return make_blur(setup);
  ForceSetup for_tree = setup;
  for_tree.theta = setup.refinement > 1 ? 0.6 : 0.8;  // about as accurate as blur
  return std::make_unique<TreeForShortSteps>(make_blur(setup), for_tree);
}

}  // namespace sombrero::cpu
