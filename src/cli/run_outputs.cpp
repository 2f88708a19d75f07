#include "cli/run_outputs.h"

#include <fmt/ranges.h>

#include <cerrno>
#include <cstring>
#include <typeinfo>

#include "cli/resume_command.h"
#include "engine/recorded_run.h"
#include "engine/rescue.h"
#include "engine/series.h"
#include "engine/table_ending.h"
#include "io/links.h"
#include "io/safekeeping/fingerprint.h"
#include "io/safekeeping/snapshot_names.h"
#include "platform/files.h"

namespace sombrero::cli {
namespace {

constexpr double kCheckpointSeconds = 300;

using io::resolved;

/// Whether `path` is one of the snapshots that `base` names, from number `first` on.
bool is_snapshot(const io::Path& path, const io::Path& base, std::int64_t first) {
  const std::int64_t number = io::snapshot_number(resolved(path), base).value_or(-1);
  return number >= first && resolved(numbered_path(base, number)) == resolved(path);
}

/// Fails if the disk, a quota or a limit leaves less than such a file needs at the very least.
void require_room(const std::string& path, std::size_t particles) {
  if (path.empty() || platform::is_stream(path)) return;
  const io::FileFormat format = format_for_saving(path);
  const std::size_t bytes =
      particles * (format == io::FileFormat::hdf5 ? 80 : (format == io::FileFormat::table ? 12 : 28));
  const io::OutputFile trial(path);
  if (!platform::has_room(trial.draft(), bytes))
    throw Failure("{}: cannot be written: {}; it needs over {} bytes", path, std::strerror(errno), bytes);
}

}  // namespace

RunOutputs::RunOutputs(const Options& options, const Source& input)
    : options_(options),
      start_{.inputs = input.files, .marks = record_of(input).outputs},
      resumed_file_(resumed_file_of(input)) {
  const SolverState* const saved = input.particles ? input.particles->solver.get() : nullptr;
  if (saved != nullptr) start_.next_snapshot = next_snapshot_ = saved->snapshots_written;
  if (!options.snapshots.empty() && !options.snapshot_every && !options.snapshot_interval)
    throw InputError("--snapshots needs --snapshot-every N or --snapshot-interval T");
  if (!options.checkpoint.empty() && io::format_named_by(options.checkpoint) != io::FileFormat::hdf5)
    throw InputError("--checkpoint {}: only HDF5 holds a whole run, so end the name in .hdf5",
                     options.checkpoint);
  if (!options.snapshots.empty()) {
    if (!io::format_named_by(options.snapshots))
      throw InputError("--snapshots {}: end the name in .hdf5, .gadget, .tipsy or .csv, as in out/snap.hdf5",
                       options.snapshots);
    std::error_code reported_later;
    std::filesystem::create_directories(io::Path(options.snapshots).parent_path(), reported_later);
    locks_.push_back(io::OutputLock::of_series(options.snapshots, "--snapshots"));
    require_writable(options, numbered_path(options.snapshots, next_snapshot_), "--snapshots");
  }
  claim_names(saved != nullptr);
  require_table_ending(options.log);
}

void RunOutputs::claim_names(bool resumes) {
  std::vector<std::pair<std::string_view, io::Path>> named;
  if (!options_.log.empty()) named.emplace_back("--log", options_.log);
  if (!options_.checkpoint.empty()) named.emplace_back("--checkpoint", options_.checkpoint);
  if (!options_.output.empty()) {
    for (const io::Path& path : io::files_written(options_.output, format_for_saving(options_.output)))
      named.emplace_back("--output", path);
  }
  for (std::size_t i = 0; i < named.size(); ++i) {
    const auto& [option, path] = named[i];
    for (std::size_t j = 0; j < i; ++j) {
      if (resolved(named[j].second) == resolved(path))
        throw InputError("{} and {} are both {}; give each its own file", named[j].first, option,
                         path.string());
    }
    if (resumes && option == "--checkpoint" && resolved(path) == resolved(start_.inputs[0])) {
      locks_.push_back(require_writable({.scene = ""}, path, option));
      say("note", fmt::format("{} is both the start and the checkpoint, so it is replaced as the run goes on",
                              path.string()));
    } else {
      require_not_input(start_.inputs, path, option);
      locks_.push_back(require_writable(options_, path, option));
    }
  }
  for (const io::Path& input : start_.inputs) named.emplace_back("the input", input);
  for (const auto& [what, path] : named) {
    if (!options_.snapshots.empty() && is_snapshot(path, options_.snapshots, next_snapshot_))
      throw InputError("--snapshots {} would replace {}, {}; choose another name", options_.snapshots, what,
                       path.string());
  }
}

void RunOutputs::write_log(Simulation& simulation) {
  try {
    if (log_) {
      log_->add_row(simulation);
    } else {
      log_.emplace(options_.log, simulation, EarlierLog::resume);  // any other has been cleared away
    }
    marks_.last_log_row = io::fingerprint_of_text(log_->last_row());
  } catch (const Failure& failure) {
    std::error_code missing;
    const bool is_pipe =
        std::filesystem::is_fifo(options_.log, missing) || std::filesystem::is_socket(options_.log, missing);
    if (!is_pipe || typeid(failure) != typeid(Failure)) throw;
    say("warning",
        fmt::format("nothing reads {} any more, so the run goes on without its log", options_.log));
    log_every_ = 0;
  }
}

void RunOutputs::save(const io::Path& path, Simulation& simulation, const OutputMarks& marks) {
  for (const std::string& note :
       save_recorded_run(path, simulation, simulation.scene().view, next_snapshot_, options_.stars_together,
                         {energy_, marks}, options_.overwrite)) {
    // Each snapshot's notes differ only in its name.
    const std::size_t name = note.starts_with(path.string()) ? path.string().size() : 0;
    if (said_.insert(note.substr(name)).second) say("note", note);
  }
}

void RunOutputs::save_snapshot(Simulation& simulation) {
  const io::Path path = numbered_path(options_.snapshots, next_snapshot_);
  require_not_input(start_.inputs, path, "--snapshots");
  ++next_snapshot_;  // first, since the snapshot counts itself
  try {
    save(path, simulation, {OutputMarks::kThisFile, marks_.last_log_row});
  } catch (const std::exception&) {
    --next_snapshot_;
    throw;
  }
  marks_.last_snapshot = io::fingerprint_of_file(path);
  ++snapshots_written_;
}

void RunOutputs::clear_earlier_run(Simulation& simulation) const {
  const EarlierRun earlier({options_.checkpoint, options_.log, options_.output, options_.snapshots}, start_,
                           simulation);
  if (options_.overwrite) return earlier.remove();
  const std::vector<io::Path> files = earlier.files();
  if (files.empty()) return;
  const io::AsideFolders aside(files);
  earlier.move_to(aside);
  say("note", fmt::format("an earlier run's files ({}) are now in {}", earlier.description(), aside.names()));
  if (earlier.saved_run().empty()) return;

  // The command writes to the files where they now are, so it does not disturb this run.
  Options moved = options_;
  moved.scene = aside.place_of(earlier.saved_run());
  for (std::string* path : {&moved.checkpoint, &moved.log, &moved.snapshots, &moved.output}) {
    if (!path->empty() && !platform::is_stream(*path)) *path = aside.place_of(*path);
  }
  if (moved.output == moved.scene) moved.output = io::unused_path(moved.output).string();
  say("note", "to resume that run instead: " + resume_command(moved));
}

void RunOutputs::begin(Simulation& simulation, std::int64_t steps,
                       const std::optional<EnergyBaseline>& energy) {
  constexpr std::int64_t kUsualRows = 200;
  for (const std::string& path : {options_.checkpoint, options_.output})
    require_room(path, simulation.size());
  simulation.files().own = resumed_file_;
  // The output that was written together with the resumed checkpoint holds nothing more than that.
  if (!resumed_file_.empty() && resumed_file_.begin()->second == io::fingerprint_of_file(options_.output))
    adopt_file(options_.output, simulation);
  clear_earlier_run(simulation);
  energy_ = energy;
  marks_ = start_.marks.value_or(OutputMarks());
  if (!start_.marks && !options_.snapshots.empty())
    marks_.last_snapshot = io::fingerprint_of_file(numbered_path(options_.snapshots, next_snapshot_ - 1));
  if (!options_.log.empty()) {
    log_every_ = options_.log_every.value_or(std::max<std::int64_t>(steps / kUsualRows, 1));
    write_log(simulation);
  }
  if (!options_.snapshots.empty() && next_snapshot_ == 0) save_snapshot(simulation);
  since_checkpoint_ = {};
}

void RunOutputs::after_step(Simulation& simulation, const Schedule::Step& step) {
  if (log_every_ > 0 && (step.is_last || simulation.steps() % log_every_ == 0)) write_log(simulation);
  const auto is_due = [&](const std::optional<std::int64_t>& every) {
    return every && simulation.steps() % *every == 0;
  };
  if (step.ends_interval || is_due(options_.snapshot_every)) save_snapshot(simulation);

  const double timeout =
      options_.checkpoint_seconds.value_or(options_.checkpoint_every ? HUGE_VAL : kCheckpointSeconds);
  if (!options_.checkpoint.empty() &&
      (is_due(options_.checkpoint_every) || since_checkpoint_.seconds() >= timeout)) {
    save(options_.checkpoint, simulation, marks_);
    since_checkpoint_ = {};
  }
}

std::vector<std::string> RunOutputs::save_last_state(Simulation& simulation, bool must_keep) {
  if (std::error_code missing; log_every_ > 0 && !std::filesystem::exists(options_.log, missing))
    say("warning", fmt::format("the log, {}, was moved or removed during the run", options_.log));
  std::vector<std::string> failures;
  holding_last_state_.clear();
  const auto attempt = [&](const std::function<std::string()>& write) {
    try {
      holding_last_state_.push_back(write());
    } catch (const GpuFailure&) {
      throw;
    } catch (const std::runtime_error& error) {
      failures.emplace_back(error.what());
    }
  };
  const auto write_to = [&](const io::Path& path) {
    save(path, simulation, marks_);
    return path.string();
  };
  for (const std::string& path : {options_.checkpoint, options_.output}) {
    if (!path.empty()) attempt([&] { return write_to(path); });
  }
  const bool can_resume = std::ranges::any_of(holding_last_state_, [](const std::string& path) {
    return io::format_named_by(path) == io::FileFormat::hdf5;
  });
  if (failures.empty() ? must_keep && holding_last_state_.empty() : !can_resume)
    attempt([&] {
      return save_elsewhere(start_.inputs.empty() ? io::Path(options_.scene) : start_.inputs[0], write_to)
          .string();
    });
  return failures;
}

std::string RunOutputs::report_of(std::vector<std::string> failures) const {
  if (!holding_last_state_.empty())
    failures.push_back(fmt::format("The last good state is in {}", fmt::join(holding_last_state_, " and ")));
  return fmt::format("{}", fmt::join(failures, ". "));
}

void RunOutputs::end(Simulation& simulation) {
  const std::vector<std::string> failures = save_last_state(simulation, false);
  if (!failures.empty()) throw Failure("{}", report_of(failures));
}

std::string RunOutputs::rescue(Simulation& simulation, bool can_go_on) {
  return report_of(save_last_state(simulation, can_go_on));
}

}  // namespace sombrero::cli
