#pragma once

#include "compute/cpu/radix_sort.h"
#include "sombrero/core/big_vector.h"
#include "sombrero/core/vectors.h"

namespace sombrero::cpu {

/// The points' indices along Hilbert's curve. Unlike Morton's it never jumps, so any run of them is compact.
/// It depends on the points and their order alone. They must be finite.
BigVector<KeyedIndex> hilbert_order(std::span<const Record> points, int dimensions);

}  // namespace sombrero::cpu
