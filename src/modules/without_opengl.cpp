#include "compute/gl/context.h"
#include "modules/gpu/gas_module.h"

namespace sombrero::gas::device {

// NOLINTNEXTLINE(performance-unnecessary-value-param): as declared
std::unique_ptr<Module> make_module(const RunContext& /*context*/, Modules /*on_cpu*/) {
  gl::require_device();
  return nullptr;
}

}  // namespace sombrero::gas::device
