#include "gravity/tree/tree_walk.h"

namespace sombrero::cpu {
namespace {

constexpr Source kUnshifted = 0b01'01'01;

Source source_at(const TreeLaw& law, std::uint32_t cell) {
  return law.periodic() ? (cell << law.image_bits) | kUnshifted : cell;
}

/// Uses float64, because the square of an outlier's distance or acceleration can be outside a float's range.
float length_of(const glm::vec3& x) { return static_cast<float>(glm::length(Vec3(x))); }

}  // namespace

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

WalkTask root_task(const TreeLaw& law, int dimensions) {
  WalkTask task;
  task.field.centre = law.targets->boxes[0].centre();
  task.field.radius = std::max(length_of(law.targets->boxes[0].extent_from(task.field.centre)), kPointRadius);
  if (!law.has_own_targets()) task.sources.push_back(source_at(law, 0));
  if (!law.periodic()) return task;
  for (int n = 0; n < integer_power(3, dimensions); ++n) {
    const auto image = static_cast<Source>(n % 3 + 4 * (n / 3 % 3) + 16 * (dimensions == 3 ? n / 9 : 1));
    if (image != kUnshifted) task.sources.push_back(image);
  }
  return task;
}

TreeWalk::TreeWalk(const TreeLaw& law, float tolerance, const FarImages* far_images, std::span<Record> forces)
    : law_(law), tolerance_(tolerance), far_images_(far_images), forces_(forces) {}

float TreeWalk::allowed_error(const Target& target, const Cell& cell, const Expansion& field) {
  constexpr float kFractionOfStrongest = 0.3F;
  // Another tree's cells may overlap the target, so they are poorly approximated as points. Extra softening
  // allows for that.
  TreeLaw softened = law_;
  if (!law_.has_own_targets()) softened.softening2 += square(std::min(target.radius, 1e18F));
  const AccelerationEstimate rough = estimate_acceleration(softened, target, sources_);
  glm::vec3 acceleration = field.acceleration() + rough.total;
  if (far_images_ != nullptr) acceleration += far_images_->rough_acceleration(target.centre);
  // Where accelerations cancel, as in a lattice, a fraction of the strongest one is used as a floor, or no
  // source would be accepted. A larger fraction is faster there and less accurate: see the uniform box in
  // `sombrero-benchmarks tree-accuracy`.
  const float error = tolerance_ * std::max(length_of(acceleration), kFractionOfStrongest * rough.strongest);
  // A large cell's sources cost little per particle, so its allowed error is reduced by
  // (kGroupSize / n)^(1/4).
  return cell.count <= kGroupSize ? error : error * std::sqrt(std::sqrt(float{kGroupSize} / cell.count));
}

template <class OnChild>
void TreeWalk::enter(std::uint32_t index, const Expansion& outer, std::size_t depth, OnChild&& on_child) {
  const Cell& cell = law_.targets->cells[index];
  Target target{law_.targets->boxes[index].centre()};
  target.extent = law_.targets->boxes[index].extent_from(target.centre);
  target.radius = std::max(length_of(target.extent), kPointRadius);
  target.is_group = cell.count <= kGroupSize || cell.children == 0;
  Expansion field = outer.translated(target.centre, target.radius);
  target.allowed_error = allowed_error(target, cell, field);

  for (SourceList* list : {&lists_.far, &lists_.deferred, &lists_.multipoles, &lists_.points, &lists_.near})
    list->clear();
  while (!sources_.empty()) {
    lists_.opened.clear();
    classify_sources(law_, target, sources_, lists_);
    std::swap(sources_, lists_.opened);
  }
  add_to_expansion(law_, lists_.far, field);
  if (target.is_group) return find_group_forces(law_, cell, target, field, lists_, points_, forces_);

  if (depth == deferred_.size()) deferred_.emplace_back();
  std::swap(deferred_[depth], lists_.deferred);
  const std::uint32_t last = cell.first_child + cell.children;
  for (std::uint32_t child = cell.first_child; child < last; ++child) {
    if (!law_.any_active(law_.targets->cells[child].begin, law_.targets->cells[child].count)) continue;
    sources_.clear();
    sources_.append(deferred_[depth].items());
    Source* end = sources_.room_for(cell.children);
    for (std::uint32_t sibling = cell.first_child; sibling < last && law_.has_own_targets(); ++sibling) {
      *end = source_at(law_, sibling);
      end += sibling == child ? 0 : 1;
    }
    sources_.end_at(end);
    on_child(child, field);
  }
}

void TreeWalk::descend(std::uint32_t index, const Expansion& outer, std::size_t depth) {
  enter(index, outer, depth,
        [&](std::uint32_t child, const Expansion& field) { descend(child, field, depth + 1); });
}

void TreeWalk::finish(const WalkTask& task) {
  sources_.clear();
  sources_.append(task.sources);
  descend(task.cell, task.field, 0);
}

std::vector<WalkTask> TreeWalk::begin(const WalkTask& task) {
  std::vector<WalkTask> children;
  sources_.clear();
  sources_.append(task.sources);
  enter(task.cell, task.field, 0, [&](std::uint32_t child, const Expansion& field) {
    children.push_back({child, field, {sources_.items().begin(), sources_.items().end()}});
  });
  return children;
}

}  // namespace sombrero::cpu
