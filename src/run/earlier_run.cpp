#include "run/earlier_run.h"

#include <fmt/ranges.h>

#include "analysis/log_relation.h"
#include "engine/series.h"
#include "io/links.h"
#include "io/safekeeping/fingerprint.h"
#include "io/safekeeping/snapshot_names.h"

namespace sombrero {
namespace {

/// In order: all of another run's series, and of the resumed run's own those that it will write again.
std::vector<io::Path> other_snapshots(const io::Path& base, const RunHistory& history) {
  const std::optional<OutputMarks>& marks = history.record.outputs;
  const std::uint64_t last = io::fingerprint_of_file(numbered_path(base, history.snapshots_written - 1));
  const bool is_own = !marks || (last != 0 && last == marks->last_snapshot);
  std::vector<std::pair<std::int64_t, io::Path>> found;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(base.parent_path() / ".", unreadable)) {
    const std::optional<std::int64_t> number = io::snapshot_number(entry.path(), base);
    if (number && (!is_own || *number >= history.snapshots_written))
      found.emplace_back(*number, base.parent_path() / entry.path().filename());
  }
  std::ranges::sort(found);
  std::vector<io::Path> paths(found.size());
  std::ranges::transform(found, paths.begin(), [](const auto& numbered) { return numbered.second; });
  return paths;
}

}  // namespace

EarlierRun::EarlierRun(const OutputSettings& wanted, const std::vector<io::Path>& inputs, Run& run) {
  const auto is_in_the_way = [&](const io::Path& path) {
    std::error_code missing;
    const auto is_it = [&](const io::Path& input) {
      return std::filesystem::equivalent(path, input, missing);
    };
    return io::holds_result(path) && std::ranges::none_of(inputs, is_it) &&
           !run.simulation().files().contains(path);
  };
  if (is_in_the_way(wanted.checkpoint)) checkpoint_ = wanted.checkpoint;
  if (is_in_the_way(wanted.log)) {
    const LogRelation relation = relation_of_log(wanted.log, run.simulation(), run.history().record.outputs);
    if (relation != LogRelation::ends_here) log_ = wanted.log;
    log_stays_ = relation == LogRelation::continues_past;
  }
  if (!wanted.snapshots.empty()) snapshots_ = other_snapshots(wanted.snapshots, run.history());
  std::erase_if(snapshots_, [&](const io::Path& path) { return !is_in_the_way(path); });
  if (!files().empty() && is_in_the_way(wanted.output)) output_ = wanted.output;
}

std::vector<io::Path> EarlierRun::files() const {
  std::vector<io::Path> particle_files = snapshots_;
  for (const io::Path& path : {checkpoint_, output_}) {
    if (!path.empty()) particle_files.push_back(path);
  }
  std::vector<io::Path> paths;
  std::error_code missing;
  for (const io::Path& file : particle_files) {
    for (const io::Path& path : io::files_written(file, format_for_saving(file))) {
      if (std::filesystem::exists(path, missing)) paths.push_back(path);
    }
  }
  if (!log_.empty()) paths.push_back(log_);
  return paths;
}

std::string EarlierRun::description() const {
  std::vector<std::string> names;
  if (!checkpoint_.empty()) names.emplace_back("checkpoint");
  if (!log_.empty()) names.emplace_back(log_stays_ ? "whole log" : "log");
  if (!snapshots_.empty())
    names.push_back(fmt::format("{} snapshot{}", snapshots_.size(), snapshots_.size() == 1 ? "" : "s"));
  if (!output_.empty()) names.emplace_back("output");
  return fmt::format("{}", fmt::join(names, ", "));
}

io::Path EarlierRun::saved_run() const {
  for (const io::Path& saved : {checkpoint_, output_, snapshots_.empty() ? io::Path() : snapshots_.back()}) {
    if (io::format_named_by(saved) == io::FileFormat::hdf5) return saved;
  }
  return {};
}

void EarlierRun::move_to(const io::AsideFolders& aside) const {
  for (const io::Path& file : files()) {
    if (file == log_ && log_stays_) {
      aside.copy(file);
    } else if (std::error_code missing;
               std::filesystem::exists(file, missing)) {  // a companion may be shared
      aside.move(file);
    }
  }
}

void EarlierRun::remove() const {
  for (const io::Path& file : files()) {
    std::error_code error;
    if (file != log_ || !log_stays_) std::filesystem::remove(io::resolved(file), error);
    if (error) throw InputError("{}: cannot be replaced: {}", file.string(), error.message());
  }
}

}  // namespace sombrero
