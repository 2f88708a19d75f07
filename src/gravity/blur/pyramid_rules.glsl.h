#pragma once

// The constants and structs of the blur pyramid (pyramid.h) that the CPU solver and the shaders share. Names
// such as `accuracy` are groups of sombrero-benchmarks: run one after changing a constant that cites it.

#include <array>
#include <cstdint>

namespace sombrero::pyramid {

/// Each level takes one bit of a 64-bit mask. pyramid.cpp limits the root and cell sizes to fit.
inline constexpr int kMaxLevels = 64;

/// Cells along a brick's side, in 3D and 2D. Twice as many would not fit the 32 KiB of shared memory that
/// OpenGL guarantees per work group.
inline constexpr int kBrickCells = 8;
inline constexpr int kBrickCells2d = 32;

// Taps on each side of a node. They cut the two blurs off at 3.5 and 2.7 standard deviations.
inline constexpr int kNarrowRadius = 4;
inline constexpr int kWideRadius = 5;
inline constexpr int kGradientRadius = 2;

/// The short-range remainder within a cutoff radius: the softened law minus a polynomial in r^2, which
/// approximates the blurs of this and coarser levels. Lengths are in cells.
struct Remainder {
  /// Each term costs one operation per pair; `accuracy` shows the error of the fit.
  static constexpr int kForceTerms = 6;
  static constexpr int kPotentialTerms = 4;
  /// Within the short cutoff the blurs are nearly constant, so this many leading coefficients are zero.
  static constexpr int kSkippedForceTerms = 3;
  static constexpr int kSkippedPotentialTerms = 2;

  std::array<float, kForceTerms> blurred_force_factor;  // highest power first
  std::array<float, kPotentialTerms> blurred_potential;
  float softening2;
  float cutoff2;
  float force_unit;  // from cells to the frame's units
  float potential_unit;
  float at_zero;  // the potential between coincident unit masses, in the frame's units
};

/// The kinds of octant in which the field is interpolated, classified by the close pairs that they sum.
enum Pairs { kFull, kShort, kNone };

/// A pair's squared softening is the smallest one plus a *softness* for each particle, (e^2 - e_min^2) / 2.
/// A blur's weight, which goes as exp(-tau e^2), therefore has a factor exp(-tau softness) for each of the
/// two. A level keeps one image of the mass and one of the field for each of a few values of the softness. A
/// particle is shared between the two on either side of its own, by linear interpolation. Each level has its
/// parent's values, and perhaps more.
struct Image {
  float softness;
  /// A particle's share of this image falls linearly to 0 at these two values. If the level has only one
  /// image, every share is 1.
  float softness_below;
  float softness_above;
  /// This image's mass is restricted to, and its field prolonged from, image `parent` of the coarser level
  /// and, by a fraction `next_share`, the one after that.
  int parent;
  float next_share;
  /// The factors on the level's weights, which apply once to the mass and once more to the field. All three
  /// are 0 if the image is too soft for this level to matter.
  float narrow;
  float wide;
  float sharp;
  float far_blurs;                      // the same for the root's far kernel
  std::array<float, 3> self_potential;  // of a unit mass, by kind of octant
  /// The largest error in the acceleration from a unit point mass in a smooth octant, if both have this
  /// softness: at any distance, and at distances of a cell or more.
  float missed_inside;
  float missed_outside;
};

/// Each image takes one bit of a brick's mask. A level needs at most one for each softening, and about three
/// for each octave that they span.
inline constexpr int kMaxImages = 64;

/// The weights and remainders are those of the smallest softening. For any other pair, the remainder is the
/// same function of r^2 plus the two softnesses.
struct Level {
  float narrow;  // weights of the two blurs
  float wide;
  /// The weight of the unblurred mass in a smooth octant. Seen through the two clouds, that is a blur of
  /// 0.87 cells, which stands for the finer levels.
  float sharp;
  float inverse_cell;  // a power of two
  /// By kind of octant: the weight added to `narrow` in place of the pairs that are not summed.
  std::array<float, 3> extra_weight;
  float missed_beyond;  // the largest error in the acceleration from a unit point mass, with short pairs
  std::array<Remainder, 2> remainders;  // for kFull and kShort
  int image_count;
  std::array<Image, kMaxImages> images;  // in order of softness
};

/// Listing an octant's neighbours costs as much as summing over them this many times; see `contest`.
inline constexpr float kListCost = 2;
/// An octant that cannot be refined sums its pairs only if it has at most this many neighbours, and otherwise
/// omits them. That bounds its work at 8192^2 pairs, the cost of about 400 bricks.
inline constexpr std::uint32_t kMaxNeighbours = 8192;
/// A node's excess is its mass minus the mean of its neighbours'. In 3D a point mass gives an excess of
/// between 1/19 and 2/9 of its mass, depending on its position in the cell. This constant is near the inverse
/// of their geometric mean, 9.2.
inline constexpr float kPointMassPerExcess = 10;

/// The cost of short pairs relative to full pairs; see `contest`. Their sources must still be listed, and
/// since a 3D octant is 4 cells wide, they fill this fraction of the volume:
///   (4 + 2 kShortCutoff)^3 / (4 + 2 kPairCutoff)^3 = 0.3.
inline constexpr float kShortCost = 0.35F;
/// The error of short pairs affects all particles, and neighbours that sum full pairs do not mirror it, so it
/// violates momentum conservation. Short pairs therefore get only this fraction of the tolerance. The test
/// BlurOnCpu.HasAlmostNoNetForce bounds the effect.
inline constexpr float kShortTolerance = 0.375F;

/// On a lattice the neighbours' accelerations cancel, and cells near its spacing would alias it. With n
/// random particles per cell in 3D, a node's excess has an rms of 0.2 sqrt(n) particle masses. An octant
/// whose largest excess is under kRegularExcess sqrt(n), half of that, counts as regular, and sums pairs at
/// up to kRegularCost times the usual cost. The lattice in `accuracy` shows the gain.
inline constexpr float kRegularExcess = 0.1F;
inline constexpr float kRegularCost = 16;
/// The minimum n for that test, 16 particles per 3D octant. Below it, random positions could look regular.
inline constexpr float kRegularFilling = 0.25F;

}  // namespace sombrero::pyramid
