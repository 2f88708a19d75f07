// Hermite's scheme (Makino and Aarseth 1992), with the time-symmetric corrector of Kokubo, Yoshinaga and
// Makino (1998). With j = da/dt, a step h from 0 to 1 predicts x and v by Taylor series, finds a1 and j1
// there, and sets
//   v1 = v0 + (a0 + a1) h / 2 + (j0 - j1) h^2 / 12,   x1 = x0 + (v0 + v1) h / 2 + (a0 - a1) h^2 / 12.
// The next step is Aarseth's (1985), from the higher derivatives s and c that a and j give at both ends:
//   h^2 = eta (|a| |s| + j.j) / (|j| |c| + s.s).

#include "stepping/encounters/hermite_system.h"

#include <numeric>

#include "physics/run_context.h"
#include "stepping/encounters/post_newtonian.h"

namespace sombrero::encounters {
namespace {

using Motion = cpu::MovingBodies::Motion;
using AccelerationAndJerk = cpu::MovingBodies::AccelerationAndJerk;

/// `least` is added to |a|, where that alone would ask for a precision that nothing needs.
double aarseth_step(const AccelerationAndJerk& start, const AccelerationAndJerk& end, double h,
                    double accuracy, double least) {
  const Vec3 change = start.acceleration - end.acceleration;
  const Vec3 crackle = (12.0 * change + 6 * h * (start.jerk + end.jerk)) / (h * h * h);
  const double snap = glm::length((6.0 * change + h * (2.0 * start.jerk + 4.0 * end.jerk)) / (h * h));
  const double jerk = glm::length(end.jerk);
  const double step = std::sqrt(accuracy * ((glm::length(end.acceleration) + least) * snap + square(jerk)) /
                                (jerk * glm::length(crackle) + square(snap)));
  return step < 2 * std::abs(h) ? step : 2 * std::abs(h);
}

/// Calls find(k) for each k below `count`, each of which costs about `pairs` interactions.
template <class Find>
void for_each_target(std::size_t count, std::size_t pairs, Progress& progress, Find&& find) {
  constexpr std::size_t kPairsWorthThreads = 6000, kTargetsAtOnce = 2048;
  if (count * pairs < kPairsWorthThreads) {
    for (std::size_t k = 0; k < count; ++k) find(k);
    return;
  }
  for (std::size_t first = 0; first < count; first += kTargetsAtOnce) {
    progress.report(progress.fraction());
    const std::size_t end = std::min(first + kTargetsAtOnce, count);
#pragma omp parallel for
    for (std::size_t k = first; k < end; ++k) find(k);
  }
}

}  // namespace

// The jerk is a central difference along the orbit, over a time in which the force changes by about 1e-5.
AccelerationAndJerk force_of_hosts(const Hosts& hosts, const Vec3& x, const Vec3& v, double time,
                                   double softening) {
  const auto field = [&](double later) { return Vec3(hosts.at(x + later * v, time + later, softening)); };
  const Vec3 here = field(0);
  const double size = glm::length(x) + 1e-3;
  const double h = 1e-5 * std::min(size / std::sqrt(glm::dot(v, v) + size * glm::length(here)),
                                   hosts.depends_on_time() ? 1 : HUGE_VAL);
  return {here, std::isfinite(h) ? (field(h) - field(-h)) / (2 * h) : Vec3(0)};
}

std::vector<glm::dvec4> exact_gravity(std::span<const EncounterBody> bodies, Progress& progress) {
  cpu::MovingBodies table;
  table.reset(bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    table.set_source(i, bodies[i].mass, bodies[i].softening);
    table.put(i, bodies[i].position, bodies[i].velocity);
  }
  std::vector<glm::dvec4> forces(bodies.size());
  for_each_target(bodies.size(), bodies.size(), progress, [&](std::size_t i) {
    const AccelerationAndJerk force = table.gravity_on(i, {0, bodies.size()});
    forces[i] = {force.acceleration, force.potential};
  });
  return forces;
}

double HermiteSystem::evolve(const Task& task, const Rules& rules, Progress& progress,
                             const std::function<void()>& after_block) {
  constexpr int kBlocksBetweenReports = 1024;
  task_ = task;
  rules_ = rules;
  if (task.hosts != nullptr && task.hosts->empty()) task_.hosts = nullptr;
  begin(progress);
  for (std::int64_t block = 1; !schedule_.has_ended(); ++block) {
    take_block(progress);
    if (after_block) after_block();
    if (block % kBlocksBetweenReports == 0) progress.report(progress.fraction());
  }
  for (std::uint32_t slot = 0; slot < nodes_.size(); ++slot) {
    Node& node = nodes_[slot];
    for (EncounterBody* const body : node.group.members())
      body->step = node.group.size() == 1 ? node.step : 0;
    node.group.release({table_.position(slot), table_.velocity(slot)});
  }
  return work_;
}

void HermiteSystem::begin(Progress& progress) {
  const std::size_t real = task_.bodies.size() - task_.samples;
  real_ = {0, real};
  samples_.begin =
      task_.samples > 0 ? divide_up(real, cpu::MovingBodies::kWidth) * cpu::MovingBodies::kWidth : real;
  samples_.end = samples_.begin + task_.samples;
  nodes_.assign(samples_.end, {});
  table_.reset(samples_.end);
  schedule_.restart(samples_.end, task_.length, rules_.adapts ? BlockSchedule::kMaxLevel : 0);
  new_.clear();
  work_ = largest_radius_ = largest_mass_ = least_acceleration_ = 0;
  for (std::size_t i = 0; i < task_.bodies.size(); ++i) {
    EncounterBody& body = task_.bodies[i];
    if (body.is_absorbed()) continue;
    place(i < real ? i : samples_.begin + i - real, {&body});
    // Near forces fade to nothing, where their relative error is of no interest.
    if (i < real)
      least_acceleration_ += 0.1 * body.mass * square(body.inverse_reach) / static_cast<double>(real);
  }
  for (std::uint32_t slot = 0; slot < real && rules_.adapts; ++slot) {
    if (largest_radius_ > 0 && nodes_[slot].group.size() == 1) check_contact(slot);
    if (can_join(slot)) try_to_group(slot);
  }
  compact();
  start_new_nodes(progress);
}

void HermiteSystem::start_new_nodes(Progress& progress) {
  if (new_.empty()) return;
  std::ranges::sort(new_);
  new_.erase(std::unique(new_.begin(), new_.end()), new_.end());
  std::erase_if(new_, [&](std::uint32_t slot) { return !nodes_[slot].is_new; });
  sample_sources_.clear();
  for (std::uint32_t slot = 0; slot < real_.end && task_.samples > 0; ++slot) {
    if (nodes_[slot].mass_for_samples > 0) sample_sources_.push_back(slot);
  }
  if (task_.samples > 0) table_.predict(samples_, schedule_.now(), task_.length);
  compute_forces(new_, false, progress);
  // A slot that was empty may be in the middle of a long step, which has to end with the present block's.
  const double longest = std::ldexp(std::abs(task_.length), -schedule_.shallowest_active());
  for (const std::uint32_t slot : new_) {
    Node& node = nodes_[slot];
    node.is_new = false;
    node.start = node.end;
    const Force &bodies = node.start.bodies, &hosts = node.start.hosts;
    table_.set_motion(slot, schedule_.now(),
                      {table_.position(slot), table_.velocity(slot), bodies.acceleration + hosts.acceleration,
                       bodies.jerk + hosts.jerk});
    node.step = node.group.size() == 1 ? std::exchange(node.group[0].step, 0) : 0;
    if (node.step == 0 && rules_.adapts) {
      // The neighbours are all that is known of the forces' time scale, so the first step is a cautious one.
      node.step = 0.5 * std::sqrt(rules_.accuracy) * survey(slot).time_scale;
      if (task_.hosts != nullptr)
        node.step = std::min(node.step, 0x1p-8 * std::min(std::abs(task_.length), 1.0));
    }
    node.step = std::min({node.step, node.step_limit, 2 * std::abs(task_.length)});
    if (!schedule_.is_active(slot)) schedule_.wake(slot, std::min(node.step, longest));
  }
  new_.clear();
}

void HermiteSystem::take_block(Progress& progress) {
  for (const std::uint32_t slot : schedule_.active()) {
    const double step = nodes_[slot].group.empty() ? HUGE_VAL : nodes_[slot].step;
    // No step is short enough for a collision that could not be regularised.
    if (rules_.adapts && !(step >= schedule_.shortest_step())) throw NonFiniteState();
    schedule_.choose(slot, step);
  }
  schedule_.advance();
  active_.clear();
  for (const std::uint32_t slot : schedule_.active()) {
    if (!nodes_[slot].group.empty()) active_.push_back(slot);
  }
  table_.predict(real_, schedule_.now(), task_.length);
  if (task_.samples > 0) predict_samples();
  for (const std::uint32_t slot : active_) {
    if (nodes_[slot].group.size() > 1) advance_members(slot, progress);
  }

  // Small blocks are close pairs, which take most of the steps. Correcting them twice costs little beside
  // predicting the rest, and makes each step nearly reversible, so that their energy does not drift.
  constexpr std::size_t kCorrectedTwice = 4;
  const bool is_split = least_acceleration_ > 0;
  compute_forces(active_, false, progress);
  if (active_.size() <= kCorrectedTwice && !is_split) {
    for (const std::uint32_t slot : active_) correct(slot, false);
    compute_forces(active_, true, progress);
  }
  for (const std::uint32_t slot : active_) correct(slot, true);
  for (const std::uint32_t slot : sample_sources_) {
    if (schedule_.is_active(slot)) renew_close_samples(slot);
  }
  if (!rules_.adapts || schedule_.has_ended()) return;
  for (const std::uint32_t slot : active_) review(slot);
  start_new_nodes(progress);
}

void HermiteSystem::correct(std::uint32_t slot, bool is_final) {
  Node& node = nodes_[slot];
  const Motion start = table_.motion(slot);
  const Vec3 acceleration = node.end.bodies.acceleration + node.end.hosts.acceleration,
             jerk = node.end.bodies.jerk + node.end.hosts.jerk;
  const double h = schedule_.step_of(slot);
  const Vec3 velocity =
      start.velocity + h / 2 * (start.acceleration + acceleration) + h * h / 12 * (start.jerk - jerk);
  const Vec3 shift =
      start.residue + h / 2 * (start.velocity + velocity) + h * h / 12 * (start.acceleration - acceleration);
  const Vec3 position = start.position + shift;
  const Vec3 residue = shift - (position - start.position);
  if (!is_final) return table_.put(slot, position, velocity, residue);

  table_.set_motion(slot, schedule_.now(), {position, velocity, acceleration, jerk, residue});
  work_ +=
      h / 2 * (node.start.power.x + node.end.power.x) + h * h / 12 * (node.start.power.y - node.end.power.y);
  // At a centre of symmetry all the derivatives are rounding errors. The squared potential is of the order of
  // the accelerations that cancel there, and a small fraction of it keeps the step from shrinking without
  // end.
  const double least = least_acceleration_ + 1e-7 * square(node.end.bodies.potential) +
                       (is_sample(slot) ? 0.1 * largest_mass_ * square(rules_.inverse_sample_reach) : 0);
  // A sample may orbit a black hole thousands of times, and its energy drifts as the fifth power of the step.
  const double accuracy = rules_.accuracy * (is_sample(slot) ? 0.75 : 1);
  node.step = std::min(aarseth_step(node.start.bodies, node.end.bodies, h, accuracy, least), node.step_limit);
  // The hosts have their own criterion, since their large and smooth force would hide the bodies'. Over a
  // very short step, its derivatives are rounding errors. So they are while a host grows from nothing.
  if (const Force& hosts = node.end.hosts; task_.hosts != nullptr) {
    if (std::abs(h) * glm::length(hosts.jerk) > 1e-6 * glm::length(hosts.acceleration))
      node.step = std::min(node.step, aarseth_step(node.start.hosts, hosts, h, rules_.accuracy,
                                                   task_.hosts->depends_on_time() ? 1e-6 : 0));
    node.step = std::min(node.step,
                         task_.hosts->step_near_cusps(position, velocity, node.group[0].softening, time()));
  }
  node.start = node.end;
}

void HermiteSystem::compute_forces(std::span<const std::uint32_t> slots, bool keeps_samples,
                                   Progress& progress) {
  constexpr std::size_t kPairsPerSample = 16;  // that take as long
  for_each_target(slots.size(), std::max(real_.size(), task_.samples > 0 ? kPairsPerSample : 0), progress,
                  [&](std::size_t k) { nodes_[slots[k]].end = forces_on(slots[k], keeps_samples); });
}

HermiteSystem::Forces HermiteSystem::forces_on(std::uint32_t slot, bool keeps_samples) const {
  const Node& node = nodes_[slot];
  const Vec3 x = table_.position(slot), v = table_.velocity(slot);
  Forces forces;
  if (is_sample(slot)) {
    for (const std::uint32_t source : sample_sources_)
      forces.bodies.add(nodes_[source].mass_for_samples, near_force(slot, source));
    return forces;
  }
  forces.bodies = table_.gravity_on(slot, real_, table_.inverse_reach(slot));
  if (node.mass_for_samples > 0 && task_.samples > 0) {
    forces.samples = keeps_samples && !node.close ? node.end.samples : force_of_samples(slot);
    forces.bodies.add(node.mass_for_samples / table_.mass(slot), forces.samples);
  }
  if (task_.hosts != nullptr)
    forces.hosts = force_of_hosts(*task_.hosts, x, v, time(), node.group[0].softening);
  if (rules_.inverse_light_speed > 0) add_relativity(slot, forces);
  return forces;
}

HermiteSystem::Force HermiteSystem::near_force(std::uint32_t slot, std::uint32_t other) const {
  const Vec3 d = table_.position(other) - table_.position(slot),
             u = table_.velocity(other) - table_.velocity(slot);
  const double r2 = glm::dot(d, d), r = std::sqrt(r2), inverse_reach = rules_.inverse_sample_reach;
  if (r2 == 0 || r * inverse_reach >= 1) return {};
  const double inverse = 1 / r;
  const glm::dvec2 share = changeover::share_and_slope(r * inverse_reach) * (inverse * inverse * inverse);
  return {share.x * d,
          share.x * u - (3 * share.x * inverse - share.y * inverse_reach) * inverse * glm::dot(d, u) * d};
}

// Each pair is treated as if it were alone, and its jerk is a central difference along its Kepler orbit.
void HermiteSystem::add_relativity(std::uint32_t slot, Forces& forces) const {
  constexpr double kNegligiblePotential = 1e-11;  // over the squared speed of light
  const double mass = table_.mass(slot),
               range_per_mass = square(rules_.inverse_light_speed) / kNegligiblePotential;
  const Vec3 position = table_.position(slot), velocity = table_.velocity(slot);
  thread_local std::vector<std::uint32_t> near;
  near.clear();
  table_.select({.position = position, .radius = (mass + largest_mass_) * range_per_mass}, real_, near);
  Force sum;
  for (const std::uint32_t other : near) {
    const double source = table_.mass(other), total = mass + source;
    const Vec3 x = position - table_.position(other), v = velocity - table_.velocity(other);
    const double r = glm::length(x);
    if (source == 0 || r == 0 || r > total * range_per_mass) continue;
    const double h = 1e-4 * r / std::sqrt(glm::dot(v, v) + total / r);
    const auto at = [&](double later) {
      return post_newtonian_acceleration(x + later * v, v - later * total / (r * r * r) * x, mass, source,
                                         rules_.inverse_light_speed);
    };
    sum.add(source / total, {at(0), (at(h) - at(-h)) / (2 * h)});
  }
  forces.bodies.add(1, sum);
  const Vec3 acceleration = forces.bodies.acceleration + forces.hosts.acceleration;
  forces.power = mass * glm::dvec2(glm::dot(velocity, sum.acceleration),
                                   glm::dot(acceleration, sum.acceleration) + glm::dot(velocity, sum.jerk));
}

void HermiteSystem::advance_members(std::uint32_t slot, Progress& progress) {
  Node& node = nodes_[slot];
  const Surroundings around = survey(slot);
  const double mass = table_.mass(slot), size = node.group.expected_size();
  const Vec3 centre = table_.position(slot);
  perturbers_.clear();
  for (const std::uint32_t other : neighbours_) {
    if (other == around.strongest ||
        strain_from(other, centre, mass) * size * size * size > rules_.negligible_strain())
      perturbers_.push_back(perturber_of(slot, other));
  }
  GroupStep step{rules_, schedule_.step_of(slot), perturbers_, around.strain_per_volume};
  advance_group(node.group, step, progress);
  work_ += step.work;
  Group::Centre recoil;
  for (const Perturber& other : perturbers_) {
    table_.displace(other.slot, other.position_change, other.velocity_change, elapsed(other.slot));
    recoil.position -= other.mass / mass * other.position_change;
    recoil.velocity -= other.mass / mass * other.velocity_change;
  }
  table_.displace(slot, recoil.position, recoil.velocity, step.length);
}

Perturber HermiteSystem::perturber_of(std::uint32_t slot, std::uint32_t other) const {
  const double h = schedule_.step_of(slot);
  Perturber perturber{
      .mass = table_.mass(other),
      .inverse_reach = is_sample(other) ? rules_.inverse_sample_reach
                                        : std::min(table_.inverse_reach(slot), table_.inverse_reach(other)),
      .is_sample = is_sample(other),
      .slot = other};
  if (std::abs(h) * std::sqrt(rules_.accuracy) < std::abs(schedule_.step_of(other))) {
    const Motion own = table_.motion(slot), its = table_.motion(other);
    const double t = elapsed(other) - h;
    perturber.path = {
        its.position - own.position + t * (its.velocity + t / 2 * (its.acceleration + t / 3 * its.jerk)),
        its.velocity - own.velocity + t * (its.acceleration + t / 2 * its.jerk),
        (its.acceleration - own.acceleration + t * its.jerk) / 2.0, (its.jerk - own.jerk) / 6.0};
    return perturber;
  }
  // It is in an encounter of its own, so its predictor does not hold for so long, and perhaps nor does its
  // speed.
  const Vec3 offset = table_.position(other) - table_.position(slot);
  Vec3 velocity = table_.velocity(other) - table_.velocity(slot);
  if (glm::length(h * velocity) > 0.3 * glm::length(offset)) velocity = Vec3(0);
  perturber.path = {offset - h * velocity, velocity, Vec3(0), Vec3(0)};
  return perturber;
}

}  // namespace sombrero::encounters
