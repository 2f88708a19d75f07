#pragma once

#include "engine/device_choice.h"

namespace sombrero {

/// Where `auto` has chosen the GPU for a scene whose gas flows, this takes the CPU instead if a step of a
/// small cloud differs between the two. The result is cached for the driver. Any other choice is returned
/// unchanged.
DeviceChoice after_gas_check(const Scene& scene, DeviceChoice choice);

/// How much that step differs: the largest of the 90th percentiles for the change of velocity, the thermal
/// energy, the density and the mass gained. The cloud has the scene's dimensions, and is periodic if the
/// scene is.
double gas_disagreement(const Scene& scene);
inline constexpr double kMaxGasDisagreement = 0.03;

}  // namespace sombrero
