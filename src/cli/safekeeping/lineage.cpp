#include "cli/safekeeping/lineage.h"

#include "sombrero/core/setting_text.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/io/input_file.h"

namespace sombrero::cli {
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
  return std::abs(cell_of(row, 1) + steps_since * dt * simulation.scene().direction() - now.time) < dt / 2 &&
         std::abs(cell_of(row, 4) - now.energy()) <= allowed;
}

}  // namespace

// FNV-1a, since std::hash may change between builds.
std::uint64_t fingerprint_of_text(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return 2 + hash % (OutputMarks::kLimit - 2);
}

std::uint64_t fingerprint_of_file(const io::Path& path) {
  constexpr std::uint64_t kPieces = 64;
  constexpr std::uint64_t kPieceSize = 4096;
  if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) return 0;
  try {
    const io::InputFile file(path);
    std::string pieces = std::to_string(file.size());
    for (std::uint64_t at = 0; at < file.size(); at += std::max(file.size() / kPieces, kPieceSize))
      pieces += file.read(at, kPieceSize);
    return fingerprint_of_text(pieces);
  } catch (const InputError&) {
    return 0;
  }
}

LogKinship kinship_of_log(const io::Path& log, Simulation& simulation,
                          const std::optional<OutputMarks>& marks) {
  if (marks && marks->last_log_row == 0) return LogKinship::unrelated;
  std::string latest;  // of the rows up to the present step
  bool has_later_rows = false;
  try {
    const io::InputFile file(log);
    io::LineReader lines(file);
    if (!lines.next().value_or("").starts_with("step,time,")) return LogKinship::unrelated;
    while (const std::optional<std::string_view> row = lines.next()) {
      if (!lines.line_was_ended()) break;  // as a killed run leaves it
      has_later_rows = !(cell_of(*row, 0) <= static_cast<double>(simulation.steps()));
      if (has_later_rows) break;
      latest = *row;
    }
  } catch (const InputError&) {
    return LogKinship::unrelated;
  }
  const bool is_own = !latest.empty() && (marks ? fingerprint_of_text(latest) == marks->last_log_row
                                                : leads_to(latest, simulation));
  if (!is_own) return LogKinship::unrelated;
  return has_later_rows ? LogKinship::leads_past : LogKinship::leads_here;
}

}  // namespace sombrero::cli
