#include "engine/rigid_model.h"

#include "engine/fitting.h"
#include "models/placement.h"
#include "models/rigid_table.h"
#include "numerics/quantile.h"
#include "particles/file_extras.h"
#include "scene/host.h"
#include "sombrero/engine/simulation.h"

namespace sombrero {
namespace {

RigidModel::Part measure_part(const Snapshot& today, std::size_t galaxy, std::span<const std::size_t> rows,
                              std::optional<PhasePoint> stated_centre) {
  const Particles& particles = today.particles;
  RigidModel::Part part{galaxy};
  for (const std::size_t row : rows) {
    if (particles.mass[row] == 0) continue;
    part.rows.push_back(row);
    part.particle_mass += particles.mass[row];
    const double share = particles.mass[row] / part.particle_mass;
    part.centre = {glm::mix(part.centre.position, particles.position[row], share),
                   glm::mix(part.centre.velocity, particles.velocity[row], share)};
  }
  if (stated_centre) part.centre = *stated_centre;
  if (const auto halo = std::ranges::find(today.halos, galaxy, &RigidHalo::galaxy);
      halo != today.halos.end()) {
    part.halo = *halo;
    part.centre = {halo->position, halo->velocity};
  }
  std::vector<double> radii;
  for (const std::size_t row : part.rows.size() > 1 ? std::span<const std::size_t>(part.rows) : rows) {
    radii.push_back(glm::distance(particles.position[row], part.centre.position));
    part.speed += square(glm::distance(particles.velocity[row], part.centre.velocity));
  }
  if (radii.empty()) return part;
  part.speed = std::sqrt(part.speed / static_cast<double>(radii.size()));
  part.radius = quantile(radii, 0.5);
  return part;
}

/// The particles' mass within a radius. It is a power law between a few quantiles, since friction needs a
/// smooth density.
std::function<double(double)> enclosed_mass_of(const RigidModel::Part& part, const Particles& particles) {
  constexpr std::size_t kNodes = 24;
  std::vector<std::pair<double, double>> shells, nodes;  // a radius, and the mass on it or within it
  shells.reserve(part.rows.size());
  for (const std::size_t row : part.rows)
    shells.emplace_back(glm::distance(particles.position[row], part.centre.position), particles.mass[row]);
  std::ranges::sort(shells);
  double within = 0;
  for (std::size_t k = 0; k < shells.size(); ++k) {
    within += shells[k].second;
    if ((k + 1) * kNodes / shells.size() > k * kNodes / shells.size())
      nodes.emplace_back(shells[k].first, within);
  }
  return [nodes](double r) {
    const auto outer = std::ranges::upper_bound(nodes, r, {}, &std::pair<double, double>::first);
    if (outer == nodes.end()) return nodes.empty() ? 0 : nodes.back().second;
    if (outer == nodes.begin()) return outer->second * square(r / outer->first);
    const auto [radius, mass] = *std::prev(outer);
    if (radius == 0) return mass;
    return mass * std::pow(outer->second / mass, std::log(r / radius) / std::log(outer->first / radius));
  };
}

/// Tells a model of a galaxy from a list of separate objects, such as a catalogue of star clusters. A
/// potential at the centre may supply most of the gravity.
bool holds_together(const RigidModel::Part& part, bool is_central, const Scene& scene) {
  constexpr std::size_t kMostSeparateBodies = 64;
  const double binding = 2 * scene.gravity() * part.particle_mass * std::pow(part.radius, 1 - scene.power);
  return part.rows.size() > kMostSeparateBodies && (is_central ? 0.05 : 1) * square(part.speed) < binding;
}

RigidHalo sphere_of(const RigidModel::Part& part, const Particles& particles, const Scene& scene) {
  if (part.halo && part.rows.empty()) return *part.halo;
  const std::function<double(double)> of_particles = enclosed_mass_of(part, particles);
  const ForceLaw law = scene.law();
  const auto of_halo = [&](double r) {
    return part.halo && scene.gravity() > 0
               ? part.halo->at(r).x / (scene.gravity() * r * law.force_factor(r * r))
               : 0;
  };
  const double mass = part.particle_mass + (part.halo ? part.halo->mass : 0);
  double scale = part.halo ? part.halo->scale : std::max(part.radius, law.softening);
  // A point mass has no size of its own, and a table must be fine at the distances of the other parts.
  if (scale == 0) scale = 0.01 * spread_of(particles.position).outer_radius;
  RigidHalo sphere = models::tabulate_rigid_sphere(
      mass, scale, [&](double r) { return (of_particles(r) + of_halo(r)) / mass; }, law, scene.gravity());
  sphere.galaxy = part.galaxy;
  return sphere;
}

}  // namespace

Scene gravity_of(const Scene& scene) {
  Scene bare = scene;
  bare.description.clear();
  bare.galaxies.clear();
  bare.bodies.clear();
  bare.files.clear();
  bare.orbit = {};
  bare.cloud = {};
  bare.age = 0;
  bare.start_time.reset();
  bare.backwards = false;
  bare.device = Device::cpu;
  bare.gas = {.model = GasModel::off};
  bare.parameters = default_module_parameters();
  bare.mass_loss = false;
  bare.collisions = false;
  bare.view = {};
  return bare;
}

RigidModel::RigidModel(const Scene& scene, const Snapshot& today, bool is_generated)
    : scene_(gravity_of(scene)) {
  constexpr double kAtRest = 0.2;  // of the galaxy's own radius and speed
  const Particles& particles = today.particles;
  std::vector<std::vector<std::size_t>> rows(particles.galaxy_count());
  for (std::size_t i = 0; i < particles.size(); ++i) rows[particles.galaxy[i]].push_back(i);
  for (const RigidHalo& halo : today.halos) {
    if (!halo.is_potential()) rows.resize(std::max(rows.size(), halo.galaxy + 1));
  }
  const std::vector<models::Placement> stated =
      is_generated ? models::place_galaxies(scene) : std::vector<models::Placement>();
  const std::vector<HostMotion> potentials = host_motions(scene, today.halos, today.time);

  for (std::size_t g = 0; g < rows.size(); ++g) {
    // The scene's bodies, and its cloud, follow its galaxies.
    if (is_generated && g == stated.size() && !scene.bodies.empty()) continue;
    const bool is_stated = g < stated.size();
    Part part = measure_part(
        today, g, rows[g],
        is_stated ? std::optional(PhasePoint{stated[g].position, stated[g].velocity}) : std::nullopt);
    const auto host = std::ranges::find_if(potentials, [&](const HostMotion& centre) {
      return glm::distance(centre.position, part.centre.position) <= kAtRest * part.radius &&
             glm::distance(centre.velocity, part.centre.velocity) <= kAtRest * part.speed;
    });
    const bool is_central = host != potentials.end();
    const bool is_rigid =
        is_stated ? is_central || part.particle_mass > 0 : holds_together(part, is_central, scene);
    if (!is_rigid && !part.halo) continue;
    rigid_galaxies_.insert(g);
    part.potential = host - potentials.begin();
    (is_central ? central_galaxies_ : satellites_).push_back(std::move(part));
  }

  for (const Part& part : satellites_) model_.halos.push_back(sphere_of(part, particles, scene));
  std::ranges::copy_if(today.halos, std::back_inserter(model_.halos), &RigidHalo::is_potential);
  for (const Part& part : central_galaxies_) add_mass_of(part);
  std::vector<std::size_t> single_rows;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (is_single(particles.galaxy[i])) single_rows.push_back(i);
  }
  model_.particles = particles.select(single_rows);
  model_.time = today.time;
  for (const Part& part : satellites_) goal_.push_back(part.centre);
  goal_ = state_of(today, goal_);

