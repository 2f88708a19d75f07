#include "gravity/tree/tree_builder.h"

#include "gravity/softenings.h"
#include "gravity/tree/tree_kernels.h"

namespace sombrero::cpu {

TreeBuilder::TreeBuilder(const ForceSetup& setup)
    : forest(setup.dimensions, setup.count,
             std::size_t{1} << (setup.periodic ? 32 - TreeLaw::kImageBits : kCellBits)),
      setup_(setup) {}

template <class RowOf, class BodyOf>
bool TreeBuilder::add_named(std::span<const std::uint32_t> names, bool with_moments,
                            std::span<Record> scratch, RowOf&& row_of, BodyOf&& body_of) {
  if (names.empty()) return true;
  const Softenings* const softenings = setup_.softenings.get();
  resize_scratch(bodies_, names.size());
  resize_scratch(half_softenings2_, softenings != nullptr ? names.size() : 0);
#pragma omp parallel for if (names.size() > kRecordsWorthThreads / 4)
  for (std::size_t k = 0; k < names.size(); ++k) {
    bodies_[k] = body_of(names[k]);
    if (softenings != nullptr) half_softenings2_[k] = softenings->half_softening2[row_of(names[k])];
  }
  return forest.add({bodies_, names, half_softenings2_, with_moments}, scratch);
}

bool TreeBuilder::add_all(std::span<const Record> bodies, std::span<Record> scratch) {
  TreeInput input{bodies};
  if (setup_.softenings) input.half_softenings2 = setup_.softenings->half_softening2;
  return forest.add(input, scratch);
}

bool TreeBuilder::add_rows(std::span<const std::uint32_t> rows, std::span<const Record> bodies,
                           std::span<Record> scratch) {
  return add_named(rows, true, scratch, std::identity(), [&](std::uint32_t row) { return bodies[row]; });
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
  if (paths.drifts.size() > setup_.count) {
    particle_slots_.clear();
    std::ranges::copy_if(slots, std::back_inserter(particle_slots_),
                         [&](std::uint32_t slot) { return paths.row_of(slot) < setup_.count; });
    slots = particle_slots_;
  }
  return add_named(
      slots, false, scratch, [&](std::uint32_t slot) { return paths.row_of(slot); }, position_of);
}

}  // namespace sombrero::cpu
