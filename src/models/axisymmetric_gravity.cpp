// The law is a sum of Gaussians, as in the blur pyramid. Each Gaussian separates into a blur along R and a
// blur along z, and each of those is a small matrix acting on densities interpolated between nodes:
//   Phi(x) = -sum_k w_k integral rho(x') exp(-tau_k |x - x'|^2) dx',   w_k = ForceLaw::gaussian_weight.
// Around a ring of radius R' the Gaussian integrates to
//   2 pi R' exp(-tau (R^2 + R'^2 + (z - z')^2)) I0(2 tau R R').

#include "models/axisymmetric_gravity.h"

#include "numerics/quadrature.h"

namespace sombrero::models {
namespace {

/// exp(-tau (radius^2 + ring^2)) I0(x), with x = 2 tau radius ring. I0 is summed by its power series, or
/// above 16 by the asymptotic one, whose next term is then under 1e-8.
double gaussian_around_ring(double tau, double radius, double ring) {
  // Multiplying is several times faster than dividing. At x = 16 the series ends within 32 terms.
  static constexpr auto kInverseSquares = [] {
    std::array<double, 40> inverse{};
    for (std::size_t k = 1; k < inverse.size(); ++k) inverse[k] = 1.0 / static_cast<double>(k * k);
    return inverse;
  }();
  const double x = 2 * tau * radius * ring;
  double sum = 1;
  double term = 1;
  if (x > 16) {
    for (int k = 1; k <= 6; ++k) sum += term *= square(2 * k - 1) / (8 * k * x);
    return std::exp(-tau * square(radius - ring)) * sum / std::sqrt(2 * kPi * x);
  }
  for (std::size_t k = 1; term > 1e-17 * sum; ++k) sum += term *= square(x / 2) * kInverseSquares[k];
  return std::exp(-tau * (square(radius) + square(ring))) * sum;
}

/// Entry (source, target): the integral of kernel(target, x) times the source node's hat function. It ends
/// at 7 sigma, where a Gaussian is 2e-11.
template <class Kernel>
MeridianTable blur_matrix(const MeridianGrid& grid, double sigma, Kernel&& kernel) {
  MeridianTable matrix(MeridianGrid::kNodes);
  for (int target = 0; target < MeridianGrid::kNodes; ++target) {
    const double centre = grid.node(target);
    for (int cell = 0; cell + 1 < MeridianGrid::kNodes; ++cell) {
      const double low = std::max(grid.node(cell), centre - 7 * sigma);
      const double high = std::min(grid.node(cell + 1), centre + 7 * sigma);
      if (low >= high) continue;
      for_quadrature_nodes(
          low, high, static_cast<int>(std::ceil((high - low) / sigma)), [&](double x, double weight) {
            const double part = (x - grid.node(cell)) / (grid.node(cell + 1) - grid.node(cell));
            const double value = weight * kernel(centre, x);
            matrix(cell, target) += (1 - part) * value;
            matrix(cell + 1, target) += part * value;
          });
    }
  }
  return matrix;
}

/// result(i, j) = sum over k of left(i, k) right(k, j). Four k at a time keep the sum in registers, and those
/// with only zeros are skipped, as most of a narrow blur's are.
MeridianTable matrix_product(const MeridianTable& left, const MeridianTable& right) {
  constexpr int kNodes = MeridianGrid::kNodes;
  static_assert(kNodes % 4 == 0);
  MeridianTable result(right.rows());
  for (int j = 0; j < right.rows(); ++j) {
    double* const sum = &result(0, j);
    for (int k = 0; k < kNodes; k += 4) {
      const glm::dvec4 w(right(k, j), right(k + 1, j), right(k + 2, j), right(k + 3, j));
      if (w == glm::dvec4(0)) continue;
      const double* const row = left.row(k);
#pragma omp simd
      for (int i = 0; i < kNodes; ++i)
        sum[i] +=
            w.x * row[i] + w.y * row[i + kNodes] + w.z * row[i + 2 * kNodes] + w.w * row[i + 3 * kNodes];
    }
  }
  return result;
}

MeridianTable blurred(const MeridianGrid& grid, const MeridianTable& density, double sigma) {
  const double tau = 0.5 / square(sigma);
  const MeridianTable radial = blur_matrix(grid, sigma, [tau](double radius, double ring) {
    return 2 * kPi * ring * gaussian_around_ring(tau, radius, ring);
  });
  MeridianTable rings = matrix_product(
      MeridianTable(MeridianGrid::kNodes, [&](int i, int k) { return radial(k, i); }), density);
  if (grid.rows() == 1) return rings;
  return matrix_product(rings, blur_matrix(grid, sigma, [tau](double z, double layer) {
                          return std::exp(-tau * square(z - layer)) + std::exp(-tau * square(z + layer));
                        }));
}

/// The integral of the interpolated density over all space.
double mass_of(const MeridianGrid& grid, const MeridianTable& density) {
  std::array<glm::dvec2, MeridianGrid::kNodes> hats{};  // each node's integrals of 2 pi R dR and of 2 dz
  for (int i = 0; i + 1 < MeridianGrid::kNodes; ++i) {
    const double low = grid.node(i), high = grid.node(i + 1);
    hats[i] += (high - low) * glm::dvec2(kPi * (2 * low + high) / 3, 1);
    hats[i + 1] += (high - low) * glm::dvec2(kPi * (low + 2 * high) / 3, 1);
  }
  double mass = 0;
  for (int j = 0; j < grid.rows(); ++j) {
    for (int i = 0; i < MeridianGrid::kNodes; ++i)
      mass += hats[i].x * (grid.rows() == 1 ? 1 : hats[j].y) * density(i, j);
  }
  return mass;
}

/// Scaled so that the interpolated density has exactly its mass. One that falls between the first two nodes
/// is put on the first.
MeridianTable density_of(const MeridianGrid& grid, const Population& part) {
  MeridianTable shape(
      grid.rows(), [&](int i, int j) { return std::exp(part.log_density(grid.safe_node(i), grid.node(j))); });
  if (part.profile.edge() < grid.node(1)) shape(0, 0) = 1;
  const double raw_mass = mass_of(grid, shape);
  return {grid.rows(), [&](int i, int j) { return raw_mass > 0 ? shape(i, j) * (part.mass / raw_mass) : 0; }};
}

}  // namespace

MeridianTable axisymmetric_potential(const MeridianGrid& grid, const std::vector<Population>& populations,
                                     const std::function<ForceLaw(const Population&)>& law_of) {
  MeridianTable potential(grid.rows());
  if (populations.empty()) return potential;
  std::vector<MeridianTable> densities;
  double softening = HUGE_VAL;
  for (const Population& part : populations) {
    densities.push_back(density_of(grid, part));
    softening = std::min(softening, law_of(part).softening);
  }
  // Softening damps a narrower Gaussian by exp(-12.5) or more, or the grid cannot hold one. Wider ones than
  // `widest` are nearly constant over it.
  const double narrowest = std::max(softening / 5, grid.node(1) / 8);
  const double widest = 16 * grid.node(MeridianGrid::kNodes - 1);
  const int count = 1 + static_cast<int>(2 * std::log2(std::max(widest / narrowest, 1.0)));

  // Laws differ only in the Gaussians' weights, so one blur of each width serves all the populations.
  std::vector<MeridianTable> blurs(count, potential);
#pragma omp parallel for schedule(dynamic)
  for (int k = 0; k < count; ++k) {
    const double width = narrowest * std::exp2(k / 2.0);
    MeridianTable weighted(grid.rows());
    for (std::size_t p = 0; p < populations.size(); ++p) {
      const double weight = law_of(populations[p]).gaussian_weight(width);
      for (int j = 0; j < grid.rows(); ++j) {
        for (int i = 0; i < MeridianGrid::kNodes; ++i) weighted(i, j) += weight * densities[p](i, j);
      }
    }
    blurs[k] = blurred(grid, weighted, width);
  }
  for (const MeridianTable& blur : blurs)
    potential =
        MeridianTable(grid.rows(), [&](int i, int j) { return potential(i, j) - (blur(i, j) - blur(0, 0)); });
  return potential;
}

}  // namespace sombrero::models
