#pragma once

// From a scene to what its solver knows, and back.

#include <functional>
#include <span>

#include "sombrero/core/force_setup.h"
#include "sombrero/core/frame.h"

namespace sombrero {

/// In the frame's units, so that a squared distance still fits a float.
inline constexpr double kFarthestCoordinate = 1e18;
/// A run starts with a total mass of 1, and may gain some. The GPU's fixed-point masses hold up to 1.07.
inline constexpr double kMostTotalMass = 1.05;

/// The scene as solvers see it. `bodies` are the particles' position records in this frame.
ForceSetup make_force_setup(const Scene& scene, const Frame& frame, const Particles& particles,
                            std::span<const Record> bodies);

/// The same for one galaxy, with one softening.
ForceSetup make_force_setup(const Scene& scene, const Frame& frame, std::span<const Record> bodies);

/// The setup for a sample, a subdivision or an extension of the bodies of `whole`. Never change a setup's
/// count by itself: its galaxies, softenings and heavy bodies all refer to rows.
/// Body i comes from row `origin(i)`, which must not decrease with i. An origin past the last row is a new
/// body, in no galaxy and with the law's softening.
ForceSetup derive_force_setup(const ForceSetup& whole, std::span<const Record> bodies,
                              const std::function<std::size_t(std::size_t)>& origin);

/// Throws Failure if any of the setup's lists disagrees with its count, which is a fault of the caller.
void require_consistent(const ForceSetup& setup);

/// A massless point to find the forces at. Throws InputError, with its number, if it is beyond reach.
Record target_record(const Frame& frame, const Vec3& point, std::size_t number);

/// The part of a setup which gives each particle its softening.
void add_softenings(const Scene& scene, const Frame& frame, const Particles& particles,
                    std::span<const Record> bodies, ForceSetup& setup);

/// A logarithmic potential is zero at one unit of length, and the frame's unit is not the scene's. This is
/// what each unit of the others' mass then adds to a particle's potential, in scene units.
double potential_shift(const Scene& scene, const Frame& frame);

}  // namespace sombrero
