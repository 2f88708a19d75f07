#include "gravity/blur/method.h"

#include "build_options.h"

namespace sombrero {

MethodDescriptor blur_method() {
  return {.method = Method::blur,
          .use = "A pyramid of blurs, good to about 0.3%. Use it for many particles, and on a GPU.",
          .on_cpu = cpu::make_blur,
          .on_gpu = SOMBRERO_GPU_SOLVER(gpu::make_blur),
          .settings = {"close_pairs", "grid"},
          .max_periodic_softening = 0.06};
}

}  // namespace sombrero
