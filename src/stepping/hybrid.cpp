// The integrator hybrid. Particles without softening are real bodies, and the rest sample a smooth
// distribution. The leapfrog with individual steps applies the forces of the samples and the hosts. Its drift
// is replaced, for the real bodies, by their motion under their own gravity (Fujii et al. 2007). That is
// integrated by Hermite's scheme if they are few, and else by an encounters::SplitSystem.
//
// A massive black hole also meets the star samples within a few softenings. With the share K of
// gravity/direct/changeover.h, such a pair's force is K times Newton's, in the drift, and 1 - K times the
// softened one, in the kicks.

#include "compute/cpu/chunks.h"
#include "compute/cpu/cpu_arrays.h"
#include "gravity/direct/active_kernel.h"
#include "numerics/quadrature.h"
#include "scene/encounter_settings.h"
#include "stepping/encounters/real_bodies.h"
#include "stepping/encounters/split_system.h"
#include "stepping/float64_stepper.h"
#include "stepping/splitting.h"
#include "stepping/step_criteria.h"

namespace sombrero {
namespace {

class Hybrid final : public Float64Stepper, private Splitting {
 public:
  explicit Hybrid(const StepperInput& input) : Float64Stepper(input) {
    StepperInput inner = input;
    inner.splitting = this;
    leapfrog_ = make_individual_leapfrog(inner);
  }

  void advance(Store& state, const Interval& interval, Progress& progress) override {
    Float64Stepper::forget_accelerations();
    load(state);
    added_energy_ = 0;
    leapfrog_->advance(state, interval, progress);
    absorbed_ =
        encounters::write_mergers(context, std::span(bodies_).first(real_rows_.size()), added_energy_, state);
  }

  void forget_accelerations() override {
    Float64Stepper::forget_accelerations();
    leapfrog_->forget_accelerations();
  }

 private:
  using Body = encounters::EncounterBody;
  enum class Role : std::uint8_t { sample, star_sample, real };
  static constexpr std::size_t kMaxUnsplit = 64;  // real bodies

  /// The particles' roles depend on their masses, and a stepper is made again when those change.
  void assign_roles(const Particles& columns) {
    constexpr double kReachOverSoftening = 4;
    const std::vector<std::uint32_t> black_holes = massive_black_holes(context.scene, columns, 1);
    double least_star_softening = HUGE_VAL;
    roles_.resize(columns.size());
    for (std::uint32_t row = 0; row < columns.size(); ++row) {
      const double softening = softening_of(context.setup, row);
      roles_[row] = softening == 0                           ? Role::real
                    : is_star_sample(columns.component[row]) ? Role::star_sample
                                                             : Role::sample;
      if (softening == 0) real_rows_.push_back(row);
      if (softening > 0 && columns.mass[row] > 0) least_softening_ = std::min(least_softening_, softening);
      if (roles_[row] == Role::star_sample) least_star_softening = std::min(least_star_softening, softening);
    }
    sample_reach_ = kReachOverSoftening * least_star_softening;
    for (const std::uint32_t row : black_holes) {
      if (roles_[row] == Role::real && std::isfinite(sample_reach_))
        holes_.push_back({row, columns.mass[row] / context.frame.mass});
    }
    if (real_rows_.size() <= kMaxUnsplit) return;
    // A cluster's energy is followed far more closely than a galaxy's, and the error goes as theta^3.
    constexpr double kThetaFactor = 0.6;
    ForceSetup settings = context.setup;
    settings.theta *= kThetaFactor;
    split_.emplace(descriptor_of(has_massive_samples() ? method_for_real_stars(real_rows_.size())
                                                       : context.scene.method),
                   settings);
  }

  [[nodiscard]] bool has_massive_samples() const { return std::isfinite(least_softening_); }

  /// The fewer the bodies, the more each encounter weighs in their energy. Among samples, the samples' own
  /// errors are larger.
  [[nodiscard]] double default_accuracy() const {
    if (has_massive_samples()) return encounters::Rules().accuracy;
    return hermite_accuracy_for(split_ ? real_rows_.size() / 5 : real_rows_.size());
  }

