#include "app/application.h"
#include "compute/gl/context.h"

namespace sombrero::app {

// NOLINTNEXTLINE(performance-unnecessary-value-param): as declared
void run_window(Launch /*launch*/) { gl::require_device(); }  // throws, with the reason

}  // namespace sombrero::app
