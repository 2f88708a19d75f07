#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace sombrero::platform {

int process_id();
/// True unless it is certain that no process has this id.
bool process_may_exist(int id);

/// Executes this program again in the same process, with one more environment variable.
/// Returns only on failure.
void restart_with_variable(char** argv, const char* name, const char* value);

/// A path that starts the running executable, even if its file has since been replaced.
std::string own_program();
/// Makes the system kill this process when the thread that started it ends, for any reason.
void end_with_parent();

/// Another program, fed through its standard input. Ctrl-C does not reach it, so it can finish its work.
class ChildProcess {
 public:
  /// Finds arguments[0] on the search path. Throws Failure if the system is out of resources.
  explicit ChildProcess(std::vector<std::string> arguments);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills the process, unless wait() was called.
  ~ChildProcess();

  /// False if there was no such program, and after wait().
  [[nodiscard]] bool is_started() const;
  /// Whether wait() would return at once.
  [[nodiscard]] bool has_ended() const;
  /// Writes to the process's standard input. Returns whether every byte was written.
  bool write(std::span<const std::uint8_t> bytes);
  /// Closes the process's input, waits for it to end, and returns whether its exit status was 0.
  bool wait();
  /// The start of the process's combined standard output and error.
  [[nodiscard]] std::string output(std::size_t max_bytes) const;

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace sombrero::platform
