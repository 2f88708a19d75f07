#include "support/samples.h"

#include <numeric>

#include "sombrero/core/random.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::test {
namespace {

/// The mean over the unit box of 1/r - 1/sqrt(r^2 + softening^2), which is what softening adds to a unit
/// mass's potential. Each ray from the centre to a face is integrated in closed form, and the face by
/// midpoints.
double mean_softening_potential(double softening, int dimensions) {
  if (softening == 0) return 0;
  constexpr int kPoints = 200;
  const int rows = dimensions == 3 ? kPoints : 1;
  double sum = 0;
  for (int i = 0; i < kPoints * rows; ++i) {
    const glm::dvec2 on_face = (glm::dvec2(glm::ivec2(i % kPoints, i / kPoints)) + 0.5) / (2.0 * kPoints);
    const double end = std::hypot(0.5, on_face.x, dimensions == 3 ? on_face.y : 0);
    const double excess = std::hypot(end, softening) - end;
    const double along_ray = dimensions == 3
                                 ? (square(softening) * std::asinh(end / softening) - end * excess) / 2
                                 : softening - excess;
    sum += along_ray / std::pow(end, dimensions);
  }
  return dimensions * sum / (kPoints * rows);
}

/// The textbook Ewald sum, for a cube or a sheet. Only the nearest image is softened, a particle feels its
/// own images, and the box's mean potential is zero.
class EwaldSum {
 public:
  EwaldSum(const Scene& scene, const Particles& particles)
      : particles_(particles), softening_(*scene.softening) {
    constexpr int kMaxMode = 9;
    const int max_z = scene.dimensions == 3 ? kMaxMode : 0;
    for (int z = -max_z; z <= max_z; ++z) {
      for (int y = -kMaxMode; y <= kMaxMode; ++y) {
        for (int x = 1; x <= kMaxMode; ++x) add_wave(Vec3(x, y, z), 2, scene.axes());
        if (y != 0 || z != 0) add_wave(Vec3(0, y, z), 1, scene.axes());
      }
    }
    // The Fourier modes have zero mean, and the mean of -erfc(alpha r) / r is its integral over all space.
    const double screened = scene.dimensions == 3 ? -kPi / square(kAlpha) : -2 * std::sqrt(kPi) / kAlpha;
    mean_potential_ = std::accumulate(particles.mass.begin(), particles.mass.end(), 0.0) *
                      (screened + mean_softening_potential(softening_, scene.axes()));
  }

  [[nodiscard]] glm::dvec4 force(std::size_t target) const {
    const Vec3& x = particles_.position[target];
    glm::dvec4 sum(0, 0, 0, -mean_potential_);
    for (std::size_t j = 0; j < particles_.size(); ++j) {
      Vec3 d = particles_.position[j] - x;
      d -= glm::round(d);
      // For the nearest image, the softened law replaces the -erf(alpha r) / r that the Fourier sum includes.
      const double r = glm::length(d);
      const double gaussian = 2 * kAlpha / std::sqrt(kPi) * std::exp(-square(kAlpha * r));
      const double smooth = r > 0 ? std::erf(kAlpha * r) / r : gaussian;
      const double softened = j != target && r + softening_ > 0 ? 1 / std::hypot(r, softening_) : 0;
      const double force_factor = r > 0 ? softened * square(softened) - (smooth - gaussian) / square(r) : 0;
      sum += particles_.mass[j] * glm::dvec4(d * force_factor, smooth - softened);
    }
    for (const Wave& wave : waves_) {
      const double cos = std::cos(glm::dot(wave.k, x));
      const double sin = std::sin(glm::dot(wave.k, x));
      sum += glm::dvec4(wave.k * (wave.sin * cos - wave.cos * sin), -wave.cos * cos - wave.sin * sin);
    }
    return sum;
  }

 private:
  static constexpr double kAlpha = 7;
  struct Wave {
    Vec3 k;
    double cos = 0;
    double sin = 0;
  };

  void add_wave(const Vec3& n, double copies, int dimensions) {
    if (glm::length(n) > 9) return;
    Wave wave{2 * kPi * n};
    const double k = glm::length(wave.k);
    const double green = dimensions == 3 ? 4 * kPi * std::exp(-square(k / (2 * kAlpha))) / (k * k)
                                         : 2 * kPi * std::erfc(k / (2 * kAlpha)) / k;
    for (std::size_t j = 0; j < particles_.size(); ++j) {
      wave.cos += copies * green * particles_.mass[j] * std::cos(glm::dot(wave.k, particles_.position[j]));
      wave.sin += copies * green * particles_.mass[j] * std::sin(glm::dot(wave.k, particles_.position[j]));
    }
    waves_.push_back(wave);
  }

