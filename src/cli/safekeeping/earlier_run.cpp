#include "cli/safekeeping/earlier_run.h"

#include <fmt/ranges.h>

#include <charconv>
#include <map>

#include "cli/messages.h"
#include "cli/safekeeping/resume_command.h"
#include "engine/series.h"
#include "io/links.h"
#include "platform/files.h"
#include "sombrero/engine/saving.h"

namespace sombrero::cli {
namespace {

namespace fs = std::filesystem;
using io::Path;

/// It has no number, so that no series is looked for inside it.
constexpr std::string_view kEarlierRuns = "earlier-runs";

std::optional<std::int64_t> whole_number_in(std::string_view digits) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  const bool is_whole = error == std::errc() && end == digits.data() + digits.size() && number >= 0;
  return is_whole ? std::optional(number) : std::nullopt;
}

/// From the current folder, if it lies in that.
std::string shortest_name(const Path& path) {
  std::error_code unknown;
  const Path relative = path.lexically_relative(fs::current_path(unknown));
  return (relative.empty() || *relative.begin() == ".." ? path : relative).string();
}

/// The files that are in a run's way. Each is empty if it is not.
struct EarlierFiles {
  Path checkpoint, log, output;
  bool log_stays = false;  // a resumed run goes on with it, and drops its later rows
  std::vector<Path> snapshots;

  EarlierFiles(const Options& options, const RunPlace& place, Simulation& simulation) {
    const auto holds_work = [&](const Path& path) {
      std::error_code missing;
      const auto is_it = [&](const Path& input) { return fs::equivalent(path, input, missing); };
      return fs::is_regular_file(path, missing) && fs::file_size(path, missing) > 0 &&
             !platform::is_stream(path) && std::ranges::none_of(place.inputs, is_it);
    };
    if (holds_work(options.checkpoint)) checkpoint = options.checkpoint;
    if (holds_work(options.output)) output = options.output;
    if (holds_work(options.log)) {
      const LogKinship kinship = kinship_of_log(options.log, simulation, place.marks);
      if (kinship != LogKinship::leads_here) log = options.log;
      log_stays = kinship == LogKinship::leads_past;
    }
    if (!options.snapshots.empty()) snapshots = other_snapshots(options.snapshots, place);
    std::erase_if(snapshots, [&](const Path& path) { return !holds_work(path); });
  }

  /// In order: all of another run's series, and of the resumed run's own those that it will write again.
  static std::vector<Path> other_snapshots(const Path& base, const RunPlace& place) {
    const std::uint64_t last = fingerprint_of_file(numbered_path(base, place.next_snapshot - 1));
    const bool is_own = !place.marks || (last != 0 && last == place.marks->last_snapshot);
    std::vector<std::pair<std::int64_t, Path>> found;
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(base.parent_path() / ".", unreadable)) {
      const std::optional<std::int64_t> number = snapshot_number(entry.path(), base);
      if (number && (!is_own || *number >= place.next_snapshot))
        found.emplace_back(*number, base.parent_path() / entry.path().filename());
    }
    std::ranges::sort(found);
    std::vector<Path> paths(found.size());
    std::ranges::transform(found, paths.begin(), [](const auto& numbered) { return numbered.second; });
    return paths;
  }

  /// With those that belong to them, such as TIPSY's ids.
  [[nodiscard]] std::vector<Path> all() const {
    std::vector<Path> particle_files = snapshots;
    for (const Path& path : {checkpoint, output}) {
      if (!path.empty()) particle_files.push_back(path);
    }
    std::vector<Path> paths;
    std::error_code missing;
    for (const Path& file : particle_files) {
      for (const Path& path : io::files_written(file, format_for_saving(file))) {
        if (fs::exists(path, missing)) paths.push_back(path);
      }
    }
    if (!log.empty()) paths.push_back(log);
    return paths;
  }

