#include "sombrero/cli/common.h"

#include <csignal>
#include <ctime>

#include "sombrero/cli/progress_line.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/method_choice.h"
#include "sombrero/io/crash_guard.h"
#include "sombrero/io/hdf5_snapshot.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::cli {
namespace {

std::atomic<std::int64_t> interrupted_at = 0;  // in nanoseconds of the system's steady clock; 0 for never

/// `timeout` and batch systems send their signal twice, so only Ctrl-C pressed again later gives up saving.
void on_signal(int number) {
  constexpr std::int64_t kSecond = 1'000'000'000;
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const std::int64_t now = clock.tv_sec * kSecond + clock.tv_nsec;
  std::int64_t first = 0;
  if (interrupted_at.compare_exchange_strong(first, now) || number != SIGINT || now - first < kSecond) return;
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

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

void say(std::string_view kind, std::string_view message) { fmt::print(stderr, "{}: {}\n", kind, message); }

Source open_scene(const Options& options) {
  Source source = open_guarded(options);
  for (const std::string& path : {options.output, options.plot})
    require_not_input(source.files, path, "the output");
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
  if (given.method == Method::automatic) source.notes.push_back(describe_choice(source.scene));
  for (const std::string& note : std::exchange(source.notes, {})) say("note", note);
  return start;
}

void require_not_input(const std::vector<io::Path>& inputs, const io::Path& path, std::string_view option) {
  std::error_code missing;
  for (const io::Path& input : inputs) {
    if (std::filesystem::equivalent(path, input, missing))
      throw InputError("{} {} would replace the input; choose another name", option, path.string());
  }
}

void require_writable(const Options& options, const std::string& path, std::string_view option) {
  if (path.empty()) return;
  require_not_input({options.scene}, path, option);
  io::remove_abandoned_drafts(path);
  if (std::error_code missing; !std::filesystem::is_fifo(path, missing)) const io::OutputFile trial(path);
}

void warn_about(Simulation& simulation) {
  ProgressLine line("finding forces");
  const std::vector<std::string> warnings = simulation.warnings(line.progress());
  line.end();
  for (const std::string& warning : warnings) say("warning", warning);
}

void catch_signals() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, on_signal);
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
}

Schedule::Schedule(const Options& options, const Simulation& simulation)
    : steps_(options.steps.value_or(0)), until_(options.until) {
  if (!until_) return;
  const double needed = (*until_ - simulation.time()) / *simulation.scene().dt;
  if (needed < 0) throw InputError("--until {} is before the scene's time, {}", *until_, simulation.time());
  if (needed > 9e15) throw InputError("--until {} would take {:.2g} steps; use a longer dt", *until_, needed);
  // A resumed run's clock has gathered rounding errors, which must not cost it one more step.
  steps_ = needed == 0 ? 0 : static_cast<std::int64_t>(std::max(1.0, std::ceil(needed * (1 - 1e-12) - 1e-6)));
}

void Schedule::follow(Simulation& simulation, const std::function<void(std::int64_t)>& after_step) const {
  ProgressLine line(fmt::format("running {} steps", steps_), steps_);
  catch_signals();
  for (std::int64_t done = 1; done <= steps_; ++done) {
    if (interrupted_at != 0)
      throw Interrupted("interrupted after {} steps, at time {:g}", done - 1, simulation.time());
    simulation.step(line.progress(),
                    until_ && done == steps_ ? std::optional(*until_ - simulation.time()) : std::nullopt);
    line.finish_part();
    if (after_step) after_step(done);
  }
  simulation.finish();
}

}  // namespace sombrero::cli
