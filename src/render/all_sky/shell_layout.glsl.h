#pragma once

namespace sombrero::render {

/// Space around the Sun is divided into this many shells, each with its own maps of light and of dust. The
/// maps are stacked in one texture, with the nearest shell at the bottom.
inline constexpr int kShells = 6;

/// The side of the tile of noise that gives dust its fine structure.
inline constexpr int kCloudTexels = 512;

// kDiscsSampler is in use at the same time, so these stay below it.
enum ShellSampler { kLevelSampler, kCoarserSampler, kShellLightSampler, kShellDustSampler, kCloudsSampler };

}  // namespace sombrero::render
