#include "sombrero/app/application.h"
namespace sombrero::app {
void run_window(Launch) {}
}  // namespace sombrero::app
