#include "io/safekeeping/earlier_files.h"

#include <fmt/ranges.h>

#include "io/links.h"
#include "io/safekeeping/output_lock.h"
#include "io/safekeeping/snapshot_names.h"
#include "platform/files.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

namespace fs = std::filesystem;

/// It has no number, so that no series is looked for inside it.
constexpr std::string_view kEarlierRuns = "earlier-runs";

/// From the current folder, if it lies in that.
std::string shortest_name(const Path& path) {
  std::error_code unknown;
  const Path relative = path.lexically_relative(fs::current_path(unknown));
  return (relative.empty() || *relative.begin() == ".." ? path : relative).string();
}

[[noreturn]] void refuse_to_lose(const fs::filesystem_error& error) {
  throw InputError(
      "an earlier run's files cannot be moved into {}: {}: {}; move them, choose other names, or give "
      "--overwrite",
      kEarlierRuns, error.path1().string(), error.code().message());
}

bool have_same_bytes(const Path& one, const Path& other) try {
  constexpr std::uint64_t kBlock = 1 << 20;
  if (std::error_code missing; fs::equivalent(one, other, missing)) return true;
  const InputFile first(one);
  const InputFile second(other);
  bool same = first.size() == second.size();
  for (std::uint64_t at = 0; same && at < first.size(); at += kBlock)
    same = first.read(at, kBlock) == second.read(at, kBlock);
  return same;
} catch (const InputError&) {
  return false;
}

}  // namespace

bool holds_result(const Path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing) && fs::file_size(path, missing) > 0 && !platform::is_stream(path);
}

AsideFolders::AsideFolders(const std::vector<Path>& files) try {
  for (const Path& file : files) folders_.try_emplace(resolved(file).parent_path());
  std::int64_t number = 1;
  for (const auto& [parent, folder] : folders_) {
    fs::create_directory(parent / kEarlierRuns);
    for (const auto& entry : fs::directory_iterator(parent / kEarlierRuns))
      number =
          std::max(number, whole_number_in(entry.path().filename().string().substr(0, 9)).value_or(0) + 1);
  }
  for (auto& [parent, folder] : folders_) {
    // A run with other outputs may be doing the same.
    while (!fs::create_directories(folder = parent / kEarlierRuns / std::to_string(number))) ++number;
  }
} catch (const fs::filesystem_error& error) {
  refuse_to_lose(error);
}

AsideFolders::~AsideFolders() {
  std::error_code is_not_empty;
  for (const auto& [parent, folder] : folders_) {
    const bool is_real = !fs::is_symlink(folder.parent_path(), is_not_empty);
    if (fs::remove(folder, is_not_empty) && is_real) fs::remove(folder.parent_path(), is_not_empty);
  }
}

void AsideFolders::move(const Path& file) const try {
  fs::rename(resolved(file), place_of(file));
} catch (const fs::filesystem_error& error) {
  refuse_to_lose(error);
}

void AsideFolders::copy(const Path& file) const try {
  fs::copy_file(file, place_of(file));
} catch (const fs::filesystem_error& error) {
  std::error_code gone;
  fs::remove(place_of(file), gone);
  refuse_to_lose(error);
}

std::string AsideFolders::place_of(const Path& file) const {
  const Path real = resolved(file);
  const auto own = folders_.find(real.parent_path());
  return shortest_name((own != folders_.end() ? own : folders_.begin())->second / real.filename());
}

std::string AsideFolders::names() const {
  std::vector<std::string> names;
  names.reserve(folders_.size());
  for (const auto& [parent, folder] : folders_) names.push_back(shortest_name(folder));
  return fmt::format("{}", fmt::join(names, " and "));
}

Notes keeping_earlier(const std::vector<Path>& files, bool overwrite, const std::function<Notes()>& write) {
  const std::vector<OutputLock> locks(files.begin(), files.end());
  std::vector<Path> earlier = files;
  std::erase_if(earlier, [](const Path& file) { return !holds_result(file); });
  if (overwrite || earlier.empty()) return write();

  // A hard link costs no copy, and leaves each file in its place until the new one is whole.
  const AsideFolders aside(earlier);
  for (const Path& file : earlier) {
    std::error_code has_no_links;
    fs::create_hard_link(resolved(file), aside.place_of(file), has_no_links);
    if (has_no_links) aside.copy(file);
  }
  const auto drop_if_unchanged = [&] {
    const auto is_unchanged = [&](const Path& file) { return have_same_bytes(file, aside.place_of(file)); };
    if (!std::ranges::all_of(earlier, is_unchanged)) return false;
    std::error_code stays;
    for (const Path& file : earlier) fs::remove(aside.place_of(file), stays);
    return true;
  };
  Notes notes;
  try {
    notes = write();
  } catch (...) {
    drop_if_unchanged();
    throw;
  }
  if (!drop_if_unchanged())
    notes.push_back(fmt::format("the earlier {} is now {}", earlier[0].string(), aside.place_of(earlier[0])));
  return notes;
}

}  // namespace sombrero::io
