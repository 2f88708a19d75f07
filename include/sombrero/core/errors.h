#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace sombrero {

/// An error in the user's input. The message says where it is and how to fix it. The program exits with 2.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// Any other failure: no display, a full disk, a diverged run. The program exits with 1.
class Failure : public std::runtime_error {
 public:
  template <class... Args>
  explicit Failure(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// The GPU was lost, ran out of memory, or reported an error, so nothing on it can be trusted.
class GpuFailure : public Failure {
 public:
  using Failure::Failure;
};

/// What to tell the user about any exception.
inline const char* message_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr
             ? "out of memory; use fewer particles or a smaller grid"
             : error.what();
}

}  // namespace sombrero
