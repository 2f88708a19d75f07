#pragma once

// The blur pyramid's geometry and weights, shared by the CPU and GPU solvers. docs/methods.md explains it.
//
// Level 0 is one brick that covers the root cube; each level halves the cell. A brick is *refined* where its
// level's two blurs are computed, and exists as a source of mass wherever it touches a refined one.

#include <array>
#include <cstdint>
#include <vector>

#include "sombrero/core/force_setup.h"

namespace sombrero::pyramid {

inline constexpr int kDeepestLevel = 30;  // brick coordinates fit an int32
inline constexpr double kInsideRoot =
    0.4999;  // in open space, a particle is in the root below this part of its side

/// Cells along a brick's side. Its tile has one more node at each end, for the triangular cloud.
constexpr int brick_cells(int dimensions) { return dimensions == 2 ? 32 : 8; }

inline constexpr int kNarrowRadius = 4;  // taps either side, for the blur of sqrt(2) cells
inline constexpr int kWideRadius = 6;    // and for that of 2 cells

/// A five-point derivative, fitted by least squares to the wavelengths that a level holds. The textbook
/// (2/3, -1/12) is exact for the longest ones only, and makes the whole force 1.5% too weak.
inline constexpr std::array<float, 2> kSlopeTaps = {0.7352F, -0.1204F};

struct Taps {
  std::array<float, kWideRadius + 1> narrow, wide;
};
const Taps& taps();

struct Level {
  float narrow;  // weights of the two blurs
  float wide;
  float last_narrow;     // replaces `narrow` for particles that read here: it stands in for all finer levels
  float inverse_cell;    // 1 / cell size
  float self_potential;  // what a unit mass that reads here sees of itself
};

struct Plan {
  double root_side = 1;       // the root is this cube about the origin
  std::vector<Level> levels;  // down to about a third of the softening
  /// Acceleration and potential of a unit mass, by offset in root cells, from all blurs wider than level 0's.
  std::vector<Record> far_kernel;
  float potential_offset = 0;  // makes the mean potential of a periodic box zero
};

/// The smallest root that holds coordinates up to `reach`, within the limit of the deepest level. Particles
/// outside the root feel the rest as a point mass, and pull on nothing.
double root_side_for(const ForceSetup& setup, double reach);
Plan make_plan(const ForceSetup& setup, double root_side);

/// When a brick is refined. Its parent must be, with at least two particles in the parent's neighbourhood.
struct Refinement {
  /// Levels are refined everywhere until one has more occupied bricks than a uniform grid would.
  std::uint32_t base_bricks;
  /// Below those, a brick needs this many particles in its 3^D neighbourhood,
  std::uint32_t crowd;
  /// or one heavier than this,
  float heavy_mass;
  /// or this few, where single neighbours matter beside the total pull: see is_grainy().
  std::uint32_t grainy_crowd;
  /// A level that would take the total past this is left out.
  std::uint32_t most_bricks;
};
Refinement refinement_for(const ForceSetup& setup);

inline constexpr std::uint64_t kGrainyLimit = 1600;  // graininess of 1/40 of the pull, squared and inverted

/// `pull` estimates the total force as a count of particles at the neighbourhood's own distance: it is the
/// largest of the ancestors' crowds, each divided by four a level. Graininess goes as sqrt(crowd).
inline bool is_grainy(std::uint64_t crowd, std::uint64_t pull) { return pull * pull <= kGrainyLimit * crowd; }

/// The softening that a pyramid reaching `level` follows faithfully.
double resolved_softening(const ForceSetup& setup, const Plan& plan, int level);

}  // namespace sombrero::pyramid
