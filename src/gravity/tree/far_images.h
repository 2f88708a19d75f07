#pragma once

#include <array>
#include <span>
#include <vector>

#include "numerics/force_setup.h"

namespace sombrero::cpu {

/// The gravity of the far periodic images: the Ewald sum minus the box and the images that touch it (27
/// boxes, or 9 in 2D). No far image is within a box length of any particle, so one Chebyshev series
/// represents the field everywhere.
///
/// With K the far images' potential for a unit mass, and L_a the polynomial that is 1 at Chebyshev node x_a
/// and 0 at the others (Fong and Darve 2009):
///   Phi(x) = sum_a L_a(x) sum_b K(x_a - x_b) sum_j m_j L_b(x_j).
class FarImages {
 public:
  /// The series has the products T_a(2x) T_b(2y) T_c(2z) with a + b + c below this. More terms are slower,
  /// but reduce the error that remains at a small theta, which the test Tree.EqualsTheEwaldSum bounds.
  static constexpr int kNodes = 11;
  /// Indexed by (c * kNodes + b) * kNodes + a. In 2D, c is 0.
  template <class T>
  using Series = std::array<T, integer_power(kNodes, 3)>;

  explicit FarImages(const ForceSetup& setup);

  /// The sum of mass times each basis function. The bodies may be slightly outside the box.
  using Moments = Series<double>;
  [[nodiscard]] Moments moments_of(std::span<const Record> bodies) const;
  /// Computes the series for the far images of the bodies that have these moments.
  void set_sources(const Moments& moments);
  void add_forces(std::span<const Record> bodies, std::span<Record> forces) const;
  void add_forces(std::span<const Record> bodies, std::span<const std::uint32_t> rows,
                  std::span<Record> forces) const;
  /// An estimate from the first terms of the series, accurate to a few percent.
  [[nodiscard]] glm::vec3 rough_acceleration(const glm::vec3& x) const;

 private:
  int dimensions_;
  bool is_long_ranged_;
  /// The potential between two nodes, indexed by their distances along z, y and x, which take few distinct
  /// values.
  std::vector<double> potentials_;
  std::size_t distances_;
  std::array<std::array<std::size_t, kNodes>, kNodes> distance_between_{};
  Series<float> field_{};
};

/// Adds the bodies' Chebyshev moments: the sum of mass times each basis function.
void add_chebyshev_moments(std::span<const Record> bodies, int dimensions,
                           FarImages::Series<double>& moments);
/// Adds the potential given by the series, and its acceleration, to the forces.
void add_chebyshev_forces(const FarImages::Series<float>& series, int dimensions,
                          std::span<const Record> bodies, std::span<Record> forces);

}  // namespace sombrero::cpu
