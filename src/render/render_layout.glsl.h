#pragma once

#include <array>
#include <cstdint>

namespace sombrero::render {

/// A particle's appearance. It is stored in a buffer parallel to that of the positions.
struct Style {
  std::array<std::uint8_t, 4> tint;  // linear RGB; alpha is its emphasis as a single star
  float light;                       // its fraction of the total light
  /// Four fractions of 255. x: the paint's opacity, which hides any shading. y: the sharpness of its light.
  /// z: its galaxy, modulo kMaxDustDiscs. w: 1 for dust, 3/4 for dusty gas, or up to 1/4 for a nebula.
  std::array<std::uint8_t, 4> traits;
};

/// The emphasis of a particle that is listed as a single star, but is not to be drawn as one.
inline constexpr int kLeftOut = 1;
/// The emphasis of a particle that is one star of a known mass. Its traits' z is then its brightness.
inline constexpr int kTrueStar = 2;

/// Colours along each ramp of a ColourScale.
inline constexpr int kRampStops = 6;

/// Floats that splat.comp adds up for a pixel: a Glow of glow.glsl.
inline constexpr int kSumsPerPixel = 12;

/// The number of galaxies whose dust can have its own centre and size.
inline constexpr int kMaxDustDiscs = 256;

/// The number of depth ranges that can have their own dust image.
inline constexpr int kMaxSlabs = 4;

enum ParticleAttribute {
  kBodyAttribute,
  kTintAttribute,
  kLightAttribute,
  kTraitsAttribute,
  kQuantityAttribute
};
enum TrailAttribute { kTrailPositionAttribute, kTrailTintAttribute };

// A level of the light pyramid takes three texture units, and the dust takes one per slab.
enum PictureSampler {
  kSmoothSampler,
  kSharpSampler,
  kDepthsSampler,
  kCoarseSmoothSampler,
  kCoarseSharpSampler,
  kCoarseDepthsSampler,
  kBehindSampler,
  kDiscsSampler,
  kDustSampler
};
enum QuadSampler { kQuadSampler };

enum LiveImage { kPortraitImage, kHostStylesImage, kLiveStylesImage, kLiveShadesImage };

enum SplatBuffer { kBodiesBuffer, kStylesBuffer, kLuminousBuffer, kQuantitiesBuffer, kPixelSumsBuffer };

}  // namespace sombrero::render
