#include "compute/gl/context.h"
#include "stepping/stepper.h"

namespace sombrero::gpu {

std::unique_ptr<Stepper> make_leapfrog(const StepperInput& /*input*/) {
  gl::require_device();
  return nullptr;
}

std::unique_ptr<Stepper> make_rkn8(const StepperInput& input) { return make_leapfrog(input); }

}  // namespace sombrero::gpu