  void load(const Store& state) {
    if (roles_.empty()) assign_roles(*state.columns);
    rules_ = encounters::rules_of(context, state, default_accuracy());
    rules_.inverse_sample_reach = 1 / sample_reach_;
    bodies_ = encounters::read_bodies(context, state, real_rows_);
    for (Body& body : bodies_) body.meets_samples = std::ranges::count(holes_, body.row, &Hole::row) > 0;
    if (!split_) return;
    const encounters::SplitScales scales(bodies_, rules_.accuracy);
    split_step_ = scales.step;
    for (Body& body : bodies_) body.inverse_reach = 1 / scales.reach_of(body.mass);
  }

  /// Calls visit(hole, row, offset, softened law) for each of these particles that a black hole meets.
  template <class Visit>
  void for_near_samples(std::span<const std::uint32_t> rows, const FinePositions& position_of,
                        std::span<const Record> records, Visit&& visit) const {
    const std::size_t count = rows.empty() ? roles_.size() : rows.size();
    for (const Hole& hole : holes_) {
      const Vec3 centre = position_of(hole.row);
      const auto is_near = [&, rounded = glm::vec3(records[hole.row])](std::size_t k) {
        const std::size_t row = rows.empty() ? k : rows[k];
        const glm::vec3 offset = glm::vec3(records[row]) - rounded;
        return glm::dot(offset, offset) < square(sample_reach_) && row < roles_.size() &&
               roles_[row] == Role::star_sample;
      };
      for (const std::uint32_t k : cpu::indices_where(count, is_near)) {
        const std::uint32_t row = rows.empty() ? k : rows[k];
        visit(hole, row, position_of(row) - centre, ForceLaw().between(0, softening_of(context.setup, row)));
      }
    }
  }

  // The real bodies' forces from the samples are summed directly, since a method's errors can exceed the tide
  // across a cluster.
  void correct(Array& all, const ForceRequest& request, Progress& progress) override {
    const std::span<Record> found = cpu::records_of(all);
    const std::span<const Record> records = request.sources->host_records();
    if (has_massive_samples()) {
      request.update_all_sources();
      sources_.assign(records.begin(), records.begin() + std::ssize(roles_));
      for (const std::uint32_t row : real_rows_) sources_[row].w = 0;
      Progress inner([&] { progress.report(progress.fraction()); });
      cpu::direct_on_active(context.setup, sources_, real_rows_, found, inner);
    } else {
      for (const std::uint32_t row : real_rows_) found[row] = Record(0);
    }
    if (!hosts->empty()) {
      std::vector<Vec3> positions(real_rows_.size());
      std::ranges::transform(real_rows_, positions.begin(), request.fine);
      const std::vector<glm::dvec4> values =
          hosts->at_each(positions, request.time, {}, records.subspan(roles_.size()));
      for (std::size_t k = 0; k < values.size(); ++k) found[real_rows_[k]] += Record(Vec3(values[k]), 0);
    }
    for_near_samples(request.active, request.fine, records,
                     [&](const Hole& hole, std::uint32_t row, const Vec3& offset, const ForceLaw& law) {
                       const double r2 = glm::dot(offset, offset);
                       const Vec3 near =
                           changeover::share(std::sqrt(r2) / sample_reach_) * law.force_factor(r2) * offset;
                       found[row] += Record(hole.mass * near, 0);
                       found[hole.row] -= Record(double{records[row].w} * near, 0);
                     });
  }

