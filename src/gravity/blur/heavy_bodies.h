#pragma once

// A body that is much more massive than the rest cannot be deposited on blur's grids: in float32 its own
// field would swamp that of the others. Instead it interacts with every particle by direct summation.

#include <span>

#include "numerics/force_setup.h"

namespace sombrero {

/// Each heavy body costs a pass over all the particles.
inline constexpr std::size_t kMaxHeavyBodies = 16;

/// Fills in the setup's heavy bodies. They are the largest set of up to kMaxHeavyBodies whose lightest member
/// has at least 1 / kMaxHeavyBodies of the remaining mass. Bodies of equal mass are all included, or none.
void find_heavy_bodies(std::span<const Record> bodies, ForceSetup& setup);

/// The Ewald correction: the acceleration and potential from all images of a unit mass except the nearest, in
/// the periodic unit box. This is the Fourier sum of gravity/ewald.h minus its smooth part. It is tabulated
/// over offsets from 0 to 1/2 and interpolated linearly (Hernquist, Bouchet and Suto 1991).
struct EwaldTable {
  static constexpr int kIntervals = 24;  // the error falls as its square, and the table grows as its cube

  explicit EwaldTable(const ForceSetup& setup);
  /// `offset` runs to the nearest image.
  [[nodiscard]] glm::dvec4 at(const Vec3& offset) const;

  std::vector<Record> nodes;  // x varies fastest; two equal planes in 2D
};

}  // namespace sombrero
