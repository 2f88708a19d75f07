#pragma once

// When particles only follow the hosts, so that the integrator rkn8 can take them.

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// The default for the relative error of one step in float64, and in float32, which can hold no less.
inline constexpr double kOrbitTolerance = 1e-8, kFloat32OrbitTolerance = 1e-6;

inline double step_tolerance_of(const Scene& scene, Device device) {
  return scene.step_tolerance.value_or(device == Device::gpu ? kFloat32OrbitTolerance : kOrbitTolerance);
}

/// Whether no particle attracts another particle, or a free host.
bool are_test_particles(const Scene& scene, std::span<const double> masses, bool has_free_hosts);

/// Whether `auto` takes rkn8.
bool suits_rkn8(const Scene& scene, const Snapshot& snapshot);

/// The scene in which a run goes on with these masses. That is the leapfrog's, once particles that rkn8
/// followed attract each other.
Scene scene_for_masses(Scene scene, std::span<const double> masses, bool has_free_hosts);

}  // namespace sombrero
