#pragma once

// What the program does when it is told to stop, or crashes.

#include <string_view>

namespace sombrero::platform {

struct InterruptHandling {
  bool includes_hang_up = false;  // also catch SIGHUP, unless it is ignored, as under nohup
  bool can_be_forced = false;     // a second Ctrl-C, at least a second later, ends the program at once
};

/// From now on Ctrl-C and a request to terminate only make was_interrupted() true.
void catch_interrupts(InterruptHandling handling);
bool was_interrupted();

/// Makes a write beyond the file size limit fail, as on a full disk, instead of ending the program.
void survive_file_size_limit();

/// Makes a write to a broken pipe fail with EPIPE, instead of ending the program. Also opens any closed
/// standard stream on /dev/null, so that the next file to be opened does not take its descriptor.
void survive_closed_streams();

/// From now on a crash prints `message`, which must stay alive, and exits with `status`. Calls do not nest.
void exit_on_crash(std::string_view message, int status);
/// Undoes exit_on_crash().
void restore_crash_handling();

}  // namespace sombrero::platform
