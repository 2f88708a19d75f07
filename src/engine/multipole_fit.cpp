// Each particle adds to two moments of the shell that it lies in, for each spherical harmonic. Sums over the
// shells then give the exact potential of that harmonic at every node, without softening or binning errors.
//
// The moments also give their own shot noise. A term is dropped unless its signal-to-noise ratio S somewhere
// exceeds 4.5, and the others are multiplied by Wiener's factor 1 - 1 / S^2, shell by shell. Each component
// is filtered by itself, so that the noise of heavy halo particles does not hide a disc.

#include "engine/multipole_fit.h"

#include <glm/matrix.hpp>
#include <map>
#include <numeric>

#include "numerics/principal_axes.h"
#include "scene/frame.h"
#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

/// The position, and in w the mass.
using PointMasses = std::vector<glm::dvec4>;

double squared_radius_of(const glm::dvec4& point) { return glm::dot(Vec3(point), Vec3(point)); }

/// Leaves the `count` points that are nearest to `centre` at the front.
void gather_nearest(std::span<glm::dvec4> points, const Vec3& centre, std::size_t count) {
  std::ranges::nth_element(
      points, points.begin() + static_cast<std::ptrdiff_t>(count), {},
      [&](const glm::dvec4& point) { return squared_radius_of(point - glm::dvec4(centre, 0)); });
}

/// The centre of mass of ever smaller spheres (Power et al. 2003), and in w the radius of the last one.
glm::dvec4 densest_sphere_of(std::span<glm::dvec4> points, Vec3 centre) {
  const std::size_t fewest = std::max<std::size_t>(points.size() / 100, 200);
  do {
    const std::size_t count = points.size() > fewest ? points.size() * 3 / 4 : points.size();
    if (count < points.size()) gather_nearest(points, centre, count);
    points = points.first(count);
    glm::dvec4 sum(0);
    for (const glm::dvec4& point : points) sum += glm::dvec4(Vec3(point) - centre, 1) * point.w;
    centre += Vec3(sum) / sum.w;
  } while (points.size() > fewest);
  gather_nearest(points, centre, points.size() - 1);
  return {centre, glm::distance(Vec3(points.back()), centre)};
}

/// The minimum of the potential, softened on the scale of the densest sphere. In a core, that sphere's own
/// centre wanders with the noise, and the offset would be an error of the field.
Vec3 deepest_point_of(std::span<glm::dvec4> points) {
  constexpr int kIterations = 30;
  const glm::dvec4 sphere = densest_sphere_of(points, spread_of({points.begin(), points.end()}).centre);
  Vec3 centre(sphere);
  for (int iteration = 0; iteration < kIterations && sphere.w > 0; ++iteration) {
    glm::dvec4 sum(0);
    for (const glm::dvec4& point : points) {
      const Vec3 x = Vec3(point) - centre;
      const double s2 = 4 + glm::dot(x, x) / square(sphere.w);
      sum += glm::dvec4(x, 1) * (point.w / (s2 * std::sqrt(s2)));
    }
    centre += Vec3(sum) / sum.w;
  }
  return centre;
}

/// The pole of the heaviest flat component, or z if there is none or it is within a degree of z. About its
/// own pole, a disc needs only low azimuthal orders.
Vec3 pole_of(std::span<const PointMasses> components, const Vec3& centre) {
  constexpr std::size_t kFewestPoints = 100;
  Vec3 pole(0, 0, 1);
  double heaviest = 0;
  for (const PointMasses& points : components) {
    glm::dmat3 directions(0);
    for (const glm::dvec4& point : points) {
      const Vec3 x = Vec3(point) - centre;
      if (const double r2 = glm::dot(x, x); r2 > 0) directions += glm::outerProduct(x, x * (point.w / r2));
    }
    const auto [values, axes] = principal_axes_of(directions);
    const double mass = values[0] + values[1] + values[2];
    if (points.size() < kFewestPoints || !(values[0] < 0.5 * values[1]) || mass < heaviest) continue;
    heaviest = mass;
    pole = std::copysign(1.0, axes[0].z) * axes[0];
  }
  return pole.z < std::cos(glm::radians(1.0)) ? pole : Vec3(0, 0, 1);
}

