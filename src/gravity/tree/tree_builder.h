#pragma once

#include "gravity/paths.h"
#include "gravity/tree/tree_cells.h"

namespace sombrero::cpu {

/// Adds sets of particles to a forest, as one tree for each softening, so that a single force law applies
/// between any two cells. Each function returns false if distances would overflow a float, and overwrites
/// `scratch`, which has a record for each particle.
class TreeBuilder {
 public:
  /// The setup must outlive the builder.
  explicit TreeBuilder(const ForceSetup& setup);

  /// For these two, the bodies' origins are rows.
  bool add_all(std::span<const Record> bodies, std::span<Record> scratch);
  bool add_rows(std::span<const std::uint32_t> rows, std::span<const Record> bodies,
                std::span<Record> scratch);
  /// The origins are slots, and the cells have no moments yet. Slots that are not particles are left out.
  bool add_slots(std::span<const std::uint32_t> slots, const Paths& paths, std::span<Record> scratch);

  Forest forest;

 private:
  template <class BodyOf>
  bool add_tree(std::span<const std::uint32_t> names, std::size_t softening_class, bool with_moments,
                std::span<Record> scratch, BodyOf&& body_of);
  /// The names of each softening class. `paths` is null if the names are rows.
  std::vector<std::span<const std::uint32_t>> by_softening(std::span<const std::uint32_t> names,
                                                           const Paths* paths);

  const ForceSetup& setup_;
  BigVector<Record> gathered_;
  std::vector<std::vector<std::uint32_t>> lists_;
};

}  // namespace sombrero::cpu
