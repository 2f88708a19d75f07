#pragma once

// What a saved run remembers of its own past. None of it changes how the run goes on.

#include <cstdint>
#include <optional>

namespace sombrero {

/// The massless particles' mean energy for each unit of mass, in the scene's units.
struct MasslessEnergy {
  double conserved = 0;  // less the work of drag and changing hosts
  double reference = 0;  // the typical kinetic energy of their orbits
  double exchanged = 0;  // about the most that moving masses can give or take
};

/// Where a run's energy started, in the scene's units.
struct EnergyBaseline {
  double time = 0;
  double total = 0;
  double kinetic = 0;
  /// The part of the total that says nothing of the system: its motion as a whole, and its place in a uniform
  /// field.
  double bulk = 0;
  std::optional<MasslessEnergy> massless = {};
};

/// Fingerprints, by which a resumed run knows its own files from another run's. Zero stands for none.
struct OutputMarks {
  /// For `last_snapshot` in a snapshot, which cannot hold its own fingerprint.
  static constexpr std::uint64_t kThisFile = 1;
  /// All lie below this, so that a float64 holds them.
  static constexpr std::uint64_t kLimit = std::uint64_t{1} << 52;

  std::uint64_t last_snapshot = 0;
  std::uint64_t last_log_row = 0;
};

struct RunRecord {
  std::optional<EnergyBaseline> energy;
  std::optional<OutputMarks> outputs;  // empty if what saved the run kept none
};

}  // namespace sombrero
