#pragma once

// A library that intercepts a program's OpenGL calls, either linked or preloaded. It counts calls, and
// injects faults on demand:
//
//   GL_SPY_FAULT=KIND:N   from the Nth dispatch on. `drop` runs no more of them; `reset` reports a reset
//                         to the thread that dispatches, and `reset-all` to all; `hang` lets no fence
//                         signal; `error` raises one error; `wrong` doubles the arrays that are read back.
//                         `memory` counts allocations instead, and refuses them.
//   GL_SPY_RENDERER=NAME  renames the device, so that a software renderer looks like a GPU.

#include <cstddef>

namespace gl_spy {

struct Counts {
  std::size_t dispatches = 0;
  std::size_t bytes_read = 0;
  std::size_t allocations = 0;  // of buffers
  std::size_t finishes = 0;
};

/// Returns the counts since the last call.
Counts take_counts();

/// This library's file, for LD_PRELOAD.
const char* path();

}  // namespace gl_spy
