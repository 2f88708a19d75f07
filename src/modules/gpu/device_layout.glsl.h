#pragma once

// The buffers of the gas's compute passes. A slot is an index in the gas array. An image with planes holds
// one whole array after another, so that adjacent threads read adjacent texels.

#include <array>
#include <cstdint>
#include <glm/glm.hpp>

#include "compute/gl/step_layout.glsl.h"

namespace sombrero::gas::device {

/// A leaf of the tree holds this many slots, and any other box this many boxes. A work group has as many
/// threads, so one word has a bit for each.
inline constexpr int kBoxWidth = 32;
inline constexpr int kMaxBoxLevels = 4;
/// The threads that share one particle's sum, if it has very many neighbours.
inline constexpr int kWideThreads = 256;

/// On the device the gas array keeps its length, which is a whole number of leaves. Gas that has become a
/// star keeps its row and has no mass. The slots that fill the last leaf have no mass, and the row kNoRow.
inline constexpr int kTexelsPerParticle = 4;

enum GasImage {
  kRowBodiesImage,
  kRowVelocitiesImage,
  kStarsImage,
  kOutputImage,
  kGasImage,
  kPathsImage,
  kResultsImage,
  kWordsImage
};
enum GatherImage { kOrderImage, kUnsortedImage };
/// These follow kPartsBuffer.
enum GasBuffer { kBoxesBuffer = 3, kGasWorkBuffer, kTotalsBuffer };

/// Each slot's present step. Times are fractions of the interval.
enum PathPlane {
  kStartPlane,     // the position and the time at which the step began
  kVelocityPlane,  // the velocity after the opening kick, and the largest support during the step
  kGravityPlane,   // the last gravitational acceleration, and the time at which the step ends
  kPathPlanes
};
/// The force pass writes these, since other threads are still reading the gas array.
enum ResultPlane {
  kForcePlane,    // the acceleration and the wanted step
  kHeatingPlane,  // the heating, the conduction's switch and the viscous virial
  kImpulsePlane,  // the sum of the interval's kicks by pressure, and the sum of their sizes
  kResultPlanes
};
/// Within an interval. Non-negative floats compare in the same order as their bits.
enum WordPlane {
  kLimitPlane,  // the longest step that the neighbours allow
  kWidePlane    // a list of the slots that have very many neighbours
};
/// The same image between intervals, when stars add up what they give to each slot.
enum DepositPlane { kVectorPlane, kSpeedPlane = 3, kMassPlane = 3, kKineticPlane, kMetalsPlane, kWordPlanes };

/// Bounds on some particles, from `time` until the first of them is kicked.
struct GasBox {
  glm::vec3 low;
  float time;
  glm::vec3 high;
  std::uint32_t reach_bits;  // the largest support
  glm::vec3 least_velocity;
  float first_end;  // of their steps
  glm::vec3 most_velocity;
  std::uint32_t is_queued;  // to be refitted
};

/// A list with a work group for each entry. It starts with the arguments of an indirect dispatch.
struct GasQueue {
  std::array<std::uint32_t, 3> groups;
  std::uint32_t count;
};
/// kChangedBoxes is followed by one for each higher level. The active leaves are dispatched in slices, so
/// that no dispatch meets the driver's watchdog, and kFirstSlice is followed by one for each further slice.
enum GasQueues {
  kActiveLeaves,
  kWideDensities,
  kWideForces,
  kChangedBoxes,
  kFirstSlice = 7,
  kQueueCount = 39
};

/// In its buffer it is followed by the entries of kChangedBoxes, level by level, and of kActiveLeaves.
struct GasWork {
  std::array<GasQueue, kQueueCount> queues;
  std::uint32_t has_substeps;
};

/// The fields that star formation and ageing change, by row, in two planes. Masses are in the gas's unit.
struct StarRecord {
  float birth_high, birth_low;  // their sum is the birth time, on the scene's clock
  float mass;
  std::uint32_t flags;

  float initial_mass;  // 0 if unknown
  float metallicity;
  std::uint32_t id_low, id_high;
};
enum StarFlag {
  kIsGas = 1,
  kHasBirthTime = 2,
  kCanAge = 4,
  kIsFieldStar = 8,  // its component is `star`
  kWasFormed = 16    // on the device
};

/// Four sums over the gas.
struct GasTotals {
  glm::vec4 sums;
  std::uint32_t serial;
};

}  // namespace sombrero::gas::device
