#pragma once

// The blur pyramid's geometry, weights and rules, shared by the CPU and GPU solvers. docs/methods.md explains
// it, and pyramid_rules.glsl.h has the part that shaders read.
//
// Level 0 is one brick that covers the root cube; each level halves the cell. A brick is *refined* where its
// level's two blurs are computed, and exists as a source of mass wherever it touches a refined one. Each
// octant of a refined brick is refined in turn, or is *smooth*, or has its close pairs summed.
//
// A setup with several softenings must have passed through with_smallest_softening() of softness.h.

#include <array>
#include <cstdint>
#include <vector>

#include "gravity/blur/pyramid_rules.glsl.h"
#include "numerics/force_setup.h"

namespace sombrero::pyramid {

/// In open space, a particle is inside the root if its coordinates are below this fraction of the side: a
/// half, minus a margin for rounding.
inline constexpr double kInsideRoot = 0.4999;

/// Cells along a brick's side.
constexpr int brick_cells(int dimensions) { return dimensions == 2 ? kBrickCells2d : kBrickCells; }
/// Nodes along a tile's side. They are the cells' corners and one more at each end, since a particle's cloud
/// is a cubic B-spline over four nodes.
constexpr int tile_side(int dimensions) { return brick_cells(dimensions) + 3; }

// The taps start as Gaussians of sigma = sqrt(2) and 2 cells, minus the variance of 2/3 that the clouds add,
// and as the five-point derivative (2/3, -1/12). They were adjusted together by least squares to the force
// between random pairs under powers 1, 2 and 3, softened and not, which `sombrero-benchmarks accuracy`
// measures. Each blur still sums to sqrt(2 pi) sigma, and has a variance within 0.2% of sigma^2 - 2/3.
inline constexpr std::array<float, kWideRadius + 1> kNarrowTaps = {1.2064998F, 0.8628342F, 0.2484177F,
                                                                   0.0594032F, -0.0014513F};
inline constexpr std::array<float, kWideRadius + 1> kWideTaps = {1.0944434F, 0.9528313F, 0.5776920F,
                                                                 0.3000771F, 0.0923985F, 0.0364077F};
inline constexpr std::array<float, kGradientRadius> kGradientTaps = {0.7211550F, -0.1118927F};

/// The cutoff radius of full pairs, in cells. At this distance the blurs of a level and all coarser ones give
/// 99.4% of Newton's force. It is at most half a brick, so that an octant's close pairs lie in the octants
/// that touch it.
inline constexpr int kPairCutoff = 4;

/// The cutoff radius of short pairs, in cells. Where the long-range acceleration is strong, pairs beyond it
/// matter little, and a larger weight on the narrow blur replaces them. At this distance the blurs give 58%
/// of Newton's force.
inline constexpr int kShortCutoff = 2;

struct Plan {
  double root_side = 1;       // of the root cube, centred on the origin; a power of two
  std::vector<Level> levels;  // down to a cell of a quarter of the softening
  /// Mass is deposited in one pass for this many levels. Deeper levels are seldom needed, and are filled on
  /// demand.
  int eager_levels = 1;
  /// Acceleration and potential of a unit mass, by offset in root cells, from all blurs wider than level 0's.
  std::vector<Record> far_kernel;
  float potential_offset = 0;  // makes the mean potential of a periodic box zero
};

/// The side of the smallest root that contains coordinates up to `max_coordinate`, limited by the maximum
/// number of levels. Particles outside the root feel the rest as a point mass, and exert no force.
double root_side_for(const ForceSetup& setup, double max_coordinate);
Plan make_plan(const ForceSetup& setup, double root_side);

/// The refinement criteria for an octant that has n particles, and `nearby` particles in it and the octants
/// that touch it.
struct Refinement {
  /// Levels are refined everywhere until one has more occupied bricks than this, the number in the uniform
  /// base grid.
  std::uint32_t base_bricks;
  /// On finer levels, an octant is smooth if the acceleration that it may miss is below this fraction of its
  /// weakest acceleration.
  float tolerance;
  /// The minimum mass excess to assume, even where the grid looks uniform: the mean mass of a particle.
  float particle_mass;
  /// An octant that is not smooth is refined if its pairs cost more than a brick, that is, if
  /// (n + kListCost) * nearby exceeds this.
  float brick_cost;
  /// A level that would take the total number of bricks above this is omitted.
  std::uint32_t max_bricks;
};
Refinement refinement_for(const ForceSetup& setup);

/// The smallest softening that is resolved by a pyramid that ends at `level`.
double resolved_softening(const ForceSetup& setup, const Plan& plan, int level);

}  // namespace sombrero::pyramid
