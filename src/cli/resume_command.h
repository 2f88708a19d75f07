#pragma once

#include "cli/options.h"

namespace sombrero::cli {

/// The `run` command for these options, as it would be typed into a POSIX shell. It leaves out the scene's
/// settings, which a saved run holds.
std::string resume_command(const Options& options);

}  // namespace sombrero::cli
