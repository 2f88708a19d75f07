#pragma once

#include "models/allotment.h"

namespace sombrero::models {

/// A softening for each allotment, from its density profile and its particle count, so that it does not
/// depend on the seed. It is NaN for allotments that no model describes, such as individual bodies.
std::vector<double> model_softenings(const Scene& scene, const std::vector<Allotment>& parts);

/// The scene with the softenings of one galaxy's components filled in, to find that galaxy's equilibrium.
Scene with_softenings_of(std::size_t galaxy, Scene scene, const std::vector<Allotment>& parts,
                         std::span<const double> lengths);

}  // namespace sombrero::models
