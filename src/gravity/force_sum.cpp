#include "gravity/force_sum.h"

#include "compute/cpu/cpu_arrays.h"
#include "compute/gl/gpu_arrays.h"

namespace sombrero {

ForceSum::ForceSum(Method method, Device device, const ForceSetup& setup, std::size_t carriers)
    : arrays_((device == Device::gpu ? gpu::make_arrays : cpu::make_arrays)(setup.count + carriers)) {
  auto gravity = std::make_unique<SelfGravity>(descriptor_of(method), device, setup, *arrays_);
  solver_ = &gravity->solver();
  add(std::move(gravity));
}

Array ForceSum::evaluate(const ForceRequest& request, Progress& progress) {
  if (waits_) arrays_->wait();
  const Stopwatch watch;
  Array forces;
  was_interrupted_ = true;  // stays true if a term throws
  for (const std::unique_ptr<ForceTerm>& term : terms_) term->add_to(forces, request, progress);
  was_interrupted_ = false;
  if (waits_) arrays_->wait();
  if (request.targets.empty() && request.active.empty()) seconds_ = watch.seconds();
  return forces;
}

}  // namespace sombrero
