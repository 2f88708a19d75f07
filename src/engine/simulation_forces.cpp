// A Simulation's forces, in the scene's units.

#include <numeric>

#include "engine/particle_sample.h"
#include "engine/simulation_states.h"
#include "gravity/force_setup.h"
#include "physics/hosts/radial_potentials.h"

namespace sombrero {
namespace {

/// The uniform field's potential is then zero at the scene's origin, not the frame's.
glm::dvec4 host_value_in_scene_units(const glm::dvec4& value, const Vec3& field, const Frame& frame) {
  return {Vec3(value) * frame.acceleration(), value.w * square(frame.speed) - glm::dot(field, frame.origin)};
}

double frame_time_of(const Simulation& simulation) { return simulation.time() / simulation.frame().time; }

constexpr std::size_t kLongestBatch = 1 << 16;  // so that the positions take little memory

ForceView forces_in_scene_units(const Simulation& simulation, std::span<const Record> records,
                                std::span<const glm::dvec4> precise, bool of_particles) {
  const Frame& frame = simulation.frame();
  const std::span<const double> masses = simulation.state().columns->mass;
  const double shift = potential_shift(simulation.scene(), frame);
  return {records,
          precise,
          {Vec3(frame.acceleration()), square(frame.speed)},
          shift,
          shift != 0 ? std::accumulate(masses.begin(), masses.end(), 0.0) : 0,
          of_particles ? masses : std::span<const double>()};
}

std::vector<glm::dvec4> copy_of_forces(const ForceView& forces) {
  std::vector<glm::dvec4> all(forces.size());
#pragma omp parallel for if (all.size() > kRecordsWorthThreads)
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = forces[i];
  return all;
}

/// The sums of the mass times one host's potential, and of the mass. The potential is in the frame's units.
glm::dvec2 sum_host_potential(const Host& host, const Placement& placement, const VectorView& positions,
                              std::span<const double> masses, BodySoftenings softenings) {
  const FieldFormula* const formula = host.profile->formula();
  if (formula != nullptr && formula->at_time_zero.kind == formulas::kRadialTable) {
    return cpu::sum_blocks<1>(nullptr, masses.size(), [&](auto& sums, cpu::BlockRows rows) {
      const cpu::VectorBlock offsets(positions, rows, placement.centre,
                                     placement.is_free ? placement.period : 0);
      const cpu::Numbers weights = cpu::load_numbers(masses, rows);
      cpu::Numbers potentials{};
      cpu::add_radial_potentials(formula->table, formula->at_time_zero.radius, offsets.squared_lengths(),
                                 rows.size, potentials);
      sums[0] += glm::dvec4(cpu::dot(weights, potentials, rows.size), offsets.sum(weights).w, 0, 0);
    })[0];
  }
  const auto sum_batch = [&](IndexRange rows) {
    std::vector<Vec3> batch(rows.size());
    std::vector<glm::dvec4> values(rows.size(), glm::dvec4(0));
    for (std::size_t k = 0; k < batch.size(); ++k) batch[k] = positions[rows.begin + k];
    host.profile->add_values(placement, batch, {softenings.lengths.subspan(rows.begin, rows.size())}, values);
    glm::dvec2 sum(0);
    for (std::size_t k = 0; k < values.size(); ++k)
      sum += masses[rows.begin + k] * glm::dvec2(values[k].w, 1);
    return sum;
  };
  glm::dvec2 total(0);
  if (formula == nullptr) {
    // A program's field is called only from this thread, and may throw.
    for (std::size_t first = 0; first < masses.size(); first += kLongestBatch)
      total += sum_batch({first, std::min(first + kLongestBatch, masses.size())});
  } else {
    constexpr std::size_t kCachedBatch = 1024;
    for (const glm::dvec2& sum : cpu::map_chunks(masses.size(), sum_batch, kCachedBatch)) total += sum;
  }
  return total;
}

}  // namespace

Propagator& Simulation::propagator() const { return propagator_->for_state(state()); }

const Array& Simulation::accelerations(Progress& progress) {
  verify_last_step();
  return propagator().stepper().accelerations(state(), frame_time_of(*this), progress);
}

std::vector<glm::dvec4> Simulation::forces(Progress& progress) {
  std::vector<glm::dvec4> all = forces_with_own_potential(progress);
  if (propagator().host_forces().hosts().empty()) return all;
  const std::vector<glm::dvec4> hosts = host_forces();
  for (std::size_t i = 0; i < all.size(); ++i) all[i].w += hosts[i].w;
  return all;
}

// Listed rows are sampled, so that a GPU sends only those.
std::vector<glm::dvec4> Simulation::host_forces(std::span<const std::size_t> rows) {
  std::vector<glm::dvec4> values(rows.empty() ? size() : rows.size(), glm::dvec4(0));
  const HostForces& term = propagator().host_forces();
  if (term.hosts().empty()) return values;
  verify_last_step();
  std::vector<std::uint32_t> sampled(rows.begin(), rows.end());
  for (std::size_t h = 0; h < halo_shapes().size(); ++h) sampled.push_back(size() + h);
  const std::shared_ptr<RecordSample> sample =
      rows.empty() ? nullptr : arrays().sample(state().positions(), sampled);
  const std::span<const Record> bodies = sample ? sample->fetch_all() : arrays().read(state().positions());
  const std::span<const Vec3> precise = state().view(kPositions64);
  for (std::size_t first = 0; first < values.size(); first += kLongestBatch) {
    std::vector<Vec3> positions;
    std::vector<float> softenings;
    for (std::size_t k = first; k < std::min(first + kLongestBatch, values.size()); ++k) {
      const std::size_t row = rows.empty() ? k : rows[k];
      positions.push_back(precise.empty() ? Vec3(bodies[k]) : precise[row]);
      softenings.push_back(static_cast<float>(term.softenings()[row]));
    }
    std::ranges::transform(
        term.hosts().at_each(positions, frame_time_of(*this), {softenings}, bodies.subspan(values.size())),
        &values[first],
        [&](const glm::dvec4& value) { return host_value_in_scene_units(value, scene_.field, frame()); });
  }
  return values;
}

double Simulation::energy_in_hosts() {
  const HostForces& term = propagator().host_forces();
  if (term.hosts().empty()) return 0;
  verify_last_step();
  auto& last = states_->in_hosts;
  // A program's field may have changed by itself.
  if (last.positions.lock() == state().positions() && last.time == time() && !scene_.external)
    return last.energy;

  const std::shared_ptr<const Particles> columns =
      device_ == Device::gpu ? present_columns() : state().columns;
  const std::span<const Record> bodies = arrays().read(state().positions());
  glm::dvec2 total(0);  // as sum_host_potential()
  for (std::size_t k = 0; k < term.hosts().all().size(); ++k) {
    const glm::dvec2 sums = sum_host_potential(
        term.hosts().all()[k], term.hosts().placement(k, frame_time_of(*this), bodies.subspan(size())),
        VectorView::of(bodies, state().view(kPositions64)), columns->mass, term.softenings());
    total = {total.x + sums.x, sums.y};
  }
  const double mean = total.y > 0 ? total.x / total.y : 0;
  last = {state().positions(), time(),
          total.y * host_value_in_scene_units({0, 0, 0, mean}, scene_.field, frame()).w};
  return last.energy;
}

ForceView Simulation::force_view(Progress& progress) {
  verify_last_step();
  const std::span<const glm::dvec4> precise =
      propagator().stepper().accelerations64(state(), frame_time_of(*this), progress);
  if (!precise.empty()) return forces_in_scene_units(*this, {}, precise, true);
  return forces_in_scene_units(*this, arrays().read(accelerations(progress)).first(size()), {}, true);
}

std::vector<glm::dvec4> Simulation::forces_with_own_potential(Progress& progress) {
  return copy_of_forces(force_view(progress));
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
      copy_of_forces(forces_in_scene_units(*this, answer->host_records(), {}, false));
  if (propagator().host_forces().hosts().empty()) return all;
  const std::vector<glm::dvec4> hosts = propagator().host_forces().hosts().at_each(
      std::vector<Vec3>(targets.begin(), targets.end()), frame_time_of(*this), {},
      arrays().read(state().positions()).subspan(size()));
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i].w += host_value_in_scene_units(hosts[i], scene_.field, frame()).w;
  return all;
}