  const Particles& particles_;
  double softening_;
  double mean_potential_ = 0;
  std::vector<Wave> waves_;
};

double quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(fraction * static_cast<double>(values.size()))];
}

}  // namespace

Particles plummer_ball(std::size_t count, double cut, std::uint64_t seed) {
  Random random(seed);
  Particles particles;
  for (std::size_t i = 0; i < count; ++i) {
    const double r =
        1 / std::sqrt(std::pow(random.uniform(0, std::pow(1 + 1 / (cut * cut), -1.5)), -2.0 / 3) - 1);
    const Vec3 direction = random.direction(3);
    particles.add(random.uniform(0.5, 1.5) / static_cast<double>(count), r * direction, Vec3(0));
  }
  return particles;
}

Particles flat_disc(std::size_t count) {
  Random random(2);
  Particles particles;
  while (particles.size() < count) {
    const double r = -std::log(random.uniform() * random.uniform());
    const Vec3 direction = random.direction(2);
    if (r < 8) particles.add(random.uniform(0.5, 1.5) / static_cast<double>(count), r * direction, Vec3(0));
  }
  return particles;
}

Particles wrapped_clump(std::size_t count, int dimensions) {
  Particles particles = dimensions == 3 ? plummer_ball(count, 8) : flat_disc(count);
  for (Vec3& x : particles.position) x = glm::fract(x / 16.2 + Vec3(0.9, 0.9, dimensions == 3 ? 0.9 : 0));
  return particles;
}

Particles on_x_axis(const std::vector<double>& positions, const std::vector<double>& masses) {
  Particles particles;
  for (std::size_t i = 0; i < positions.size(); ++i) particles.add(masses[i], {positions[i], 0, 0}, Vec3(0));
  return particles;
}

void append(Particles& particles, const Particles& more, const Vec3& shift) {
  for (std::size_t i = 0; i < more.size(); ++i)
    particles.add(more.mass[i], more.position[i] + shift, more.velocity[i]);
}

Scene scene_with(Method method, Device device, double softening, int dimensions) {
  return {.units = UnitSystem::n_body,
          .dimensions = dimensions,
          .method = method,
          .device = device,
          .dt = 0.01,
          .softening = softening};
}

Scene preset(const std::string& name, std::int64_t particles) {
  Scene scene = io::find_preset(name).value();
  scene.particles = particles;
  scene.device = Device::cpu;
  return scene;
}

Simulation simulate(const Scene& scene, const Particles& particles) { return {scene, Snapshot{particles}}; }

std::vector<glm::dvec4> forces_on(const Scene& scene, const Particles& particles) {
  return simulate(scene, particles).forces();
}

glm::dvec4 exact_force(const Scene& scene, const Particles& particles, std::size_t target) {
  if (scene.periodic > 0) return EwaldSum(scene, particles).force(target);
  glm::dvec4 sum(0);
  for (std::size_t j = 0; j < particles.size(); ++j) {
    if (j == target) continue;
    const Vec3 d = particles.position[j] - particles.position[target];
    const double r2 = glm::dot(d, d) + square(*scene.softening);
    const double force_factor = std::pow(r2, -(scene.power + 1) / 2);
    sum += particles.mass[j] * glm::dvec4(d * force_factor, scene.power == 1
                                                                ? std::log(r2) / 2
                                                                : r2 * force_factor / (1 - scene.power));
  }
  return sum;
}

Errors errors_of(const Scene& scene, const Particles& particles) {
  const std::vector<glm::dvec4> forces = forces_on(scene, particles);
  EXPECT_TRUE(std::ranges::all_of(
      forces, [](const glm::dvec4& force) { return std::isfinite(glm::dot(force, force)); }));
  const std::unique_ptr<EwaldSum> ewald =
      scene.periodic > 0 ? std::make_unique<EwaldSum>(scene, particles) : nullptr;
  std::vector<double> relative;
  std::vector<double> potential;
  for (std::size_t back = 0; back < particles.size(); back += particles.size() / 200 + 1) {
    const std::size_t i = particles.size() - 1 - back;
    const glm::dvec4 exact = ewald ? ewald->force(i) : exact_force(scene, particles, i);
    relative.push_back(glm::distance(Vec3(forces[i]), Vec3(exact)) / glm::length(Vec3(exact)));
    potential.push_back(std::abs(forces[i].w - exact.w));
  }
  return {quantile(relative, 0.5), quantile(relative, 0.99), quantile(potential, 0.5)};
}

}  // namespace sombrero::test
