#pragma once

// What the commands share: opening the scene, and checking outputs.

#include "cli/messages.h"
#include "cli/options.h"
#include "cli/schedule.h"
#include "engine/table_ending.h"
#include "io/safekeeping/output_lock.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/simulation.h"

namespace sombrero::cli {

/// The scene with the command line's settings on top.
Source open_scene(const Options& options);

/// As start_of(), and says what was assumed.
Snapshot start_and_tell(Source& input);

/// Fails early if `path` cannot be written, is the scene itself, or is another run's output. Does nothing if
/// it is empty. Other runs are kept off it for as long as the result lives.
io::OutputLock require_writable(const Options& options, const io::Path& path, std::string_view option);

/// Writes the file of --output, if there is one, and keeps what it held unless --overwrite is given.
void write_output(const Options& options, const std::function<void(io::OutputFile&)>& write);

/// Fails if `path` is one of an input's files.
void require_not_input(const std::vector<io::Path>& inputs, const io::Path& path, std::string_view option);

/// Throws InputError unless it is empty, or names a PNG or SVG file.
void check_plot_ending(const std::string& path);

}  // namespace sombrero::cli