  // The real bodies take the shortest step that any particle needs as the interval begins.
  double shortest_step(const Store& state, const Interval& interval,
                       std::span<const Record> gravity) override {
    const std::span<const Vec3> positions = state.view(kPositions64), velocities = state.view(kVelocities64);
    const double accuracy = step_accuracy_of(context.scene, roles_.size());
    double step = std::abs(interval.length);
    for (std::size_t row = 0; row < gravity.size(); ++row) {
      const bool is_sample = row < roles_.size() && roles_[row] != Role::real;
      const double softening = is_sample ? softening_of(context.setup, row) : least_softening_;
      if (std::isfinite(softening))
        step = step_for_acceleration(accuracy, softening, glm::dot(Vec3(gravity[row]), Vec3(gravity[row])),
                                     step);
    }
    if (!hosts->empty()) step = std::min(step, step_in_hosts(state, interval.start));

    // A sample must take several steps to cross the changeover, whether by its own speed or in orbit.
    constexpr double kStepsPerReach = 6, kOrbitAngle = 0.025;
    const double scale = std::sqrt(context.scene.step_accuracy.value_or(0.02) / 0.02);
    follow_holes(positions, velocities);
    double speed2 = 0, count = 0;
    for_near_samples(
        {}, [&](std::size_t row) { return positions[row]; }, state.view(kPositions),
        [&](const Hole& hole, std::uint32_t row, const Vec3& offset, const ForceLaw& /*law*/) {
          if (glm::length(offset) < sample_reach_ / 2) return;
          speed2 += square(glm::distance(velocities[row], hole.velocity));
          ++count;
        });
    sample_speed_ = count > 0 ? std::sqrt(speed2 / count) : 0;
    for (const Hole& hole : holes_) {
      step = std::min({step, scale * sample_reach_ / (kStepsPerReach * sample_speed_),
                       scale * kOrbitAngle * std::sqrt(std::pow(sample_reach_, 3) / hole.mass)});
    }
    masses_ = state.columns;
    return step;
  }

  /// The step in which each real body's orbit in the hosts turns by a small angle.
  [[nodiscard]] double step_in_hosts(const Store& state, double time) const {
    const double angle = std::sqrt(context.scene.step_accuracy.value_or(4e-4)) / 2;
    const std::span<const Record> free_hosts = state.view(kPositions).subspan(roles_.size());
    std::vector<Vec3> positions, shifted;
    for (const Body& body : bodies_) {
      positions.push_back(body.position);
      shifted.push_back(body.position + 1e-6 * (glm::length(body.position) + 1e-3));
    }
    const std::vector<glm::dvec4> here = hosts->at_each(positions, time, {}, free_hosts),
                                  there = hosts->at_each(shifted, time, {}, free_hosts);
    double tide = 0;
    for (std::size_t k = 0; k < here.size(); ++k)
      tide = std::max(tide,
                      glm::distance(Vec3(here[k]), Vec3(there[k])) / glm::distance(positions[k], shifted[k]));
    return angle / std::sqrt(tide);
  }

  /// Black holes within each other's reach count as moving with their centre of mass.
  void follow_holes(std::span<const Vec3> positions, std::span<const Vec3> velocities) {
    for (Hole& hole : holes_) {
      glm::dvec4 momentum(0);
      for (const Hole& other : holes_) {
        if (glm::distance(positions[hole.row], positions[other.row]) < sample_reach_ / 4)
          momentum += other.mass * glm::dvec4(velocities[other.row], 1);
      }
      hole.position = positions[hole.row];
      hole.velocity = Vec3(momentum) / momentum.w;
    }
  }

  // A sample has to be on the shortest step by the time that it reaches a black hole.
  [[nodiscard]] double longest_step(std::uint32_t row, const Vec3& position,
                                    const Vec3& velocity) const override {
    if (row >= roles_.size() || roles_[row] == Role::real) return 0;
    double step = HUGE_VAL;
    for (const Hole& hole : roles_[row] == Role::star_sample ? std::span(holes_) : std::span<const Hole>()) {
      const double gap = glm::distance(position, hole.position) - sample_reach_;
      step = std::min(step, std::max(gap, 0.0) / (glm::distance(velocity, hole.velocity) + sample_speed_));
    }
    return step;
  }

  void drift(std::span<const std::uint32_t> active, std::span<Vec3> positions, std::span<Vec3> velocities,
             double step, std::vector<std::uint8_t>& has_moved, Progress& progress) override {
    const std::size_t real = real_rows_.size();
    bodies_.resize(real);
    // Bodies that have been absorbed stay in the leapfrog until the interval ends, where their mass still is.
    for (Body& body : bodies_) {
      body.velocity = velocities[body.row];
      if (has_massive_samples()) body.step = 0;  // new samples arrive
    }
    for (const std::uint32_t row : holes_.empty() ? std::span<const std::uint32_t>() : active) {
      if (row < roles_.size() && roles_[row] == Role::star_sample &&
          longest_step(row, positions[row], velocities[row]) < std::abs(step))
        bodies_.push_back({.position = positions[row],
                           .velocity = velocities[row],
                           .mass = masses_->mass[row] / context.frame.mass,
                           .row = row});
    }
    std::sort(bodies_.begin() + static_cast<std::ptrdiff_t>(real), bodies_.end(),
              [](const Body& a, const Body& b) { return a.row < b.row; });

    const encounters::HermiteSystem::Task task{bodies_, bodies_.size() - real, 0, step};
    if (split_) {
      added_energy_ += split_->evolve(task, rules_, split_step_, progress,
                                      [&](double /*fraction*/) { monitor.count(real, 0); });
    } else if (real > 0) {
      added_energy_ += system_.evolve(task, rules_, progress);
    }
    encounters::write_motion(std::span(bodies_).first(real), positions, velocities);
    encounters::write_motion(std::span(bodies_).subspan(real), positions, velocities);
    for (const Body& body : bodies_) has_moved[body.row] = 1;
    follow_holes(positions, velocities);
  }

