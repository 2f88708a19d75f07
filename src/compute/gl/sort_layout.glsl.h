#pragma once

namespace sombrero::gpu {

enum SortImage { kCountsImage, kKeysImage, kValuesImage, kSortedKeysImage, kSortedValuesImage, kPointsImage };
enum ScanImage { kTermsImage, kTotalsImage };

/// The terms or keys that each thread takes, in a scan or in a pass of the radix sort.
inline constexpr int kItemsPerThread = 8;
/// A digit has as many values as a group has threads.
inline constexpr int kDigitBits = 8;

}  // namespace sombrero::gpu
