// The dual tree walk. Each target cell adds the sources that it accepts to its local expansion, opens those
// that are too large, and defers the rest to its children. The children are also sources for each other. A
// cell's sums have the same order on any thread, and no thread writes to another's particles.

#include "gravity/tree/tree_walk.h"

#include <omp.h>

#include <atomic>
#include <deque>

#include "gravity/softenings.h"

namespace sombrero::cpu {
namespace {

constexpr Source kUnshifted = 0b01'01'01;

Source source_at(const TreeLaw& law, std::uint32_t cell, Source image = kUnshifted) {
  return law.periodic() ? (cell << law.image_bits) | image : cell;
}

/// Uses float64, because the square of an outlier's distance or acceleration can be outside a float's range.
float length_of(const glm::vec3& x) { return static_cast<float>(glm::length(Vec3(x))); }

/// `low` and `high` bound the particles' half squared softenings.
Target target_in(const TreeLaw& law, const Box& box, float low, float high) {
  Target target{{box.centre()}};
  target.extent = box.extent_from(target.centre);
  target.radius = std::max(length_of(target.extent), kPointRadius);
  low = std::max(low, law.softening2);
  target.softening_radius = std::max(high - low, 0.0F) / 2;
  target.softening2 = low + target.softening_radius;
  return target;
}

Target target_of(const TreeLaw& law, std::size_t cell) {
  const SofteningSpread spread = law.softenings_differ() ? law.forest->spreads[cell] : SofteningSpread{};
  return target_in(law, law.forest->boxes[cell], spread.low, spread.high);
}

/// Converts theta to a tolerance: the error allowed from any one source, as a fraction of the target's
/// acceleration. It replaces the opening angle of Barnes and Hut (1986).
float tolerance_for(const ForceSetup& setup) {
  // With the fifth power, the total error scales roughly as theta^3, as in a tree that opens cells by angle
  // alone. The constants here are empirical; `sombrero-benchmarks tree-accuracy` measures the error that they
  // give for each theta, in 2D and for each power.
  const double base_tolerance = 0.018 * std::pow(setup.theta, 5);
  // In 2D the cells' errors have the same sign and add up. For a steep force law the series converge more
  // slowly.
  const double flatness = setup.dimensions == 2 ? 0.4 : 1;
  const double steepness = std::pow(3, std::min(2 - setup.law.power, 0.0));
  return static_cast<float>(base_tolerance * flatness * steepness);
}

/// Where a target cell lies in its tree.
struct Descent {
  std::size_t depth = 0;     // from the start of the task
  int softening_splits = 0;  // among all its ancestors
};

/// A target cell, with everything that it inherits from its ancestors.
struct WalkTask {
  std::uint32_t cell = 0;
  Expansion field;              // of the sources already accepted, about the parent
  std::vector<Source> sources;  // the rest of the mass outside the cell
  int softening_splits = 0;
};

/// A root's sources are the other roots, and the periodic images of all.
WalkTask root_task(const TreeLaw& law, const Forest::Tree& tree, int dimensions) {
  WalkTask task{static_cast<std::uint32_t>(tree.cells.begin), {target_of(law, tree.cells.begin)}};
  for (const Forest::Tree& other : law.forest->trees) {
    if (&other != &tree) task.sources.push_back(source_at(law, other.cells.begin));
    for (int n = 0; law.periodic() && n < integer_power(3, dimensions); ++n) {
      const auto image = static_cast<Source>(n % 3 + 4 * (n / 3 % 3) + 16 * (dimensions == 3 ? n / 9 : 1));
      if (image != kUnshifted) task.sources.push_back(source_at(law, other.cells.begin, image));
    }
  }
  return task;
}

/// One thread's part of the walk.
class alignas(64) TreeWalk {
 public:
  TreeWalk(const WalkInput& input, const TreeLaw& law, std::span<Record> forces)
      : input_(input),
        law_(law),
        tolerance_(tolerance_for(input.setup)),
        // The number of sources that a target needs grows as theta^-3.
        sources_per_target_(law.cells_overlap() ? 40 / std::pow(input.setup.theta, 3) : HUGE_VAL),
        forces_(forces) {}

  /// Finds the forces on all the cell's particles.
  void finish(const WalkTask& task) {
    sources_.assign(task.sources);
    descend(task.cell, task.field, {0, task.softening_splits});
  }

