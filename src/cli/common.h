#pragma once

// What the commands share: opening and starting the scene, and checking outputs.

#include "cli/messages.h"
#include "cli/options.h"
#include "engine/table_ending.h"
#include "io/safekeeping/output_lock.h"
#include "run/run.h"

namespace sombrero::cli {

/// The scene with the command line's settings on top.
Source open_scene(const Options& options);

/// As start_of(), and says what was assumed.
Snapshot start_and_tell(Source& input);
/// The same for a Run, whose checks will talk on standard error.
Run start_run_and_tell(Source& input, StartOptions options = {});
/// As Run::check_start(), with a progress line.
void check_start(Run& run);
/// As Run::complete(), with progress lines. A signal interrupts it.
void complete_and_tell(Run& run, const StepPlan& plan, StepObservers observers = {});

/// Fails early if `path` cannot be written, is the scene itself, or is another run's output. Does nothing if
/// it is empty. Other runs are kept off it for as long as the result lives.
io::OutputLock require_writable(const Options& options, const io::Path& path, std::string_view option);

/// Has `write` replace the file of --output, and keeps what it held unless --overwrite is given.
void replace_output(const Options& options, const std::function<void()>& write);
/// The same with the file opened. Does nothing without --output.
void write_output(const Options& options, const std::function<void(io::OutputFile&)>& write);

/// Throws InputError unless it is empty, or names a PNG or SVG file.
void check_plot_ending(const std::string& path);

}  // namespace sombrero::cli