std::optional<EnergySums> Simulation::sum_energies(Progress& progress) {
  const Array& present = accelerations(progress);
  return propagator().host_forces().sum_energies(state().positions(), state().velocities(), present,
                                                 frame_time_of(*this));
}

ParticleSample::ParticleSample(Simulation& simulation, std::span<const std::size_t> rows,
                               bool with_velocities, Progress& progress) {
  if (simulation.device() == Device::cpu) {
    values_.host_forces = simulation.host_forces(rows);
    const Checkpoint checkpoint = simulation.checkpoint();
    const ParticleView now = checkpoint.view();
    const ForceView forces = simulation.force_view(progress);
    for (const std::size_t row : rows) {
      values_.positions.push_back(now.position[row]);
      if (with_velocities) values_.velocities.push_back(now.velocity[row]);
      values_.forces.push_back(forces[row]);
    }
    values_.halos = now.halos;
    return;
  }
  const Store& state = simulation.state();
  const HostForces& term = simulation.propagator().host_forces();
  const Array& forces =
      simulation.propagator().stepper().accelerations(state, frame_time_of(simulation), progress);
  std::vector<std::uint32_t> sampled(rows.begin(), rows.end());
  InFlight& sent = in_flight_.emplace(
      InFlight{nullptr,
               with_velocities ? simulation.arrays().sample(state.velocities(), sampled) : nullptr,
               simulation.arrays().sample(forces, sampled),
               simulation.frame(),
               simulation.scene().field,
               frame_time_of(simulation),
               term.hosts(),
               {},
               {},
               forces_in_scene_units(simulation, {}, {}, false)});
  for (const std::size_t row : rows) {
    sent.softenings.push_back(static_cast<float>(term.softenings()[row]));
    sent.masses.push_back(state.columns->mass[row]);
  }
  values_.halos = simulation.halo_shapes();
  for (std::size_t h = 0; h < values_.halos.size(); ++h) sampled.push_back(state.size() + h);
  sent.positions = simulation.arrays().sample(state.positions(), sampled);
}