  scene_.method = usual_method_for(single_rows.size());
  scene_.stepping = Stepping::individual;
  if (!scene_.follows_encounters() || !satellites_.empty()) scene_.integrator = Integrator::automatic;
}

// It joins its potential as a Hernquist sphere of the same mass and half-mass radius.
void RigidModel::add_mass_of(const Part& part) {
  const double mass = part.particle_mass + (part.halo ? part.halo->mass : 0);
  if (mass == 0 || scene_.gravity() == 0) return;
  const AnalyticPotential host = scene_.potentials[part.potential];
  const double radius = part.halo ? part.halo->scale : part.radius / (1 + std::numbers::sqrt2);
  scene_.potentials.push_back({.kind = radius > 0 ? PotentialKind::hernquist : PotentialKind::point,
                               .mass = mass,
                               .radius = radius > 0 ? radius : 1,
                               .position = host.position,
                               .velocity = host.velocity,
                               .epoch = host.epoch,
                               .recoil = host.recoil});
  for (RigidHalo& body : model_.halos) {
    if (host.recoil && body.stated == HostMotion{host.position, host.velocity}) body.mass += mass;
  }
}

RigidModel::State RigidModel::evolve(const State& state, double from, double to, Progress& progress) const {
  if (state.empty()) return state;
  Snapshot start = model_;
  for (std::size_t k = 0; k < satellites_.size(); ++k) {
    start.halos[k].position = state[k].position;
    start.halos[k].velocity = state[k].velocity;
  }
  set_others(start, state, from);
  // A simulation needs a particle. This one feels the tides least, and is no part of the state.
  if (start.particles.size() == 0) {
    double extent = 0;
    for (const RigidHalo& halo : start.halos)
      extent = std::max({extent, halo.scale, glm::distance(halo.position, state[0].position)});
    const Vec3 centre = host_centre(scene_).value_or(state[0].position);
    extent = std::max(extent, glm::distance(centre, state[0].position));
    start.particles.add(0, centre + Vec3(100 * extent, 0, 0), Vec3(0), Component::tracer);
  }
  Scene scene = scene_;
  scene.backwards = to < from;
  Simulation simulation(std::move(scene), std::move(start));
  simulation.run_until(to, {}, progress);

  Snapshot end = simulation.snapshot();
  end.particles.resize(model_.particles.size());
  State satellites;
  for (std::size_t k = 0; k < satellites_.size(); ++k)
    satellites.push_back({end.halos[k].position, end.halos[k].velocity});
  return state_of(end, std::move(satellites));
}

