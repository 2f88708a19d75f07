#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "sombrero/io/files.h"

namespace sombrero::io {

/// The HDF5 library trusts a file's metadata, and some kinds of damage make it crash or loop forever. While
/// this object exists, a child process reads each HDF5 file first, so that such a file is reported as bad
/// input. That doubles the reading time. Create only one, and keep it for as long as any thread reads.
class Hdf5Trials {
 public:
  enum class Extent { header, whole };

  struct Rules {
    std::string program;                  // the executable to start, whose main() calls serve()
    std::function<void()> while_waiting;  // may throw, which ends the trial
    double patience = 10;                 // timeout in seconds, plus one per megabyte of the file
  };

  explicit Hdf5Trials(Rules rules);
  Hdf5Trials(const Hdf5Trials&) = delete;
  Hdf5Trials& operator=(const Hdf5Trials&) = delete;
  ~Hdf5Trials();

  /// Throws InputError unless the child process could read that much of the file.
  static void require_safe(const Path& path, Extent extent);
  /// If these are the arguments of such a child process, does its work and returns true.
  static bool serve(const std::vector<std::string_view>& arguments);

 private:
  Rules rules_;
};

}  // namespace sombrero::io
