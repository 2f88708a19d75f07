// The measurements of a GalaxyStructure that need its velocities.

#include <complex>
#include <glm/trigonometric.hpp>

#include "analysis/galaxy_members.h"

namespace sombrero {
namespace {

/// A disc particle, in the plane. Its members have no constructors, so that an array of them is not cleared.
struct Star {
  glm::dvec2 position, velocity;
  double weight;

  [[nodiscard]] double radius2() const { return glm::dot(position, position); }
  /// exp(2 i azimuth)
  [[nodiscard]] std::complex<double> harmonic() const {
    return std::complex(square(position.x) - square(position.y), 2 * position.x * position.y) / radius2();
  }
};

constexpr std::size_t kRings = 12;

/// The radii between which the m = 2 mode is over half as strong as at its peak, and within 10 degrees of its
/// phase there. Empty if it is weak, or within the shot noise. `stars` are in bins of rising radius, which
/// begin at `starts`. Only the bins that hold the edges of rings are sorted.
std::optional<std::pair<double, double>> bar_region(std::span<Star> stars,
                                                    const std::vector<std::size_t>& starts) {
  constexpr double kWeakest = 0.1;
  const std::size_t each = stars.size() / kRings;
  if (each == 0) return std::nullopt;
#pragma omp parallel for schedule(dynamic, 16) if (stars.size() > kRecordsWorthThreads)
  for (std::size_t bin = 0; bin < starts.size() - 1; ++bin) {
    if (divide_up(starts[bin], each) <= starts[bin + 1] / each)
      std::ranges::sort(stars.subspan(starts[bin], starts[bin + 1] - starts[bin]), {}, &Star::radius2);
  }
  std::array<std::complex<double>, kRings> waves;
#pragma omp parallel for if (stars.size() > kRecordsWorthThreads)
  for (std::size_t ring = 0; ring < kRings; ++ring) {
    std::complex<double> wave = 0;
    double total = 0;
    for (const Star& star : stars.subspan(ring * each, each)) {
      wave += star.weight * star.harmonic();
      total += star.weight;
    }
    waves[ring] = wave / total;
  }
  // Arms may be stronger, but lie farther out.
  const auto strength = [](const std::complex<double>& wave) { return std::abs(wave); };
  const std::size_t peak =
      std::ranges::max_element(waves.begin(), waves.begin() + kRings / 2, {}, strength) - waves.begin();
  if (strength(waves[peak]) < std::max(kWeakest, 4 / std::sqrt(static_cast<double>(each))))
    return std::nullopt;
  const auto belongs = [&](std::size_t ring) {
    const std::complex<double> ratio = waves[ring] / waves[peak];
    return std::abs(ratio) > 0.5 && std::abs(std::arg(ratio)) < 2 * glm::radians(10.0);
  };
  std::size_t first = peak;
  std::size_t last = peak;
  while (first > 0 && belongs(first - 1)) --first;
  while (last + 1 < kRings && belongs(last + 1)) ++last;
  return std::pair(glm::length(stars[first * each].position),
                   glm::length(stars[(last + 1) * each - 1].position));
}

struct ShellSums {
  double mass = 0;                        // each divided by r in 2D, and by r^1.5 in 3D
  RunningMoments<glm::dvec4> velocities;  // of v_R, v_phi, v_z and v_r

