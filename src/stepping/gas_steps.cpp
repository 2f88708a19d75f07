// Kick, drift, kick on block steps, with pressure and heating (Springel 2005). The forces on gas depend on
// velocities and energies, which are predicted from the middle of each particle's step. A particle whose
// neighbour needs a far shorter step is woken, and takes back the part of its kick that it will not use.
// The state is float32, since shocks lose more than rounding does.

#include "stepping/gas_steps.h"

#include "compute/cpu/cpu_arrays.h"
#include "compute/cpu/ordered_sum.h"
#include "gravity/softenings.h"
#include "physics/gas/cooling.h"
#include "physics/gas/stars.h"
#include "stepping/block_steps.h"

namespace sombrero {
namespace {

using gas::for_each_index;

/// A particle's present step. Times are parts of the whole step.
struct Leg {
  glm::vec3 velocity;  // after the opening kick
  float begin;
  glm::vec3 gravity;  // its last
  float end;
};

/// Everything that lasts for one whole step. The legs of the gas come first, in its own order, which is not
/// that of the rows.
class GasStep {
 public:
  static constexpr int kDeepest = 24;  // so that float32 holds each time exactly

  GasStep(const Phase& now, double length, const Scene& scene, const Frame& frame, const ForceSetup& setup,
          const Stretch& stretch, const Array& pulls, Array room)
      : schedule(now.positions->host_records().size(), length,
                 scene.stepping == Stepping::fixed ? 0 : kDeepest),
        sph(gas::law_of(scene, frame, now.gas->mass_unit), now.gas->particles, now.positions->host_records()),
        setup_(setup),
        stretch_(stretch),
        length_(static_cast<float>(length)),
        time_unit_(frame.time),
        drag_(scene.drag * frame.time),
        accuracy_(step_accuracy_of(scene, setup.count)),
        gas_softening_(scene.softening_of(Component::gas) / frame.length),
        room_(std::move(room)),
        starts_(cpu::records_of(room_)),
        legs_(now.positions->host_records().size()) {
    if (scene.gas.model == GasModel::galactic) cooling_.emplace(scene, frame, now.gas->mass_unit);
    const std::span<const Component> components = now.columns->component;
    for (std::uint32_t row = 0; row < legs_.size() && gas_count() < legs_.size(); ++row) {
      if (row >= components.size() || components[row] != Component::gas) other_rows_.push_back(row);
    }
    const std::span<const Record> bodies = now.positions->host_records(),
                                  velocities = now.velocities->host_records(),
                                  gravity = pulls->host_records();
    for_each_index(legs_.size(), [&](std::size_t i) {
      const std::uint32_t row = row_of(i);
      starts_[i] = bodies[row];
      legs_[i] = {velocities[row], 0, gravity[row], 0};
    });
  }

  /// Chooses the next steps of those that are active, and kicks them.
  void open() {
    const auto now = static_cast<float>(schedule.now());
    for_each_index(other_rows_.size(), [&](std::size_t k) {
      const std::uint32_t row = other_rows_[k];
      if (Leg& leg = legs_[gas_count() + k]; leg.end == now) {
        open(leg, row, row < setup_.count ? softening_of(setup_, row) : setup_.law.softening, HUGE_VALF);
        kick(leg, glm::vec3(0), 0, half_of(leg));
      }
    });
    kick_active_gas([&](std::size_t i) {
      open(legs_[i], sph.particles[i].row, gas_softening_, sph.particles[i].wanted_step);
      return kick_gas(i, 0, half_of(legs_[i]));
    });
    for (const std::uint32_t i : woken_) wake(i);
  }

