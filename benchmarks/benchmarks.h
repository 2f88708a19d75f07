#pragma once

// Each group prints Markdown for docs/, and returns whether its targets were met.

#include "sombrero/engine/simulation.h"

namespace sombrero::benchmarks {

bool direct_speed();
bool blur_speed();
bool blur_against_tree();
bool tree_speed();
bool time_against_error();
bool gpu_traffic();
bool gpu_speed();
bool large_gpu_speed();
bool generation_speed();
bool drawing_speed();
bool reading_speed();
bool measuring_speed();
bool blur_accuracy();
bool tree_accuracy();
bool validation();
bool step_speed();
bool orbit_speed();
bool live_halo();
bool friction();
bool core_collapse();
bool few_bodies();
bool encounter_speed();
bool gas_speed();
bool gas_validation();
bool star_formation();
bool cosmology();

/// Measures float32 operations per second from fused multiply-adds alone, on all OpenMP threads.
double measure_fma_peak();

template <class Work>
double fastest(int repeats, Work&& work) {
  double seconds = HUGE_VAL;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const Stopwatch watch;
    work();
    seconds = std::min(seconds, watch.seconds());
  }
  return seconds;
}

struct Sample {
  Scene scene;
  Particles particles;
};

/// A Plummer sphere with G = M = a = 1, cut at r = 30, with softening 0.05, in random order and at rest.
Sample plummer_sample(std::size_t count);
/// A 2D exponential disc of unit mass and scale length, cut at r = 8; otherwise like plummer_sample().
Sample disc_sample(std::size_t count);

inline constexpr std::size_t kMillion = 1'000'000;

Simulation simulation_of(Sample sample, Method method, Device device = Device::cpu);

/// Measures the peak increase of resident memory since construction, regardless of earlier groups. Only one
/// may be in use at a time.
class MemoryWatch {
 public:
  MemoryWatch();
  [[nodiscard]] double peak_added() const;

 private:
  double before_;
};

/// Rows of measured figures beside their targets.
class Scorecard {
 public:
  Scorecard();
  void at_least(std::string_view what, double measured, double target);
  void at_most(std::string_view what, double measured, double target);
  static void note(std::string_view what, double measured);
  [[nodiscard]] bool all_met() const { return all_met_; }

 private:
  void add(std::string_view what, double measured, std::string_view bound, double target, bool met);
  bool all_met_ = true;
};

}  // namespace sombrero::benchmarks
