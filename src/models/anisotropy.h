#pragma once

#include "models/eddington.h"
#include "models/meridian.h"
#include "models/profiles.h"

namespace sombrero::models {

/// The anisotropy parameter at r (Binney's beta) is (r^2 + beta radius^2) / (r^2 + radius^2).
struct Anisotropy {
  double beta = 0;
  std::optional<double> radius = {};

  [[nodiscard]] bool is_isotropic() const { return beta == 0 && !radius; }
};

/// The velocities of a sphere with that anisotropy.
class AnisotropicOrbits {
 public:
  /// `potential` is at the grid's nodes. Throws InputError if no such sphere exists.
  AnisotropicOrbits(const Anisotropy& anisotropy, const RadialProfile& profile, const MeridianGrid& grid,
                    const std::vector<double>& potential);

  /// A random velocity in cylindrical components, for a position near that node.
  [[nodiscard]] Vec3 velocity(int node, const Vec3& position, Random& random) const;

 private:
  Anisotropy anisotropy_;
  Eddington speeds_;
};

}  // namespace sombrero::models
