#pragma once

// Float32 holds a position to 6e-8 of its distance from the origin. In a compact group far from the origin,
// that is too coarse for the members' forces on each other. So each such group's forces are found again, from
// float64 positions and with the origin moved to the group.

#include "gravity/force_term.h"
#include "gravity/methods.h"

namespace sombrero {

/// The rows of each group, in order. Without `fine` positions, bodies that rounding has merged go unnoticed.
std::vector<std::vector<std::uint32_t>> find_distant_groups(const ForceSetup& setup,
                                                            std::span<const Record> bodies,
                                                            const FinePositions& fine = {});

/// Whether any such group is more than a few bodies that are close by chance. Carriers may follow the bodies.
bool has_distant_cluster(const ForceSetup& setup, std::span<const Record> bodies);

class DistantGroups {
 public:
  /// Replaces the members' forces. A request for all the bodies finds the groups anew, so that a resumed run
  /// has the same ones. `active` is empty for such a request.
  void refine(const MethodDescriptor& method, const ForceSetup& setup, std::span<const Record> bodies,
              const FinePositions& fine, std::span<const std::uint32_t> active, std::span<Record> forces,
              Progress& progress);

 private:
  void move_origin_to(std::size_t group, std::span<const Record> bodies, const FinePositions& fine);

  std::vector<std::vector<std::uint32_t>> groups_;
  std::vector<std::unique_ptr<cpu::Solver>> solvers_;  // null for a group that is summed directly
  BigVector<Record> moved_, found_;
};

}  // namespace sombrero
