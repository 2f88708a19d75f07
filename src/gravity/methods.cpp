#include "gravity/methods.h"

#include "build_options.h"
#include "gravity/direct/direct_solver.h"
#include "gravity/solver_factories.h"
#include "sombrero/core/errors.h"

namespace sombrero {

std::span<const MethodDescriptor> method_descriptors() {
  static const std::array<MethodDescriptor, kMethodNames.size() - 1> kMethods = {{
      {.method = Method::direct,
       .use = "The exact sum over all pairs. Use it for few particles, or as the reference.",
       .on_cpu = cpu::make_direct,
       .on_gpu = SOMBRERO_GPU_SOLVER(gpu::make_direct),
       .at_targets = cpu::direct_at_targets,
       .is_quadratic = true},
      {.method = Method::blur,
       .use = "A pyramid of blurs, good to about 0.3%. Use it for many particles, and on a GPU.",
       .on_cpu = cpu::make_blur_with_short_steps,
       .on_gpu = SOMBRERO_GPU_SOLVER(gpu::make_blur_with_tree),
       .settings = {"close_pairs", "grid"},
       .max_periodic_softening = 0.06},
      {.method = Method::tree,
       .use = "Multipoles, good to about 0.1%. Use it on the CPU, when accuracy matters.",
       .on_cpu = cpu::make_tree,
       .settings = {"theta"},
       .max_periodic_softening = 0.01,
       .method_for_large_softening = Method::blur},
      {.method = Method::blur_classic,
       .use = "One blur of one image. Use it to see the idea, and what it gets wrong.",
       .on_cpu = cpu::make_classic,
       .on_gpu = SOMBRERO_GPU_SOLVER(gpu::make_classic),
       .probe_image = cpu::probe_classic,
       .settings = {"grid", "classic."},
       .has_force_law_potential = false},
      {.method = Method::central,
       .use = "Stars feel only their galaxy's centre. Use it for toy galaxies and test particles.",
       .on_cpu = cpu::make_central,
       .on_gpu = SOMBRERO_GPU_SOLVER(gpu::make_central),
       .acts_from_centres = true},
  }};
  return kMethods;
}

const MethodDescriptor& descriptor_of(Method method) {
  for (const MethodDescriptor& descriptor : method_descriptors()) {
    if (descriptor.method == method) return descriptor;
  }
  throw InputError("auto picks one of the other methods; name those instead, such as direct, tree and blur");
}

}  // namespace sombrero
