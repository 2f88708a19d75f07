#pragma once

// Keeping every other writer off the files of a live run.

#include <memory>
#include <vector>

#include "sombrero/io/files.h"

namespace sombrero::io {

/// Reserves one output for this thread, by a hidden file beside it. The thread may lock it again. The lock
/// dies with its process, so a file that a killed run leaves is in nobody's way. Pipes and devices are never
/// locked.
class OutputLock {
 public:
  OutputLock() = default;
  /// Throws InputError if another run has it. The message puts `option` before the path.
  explicit OutputLock(const Path& output, std::string_view option = "");
  /// The same for every snapshot stem_N.ending, where `base` is stem.ending.
  static OutputLock of_series(const Path& base, std::string_view option);

  /// Refuses this thread too from now on: for a file that stays open, and so must not be replaced.
  void seal();

  struct Held;

 private:
  std::shared_ptr<Held> held_;
};

/// Throws InputError if a live run has locked the file, or the series that it belongs to. OutputFile calls
/// it, so that no writer has to.
void require_unlocked(const Path& output, std::string_view option = "");

/// Throws InputError if the output is one of the inputs.
void require_not_input(const std::vector<Path>& inputs, const Path& output, std::string_view option);

/// Fails early if the output cannot be written, is an input, or is another run's. Other runs are kept off it
/// for as long as the result lives.
OutputLock reserve_output(const Path& output, const std::vector<Path>& inputs, std::string_view option);

}  // namespace sombrero::io
