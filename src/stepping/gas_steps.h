#pragma once

#include "stepping/stepper.h"

namespace sombrero {

/// For scenes in which gas flows, on the CPU. With fixed stepping, no particle halves its step.
std::unique_ptr<Stepper> make_gas_steps(const StepperInput& input);

}  // namespace sombrero
