// Chooses the trees for each kind of request. The particles that need forces always get new trees.

#include "gravity/direct/active_kernel.h"
#include "gravity/solver_factories.h"
#include "gravity/tree/level_trees.h"
#include "gravity/tree/tree_walk.h"

namespace sombrero::cpu {
namespace {

class TreeSolver final : public Solver {
 public:
  explicit TreeSolver(ForceSetup setup)
      : setup_(std::move(setup)),
        far_images_(setup_.periodic ? std::make_unique<FarImages>(setup_) : nullptr) {}

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) override {
    progress.report(0);
    levels_.clear();
    if (bodies.empty()) return;
    if (!builder_.add_all(bodies, forces)) return mark_diverged(forces);
    if (far_images_) far_images_->set_sources(far_images_->moments_of(bodies));
    walk_forest({setup_, builder_.forest, 0, far_images_.get()}, forces, progress);
    if (far_images_) far_images_->add_forces(bodies, forces);
  }

  void solve_active(std::span<const Record> bodies, std::span<const std::uint32_t> active,
                    std::span<Record> forces, Progress& progress) override {
    constexpr std::size_t kMaxDirectTargets = 200;  // up to this, direct summation beats building the trees
    if (active.size() <= kMaxDirectTargets && !setup_.periodic)
      return direct_on_active(setup_, bodies, active, forces, progress);
    levels_.clear();
    if (!builder_.add_rows(other_rows(active), bodies, forces)) return mark_diverged(forces);
    if (far_images_) far_images_->set_sources(far_images_->moments_of(bodies));
    const std::size_t first = builder_.forest.trees.size();
    if (!builder_.add_rows(active, bodies, forces)) return mark_diverged(forces);
    walk_forest({setup_, builder_.forest, first, far_images_.get()}, forces, progress);
    if (far_images_) far_images_->add_forces(bodies, active, forces);
  }

  void solve_on_paths(const Paths& paths, std::span<const Record> bodies,
                      std::span<const std::uint32_t> active, std::span<Record> forces,
                      Progress& progress) override {
    constexpr std::size_t kPairsPerDrift = 25, kPairsPerWalk = 500'000;  // that take as long
    if (!setup_.periodic && (active.size() + kPairsPerDrift) * bodies.size() < kPairsPerWalk) {
      paths.drift_all();
      return direct_on_active(setup_, bodies, active, forces, progress);
    }
    if (!levels_.update(paths, forces)) return mark_diverged(forces);
    const Forest& forest = builder_.forest;
    const std::size_t first = forest.trees.size();
    if (!builder_.add_rows(active, bodies, forces)) return mark_diverged(forces);
    if (far_images_) {
      FarImages::Moments moments = far_images_->moments_of(
          std::span(forest.bodies).subspan(forest.trees[first].bodies.begin, active.size()));
      levels_.add_moments(paths, moments);
      far_images_->set_sources(moments);
    }
    walk_forest({setup_, forest, first, far_images_.get(), &levels_.moving()}, forces, progress);
    if (far_images_) far_images_->add_forces(bodies, active, forces);
  }

  void end_step() override { levels_.clear(); }

 private:
  /// Direct summation would also give NaN. The caller then detects that the step diverged.
  static void mark_diverged(std::span<Record> forces) { std::ranges::fill(forces, Record(NAN)); }

  [[nodiscard]] std::vector<std::uint32_t> other_rows(std::span<const std::uint32_t> rows) const {
    std::vector<std::uint8_t> is_other(setup_.count, 1);
    for (const std::uint32_t row : rows) is_other[row] = 0;
    std::vector<std::uint32_t> others(setup_.count);
    std::size_t count = 0;
    for (std::uint32_t row = 0; row < setup_.count; count += is_other[row++]) others[count] = row;
    others.resize(count);
    return others;
  }

  ForceSetup setup_;
  std::unique_ptr<FarImages> far_images_;  // null in open space
  TreeBuilder builder_{setup_};
  LevelTrees levels_{builder_, far_images_.get()};
};

}  // namespace

std::unique_ptr<Solver> make_tree(const ForceSetup& setup) { return std::make_unique<TreeSolver>(setup); }

}  // namespace sombrero::cpu
