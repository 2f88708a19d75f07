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
  glm::vec3 start;
  float begin;
  glm::vec3 velocity;  // after the opening kick
  float end;
};

/// Everything that lasts for one whole step.
class GasStep {
 public:
  static constexpr int kDeepest = 24;  // so that float32 holds each time exactly

  GasStep(const Phase& now, double length, const Scene& scene, const Frame& frame, const ForceSetup& setup,
          Array pulls)
      : schedule(now.positions->host_records().size(), length,
                 scene.stepping == Stepping::fixed ? 0 : kDeepest),
        sph(gas::law_of(scene, frame, now.gas->mass_unit), now.gas->particles, now.positions->host_records()),
        setup_(setup),
        bodies_(now.positions->host_records()),
        components_(now.columns->component),
        length_(static_cast<float>(length)),
        drag_(scene.drag * frame.time),
        accuracy_(step_accuracy_of(scene, setup.count)),
        pulls_(std::move(pulls)),
        gravity_(cpu::records_of(pulls_)),
        legs_(bodies_.size()) {
    if (scene.gas.model == GasModel::galactic) cooling_.emplace(scene, frame, now.gas->mass_unit);
    const std::span<const Record> velocities = now.velocities->host_records();
    for_each_index(legs_.size(), [&](std::size_t row) {
      legs_[row] = {bodies_[row], 0, velocities[row], 0};
      gravity_[row].w = 0;
    });
  }

  /// Chooses the next steps of those that are active, and kicks them.
  void open() {
    for_others([&](std::uint32_t row) { open(row, glm::vec3(0), HUGE_VAL); });
    for_gas([&](GasParticle& particle) {
      open(particle.row, particle.acceleration, particle.wanted_step);
      return half_of(legs_[particle.row]);
    });
    for (const std::uint32_t i : woken_) wake(sph.particles[i]);
  }

  /// Sets every particle's place at the schedule's present time.
  void drift(std::span<Record> places) {
    const auto now = static_cast<float>(schedule.now());
    for_each_index(legs_.size(), [&](std::size_t row) {
      const Leg& leg = legs_[row];
      places[row] = {leg.start + leg.velocity * (length_ * (now - leg.begin)), bodies_[row].w};
      for (int axis = 0; setup_.periodic && axis < 3; ++axis)
        places[row][axis] = wrap_coordinate(places[row][axis]);
    });
  }

  /// Finds the pressure on those that are active, and kicks them with it and with their new gravity. Returns
  /// false if the state is no longer finite.
  bool close(std::span<const Record> places, std::span<const Record> pulls, Progress& progress) {
    if (!predict()) return false;
    woken_ = sph.evaluate(progress);
    const auto close = [&](std::uint32_t row, const glm::vec3& push) {
      gravity_[row] = {glm::vec3(pulls[row]), gravity_[row].w};
      kick(row, push, half_of(legs_[row]));
      legs_[row].start = places[row];
    };
    for_others([&](std::uint32_t row) { close(row, glm::vec3(0)); });
    for_gas(
        [&](GasParticle& particle) {
          close(particle.row, particle.acceleration);
          return half_of(legs_[particle.row]);
        },
        true);
    return true;
  }

  /// A pair on unequal steps is not kicked equally. What that has added to the gas's momentum is taken back,
  /// from each particle in proportion to how much it has been pushed. Returns the velocities.
  Array finish(bool has_had_parts) {
    const glm::vec3 excess = has_had_parts && impulse_.w > 0 ? Vec3(impulse_) / impulse_.w : Vec3(0);
    for_each_index(legs_.size(), [&](std::size_t row) {
      gravity_[row] = {legs_[row].velocity - gravity_[row].w * excess, 0};
    });
    return std::move(pulls_);
  }

  BlockSchedule schedule;
  gas::Sph sph;

 private:
  [[nodiscard]] float half_of(const Leg& leg) const { return length_ * (leg.end - leg.begin) / 2; }

  template <class Work>
  void for_others(Work&& work) {
    if (sph.particles.size() == legs_.size()) return;
    const std::span<const std::uint32_t> rows = schedule.active();
    for_each_index(rows.size(), [&](std::size_t k) {
      if (rows[k] >= components_.size() || components_[rows[k]] != Component::gas) work(rows[k]);
    });
  }

  /// work() kicks an active particle's velocity, and returns for how long.
  template <class Work>
  void for_gas(Work&& work, bool cools = false) {
    constexpr std::size_t kChunk = 1024;
    impulse_ += cpu::ordered_sum(
        {0, sph.particles.size()},
        [&](std::size_t i) {
          fetch_ahead(i);
          if (schedule.now() > 0 && !sph.ends_step(i)) return glm::dvec4(0);
          GasParticle& particle = sph.particles[i];
          const float duration = work(particle);
          const glm::dvec4 impulse = heat_and_count(particle, duration);
          if (cools && cooling_)
            particle.energy = cooling_->cooled(particle.energy, particle.density, 2 * duration);
          return impulse;
        },
        kChunk);
  }

