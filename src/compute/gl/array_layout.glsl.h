#pragma once

// The binding points of the compute passes over particle arrays.

#include <cstdint>
#include <glm/vec4.hpp>

namespace sombrero::gpu {

/// Every force method reads bodies and writes forces, and may use the units from kFirstOwnImage on freely.
enum ParticleImage { kBodiesImage, kForcesImage, kFirstOwnImage, kSecondOwnImage };
enum VelocityImage { kVelocitiesImage = kFirstOwnImage, kNudgedImage };
enum CombineImage { kBaseImage, kSlopeImage, kResultImage, kPositionsImage, kMovedImage };

enum CombineBuffer { kFiniteCheckBuffer = 2 };
enum MaxLengthBuffer { kMaxLengthBuffer = 2 };
enum SampleBuffer { kIndicesBuffer = 2, kPickedBuffer };
enum SumBuffer { kPartsBuffer = 2, kFirstBufferAfterParts };

/// The result of combine.comp's finiteness checks since this buffer was cleared.
struct FiniteCheck {
  std::uint32_t serial;    // of the last pass that ran
  std::uint32_t diverged;  // 1 if any result was not finite, or exceeded its limit
};

/// The result of longest.comp. Non-negative floats compare in the same order as their bits.
struct MaxLength {
  std::uint32_t serial;
  std::uint32_t length_bits;
};

/// Four compensated sums. Each is high + low, accurate to about 14 digits.
struct Sum {
  glm::vec4 high;
  glm::vec4 low;
};

}  // namespace sombrero::gpu
