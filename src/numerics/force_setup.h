#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sombrero/core/force_law.h"

namespace sombrero {

struct Softenings;

struct IndexRange {
  std::size_t begin = 0;
  std::size_t end = 0;
  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// From a galaxy's first row to just past its last. Other galaxies' rows may lie in between.
struct GalaxyRows : IndexRange {
  std::uint32_t number = 0;
};

/// Everything that a solver knows about a scene, in internal units: G = 1, the masses sum to about 1 (or all
/// are zero), and a periodic box is [-0.5, 0.5) on every axis.
struct ForceSetup {
  std::size_t count = 0;
  int dimensions = 3;
  ForceLaw law;
  bool periodic = false;
  double total_mass = 1;
  double max_coordinate = 1;  // the largest coordinate when the solver is made
  std::vector<GalaxyRows> galaxies;
  /// The galaxy number of each row. Null if each galaxy's rows are consecutive.
  std::shared_ptr<const std::vector<std::uint32_t>> galaxy_of = {};

  int grid = 64;
  double refinement = 1;

  double classic_side = 1;  // of the cube about the origin that blur-classic's image covers
  double classic_range = 0.05;
  int classic_passes = 1;
  double classic_strength = 1;
  double classic_memory = 0;

  double theta = 0.7;

  bool close_pairs = true;
  bool has_base_level = true;  // whether blur resolves everything at least as finely as `grid`
  /// The few bodies that outweigh the rest, which blur does not deposit on its grids.
  std::vector<std::size_t> heavy_bodies;
  double heavy_mass = 0;  // their total
  float lightest_heavy_body = HUGE_VALF;

  /// Null if every particle has the softening of `law`.
  std::shared_ptr<const Softenings> softenings = {};

  [[nodiscard]] bool is_in(const GalaxyRows& galaxy, std::size_t row) const {
    return row >= galaxy.begin && row < galaxy.end && (!galaxy_of || (*galaxy_of)[row] == galaxy.number);
  }
};

}  // namespace sombrero
