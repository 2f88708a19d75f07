#pragma once

#include <fstream>

#include "sombrero/engine/simulation.h"

namespace sombrero {

namespace io {
class OutputLock;
}  // namespace io

/// What becomes of a file that already has a log's name.
enum class EarlierLog {
  keep,       // whatever the new log would lose of it is kept in earlier-runs/N
  overwrite,  // that is lost
  resume,     // as `overwrite`, and the caller knows that the file is this run's own log
};

/// A CSV file with a row of diagnostics for each moment. Rows reach the disk as they are added.
class DiagnosticsLog {
 public:
  /// Writes the header and the row for the present moment. A resumed run goes on with the rows up to it, if
  /// their time and energy show that they are its own. If that file has other columns, it is renamed as by
  /// io::unused_path(). No other writer may have the file while the log lives.
  DiagnosticsLog(const std::string& path, Simulation& simulation, EarlierLog earlier_log = EarlierLog::keep);

  void add_row(Simulation& simulation);
  /// Without its line end.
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
  std::vector<double> radii_;  // of the rotation curve; fixed by the first row
  std::int64_t most_columns_ = INT64_MAX;
};

}  // namespace sombrero
