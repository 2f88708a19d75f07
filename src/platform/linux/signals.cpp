#include "platform/signals.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace sombrero::platform {
namespace {

std::atomic<std::int64_t> interrupted_at = 0;  // in nanoseconds of the system's steady clock; 0 for never
std::atomic<bool> interrupt_can_be_forced = false;

/// `timeout` and batch systems send their signal twice, so only Ctrl-C pressed again later forces the end.
void on_interrupt(int number) {
  constexpr std::int64_t kSecond = 1'000'000'000;
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const std::int64_t now = clock.tv_sec * kSecond + clock.tv_nsec;
  std::int64_t first = 0;
  if (interrupted_at.compare_exchange_strong(first, now)) return;
  if (!interrupt_can_be_forced || number != SIGINT || now - first < kSecond) return;
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

constexpr std::array kCrashSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
std::array<struct sigaction, kCrashSignals.size()> earlier_crash_actions{};
std::array<char, 1 << 16> crash_stack{};  // for the handler to run on after a stack overflow
stack_t earlier_crash_stack{};
std::string_view crash_message;
int crash_status = 0;

void on_crash(int /*number*/) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, crash_message.data(), crash_message.size());
  _exit(crash_status);
}

}  // namespace

void catch_interrupts(InterruptHandling handling) {
  interrupt_can_be_forced = handling.can_be_forced;
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, on_interrupt);
  if (handling.includes_hang_up && std::signal(SIGHUP, on_interrupt) == SIG_IGN)
    std::signal(SIGHUP, SIG_IGN);  // under nohup
}

bool was_interrupted() { return interrupted_at != 0; }

void survive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

void survive_closed_streams() {
  std::signal(SIGPIPE, [](int /*number*/) {});  // child processes would inherit SIG_IGN
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);  // takes the lowest free descriptor
  }
}

void exit_on_crash(std::string_view message, int status) {
  crash_message = message;
  crash_status = status;
  struct sigaction action {};
  action.sa_handler = on_crash;
  action.sa_flags = SA_ONSTACK;
  const stack_t stack{.ss_sp = crash_stack.data(), .ss_size = crash_stack.size()};
  sigaltstack(&stack, &earlier_crash_stack);
  for (std::size_t i = 0; i < kCrashSignals.size(); ++i)
    sigaction(kCrashSignals[i], &action, &earlier_crash_actions[i]);
}

void restore_crash_handling() {
  sigaltstack(&earlier_crash_stack, nullptr);
  for (std::size_t i = 0; i < kCrashSignals.size(); ++i)
    sigaction(kCrashSignals[i], &earlier_crash_actions[i], nullptr);
}

}  // namespace sombrero::platform