/// Opposite pairs of points on a golden spiral, with the mass of each interval of the halo's table.
PointMasses points_of_rigid_halo(const RigidHalo& halo, double gravity) {
  constexpr int kPairs = 8;
  const auto radius = [&](double entry) { return halo.scale * entry / (RigidHalo::kIntervals - entry); };
  PointMasses points;
  double within = 0;
  for (int entry = 1; entry < RigidHalo::kIntervals; ++entry) {
    const double gain = std::min(halo.table[entry].x * square(radius(entry)) / gravity, halo.mass) - within;
    if (!(gain > 1e-9 * halo.mass)) continue;
    within += gain;
    for (int pair = 0; pair < kPairs; ++pair) {
      const double z = (pair + glm::fract(entry * std::numbers::sqrt2)) / kPairs;
      const double azimuth = 2 * kPi * std::numbers::phi * (entry * kPairs + pair),
                   ring = std::sqrt(1 - z * z);
      const Vec3 direction(ring * std::cos(azimuth), ring * std::sin(azimuth), z);
      for (const double side : {-1.0, 1.0})
        points.emplace_back(halo.position + side * radius(entry - 1 + (pair + 0.5) / kPairs) * direction,
                            gain / (2 * kPairs));
    }
  }
  return points;
}

/// The sums for one l and one |m| in one shell. x is for the real part, and y for the imaginary part.
struct HarmonicSums {
  glm::dvec2 inner{0}, outer{0};
  double variance = 0;  // of inner + outer, for either part
};

/// The harmonics up to a degree, in order of m and then of l.
class Harmonics {
 public:
  static constexpr std::size_t kBatch = 128;

  explicit Harmonics(int order)
      : order_(order), highest_m_(std::min(order, Multipole::kHighestAzimuthalOrder)) {
    for (int m = 0; m <= highest_m_; ++m) {
      for (int l = m; l <= order; ++l) indices_.emplace_back(l, m);
    }
  }
  [[nodiscard]] std::span<const glm::ivec2> indices() const { return indices_; }

  /// Adds up to kBatch points of the shell between two radii. The loops over the points are vectorised.
  void add(std::span<const glm::dvec4> points, double low, double high, std::span<HarmonicSums> sums) const {
    using Lane = std::array<double, kBatch>;
    const std::size_t count = points.size();
    Lane x, y, z, up, down, real, imaginary, first_up, first_down;
    for (std::size_t i = 0; i < count; ++i) {
      const double r = std::sqrt(squared_radius_of(points[i]));
      std::tie(x[i], y[i], z[i]) = std::tuple(points[i].x / r, points[i].y / r, points[i].z / r);
      up[i] = std::min(r / high, 1.0);
      first_down[i] = down[i] = low / std::min(r, high);
      first_up[i] = 1;
      real[i] = points[i].w;
      imaginary[i] = 0;
    }
    auto sum = sums.begin();
    for (int m = 0; m <= highest_m_; ++m) {
      Lane q, before{}, to_outer = first_up, to_inner = first_down;
      q.fill(1);
      for (int l = m; l <= order_; ++l, ++sum) {
        // formulas::next_legendre(), without the derivative.
        const double gain = (2.0 * l + 1) / (l + 1 - m), loss = (1.0 * l + m) / (l + 1 - m);
        double inner_x = 0, inner_y = 0, outer_x = 0, outer_y = 0, variance = 0;
#pragma omp simd reduction(+ : inner_x, inner_y, outer_x, outer_y, variance)
        for (std::size_t i = 0; i < count; ++i) {
          const double inner = q[i] * to_outer[i], outer = q[i] * to_inner[i];
          inner_x += inner * real[i];
          inner_y += inner * imaginary[i];
          outer_x += outer * real[i];
          outer_y += outer * imaginary[i];
          variance += (inner + outer) * (inner + outer) * (real[i] * real[i] + imaginary[i] * imaginary[i]);
          const double next = gain * z[i] * q[i] - loss * before[i];
          before[i] = q[i];
          q[i] = next;
          to_outer[i] *= up[i];
          to_inner[i] *= down[i];
        }
        sum->inner += glm::dvec2(inner_x, inner_y);
        sum->outer += glm::dvec2(outer_x, outer_y);
        sum->variance += m == 0 ? variance : variance / 2;
      }
      for (std::size_t i = 0; i < count; ++i) {
        std::tie(real[i], imaginary[i]) =
            std::pair(real[i] * x[i] - imaginary[i] * y[i], real[i] * y[i] + imaginary[i] * x[i]);
        first_up[i] *= up[i];
        first_down[i] *= down[i];
      }
    }
  }

