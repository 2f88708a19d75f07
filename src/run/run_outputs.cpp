#include "run/run_outputs.h"

#include <fmt/ranges.h>

#include <cerrno>
#include <cstring>
#include <typeinfo>

#include "engine/series.h"
#include "engine/table_ending.h"
#include "io/links.h"
#include "io/safekeeping/fingerprint.h"
#include "io/safekeeping/snapshot_names.h"
#include "platform/files.h"
#include "run/earlier_run.h"
#include "scene/solver_state.h"
#include "scene/sun_frame.h"

namespace sombrero {
namespace {

/// Whether `path` is one of the snapshots that `base` names, from number `first` on.
bool is_snapshot(const io::Path& path, const io::Path& base, std::int64_t first) {
  const std::int64_t number = io::snapshot_number(io::resolved(path), base).value_or(-1);
  return number >= first && io::resolved(numbered_path(base, number)) == io::resolved(path);
}

/// Fails if the disk, a quota or a limit leaves less than such a file needs at the very least.
void require_room(const io::Path& path, std::size_t particles) {
  if (path.empty() || platform::is_stream(path)) return;
  const io::FileFormat format = format_for_saving(path);
  const std::size_t bytes =
      particles * (format == io::FileFormat::hdf5 ? 80 : (format == io::FileFormat::table ? 12 : 28));
  const io::OutputFile trial(path);
  if (!platform::has_room(trial.draft(), bytes))
    throw Failure("{}: cannot be written: {}; it needs over {} bytes", path.string(), std::strerror(errno),
                  bytes);
}

}  // namespace

RunOutputs::RunOutputs(OutputSettings settings, const Source& source, OutputMessages messages)
    : settings_(std::move(settings)), messages_(std::move(messages)), inputs_(source.files) {
  check_settings();
  if (settings_.sky) check_sky(source.scene);
  lock_files(source.particles ? source.particles->solver.get() : nullptr);
  require_table_ending(settings_.log.string());
}

std::string RunOutputs::name_for(std::string_view setting) const {
  if (!messages_.names_options) return std::string(setting);
  std::string option = fmt::format("--{}", setting);
  std::ranges::replace(option, '_', '-');
  return option;
}

void RunOutputs::check_settings() const {
  const auto require_positive = [&](std::string_view setting, const auto& value) {
    if (value && !(*value > 0)) throw InputError("{} must be above 0, not {}", name_for(setting), *value);
  };
  require_positive("log_every", settings_.log_every);
  require_positive("snapshot_every", settings_.snapshot_every);
  require_positive("snapshot_interval", settings_.snapshot_interval);
  require_positive("checkpoint_every", settings_.checkpoint_every);
  if (!settings_.checkpoint.empty() && io::format_named_by(settings_.checkpoint) != io::FileFormat::hdf5)
    throw InputError("{} {}: only HDF5 holds a whole run, so end the name in .hdf5", name_for("checkpoint"),
                     settings_.checkpoint.string());
  if (settings_.snapshots.empty()) return;
  if (!settings_.snapshot_every && !settings_.snapshot_interval)
    throw InputError("{} needs {} N or {} T", name_for("snapshots"), name_for("snapshot_every"),
                     name_for("snapshot_interval"));
  if (!io::format_named_by(settings_.snapshots))
    throw InputError("{} {}: end the name in .hdf5, .gadget, .tipsy or .csv, as in out/snap.hdf5",
                     name_for("snapshots"), settings_.snapshots.string());
}

// One of the two may be in another format, so that a run can write tables and also a saved run.
void RunOutputs::check_sky(const Scene& scene) const {
  const bool has_tables = io::format_named_by(settings_.snapshots) == io::FileFormat::table;
  const io::Path& path = has_tables || settings_.output.empty() ? settings_.snapshots : settings_.output;
  if (path.empty())
    throw InputError("{} needs a table to write: give {} or {} a name that ends in .csv", name_for("sky"),
                     name_for("output"), name_for("snapshots"));
  io::require_sky_columns(path, format_for_saving(path), scene, name_for("sky"));
}

void RunOutputs::lock_files(const SolverState* resumed) {
  const io::Path& series = settings_.snapshots;
  const std::int64_t next_snapshot = resumed != nullptr ? resumed->snapshots_written : 0;
  if (!series.empty()) {
    std::error_code reported_later;
    std::filesystem::create_directories(series.parent_path(), reported_later);
    locks_.push_back(io::OutputLock::of_series(series, name_for("snapshots")));
    io::reserve_output(numbered_path(series, next_snapshot), inputs_, name_for("snapshots"));
  }

  std::vector<std::pair<std::string, io::Path>> named;
  if (!settings_.log.empty()) named.emplace_back(name_for("log"), settings_.log);
  if (!settings_.checkpoint.empty()) named.emplace_back(name_for("checkpoint"), settings_.checkpoint);
  if (!settings_.output.empty()) {
    for (const io::Path& path : io::files_written(settings_.output, format_for_saving(settings_.output)))
      named.emplace_back(name_for("output"), path);
  }
  for (std::size_t i = 0; i < named.size(); ++i) {
    const auto& [name, path] = named[i];
    for (std::size_t j = 0; j < i; ++j) {
      if (io::resolved(named[j].second) == io::resolved(path))
        throw InputError("{} and {} are both {}; give each its own file", named[j].first, name,
                         path.string());
    }
    const bool is_start = resumed != nullptr && name == name_for("checkpoint") && !inputs_.empty() &&
                          io::resolved(path) == io::resolved(inputs_[0]);
    locks_.push_back(io::reserve_output(path, is_start ? std::vector<io::Path>() : inputs_, name));
    if (is_start)
      messages_.say("note",
                    fmt::format("{} is both the start and the checkpoint, so it is replaced as the run "
                                "goes on",
                                path.string()));
  }
  for (const io::Path& input : inputs_) named.emplace_back("the input", input);
  for (const auto& [name, path] : named) {
    if (!series.empty() && is_snapshot(path, series, next_snapshot))
      throw InputError("{} {} would replace {}, {}; choose another name", name_for("snapshots"),
                       series.string(), name, path.string());
  }
}

RunSummary RunOutputs::complete(Run& run, const StepPlan& plan, StepObservers observers, Progress& progress) {
  run_ = &run;
  observers.insert(observers.begin(), this);
  const std::int64_t first_step = run.simulation().steps();
  try {
    begin(plan.steps_left(run.simulation()));
    RunSummary summary;
    try {
      summary = run.complete(plan, std::move(observers), progress);
    } catch (const GpuFailure&) {
      throw;
    } catch (const std::runtime_error& failure) {
      if (dynamic_cast<const InputError*>(&failure) != nullptr && run.simulation().steps() == first_step)
        throw;
      rescue(failure.what(), dynamic_cast<const Diverged*>(&failure) == nullptr);
    }
    const std::vector<std::string> failures = save_last_state(false);
    if (!failures.empty()) throw Failure("{}", describe_failures(failures));
    return summary;
  } catch (const GpuFailure& failure) {
    run.recover_on_cpu();
    rescue(fmt::format("{}. The run went back to time {:g}", failure.what(), run.simulation().time()), true);
  }
}

void RunOutputs::begin(std::int64_t steps) {
  constexpr std::int64_t kUsualRows = 200;
  // A Sun that follows a missing part must be refused now, and not when the last state is saved.
  if (settings_.sky) sun_frame(run_->simulation().scene(), run_->simulation().snapshot());
  for (const io::Path& path : {settings_.checkpoint, settings_.output})
    require_room(path, run_->simulation().size());
  // The output that was written together with the resumed checkpoint holds nothing more than that.
  RunFiles& files = run_->simulation().files();
  if (files.resumed.fingerprint != 0 &&
      files.resumed.fingerprint == io::fingerprint_of_file(settings_.output))
    files.add(settings_.output);
  clear_earlier_run();

  RunHistory& history = run_->history();
  const bool has_snapshots = !settings_.snapshots.empty();
  if (!history.record.outputs) {
    OutputMarks& marks = history.record.outputs.emplace();
    if (has_snapshots)
      marks.last_snapshot =
          io::fingerprint_of_file(numbered_path(settings_.snapshots, history.snapshots_written - 1));
  }
  if (!settings_.log.empty()) {
    log_every_ = settings_.log_every.value_or(std::max<std::int64_t>(steps / kUsualRows, 1));
    write_log();
  }
  if (has_snapshots && history.snapshots_written == 0) save_snapshot();
  since_checkpoint_ = {};
}

void RunOutputs::clear_earlier_run() const {
  const EarlierRun earlier(settings_, inputs_, *run_);
  if (settings_.overwrite) return earlier.remove();
  const std::vector<io::Path> files = earlier.files();
  if (files.empty()) return;
  const io::AsideFolders aside(files);
  earlier.move_to(aside);
  messages_.say(
      "note", fmt::format("an earlier run's files ({}) are now in {}", earlier.description(), aside.names()));
  if (earlier.saved_run().empty() || !messages_.resume_command) return;

  // The command writes to the files where they now are, so it does not disturb this run.
  OutputSettings moved = settings_;
  const io::Path saved_run = aside.place_of(earlier.saved_run());
  for (io::Path* path : {&moved.checkpoint, &moved.log, &moved.snapshots, &moved.output}) {
    if (!path->empty() && !platform::is_stream(*path)) *path = aside.place_of(*path);
  }
  if (moved.output == saved_run) moved.output = io::unused_path(moved.output);
  messages_.say("note", "to resume that run instead: " + messages_.resume_command(saved_run, moved));
}

std::int64_t RunOutputs::steps_until_due(const Simulation& simulation) const {
  std::int64_t steps = INT64_MAX;
  for (const std::int64_t every :
       {log_every_, settings_.snapshot_every.value_or(0), settings_.checkpoint_every.value_or(0)}) {
    if (every > 0) steps = std::min(steps, every - simulation.steps() % every);
  }
  return steps;
}

void RunOutputs::after_step(Simulation& simulation, PlannedStep& step, Progress& /*progress*/) {
  constexpr double kUsualCheckpointSeconds = 300;
  const auto is_due = [&](const std::optional<std::int64_t>& every) {
    return every && simulation.steps() % *every == 0;
  };
  if (log_every_ > 0 && (step.is_last || is_due(log_every_))) write_log();
  if (!settings_.snapshots.empty() && (step.ends_interval || is_due(settings_.snapshot_every)))
    save_snapshot();

  const double timeout =
      settings_.checkpoint_seconds.value_or(settings_.checkpoint_every ? HUGE_VAL : kUsualCheckpointSeconds);
  if (!settings_.checkpoint.empty() &&
      (is_due(settings_.checkpoint_every) || since_checkpoint_.seconds() >= timeout)) {
    save(settings_.checkpoint);
    since_checkpoint_ = {};
  }
}

void RunOutputs::write_log() try {
  if (log_) {
    log_->add_row(run_->simulation());
  } else {
    // Any other run's log has been moved aside.
    log_.emplace(settings_.log.string(), run_->simulation(), EarlierLog::resume);
  }
  run_->history().record.outputs->last_log_row = io::fingerprint_of_text(log_->last_row());
} catch (const Failure& failure) {
  std::error_code missing;
  const bool is_pipe =
      std::filesystem::is_fifo(settings_.log, missing) || std::filesystem::is_socket(settings_.log, missing);
  if (!is_pipe || typeid(failure) != typeid(Failure)) throw;
  messages_.say("warning", fmt::format("nothing reads {} any more, so the run goes on without its log",
                                       settings_.log.string()));
  log_every_ = 0;
}

void RunOutputs::save(const io::Path& path) {
  const SaveOptions options{settings_.overwrite, settings_.stars_together,
                            settings_.sky && format_for_saving(path) == io::FileFormat::table};
  for (const std::string& note : run_->save(path, run_->simulation().scene().view, options)) {
    // Each snapshot's notes differ only in its name.
    const std::size_t name = note.starts_with(path.string()) ? path.string().size() : 0;
    if (notes_said_.insert(note.substr(name)).second) messages_.say("note", note);
  }
}

void RunOutputs::save_snapshot() {
  RunHistory& history = run_->history();
  const RunHistory before = history;
  const io::Path path = numbered_path(settings_.snapshots, history.snapshots_written);
  io::require_not_input(inputs_, path, name_for("snapshots"));
  // The history that a snapshot stores includes that snapshot.
  ++history.snapshots_written;
  history.record.outputs->last_snapshot = OutputMarks::kThisFile;
  try {
    save(path);
  } catch (const std::exception&) {
    history = before;
    throw;
  }
  history.record.outputs->last_snapshot = io::fingerprint_of_file(path);
  ++snapshots_written_;
}

std::vector<std::string> RunOutputs::save_last_state(bool must_keep) {
  if (std::error_code missing; log_every_ > 0 && !std::filesystem::exists(settings_.log, missing))
    messages_.say("warning",
                  fmt::format("the log, {}, was moved or removed during the run", settings_.log.string()));
  std::vector<std::string> failures;
  holding_last_state_.clear();
  const auto attempt = [&](const std::function<io::Path()>& write) {
    try {
      holding_last_state_.push_back(write().string());
    } catch (const GpuFailure&) {
      throw;
    } catch (const std::runtime_error& error) {
      failures.emplace_back(error.what());
    }
  };
  const auto write_to = [&](const io::Path& path) {
    save(path);
    return path;
  };
  for (const io::Path& path : {settings_.checkpoint, settings_.output}) {
    if (!path.empty()) attempt([&] { return write_to(path); });
  }
  const bool can_resume = std::ranges::any_of(holding_last_state_, [](const std::string& path) {
    return io::format_named_by(path) == io::FileFormat::hdf5;
  });
  if (failures.empty() ? must_keep && holding_last_state_.empty() : !can_resume)
    attempt([&] { return run_->save_elsewhere(write_to); });
  return failures;
}

void RunOutputs::rescue(const std::string& cause, bool must_keep) {
  std::vector<std::string> failures = save_last_state(must_keep);
  failures.insert(failures.begin(), cause);
  throw Failure("{}", describe_failures(std::move(failures)));
}

std::string RunOutputs::describe_failures(std::vector<std::string> failures) const {
  if (!holding_last_state_.empty())
    failures.push_back(fmt::format("The last good state is in {}", fmt::join(holding_last_state_, " and ")));
  return fmt::format("{}", fmt::join(failures, ". "));
}

}  // namespace sombrero
