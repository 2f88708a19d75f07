#include "sombrero/cli/common.h"

#include <csignal>

#include "sombrero/cli/progress_line.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/files.h"

namespace sombrero::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// A second signal ends the program at once.
void on_signal(int number) {
  interrupted = 1;
  std::signal(number, SIG_DFL);
}

}  // namespace

void say(std::string_view kind, std::string_view message) { fmt::print(stderr, "{}: {}\n", kind, message); }

Source open_scene(const Options& options) {
  Source source = open_source(options.scene, options.columns);
  for (const Override& given : options.overrides) {
    try {
      assign(source.scene, given.key, given.value);
    } catch (const InputError& error) {
      throw InputError("{}: {}", given.option, error.what());
    }
  }
  return source;
}

Snapshot start_and_tell(Source& source) {
  const Scene given = source.scene;
  if (source.particles) source.notes.push_back(fmt::format("G = {}; --G changes it", given.gravity()));
  Snapshot start = start_of(source);
  if (!given.softening)
    source.notes.push_back(fmt::format("softening = {}, fitted to the particles", *source.scene.softening));
  if (!given.dt) source.notes.push_back(fmt::format("dt = {}, fitted to the particles", *source.scene.dt));
  for (const std::string& note : std::exchange(source.notes, {})) say("note", note);
  return start;
}

void require_writable(const Options& options, const std::string& path, std::string_view option) {
  if (path.empty()) return;
  std::error_code missing;
  if (std::filesystem::equivalent(path, options.scene, missing)) {
    throw InputError("{} {} would replace the input; choose another name", option, path);
  }
  if (!std::filesystem::is_fifo(path, missing)) const io::OutputFile trial(path);
}

void warn_about(Simulation& simulation) {
  ProgressLine line("finding forces");
  const std::vector<std::string> warnings = simulation.warnings(line.progress());
  line.end();
  for (const std::string& warning : warnings) say("warning", warning);
}

Schedule::Schedule(const Options& options, const Simulation& simulation)
    : steps_(options.steps.value_or(0)), until_(options.until) {
  if (!until_) return;
  const double needed = (*until_ - simulation.time()) / *simulation.scene().dt;
  if (needed < 0) throw InputError("--until {} is before the scene's time, {}", *until_, simulation.time());
  if (needed > 9e15) throw InputError("--until {} would take {:.2g} steps; use a longer dt", *until_, needed);
  steps_ = static_cast<std::int64_t>(std::ceil(needed * (1 - 1e-12)));
}

void Schedule::follow(Simulation& simulation, const std::function<void(std::int64_t)>& after_step) const {
  ProgressLine line(fmt::format("running {} steps", steps_), steps_);
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, on_signal);
  for (std::int64_t done = 1; done <= steps_; ++done) {
    if (interrupted != 0)
      throw Failure("interrupted after {} steps, at time {:g}", done - 1, simulation.time());
    simulation.step(line.progress(),
                    until_ && done == steps_ ? std::optional(*until_ - simulation.time()) : std::nullopt);
    line.finish_part();
    if (after_step) after_step(done);
  }
  simulation.finish();
}

}  // namespace sombrero::cli
