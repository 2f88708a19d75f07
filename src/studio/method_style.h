#pragma once

// How methods and devices are named and coloured, the same wherever they appear.

#include "render/pen.h"
#include "sombrero/engine/comparison.h"
#include "studio/compared_runs.h"

namespace sombrero::studio {

/// A method has the same colour on every device and with every integrator.
render::Colour colour_of(Method method);
/// A one-line description of the method and when to use it.
std::string_view use_of(Method method);

/// Whether that device is a software renderer, which runs the GPU's shaders on the processor.
bool is_emulated(Device device);
/// "cpu", "gpu" or "emulated gpu".
std::string_view label_of(Device device);
/// Such as "blur, cpu".
std::string label_of(const Contender& contender);
/// Such as "blur, leapfrog".
std::string label_of(const Variant& variant);

/// Such as "about 1,200". Timings vary too much for more significant figures.
std::string crossover_text(double count);

}  // namespace sombrero::studio
