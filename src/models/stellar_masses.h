#pragma once

// The masses of a star cluster's stars.

#include "sombrero/core/random.h"
#include "sombrero/core/scene.h"

namespace sombrero::models {

/// Each use of random numbers in a cluster has its own streams, apart from those of the scene's rows.
enum class ClusterDraw : std::uint64_t { masses = 1, pairing, order, orbit, binary };
inline Random cluster_random(const Scene& scene, std::size_t galaxy, ClusterDraw use, std::size_t index = 0) {
  return Random(scene.seed, (static_cast<std::uint64_t>(use) << 60) + (std::uint64_t{galaxy} << 44) + index);
}

/// In the scene's units.
struct StellarMass {
  double present;
  double initial;
  double radius = 0;  // 0 unless the masses are true ones
};

/// The stars of a galaxy for which has_physical_stars() holds, in random order. They are drawn until their
/// present masses add up to the bulge's, to within the lightest star's. Those that have already exploded as
/// supernovae are left out, since their kicks would have ejected them.
std::vector<StellarMass> draw_physical_stars(const Scene& scene, std::size_t galaxy);

/// The stars of any other cluster. The mass function sets only their ratios, and their sum is the bulge's.
std::vector<StellarMass> draw_scaled_stars(const Scene& scene, std::size_t galaxy, std::size_t count);

}  // namespace sombrero::models
