#include "platform/processes.h"

#include <spawn.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "platform/files.h"
#include "sombrero/core/errors.h"

namespace sombrero::platform {

int process_id() { return getpid(); }

bool process_may_exist(int id) { return kill(id, 0) == 0 || errno != ESRCH; }

void restart_with_variable(char** argv, const char* name, const char* value) {
  setenv(name, value, 1);
  execv(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), argv);  // NOLINT(performance-no-int-to-ptr)
}

std::string own_program() { return "/proc/self/exe"; }

void end_with_parent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

struct ChildProcess::Handles {
  pid_t process = 0;
  int input = -1;  // a socket: unlike a pipe, it can report a dead reader without a signal
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> output{std::tmpfile(), std::fclose};
};

ChildProcess::ChildProcess(std::vector<std::string> arguments) : handles_(std::make_unique<Handles>()) {
  std::array<int, 2> ends{};
  if (!handles_->output || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Failure("{} cannot be started: {}", arguments.front(), std::strerror(errno));
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, fileno(handles_->output.get()), stream);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);  // Ctrl-C goes to the terminal's group
  const bool started =
      posix_spawnp(&handles_->process, argv[0], &actions, &attributes, argv.data(), environ) == 0;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  handles_->input = ends[0];
  if (started) return;
  handles_->process = 0;
  close(handles_->input);
}

ChildProcess::~ChildProcess() {
  if (!is_started()) return;
  kill(handles_->process, SIGKILL);
  wait();
}

bool ChildProcess::is_started() const { return handles_->process != 0; }

bool ChildProcess::has_ended() const {
  siginfo_t info{};
  return !is_started() || waitid(P_PID, handles_->process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

bool ChildProcess::write(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = is_started() ? send(handles_->input, bytes.data(), bytes.size(), MSG_NOSIGNAL) : 0;
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    bytes = bytes.subspan(std::max<ssize_t>(count, 0));
  }
  return true;
}

bool ChildProcess::wait() {
  if (!is_started()) return false;
  close(handles_->input);
  int status = -1;
  while (waitpid(handles_->process, &status, 0) < 0 && errno == EINTR) {
  }
  handles_->process = 0;
  return status == 0;
}

std::string ChildProcess::output(std::size_t max_bytes) const {
  std::string text(max_bytes, '\0');
  text.resize(std::max<std::int64_t>(read_at(handles_->output.get(), 0, text), 0));
  return text;
}

}  // namespace sombrero::platform
