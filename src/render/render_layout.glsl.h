#pragma once

#include <array>
#include <cstdint>

namespace sombrero::render {

/// How a particle looks. It lies in a buffer beside that of the positions.
struct Style {
  std::array<std::uint8_t, 4> tint;  // linear colour; alpha is how far it stands out as a single star
  float light;                       // its part of all the light
  /// How well paint covers it, and so hides any shading; how fine its structure is; its galaxy,
  /// modulo kMostGalaxies; and 1 for dust, 3/4 for dusty gas, or up to 1/4 for a nebula, as parts of 255.
  std::array<std::uint8_t, 4> traits;
};

/// Colours along each ramp of a ColourScale.
inline constexpr int kRampStops = 6;

/// Floats that splat.comp adds up for a pixel: a Glow of glow.glsl.
inline constexpr int kSumsAPixel = 12;

/// Galaxies whose dust has its own centre and size.
inline constexpr int kMostGalaxies = 256;

/// Ranges of depth that have their own dust.
inline constexpr int kMostSlabs = 4;

enum ParticleAttribute {
  kBodyAttribute,
  kTintAttribute,
  kLightAttribute,
  kTraitsAttribute,
  kQuantityAttribute
};
enum TrailAttribute { kTrailPositionAttribute, kTrailTintAttribute };

// A level of the light's pyramid takes three units, and the dust one for each slab.
enum PictureSampler {
  kSmoothSampler,
  kCrispSampler,
  kDepthsSampler,
  kCoarseSmoothSampler,
  kCoarseCrispSampler,
  kCoarseDepthsSampler,
  kBehindSampler,
  kDiscsSampler,
  kDustSampler
};
enum SheetSampler { kSheetSampler };

enum SplatBuffer { kBodiesBuffer, kStylesBuffer, kLuminousBuffer, kQuantitiesBuffer, kPixelSumsBuffer };

}  // namespace sombrero::render
