#include "cli/common.h"

#include "analysis/run_watch.h"
#include "cli/progress_line.h"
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
    require_not_input(input.files, path, "the output");
  return input;
}

Snapshot start_and_tell(Source& input) {
  if (input.particles) input.notes.push_back(fmt::format("G = {}; --G changes it", input.scene.gravity()));
  ProgressLine line(input.particles ? "preparing the particles" : "building the scene");
  return start_and_say(input, say, line.progress());
}

void require_not_input(const std::vector<io::Path>& inputs, const io::Path& path, std::string_view option) {
  std::error_code missing;
  for (const io::Path& input : inputs) {
    if (std::filesystem::equivalent(path, input, missing))
      throw InputError("{} {} would replace the input; choose another name", option, path.string());
  }
}

io::OutputLock require_writable(const Options& options, const io::Path& path, std::string_view option) {
  if (path.empty()) return {};
  require_not_input({options.scene}, path, option);
  io::OutputLock lock(path, option);
  io::remove_abandoned_drafts(path);
  if (std::error_code missing; !std::filesystem::is_fifo(path, missing)) const io::OutputFile trial(path);
  return lock;
}

void write_output(const Options& options, const std::function<void(io::OutputFile&)>& write) {
  if (options.output.empty()) return;
  const io::Notes notes = io::keeping_earlier({options.output}, options.overwrite, [&] {
    io::OutputFile file(options.output);
    write(file);
    file.commit();
    return io::Notes();
  });
  for (const std::string& note : notes) say("note", note);
}

void check_plot_ending(const std::string& path) {
  if (!path.empty() && io::ending_of(path) != ".png" && io::ending_of(path) != ".svg")
    throw InputError("--plot {}: end the name in .png or .svg", path);
}

}  // namespace sombrero::cli
