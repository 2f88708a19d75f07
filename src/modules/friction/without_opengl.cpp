#include "compute/gl/context.h"
#include "modules/friction/kicks.h"

namespace sombrero::modules::friction {

Kicker make_gpu_kicker(const Friction& /*friction*/, ArrayOps& /*arrays*/) {
  gl::require_device();
  return nullptr;
}

}  // namespace sombrero::modules::friction
