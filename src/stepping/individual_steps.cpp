// Kick, drift, kick on block steps (Quinn et al. 1997; Springel 2005). For a particle whose step is h:
//   v += a h / 2,   x += v h,   v += a(x) h / 2.
// Only those whose steps end feel a force, from all the others at the places to which they have drifted.

#include "stepping/individual_steps.h"

#include "compute/cpu/cpu_arrays.h"
#include "gravity/softenings.h"
#include "stepping/block_steps.h"
#include "stepping/orbit_criterion.h"

namespace sombrero {
namespace {

template <class Work>
void for_rows(std::span<const std::uint32_t> rows, Work&& work) {
  if (rows.size() < kRecordsWorthThreads / 4) return void(std::ranges::for_each(rows, work));
#pragma omp parallel for
  for (const std::uint32_t row : rows) work(row);
}

class IndividualSteps final : public BlockSteps {
 public:
  explicit IndividualSteps(const StepperInput& input)
      : BlockSteps(input),
        hosts_(input.potentials != nullptr && !input.potentials->empty() ? input.potentials : nullptr) {}

  Phase advance(const Phase& now, double length, const Scene& scene, Progress& progress) override {
    constexpr int kDeepest = 30;
    Array pulls = take_accelerations(now, progress);
    FineState state{now.fine->positions, now.fine->velocities};
    const std::span<const Record> start = now.positions->host_records();
    courses_.resize(start.size());
    const OrbitCriterion orbits(scene, setup_, hosts_ != nullptr);
    state.steps = wanted_steps(now, orbits, pulls->host_records());
    opening_pulls_.resize(state.steps.size());
    const auto follows_orbit = [&](std::uint32_t row) {
      return !state.steps.empty() && orbits.applies_to(row, start[row]);
    };
    const double drag = scene.drag * frame_.time;
    const double accuracy = step_accuracy_of(scene, setup_.count);
    BlockSchedule schedule(start.size(), length, kDeepest);
    // What multiplies the velocity and the pull, for each level, in a kick that opens or closes a step now.
    std::array<std::pair<double, double>, kDeepest + 1> factors;
    const auto prepare_kicks = [&](double direction) {
      for (int level = 0; level <= kDeepest; ++level) {
        const double half = 0.5 / (1 << level);
        factors[level] = kick_factors(drag, half * length);
        factors[level].second *= stretch_.mean_weight(schedule.now(), schedule.now() + direction * half);
      }
    };
    const auto half_kick = [&](std::uint32_t row, const Record& pull) {
      const auto [scale, step] = factors[schedule.level_of(row)];
      state.velocities[row] = scale * state.velocities[row] + step * Vec3(pull);
    };

    Array positions;
    while (!schedule.has_ended()) {
      const double weight = stretch_.weight_at(schedule.now());
      prepare_kicks(1);
      for_rows(schedule.active(), [&, found = pulls->host_records()](std::uint32_t row) {
        const double softening = row < setup_.count ? softening_of(setup_, row) : setup_.law.softening;
        const double pull = weight * glm::length(Vec3(found[row]));
        if (!std::isfinite(pull)) {
          schedule.choose(row, HUGE_VAL);
        } else if (follows_orbit(row)) {
          schedule.choose(row, state.steps[row]);
          opening_pulls_[row] = found[row];
        } else {
          schedule.choose(row, std::sqrt(2 * accuracy * length_for_steps(softening) / pull));
        }
        half_kick(row, found[row]);
        courses_[row] = {Record(state.positions[row], start[row].w),
                         Record(state.velocities[row] * length, schedule.now())};
      });
      schedule.advance();

      pulls = positions = nullptr;  // first, so that their memory serves again
      positions = forces_.arrays().take();
      const std::span<Record> places = cpu::records_of(positions);
      if (schedule.active().size() < start.size()) coast(static_cast<float>(schedule.now()), places);
      for_rows(schedule.active(), [&](std::uint32_t row) {
        Vec3& x = state.positions[row];
        x += state.velocities[row] * schedule.step_of(row);
        if (frame_.periodic && largest_coordinate(x) >= 0.5) x -= glm::floor(x + 0.5);
        places[row] = wrapped(Record(x, start[row].w));
      });

      const auto fine_position = [&](std::size_t row) {
        return state.positions[row] + state.velocities[row] * schedule.time_into_step(row);
      };
      pulls = evaluate(positions, now.time + schedule.now() * length, schedule, progress, fine_position);
      prepare_kicks(-1);
      for_rows(schedule.active(), [&, found = pulls->host_records()](std::uint32_t row) {
        if (follows_orbit(row)) {
          state.steps[row] = orbits.next_step(std::abs(schedule.step_of(row)), state.positions[row],
                                              state.velocities[row], opening_pulls_[row], found[row]);
          if (hosts_ != nullptr) {
            state.steps[row] = std::min(state.steps[row],
                                        hosts_->step_near_cusps(state.positions[row], state.velocities[row],
                                                                softening_of(setup_, row)));
          }
        }
        half_kick(row, found[row]);
      });
      end_part(schedule, positions, progress);
    }

    Array velocities = forces_.arrays().take();
    std::ranges::transform(state.velocities, cpu::records_of(velocities).begin(),
                           [](const Vec3& velocity) { return Record(velocity, 0); });
    keep_accelerations(positions, std::move(pulls));
    return {std::move(positions), std::move(velocities), now.time + length,
            std::make_shared<const FineState>(std::move(state))};
  }

