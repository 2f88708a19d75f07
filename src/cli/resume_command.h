#pragma once

#include "cli/options.h"
#include "sombrero/engine/run.h"

namespace sombrero::cli {

/// The `run` command for these options, but from that saved run and with those outputs, as it would be typed
/// into a POSIX shell. It leaves out the scene's settings, which a saved run holds.
std::string resume_command(const Options& options, const io::Path& saved_run, const OutputSettings& outputs);

}  // namespace sombrero::cli
