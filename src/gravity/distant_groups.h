#pragma once

// Float32 resolves a position to 6e-8 of its distance from the origin. In a compact group far from the
// origin, that is too coarse for the forces between members. The forces in each such group are therefore
// recomputed from float64 positions, with the origin moved to the group.

#include "gravity/force_term.h"
#include "gravity/methods.h"

namespace sombrero {

/// Returns the sorted rows of each group. Without `fine` positions, bodies that round to the same point are
/// not detected.
std::vector<std::vector<std::uint32_t>> find_distant_groups(const ForceSetup& setup,
                                                            std::span<const Record> bodies,
                                                            const FinePositions& fine = {});

/// Whether any distant group is larger than a few bodies that are close by chance. Records after the setup's
/// count are ignored.
bool has_distant_cluster(const ForceSetup& setup, std::span<const Record> bodies);

class DistantGroups {
 public:
  /// Replaces the forces on group members. A request for all bodies, for which `active` is empty, also finds
  /// the groups again, so that a resumed run has the same groups.
  void refine(const MethodDescriptor& method, const ForceSetup& setup, const ForceRequest& request,
              std::span<const std::uint32_t> active, std::span<Record> forces, Progress& progress);

 private:
  void move_origin_to(std::size_t group, std::span<const Record> bodies, const FinePositions& fine);

  std::vector<std::vector<std::uint32_t>> groups_;
  std::vector<std::unique_ptr<cpu::Solver>> solvers_;  // null for a group that is summed directly
  BigVector<Record> recentred_, group_forces_;
};

}  // namespace sombrero
