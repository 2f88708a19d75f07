#pragma once

#include <optional>
#include <utility>

#include "analysis/throttle.h"
#include "engine/timeline.h"
#include "studio/playlist.h"

namespace sombrero::studio {

/// The states that can be shown without simulating, and the present place among them: those kept from this
/// run, or the files of a numbered series.
class Playback {
 public:
  Playback(const Source& input, std::size_t timeline_bytes) : playlist_(input), timeline_(timeline_bytes) {}

  /// While files are played, the place in their series.
  [[nodiscard]] std::int64_t steps() const { return steps_; }
  void set_steps(std::int64_t steps) { steps_ = steps; }

  [[nodiscard]] const Timeline& timeline() const { return timeline_; }
  void set_budget(std::size_t bytes) { timeline_.set_budget(bytes); }
  /// Keeps the present state, if it has changed.
  void keep(Simulation& simulation, const std::shared_ptr<const RemovedDarkMatter>& removed, bool throttled);
  /// The present state is about to change, so files stop playing and the timeline drops the states after it.
  void branch();

  [[nodiscard]] const Playlist& playlist() const { return playlist_; }
  [[nodiscard]] bool plays_files() const { return plays_files_; }
  void start_files() { plays_files_ = true; }
  /// The file on show becomes step 0 of a run.
  void stop_files();
  /// Whether that file follows the one being played.
  [[nodiscard]] bool is_next_file(std::size_t index) const {
    return plays_files_ && std::cmp_equal(index, steps_ + 1);
  }
  /// Drops the kept states, since they belong to the previous file.
  void go_to_file(std::size_t index);

 private:
  Playlist playlist_;
  bool plays_files_ = false;
  std::int64_t steps_ = 0;
  Timeline timeline_;
  Throttle keeping_{0.02, 0.25};
};

}  // namespace sombrero::studio
