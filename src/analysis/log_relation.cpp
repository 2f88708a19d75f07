#include "analysis/log_relation.h"

#include "io/safekeeping/fingerprint.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/io/input_file.h"

namespace sombrero {
namespace {

/// NaN if the row has no number there.
double cell_of(std::string_view row, int column) {
  for (; column > 0 && !row.empty(); --column) row.remove_prefix(std::min(row.find(','), row.size() - 1) + 1);
  return parse_number(row.substr(0, row.find(','))).value_or(NAN);
}

/// The log's first columns are step, time, and the kinetic, potential and total energy.
bool leads_to(std::string_view row, Simulation& simulation) {
  const double dt = *simulation.scene().dt;
  const double steps_since = static_cast<double>(simulation.steps()) - cell_of(row, 0);
  const Diagnostics now = diagnose(simulation);
  const double allowed =
      (steps_since == 0 ? 1e-5 : 0.01) * (now.kinetic + now.thermal + std::abs(now.potential));
  // Steps may have been shortened, to land on an output's time.
  const double elapsed = simulation.scene().direction() * (now.time - cell_of(row, 1));
  return elapsed > -dt / 2 && elapsed < (steps_since + 0.5) * dt &&
         std::abs(cell_of(row, 4) - now.energy()) <= allowed;
}

}  // namespace

LogRelation relation_of_log(const io::Path& log, Simulation& simulation,
                            const std::optional<OutputMarks>& marks) {
  if (marks && marks->last_log_row == 0) return LogRelation::unrelated;
  const auto steps = static_cast<double>(simulation.steps());
  std::string latest;   // of the rows up to the present step
  std::string earlier;  // the one before it
  bool has_later_rows = false;
  try {
    const io::InputFile file(log);
    io::LineReader lines(file);
    if (!lines.next().value_or("").starts_with("step,time,")) return LogRelation::unrelated;
    while (const std::optional<std::string_view> row = lines.next()) {
      if (!lines.line_was_ended()) break;  // as a killed run leaves it
      has_later_rows = !(cell_of(*row, 0) <= steps);
      if (has_later_rows) break;
      earlier = std::exchange(latest, *row);
    }
  } catch (const InputError&) {
    return LogRelation::unrelated;
  }
  if (latest.empty() && !has_later_rows) return LogRelation::ends_here;  // it has only a header
  const auto is_marked = [&](std::string_view row) {
    return io::fingerprint_of_text(row) == marks->last_log_row;
  };
  // An earlier resume from this state has added a row for its step, which the marks cannot know.
  const bool is_own =
      !latest.empty() && (marks ? is_marked(latest) || (cell_of(latest, 0) == steps && is_marked(earlier))
                                : leads_to(latest, simulation));
  if (!is_own) return LogRelation::unrelated;
  return has_later_rows ? LogRelation::continues_past : LogRelation::ends_here;
}

}  // namespace sombrero
