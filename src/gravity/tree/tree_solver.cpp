// Builds the tree, and distributes its target cells among threads. A cell's sums have the same order on any
// thread, and no thread writes to another's particles. Each softening class has its own tree, so that a
// single force law applies between any two cells.

#include <omp.h>

#include <optional>

#include "gravity/direct/active_kernel.h"
#include "gravity/softenings.h"
#include "gravity/solver_factories.h"
#include "gravity/tree/tree_walk.h"
#include "sombrero/core/errors.h"

namespace sombrero::cpu {
namespace {

class TreeSolver final : public Solver {
 public:
  explicit TreeSolver(const ForceSetup& setup) : setup_(setup) {
    if (setup.periodic) far_images_.emplace(setup);
    if (!setup.softenings) {
      class_trees_.push_back({setup.law.softening});
      return;
    }
    for (const Softenings::Class& softening_class : setup.softenings->classes)
      class_trees_.push_back({softening_class.length, softening_class.members});
  }

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) override {
    compute(bodies, {}, forces, progress);
  }

  void solve_active(std::span<const Record> bodies, std::span<const std::uint32_t> active,
                    std::span<Record> forces, Progress& progress) override {
    constexpr std::size_t kMaxDirectTargets = 64;  // up to this, direct summation beats refitting
    if (active.size() <= kMaxDirectTargets && !setup_.periodic)
      return direct_on_active(setup_, bodies, active, forces, progress);
    compute(bodies, active, forces, progress);
  }

 private:
  /// The particles of one softening class, and their tree.
  struct ClassTree {
    double softening;
    std::span<const std::uint32_t> members = {};  // empty if the class has all the particles
    Octree tree = {};
    BigVector<Record> bodies = {};  // these two are in the order of `members`
    BigVector<Record> forces = {};
    std::vector<std::uint32_t> active_before = {};
  };

  /// An empty `active` means all bodies.
  void compute(std::span<const Record> bodies, std::span<const std::uint32_t> active,
               std::span<Record> forces, Progress& progress) {
    progress.report(0);
    if (bodies.empty()) return;
    // Few particles are active only over short intervals, so rebuilding whenever many are active keeps the
    // tree in good shape.
    const bool refits = !active.empty() && 4 * active.size() < bodies.size() && !setup_.periodic;
    is_active_.assign(active.empty() ? 0 : bodies.size(), 0);
    for (const std::uint32_t row : active) is_active_[row] = 1;
    for (ClassTree& class_tree : class_trees_) {
      if (update_tree(class_tree, bodies, forces, refits)) continue;
      // Direct summation would also give NaN. The caller then detects that the step diverged.
      std::ranges::fill(forces, Record(NAN));
      return;
    }
    if (far_images_) far_images_->gather(bodies);
    if (class_trees_.size() > 1) std::ranges::fill(forces, Record(0));
    for (ClassTree& targets : class_trees_) {
      for (const ClassTree& sources : class_trees_) add_gravity(sources, targets, forces, progress);
    }
    if (far_images_) far_images_->add_forces(bodies, forces);
  }

  bool update_tree(ClassTree& class_tree, std::span<const Record> bodies, std::span<Record> scratch,
                   bool refits) const {
    const std::span<const std::uint32_t> members = class_tree.members;
    if (!members.empty()) {
      class_tree.bodies.resize(members.size());
      class_tree.forces.resize(members.size());
#pragma omp parallel for if (members.size() > kRecordsWorthThreads)
      for (std::size_t k = 0; k < members.size(); ++k) class_tree.bodies[k] = bodies[members[k]];
      bodies = class_tree.bodies;
      scratch = class_tree.forces;
    }
    if (!(refits && class_tree.tree.refit(bodies)) &&
        !class_tree.tree.build(bodies, setup_.dimensions, scratch))
      return false;
    class_tree.active_before.resize(is_active_.empty() ? 0 : bodies.size() + 1);
    for (std::uint32_t sorted = 1, count = 0; sorted < class_tree.active_before.size(); ++sorted) {
      const std::uint32_t origin = class_tree.tree.origins[sorted - 1];
      class_tree.active_before[sorted] = count += is_active_[members.empty() ? origin : members[origin]];
    }
    return true;
  }

  void add_gravity(const ClassTree& sources, ClassTree& targets, std::span<Record> forces,
                   Progress& progress) const {
    const ForceLaw between = setup_.law.between(sources.softening, targets.softening);
    const TreeLaw law{&sources.tree,
                      &targets.tree,
                      between,
                      between.safe_softening2(),
                      ForceLaw{0, setup_.law.power}.safe_softening2(),
                      setup_.periodic ? TreeLaw::kImageBits : 0,
                      is_active_.empty() ? nullptr : targets.active_before.data()};
    if ((sources.tree.cells.size() << law.image_bits) > UINT32_MAX)
      throw InputError("{} particles are more than tree can number; use fewer, or blur", forces.size());
    if (!law.any_active(0, targets.tree.cells[0].count)) return;
    if (targets.members.empty()) return walk(law, forces, progress);
    walk(law, targets.forces, progress);
#pragma omp parallel for if (targets.members.size() > kRecordsWorthThreads)
    for (std::size_t k = 0; k < targets.members.size(); ++k) forces[targets.members[k]] += targets.forces[k];
  }

  /// Large cells are processed level by level, until each is small enough for one thread to finish.
  void walk(const TreeLaw& law, std::span<Record> forces, Progress& progress) const {
    // Smaller tasks balance the threads better, but each copies its list of sources.
    const std::size_t small = std::clamp<std::size_t>(forces.size() / 128, 256, 4096);
    std::vector<TreeWalk> walks(
        omp_get_max_threads(),
        TreeWalk(law, tolerance_for(setup_), far_images_ ? &*far_images_ : nullptr, forces));
    std::atomic<std::size_t> finished = 0;
    std::atomic<bool> stopped = false;
    std::exception_ptr failure;  // exceptions cannot leave an OpenMP region
    for (std::vector<WalkTask> tasks = {root_task(law, setup_.dimensions)}; !tasks.empty();) {
      std::vector<std::vector<WalkTask>> children(tasks.size());
#pragma omp parallel for schedule(dynamic) if (tasks.size() > 1)
      for (std::size_t v = 0; v < tasks.size(); ++v) {
        if (stopped) continue;
        try {
          const WalkTask task = std::move(tasks[v]);
          TreeWalk& walk = walks[omp_get_thread_num()];
          const std::size_t count = law.targets->cells[task.cell].count;
          if (count > small) children[v] = walk.begin(task);
          if (count <= small) walk.finish(task);
          if (children[v].empty()) finished += count;
          progress.report(static_cast<double>(finished) / static_cast<double>(forces.size()));
        } catch (...) {
          if (!stopped.exchange(true)) failure = std::current_exception();
        }
      }
      if (failure) std::rethrow_exception(failure);
      tasks.clear();
      for (std::vector<WalkTask>& child_tasks : children)
        std::ranges::move(child_tasks, std::back_inserter(tasks));
    }
  }

  ForceSetup setup_;
  std::vector<ClassTree> class_trees_;
  std::vector<std::uint8_t> is_active_;  // empty if all are active
  std::optional<FarImages> far_images_;
};

}  // namespace

std::unique_ptr<Solver> make_tree(const ForceSetup& setup) { return std::make_unique<TreeSolver>(setup); }

}  // namespace sombrero::cpu