void RigidModel::set_others(Snapshot& snapshot, const State& state, double time) const {
  auto next = state.begin() + std::ssize(satellites_);
  const auto take = [&next](Vec3& position, Vec3& velocity) {
    position = next->position;
    velocity = next++->velocity;
  };
  for (RigidHalo& halo : snapshot.halos) {
    if (halo.is_potential()) take(halo.position, halo.velocity);
  }
  Particles& particles = snapshot.particles;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (is_single(particles.galaxy[i])) take(particles.position[i], particles.velocity[i]);
  }
  relabel_time(snapshot, time);
}

RigidModel::State RigidModel::state_of(const Snapshot& snapshot, State satellites) const {
  State state = std::move(satellites);
  for (const RigidHalo& halo : snapshot.halos) {
    if (halo.is_potential()) state.push_back({halo.position, halo.velocity});
  }
  const Particles& particles = snapshot.particles;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (is_single(particles.galaxy[i])) state.push_back({particles.position[i], particles.velocity[i]});
  }
  return state;
}

void RigidModel::shift(Snapshot& today, const State& state, double time) const {
  const std::vector<HostMotion> before = host_motions(scene_, today.halos, today.time);
  set_others(today, state, time);
  const std::vector<HostMotion> after = host_motions(scene_, today.halos, time);
  const auto change = [](const auto& from, const auto& to) {
    return PhasePoint{to.position - from.position, to.velocity - from.velocity};
  };
  std::map<std::size_t, PhasePoint> changes;
  for (std::size_t k = 0; k < satellites_.size(); ++k)
    changes[satellites_[k].galaxy] = change(goal_[k], state[k]);
  for (const Part& part : central_galaxies_)
    changes[part.galaxy] = change(before[part.potential], after[part.potential]);
  const auto move = [&](std::size_t galaxy, Vec3& position, Vec3& velocity) {
    const auto found = changes.find(galaxy);
    if (found == changes.end()) return;
    position += found->second.position;
    velocity += found->second.velocity;
  };
  Particles& particles = today.particles;
  for (std::size_t i = 0; i < particles.size(); ++i)
    move(particles.galaxy[i], particles.position[i], particles.velocity[i]);
  for (RigidHalo& halo : today.halos) move(halo.galaxy, halo.position, halo.velocity);
}

}  // namespace sombrero