const ParticleSample::Values* ParticleSample::fetch(std::size_t most) {
  if (!in_flight_) return &values_;
  InFlight& sent = *in_flight_;
  const std::size_t count = sent.masses.size();
  const std::span<const Record> bodies = sent.positions->fetch(most);
  const std::span<const Record> velocities =
      sent.velocities ? sent.velocities->fetch(most) : std::span<const Record>();
  sent.force_units.records = sent.forces->fetch(most);
  if (bodies.size() < count + values_.halos.size()) return nullptr;

  sent.force_units.own_masses = sent.masses;
  values_.forces = copy_of_forces(sent.force_units);
  for (const Record& body : bodies.first(count)) values_.positions.push_back(sent.frame.position_of(body));
  for (const Record& velocity : velocities) values_.velocities.push_back(sent.frame.speed * Vec3(velocity));
  values_.host_forces = sent.hosts.at_each(std::vector<Vec3>(bodies.data(), bodies.data() + count), sent.time,
                                           {sent.softenings}, bodies.subspan(count));
  for (glm::dvec4& value : values_.host_forces)
    value = host_value_in_scene_units(value, sent.field, sent.frame);
  for (std::size_t h = 0; h < values_.halos.size(); ++h)
    values_.halos[h].position = sent.frame.position_of(bodies[count + h]);
  in_flight_.reset();
  return &values_;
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