 private:
  int order_, highest_m_;
  std::vector<glm::ivec2> indices_;
};

/// N_lm^2 = (2 - delta_m0) ((2m - 1)!!)^2 (l - m)! / (l + m)!, for harmonics with Q_mm = 1.
double squared_norm_of_harmonic(int l, int m) {
  double product = m == 0 ? 1 : 2;
  for (int k = 1; k <= m; ++k) product *= square(2.0 * k - 1) / ((l + k) * (l + 1.0 - k));
  return product;
}

/// Indexed by shell, and then by harmonic. Within the first node, only the mass counts.
std::vector<std::vector<HarmonicSums>> sum_shells(const PointMasses& points, const Multipole& grid,
                                                  const Harmonics& harmonics) {
  std::vector<PointMasses> members(grid.intervals + 1);
  for (const glm::dvec4& point : points) {
    const double position = std::log(squared_radius_of(point) / square(grid.first_radius)) / (2 * grid.width);
    members[static_cast<std::size_t>(std::clamp<double>(std::ceil(position), 0, grid.intervals))].push_back(
        point);
  }
  std::vector sums(members.size(), std::vector<HarmonicSums>(harmonics.indices().size()));
  for (const glm::dvec4& point : members[0]) sums[0][0].inner.x += point.w;
#pragma omp parallel for schedule(dynamic)
  for (int shell = 1; shell <= grid.intervals; ++shell) {
    const double high = grid.first_radius * std::exp(shell * grid.width);
    for (std::span<const glm::dvec4> rest = members[shell]; !rest.empty();) {
      const std::size_t count = std::min(rest.size(), Harmonics::kBatch);
      harmonics.add(rest.first(count), high * std::exp(-grid.width), high, sums[shell]);
      rest = rest.subspan(count);
    }
  }
  return sums;
}

/// Wiener's factor for each shell, from its signal in x and its variance in y. Empty if it is all noise.
std::vector<double> noise_filter(std::span<const glm::dvec2> shells) {
  constexpr double kSignificant = 4.5 * 4.5;
  std::vector<double> ratios(shells.size());  // S^2, in the better of a narrow and a wide window
  for (std::size_t k = 0; k < shells.size(); ++k) {
    for (const std::size_t reach : {2, 8}) {
      glm::dvec2 sum(0);
      for (std::size_t j = k - std::min(k, reach); j < std::min(k + reach + 1, shells.size()); ++j)
        sum += shells[j];
      if (sum.y > 0) ratios[k] = std::max(ratios[k], square(sum.x) / sum.y);
    }
  }
  if (std::ranges::max(ratios) < kSignificant) return {};
  for (double& ratio : ratios) ratio = ratio > 1 ? 1 - 1 / ratio : 0;
  return ratios;
}

/// By |m|, l, and whether it is the imaginary part, which is the order of a Multipole's terms.
using FilteredTerms = std::map<std::array<int, 3>, std::vector<glm::dvec2>>;

void add_filtered_terms(const PointMasses& points, const Multipole& grid, const Harmonics& harmonics,
                        FilteredTerms& terms) {
  const std::vector<std::vector<HarmonicSums>> sums = sum_shells(points, grid, harmonics);
  for (std::size_t h = 0; h < harmonics.indices().size(); ++h) {
    const int l = harmonics.indices()[h].x, m = harmonics.indices()[h].y;
    for (int part = 0; part < (m == 0 ? 1 : 2); ++part) {
      std::vector<glm::dvec2> signals;
      signals.reserve(sums.size());
      for (const auto& shell : sums)
        signals.emplace_back(shell[h].inner[part] + shell[h].outer[part], shell[h].variance);
      const std::vector<double> factors = l == 0 ? std::vector(sums.size(), 1.0) : noise_filter(signals);
      if (factors.empty()) continue;
      std::vector<glm::dvec2>& moments =
          terms.try_emplace({m, l, part}, sums.size(), glm::dvec2(0)).first->second;
      for (std::size_t k = 0; k < sums.size(); ++k)
        moments[k] += factors[k] * squared_norm_of_harmonic(l, m) *
                      glm::dvec2(sums[k][h].inner[part], sums[k][h].outer[part]);
    }
  }
}

