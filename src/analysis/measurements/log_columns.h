#pragma once

#include "sombrero/engine/simulation.h"

namespace sombrero::analysis {

/// The headings and present values of the log's columns after `step`. `radii` are those of the rotation
/// curves and profiles. If it is empty they are chosen, to be passed again for the later rows.
std::vector<std::pair<std::string, double>> log_columns(Simulation& simulation, std::vector<double>& radii);

}  // namespace sombrero::analysis
