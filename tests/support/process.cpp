#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "sombrero/core/errors.h"
#include "sombrero/core/progress.h"
#include "sombrero/io/files.h"

namespace sombrero::test {

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "sombrero-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw Failure("no scratch folder could be made");
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view text) const {
  std::ofstream(path(name), std::ios::binary) << text;
  return path(name);
}

Process::Process(const std::vector<std::string>& words) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = const_cast<char*>(words[i].c_str());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, scratch_.write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, scratch_.write("err", "").c_str(), O_WRONLY, 0);
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Failure("{} could not be started; ./check installs what the tests need", words[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  signal(SIGTERM);
  waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const { kill(id_, number); }

Outcome Process::peek() const {
  return {-1, io::read_file(scratch_.path("out")), io::read_file(scratch_.path("err"))};
}

Outcome Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  Outcome outcome = peek();
  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return outcome;
}

std::string sombrero_path() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("sombrero");
}

bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch watch; watch.seconds() < 120;
       std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    if (condition()) return true;
  }
  return false;
}

}  // namespace sombrero::test
