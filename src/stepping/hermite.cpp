// The integrator hermite: all the particles as one encounters::HermiteSystem.

#include <numeric>

#include "physics/work_meter.h"
#include "stepping/encounters/hermite_system.h"
#include "stepping/encounters/real_bodies.h"
#include "stepping/float64_stepper.h"

namespace sombrero {
namespace {

class Hermite final : public Float64Stepper {
 public:
  explicit Hermite(const StepperInput& input) : Float64Stepper(input), rows_(context.setup.count) {
    std::iota(rows_.begin(), rows_.end(), 0);
  }

  void advance(Store& state, const Interval& interval, Progress& progress) override {
    constexpr double kUnknownStep = 1e-200;  // a saved step must be above 0
    forget_accelerations();
    std::vector<encounters::EncounterBody> bodies = encounters::read_bodies(context, state, rows_);
    if (const std::span<const double> steps = state.view(kNextSteps); !steps.empty()) {
      for (encounters::EncounterBody& body : bodies)
        body.step = steps[body.row] > kUnknownStep ? steps[body.row] : 0;
    }
    const double added =
        system_.evolve({bodies, 0, interval.start, interval.length, hosts},
                       encounters::rules_of(context, state, hermite_accuracy_for(bodies.size())), progress,
                       [&] { after_block(interval, progress); });

    encounters::write_motion(bodies, state.edit(kPositions64), state.edit(kVelocities64));
    BigVector<Record> positions(bodies.size()), velocities(bodies.size());
    BigVector<double> steps(bodies.size());
    for (const encounters::EncounterBody& body : bodies) {
      positions[body.row] = Record(state.view(kPositions64)[body.row], body.mass);
      velocities[body.row] = Record(state.view(kVelocities64)[body.row], 0);
      steps[body.row] = std::max(body.step, kUnknownStep);
    }
    state.set(kPositions, host_array(std::move(positions)));
    state.set(kVelocities, host_array(std::move(velocities)));
    state.set(kNextSteps, host_array(std::move(steps)));
    absorbed_ = encounters::write_mergers(context, bodies, added, state);
  }

 private:
  std::vector<glm::dvec4> compute_accelerations(const Store& state, double time,
                                                Progress& progress) override {
    const std::vector<encounters::EncounterBody> bodies = encounters::read_bodies(context, state, rows_);
    std::vector<glm::dvec4> all = encounters::exact_gravity(bodies, progress);
    for (std::size_t i = 0; i < all.size() && !hosts->empty(); ++i)
      all[i] += glm::dvec4(Vec3(hosts->at(bodies[i].position, time, bodies[i].softening)), 0);
    return all;
  }

  void after_block(const Interval& interval, Progress& progress) {
    const BlockSchedule& schedule = system_.schedule();
    if (work != nullptr && work->is_running()) {
      moved_.clear();
      positions_.resize(rows_.size());
      for (const std::uint32_t slot : system_.active()) {
        system_.visit_bodies(slot, [&](const encounters::EncounterBody& body, const Vec3& position) {
          moved_.push_back(body.row);
          positions_[body.row] = position;
        });
      }
      work->follow(
          moved_, [&](std::uint32_t row) { return positions_[row]; },
          interval.start + schedule.now() * interval.length);
    }
    monitor.count(system_.active().size(), schedule.level_of(schedule.active()[0]));
    progress.report(schedule.now());
    monitor.show([&] {
      BigVector<Record> records(rows_.size(), Record(0));
      for (std::uint32_t slot = 0; slot < system_.slots(); ++slot) {
        system_.visit_bodies(slot, [&](const encounters::EncounterBody& body, const Vec3& position) {
          records[body.row] = Record(position, body.mass);
        });
      }
      return host_array(std::move(records));
    });
  }

  std::vector<std::uint32_t> rows_, moved_;
  std::vector<Vec3> positions_;  // by row, for those in `moved_`
  encounters::HermiteSystem system_;
};

}  // namespace

std::unique_ptr<Stepper> make_hermite(const StepperInput& input) { return std::make_unique<Hermite>(input); }

}  // namespace sombrero