  std::vector<glm::dvec4> compute_accelerations(const Store& state, double time,
                                                Progress& progress) override {
    load(state);
    const std::span<const Record> in_kicks = leapfrog_->accelerations(state, time, progress)->host_records();
    std::vector<glm::dvec4> all(in_kicks.begin(), in_kicks.end());
    const std::vector<glm::dvec4> mutual = mutual_gravity(progress);
    for (std::size_t k = 0; k < mutual.size(); ++k) all[real_rows_[k]] += mutual[k];
    const std::span<const Vec3> positions = state.view(kPositions64);
    for_near_samples(
        {}, [&](std::size_t row) { return positions[row]; }, state.view(kPositions),
        [&](const Hole& hole, std::uint32_t row, const Vec3& offset, const ForceLaw& law) {
          const Vec3 near = changeover::near_acceleration(offset, 1 / sample_reach_);
          const double potential = added_potential(glm::length(offset), law);
          all[row] += hole.mass * glm::dvec4(-near, potential);
          all[hole.row] += state.columns->mass[row] / context.frame.mass * glm::dvec4(near, potential);
        });
    return all;
  }

  /// The real bodies' energy must be measured more closely than the steps keep it.
  std::vector<glm::dvec4> mutual_gravity(Progress& progress) {
    constexpr std::size_t kMaxExact = 4096;
    constexpr double kFineTheta = 0.2;
    if (bodies_.size() <= kMaxExact) return encounters::exact_gravity(bodies_, progress);
    ForceSetup settings = context.setup;
    settings.theta = std::min(settings.theta, kFineTheta);
    return encounters::SplitSystem(descriptor_of(Method::tree), settings).gravity(bodies_, progress);
  }

  /// The potential of K times the difference between Newton's force and the softened one.
  [[nodiscard]] double added_potential(double distance, const ForceLaw& law) const {
    constexpr int kPanels = 6;
    if (distance == 0) return 0;
    const double inner = std::max(distance, changeover::kInner * sample_reach_);
    const auto whole = [&](double r) { return -1 / r - law.potential(r * r); };
    return whole(distance) - whole(inner) -
           integral(std::log(inner), std::log(sample_reach_), kPanels, [&](double log_r) {
             const double r = std::exp(log_r);
             return changeover::share(r / sample_reach_) * (1 / r - r * r * law.force_factor(r * r));
           });
  }

  /// A black hole that meets samples.
  struct Hole {
    std::uint32_t row;
    double mass;
    Vec3 position{0}, velocity{0};
  };

  std::unique_ptr<Stepper> leapfrog_;
  std::vector<Role> roles_;
  std::vector<std::uint32_t> real_rows_;
  std::vector<Hole> holes_;
  double least_softening_ = HUGE_VAL;  // of the samples with mass
  double sample_reach_ = HUGE_VAL;
  std::optional<encounters::SplitSystem> split_;
  encounters::HermiteSystem system_;
  BigVector<Record> sources_;

  // Of the present interval.
  std::shared_ptr<const Particles> masses_;
  encounters::Rules rules_;
  std::vector<Body> bodies_;  // the real ones, and then the samples of the last drift
  double split_step_ = 0, sample_speed_ = 0, added_energy_ = 0;
};

}  // namespace

std::unique_ptr<Stepper> make_hybrid(const StepperInput& input) { return std::make_unique<Hybrid>(input); }

}  // namespace sombrero
