#include "gravity/tree/method.h"

namespace sombrero {

MethodDescriptor tree_method() {
  return {.method = Method::tree,
          .use = "Multipoles, good to about 0.1%. Use it on the CPU, when accuracy matters.",
          .on_cpu = cpu::make_tree,
          .settings = {"theta"},
          .max_periodic_softening = 0.01,
          .method_for_large_softening = Method::blur};
}

}  // namespace sombrero
