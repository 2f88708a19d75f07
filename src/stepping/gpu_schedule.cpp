#include "stepping/gpu_schedule.h"

#include "compute/gl/pulse.h"

namespace sombrero::gpu {
namespace {

/// A row may leave a gap in every level, but in a large system nearly all gaps are in the shallowest.
std::size_t capacity_with_gaps(std::size_t rows) {
  constexpr std::size_t kSpare = 1 << 18;
  return std::min({kLevelCount * rows, 2 * rows + kSpare, gl::require_device().max_texels});
}

}  // namespace

void set_weights(gl::Program& program, const Interval& interval) {
  constexpr double kSpacing = 1.0 / (kWeightTerms - 1);
  std::array<double, kWeightTerms> differences{};
  for (int k = 0; k < kWeightTerms; ++k) differences[k] = interval.expansion.weight_at(k * kSpacing);
  for (int order = 1; order < kWeightTerms; ++order) {
    for (int k = kWeightTerms - 1; k >= order; --k)
      differences[k] = (differences[k] - differences[k - 1]) / (order * kSpacing);
  }
  std::array<float, kWeightTerms> rounded{};
  std::ranges::copy(differences, rounded.begin());
  program.set("weights", rounded);
}

DeviceSchedule::DeviceSchedule(const RunContext& context, bool can_wake)
    : context_(context),
      rows_(context.setup.count + context.halos.size()),
      stack_capacity_(can_wake && !context.steps_are_fixed ? capacity_with_gaps(rows_) : rows_),
      wakes_(2 * sizeof(glm::uvec4) + (can_wake ? 2 * rows_ * sizeof(std::uint32_t) : 0)),
      restart_({"stepping/advance_clock.comp"}, {{"STAGE", "RESTART"}}),
      advance_({"stepping/advance_clock.comp"}, {{"STAGE", "ADVANCE"}}) {
  for (gl::Program* stage : {&restart_, &advance_}) {
    stage->label("schedule").set("rows", rows_).set("free_hosts", context.halos.size());
    stage->set("stack_capacity", stack_capacity_);
  }
}

void DeviceSchedule::bind() const {
  levels_.bind(kScheduleBuffer);
  wakes_.bind(kWakeBuffer);
  clock_.bind_uniform(kClockBlock);
}

void DeviceSchedule::restart(const Interval& interval, std::size_t short_capacity) {
  short_capacity_ = context_.steps_are_fixed ? 0 : short_capacity;
  const auto flow_at = [&](double fraction) {
    const HubbleFlow flow = interval.expansion.flow_at(fraction).in_unit(context_.frame.time);
    return glm::vec2(flow.rate, flow.change);
  };
  for (gl::Program* stage : {&restart_, &advance_}) {
    stage->set("duration", interval.length).set("first_flow", flow_at(0)).set("last_flow", flow_at(1));
    set_weights(stage->set("short_capacity", short_capacity_), interval);
  }
  bind();
  clock_.bind(kClockBuffer);
  restart_.run_groups(1);
  plan_.begin_interval();
  now_ = 0;
  shorts_ = steps_counted_ = 0;
}

void DeviceSchedule::advance(ActiveSet& active) {
  active.is_whole = short_capacity_ == 0 || plan_.is_whole();
  active.most_active = active.is_whole ? stack_capacity_ : short_capacity_;
  clock_.bind(kClockBuffer);
  advance_.set("is_whole", static_cast<int>(active.is_whole)).set("serial", std::size_t{++serial_});
  advance_.run_groups(1);
  if (context_.steps_are_fixed) {
    now_ = 1;
  } else if (active.is_whole) {
    start(reports_[0]);
  }
}

DeviceSchedule::Counts DeviceSchedule::end_substep(const ActiveSet& active) {
  Counts counts;
  if (context_.steps_are_fixed) {
    counts.steps = rows_;
  } else if (active.is_whole) {
    const StepStatus status = read(reports_[0], counts);
    now_ = std::ldexp(status.tick, -kDeepestLevel);
    plan_.after_whole(status);
    shorts_ = 0;
  } else {
    plan_.count_short();
    if (++shorts_ % SubstepPlan::kBatch != 0) return counts;
    // This also bounds the work in flight, so that a long step can be cancelled.
    const std::uint32_t batch = shorts_ / SubstepPlan::kBatch;
    start(reports_[batch % 2]);
    if (batch > 1) plan_.after_batch(read(reports_[(batch + 1) % 2], counts));
  }
  return counts;
}

void DeviceSchedule::start(Report& report) {
  report.copy.start(levels_, sizeof(StepStatus));
  report.serial = serial_;
}

StepStatus DeviceSchedule::read(const Report& report, Counts& counts) {
  glFlush();  // so that the device has the later work while the host waits
  const auto status = report.copy.get<StepStatus>();
  gl::require_serial(status.serial, report.serial);
  if (status.diverged != 0) throw NonFiniteState();
  if (status.overflowed != 0)
    throw GpuFailure("more particles were woken in one step than the GPU has room for; shorten dt");
  counts = {status.steps - std::exchange(steps_counted_, status.steps), status.deepest_level};
  return status;
}

}  // namespace sombrero::gpu
