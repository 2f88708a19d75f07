#include <malloc.h>

#include <fstream>

#include "benchmarks.h"
#include "sombrero/core/random.h"

namespace sombrero::benchmarks {
namespace {

/// Reads a value from /proc/self/status, such as VmRSS, in bytes.
double status_bytes(std::string_view key) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (double kibibytes = 0; word.starts_with(key) && status >> kibibytes) return 1024 * kibibytes;
  }
  throw Failure("/proc/self/status has no {}", key);
}

template <class Radius>
Sample sample_of(std::size_t count, int dimensions, double cut, Radius&& draw_radius) {
  Sample sample{{.units = UnitSystem::n_body,
                 .dimensions = dimensions,
                 .device = Device::cpu,
                 .dt = 0.01,
                 .softening = 0.05}};
  sample.particles.resize(count);
  Random random(1);
  for (std::size_t i = 0; i < count; ++i) {
    double radius = draw_radius(random);
    while (radius > cut) radius = draw_radius(random);
    sample.particles.mass[i] = 1 / static_cast<double>(count);
    sample.particles.position[i] = radius * random.direction(dimensions);
  }
  return sample;
}

}  // namespace

Sample plummer_sample(std::size_t count) {
  return sample_of(count, 3, 30,
                   [](Random& random) { return 1 / std::sqrt(std::pow(random.uniform(), -2.0 / 3) - 1); });
}

Sample disc_sample(std::size_t count) {
  return sample_of(count, 2, 8,
                   [](Random& random) { return -std::log(random.uniform() * random.uniform()); });
}

Simulation simulation_of(Sample sample, Method method, Device device) {
  sample.scene.method = method;
  sample.scene.device = device;
  return {sample.scene, Snapshot{std::move(sample.particles)}};
}

MemoryWatch::MemoryWatch() {
  malloc_trim(0);
  if (!(std::ofstream("/proc/self/clear_refs") << "5").flush())
    throw Failure("the peak of memory cannot be reset");
  before_ = status_bytes("VmRSS");
}

double MemoryWatch::peak_added() const { return status_bytes("VmHWM") - before_; }

Scorecard::Scorecard() { fmt::print("\n| | Measured | Target |\n|---|---|---|\n"); }

void Scorecard::at_least(std::string_view what, double measured, double target) {
  add(what, measured, "at least", target, measured >= target);
}

void Scorecard::at_most(std::string_view what, double measured, double target) {
  add(what, measured, "at most", target, measured <= target);
}

void Scorecard::note(std::string_view what, double measured) {
  fmt::print("| {} | {:.4g} | |\n", what, measured);
}

void Scorecard::add(std::string_view what, double measured, std::string_view bound, double target, bool met) {
  fmt::print("| {} | {:.4g} | {} {:g}{} |\n", what, measured, bound, target, met ? "" : ": MISSED");
  all_met_ = all_met_ && met;
}

}  // namespace sombrero::benchmarks
