// The start is found by defect correction. A trial run with few particles gives the states y_k of the parts'
// centres at some times t_k. If R takes the rigid model back from t_(k+1) to t_k, then y_k - R(y_(k+1)) is
// what that model lacks in that span. The next start follows from today's state z_n by
//   z_k = R(z_(k+1)) + y_k - R(y_(k+1)).
// A trial that arrives is the fixed point. Errors in the centres between the two ends cancel to first order.

#include "engine/arrival.h"

#include "engine/fitting.h"
#include "modules/friction/bound_core.h"
#include "scene/host.h"
#include "scene/particle_softening.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

using ModelState = RigidModel::State;

constexpr std::size_t kTrialSpans = 12;

bool is_live(const RigidModel::Part& part) {
  constexpr std::size_t kFewest = 65;
  return part.rows.size() >= kFewest && part.radius > 0 && part.speed > 0;
}

/// Whether a satellite's own gravity matters to its orbit about the host, or about any other satellite.
bool has_heavy_satellite(const Scene& scene, const RigidModel& model, const Snapshot& today) {
  constexpr double kLightest = 1e-5;  // G m / (r v^2), which is about its share of the mass within the orbit
  std::vector<PhasePoint> centres(model.goal().begin(),
                                  model.goal().begin() + std::ssize(model.satellites()));
  for (const HostMotion& host : host_motions(scene, today.halos, today.time))
    centres.push_back({host.position, host.velocity});
  if (scene.external) centres.emplace_back();
  for (const RigidModel::Part& part : model.satellites()) {
    for (const PhasePoint& centre : is_live(part) ? std::span(centres) : std::span<PhasePoint>()) {
      const double distance = glm::distance(centre.position, part.centre.position);
      if (distance > 0 && scene.gravity() * part.particle_mass * std::pow(distance, 1 - scene.power) >
                              kLightest * square(glm::distance(centre.velocity, part.centre.velocity)))
        return true;
    }
  }
  return false;
}

/// Today's snapshot with a sample of each galaxy, which keeps that galaxy's centre of mass and momentum.
Snapshot sample_for_trials(const RigidModel& model, const Snapshot& today, std::size_t count) {
  Snapshot sample{model.single_bodies(), today.halos, today.time};
  for (const std::span<const RigidModel::Part> parts : {model.satellites(), model.central_galaxies()}) {
    for (const RigidModel::Part& part : parts) {
      if (part.rows.empty()) continue;
      const Particles all = today.particles.select(part.rows);
      Particles some = thinned(all, count);
      const Totals wanted = totals_of(all), found = totals_of(some);
      for (Vec3& position : some.position) position += wanted.centre_of_mass - found.centre_of_mass;
      for (Vec3& velocity : some.velocity) velocity += (wanted.momentum - found.momentum) / found.mass;
      sample.particles.append(some);
    }
  }
  return sample;
}

/// The centre of what is still bound, from up to `count` particles. Empty if the galaxy has dissolved.
std::optional<PhasePoint> remnant_of(const RigidModel::Part& part, const Snapshot& snapshot,
                                     const Scene& scene, std::size_t count) {
  const auto halo = std::ranges::find(snapshot.halos, part.galaxy, &RigidHalo::galaxy);
  if (halo != snapshot.halos.end()) return PhasePoint{halo->position, halo->velocity};
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < snapshot.particles.size(); ++i) {
    if (snapshot.particles.galaxy[i] == part.galaxy) rows.push_back(i);
  }
  const Particles members = thinned(snapshot.particles.select(rows), count);
  const Totals totals = totals_of(members);
  if (!is_live(part)) return PhasePoint{totals.centre_of_mass, totals.momentum / totals.mass};
  // Float32 needs units that suit the galaxy.
  std::vector<Record> bodies, velocities;
  for (std::size_t i = 0; i < members.size(); ++i) {
    bodies.emplace_back((members.position[i] - totals.centre_of_mass) / part.radius,
                        members.mass[i] / totals.mass);
    velocities.emplace_back(members.velocity[i] / part.speed, 0);
  }
  const BoundCore core(bodies, velocities, scene.gravity() * totals.mass / (part.radius * square(part.speed)),
                       scene.law().softening / part.radius);
  if (core.radius() == 0) return std::nullopt;
  return PhasePoint{totals.centre_of_mass + part.radius * core.centre(), part.speed * core.velocity()};
}

class ArrivalTrials {
 public:
  /// How far the live satellite that did worst ended from today's place.
  struct Miss {
    std::size_t galaxy = 0;
    double distance = 0, speed = 0;
    double size = HUGE_VAL;  // in units of that satellite's own radius and internal speed
  };

  ArrivalTrials(const Scene& scene, const RigidModel& model, const Snapshot& today, double from)
      : model_(model),
        scene_(gravity_of(scene)),
        sample_(sample_for_trials(model, today, scene.arrival.particles)),
        from_(from) {
    constexpr std::size_t kMostForExactForces = 5000;
    scene_.method = sample_.particles.size() <= kMostForExactForces ? Method::direct : Method::tree;
  }

