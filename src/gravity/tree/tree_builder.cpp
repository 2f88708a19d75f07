#include "gravity/tree/tree_builder.h"

#include "gravity/softenings.h"
#include "gravity/tree/tree_kernels.h"

namespace sombrero::cpu {

TreeBuilder::TreeBuilder(const ForceSetup& setup)
    : forest(setup.dimensions, setup.count,
             std::size_t{1} << (setup.periodic ? 32 - TreeLaw::kImageBits : kCellBits)),
      setup_(setup) {}

template <class BodyOf>
bool TreeBuilder::add_tree(std::span<const std::uint32_t> names, std::size_t softening_class,
                           bool with_moments, std::span<Record> scratch, BodyOf&& body_of) {
  if (names.empty()) return true;
  resize_scratch(gathered_, names.size());
#pragma omp parallel for if (names.size() > kRecordsWorthThreads / 4)
  for (std::size_t k = 0; k < names.size(); ++k) gathered_[k] = body_of(names[k]);
  const double softening = setup_.softenings ? setup_.softenings->classes[softening_class].length : 0;
  return forest.add(gathered_, names, static_cast<float>(square(softening) / 2), scratch, with_moments);
}

std::vector<std::span<const std::uint32_t>> TreeBuilder::by_softening(std::span<const std::uint32_t> names,
                                                                      const Paths* paths) {
  const Softenings* const softenings = setup_.softenings.get();
  if (softenings == nullptr && (paths == nullptr || paths->drifts.size() == setup_.count)) return {names};
  lists_.resize(softenings != nullptr ? softenings->classes.size() : 1);
  for (std::vector<std::uint32_t>& list : lists_) list.clear();
  for (const std::uint32_t name : names) {
    if (const std::uint32_t row = paths != nullptr ? paths->row_of(name) : name; row < setup_.count)
      lists_[softenings != nullptr ? softenings->class_of[row] : 0].push_back(name);
  }
  return {lists_.begin(), lists_.end()};
}

bool TreeBuilder::add_all(std::span<const Record> bodies, std::span<Record> scratch) {
  if (!setup_.softenings) return forest.add(bodies, {}, 0, scratch, true);
  const std::vector<Softenings::Class>& classes = setup_.softenings->classes;
  for (std::size_t c = 0; c < classes.size(); ++c) {
    if (!add_tree(classes[c].members, c, true, scratch, [&](std::uint32_t row) { return bodies[row]; }))
      return false;
  }
  return true;
}

bool TreeBuilder::add_rows(std::span<const std::uint32_t> rows, std::span<const Record> bodies,
                           std::span<Record> scratch) {
  const auto lists = by_softening(rows, nullptr);
  for (std::size_t c = 0; c < lists.size(); ++c) {
    if (!add_tree(lists[c], c, true, scratch, [&](std::uint32_t row) { return bodies[row]; })) return false;
  }
  return true;
}

bool TreeBuilder::add_slots(std::span<const std::uint32_t> slots, const Paths& paths,
                            std::span<Record> scratch) {
  const auto position_of = [&, periodic = setup_.periodic](std::uint32_t slot) {
    const Drift& drift = paths.drifts[slot];
    Record body = drift.position_after(drift.age(paths.now, paths.length));
    for (int axis = 0; periodic && axis < 3; ++axis) {
      if (std::abs(body[axis]) >= 0.5F) body[axis] = wrap_coordinate(body[axis]);
    }
    return body;
  };
  const auto lists = by_softening(slots, &paths);
  for (std::size_t c = 0; c < lists.size(); ++c) {
    if (!add_tree(lists[c], c, false, scratch, position_of)) return false;
  }
  return true;
}

}  // namespace sombrero::cpu
