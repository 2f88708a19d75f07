#pragma once

#include "sombrero/core/particles.h"

namespace sombrero {

/// `count` indices below `size`, spread evenly but not periodically; all of them if there are no more.
std::vector<std::size_t> spread_sample(std::size_t size, std::size_t count);

/// `count` of the particles, made heavier so that each component of each galaxy keeps its mass. Black holes
/// and heavy bodies are all kept, with their own masses. Throws InputError if `count` is too few for that.
Particles thinned(const Particles& particles, std::size_t count);

}  // namespace sombrero
