#include <cstdlib>

#include "cli/execute.h"
#include "platform/files.h"
#include "platform/memory.h"
#include "platform/processes.h"

namespace {

/// GCC's OpenMP threads spin for milliseconds between loops, on cores that a busy machine needs for the
/// thread they are waiting for. Some tens of microseconds still bridge the gaps within a step. The setting is
/// read only as the program loads, so the program starts again with it, unless the user has chosen.
void shorten_openmp_spinning(char** argv) {
  if (std::getenv("GOMP_SPINCOUNT") != nullptr || std::getenv("OMP_WAIT_POLICY") != nullptr) return;
  sombrero::platform::restart_with_variable(argv, "GOMP_SPINCOUNT", "1200");
}

}  // namespace

int main(int argc, char** argv) {
  shorten_openmp_spinning(argv);
  sombrero::platform::release_large_blocks_when_freed();
  sombrero::platform::print_as_utf8();
  return sombrero::cli::execute(argc, argv);
}
