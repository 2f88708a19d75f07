#pragma once

#include "compute/gl/array_layout.glsl.h"

namespace sombrero::gpu {

/// These leave the bodies and the forces bound. A scan takes only the units of the counts and the keys.
enum SortImage {
  kCountsImage = kFirstOwnImage,
  kKeysImage,
  kValuesImage,
  kSortedKeysImage,
  kSortedValuesImage,
  kPointsImage
};
enum ScanImage { kTermsImage = kFirstOwnImage, kTotalsImage };

/// The terms or keys that each thread takes, in a scan or in a pass of the radix sort.
inline constexpr int kItemsPerThread = 8;
/// A digit has as many values as a group has threads.
inline constexpr int kDigitBits = 8;

}  // namespace sombrero::gpu
