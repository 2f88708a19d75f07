#include "io/tipsy/tipsy_parameters.h"

#include <algorithm>
#include <array>

#include "io/particle_checks.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

/// Removes the text up to and including the first of `marks`, and returns the part before the mark.
std::string_view take_until(std::string_view& text, std::string_view marks) {
  const std::string_view piece = text.substr(0, text.find_first_of(marks));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return trim(piece);
}

bool is_between(std::string_view text, char first, char last) {
  return text.size() >= 2 && text.front() == first && text.back() == last;
}

/// "run.000128.std" gives itself, "run.000128" and "run".
std::vector<Path> stems_of(Path path) {
  std::vector<Path> stems = {path};
  while (path.has_extension()) stems.push_back(path.replace_extension());
  return stems;
}

/// A file that cannot be read, or is another program's, counts as missing.
std::optional<TipsyParameters> parameters_at(const Path& path, const Path& snapshot) {
  if (std::error_code missing; path == snapshot || !std::filesystem::is_regular_file(path, missing))
    return {};
  try {
    TipsyParameters parameters(InputFile(path), path.extension() == ".log");
    if (parameters.is_recognised()) return parameters;
    return {};
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

TipsyParameters::TipsyParameters(const InputFile& file, bool is_log) : name_(file.name()), is_log_(is_log) {
  constexpr std::size_t kMaxBytes = 1 << 18;  // a log's steps follow its parameters
  const std::string whole = plain_text(file.read(0, kMaxBytes), name_);
  for (std::string_view rest = whole; !rest.empty();) {
    const std::string_view line = take_until(rest, "\n");
    is_log ? add_log_entries(line) : add_statements(line);
  }
}

void TipsyParameters::add_statements(std::string_view line) {
  for (std::string_view rest = take_until(line, "#"); !rest.empty();) {
    std::string_view statement = take_until(rest, ";");
    const std::string_view key = take_until(statement, "=");
    if (!statement.empty()) add(key, trim(statement));
  }
}

void TipsyParameters::add_log_entries(std::string_view line) {
  if (!line.starts_with('#')) return;
  std::string_view key;
  while (!line.empty()) {
    const std::string_view word = take_until(line, " \t");
    if (word.ends_with(':')) {
      key = word.substr(0, word.size() - 1);
    } else if (!word.empty() && !key.empty()) {
      add(std::exchange(key, ""), word);
    }
  }
}

void TipsyParameters::add(std::string_view key, std::string_view text) {
  const bool is_quoted = is_between(text, '"', '"') || is_between(text, '\'', '\'');
  const bool is_list = is_between(text, '[', ']') || is_between(text, '(', ')');
  Entry entry{std::string(is_quoted ? text.substr(1, text.size() - 2) : text), {}};
  for (std::string_view rest = is_list ? text.substr(1, text.size() - 2) : text; !trim(rest).empty();) {
    const std::optional<double> value = product(take_until(rest, ","));
    if (!value) {
      entry.numbers.clear();
      break;
    }
    entry.numbers.push_back(*value);
  }
  entries_[std::string(key)] = std::move(entry);
}

std::optional<double> TipsyParameters::product(std::string_view text) const {
  if (const std::string word = lower_case(text); word == "true" || word == "false")
    return word == "true" ? 1 : 0;
  // ChaNGa reads a number and ignores any words after it.
  if (text.find_first_of("*/+-", text.find_first_of(" \t")) == std::string_view::npos) {
    if (const std::optional<double> value = parse_number(text.substr(0, text.find_first_of(" \t"))))
      return is_usable(*value) ? value : std::nullopt;
  }
  double result = 1;
  for (char operation = '*'; operation != 0;) {
    const std::size_t end = text.find_first_of("*/");
    const char next = end == std::string_view::npos ? '\0' : text[end];
    const std::string_view word = take_until(text, "*/");
    const std::optional<double> factor = has(word) ? number(word) : parse_number(word);
    if (!factor) return std::nullopt;
    result = std::exchange(operation, next) == '*' ? result * *factor : result / *factor;
  }
  return is_usable(result) ? std::optional(result) : std::nullopt;
}

bool TipsyParameters::is_recognised() const {
  constexpr std::array<std::string_view, 17> kKeys = {
      "dConstGamma", "dSoft",      "bBHSink",   "bDoGas",     "bDoGravity", "dGasConst",
      "achInFile",   "achOutName", "bPeriodic", "bComove",    "dKpcUnit",   "dMsolUnit",
      "dBoxSize",    "dOmega0",    "dRedFrom",  "bDoublePos", "bDoubleVel"};
  return std::ranges::any_of(kKeys, [&](std::string_view key) { return has(key); });
}

bool TipsyParameters::names(const Path& snapshot) const {
  const std::vector<Path> stems = stems_of(snapshot.filename());
  return Path(text("achInFile")).filename() == stems.front() ||
         std::ranges::count(stems, Path(text("achOutName")).filename()) > 0;
}

std::string_view TipsyParameters::text(std::string_view key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? std::string_view() : found->second.text;
}

std::vector<double> TipsyParameters::numbers(std::string_view key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? std::vector<double>() : found->second.numbers;
}

std::optional<double> TipsyParameters::number(std::string_view key) const {
  const std::vector<double> values = numbers(key);
  return values.size() == 1 ? std::optional(values[0]) : std::nullopt;
}

std::vector<Path> parameter_files_beside(const Path& snapshot) {
  std::vector<Path> paths;
  std::error_code unreadable;
  const Path folder = snapshot.parent_path();
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
    const Path ending = entry.path().extension();
    if (ending == ".param" || ending == ".par") paths.push_back(folder / entry.path().filename());
  }
  std::ranges::sort(paths);
  return paths;
}

TipsyParameters find_tipsy_parameters(const Path& snapshot) {
  const std::vector<Path> stems = stems_of(snapshot);
  for (const Path& stem : stems) {
    for (const char* ending : {".param", ".par"}) {
      if (auto found = parameters_at(stem.string() + ending, snapshot)) return std::move(*found);
    }
  }
  // Some runs put each output in a folder of its own.
  for (const Path& beside : {snapshot, snapshot.parent_path() / ".." / snapshot.filename()}) {
    for (const Path& path : parameter_files_beside(beside)) {
      if (auto found = parameters_at(path, snapshot); found && found->names(snapshot))
        return std::move(*found);
    }
  }
  for (const Path& stem : stems) {
    if (auto found = parameters_at(stem.string() + ".log", snapshot)) return std::move(*found);
  }
  return {};
}

}  // namespace sombrero::io
