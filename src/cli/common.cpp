#include "cli/common.h"

#include "cli/progress_line.h"
#include "cli/schedule.h"
#include "io/crash_guard.h"
#include "io/hdf5/hdf5_snapshot.h"
#include "io/safekeeping/earlier_files.h"
#include "models/scene_edits.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::cli {
namespace {

Source open_guarded(const Options& options) {
  std::optional<io::CrashGuard> guard;
  std::error_code missing;
  if (!io::find_preset(options.scene) && std::filesystem::is_regular_file(options.scene, missing) &&
      io::is_hdf5(io::InputFile(options.scene)))
    guard.emplace(
        fmt::format("error: {}: it seems damaged: reading it crashed the HDF5 library\n", options.scene));
  return open_source(options.scene, options.columns);
}

/// Adds the note on a particle file's G, and returns the name of the work that starting takes.
const char* announce_start(Source& input) {
  if (!input.particles) return "building the scene";
  input.notes.push_back(fmt::format("G = {}; --G changes it", input.scene.gravity()));
  return "preparing the particles";
}

}  // namespace

Source open_scene(const Options& options) {
  Source input = open_guarded(options);
  const Scene opened = input.scene;
  for (const Override& given : options.overrides) {
    try {
      if (input.particles && given.key.starts_with("file."))
        throw InputError(
            "{} is a particle file already; to join it with others, list them as [[file]] in a scene file",
            options.scene);
      assign(input.scene, given.key, given.value);
    } catch (const InputError& error) {
      throw InputError("{}: {}", given.option, error.what());
    }
  }
  if (options.without_external) input.scene.external = nullptr;
  models::reconcile_edit(opened, input.scene);
  if (!input.scene.cosmology.spectrum.empty()) input.files.emplace_back(input.scene.cosmology.spectrum);
  for (const FilePart& part : input.particles ? std::vector<FilePart>() : input.scene.files)
    input.files.emplace_back(part.path);
  for (const std::string& path : {options.output, options.plot})
    io::require_not_input(input.files, path, "the output");
  return input;
}

Snapshot start_and_tell(Source& input) {
  ProgressLine line(announce_start(input));
  return start_and_say(input, say, line.progress());
}

Run start_run_and_tell(Source& input, StartOptions options) {
  ProgressLine line(announce_start(input));
  options.say = say;
  options.inspect = [&line, inspect = options.inspect](const Snapshot& start) {
    if (inspect) inspect(start);
    line.rename("finding forces");
  };
  return {input, options, line.progress()};
}

void check_start(Run& run) { run.check_start(ProgressLine("finding forces").progress()); }

void complete_and_tell(Run& run, const StepPlan& plan, StepObservers observers) {
  check_start(run);
  StepDisplay display(plan, run.simulation());
  observers.push_back(&display);
  run.complete(plan, std::move(observers), display.progress());
}

io::OutputLock require_writable(const Options& options, const io::Path& path, std::string_view option) {
  return path.empty() ? io::OutputLock() : io::reserve_output(path, {options.scene}, option);
}

void replace_output(const Options& options, const std::function<void()>& write) {
  const io::Notes notes = io::keeping_earlier({options.output}, options.saving.overwrite, [&] {
    write();
    return io::Notes();
  });
  for (const std::string& note : notes) say("note", note);
}

void write_output(const Options& options, const std::function<void(io::OutputFile&)>& write) {
  if (options.output.empty()) return;
  replace_output(options, [&] {
    io::OutputFile file(options.output);
    write(file);
    file.commit();
  });
}

void check_plot_ending(const std::string& path) {
  if (!path.empty() && io::ending_of(path) != ".png" && io::ending_of(path) != ".svg")
    throw InputError("--plot {}: end the name in .png or .svg", path);
}

}  // namespace sombrero::cli
