#pragma once

#include <atomic>
#include <exception>

#include "numerics/force_setup.h"
#include "sombrero/core/progress.h"

namespace sombrero::orbits {

/// Hands out the rows of a task to its threads, and carries the first exception out of them.
class OrbitQueue {
 public:
  static constexpr std::size_t kRowsAtOnce = 32;

  OrbitQueue(std::size_t count, Progress& progress) : count_(count), progress_(progress) {}

  /// Empty when no rows are left.
  IndexRange take() {
    if (next_ >= count_) return {count_, count_};
    const std::size_t first = std::min(next_.fetch_add(kRowsAtOnce), count_);
    return {first, std::min(first + kRowsAtOnce, count_)};
  }

  /// Returns whether to go on. Throws Cancelled.
  bool report() {
    progress_.report(std::min(static_cast<double>(next_) / static_cast<double>(count_), 1.0));
    return !has_failed_;
  }

  void fail(std::exception_ptr failure) {
    if (!has_failed_.exchange(true)) failure_ = std::move(failure);
  }
  /// For after the threads have ended.
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::size_t count_;
  Progress& progress_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
};

}  // namespace sombrero::orbits
