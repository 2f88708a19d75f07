#pragma once

#include "compute/cpu/radix_sort.h"
#include "platform/big_vector.h"
#include "sombrero/core/vectors.h"

namespace sombrero::cpu {

/// Returns the points' indices in Hilbert-curve order. Unlike the Morton curve, it never jumps, so any run of
/// consecutive points is compact. The result depends only on the points and their order. The points must be
/// finite.
BigVector<KeyedIndex> hilbert_order(std::span<const Record> points, int dimensions);

}  // namespace sombrero::cpu
