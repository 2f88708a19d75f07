#pragma once

// The history that a saved run stores. None of it affects how the run continues.

#include <cstdint>
#include <optional>

namespace sombrero {

/// The massless particles' mean specific energy, in the scene's units.
struct MasslessEnergy {
  double conserved = 0;  // minus the work of drag and time-dependent hosts
  double reference = 0;  // the typical kinetic energy of their orbits
  double exchanged = 0;  // roughly the most energy that moving masses can give or take
};

/// A run's initial energy, in the scene's units.
struct EnergyBaseline {
  double time = 0;
  double total = 0;
  double kinetic = 0;
  /// The part of the total that is not internal to the system: the kinetic energy of its bulk motion, and its
  /// potential energy in a uniform field.
  double bulk = 0;
  std::optional<MasslessEnergy> massless = {};
  /// The reference energy of a star cluster with binaries, which leaves out their binding energy. Otherwise
  /// 0.
  double cluster = 0;
};

/// Fingerprints, by which a resumed run tells its own files from another run's. Zero means none.
struct OutputMarks {
  /// For `last_snapshot` in a snapshot, which cannot hold its own fingerprint.
  static constexpr std::uint64_t kThisFile = 1;
  /// Every fingerprint is below this, so that a float64 holds it exactly.
  static constexpr std::uint64_t kLimit = std::uint64_t{1} << 52;

  std::uint64_t last_snapshot = 0;
  std::uint64_t last_log_row = 0;
};

struct RunRecord {
  std::optional<EnergyBaseline> energy;
  std::optional<OutputMarks> outputs;  // empty if the program that saved the run recorded none
};

}  // namespace sombrero
