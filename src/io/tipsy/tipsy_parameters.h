#pragma once

// The parameters of the codes that write TIPSY: "name = value" as ChaNGa and Gasoline take them, the same in
// Python for PKDGRAV3, and "# name: value" at the head of their logs.

#include <map>
#include <vector>

#include "sombrero/io/input_file.h"

namespace sombrero::io {

class TipsyParameters {
 public:
  TipsyParameters() = default;
  TipsyParameters(const InputFile& file, bool is_log);

  /// The parameter file's name. Empty if the snapshot has none.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// A log lists every parameter, with the defaults of those that were not given.
  [[nodiscard]] bool is_log() const { return is_log_; }
  /// Whether it has any of the names that these codes use.
  [[nodiscard]] bool is_recognised() const;
  /// Whether the run started from this snapshot, or wrote it.
  [[nodiscard]] bool names(const Path& snapshot) const;

  [[nodiscard]] bool has(std::string_view key) const { return entries_.contains(key); }
  [[nodiscard]] std::string_view text(std::string_view key) const;
  /// A single number, or a list's numbers. Empty if the key is missing, or needs Python to evaluate.
  [[nodiscard]] std::vector<double> numbers(std::string_view key) const;
  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  [[nodiscard]] bool is_on(std::string_view key) const { return number(key).value_or(0) != 0; }

 private:
  struct Entry {
    std::string text;
    std::vector<double> numbers;
  };

  void add(std::string_view key, std::string_view text);
  void add_statements(std::string_view line);
  void add_log_entries(std::string_view line);
  /// Evaluates numbers and earlier parameters that are joined by * and /.
  [[nodiscard]] std::optional<double> product(std::string_view text) const;

  std::string name_;
  bool is_log_ = false;
  std::map<std::string, Entry, std::less<>> entries_;
};

/// Where a snapshot's own parameters are written, and first looked for.
inline Path tipsy_parameters_path(const Path& path) { return path.string() + ".param"; }

/// The .param and .par files in the snapshot's folder, in order.
std::vector<Path> parameter_files_beside(const Path& snapshot);

/// The first of: a file named after the snapshot, a file that names it, and the run's log.
TipsyParameters find_tipsy_parameters(const Path& snapshot);

}  // namespace sombrero::io
