#pragma once

#include "compute/cpu/blocks.h"

namespace sombrero::cpu {

/// Adds the potential of a radial table, at each of the first `count` squared radii, to its sum. Both blocks
/// are padded with numbers.
void add_radial_potentials(std::span<const glm::dvec2> table, double scale, const Numbers& radii2,
                           std::size_t count, Numbers& sums);

}  // namespace sombrero::cpu