  /// Adds a block of particles, none of which is at the centre.
  void add(const cpu::VectorBlock& x, const cpu::VectorBlock& v, cpu::Numbers weights, std::size_t count,
           bool is_flat) {
    cpu::Numbers per_radius = x.squared_lengths(), per_axis_distance = x.squared_lengths(2), kernel;
#pragma omp simd
    for (std::size_t k = 0; k < count; ++k) per_axis_distance[k] += std::numeric_limits<double>::min();
    cpu::take_inverse_roots(per_radius, count);
    cpu::take_inverse_roots(per_axis_distance, count);
    std::copy_n(per_radius.begin(), count, kernel.begin());
    if (!is_flat) cpu::take_inverse_roots(kernel, count);
    std::array<cpu::Numbers, 4> parts;
#pragma omp simd
    for (std::size_t k = 0; k < count; ++k) {
      const double in_plane = x.x[k] * v.x[k] + x.y[k] * v.y[k];
      parts[0][k] = in_plane * per_axis_distance[k];
      parts[1][k] = (x.x[k] * v.y[k] - x.y[k] * v.x[k]) * per_axis_distance[k];
      parts[2][k] = v.z[k];
      parts[3][k] = (in_plane + x.z[k] * v.z[k]) * per_radius[k];
      const double factor = is_flat ? kernel[k] : per_radius[k] * per_radius[k] * kernel[k];
      kernel[k] = weights[k] > kLeastWeight ? factor : 0;
    }
    mass += cpu::dot(weights, kernel, count);

    // Deviations from the heaviest particle keep their digits in a fast, cold stream.
    const std::size_t heaviest = std::max_element(weights.data(), weights.data() + count) - weights.data();
    const double its_weight = std::exchange(weights[heaviest], 0);
    glm::dvec4 centre(0), deviations(0), squares(0);
    for (int part = 0; part < 4; ++part) {
      const double from = centre[part] = parts[part][heaviest];
      double sum = 0, sum2 = 0;
#pragma omp simd reduction(+ : sum, sum2) simdlen(4)
      for (std::size_t k = 0; k < count; ++k) {
        const double deviation = parts[part][k] - from;
        sum += weights[k] * deviation;
        sum2 += weights[k] * deviation * deviation;
      }
      deviations[part] = sum;
      squares[part] = sum2;
    }
    velocities.add_about(centre, its_weight, {x.sum(weights).w, cpu::dot(weights, weights, count)},
                         deviations, squares);
  }
};

}  // namespace

// Dehnen, Semczuk and Schoenrich (2023). With C = sum of m W(R) exp(2 i phi), the bar lies at arg(C) / 2, and
// turns at Im(dC/dt / C) / 2. The window W is smooth, and its change counts the stars that cross the region's
// edges.
double GalaxyStructure::pattern_speed() const {
  const Members& galaxy = *members_;
  const std::span<const std::uint32_t> list = galaxy.disc.rows;
  const double reach2 = square(2 * visible_radius());
  BigVector<double> radii2(list.size());  // in the plane
  cpu::map_blocks(list.data(), radii2,
                  [&](cpu::BlockRows rows) { return galaxy.local(rows).squared_lengths(2); });
  const ValueBins bins(radii2);
  BigVector<std::uint32_t> places(list.size(), UINT32_MAX);  // among the stars
  const std::vector<std::size_t> starts = cpu::sort_into_bins(
      list.size(), bins.size(),
      [&](std::size_t k) { return radii2[k] > 0 && radii2[k] < reach2 ? bins(radii2[k]) : bins.size(); },
      [&](std::size_t k, std::size_t place) { places[k] = static_cast<std::uint32_t>(place); });
  BigVector<Star> stars(list.size());  // the same size each time, so that its memory can be reused
  stars.resize(starts.back());
  cpu::for_blocks(list.data(), list.size(), [&](cpu::BlockRows rows) {
    const cpu::VectorBlock x = galaxy.local(rows), v = galaxy.local_velocities(rows);
    const cpu::Numbers weights = galaxy.weights(rows);
    for (std::size_t k = 0; k < rows.size; ++k) {
      if (const std::uint32_t place = places[rows.first + k]; place != UINT32_MAX)
        stars[place] = {{x.x[k], x.y[k]}, {v.x[k], v.y[k]}, weights[k]};
    }
  });
  const std::optional<std::pair<double, double>> region = bar_region(stars, starts);
  if (!region || region->first == region->second) return 0;
  const double inner = region->first, outer = region->second, middle2 = square((inner + outer) / 2);
  const auto [sum] = cpu::ordered_sums<1>(stars.size(), [&](auto& sums, std::size_t k) {
    const Star& star = stars[k];
    const double radius2 = star.radius2();
    const double width2 = square(radius2 < middle2 ? inner : outer) - middle2;
    const double q = (radius2 - middle2) / width2;
    if (q >= 1) return;
    const double expansion = glm::dot(star.position, star.velocity);  // R dR/dt
    const double turning = (star.position.x * star.velocity.y - star.position.y * star.velocity.x) / radius2;
    const double window = square(1 - q) * (1 + 2 * q);
    const std::complex<double> harmonic = star.weight * star.harmonic();
    const std::complex<double> change =
        harmonic * std::complex(-12 * q * (1 - q) * expansion / width2, 2 * window * turning);
    sums[0] += glm::dvec4(window * harmonic.real(), window * harmonic.imag(), change.real(), change.imag());
  });
  const std::complex<double> wave(sum.x, sum.y), change(sum.z, sum.w);
  return std::norm(wave) > 0 ? (change / wave).imag() / 2 : 0;
}

std::map<Component, std::vector<GalaxyStructure::Shell>> GalaxyStructure::profiles(
    const std::vector<double>& radii) const {
  constexpr double kWidth = 1.2;
  constexpr std::size_t kChunk = 4096;  // whose particles stay in the cache from one shell to the next
  const Members& galaxy = *members_;
  const bool is_flat = galaxy.scene.dimensions == 2;
  const auto sum_shell = [&](const Members::Group& group, IndexRange range, double radius) {
    std::array<std::uint32_t, kChunk + cpu::kSpareIndices> chosen;
    const std::size_t count =
        cpu::choose_between(group.radii2, range, std::nextafter(square(radius / kWidth), HUGE_VAL),
                            std::nextafter(square(radius * kWidth), -1), chosen.data());
    for (std::size_t k = 0; k < count; ++k) chosen[k] = group.rows[chosen[k]];
    ShellSums sums;
    for (std::size_t first = 0; first < count; first += cpu::kBlockSize) {
      const cpu::BlockRows rows{chosen.data(), first, std::min(cpu::kBlockSize, count - first)};
      sums.add(galaxy.local(rows), galaxy.local_velocities(rows), galaxy.weights(rows), rows.size, is_flat);
    }
    return sums;
  };

  std::map<Component, std::vector<Shell>> result;
  for (const auto& entry : galaxy.components) {
    const auto sum_chunk = [&](IndexRange range) {
      std::vector<ShellSums> shells(radii.size());
      for (std::size_t k = 0; k < radii.size(); ++k) shells[k] = sum_shell(entry.second, range, radii[k]);
      return shells;
    };
    const std::vector<std::vector<ShellSums>> chunks =
        cpu::map_chunks(entry.second.size(), sum_chunk, kChunk);
    for (std::size_t k = 0; k < radii.size(); ++k) {
      ShellSums sums;
      for (const std::vector<ShellSums>& shells : chunks) {
        sums.mass += shells[k].mass;
        sums.velocities.merge(shells[k].velocities);
      }
      // Weighted so that any power law from r^0 to r^-3 comes out within 1.5% of its value at the radius.
      const double volume = (is_flat ? 2 : 4 * std::sqrt(radii[k])) * kPi * radii[k] * 2 * std::log(kWidth);
      glm::dvec4 variance = sums.velocities.variance();
      for (int part = 0; part < 4; ++part) variance[part] = std::fmax(variance[part], 0);  // turns NaN into 0
      result[entry.first].push_back({sums.mass > 0 ? sums.mass / volume : 0,
                                     std::sqrt((variance.x + variance.y + variance.z) / galaxy.scene.axes()),
                                     std::sqrt(variance.w)});
    }
  }
  return result;
}

}  // namespace sombrero
