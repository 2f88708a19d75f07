#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <utility>

namespace sombrero {

struct Cancelled : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// Reports the progress of a long task to another thread, which may cancel it.
class Progress {
 public:
  Progress() = default;
  /// For an observer without its own thread. `listener` is called at each report, from any of the task's
  /// threads, and an exception from it ends the task.
  explicit Progress(std::function<void()> listener) : listener_(std::move(listener)) {}

  /// Called by the task. Throws Cancelled after cancel().
  void report(double fraction) {
    fraction_ = fraction;
    if (listener_) listener_();
    if (cancelled_) throw Cancelled();
  }
  [[nodiscard]] double fraction() const { return fraction_; }
  void cancel() { cancelled_ = true; }
  void reset() {
    cancelled_ = false;
    fraction_ = 0;
  }

  /// For callers that do not need progress reports.
  static Progress& unwatched() {
    static Progress progress;
    return progress;
  }

 private:
  std::atomic<double> fraction_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::function<void()> listener_;
};

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace sombrero
