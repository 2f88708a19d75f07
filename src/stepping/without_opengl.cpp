#include "compute/gl/context.h"
#include "stepping/stepper.h"

namespace sombrero::gpu {

std::unique_ptr<Stepper> make_leapfrog(const StepperInput& /*input*/) {
  gl::require_device();
  return nullptr;
}

}  // namespace sombrero::gpu
