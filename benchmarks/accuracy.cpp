#include "benchmarks.h"
#include "sombrero/core/random.h"
#include "sombrero/engine/comparison.h"

namespace sombrero::benchmarks {
namespace {

constexpr std::size_t kCaseParticles = 100'000;

Measurement measured(const Sample& sample, Method method = Method::blur) {
  return compare_methods(sample.scene, sample.particles, {{{method, Device::cpu}}})[0];
}

std::string errors_of(const Measurement& result) {
  return fmt::format("{:.2f} / {:.1f}", 100 * result.error_median, 100 * result.error_p99);
}

Sample with(Sample sample, double softening, double power = 2, double periodic = 0) {
  sample.scene.softening = softening;
  sample.scene.power = power;
  sample.scene.periodic = periodic;
  return sample;
}

/// Every second particle gets this softening.
Sample with_soft_half(Sample sample, double softening) {
  sample.scene.softenings[static_cast<std::size_t>(Component::halo)] = softening;
  for (std::size_t i = 0; i < sample.particles.size(); ++i)
    sample.particles.component[i] = i % 2 == 0 ? Component::halo : Component::disc;
  return sample;
}

template <class PositionOf>
Sample rearranged(Sample sample, PositionOf&& position_of) {
  Random random(2);
  for (std::size_t i = 0; i < sample.particles.size(); ++i)
    sample.particles.position[i] = position_of(i, sample.particles.position[i], random);
  return sample;
}

std::vector<std::pair<std::string, Sample>> hard_cases() {
  const Sample sphere = plummer_sample(kCaseParticles);
  const Sample disc = disc_sample(kCaseParticles);
  const std::vector<Vec3>& original = sphere.particles.position;
  const Sample uniform = rearranged(sphere, [](std::size_t, const Vec3&, Random& random) {
    return Vec3{random.uniform(), random.uniform(), random.uniform()};
  });
  constexpr std::size_t kSide = 46;
  const Sample lattice =
      rearranged(plummer_sample(kSide * kSide * kSide), [](std::size_t i, const Vec3&, Random&) {
        const Vec3 x = Vec3(i % kSide, i / kSide % kSide, i / kSide / kSide) / double{kSide};
        return x + 0.003 * Vec3(std::sin(2 * kPi * x.x + 1), std::sin(4 * kPi * x.y + 1),
                                std::sin(2 * kPi * x.z + 1));
      });
  Sample sheet = disc;
  sheet.scene.dimensions = 3;
  const auto in_sphere = [&](auto position_of) {
    return rearranged(sphere, [&](std::size_t i, const Vec3& x, Random&) { return position_of(i, x); });
  };
  return {{"Plummer sphere, softening 1", with(sphere, 1)},
          {"Softening 0.05", with(sphere, 0.05)},
          {"Softening 0.002", with(sphere, 0.002)},
          {"No softening", with(sphere, 0)},
          {"Softenings 0.05 and 0.25, mixed", with_soft_half(with(sphere, 0.05), 0.25)},
          {"Power 0.5", with(sphere, 0.05, 0.5)},
          {"Power 1", with(sphere, 0.05, 1)},
          {"Power 3", with(sphere, 0.05, 3)},
          {"1,000 particles", plummer_sample(1000)},
          {"Half of them binaries 0.001 apart, no softening",
           with(in_sphere([&](std::size_t i, const Vec3& x) {
                  return i % 4 == 0 ? original[i + 1] + Vec3(1e-3, 0, 0) : x;
                }),
                0)},
          {"A fifth in 200 clumps smaller than the softening", in_sphere([&](std::size_t i, const Vec3& x) {
             return i % 5 == 0 ? original[i % 1000 + 1] + 0.02 * x : x;
           })},
          {"Two spheres a million times apart in size, no softening",
           with(in_sphere([](std::size_t i, const Vec3& x) { return i % 5 < 3 ? 1e-6 * x : x + 3.0; }), 0)},
          {"Flat disc in 3D, softening 0.01", with(sheet, 0.01)},
          {"Flat disc in 2D, softening 0.05", disc},
          {"The same, softening 0.002", with(disc, 0.002)},
          {"Periodic box filled at random, softening 0.001", with(uniform, 0.001, 2, 1)},
          {"Periodic lattice, rippled by 0.3% of the box", with(lattice, 0.001, 2, 1)}};
}

/// The force of one point mass on massless particles far enough away to need no close pairs. The blur taps
/// were fitted to this case.
Measurement one_point() {
  Sample sample = plummer_sample(kCaseParticles);
  std::ranges::fill(sample.particles.mass, 0);
  constexpr std::size_t kSources = 100;  // too many to be heavy bodies
  for (std::size_t i = 0; i < kSources; ++i) {
    sample.particles.mass[i] = 0.01;
    sample.particles.position[i] = {0.31, 0.17, 0.23};
  }
  return measured(with(sample, 0.001));
}

}  // namespace

bool blur_accuracy() {
  bool met = true;
  fmt::print(
      "\nMedian / 99th percentile, %.\n\n| Case | Blur | Without close pairs | Blur's time over the tree's "
      "|\n|---|---|---|---|\n");
  for (auto& [name, sample] : hard_cases()) {
    const Measurement whole = measured(sample);
    const double ratio = whole.seconds / measured(sample, Method::tree).seconds;
    sample.scene.close_pairs = false;
    fmt::print("| {} | {} | {} | {:.1f} |\n", name, errors_of(whole), errors_of(measured(sample)), ratio);
    met = met && whole.error_median <= 0.01 && whole.error_p99 <= 0.05;
  }
  fmt::print("\nThe acceleration from one point: {}\n", errors_of(one_point()));
  fmt::print("`blur-classic`, Plummer sphere: {}\n",
             errors_of(measured(plummer_sample(kCaseParticles), Method::blur_classic)));
  return met;
}

}  // namespace sombrero::benchmarks
