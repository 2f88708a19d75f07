#include "gravity/force_sum.h"

#include "compute/cpu/cpu_arrays.h"
#include "compute/gl/active_set.h"
#include "compute/gl/gpu_arrays.h"
#include "gravity/distant_groups.h"
#include "gravity/force_setup.h"

namespace sombrero {
namespace {

/// The particles' self-gravity, computed by one method's solver on one device.
class SelfGravity final : public ForceTerm {
 public:
  /// `device` is cpu or gpu, and must be the device of the arrays.
  SelfGravity(const MethodDescriptor& method, Device device, ForceSetup setup, ArrayOps& arrays)
      : method_(method), setup_(std::move(setup)), arrays_(arrays) {
    require_consistent(setup_);
    if (device == Device::gpu) {
      on_gpu_ = method.on_gpu(setup_);
    } else {
      on_cpu_ = method.on_cpu(setup_);
    }
  }

  void add_to(Array& forces, const ForceRequest& request, Progress& progress) override {
    if (!request.targets.empty()) {
      forces = host_array(at_targets(request, progress));
      return;
    }
    forces = arrays_.take();
    if (on_gpu_) {
      gpu::bind_array(request.sources, gpu::kBodiesImage);
      gpu::bind_array(forces, gpu::kForcesImage);
      if (request.on_device != nullptr) return on_gpu_->solve_active(*request.on_device, progress);
      return on_gpu_->solve(progress);
    }
    const std::span<Record> records = cpu::records_of(forces);
    const std::span<const Record> bodies = request.sources->host_records().first(setup_.count);
    std::span<const std::uint32_t> active = request.active;
    if (records.size() > setup_.count) {
      active_.clear();
      std::ranges::copy_if(active, std::back_inserter(active_),
                           [&](std::uint32_t row) { return row < setup_.count; });
      active = active_;
    }
    if (request.active.empty() || !active.empty())
      solve_on_cpu(request, bodies, active, records.first(setup_.count), progress);
    std::ranges::fill(records.subspan(setup_.count), Record(0));
  }

  [[nodiscard]] SolverBase& solver() const {
    if (on_gpu_) return *on_gpu_;
    return *on_cpu_;
  }

 private:
  /// An empty `active` means all bodies.
  void solve_on_cpu(const ForceRequest& request, std::span<const Record> bodies,
                    std::span<const std::uint32_t> active, std::span<Record> forces, Progress& progress) {
    if (setup_.total_mass == 0) {
      if (active.empty()) std::ranges::fill(forces, Record(0));
      for (const std::uint32_t row : active) forces[row] = Record(0);
      return;
    }
    if (active.empty()) {
      on_cpu_->solve(bodies, forces, progress);
    } else if (request.paths != nullptr) {
      on_cpu_->solve_on_paths(*request.paths, bodies, active, forces, progress);
    } else {
      on_cpu_->solve_active(bodies, active, forces, progress);
    }
    if (request.fine && method_.has_force_law_potential && !method_.acts_from_centres)
      distant_groups_.refine(method_, setup_, request, active, forces, progress);
  }

  BigVector<Record> at_targets(const ForceRequest& request, Progress& progress) const {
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

  const MethodDescriptor& method_;
  ForceSetup setup_;
  ArrayOps& arrays_;
  std::unique_ptr<cpu::Solver> on_cpu_;  // one of the two is null
  std::unique_ptr<gpu::Solver> on_gpu_;
  std::vector<std::uint32_t> active_;  // from the last request; particles only
  DistantGroups distant_groups_;
};

}  // namespace

ForceSum::ForceSum(Method method, Device device, const ForceSetup& setup, std::size_t carriers)
    : arrays_((device == Device::gpu ? gpu::make_arrays : cpu::make_arrays)(setup.count + carriers)) {
  auto gravity = std::make_unique<SelfGravity>(descriptor_of(method), device, setup, *arrays_);
  solver_ = &gravity->solver();
  add(std::move(gravity));
}

Array ForceSum::evaluate(const ForceRequest& request, Progress& progress) {
  const bool is_timed = request.on_device == nullptr || request.on_device->is_whole;
  if (waits_ && is_timed) arrays_->wait();
  const Stopwatch watch;
  Array forces;
  was_interrupted_ = true;  // stays true if a term throws
  for (const std::unique_ptr<ForceTerm>& term : terms_) term->add_to(forces, request, progress);
  was_interrupted_ = false;
  if (waits_ && is_timed) arrays_->wait();
  if (is_timed && request.targets.empty() && request.active.empty()) seconds_ = watch.seconds();
  return forces;
}

}  // namespace sombrero
