#pragma once

#include <algorithm>

#include "sombrero/core/progress.h"

namespace sombrero::models {

/// Reports the progress of generating a scene. Work is counted in particles drawn.
class Workload {
 public:
  /// The approximate cost of solving one galaxy's equilibrium.
  static constexpr std::size_t kModel = 2'000'000;

  Workload(std::size_t total, Progress& progress) : total_(total), progress_(progress) { advance(0); }

  /// Throws Cancelled when asked to stop.
  void advance(std::size_t work) {
    done_ += work;
    progress_.report(std::min(static_cast<double>(done_) / static_cast<double>(total_), 1.0));
  }

  /// Calls `make(k)` for each k below `count`, on all threads. Each call draws `particles_each`.
  template <class Make>
  void draw(std::size_t count, std::size_t particles_each, const Make& make) {
    constexpr std::size_t kBatch = 1 << 17;
    for (std::size_t first = 0; first < count; first += kBatch) {
      const std::size_t end = std::min(first + kBatch, count);
#pragma omp parallel for
      for (std::size_t k = first; k < end; ++k) make(k);
      advance((end - first) * particles_each);
    }
  }

 private:
  std::size_t total_;
  std::size_t done_ = 0;
  Progress& progress_;
};

}  // namespace sombrero::models