/// Chooses the nodes for points about the origin, whose masses add up to 1.
void choose_nodes(PointMasses points, Multipole& fit) {
  constexpr double kWidth = 0.15;
  constexpr std::size_t kWithinFirstNode = 64;
  std::ranges::sort(points, {}, squared_radius_of);
  const auto radius = [&](std::size_t i) {
    return std::sqrt(squared_radius_of(points[std::min(i, points.size() - 1)]));
  };
  const auto mass_within = [&](double r) {
    double mass = 0;
    for (std::size_t i = 0; i < points.size() && radius(i) <= r; ++i) mass += points[i].w;
    return mass;
  };
  const double farthest = radius(points.size());
  if (!(farthest > 0)) throw InputError("its particles are all at one place; use the kind point");
  std::size_t half = 0;
  for (double mass = points[0].w; mass < 0.5 && half + 1 < points.size();) mass += points[++half].w;
  const std::size_t inner = std::min(kWithinFirstNode, points.size() / 8);
  fit.first_radius = std::clamp(radius(inner), 1e-6 * radius(points.size() * 99 / 100), farthest / 2);
  if (!(fit.first_radius > 0)) fit.first_radius = 1e-6 * farthest;
  fit.half_mass_radius = std::max(radius(half), fit.first_radius);
  // Stragglers beyond the last node count as if they were on it.
  const double range = std::min(std::log(farthest / fit.first_radius), kWidth * Multipole::kMostIntervals);
  fit.intervals = std::clamp(static_cast<int>(std::ceil(range / kWidth)), 4, Multipole::kMostIntervals);
  fit.width = range / fit.intervals;
  const double further = std::max(radius(8 * inner), 2 * fit.first_radius);
  const double power =
      std::log(mass_within(further) / mass_within(fit.first_radius)) / std::log(further / fit.first_radius);
  // At a power of 1 the potential is a logarithm, which the formula for a power law only approaches.
  fit.inner_power = std::abs(power - 1) < 0.02 ? 1.02 : std::fmin(power, 3);
}

}  // namespace

Multipole fit_multipole(const Snapshot& snapshot, double gravity, int order) {
  constexpr std::size_t kFewestParticles = 16;
  const Particles& particles = snapshot.particles;
  std::vector<PointMasses> groups(kComponentNames.size());
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.mass[i] > 0)
      groups[static_cast<std::size_t>(particles.component[i])].emplace_back(particles.position[i],
                                                                            particles.mass[i]);
  }
  for (const RigidHalo& halo : snapshot.halos) groups.push_back(points_of_rigid_halo(halo, gravity));
  PointMasses all;
  for (const PointMasses& group : groups) all.insert(all.end(), group.begin(), group.end());
  if (all.size() < kFewestParticles)
    throw InputError("it has {} particles with mass, and a smooth field needs at least {}", all.size(),
                     kFewestParticles);

  Multipole fit{.centre = deepest_point_of(all)};
  for (const glm::dvec4& point : all) fit.mass += point.w;
  fit.pole = pole_of(groups, fit.centre);
  const glm::dmat3 to_own_axes = glm::transpose(fit.axes());
  const auto normalise = [&](PointMasses& points) {
    for (glm::dvec4& point : points) point = {to_own_axes * (Vec3(point) - fit.centre), point.w / fit.mass};
  };
  normalise(all);
  choose_nodes(std::move(all), fit);
  const Harmonics harmonics(order);
  FilteredTerms terms;
  for (PointMasses& group : groups) {
    normalise(group);
    if (!group.empty()) add_filtered_terms(group, fit, harmonics, terms);
  }
  for (auto& [key, moments] : terms)
    fit.terms.push_back({key[1], key[2] == 0 ? key[0] : -key[0], std::move(moments)});
  return fit;
}

}  // namespace sombrero
