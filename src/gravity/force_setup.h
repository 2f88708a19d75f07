#pragma once

// Builds a solver's ForceSetup from a scene, and converts between scene units and the frame's units.

#include <functional>
#include <span>

#include "numerics/force_setup.h"
#include "scene/frame.h"

namespace sombrero {

/// The limit on a coordinate, in the frame's units, so that a squared distance still fits in a float.
inline constexpr double kMaxCoordinate = 1e18;
/// The limit on the total mass, which starts at 1 and may grow. The GPU's fixed-point masses hold up to 1.07.
inline constexpr double kMaxTotalMass = 1.05;

/// The solver's parameters for a scene. `bodies` are the particles' position records in this frame.
ForceSetup make_force_setup(const Scene& scene, const Frame& frame, const Particles& particles,
                            std::span<const Record> bodies);

/// The solver's parameters for a single galaxy with uniform softening.
ForceSetup make_force_setup(const Scene& scene, const Frame& frame, std::span<const Record> bodies);

/// The setup for a sample, a subdivision or an extension of the bodies of `whole`. Never change only a
/// setup's count: its galaxies, softenings and heavy bodies all refer to rows. Body i comes from row
/// `origin(i)`, which must not decrease with i. An origin past the last row marks a new body, which belongs
/// to no galaxy and has the force law's softening.
ForceSetup derive_force_setup(const ForceSetup& whole, std::span<const Record> bodies,
                              const std::function<std::size_t(std::size_t)>& origin);

/// Throws Failure if any of the setup's lists disagrees with its count, which is a bug in the caller.
void require_consistent(const ForceSetup& setup);

/// The record of a massless point at which to evaluate forces. Throws InputError, citing `number`, if the
/// point is not finite or is too far away.
Record target_record(const Frame& frame, const Vec3& point, std::size_t number);

/// Fills in the per-particle softenings of `setup`.
void add_softenings(const Scene& scene, const Frame& frame, const Particles& particles,
                    std::span<const Record> bodies, ForceSetup& setup);

/// A logarithmic potential is zero at one unit of length, and the frame's unit differs from the scene's.
/// Returns the offset that this adds to a particle's potential, per unit mass of the other particles, in
/// scene units.
double potential_shift(const Scene& scene, const Frame& frame);

}  // namespace sombrero
