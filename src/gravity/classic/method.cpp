#include "gravity/classic/method.h"

#include "build_options.h"

namespace sombrero {

MethodDescriptor classic_method() {
  return {.method = Method::blur_classic,
          .use = "One blur of one image. Use it to see the idea, and what it gets wrong.",
          .on_cpu = cpu::make_classic,
          .on_gpu = SOMBRERO_GPU_SOLVER(gpu::make_classic),
          .probe_image = cpu::probe_classic,
          .settings = {"grid", "classic."},
          .has_force_law_potential = false};
}

}  // namespace sombrero
