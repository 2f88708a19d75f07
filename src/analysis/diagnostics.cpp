#include "sombrero/engine/diagnostics.h"

#include <numeric>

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

}  // namespace

double external_potential(const Scene& scene, const std::vector<RigidHalo>& halos, const Vec3& position) {
  return Hosts(scene, halos).at(position, 0).w;
}

double weighted_quantile(std::vector<glm::dvec2>& samples, double part) {
  const auto weight_of = [](auto from, auto to) {
    return std::accumulate(from, to, 0.0,
                           [](double sum, const glm::dvec2& sample) { return sum + sample.y; });
  };
  double wanted = part * weight_of(samples.begin(), samples.end());
  auto low = samples.begin();
  for (auto high = samples.end(); high - low > 1;) {
    const auto middle = low + (high - low) / 2;
    std::nth_element(low, middle, high, [](const glm::dvec2& a, const glm::dvec2& b) { return a.x < b.x; });
    const double below = weight_of(low, middle);
    if (below < wanted) {
      wanted -= below;
      low = middle;
    } else {
      high = middle;
    }
  }
  return samples.empty() ? 0 : low->x;
}

Energies measure_energies(Simulation& simulation, Progress& progress) {
  const std::optional<EnergySums> sums = simulation.sum_energies(progress);
  const Scene& scene = simulation.scene();
  const Frame& frame = simulation.frame();
  const std::vector<double>& masses = simulation.state().columns->mass;
  const double total_mass = sums ? std::accumulate(masses.begin(), masses.end(), 0.0) : 0;
  // The sums are in units of the total mass, which are undefined without gravity.
  if (!sums || scene.gas.flows() || total_mass * scene.gravity() == 0)
    return energies_of(diagnose(simulation, progress));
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

  std::vector<RigidHalo> halos = simulation.halo_shapes();
  std::vector<std::uint32_t> rows(halos.size());
  std::iota(rows.begin(), rows.end(), simulation.size());
  const std::shared_ptr<RecordSample> positions =
      simulation.arrays().sample(simulation.state().positions(), rows);
  const std::shared_ptr<RecordSample> velocities =
      simulation.arrays().sample(simulation.state().velocities(), rows);
  for (std::size_t h = 0; h < halos.size(); ++h) {
    halos[h].position = frame.position_of(positions->fetch_all()[h]);
    halos[h].velocity = frame.speed * Vec3(velocities->fetch_all()[h]);
  }
  add_halos(scene, halos, result);
  const double a = simulation.scale_factor();
  return {result.kinetic, result.potential / a, 0, a, simulation.state().expansion_work, simulation.work()};
}

Diagnostics diagnose(Simulation& simulation, Progress& progress) {
  return diagnose(simulation, simulation.snapshot(), progress);
}

Diagnostics diagnose(Simulation& simulation, const Snapshot& now, Progress& progress) {
  const Scene& scene = simulation.scene();
  const std::vector<glm::dvec4> forces = simulation.forces_with_own_potential(progress);
  const Particles& particles = now.particles;
  const Totals totals = totals_of(particles);
  Diagnostics result{now.time, totals.kinetic_energy, 0, totals.momentum, totals.angular_momentum};

  const MethodDescriptor& method = descriptor_of(scene.method);
  const std::vector<glm::dvec4> hosts = simulation.host_forces();
  double virial = 0;
  std::vector<glm::dvec2> radii(particles.size());
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const double mass = particles.mass[i];
    const Vec3 offset = particles.position[i] - totals.centre_of_mass;
    result.potential += mass * (energy_share(method, mass, totals.mass) * forces[i].w + hosts[i].w);
    virial -= mass * glm::dot(offset, Vec3(forces[i]));
    radii[i] = {glm::length(offset), totals.mass > 0 ? mass : 1};
  }
  result.scale_factor = simulation.scale_factor();
  result.expansion_work = simulation.state().expansion_work;
  result.work = simulation.work();
  result.potential /= result.scale_factor;
  virial /= result.scale_factor;
  if (scene.gas.flows()) add_gas(scene, particles, result);
  if (virial != 0) {
    const double pressure = scene.axes() * (scene.gas.gamma - 1) * result.thermal;
    result.virial_ratio =
        (2 * totals.kinetic_energy + pressure - glm::dot(totals.momentum, totals.momentum) / totals.mass) /
        virial;
  }
  for (std::size_t k = 0; k < result.lagrangian_radii.size(); ++k) {
    result.lagrangian_radii[k] = weighted_quantile(radii, Diagnostics::kLagrangianParts[k]);
  }
  add_halos(scene, now.halos, result);
  return result;
}

}  // namespace sombrero
