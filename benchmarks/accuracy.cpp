#include "benchmarks.h"
#include "sombrero/engine/comparison.h"

namespace sombrero::benchmarks {
namespace {

std::string errors_of(const Sample& sample, Method method = Method::blur) {
  const Measurement result = compare_methods(sample.scene, sample.particles, {{{method, Device::cpu}}})[0];
  return fmt::format("{:.2f} / {:.1f}", 100 * result.error_median, 100 * result.error_p99);
}

void print_against_grid(Sample sample, int base) {
  fmt::print(
      "\n| Softening | Grid {0}, not refined | Grid {1}, not refined | Grid {2} | Grid {0} | Grid {1} | Grid "
      "{0}, refinement 4 |\n"
      "|---|---|---|---|---|---|---|\n",
      base, 2 * base, base / 2);
  for (const double softening : {1.0, 0.2, 0.05, 0.01, 0.002}) {
    sample.scene.softening = softening;
    fmt::print("| {} |", softening);
    for (const auto& [grid, refinement] :
         {std::pair(base, 0), {2 * base, 0}, {base / 2, 1}, {base, 1}, {2 * base, 1}, {base, 4}}) {
      sample.scene.grid = grid;
      sample.scene.refinement = refinement;
      fmt::print(" {} |", errors_of(sample));
    }
    fmt::print("\n");
  }
}

}  // namespace

bool blur_accuracy() {
  constexpr std::size_t kCount = 100'000;
  fmt::print("\nMedian / 99th percentile, %. Plummer sphere:\n");
  print_against_grid(plummer_sample(kCount), 64);
  fmt::print("\nFlat disc:\n");
  print_against_grid(disc_sample(kCount), 512);

  fmt::print("\n| Case | Error |\n|---|---|\n");
  for (const std::size_t count : {1000, 10'000})
    fmt::print("| Plummer sphere of {} particles | {} |\n", count, errors_of(plummer_sample(count)));
  for (const double power : {0.5, 1.0, 3.0}) {
    Sample sample = plummer_sample(kCount);
    sample.scene.power = power;
    fmt::print("| Power {} | {} |\n", power, errors_of(sample));
  }
  Sample boxed = plummer_sample(kCount);
  boxed.scene.periodic = 16;
  fmt::print("| Periodic box of side 16 | {} |\n", errors_of(boxed));
  for (Vec3& x : boxed.particles.position) x *= 1e4;  // folded so often that it is uniform
  fmt::print("| The same box filled at random | {} |\n", errors_of(boxed));
  fmt::print("| `blur-classic` | {} |\n", errors_of(plummer_sample(kCount), Method::blur_classic));
  return true;
}

}  // namespace sombrero::benchmarks
