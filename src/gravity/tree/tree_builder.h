#pragma once

#include "gravity/paths.h"
#include "gravity/tree/tree_cells.h"

namespace sombrero::cpu {

/// Adds a tree of some particles to a forest. Each function returns false if distances would overflow a
/// float, and overwrites `scratch`, which has a record for each particle.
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
  template <class RowOf, class BodyOf>
  bool add_named(std::span<const std::uint32_t> names, bool with_moments, std::span<Record> scratch,
                 RowOf&& row_of, BodyOf&& body_of);

  const ForceSetup& setup_;
  BigVector<Record> bodies_;
  BigVector<float> half_softenings2_;
  std::vector<std::uint32_t> particle_slots_;
};

}  // namespace sombrero::cpu
