// In a build without OpenGL this fails, since gl::require_device() does.

#include "compute/gl/context.h"
#include "gravity/direct/sampled_sum.h"

namespace sombrero::gpu {

std::unique_ptr<SampledSum> make_sampled_sum(const ForceSetup& /*setup*/) {
  gl::require_device();
  return nullptr;
}

}  // namespace sombrero::gpu
