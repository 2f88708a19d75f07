#include "gravity/distant_groups.h"

#include <bit>

#include "gravity/direct/active_kernel.h"
#include "gravity/force_setup.h"
#include "gravity/softenings.h"

namespace sombrero {
namespace {

/// These three are relative to the distance from the origin. At a separation of kSafeSoftening, rounding
/// changes a force by about 1%, so a larger softening hides it. Neighbours within 2^kCellExponent mark a
/// group, whose radius is kGroupRadius.
constexpr double kSafeSoftening = 0x1p-15;
constexpr int kCellExponent = -13;
constexpr double kGroupRadius = 0x1p-10;

/// Groups up to this size are summed directly. A larger group needs its own solver.
constexpr std::size_t kMaxDirectGroup = 1000;
constexpr std::size_t kMaxSolvers = 8;

/// Samples the bodies, and returns those that share a small cell with others.
std::vector<std::uint32_t> find_group_seeds(const ForceSetup& setup, std::span<const Record> bodies,
                                            const FinePositions& position_of) {
  constexpr std::size_t kSample = 8192;
  const std::size_t stride = divide_up(bodies.size(), kSample) | 1;
  // Among many bodies, some pairs are close by chance.
  const int min_count = stride == 1 ? 2 : 3;
  struct Slot {
    std::uint32_t row = 0;
    int count = 0;
  };
  std::vector<Slot> slots;
  std::vector<std::uint32_t> candidates;
  for (std::size_t row = 0; row < bodies.size(); row += stride) {
    const double distance = largest_coordinate(bodies[row]);
    if (!(softening_of(setup, row) < kSafeSoftening * distance) || !std::isfinite(distance)) continue;
    if (slots.empty()) slots.resize(std::bit_ceil(4 * bodies.size() / stride));
    const Vec3 position = position_of(row);
    const double side = std::ldexp(1, std::ilogb(distance) + 1 + kCellExponent);
    const glm::u64vec3 cell(glm::i64vec3(glm::floor(position / side + 0.5)));
    Slot& slot =
        slots[((cell.x * 0x9E3779B97F4A7C15U + cell.y * 0xC2B2AE3D27D4EB4FU + cell.z * 0x165667B19E3779F9U) >>
               40U) &
              (slots.size() - 1)];
    const double separation =
        slot.count > 0 ? largest_coordinate(position - position_of(slot.row)) : HUGE_VAL;
    if (separation > side) {
      slot = {static_cast<std::uint32_t>(row), 1};
    } else if (separation > 0 && bodies[row].w + bodies[slot.row].w > 0 && ++slot.count == min_count) {
      candidates.push_back(slot.row);
    }
  }
  return candidates;
}

}  // namespace

std::vector<std::vector<std::uint32_t>> find_distant_groups(const ForceSetup& setup,
                                                            std::span<const Record> bodies,
                                                            const FinePositions& fine) {
  if (setup.periodic) return {};
  const std::vector<std::uint32_t> seeds = find_group_seeds(
      setup, bodies, fine ? fine : [&](std::size_t row) { return Vec3(bodies[row]); });
  // Each group costs a pass over all the bodies.
  const std::size_t max_groups = std::max<std::size_t>(kMaxSolvers, (std::size_t{1} << 24U) / bodies.size());
  std::vector<std::vector<std::uint32_t>> groups;
  std::vector<bool> is_taken(seeds.empty() ? 0 : bodies.size());
  std::size_t solvers = 0;
  for (const std::uint32_t seed : seeds) {
    if (is_taken[seed]) continue;
    std::vector<std::uint32_t>& members = groups.emplace_back();
    const double radius = kGroupRadius * largest_coordinate(bodies[seed]);
    for (std::uint32_t row = 0; row < bodies.size(); ++row) {
      if (largest_coordinate(bodies[row] - bodies[seed]) > radius || is_taken[row]) continue;
      members.push_back(row);
      is_taken[row] = true;
    }
    if (members.size() > kMaxDirectGroup) ++solvers;
    if (groups.size() == max_groups || solvers == kMaxSolvers) break;
  }
  return groups;
}

bool has_distant_cluster(const ForceSetup& setup, std::span<const Record> bodies) {
  constexpr std::size_t kMinMembers = 16;
  return std::ranges::any_of(find_distant_groups(setup, bodies.first(setup.count)),
                             [](const auto& group) { return group.size() >= kMinMembers; });
}

void DistantGroups::refine(const MethodDescriptor& method, const ForceSetup& setup,
                           const ForceRequest& request, std::span<const std::uint32_t> active,
                           std::span<Record> forces, Progress& progress) {
  const std::span<const Record> bodies = request.sources->host_records().first(setup.count);
  const FinePositions& fine = request.fine;
  if (active.empty()) {
    groups_ = find_distant_groups(setup, bodies, fine);
    solvers_.clear();
    solvers_.resize(groups_.size());
  }
  std::vector<std::uint32_t> targets;
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    const std::vector<std::uint32_t>& members = groups_[g];
    targets.clear();
    if (active.empty()) targets = members;
    std::ranges::copy_if(active, std::back_inserter(targets),
                         [&](std::uint32_t row) { return std::ranges::binary_search(members, row); });
    if (targets.empty()) continue;
    request.update_all_sources();
    move_origin_to(g, bodies, fine);
    group_forces_.resize(bodies.size());
    if (members.size() <= kMaxDirectGroup) {
      cpu::direct_on_active(setup, recentred_, targets, group_forces_, progress);
    } else if (active.empty()) {
      solvers_[g] = method.on_cpu(derive_force_setup(setup, recentred_, std::identity()));
      solvers_[g]->solve(recentred_, group_forces_, progress);
    } else {
      solvers_[g]->solve_active(recentred_, targets, group_forces_, progress);
    }
    for (const std::uint32_t row : targets) forces[row] = group_forces_[row];
  }
}

void DistantGroups::move_origin_to(std::size_t group, std::span<const Record> bodies,
                                   const FinePositions& fine) {
  const std::vector<std::uint32_t>& members = groups_[group];
  const Vec3 origin = fine(members[members.size() / 2]);
  recentred_.resize(bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i)
    recentred_[i] = Record(Vec3(bodies[i]) - origin, bodies[i].w);
  for (const std::uint32_t row : members) recentred_[row] = Record(fine(row) - origin, bodies[row].w);
}

}  // namespace sombrero
