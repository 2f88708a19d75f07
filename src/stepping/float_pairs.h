#pragma once

// Shaders have no float64, so a GPU holds each precise position as the sum of two floats. In main memory and
// in saved runs, a state has the same float64 arrays whichever device it came from.

#include "particles/store.h"

namespace sombrero {

namespace members {
inline constexpr ArrayMember kRemainder{"Remainders", kTypeOf<Record>, 0, {.length = 1}};
}

/// What each position has beyond kPositions. The fourth float is its entry of kNextSteps, or 0 without one.
inline constexpr ArrayOf<Record> kPositionRemainders{"Fine", {&members::kRemainder, 1}, true};

/// Replaces the float64 arrays by kPositionRemainders, or the reverse, if the store has them. It is in main
/// memory. Velocities keep only float32.
void split_into_float_pairs(Store& state, bool periodic);
void join_float_pairs(Store& state, bool periodic);

}  // namespace sombrero
