#pragma once

// The host's view of the std430 structs in shaders/bricks.glsl.

#include <array>
#include <cstddef>
#include <cstdint>

namespace sombrero::gpu {

inline constexpr std::size_t kBrickBytes = std::size_t{4} * (12 + 3 * 8 + 27);
inline constexpr std::size_t kParticlesPerThread = 8;  // when counting

struct TreeStatus {
  float reach;
  std::int32_t level_count;
  std::uint32_t bricks_wanted;
  std::uint32_t fields_wanted;
};

struct TreeLevel {
  std::array<std::uint32_t, 4> per_particle;
  std::array<std::uint32_t, 4> per_brick;
  std::array<std::uint32_t, 4> group_per_brick;
  std::array<std::uint32_t, 4> tallies;
};

inline constexpr std::size_t kTreeBytes = sizeof(TreeStatus) + 32 * sizeof(TreeLevel);

/// Where a level's group counts are, given the offset of one of TreeLevel's members.
constexpr std::size_t dispatch_offset(int level, std::size_t member) {
  return sizeof(TreeStatus) + level * sizeof(TreeLevel) + member;
}

}  // namespace sombrero::gpu
