#pragma once

namespace sombrero::cli {

/// Runs a command line. Returns 0 when done, 2 for bad input or usage, and 1 for any other failure.
int execute(int argc, const char* const* argv);

}  // namespace sombrero::cli