  /// Processes only the cell itself, and returns the tasks for its children. A group has none.
  std::vector<WalkTask> begin(const WalkTask& task) {
    std::vector<WalkTask> children;
    sources_.assign(task.sources);
    enter(task.cell, task.field, {0, task.softening_splits},
          [&](std::uint32_t child, const Expansion& field, Descent below) {
            children.push_back(
                {child, field, {sources_.items().begin(), sources_.items().end()}, below.softening_splits});
          });
    return children;
  }

 private:
  void descend(std::uint32_t index, const Expansion& outer, Descent descent) {
    enter(index, outer, descent,
          [&](std::uint32_t child, const Expansion& field, Descent below) { descend(child, field, below); });
  }

  template <class OnChild>
  void enter(std::uint32_t index, const Expansion& outer, Descent descent, OnChild&& on_child) {
    const Cell& cell = law_.forest->cells[index];
    Target target = target_of(law_, index);
    Expansion field = outer.translated(target);
    target.allowed_error = allowed_error(target, cell.count, cell.centre.w, field);
    // Each split by softening doubles the cells that fill one place, and their errors add up. The tolerance
    // has room for the first split.
    if (descent.softening_splits > 1)
      target.allowed_error = std::ldexp(target.allowed_error, 1 - std::min(descent.softening_splits, 4));
    if (descent.depth == deferred_.size()) deferred_.emplace_back();
    SourceList& deferred = deferred_[descent.depth];

    if (cell.count <= kGroupSize || cell.children == 0) {
      // A group that is spread among many other particles would sum them all, so it is split.
      const bool can_split =
          sources_per_target_ < HUGE_VAL && target.radius > kPointRadius && cell.count <= kGroupSize;
      if (can_split) deferred.assign(sources_.items());
      target.is_group = true;
      if (classify(target, field, can_split ? sources_per_target_ * (cell.count + 16) : HUGE_VAL))
        return find_group_forces(law_, cell, {0, cell.count}, target, field, lists_, points_, forces_);
      sources_.assign(deferred.items());
      target.is_group = false;
    }
    classify(target, field, HUGE_VAL);
    std::swap(deferred, lists_.deferred);
    if (cell.children == 0) return enter_each_particle(cell, field, deferred);

    const std::uint32_t last = cell.first_child + cell.children;
    const bool splits_softenings =
        target.softening_radius > 0 && cell.children == 2 && cell.count > kGroupSize &&
        law_.forest->spreads[cell.first_child].high < law_.forest->spreads[last - 1].low;
    const Descent below{descent.depth + 1, descent.softening_splits + (splits_softenings ? 1 : 0)};
    for (std::uint32_t child = cell.first_child; child < last; ++child) {
      sources_.assign(deferred.items());
      Source* end = sources_.room_for(cell.children);
      for (std::uint32_t sibling = cell.first_child; sibling < last; ++sibling) {
        *end = source_at(law_, sibling);
        end += sibling == child ? 0 : 1;
      }
      sources_.end_at(end);
      on_child(child, field, below);
    }
  }

  void enter_each_particle(const Cell& leaf, const Expansion& outer, const SourceList& sources) {
    for (std::size_t i = 0; i < leaf.count; ++i) {
      const glm::vec3 position = law_.forest->bodies[leaf.begin + i];
      const float half_softening2 =
          law_.softenings_differ() ? law_.forest->half_softenings2[leaf.begin + i] : 0;
      Target target = target_in(law_, {position, position}, half_softening2, half_softening2);
      Expansion field = outer.translated(target);
      sources_.assign(sources.items());
      // The criterion takes the worst position in a box, so a box's particles err less than a point does.
      target.allowed_error = 0.2F * allowed_error(target, 1, 0, field);
      target.is_group = true;
      classify(target, field, HUGE_VAL);
      find_group_forces(law_, leaf, {i, i + 1}, target, field, lists_, points_, forces_);
    }
  }

