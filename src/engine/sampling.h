#pragma once

#include "sombrero/core/particles.h"

namespace sombrero {

/// `count` indices below `size`, one at random from each equal interval. All the indices if `count` >=
/// `size`.
std::vector<std::size_t> spread_sample(std::size_t size, std::size_t count);

/// A sample of `count` particles, reweighted so that each component of each galaxy keeps its mass. Black
/// holes and heavy bodies are all kept, with unchanged masses. Throws InputError if `count` is too small for
/// that.
Particles thinned(const Particles& particles, std::size_t count);

}  // namespace sombrero