  [[nodiscard]] std::string description() const {
    std::vector<std::string> names;
    if (!checkpoint.empty()) names.emplace_back("checkpoint");
    if (!log.empty()) names.emplace_back(log_stays ? "whole log" : "log");
    if (!snapshots.empty())
      names.push_back(fmt::format("{} snapshot{}", snapshots.size(), snapshots.size() == 1 ? "" : "s"));
    if (!output.empty()) names.emplace_back("output");
    return fmt::format("{}", fmt::join(names, ", "));
  }
};

/// A new folder beside each of some files, so that moving one is a renaming. All have the same number.
class AsideFolders {
 public:
  explicit AsideFolders(const std::vector<Path>& files) {
    for (const Path& file : files) folders_.try_emplace(io::resolved(file).parent_path());
    std::int64_t number = 1;
    for (const auto& [parent, folder] : folders_) {
      fs::create_directory(parent / kEarlierRuns);
      for (const auto& entry : fs::directory_iterator(parent / kEarlierRuns))
        number =
            std::max(number, whole_number_in(entry.path().filename().string().substr(0, 9)).value_or(0) + 1);
    }
    for (auto& [parent, folder] : folders_) {
      // A run with other outputs may be doing the same.
      while (!fs::create_directory(folder = parent / kEarlierRuns / std::to_string(number))) ++number;
    }
  }

  /// A file that has no such folder beside it goes to the first.
  [[nodiscard]] std::string place_of(const Path& file) const {
    const Path real = io::resolved(file);
    const auto own = folders_.find(real.parent_path());
    return shortest_name((own != folders_.end() ? own : folders_.begin())->second / real.filename());
  }

  [[nodiscard]] std::string names() const {
    std::vector<std::string> names;
    names.reserve(folders_.size());
    for (const auto& [parent, folder] : folders_) names.push_back(shortest_name(folder));
    return fmt::format("{}", fmt::join(names, " and "));
  }

 private:
  std::map<Path, Path> folders_;  // by the folder that the files are in
};

/// The command writes to the files where they now are, so it does not disturb this run.
void tell_how_to_resume(Options options, const EarlierFiles& earlier, const AsideFolders& aside) {
  const Path last_snapshot = earlier.snapshots.empty() ? Path() : earlier.snapshots.back();
  for (const Path& saved : {earlier.checkpoint, earlier.output, last_snapshot}) {
    if (io::format_named_by(saved) != io::FileFormat::hdf5) continue;
    options.scene = aside.place_of(saved);
    for (std::string* path : {&options.checkpoint, &options.log, &options.snapshots, &options.output}) {
      if (!path->empty() && !platform::is_stream(*path)) *path = aside.place_of(*path);
    }
    if (options.output == options.scene) options.output = io::unused_path(options.output).string();
    return say("note", "to resume that run instead: " + resume_command(options));
  }
}

}  // namespace

std::optional<std::int64_t> snapshot_number(const Path& file, const Path& base) {
  const std::string prefix = base.stem().string() + '_';
  const std::string stem = file.stem().string();
  if (file.extension() != base.extension() || !stem.starts_with(prefix)) return std::nullopt;
  return whole_number_in(std::string_view(stem).substr(prefix.size()));
}

void set_earlier_run_aside(const Options& options, const RunPlace& place, Simulation& simulation) {
  const EarlierFiles earlier(options, place, simulation);
  if (earlier.checkpoint.empty() && earlier.log.empty() && earlier.snapshots.empty()) return;
  const std::vector<Path> files = earlier.all();
  try {
    const AsideFolders aside(files);
    for (const Path& file : files) {
      if (file == earlier.log && earlier.log_stays) {
        fs::copy_file(file, aside.place_of(file));
      } else if (fs::exists(file)) {  // several files may share a companion
        fs::rename(io::resolved(file), aside.place_of(file));
      }
    }
    say("note",
        fmt::format("an earlier run's files ({}) are now in {}", earlier.description(), aside.names()));
    tell_how_to_resume(options, earlier, aside);
  } catch (const fs::filesystem_error& error) {
    throw InputError(
        "an earlier run's files cannot be moved into {}: {}: {}; move them, or choose other names",
        kEarlierRuns, error.path1().string(), error.code().message());
  }
}

}  // namespace sombrero::cli
