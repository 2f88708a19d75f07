#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "sombrero/core/progress.h"

namespace sombrero::cli {

/// Shows on standard error how far some work has come, once it has taken over a second.
class ProgressLine {
 public:
  /// The work has `parts` equal parts, and progress() follows the present one.
  explicit ProgressLine(std::string activity, std::int64_t parts = 1);
  ~ProgressLine() { end(); }

  Progress& progress() { return progress_; }
  /// From now on, progress() and finish_part() cover this many parts together.
  void begin_parts(std::int64_t count) { under_way_ = count; }
  void finish_part();
  /// For the next stage of the same work.
  void rename(std::string activity);
  void end();
  /// From now on a signal that is caught cancels progress(), unless the work ends within a second.
  void give_way_to_signals() { gives_way_ = true; }

 private:
  void watch(const std::stop_token& stop);

  std::mutex mutex_;  // guards activity_
  std::string activity_;
  std::int64_t parts_;
  std::atomic<std::int64_t> finished_ = 0, under_way_ = 1;
  std::atomic<bool> gives_way_ = false;
  Progress progress_;
  std::jthread watcher_;
};

}  // namespace sombrero::cli