  /// Sets every particle's place at the schedule's present time, and predicts the gas. Returns false if that
  /// is no longer finite.
  bool drift(std::span<Record> places) {
    const auto now = static_cast<float>(schedule.now());
    if (now < 1 && pushes_.empty()) count_first_pushes();
    const auto weight = static_cast<float>(stretch_.weight_at(now));
    std::atomic<bool> is_finite = true;
    for_each_index(legs_.size(), [&](std::size_t i) {
      if (i + kAhead < gas_count()) __builtin_prefetch(&places[row_of(i + kAhead)], 1);
      const Leg& leg = legs_[i];
      const float age = length_ * (now - leg.begin);
      glm::vec3 place = glm::vec3(starts_[i]) + leg.velocity * age;
      for (int axis = 0; setup_.periodic && axis < 3; ++axis) place[axis] = wrap_coordinate(place[axis]);
      places[row_of(i)] = {place, starts_[i].w};
      if (leg.end == now) starts_[i] = {place, starts_[i].w};
      if (i >= gas_count()) return;
      const GasParticle& particle = sph.particles[i];
      const float since_kick = age - half_of(leg);
      const glm::vec3 velocity = leg.velocity + (weight * leg.gravity + particle.acceleration) * since_kick;
      const float energy = heated(particle, since_kick);
      if (!std::isfinite(glm::dot(place, place) + glm::dot(velocity, velocity) + energy + particle.density))
        is_finite = false;
      sph.predict(i, place, velocity, energy, age, leg.end == now);
    });
    return is_finite;
  }

  /// Finds the pressure on those that are active, and kicks them with it and with their new gravity.
  void close(std::span<const Record> pulls, Progress& progress) {
    const auto now = static_cast<float>(schedule.now());
    woken_ = sph.evaluate(stretch_.flow_at(now).in_unit(time_unit_), progress);
    for_each_index(other_rows_.size(), [&](std::size_t k) {
      if (Leg& leg = legs_[gas_count() + k]; leg.end == now) {
        leg.gravity = pulls[other_rows_[k]];
        kick(leg, glm::vec3(0), half_of(leg), half_of(leg));
      }
    });
    kick_active_gas([&](std::size_t i) {
      if (i + kAhead < gas_count()) __builtin_prefetch(&pulls[row_of(i + kAhead)]);
      GasParticle& particle = sph.particles[i];
      legs_[i].gravity = pulls[particle.row];
      const glm::vec4 impulse = kick_gas(i, half_of(legs_[i]), half_of(legs_[i]));
      if (cooling_)
        particle.energy = cooling_->cooled(particle.energy, particle.density, 2 * half_of(legs_[i]));
      return impulse;
    });
  }

  /// A pair on unequal steps is not kicked equally. What that has added to the gas's momentum is taken back,
  /// from each particle in proportion to how much it has been pushed. Returns the velocities.
  Array finish() {
    const std::span<Record> velocities = starts_;
    const glm::vec3 excess = impulse_.w > 0 ? Vec3(impulse_) / impulse_.w : Vec3(0);
    for_each_index(legs_.size(), [&](std::size_t i) {
      velocities[row_of(i)] = {legs_[i].velocity - (i < pushes_.size() ? pushes_[i] : 0) * excess, 0};
    });
    return std::move(room_);
  }

  BlockSchedule schedule;
  gas::Sph sph;

 private:
  static constexpr std::size_t kAhead = 16;

  [[nodiscard]] std::size_t gas_count() const { return sph.particles.size(); }
  [[nodiscard]] std::uint32_t row_of(std::size_t i) const {
    return i < gas_count() ? sph.particles[i].row : other_rows_[i - gas_count()];
  }
  [[nodiscard]] float half_of(const Leg& leg) const { return length_ * (leg.end - leg.begin) / 2; }

  /// No kick takes more than half of the energy.
  static float heated(const GasParticle& particle, float duration) {
    return std::max(particle.energy + particle.heating * duration, particle.energy / 2);
  }

  /// `age` is how far into the leg the kick begins.
  void kick(Leg& leg, const glm::vec3& push, float age, float duration) const {
    const auto weight = static_cast<float>(
        stretch_.mean_weight(leg.begin + age / length_, leg.begin + (age + duration) / length_));
    const glm::vec2 factors =
        drag_ == 0 ? glm::vec2(1, duration) : std::make_from_tuple<glm::vec2>(kick_factors(drag_, duration));
    leg.velocity = factors.x * leg.velocity + factors.y * (weight * leg.gravity + push);
  }

  /// Returns the momentum that pressure has given, and its size.
  [[gnu::always_inline]] glm::vec4 kick_gas(std::size_t i, float age, float duration) {
    GasParticle& particle = sph.particles[i];
    kick(legs_[i], particle.acceleration, age, duration);
    particle.energy = heated(particle, duration);
    const glm::vec4 push = glm::vec4(particle.acceleration, glm::length(particle.acceleration)) * duration;
    if (!pushes_.empty()) pushes_[i] += push.w;
    return push * particle.mass;
  }

