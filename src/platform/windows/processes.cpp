#include "platform/processes.h"

#include <array>
#include <cstdlib>
#include <filesystem>

#include "platform/windows/system.h"
#include "sombrero/core/errors.h"

namespace sombrero::platform {
namespace {

constexpr DWORD kLongestPath = 32768;

/// Quotes by the C runtime's rules for command lines: backslashes are doubled only before a quotation mark.
std::string quoted_argument(std::string_view text) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char c : text) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + '"';
}

/// Searches this program's folder and PATH, but never the current folder. Returns "" if nothing is found.
std::string find_program(const std::string& name) {
  const char* const path = std::getenv("PATH");
  const std::string folders =
      std::filesystem::path(own_program()).parent_path().string() + ';' + (path != nullptr ? path : "");
  std::string found(kLongestPath, '\0');
  found.resize(SearchPathA(folders.c_str(), name.c_str(), ".exe", kLongestPath, found.data(), nullptr));
  return found;
}

OwnedHandle inheritable_temporary_file() {
  std::array<wchar_t, MAX_PATH> name{};
  GetTempFileNameW(std::filesystem::temp_directory_path().c_str(), L"som", 0, name.data());
  SECURITY_ATTRIBUTES inheritable{sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE};
  return owned(CreateFileW(name.data(), GENERIC_READ | GENERIC_WRITE, kShareAll, &inheritable, CREATE_ALWAYS,
                           FILE_FLAG_DELETE_ON_CLOSE, nullptr));
}

}  // namespace

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

bool process_may_exist(int id) {
  const OwnedHandle process = owned(OpenProcess(SYNCHRONIZE, FALSE, id));
  return process ? WaitForSingleObject(process.get(), 0) == WAIT_TIMEOUT
                 : GetLastError() != ERROR_INVALID_PARAMETER;
}

// Windows has no exec() that keeps the process.
void restart_with_variable(char** /*argv*/, const char* /*name*/, const char* /*value*/) {}

std::string own_program() {
  std::string path(kLongestPath, '\0');
  path.resize(GetModuleFileNameA(nullptr, path.data(), kLongestPath));
  return path;
}

void end_with_parent() {}  // the parent's job object does this

struct ChildProcess::Handles {
  OwnedHandle job = owned(CreateJobObjectW(nullptr, nullptr));  // closing it kills the process
  OwnedHandle output = inheritable_temporary_file();
  OwnedHandle process, input;
};

ChildProcess::ChildProcess(std::vector<std::string> arguments) : handles_(std::make_unique<Handles>()) {
  const std::string program = find_program(arguments.front());
  if (program.empty()) return;
  HANDLE reading = nullptr, writing = nullptr;
  if (!handles_->output || !handles_->job || CreatePipe(&reading, &writing, nullptr, 1 << 20) == 0)
    throw Failure("{} cannot be started: {}", arguments.front(),
                  std::system_category().message(static_cast<int>(GetLastError())));
  const OwnedHandle child_input = owned(reading);
  handles_->input = owned(writing);
  SetHandleInformation(reading, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(handles_->job.get(), JobObjectExtendedLimitInformation, &limits, sizeof(limits));

  std::string line;
  for (const std::string& argument : arguments) line += quoted_argument(argument) + ' ';
  STARTUPINFOA start{.cb = sizeof(STARTUPINFOA),
                     .dwFlags = STARTF_USESTDHANDLES,
                     .hStdInput = reading,
                     .hStdOutput = handles_->output.get(),
                     .hStdError = handles_->output.get()};
  PROCESS_INFORMATION started{};
  // The child gets its own hidden console, so Ctrl-C does not reach it.
  if (CreateProcessA(program.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_NO_WINDOW, nullptr, nullptr,
                     &start, &started) == 0)
    return;
  CloseHandle(started.hThread);
  handles_->process = owned(started.hProcess);
  AssignProcessToJobObject(handles_->job.get(), started.hProcess);
}

ChildProcess::~ChildProcess() {
  if (!is_started()) return;
  TerminateProcess(handles_->process.get(), 1);
  wait();
}

bool ChildProcess::is_started() const { return handles_->process != nullptr; }

bool ChildProcess::has_ended() const {
  return !is_started() || WaitForSingleObject(handles_->process.get(), 0) != WAIT_TIMEOUT;
}

bool ChildProcess::write(std::span<const std::uint8_t> bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
    const auto chunk = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 30));
    if (!is_started() || WriteFile(handles_->input.get(), bytes.data(), chunk, &count, nullptr) == 0)
      return false;
  }
  return true;
}

bool ChildProcess::wait() {
  const OwnedHandle process = std::move(handles_->process);
  handles_->input = nullptr;
  DWORD status = 1;
  return process && WaitForSingleObject(process.get(), INFINITE) == WAIT_OBJECT_0 &&
         GetExitCodeProcess(process.get(), &status) != 0 && status == 0;
}

std::string ChildProcess::output(std::size_t max_bytes) const {
  std::string text(max_bytes, '\0');
  OVERLAPPED start{};
  DWORD count = 0;
  ReadFile(handles_->output.get(), text.data(), static_cast<DWORD>(max_bytes), &count, &start);
  text.resize(count);
  return text;
}

}  // namespace sombrero::platform
