#include "engine/series.h"

#include <map>

#include "io/gadget/gadget_conventions.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

using io::Path;
constexpr std::string_view kDigits = "0123456789";

/// A name with its last number taken out.
struct Numbered {
  std::string pattern;
  double number = 0;
};

/// EAGLE's names end in the redshift, as snap_028_z000p101 does.
std::string without_redshift(std::string name) {
  const std::size_t tag = name.rfind("_z");
  if (tag == std::string::npos) return name;
  const std::size_t end = std::min(name.find_first_not_of("0123456789p", tag + 2), name.size());
  return name.find('p', tag) + 1 < end && name.find_first_of(kDigits) < tag ? name.erase(tag, end - tag)
                                                                            : name;
}

std::optional<Numbered> last_number_in(const std::string& whole_name) {
  const std::string name = without_redshift(whole_name);
  // The 5 in .hdf5 is not a snapshot number, but a TIPSY run's .000128 is.
  const std::string ending = Path(name).extension().string();
  const bool has_word_ending = ending.size() > 1 && ending.size() <= 8 &&
                               ending.find_first_of(kDigits) != 1 && ending.find('_') == std::string::npos;
  const std::size_t last =
      name.substr(0, name.size() - (has_word_ending ? ending.size() : 0)).find_last_of(kDigits);
  if (last == std::string::npos) return std::nullopt;
  const std::size_t first = name.find_last_not_of(kDigits, last) + 1;
  return Numbered{name.substr(0, first) + '/' + name.substr(last + 1),
                  parse_number(name.substr(first, last + 1 - first)).value_or(0)};
}

class SeriesFinder {
 public:
  struct Member : Numbered {
    bool is_later_part = false;
    bool is_in_own_folder = false;
  };

  std::optional<Member> member_for(const Path& path) {
    const std::optional<io::PartName> part = io::PartName::of(path);
    const bool is_part = part && has_parts(part->path_of(0));
    const std::optional<Numbered> file =
        last_number_in((is_part ? Path(part->before + part->after) : path).filename().string());
    if (!file) return std::nullopt;
    Member member{*file, is_part && part->number > 0};
    const std::optional<Numbered> folder = last_number_in(path.parent_path().filename().string());
    member.is_in_own_folder = folder && folder->number == file->number;
    return member;
  }

  /// The series in `folder`, keyed by name pattern. Each snapshot may also be in its own subfolder.
  std::map<std::string, std::vector<Path>> series_in(const Path& folder) {
    std::map<std::string, std::vector<std::pair<double, Path>>> found;
    for (const Path& entry : entries_of(folder)) {
      std::error_code ignored;
      const bool is_folder = std::filesystem::is_directory(entry, ignored);
      const std::optional<Numbered> numbered =
          is_folder ? last_number_in(entry.filename().string()) : Numbered();
      if (!numbered) continue;
      for (const Path& path : is_folder ? entries_of(entry) : std::vector{entry}) {
        const std::optional<Member> member = member_for(path);
        if (member && !member->is_later_part && (!is_folder || member->is_in_own_folder))
          found[numbered->pattern + member->pattern].emplace_back(member->number, path);
      }
    }
    std::map<std::string, std::vector<Path>> series;
    for (auto& [pattern, members] : found) {
      std::ranges::sort(members);
      for (const auto& member : members) series[pattern].push_back(member.second);
    }
    return series;
  }

 private:
  static std::vector<Path> entries_of(const Path& folder) {
    std::vector<Path> entries;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
      if (!entry.path().filename().string().starts_with('.'))
        entries.push_back(folder / entry.path().filename());
    }
    return entries;
  }

  /// Only the header tells whether galaxy.1 is another part of galaxy.0, or the next snapshot.
  bool has_parts(const Path& first) {
    const auto [known, is_new] = has_parts_.try_emplace(first);
    if (is_new) known->second = io::part_count(first) > 1;
    return known->second;
  }

  std::map<Path, bool> has_parts_;
};

std::vector<Path> longest_series_in(const Path& folder) {
  std::vector<Path> longest;
  std::pair<bool, std::size_t> best(false, 0);
  for (auto& [pattern, paths] : SeriesFinder().series_in(folder)) {
    // Numbered text files may be logs, so any binary series ranks higher.
    const std::string ending = io::ending_of(paths[0]);
    const std::pair rank(io::part_count(paths[0]) > 0, paths.size());
    const bool may_be_table = ending == ".csv" || ending == ".tsv" || ending == ".txt" || ending == ".dat";
    if (rank > best && (rank.first || may_be_table)) {
      best = rank;
      longest = std::move(paths);
    }
  }
  if (longest.empty())
    throw InputError("{}: cannot be read: it is a folder, with no numbered snapshots such as snap_000.hdf5",
                     folder.string());
  return longest;
}

}  // namespace

std::vector<Path> series_of(const Path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return longest_series_in(path);
  SeriesFinder finder;
  const std::optional<SeriesFinder::Member> member = finder.member_for(path);
  if (!member) return {path};
  const Path folder = path.parent_path();
  std::vector<Path> series = finder.series_in(folder)[member->pattern];
  if (const std::optional<Numbered> numbered = last_number_in(folder.filename().string());
      numbered && series.size() == 1 && member->is_in_own_folder) {
    series = finder.series_in(folder.parent_path())[numbered->pattern + member->pattern];
  }
  return series.empty() ? std::vector{path} : series;
}

Path numbered_path(const Path& path, std::int64_t number) {
  return path.parent_path() /
         fmt::format("{}_{:03}{}", path.stem().string(), number, path.extension().string());
}

}  // namespace sombrero