  template <class Kick>
  void kick_active_gas(Kick&& kick_one) {
    constexpr std::size_t kChunk = 1024;
    const bool are_all_active = schedule.now() == 0 || schedule.has_ended();
    impulse_ += cpu::ordered_sum(
        {0, gas_count()},
        [&](std::size_t i) {
          return are_all_active || sph.ends_step(i) ? glm::dvec4(kick_one(i)) : glm::dvec4(0);
        },
        kChunk);
  }

  /// A step in one part needs no account of them.
  void count_first_pushes() {
    pushes_.resize(gas_count());
    for_each_index(gas_count(), [&](std::size_t i) {
      pushes_[i] = glm::length(sph.particles[i].acceleration) * half_of(legs_[i]);
    });
  }

  [[gnu::always_inline]] void open(Leg& leg, std::uint32_t row, double softening, float wanted) {
    const double pull2 = square(stretch_.weight_at(leg.end)) * glm::dot(Vec3(leg.gravity), Vec3(leg.gravity));
    const double reach = 2 * accuracy_ * length_for_steps(softening);
    const bool gravity_decides =
        std::isfinite(pull2) && pull2 * square(square(double{std::min(wanted, length_)})) > square(reach);
    schedule.choose(row, gravity_decides ? std::sqrt(reach / std::sqrt(pull2)) : wanted);
    leg.begin = leg.end;
    leg.end += 1 / static_cast<float>(1U << schedule.level_of(row));
  }

  void wake(std::size_t i) {
    schedule.wake(row_of(i), sph.particles[i].wanted_step);
    const float before = half_of(legs_[i]);
    legs_[i].end = static_cast<float>(schedule.end_of(row_of(i)));
    impulse_ += kick_gas(i, before, half_of(legs_[i]) - before);
  }

  const ForceSetup& setup_;
  const Stretch& stretch_;
  float length_;
  double time_unit_, drag_, accuracy_, gas_softening_;
  std::optional<gas::Cooling> cooling_;
  Array room_;
  std::span<Record> starts_;  // of the legs, beside the masses. They lie where the velocities will
  BigVector<Leg> legs_;
  std::vector<std::uint32_t> other_rows_;
  BigVector<float> pushes_;  // the sum of the sizes of each gas particle's
  std::vector<std::uint32_t> woken_;
  glm::dvec4 impulse_{0};
};

class GasSteps final : public BlockSteps {
 public:
  using BlockSteps::BlockSteps;

  Phase advance(const Phase& now, double length, const Scene& scene, Progress& progress) override {
    GasStep step(now, length, scene, frame_, setup_, stretch_, take_accelerations(now, progress),
                 forces_.arrays().take());
    BlockSchedule& schedule = step.schedule;
    Phase next{.time = now.time + length, .gas = now.gas, .columns = now.columns};
    Array pulls;
    while (!schedule.has_ended()) {
      step.open();
      schedule.advance();
      pulls = next.positions = nullptr;  // first, so that their memory serves again
      next.positions = forces_.arrays().take();
      if (!step.drift(cpu::records_of(next.positions))) {
        cpu::records_of(next.positions)[0].x = NAN;  // so that the step is found to have diverged
        next.velocities = now.velocities;
        return next;
      }
      pulls = evaluate(next.positions, now.time + schedule.now() * length, schedule, progress);
      step.close(pulls->host_records(), progress);
      end_part(schedule, next.positions, progress);
    }

    next.velocities = step.finish();
    if (scene.gas.model == GasModel::galactic) {
      const gas::StarsInput input{
          scene, frame_, now.gas->mass_unit, {now.time * frame_.time, next.time * frame_.time}};
      gas::explode_stars(input, *now.columns, next.positions->host_records(),
                         cpu::records_of(next.velocities), step.sph);
      next.columns = gas::form_stars(input, now.columns, step.sph.particles);
    }
    next.gas = std::make_shared<const GasState>(GasState{std::move(step.sph.particles), now.gas->mass_unit});
    forces_.solver().end_step();
    // A saved run could not find them again once the solver's memory has changed.
    if (setup_.classic_memory == 0) keep_accelerations(next.positions, std::move(pulls));
    return next;
  }
};

}  // namespace

std::unique_ptr<Stepper> make_gas_steps(const StepperInput& input) {
  return std::make_unique<GasSteps>(input);
}

}  // namespace sombrero
