#pragma once

#include <fstream>

#include "sombrero/engine/simulation.h"

namespace sombrero {

namespace io {
class OutputLock;
}  // namespace io

/// What happens to an existing file with the log's name.
enum class EarlierLog {
  keep,       // if any of its rows would be lost, it is kept in earlier-runs/N
  overwrite,  // those rows are lost
  resume,     // as `overwrite`, and the caller knows that the file is this run's own log
};

/// A CSV file with one row of diagnostics per logged time. Rows are flushed as they are added.
class DiagnosticsLog {
 public:
  /// Writes the header and the row for the current time. A resumed run keeps the earlier rows, if their time
  /// and energy show that they belong to this run. If that file has other columns, it is renamed as by
  /// io::unused_path(). The log locks the file for as long as it exists.
  DiagnosticsLog(const std::string& path, Simulation& simulation, EarlierLog earlier_log = EarlierLog::keep);

  void add_row(Simulation& simulation);
  /// The last row, without its line ending.
  [[nodiscard]] const std::string& last_row() const { return last_row_; }

 private:
  struct Row {
    std::string header = "step";
    std::string values;
  };
  Row make_row(Simulation& simulation);
  void write(const std::string& text);

  std::string path_;
  std::shared_ptr<io::OutputLock> lock_;
  std::ofstream file_;
  std::string last_row_;
  std::vector<double> radii_;          // of the rotation curve; fixed by the first row
  std::size_t galaxies_ = 0;           // that have columns; also fixed by the first row
  std::vector<std::string> headings_;  // after `step`; likewise
};

}  // namespace sombrero
