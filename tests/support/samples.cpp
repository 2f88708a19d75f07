#include "support/samples.h"

#include "sombrero/core/random.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::test {
namespace {

/// The textbook Ewald sum, for a cube or a sheet; only the nearest image is softened.
class EwaldSum {
 public:
  EwaldSum(const Scene& scene, const Particles& particles)
      : particles_(particles), softening_(*scene.softening) {
    constexpr int kReach = 9;
    const int z_reach = scene.dimensions == 3 ? kReach : 0;
    for (int z = -z_reach; z <= z_reach; ++z) {
      for (int y = -kReach; y <= kReach; ++y) {
        for (int x = 1; x <= kReach; ++x) add_wave(Vec3(x, y, z), 2, scene.axes());
        if (y != 0 || z != 0) add_wave(Vec3(0, y, z), 1, scene.axes());
      }
    }
  }

  [[nodiscard]] Vec3 acceleration(std::size_t target) const {
    const Vec3& x = particles_.position[target];
    Vec3 sum(0);
    for (std::size_t j = 0; j < particles_.size(); ++j) {
      Vec3 d = particles_.position[j] - x;
      d -= glm::round(d);
      const double r = glm::length(d);
      if (r == 0) continue;
      const double screen =
          std::erfc(kAlpha * r) + 2 * kAlpha * r / std::sqrt(kPi) * std::exp(-square(kAlpha * r));
      sum +=
          d * particles_.mass[j] * ((screen - 1) / (r * r * r) + std::pow(r * r + square(softening_), -1.5));
    }
    for (const Wave& wave : waves_)
      sum += wave.k * (wave.sin * std::cos(glm::dot(wave.k, x)) - wave.cos * std::sin(glm::dot(wave.k, x)));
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
  std::vector<Wave> waves_;
};

double quantile(std::vector<double> values, double part) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(part * static_cast<double>(values.size()))];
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

Particles on_x_axis(const std::vector<double>& places, const std::vector<double>& masses) {
  Particles particles;
  for (std::size_t i = 0; i < places.size(); ++i) particles.add(masses[i], {places[i], 0, 0}, Vec3(0));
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
  if (scene.periodic > 0) return {EwaldSum(scene, particles).acceleration(target), 0};
  glm::dvec4 sum(0);
  for (std::size_t j = 0; j < particles.size(); ++j) {
    if (j == target) continue;
    const Vec3 d = particles.position[j] - particles.position[target];
    const double r2 = glm::dot(d, d) + square(*scene.softening);
    const double pull = std::pow(r2, -(scene.power + 1) / 2);
    sum += particles.mass[j] *
           glm::dvec4(d * pull, scene.power == 1 ? std::log(r2) / 2 : r2 * pull / (1 - scene.power));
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
    const glm::dvec4 exact =
        ewald ? glm::dvec4(ewald->acceleration(i), forces[i].w) : exact_force(scene, particles, i);
    relative.push_back(glm::distance(Vec3(forces[i]), Vec3(exact)) / glm::length(Vec3(exact)));
    potential.push_back(std::abs(forces[i].w - exact.w));
  }
  return {quantile(relative, 0.5), quantile(relative, 0.99), quantile(potential, 0.5)};
}

}  // namespace sombrero::test
