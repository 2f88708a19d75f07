#include "models/cloud.h"

#include <complex>

#include "sombrero/core/random.h"

namespace sombrero::models {
namespace {

constexpr std::uint64_t kPerturbationStream = ~std::uint64_t{0};

/// Random, curl-free displacements on the periodic unit box, with a root mean square of 1 (Zel'dovich 1970).
/// Wave k has the amplitude g k |k|^(n/2 - 2), with g a complex Gaussian, so the density's spectrum is |k|^n.
class DisplacementField {
 public:
  explicit DisplacementField(const Scene& scene)
      : dimensions_(scene.axes()),
        side_(dimensions_ == 3 ? 64 : 256),
        values_(integer_power(side_, dimensions_)) {
    const int max_mode = side_ / 5;  // the shortest wave spans five nodes, since at() interpolates linearly
    const int waves = 2 * max_mode + 1;
    std::array<std::vector<Complex>, 3> amplitudes;
    Random random(scene.seed, kPerturbationStream);
    double variance = 0;
    for (int i = 0; i < integer_power(waves, dimensions_); ++i) {
      const Vec3 k = glm::ivec3(i % waves - max_mode, i / waves % waves - max_mode,
                                dimensions_ == 3 ? i / waves / waves - max_mode : 0);
      const double size = glm::length(k);
      const Complex draw{random.normal(), random.normal()};
      const Complex wave =
          size == 0 || size > max_mode ? 0 : draw * std::pow(size, scene.cloud.spectral_index / 2 - 2);
      for (int axis = 0; axis < dimensions_; ++axis) amplitudes[axis].push_back(wave * k[axis]);
      variance += std::norm(wave * size) / 2;
    }
    for (int axis = 0; axis < dimensions_; ++axis) {
      for (int pass = 0; pass < dimensions_; ++pass)
        amplitudes[axis] = transform_and_transpose(amplitudes[axis], max_mode);
      for (std::size_t i = 0; i < values_.size(); ++i)
        values_[i][axis] = amplitudes[axis][i].real() / std::sqrt(variance);
    }
  }

  [[nodiscard]] Vec3 at(const Vec3& x) const {
    const Vec3 grid_position = x * static_cast<double>(side_);
    Vec3 sum(0);
    for (int corner = 0; corner < 1 << dimensions_; ++corner) {
      double weight = 1;
      int index = 0;
      for (int axis = dimensions_ - 1; axis >= 0; --axis) {
        const int node = static_cast<int>(grid_position[axis]) + ((corner >> axis) & 1);
        weight *= 1 - std::abs(grid_position[axis] - node);
        index = index * side_ + node % side_;
      }
      sum += weight * values_[index];
    }
    return sum;
  }

 private:
  using Complex = std::complex<double>;

  /// A Fourier sum along the fastest-varying axis, which then becomes the slowest.
  [[nodiscard]] std::vector<Complex> transform_and_transpose(const std::vector<Complex>& from,
                                                             int max_mode) const {
    const std::size_t waves = 2 * max_mode + 1;
    const std::size_t lines = from.size() / waves;
    std::vector<Complex> to(lines * side_);
#pragma omp parallel for
    for (int x = 0; x < side_; ++x) {
      for (std::size_t w = 0; w < waves; ++w) {
        const Complex phase = std::polar(1.0, 2 * kPi * (static_cast<double>(w) - max_mode) * x / side_);
        for (std::size_t line = 0; line < lines; ++line)
          to[x * lines + line] += phase * from[line * waves + w];
      }
    }
    return to;
  }

  int dimensions_;
  int side_;
  std::vector<Vec3> values_;
};

/// Point i of `count` in the unit box: on a square lattice when the count allows, and otherwise on a
/// Kronecker lattice, which is nearly as uniform.
Vec3 lattice_point(std::size_t i, std::size_t count, int dimensions) {
  const auto side = static_cast<std::size_t>(std::lround(std::pow(count, 1.0 / dimensions)));
  Vec3 point(0);
  if (side * side * (dimensions == 3 ? side : 1) == count) {
    for (int axis = 0; axis < dimensions; ++axis, i /= side)
      point[axis] = (static_cast<double>(i % side) + 0.5) / static_cast<double>(side);
    return point;
  }
  const double n = static_cast<double>(i) + 0.5;
  const double ratio =
      dimensions == 2 ? std::numbers::phi : 1.324717957244746;  // the golden and plastic ratios
  return glm::fract(Vec3(n / static_cast<double>(count), n / ratio, dimensions == 3 ? n / square(ratio) : 0));
}

}  // namespace

void fill_cloud(const Scene& scene, IndexRange range, Particles& particles, Workload& workload) {
  const Cloud& cloud = scene.cloud;
  const int dimensions = scene.axes();
  const Vec3 axes(1, 1, dimensions == 3 ? 1 : 0);
  const double size = scene.periodic > 0 && cloud.shape != CloudShape::ball ? scene.periodic : cloud.size;
  const double spin = cloud.spin / units_of(scene.units).time_unit;
  // Perturbations start in their growing mode, at the rate for a uniform Newtonian medium that does not
  // expand: v = sqrt(4 pi G rho) times the displacement (Binney and Tremaine 2008).
  const double growth_rate =
      std::sqrt(4 * kPi * scene.gravity() * cloud.mass / std::pow(size, scene.power + 1));
  const std::optional<DisplacementField> displacements =
      cloud.shape == CloudShape::lattice ? std::optional(DisplacementField(scene)) : std::nullopt;

  workload.draw(range.size(), 1, [&](std::size_t k) {
    const std::size_t i = range.begin + k;
    Random random(scene.seed, i);
    Vec3 x(0);
    Vec3 v = cloud.dispersion * axes * Vec3{random.normal(), random.normal(), random.normal()};
    if (displacements) {
      const Vec3 site = lattice_point(k, range.size(), dimensions);
      const Vec3 displacement = size * cloud.perturbation * displacements->at(site);
      x = size * axes * (site - 0.5) + displacement;
      v += growth_rate * displacement;
    } else if (cloud.shape == CloudShape::box) {
      x = size * axes * (Vec3{random.uniform(), random.uniform(), random.uniform()} - 0.5);
    } else {
      const double radius = size / 2 * std::pow(random.uniform(), 1.0 / dimensions);
      x = radius * random.direction(dimensions);
    }
    particles.mass[i] = cloud.mass / static_cast<double>(range.size());
    particles.position[i] = x + axes * (scene.periodic / 2);
    particles.velocity[i] = v + spin * Vec3(-x.y, x.x, 0);
  });
}

}  // namespace sombrero::models
