#include <omp.h>

#include "benchmarks.h"
#include "sombrero/engine/comparison.h"

namespace sombrero::benchmarks {
namespace {

constexpr double kAccurateTheta = 0.6;

/// The Plummer sphere on which other codes were measured.
Sample peers_sample(std::size_t count, double theta = Scene().theta) {
  Sample sample = plummer_sample(count);
  sample.scene.softening = 0.01;
  sample.scene.theta = theta;
  return sample;
}

Measurement measure(const Sample& sample, Method method = Method::tree) {
  return compare_methods(sample.scene, sample.particles, {{{method, Device::cpu}}})[0];
}

/// Returns this evaluation's time.
double keep_fastest(double& fastest, Simulation& simulation) {
  const double seconds = simulation.time_forces();
  fastest = std::min(fastest, seconds);
  return seconds;
}

void print_against_theta(std::string_view name, Sample sample) {
  fmt::print("| {} |", name);
  for (const double theta : {1.0, 0.7, 0.5, 0.3}) {
    sample.scene.theta = theta;
    const Measurement tree = measure(sample);
    fmt::print(" {:.2g} / {:.2g} |", 100 * tree.error_median, 100 * tree.error_p99);
  }
  fmt::print("\n");
}

}  // namespace

/// The cases that are compared alternate, so that all run under the same machine load.
bool tree_speed() {
  constexpr std::size_t kForDirect = 65'536;
  const MemoryWatch memory;
  Simulation large = simulation_of(peers_sample(10 * kMillion), Method::tree);
  large.step();
  large.step();
  const double peak_bytes = memory.peak_added();

  Simulation direct = simulation_of(peers_sample(kForDirect), Method::direct);
  Simulation usual = simulation_of(peers_sample(kMillion), Method::tree);
  Simulation accurate = simulation_of(peers_sample(kMillion, kAccurateTheta), Method::tree);
  const int threads = omp_get_max_threads();
  struct {
    double direct = HUGE_VAL, usual = HUGE_VAL, accurate = HUGE_VAL, large = HUGE_VAL, alone = HUGE_VAL;
  } seconds;
  std::vector<double> gains;
  for (int round = 0; round < 21; ++round) {
    omp_set_num_threads(1);
    const double alone = keep_fastest(seconds.alone, usual);
    omp_set_num_threads(2);
    gains.push_back(alone / keep_fastest(seconds.usual, usual));
    keep_fastest(seconds.accurate, accurate);
    keep_fastest(seconds.direct, direct);
    if (round % 5 == 0) keep_fastest(seconds.large, large);
  }
  omp_set_num_threads(threads);
  seconds.direct *= square(static_cast<double>(kMillion) / kForDirect);

  Scorecard card;
  Scorecard::note("1M: direct, s (extrapolated)", seconds.direct);
  for (const auto& [theta, time, speed_up, error] :
       {std::tuple(Scene().theta, seconds.usual, 300, 0.5), {kAccurateTheta, seconds.accurate, 160, 0.13}}) {
    const std::string name = fmt::format("1M, theta {}: ", theta);
    Scorecard::note(name + "tree, s", time);
    card.at_least(name + "speed-up", seconds.direct / time, speed_up);
    card.at_most(name + "99th percentile, %", 100 * measure(peers_sample(kMillion, theta)).error_p99, error);
  }
  card.at_least("1M: two threads against one", seconds.alone / seconds.usual, 1.8);
  std::ranges::sort(gains);
  Scorecard::note("The same, as the median of back-to-back pairs", gains[gains.size() / 2]);
  Scorecard::note("10M: tree, s", seconds.large);
  card.at_most("10M: time against 1M", seconds.large / seconds.usual, 12);
  card.at_most("10M: peak bytes a particle while stepping", peak_bytes / (10 * kMillion), 200);
  return card.all_met();
}

bool time_against_error() {
  fmt::print("\n| Method | Setting | Seconds | 99th percentile |\n|---|---|---|---|\n");
  const auto print = [](const Sample& sample, Method method, const std::string& setting) {
    const Measurement result = measure(sample, method);
    fmt::print("| `{}` | {} | {:.3g} | {:.1e} |\n", name_of(method), setting, result.seconds,
               result.error_p99);
  };
  Sample sample = peers_sample(kMillion);
  print(sample, Method::direct, "extrapolated");
  for (const double refinement : {1, 4, 16}) {
    sample.scene.refinement = refinement;
    print(sample, Method::blur, fmt::format("refinement {}", refinement));
  }
  for (const double theta : {1.2, 1.0, 0.85, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2}) {
    sample.scene.theta = theta;
    print(sample, Method::tree, fmt::format("theta {}", theta));
  }
  return true;
}

bool tree_accuracy() {
  constexpr std::size_t kCount = 100'000;
  fmt::print(
      "\nMedian / 99th percentile, %.\n\n| Case | Theta 1 | 0.7 | 0.5 | 0.3 |\n|---|---|---|---|---|\n");
  Sample sphere = peers_sample(kCount);
  print_against_theta("Plummer sphere", sphere);
  for (const double softening : {0.0, 1.0}) {
    Sample sample = sphere;
    sample.scene.softening = softening;
    print_against_theta(fmt::format("Softening {}", softening), sample);
  }
  for (const double power : {0.5, 1.0, 3.0}) {
    Sample sample = sphere;
    sample.scene.power = power;
    print_against_theta(fmt::format("Power {}", power), sample);
  }
  Sample disc = disc_sample(kCount);
  disc.scene.softening = 0.01;
  print_against_theta("Flat disc, in 2D", disc);
  sphere.scene.periodic = 16;
  print_against_theta("Periodic box of side 16", sphere);
  for (Vec3& x : sphere.particles.position) x *= 1e4;  // wraps so many times that it is uniform
  print_against_theta("The same box filled at random", sphere);
  sphere.scene.softening = 0.5;
  print_against_theta("The same with softening 0.5", sphere);
  return true;
}

}  // namespace sombrero::benchmarks
