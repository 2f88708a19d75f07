#pragma once

#include "compute/cpu/radix_sort.h"
#include "sombrero/core/vectors.h"

namespace sombrero::cpu {

/// Puts the points' indices in `items`, in Hilbert-curve order. Unlike the Morton curve, it never jumps, so
/// any run of consecutive points is compact. The result depends only on the points and their order. The
/// points must be finite, and both other spans as long as they are.
void sort_along_hilbert_curve(std::span<const Record> points, int dimensions, std::span<KeyedIndex> items,
                              std::span<KeyedIndex> scratch);

}  // namespace sombrero::cpu
