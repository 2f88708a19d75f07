#pragma once

// How the blur pyramid represents several softenings at once. pyramid::Image has the rule.

#include <span>
#include <vector>

#include "gravity/blur/pyramid_rules.glsl.h"
#include "numerics/force_setup.h"

namespace sombrero::pyramid {

/// The same setup, with the smallest softening in its force law, as the pyramid requires. Heavy bodies do not
/// count, since they are not on the grids.
ForceSetup with_smallest_softening(ForceSetup setup);

/// The softness of each class of `setup.softenings`, or 0 if only heavy bodies have it. Empty if all are 0.
std::vector<float> softness_by_class(const ForceSetup& setup);

/// The smallest cell for which one image serves all softenings.
double single_image_cell(const ForceSetup& setup);

/// Chooses the images of each level, given its `inverse_cell`. Sets their softness and parents, but not their
/// factors. The only image of a level has the middle of the range.
void choose_images(const ForceSetup& setup, std::span<Level> levels);

}  // namespace sombrero::pyramid
