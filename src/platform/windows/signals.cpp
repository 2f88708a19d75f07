#include "platform/signals.h"

#include <atomic>

#include "platform/windows/system.h"

namespace sombrero::platform {
namespace {

std::atomic<ULONGLONG> interrupted_at = 0;  // in milliseconds since the system started; 0 for never
std::atomic<bool> interrupt_can_be_forced = false;

/// Runs on a thread of its own. Returning FALSE ends the program.
BOOL WINAPI on_interrupt(DWORD event) {
  const ULONGLONG now = GetTickCount64();
  ULONGLONG first = 0;
  const bool is_first = interrupted_at.compare_exchange_strong(first, now);
  // When the console closes, returning ends the program. Blocking gives it a few seconds to save.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return is_first || !interrupt_can_be_forced || now - first < 1000 ? TRUE : FALSE;
}

LPTOP_LEVEL_EXCEPTION_FILTER earlier_crash_filter = nullptr;
std::string_view crash_message;
int crash_status = 0;

LONG WINAPI on_crash(EXCEPTION_POINTERS* /*crash*/) {
  DWORD written = 0;
  WriteFile(GetStdHandle(STD_ERROR_HANDLE), crash_message.data(), static_cast<DWORD>(crash_message.size()),
            &written, nullptr);
  TerminateProcess(GetCurrentProcess(), crash_status);
  return EXCEPTION_EXECUTE_HANDLER;
}

}  // namespace

void catch_interrupts(InterruptHandling handling) {
  interrupt_can_be_forced = handling.can_be_forced;
  SetConsoleCtrlHandler(on_interrupt, FALSE);  // so that it is listed once
  SetConsoleCtrlHandler(on_interrupt, TRUE);
}

bool was_interrupted() { return interrupted_at != 0; }

void survive_file_size_limit() {}

// On Windows, neither a broken pipe nor a closed stream ends the program.
void survive_closed_streams() {}

void exit_on_crash(std::string_view message, int status) {
  crash_message = message;
  crash_status = status;
  earlier_crash_filter = SetUnhandledExceptionFilter(on_crash);
}

void restore_crash_handling() { SetUnhandledExceptionFilter(earlier_crash_filter); }

}  // namespace sombrero::platform
