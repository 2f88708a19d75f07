#include "cli/progress_line.h"

#include <fmt/format.h>

#include "cli/messages.h"
#include "platform/files.h"
#include "platform/signals.h"

namespace sombrero::cli {

ProgressLine::ProgressLine(std::string activity, std::int64_t parts)
    : activity_(std::move(activity)),
      parts_(std::max<std::int64_t>(parts, 1)),
      watcher_([this](const std::stop_token& stop) { watch(stop); }) {}

void ProgressLine::finish_part() {
  progress_.reset();
  finished_ += under_way_;
}

void ProgressLine::rename(std::string activity) {
  const std::scoped_lock lock(mutex_);
  activity_ = std::move(activity);
}

void ProgressLine::end() { watcher_ = std::jthread(); }

// A terminal gets one line that is rewritten; a log file gets a new line now and then.
void ProgressLine::watch(const std::stop_token& stop) {
  using std::chrono::milliseconds;
  const bool terminal = platform::is_terminal(stderr);
  const Stopwatch clock;
  std::unique_lock lock(mutex_);
  std::condition_variable_any sleeper;
  bool shown = false;
  double next_line = 1.5;
  int ticks_since_signal = 0;
  while (!sleeper.wait_for(lock, stop, milliseconds(250), [&] { return stop.stop_requested(); })) {
    if (gives_way_ && platform::was_interrupted() && ++ticks_since_signal > 4) progress_.cancel();
    if (clock.seconds() < next_line) continue;
    next_line = terminal ? 0 : clock.seconds() + 10;
    const double fraction =
        (static_cast<double>(finished_) + static_cast<double>(under_way_) * progress_.fraction()) /
        static_cast<double>(parts_);
    print_to_stderr(fmt::format("{}{}: {:.0f}% after {:.0f} s{}", terminal ? "\r" : "", activity_,
                                100 * fraction, clock.seconds(), terminal ? "\x1b[K" : "\n"));
    shown = true;
  }
  if (shown && terminal) print_to_stderr(kClearLine);
}

}  // namespace sombrero::cli
