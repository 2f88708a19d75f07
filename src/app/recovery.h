#pragma once

#include "app/runner.h"
#include "platform/files.h"

namespace sombrero::app {

/// Saves the run now and then in the user's state folder, and finds what a window that died has left there.
class Recovery {
 public:
  /// How the notice of a failed save begins.
  static constexpr std::string_view kNoCopy = "no copy could be kept against a crash";

  explicit Recovery(Runner& runner);
  Recovery(const Recovery&) = delete;
  Recovery& operator=(const Recovery&) = delete;
  ~Recovery();

  /// Once a frame. It saves a changed run twice a minute, or soon after a pause; a large one less often.
  void autosave(const Status& status, const View& view);
  void save_now(const View& view);
  /// For a window that was closed on purpose, once its runner has finished.
  void forget() const;
  [[nodiscard]] const io::Path& path() const { return path_; }

  /// The latest run that no living window owns.
  [[nodiscard]] const std::optional<io::Path>& orphan() const { return orphan_; }
  /// The name that its scene had. Empty if that was not kept.
  [[nodiscard]] const std::string& orphan_name() const { return orphan_name_; }
  /// Moves it out of the way of later offers, and returns where it is now.
  io::Path adopt_orphan();
  void discard_orphan();
  void ignore_orphan() { orphan_.reset(); }

 private:
  void find_orphan();

  Runner& runner_;
  io::Path path_;
  std::optional<platform::FileLock> lock_;  // on a file beside it for as long as this process lives
  std::optional<io::Path> orphan_;
  std::string orphan_name_;
  std::weak_ptr<DeviceArray> saved_positions_;
  Stopwatch since_saving_;
  std::shared_ptr<std::atomic<double>> cost_ = std::make_shared<std::atomic<double>>(0);  // seconds
};

}  // namespace sombrero::app
