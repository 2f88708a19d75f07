// A Simulation's forces, in the scene's units.

#include <numeric>

#include "engine/simulation_states.h"
#include "gravity/force_setup.h"

namespace sombrero {
namespace {

/// The uniform field's potential is then zero at the scene's origin, not the frame's.
glm::dvec4 host_value_in_scene_units(const glm::dvec4& value, const Scene& scene, const Frame& frame) {
  return {Vec3(value) * frame.acceleration(),
          value.w * square(frame.speed) - glm::dot(scene.field, frame.origin)};
}

double frame_time_of(const Simulation& simulation) { return simulation.time() / simulation.frame().time; }

}  // namespace

Propagator& Simulation::propagator() const { return propagator_->for_state(state()); }

const Array& Simulation::accelerations(Progress& progress) {
  verify_last_step();
  return propagator().stepper().accelerations(state(), frame_time_of(*this), progress);
}

std::vector<glm::dvec4> Simulation::in_scene_units(std::vector<glm::dvec4> forces, bool of_particles) const {
  const glm::dvec4 units(Vec3(frame().acceleration()), square(frame().speed));
  const std::vector<double>& masses = state().columns->mass;
  const double shift = potential_shift(scene_, frame());
  const double total_mass = shift != 0 ? std::accumulate(masses.begin(), masses.end(), 0.0) : 0;
#pragma omp parallel for if (forces.size() > kRecordsWorthThreads)
  for (std::size_t i = 0; i < forces.size(); ++i) {
    const double others = total_mass - (of_particles ? masses[i] : 0);
    forces[i] = units * forces[i] + glm::dvec4(0, 0, 0, shift * others);
  }
  return forces;
}

std::vector<glm::dvec4> Simulation::forces(Progress& progress) {
  std::vector<glm::dvec4> all = forces_with_own_potential(progress);
  if (propagator().host_forces().hosts().empty()) return all;
  const std::vector<glm::dvec4> hosts = host_forces();
  for (std::size_t i = 0; i < all.size(); ++i) all[i].w += hosts[i].w;
  return all;
}

std::vector<glm::dvec4> Simulation::host_forces(std::span<const std::size_t> rows) {
  constexpr std::size_t kBatch = 1 << 16;  // so that the positions take little memory
  std::vector<glm::dvec4> values(rows.empty() ? size() : rows.size(), glm::dvec4(0));
  const HostForces& term = propagator().host_forces();
  if (term.hosts().empty()) return values;
  verify_last_step();
  const std::span<const Record> bodies = arrays().read(state().positions());
  for (std::size_t first = 0; first < values.size(); first += kBatch) {
    std::vector<Vec3> positions;
    std::vector<float> softenings;
    for (std::size_t k = first; k < std::min(first + kBatch, values.size()); ++k) {
      const std::size_t row = rows.empty() ? k : rows[k];
      positions.push_back(state().has(kPositions64) ? state().view(kPositions64)[row] : Vec3(bodies[row]));
      softenings.push_back(static_cast<float>(term.softenings()[row]));
    }
    std::ranges::transform(
        term.hosts().at_each(positions, frame_time_of(*this), {softenings}, bodies.subspan(size())),
        &values[first],
        [&](const glm::dvec4& value) { return host_value_in_scene_units(value, scene_, frame()); });
  }
  return values;
}

std::vector<glm::dvec4> Simulation::forces_with_own_potential(Progress& progress) {
  verify_last_step();
  const std::span<const glm::dvec4> precise =
      propagator().stepper().accelerations64(state(), frame_time_of(*this), progress);
  if (!precise.empty()) return in_scene_units({precise.begin(), precise.end()}, true);
  const std::span<const Record> records = arrays().read(accelerations(progress)).first(size());
  return in_scene_units({records.begin(), records.end()}, true);
}

std::vector<glm::dvec4> Simulation::forces_at(std::span<const Vec3> points, Progress& progress) {
  if (points.empty()) return {};
  std::vector<Record> targets(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3& point = points[i];
    targets[i] = target_record(frame(), {point.x, point.y, scene_.dimensions == 3 ? point.z : 0}, i);
  }
  verify_last_step();
  const Array answer =
      propagator().forces().evaluate({state().positions(), frame_time_of(*this), targets}, progress);
  std::vector<glm::dvec4> all =
      in_scene_units({answer->host_records().begin(), answer->host_records().end()}, false);
  if (propagator().host_forces().hosts().empty()) return all;
  const std::vector<glm::dvec4> hosts = propagator().host_forces().hosts().at_each(
      std::vector<Vec3>(targets.begin(), targets.end()), frame_time_of(*this), {},
      arrays().read(state().positions()).subspan(size()));
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i].w += host_value_in_scene_units(hosts[i], scene_, frame()).w;
  return all;
}

std::optional<EnergySums> Simulation::sum_energies(Progress& progress) {
  const Array& present = accelerations(progress);
  return propagator().host_forces().sum_energies(state().positions(), state().velocities(), present,
                                                 frame_time_of(*this));
}

double Simulation::time_forces(Progress& progress) {
  propagator().stepper().forget_accelerations();
  finish();
  const Stopwatch watch;
  accelerations(progress);
  finish();
  return watch.seconds();
}

}  // namespace sombrero