  /// Runs a trial, and keeps its path. If a satellite dissolves, the miss has an infinite size.
  Miss run(const ModelState& start, Progress& progress) {
    constexpr std::size_t kSampleOnTheWay = 1000, kSampleAtTheEnd = 5000;
    Snapshot snapshot = sample_;
    model_.shift(snapshot, start, from_);
    Simulation simulation(scene_, std::move(snapshot));
    path_ = {start};
    for (std::size_t span = 1; span <= kTrialSpans; ++span) {
      simulation.run_until(time_at(span), {}, progress);
      snapshot = simulation.snapshot();
      ModelState satellites;
      for (const RigidModel::Part& part : model_.satellites()) {
        const std::optional<PhasePoint> remnant =
            remnant_of(part, snapshot, scene_, span < kTrialSpans ? kSampleOnTheWay : kSampleAtTheEnd);
        if (!remnant) return {part.galaxy};
        satellites.push_back(*remnant);
      }
      path_.push_back(model_.state_of(snapshot, std::move(satellites)));
    }

    Miss worst{.size = 0};
    for (std::size_t k = 0; k < model_.satellites().size(); ++k) {
      const RigidModel::Part& part = model_.satellites()[k];
      Miss miss{part.galaxy, glm::distance(path_.back()[k].position, part.centre.position),
                glm::distance(path_.back()[k].velocity, part.centre.velocity)};
      miss.size = std::max(miss.distance / part.radius, miss.speed / part.speed);
      if (is_live(part) && miss.size >= worst.size) worst = miss;
    }
    return worst;
  }

  /// From the path of the last trial, which must be whole.
  [[nodiscard]] ModelState next_start(Progress& progress) const {
    ModelState state = model_.goal();
    for (std::size_t span = kTrialSpans; span-- > 0;) {
      const ModelState rewound = model_.evolve(path_[span + 1], time_at(span + 1), time_at(span), progress);
      state = model_.evolve(state, time_at(span + 1), time_at(span), progress);
      for (std::size_t k = 0; k < state.size(); ++k) {
        state[k].position += path_[span][k].position - rewound[k].position;
        state[k].velocity += path_[span][k].velocity - rewound[k].velocity;
      }
    }
    return state;
  }

 private:
  [[nodiscard]] double time_at(std::size_t span) const {
    return std::lerp(from_, sample_.time, static_cast<double>(span) / kTrialSpans);
  }

  const RigidModel& model_;
  Scene scene_;
  Snapshot sample_;
  double from_;
  std::vector<ModelState> path_;
};

}  // namespace

ModelState corrected_start(Source& source, const RigidModel& model, const Snapshot& today, ModelState start,
                           double from, Progress& progress) {
  // Sampling noise hides a miss below the first size. One above the second is outside the satellite.
  constexpr double kNegligibleMiss = 0.1, kLargeMiss = 3;
  constexpr double kMostStepsUnasked = 20'000;
  const Scene& scene = source.scene;
  if (scene.arrival.correct == false || std::ranges::none_of(model.satellites(), is_live)) return start;
  if (!scene.arrival.correct) {
    if (!has_heavy_satellite(scene, model, today)) return start;
    if (scene.age > kMostStepsUnasked * scene.dt.value_or(0) || scene.softening == 0) {
      source.warnings.emplace_back(
          "trial runs would be slow, so live satellites start on the orbits of rigid ones, and may miss "
          "today's "
          "places; set arrival.correct to true or false");
      return start;
    }
  }

  ArrivalTrials trials(scene, model, today, from);
  ArrivalTrials::Miss best;
  ModelState best_start = start;
  std::int64_t count = 0;
  while (true) {
    const ArrivalTrials::Miss miss = trials.run(start, progress);
    if (++count == 1 || miss.size < best.size) {
      best = miss;
      best_start = start;
    }
    if (std::isinf(miss.size) || miss.size < kNegligibleMiss || count == scene.arrival.trials) break;
    start = trials.next_start(progress);
  }

  if (std::isinf(best.size)) {
    source.warnings.push_back(fmt::format(
        "galaxy {} dissolves before today in a trial run, so its start is that of a rigid satellite; make it "
        "denser, or raise arrival.particles",
        best.galaxy + 1));
    return best_start;
  }
  const auto measure = [&](double value, Quantity quantity) {
    return std::string(trim(fmt::format("{:g} {}", two_digits(value), unit_label(quantity, scene.units))));
  };
  std::string result =
      fmt::format("in the best of {} trial run{}, galaxy {} ends {} and {} from today's place", count,
                  count > 1 ? "s" : "", best.galaxy + 1, measure(best.distance, Quantity::length),
                  measure(best.speed, Quantity::speed));
  if (best.size > kLargeMiss) {
    source.warnings.push_back(result + "; raise arrival.trials or arrival.particles, or shorten age");
  } else {
    source.notes.push_back(std::move(result));
  }
  return best_start;
}

}  // namespace sombrero
