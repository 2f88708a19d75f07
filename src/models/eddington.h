#pragma once

#include <vector>

#include "sombrero/core/random.h"

namespace sombrero::models {

/// The isotropic distribution function f(E) that supports a density in a spherical (in 2D, circular)
/// potential.
///
/// This is Eddington's (1916) inversion, done shell by shell from the outside in. f is constant between the
/// energies of neighbouring nodes, and each node's density fixes the one value that the outer nodes leave
/// free. That needs no derivatives and no escape speed, so it works for any force law. Negative values of f
/// are clipped to zero. In D dimensions, up to a constant:
///   rho_i = sum over j >= i of f_j (v_i,j+1^D - v_i,j^D),   v_i,j^2 = 2 (Phi_j - Phi_i).
class Eddington {
 public:
  /// `potential` and `density` are at increasing radii. Anisotropic models use non-integer `dimensions`.
  Eddington(std::vector<double> potential, const std::vector<double>& density, double dimensions);

  /// A random speed at a node.
  [[nodiscard]] double speed(int node, Random& random) const;
  /// The dispersion along one axis at a node.
  [[nodiscard]] double dispersion(int node) const { return dispersion_[node]; }
  /// The density that f gives at a node. It exceeds the requested density where f was clipped.
  [[nodiscard]] double density(int node) const {
    return cumulative_[node].empty() ? 0 : cumulative_[node].back();
  }

 private:
  /// A volume in velocity space: the speed at `node` that just reaches node `outer`, to the power of the
  /// dimension.
  [[nodiscard]] double volume(int node, int outer) const;

  std::vector<double> potential_;
  double dimensions_;
  /// For each node, the density of the orbits whose apocentres lie within each outer node.
  std::vector<std::vector<double>> cumulative_;
  std::vector<double> dispersion_;
};

}  // namespace sombrero::models