 private:
  /// A particle's present drift in float32, which only serves to place it as a source. It starts from the
  /// float64 position each time, so rounding never adds up.
  struct Course {
    Record start;  // and the mass
    Record speed;  // in a whole step; and when the drift began
  };

  /// For each row, the step that its orbit asks for. It is empty if no particle follows its orbit.
  static std::vector<double> wanted_steps(const Phase& now, const OrbitCriterion& orbits,
                                          std::span<const Record> pulls) {
    const std::span<const Record> bodies = now.positions->host_records();
    std::size_t first = 0;
    while (first < bodies.size() && !orbits.applies_to(first, bodies[first])) ++first;
    if (first == bodies.size()) return {};
    if (!now.fine->steps.empty()) return now.fine->steps;
    std::vector<double> steps(bodies.size());
    for (std::size_t row = 0; row < steps.size(); ++row)
      steps[row] = orbits.first_step(now.fine->velocities[row], pulls[row]);
    return steps;
  }

  [[nodiscard]] Record wrapped(Record place) const {
    if (!frame_.periodic || std::max({std::abs(place.x), std::abs(place.y), std::abs(place.z)}) < 0.5F)
      return place;
    for (int axis = 0; axis < 3; ++axis) place[axis] = wrap_coordinate(place[axis]);
    return place;
  }

  void coast(float time, std::span<Record> places) const {
    const auto move = [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const Course& course = courses_[i];
        places[i] = course.start + course.speed * (Record(1, 1, 1, 0) * (time - course.speed.w));
      }
      for (std::size_t i = begin; frame_.periodic && i < end; ++i) places[i] = wrapped(places[i]);
    };
    if (places.size() < kRecordsWorthThreads) return move(0, places.size());
    constexpr std::size_t kChunk = 2048;
#pragma omp parallel for
    for (std::size_t begin = 0; begin < places.size(); begin += kChunk)
      move(begin, std::min(begin + kChunk, places.size()));
  }

  const ExternalPotentials* hosts_;  // null if there are none
  BigVector<Course> courses_;
  BigVector<Record> opening_pulls_;  // where the present steps began, for particles that follow their orbits
};

}  // namespace

std::unique_ptr<Stepper> make_individual_steps(const StepperInput& input) {
  return std::make_unique<IndividualSteps>(input);
}

}  // namespace sombrero
