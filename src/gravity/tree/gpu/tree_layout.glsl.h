#pragma once

// The moving tree needs no links. The particles, in the order of a Hilbert curve, are its level 0, and a node
// of each higher level holds eight consecutive members of the level below.

#include "compute/gl/array_layout.glsl.h"

namespace sombrero::gpu {

inline constexpr int kTreeWidth = 8;
/// Enough for 2^27 particles, which is as many as an array holds.
inline constexpr int kTreeLevels = 10;
inline constexpr int kTexelsPerNode = 8;
/// The threads that walk the tree together, for one particle.
inline constexpr int kWalkThreads = 64;

enum TreeImage { kNodesImage = kFirstOwnImage, kTreePlacesImage };
enum TreeSampler { kNodesSampler, kTreeOrderSampler, kTreePlacesSampler, kHalfSofteningsSampler };
enum TreeBuffer { kRefitListsBuffer, kRefitNodesBuffer };

inline std::uint32_t members_of_level(std::uint32_t particles, int level) {
  return ((particles - 1U) >> 3 * level) + 1U;
}

/// Where a level's nodes start. The highest come first, and level 0 gives the room that all of them take.
inline std::uint32_t first_node_of(std::uint32_t particles, int level) {
  return (particles >> 3 * level) / 7U + std::uint32_t(kTreeLevels - level);
}

}  // namespace sombrero::gpu
