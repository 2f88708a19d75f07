#include "sombrero/engine/diagnostics.h"

#include <numeric>

#include "analysis/order_statistics.h"
#include "analysis/star_systems.h"
#include "analysis/totals.h"
#include "engine/present_hosts.h"
#include "engine/propagator.h"
#include "engine/simulation_access.h"
#include "gravity/force_setup.h"
#include "gravity/methods.h"
#include "physics/hosts/hosts.h"
#include "scene/gas_scale.h"

namespace sombrero {
namespace {

/// The fraction of a particle's mass times its potential that counts as energy. It is a half when each pair
/// is counted twice. With forces from centres, a star counts twice only through its share of the mass.
double energy_share(const MethodDescriptor& method, double mass, double total_mass) {
  return method.acts_from_centres && mass > 0 ? 1 - mass / total_mass : 0.5;
}

void add_halos(const Scene& scene, const std::vector<RigidHalo>& halos, Diagnostics& result) {
  for (const RigidHalo& halo : halos) {
    result.kinetic += 0.5 * halo.mass * glm::dot(halo.velocity, halo.velocity);
    result.momentum += halo.mass * halo.velocity;
    result.angular_momentum += halo.mass * glm::cross(halo.position, halo.velocity);
  }
  result.potential += Hosts(scene, halos).energy_of_free_hosts(result.time);
}

void add_gas(const Scene& scene, const Particles& particles, Diagnostics& result) {
  const std::span<const double> energies = particles.optional_column("u");
  const std::span<const double> densities = particles.optional_column("density");
  for (std::size_t i = 0; i < densities.size(); ++i) {
    if (particles.component[i] != Component::gas) continue;
    result.thermal += particles.mass[i] * energies[i];
    result.gas_mass += particles.mass[i];
    result.star_formation_rate += particles.mass[i] * birth_rate(scene, densities[i], energies[i]);
  }
  if (result.star_formation_rate > 0) result.star_formation_rate *= suns_a_year_in_unit(scene.units);
}

/// The energies and the momentum of the particles alone. `gas` has the columns of their thermal energies.
Diagnostics sum_particle_energies(Simulation& simulation, const ParticleView& now, const Particles& gas,
                                  Progress& progress) {
  const Scene& scene = simulation.scene();
  const std::span<const double> masses = now.columns.mass;
  const MethodDescriptor& method = descriptor_of(scene.method);
  const double total_mass = method.acts_from_centres ? std::accumulate(masses.begin(), masses.end(), 0.0) : 0;
  const double in_hosts = simulation.energy_in_hosts();
  const ForceView forces = simulation.force_view(progress);
  const auto [momentum, energies] =
      cpu::sum_blocks<2>(nullptr, now.size(), [&](auto& sums, cpu::BlockRows rows) {
        const cpu::VectorBlock velocities(now.velocity, rows);
        const cpu::Numbers weights = cpu::load_numbers(masses, rows);
        cpu::Numbers potentials;
        for (std::size_t k = 0; k < rows.size; ++k)
          potentials[k] = energy_share(method, weights[k], total_mass) * forces.potential(rows.first + k);
        sums[0] += velocities.sum(weights);
        sums[1].x += velocities.sum_products(velocities, weights).w / 2;
        sums[1].y += cpu::dot(weights, potentials, rows.size);
      });
  const double a = simulation.scale_factor();
  Diagnostics result{.time = now.time,
                     .kinetic = energies.x,
                     .potential = (energies.y + in_hosts) / a,
                     .momentum = momentum,
                     .scale_factor = a,
                     .expansion_work = simulation.state().expansion_work,
                     .work = simulation.work()};
  if (scene.gas.flows()) add_gas(scene, gas, result);
  return result;
}

/// The virial of a cluster's systems. It comes from the potential energy, since the huge forces within a hard
/// binary would not cancel to enough digits.
double virial_of_systems(Simulation& simulation, const ParticleView& now, const StarSystems& cluster,
                         const Vec3& centre, double potential_energy) {
  double virial = cluster.inner_potential_energy - (potential_energy - simulation.energy_in_hosts());
  const std::vector<glm::dvec4> of_hosts = simulation.host_forces();
  for (std::size_t i = 0; i < now.size(); ++i)
    virial -= now.columns.mass[i] * glm::dot(now.position[i] - centre, Vec3(of_hosts[i]));
  return virial;
}

Diagnostics diagnose_view(Simulation& simulation, const ParticleView& now, const Particles& gas,
                          Progress& progress) {
  const Scene& scene = simulation.scene();
  Diagnostics result = sum_particle_energies(simulation, now, gas, progress);
  const std::span<const double> masses = now.columns.mass;
  const auto [moment, spin] = cpu::sum_blocks<2>(nullptr, now.size(), [&](auto& sums, cpu::BlockRows rows) {
    const cpu::VectorBlock positions(now.position, rows);
    const cpu::Numbers weights = cpu::load_numbers(masses, rows);
    sums[0] += positions.sum(weights);
    sums[1] += positions.sum_products({now.velocity, rows}, weights);
  });
  result.angular_momentum = spin;
  const double mass = moment.w;
  const glm::dvec4 weighted = mass > 0 ? moment : cpu::ordered_sum({0, now.size()}, [&](std::size_t i) {
    return glm::dvec4(now.position[i], 1);
  });
  const Vec3 centre = Vec3(weighted) / weighted.w;

  // Escaping stars and tidal tails carry a cluster's centre of mass far from its core.
  const std::optional<StarSystems> cluster = StarSystems::of_cluster(scene, now);
  const VectorView accelerations = simulation.force_view(progress).accelerations();
  BigVector<double> radii2(now.size());
  const auto [products] = cpu::sum_blocks<1>(nullptr, now.size(), [&](auto& sums, cpu::BlockRows rows) {
    cpu::VectorBlock offsets(now.position, rows, centre);
    sums[0] += offsets.sum_products({accelerations, rows}, cpu::load_numbers(masses, rows));
    if (cluster) offsets = {now.position, rows, cluster->core.centre};
    std::copy_n(offsets.squared_lengths().begin(), rows.size, &radii2[rows.first]);
  });
  double virial = -products.w / result.scale_factor, kinetic = result.kinetic;
  if (cluster && !cluster->pairs.empty() && scene.softening == 0) {
    virial = virial_of_systems(simulation, now, *cluster, centre, result.potential);
    kinetic -= cluster->inner_kinetic_energy;
  }
  if (virial != 0) {
    const double pressure = scene.axes() * (scene.gas.gamma - 1) * result.thermal;
    result.virial_ratio =
        (2 * kinetic + pressure - glm::dot(result.momentum, result.momentum) / mass) / virial;
  }
  std::ranges::transform(weighted_quantiles(radii2, {.masses = masses, .least = mass > 0 ? 0.0 : 1.0},
                                            Diagnostics::kLagrangianParts),
                         result.lagrangian_radii.begin(), [](double radius2) { return std::sqrt(radius2); });
  add_halos(scene, now.halos, result);
  return result;
}

}  // namespace

double external_potential(const Scene& scene, const std::vector<RigidHalo>& halos, const Vec3& position) {
  return Hosts(scene, halos).at(position, 0).w;
}

Energies measure_energies(Simulation& simulation, Progress& progress) {
  const std::optional<EnergySums> sums = simulation.sum_energies(progress);
  const Scene& scene = simulation.scene();
  const Frame& frame = simulation.frame();
  const std::vector<double>& masses = simulation.state().columns->mass;
  const double total_mass = sums ? std::accumulate(masses.begin(), masses.end(), 0.0) : 0;
  // The sums are in units of the total mass, which are undefined without gravity.
  if (!sums || total_mass * scene.gravity() == 0) return energies_of(diagnose_energies(simulation, progress));
  const double unit = frame.mass * square(frame.speed);
  const MethodDescriptor& method = descriptor_of(scene.method);
  const double own = method.acts_from_centres
                         ? sums->potential - sums->weighted_potential * frame.mass / total_mass
                         : sums->potential / 2;
  Diagnostics result{.time = simulation.time(), .kinetic = unit * sums->kinetic};
  // On the device the uniform field's potential is zero at the frame's origin, not the scene's.
  result.potential = unit * (sums->external + own) - total_mass * glm::dot(scene.field, frame.origin);
  const double shift = potential_shift(scene, frame);
  for (std::size_t i = 0; i < masses.size() && shift != 0; ++i)
    result.potential +=
        masses[i] * energy_share(method, masses[i], total_mass) * shift * (total_mass - masses[i]);

  add_halos(scene, present_free_hosts(simulation), result);
  const double a = simulation.scale_factor();
  for (const auto& module : simulation.propagator().modules())
    result.thermal += module->thermal_energy(simulation.state());
  return {result.kinetic,   result.potential / a, result.thermal, a, simulation.state().expansion_work,
          simulation.work()};
}

Diagnostics diagnose_energies(Simulation& simulation, Progress& progress) {
  const Checkpoint checkpoint = simulation.checkpoint();
  const ParticleView now = checkpoint.view();
  Diagnostics result = sum_particle_energies(simulation, now, *checkpoint.columns(), progress);
  add_halos(simulation.scene(), now.halos, result);
  result.angular_momentum = Vec3(0);
  return result;
}

Diagnostics diagnose(Simulation& simulation, Progress& progress) {
  return diagnose(simulation, simulation.checkpoint(), progress);
}

Diagnostics diagnose(Simulation& simulation, const Checkpoint& now, Progress& progress) {
  return diagnose_view(simulation, now.view(), *now.columns(), progress);
}

Diagnostics diagnose(Simulation& simulation, const Snapshot& now, Progress& progress) {
  return diagnose_view(simulation, ParticleView::of(now), now.particles, progress);
}

}  // namespace sombrero
