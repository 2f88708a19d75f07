#pragma once

// The state of the orbit integrator, and the arrays that hold it in a Store.

#include "particles/array_layout.h"

namespace sombrero {

/// A test particle at its own time.
struct TestOrbit {
  Vec3 position{0};
  Vec3 velocity{0};
  double time = 0;
  double step = 0;  // the length of the next step, or 0 for the integrator to choose one
};

/// The state that a store was given from a TestOrbit. If the store holds another, the particle was edited.
struct OrbitStamp {
  double time = 0;
  double checksum = 0;  // of the position and the velocity
};

namespace members {
inline constexpr std::array<ArrayMember, 4> kOfOrbit = {
    {{"OrbitPositions", kTypeOf<Vec3>, offsetof(TestOrbit, position), {.length = 1}},
     {"OrbitVelocities", kTypeOf<Vec3>, offsetof(TestOrbit, velocity), {.speed = 1}},
     {"OrbitTimes", kTypeOf<double>, offsetof(TestOrbit, time), {.time = 1}},
     {"OrbitSteps", kTypeOf<double>, offsetof(TestOrbit, step), {.time = 1}, 0}}};
inline constexpr std::array<ArrayMember, 2> kOfOrbitStamp = {
    {{"StampTimes", kTypeOf<double>, offsetof(OrbitStamp, time), {.time = 1}},
     {"StampChecksums", kTypeOf<double>, offsetof(OrbitStamp, checksum)}}};
}  // namespace members

/// Each particle at the end of the last step of its own choice, which is at or before the store's time.
inline constexpr ArrayOf<TestOrbit> kOrbits{"Fine", members::kOfOrbit};
inline constexpr ArrayOf<OrbitStamp> kOrbitStamps{"Fine", members::kOfOrbitStamp};

}  // namespace sombrero
