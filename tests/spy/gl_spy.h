#pragma once

// A library that intercepts a program's OpenGL calls, either linked or preloaded. It counts calls, and
// injects faults on demand:
//
//   GL_SPY_FAULT=KIND:N   from the Nth dispatch on. `drop` runs no more of them; `reset` reports a reset
//                         to the thread that dispatches, and `reset-all` to all; `hang` lets no fence
//                         signal; `error` raises one error; `wrong` doubles the arrays that are read back.
//                         `memory` counts allocations instead, and refuses them.
//   GL_SPY_RENDERER=NAME  renames the device, so that a software renderer looks like a GPU.
//   GL_SPY_REJECT=TEXT    fails to compile each shader that contains the text.
//   GL_SPY_MEMORY=MIB     reports that much video memory.
//   GL_SPY_CARDS=A;B      shows the device as several cards. Those whose names start with NVIDIA are CUDA's,
//                         unless GL_SPY_NO_CUDA is set. With GL_SPY_NO_OFFLOAD, no window can be opened on
//                         them. With GL_SPY_VERBOSE, the name of each card that is opened is printed.
//   GL_SPY_STRICT=SEED    unless the seed is 0: fills new buffers and textures with NaN; runs groups and
//                         invocations in a new order at each dispatch; makes sin and cos err by up to 2^-11;
//                         and reports an OpenGL error for float64, for a program beyond OpenGL 4.3's
//                         guaranteed limits, and for drawing into a sampled texture. The tests all run so.

#include <cstddef>

namespace gl_spy {

struct Counts {
  std::size_t dispatches = 0;
  std::size_t bytes_read = 0;
  std::size_t allocations = 0;  // of buffers
  std::size_t finishes = 0;
  std::size_t waits = 0;   // for fences that were made since the last counts were taken
  std::size_t stalls = 0;  // waits for fences with no dispatch behind them, which leave the device idle
};

/// Returns the counts since the last call.
Counts take_counts();

/// Makes the orders of execution that follow independent of the dispatches so far.
void restart_shuffling();

int open_headless_contexts();

/// This library's file, for LD_PRELOAD.
const char* path();

}  // namespace gl_spy