  /// Empties `sources_` into the lists, and adds the far ones to the field. Returns false, with the field
  /// unchanged, if that would take more than `most` sources.
  bool classify(const Target& target, Expansion& field, double most) {
    for (SourceList* list : {&lists_.far, &lists_.deferred, &lists_.multipoles, &lists_.points, &lists_.near})
      list->clear();
    for (std::size_t seen = 0; !sources_.empty(); std::swap(sources_, lists_.opened)) {
      if (static_cast<double>(seen += sources_.size()) > most) return false;
      lists_.parents.clear();
      lists_.opened.clear();
      classify_sources(law_, target, sources_, lists_);
      if (input_.moving != nullptr) input_.moving->open(lists_.parents.items());
    }
    if (input_.moving != nullptr) input_.moving->open(lists_.near.items());
    add_to_expansion(law_, lists_.far, field);
    return true;
  }

  float allowed_error(const Target& target, std::uint32_t count, float mass, const Expansion& field) {
    constexpr float kFractionOfStrongest = 0.3F;
    AccelerationEstimate rough = estimate_acceleration(law_, target, sources_);
    // A cell may lie at the centre of others, where their forces cancel and its own mass dominates.
    if (law_.cells_overlap() && !law_.periodic()) {
      const ForceLaw own{std::sqrt(2 * (target.softening2 + target.softening_radius)), law_.law.power};
      const double at_edge = double{mass} * target.radius * own.force_factor(square(double{target.radius}));
      rough.strongest = std::max(rough.strongest, static_cast<float>(at_edge));
    }
    glm::vec3 acceleration = field.acceleration() + rough.total;
    if (input_.far_images != nullptr) acceleration += input_.far_images->rough_acceleration(target.centre);
    // Where accelerations cancel, as in a lattice, a fraction of the strongest one is used as a floor, or no
    // source would be accepted. A larger fraction is faster there and less accurate: see the uniform box in
    // `sombrero-benchmarks tree-accuracy`.
    const float error =
        tolerance_ * std::max(length_of(acceleration), kFractionOfStrongest * rough.strongest);
    // A large cell's sources cost little per particle, so its allowed error is reduced by
    // (kGroupSize / n)^(1/4).
    return count <= kGroupSize ? error : error * std::sqrt(std::sqrt(float{kGroupSize} / count));
  }

  const WalkInput& input_;
  const TreeLaw& law_;
  float tolerance_;
  double sources_per_target_;
  std::span<Record> forces_;

  SourceList sources_;  // of the cell about to be entered
  InteractionLists lists_;
  std::deque<SourceList> deferred_;  // one list for each depth
  PointSources points_;
};

}  // namespace

// Large cells are processed level by level, until each is small enough for one thread to finish.
void walk_forest(const WalkInput& input, std::span<Record> forces, Progress& progress) {
  const ForceSetup& setup = input.setup;
  const TreeLaw law{&input.forest, common_law(setup), common_law(setup).safe_softening2(),
                    ForceLaw{0, setup.law.power}.safe_softening2(), setup.periodic ? TreeLaw::kImageBits : 0};
  std::vector<WalkTask> tasks;
  std::size_t targets = 0;
  for (const Forest::Tree& tree : std::span(input.forest.trees).subspan(input.first_target_tree)) {
    tasks.push_back(root_task(law, tree, setup.dimensions));
    targets += tree.bodies.size();
  }
  // Smaller tasks balance the threads better, but each copies its list of sources.
  const std::size_t small =
      std::clamp<std::size_t>(targets / 128, std::min<std::size_t>(targets / 4, 256), 4096);
  std::vector<TreeWalk> walks(omp_get_max_threads(), TreeWalk(input, law, forces));
  std::atomic<std::size_t> finished = 0;
  std::atomic<bool> stopped = false;
  std::exception_ptr failure;  // exceptions cannot leave an OpenMP region
  while (!tasks.empty()) {
    std::vector<std::vector<WalkTask>> children(tasks.size());
#pragma omp parallel for schedule(dynamic) if (tasks.size() > 1)
    for (std::size_t v = 0; v < tasks.size(); ++v) {
      if (stopped) continue;
      try {
        const WalkTask task = std::move(tasks[v]);
        TreeWalk& walk = walks[omp_get_thread_num()];
        const std::size_t count = input.forest.cells[task.cell].count;
        if (count > small) children[v] = walk.begin(task);
        if (count <= small) walk.finish(task);
        if (children[v].empty()) finished += count;
        progress.report(static_cast<double>(finished) / static_cast<double>(targets));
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

}  // namespace sombrero::cpu
