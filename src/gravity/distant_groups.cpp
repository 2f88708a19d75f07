#include "gravity/distant_groups.h"

#include <bit>

#include "gravity/direct/few_kernel.h"
#include "gravity/force_setup.h"
#include "gravity/softenings.h"

namespace sombrero {
namespace {

/// Parts of the distance from the origin. Rounding changes a force by about 1% at the first, so a softening
/// above it hides the rounding, and neighbours within the second mark a group. The third is its radius.
constexpr double kSafeSoftening = 0x1p-15;
constexpr int kCellExponent = -13;
constexpr double kGroupRadius = 0x1p-10;

/// Up to so many members, a group is summed directly. A larger one needs a solver of its own.
constexpr std::size_t kMostSummed = 1000;
constexpr std::size_t kMostSolvers = 8;

/// Bodies of a sample that share a small cell with others.
std::vector<std::uint32_t> crowded_bodies(const ForceSetup& setup, std::span<const Record> bodies,
                                          const FinePositions& position_of) {
  constexpr std::size_t kSample = 8192;
  const std::size_t stride = divide_up(bodies.size(), kSample) | 1;
  // Among many bodies, some pairs are close by chance.
  const int fewest = stride == 1 ? 2 : 3;
  struct Slot {
    std::uint32_t row = 0;
    int count = 0;
  };
  std::vector<Slot> slots;
  std::vector<std::uint32_t> crowded;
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
    const double apart = slot.count > 0 ? largest_coordinate(position - position_of(slot.row)) : HUGE_VAL;
    if (apart > side) {
      slot = {static_cast<std::uint32_t>(row), 1};
    } else if (apart > 0 && bodies[row].w + bodies[slot.row].w > 0 && ++slot.count == fewest) {
      crowded.push_back(slot.row);
    }
  }
  return crowded;
}

}  // namespace

std::vector<std::vector<std::uint32_t>> find_distant_groups(const ForceSetup& setup,
                                                            std::span<const Record> bodies,
                                                            const FinePositions& fine) {
  if (setup.periodic) return {};
  const std::vector<std::uint32_t> seeds = crowded_bodies(
      setup, bodies, fine ? fine : [&](std::size_t row) { return Vec3(bodies[row]); });
  // Each group costs a pass over all the bodies.
  const std::size_t most = std::max<std::size_t>(kMostSolvers, (std::size_t{1} << 24U) / bodies.size());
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
    if (members.size() > kMostSummed) ++solvers;
    if (groups.size() == most || solvers == kMostSolvers) break;
  }
  return groups;
}

bool has_distant_cluster(const ForceSetup& setup, std::span<const Record> bodies) {
  constexpr std::size_t kFewest = 16;
  return std::ranges::any_of(find_distant_groups(setup, bodies.first(setup.count)),
                             [](const auto& group) { return group.size() >= kFewest; });
}

void DistantGroups::refine(const MethodDescriptor& method, const ForceSetup& setup,
                           std::span<const Record> bodies, const FinePositions& fine,
                           std::span<const std::uint32_t> active, std::span<Record> forces,
                           Progress& progress) {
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
    move_origin_to(g, bodies, fine);
    found_.resize(bodies.size());
    if (members.size() <= kMostSummed) {
      cpu::sum_on_few(setup, moved_, targets, found_, progress);
    } else if (active.empty()) {
      solvers_[g] = method.on_cpu(derive_force_setup(setup, moved_, std::identity()));
      solvers_[g]->solve(moved_, found_, progress);
    } else {
      solvers_[g]->solve_some(moved_, targets, found_, progress);
    }
    for (const std::uint32_t row : targets) forces[row] = found_[row];
  }
}

void DistantGroups::move_origin_to(std::size_t group, std::span<const Record> bodies,
                                   const FinePositions& fine) {
  const std::vector<std::uint32_t>& members = groups_[group];
  const Vec3 origin = fine(members[members.size() / 2]);
  moved_.resize(bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) moved_[i] = Record(Vec3(bodies[i]) - origin, bodies[i].w);
  for (const std::uint32_t row : members) moved_[row] = Record(fine(row) - origin, bodies[row].w);
}

}  // namespace sombrero
