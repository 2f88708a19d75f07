#pragma once

#include <string>
#include <utility>

#include "platform/signals.h"

namespace sombrero::io {

/// The HDF5 library trusts a file's metadata, and some kinds of damage crash it. While this guard exists, a
/// crash prints `message` and exits with status 2, as other bad input does. That ends the whole process, so
/// use it only before there is any work to lose, and only one guard at a time. Later, use Hdf5Trials.
class CrashGuard {
 public:
  explicit CrashGuard(std::string message) : message_(std::move(message)) {
    platform::exit_on_crash(message_, 2);
  }
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
  ~CrashGuard() { platform::restore_crash_handling(); }

 private:
  std::string message_;
};

}  // namespace sombrero::io
