#pragma once

#include <array>
#include <csignal>
#include <string>

namespace sombrero::io {

/// The HDF5 library trusts a file's metadata, and some damage crashes it. While this exists, a crash prints
/// `message` and exits with 2, as other bad input does. It ends the whole process, so use it only before
/// there is anything to lose, and one at a time.
class CrashGuard {
 public:
  explicit CrashGuard(std::string message);
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
  ~CrashGuard();

 private:
  static constexpr std::array kSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
  std::string message_;
  std::array<struct sigaction, kSignals.size()> earlier_{};
};

}  // namespace sombrero::io
