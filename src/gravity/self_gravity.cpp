#include "gravity/self_gravity.h"

#include "compute/cpu/cpu_arrays.h"
#include "compute/gl/gpu_arrays.h"
#include "gravity/force_setup.h"
#include "gravity/force_sum.h"

namespace sombrero {

SelfGravity::SelfGravity(const MethodDescriptor& method, Device device, ForceSetup setup, ArrayOps& arrays)
    : method_(method), setup_(std::move(setup)), arrays_(arrays) {
  require_consistent(setup_);
  if (device == Device::gpu) {
    on_gpu_ = method.on_gpu(setup_);
  } else {
    on_cpu_ = method.on_cpu(setup_);
  }
}

SolverBase& SelfGravity::solver() const {
  if (on_gpu_) return *on_gpu_;
  return *on_cpu_;
}

void SelfGravity::add_to(Array& forces, const ForceRequest& request, Progress& progress) {
  if (!request.targets.empty()) {
    forces = host_array(at_targets(request, progress));
    return;
  }
  forces = arrays_.take();
  if (on_gpu_) {
    gpu::bind_array(request.sources, gpu::kBodiesImage);
    gpu::bind_array(forces, gpu::kForcesImage);
    return on_gpu_->solve(progress);
  }
  const std::span<Record> records = cpu::records_of(forces);
  const std::span<const Record> bodies = request.sources->host_records().first(setup_.count);
  active_.clear();
  std::ranges::copy_if(request.active, std::back_inserter(active_),
                       [&](std::uint32_t row) { return row < setup_.count; });
  if (setup_.total_mass == 0) {
    std::ranges::fill(records, Record(0));
  } else if (request.active.empty() || !active_.empty()) {
    const std::span<Record> particle_forces = records.first(setup_.count);
    active_.empty() ? on_cpu_->solve(bodies, particle_forces, progress)
                    : on_cpu_->solve_active(bodies, active_, particle_forces, progress);
    if (request.fine && method_.has_force_law_potential && !method_.acts_from_centres)
      distant_groups_.refine(method_, setup_, bodies, request.fine, active_, particle_forces, progress);
  }
  std::ranges::fill(records.subspan(setup_.count), Record(0));
}

BigVector<Record> SelfGravity::at_targets(const ForceRequest& request, Progress& progress) const {
  const std::span<const Record> sources = arrays_.read(request.sources).first(setup_.count);
  if (on_cpu_ && method_.at_targets != nullptr)
    return method_.at_targets(setup_, sources, request.targets, progress);

  // Any method can treat the targets as extra massless particles, in a temporary solver.
  BigVector<Record> bodies(sources.begin(), sources.end());
  bodies.insert(bodies.end(), request.targets.begin(), request.targets.end());
  ForceSum all(method_.method, on_gpu_ ? Device::gpu : Device::cpu,
               derive_force_setup(setup_, bodies, std::identity()));
  all.solver().recall(solver().memory());
  const Array forces = all.evaluate({all.arrays().upload(std::move(bodies))}, progress);
  const std::span<const Record> target_forces = all.arrays().read(forces).subspan(setup_.count);
  return {target_forces.begin(), target_forces.end()};
}

}  // namespace sombrero