  /// The gas is in another order than the rows.
  void fetch_ahead(std::size_t i) const {
    constexpr std::size_t kAhead = 12;
    if (i + kAhead >= sph.particles.size()) return;
    __builtin_prefetch(&legs_[sph.particles[i + kAhead].row]);
    __builtin_prefetch(&gravity_[sph.particles[i + kAhead].row]);
  }

  /// Returns the momentum that the push has given, and its size.
  glm::dvec4 heat_and_count(GasParticle& particle, float duration) {
    particle.energy = heated(particle, duration);
    const float size = glm::length(particle.acceleration) * duration;
    gravity_[particle.row].w += size;
    return glm::dvec4(particle.acceleration * duration, size) * double{particle.mass};
  }

  /// No kick takes more than half of the energy.
  static float heated(const GasParticle& particle, float duration) {
    return std::max(particle.energy + particle.heating * duration, particle.energy / 2);
  }

  void kick(std::uint32_t row, const glm::vec3& push, float duration) {
    const auto [scale, step] =
        drag_ == 0 ? std::pair<double, double>(1, duration) : kick_factors(drag_, duration);
    glm::vec3& velocity = legs_[row].velocity;
    velocity =
        static_cast<float>(scale) * velocity + static_cast<float>(step) * (glm::vec3(gravity_[row]) + push);
  }

  void open(std::uint32_t row, const glm::vec3& push, double wanted) {
    const double softening = row < setup_.count ? softening_of(setup_, row) : setup_.law.softening;
    const double pull = glm::length(Vec3(gravity_[row]));
    if (std::isfinite(pull))
      wanted = std::min(wanted, std::sqrt(2 * accuracy_ * length_for_steps(softening) / pull));
    schedule.choose(row, wanted);
    Leg& leg = legs_[row];
    leg.begin = leg.end;
    leg.end += 1 / static_cast<float>(1U << schedule.level_of(row));
    kick(row, push, half_of(leg));
  }

  void wake(GasParticle& particle) {
    schedule.wake(particle.row, particle.wanted_step);
    Leg& leg = legs_[particle.row];
    const float before = half_of(leg);
    leg.end = static_cast<float>(schedule.end_of(particle.row));
    kick(particle.row, particle.acceleration, half_of(leg) - before);
    impulse_ += heat_and_count(particle, half_of(leg) - before);
  }

  bool predict() {
    const auto now = static_cast<float>(schedule.now());
    std::atomic<bool> is_finite = true;
    for_each_index(sph.particles.size(), [&](std::size_t i) {
      fetch_ahead(i);
      const GasParticle& particle = sph.particles[i];
      const Leg& leg = legs_[particle.row];
      const float age = length_ * (now - leg.begin);
      const float since_kick = age - half_of(leg);
      const glm::vec3 position = leg.start + leg.velocity * age;
      const glm::vec3 velocity =
          leg.velocity + (glm::vec3(gravity_[particle.row]) + particle.acceleration) * since_kick;
      const float energy = heated(particle, since_kick);
      if (!std::isfinite(glm::dot(position, position) + glm::dot(velocity, velocity) + energy +
                         particle.density))
        is_finite = false;
      sph.predict(i, position, velocity, energy, age, leg.end == now);
    });
    return is_finite;
  }

  const ForceSetup& setup_;
  std::span<const Record> bodies_;  // at the start, for their masses
  std::span<const Component> components_;
  float length_;
  double drag_, accuracy_;
  std::optional<gas::Cooling> cooling_;
  Array pulls_;
  std::span<Record> gravity_;  // each particle's last, beside the sum of its pushes' sizes
  BigVector<Leg> legs_;
  std::vector<std::uint32_t> woken_;
  glm::dvec4 impulse_{0};
};

class GasSteps final : public BlockSteps {
 public:
  using BlockSteps::BlockSteps;

  Phase advance(const Phase& now, double length, const Scene& scene, Progress& progress) override {
    GasStep step(now, length, scene, frame_, setup_, take_accelerations(now, progress));
    BlockSchedule& schedule = step.schedule;
    begin_step();
    Phase next{.time = now.time + length, .gas = now.gas, .columns = now.columns};
    Array pulls;
    while (!schedule.has_ended()) {
      step.open();
      schedule.advance();
      pulls = next.positions = nullptr;  // first, so that their memory serves again
      next.positions = forces_.arrays().take();
      step.drift(cpu::records_of(next.positions));
      pulls = evaluate(next.positions, now.time + schedule.now() * length, schedule, progress);
      if (!step.close(next.positions->host_records(), pulls->host_records(), progress)) {
        cpu::records_of(next.positions)[0].x = NAN;  // so that the step is found to have diverged
        next.velocities = now.velocities;
        return next;
      }
      end_part(schedule, next.positions, progress);
    }

    next.velocities = step.finish(deepest_level() > 0);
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
