// The force law is a sum of Gaussians, as in the blur pyramid. Each Gaussian separates into a blur along R
// and a blur along z, and each of those is a small matrix acting on densities interpolated between nodes:
//   Phi(x) = -sum_k w_k integral rho(x') exp(-tau_k |x - x'|^2) dx',   w_k = ForceLaw::gaussian_weight.
// Around a ring of radius R' the Gaussian integrates to
//   2 pi R' exp(-tau (R^2 + R'^2 + (z - z')^2)) I0(2 tau R R').

#include "models/axisymmetric_gravity.h"

#include <boost/math/special_functions/bessel.hpp>

#include "numerics/quadrature.h"

namespace sombrero::models {
namespace {

/// exp(-tau (radius^2 + ring^2)) I0(x), with x = 2 tau radius ring. Inlining lets the compiler drop Boost's
/// choice between orders.
[[gnu::flatten]] double gaussian_around_ring(double tau, double radius, double ring) {
  namespace policies = boost::math::policies;
  const double x = 2 * tau * radius * ring;
  // I0 overflows at x = 713, and Boost has no exp(-x) I0(x). Its limit for large x is accurate to 2e-12 here.
  if (x > 500) {
    const double y = 1 / x;
    return std::exp(-tau * square(radius - ring)) * std::sqrt(y / (2 * kPi)) *
           (1 + y * (1.0 / 8 + y * (9.0 / 128 + y * (75.0 / 1024))));
  }
  return std::exp(-tau * (square(radius) + square(ring))) *
         boost::math::cyl_bessel_i(0, x, policies::make_policy(policies::promote_double<false>()));
}

/// Entry (source, target): the integral of kernel(target, x) times the source node's hat function. The
/// integral is truncated at 7 sigma, where a Gaussian is 2e-11 of its peak.
template <class Kernel>
MeridianTable blur_matrix(const MeridianGrid& grid, double sigma, Kernel&& kernel) {
  MeridianTable matrix(MeridianGrid::kNodes);
  for (int target = 0; target < MeridianGrid::kNodes; ++target) {
    const double centre = grid.node(target);
    for (int cell = 0; cell + 1 < MeridianGrid::kNodes; ++cell) {
      const double low = std::max(grid.node(cell), centre - 7 * sigma);
      const double high = std::min(grid.node(cell + 1), centre + 7 * sigma);
      if (low >= high) continue;
      const double start = grid.node(cell);
      double total = 0, first_moment = 0;
      for_quadrature_nodes(low, high, static_cast<int>(std::ceil((high - low) / sigma)),
                           [&](double x, double weight) {
                             const double value = weight * kernel(centre, x);
                             total += value;
                             first_moment += (x - start) * value;
                           });
      const double upper_share = first_moment / (grid.node(cell + 1) - start);
      matrix(cell, target) += total - upper_share;
      matrix(cell + 1, target) += upper_share;
    }
  }
  return matrix;
}

/// result(i, j) = sum over k of left(i, k) right(k, j). Taking four k at a time keeps the sum in registers.
/// Groups whose weights are all zero are skipped, which is most of them for a narrow Gaussian.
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

/// The density at the nodes, scaled so that its interpolant has exactly the population's mass. A population
/// smaller than the first cell is put on the first node.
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
  // A Gaussian below `narrowest` is either damped by softening, by exp(-12.5) or more, or unresolved by the
  // grid. One above `widest` is nearly constant over the grid.
  const double narrowest = std::max(softening / 5, grid.node(1) / 8);
  const double widest = 16 * grid.node(MeridianGrid::kNodes - 1);
  const int count = 1 + static_cast<int>(2 * std::log2(std::max(widest / narrowest, 1.0)));

  // Force laws differ only in the Gaussians' weights, so one blur of each width serves all the populations.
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
