#include "analysis/energy_check.h"

#include <numeric>

#include "analysis/force_check.h"
#include "analysis/star_systems.h"
#include "compute/cpu/ordered_sum.h"
#include "engine/checkpoint.h"
#include "engine/fitting.h"
#include "engine/particle_sample.h"
#include "engine/propagator.h"
#include "engine/simulation_access.h"
#include "physics/work_meter.h"
#include "scene/encounter_settings.h"
#include "scene/friction_law.h"
#include "scene/host.h"
#include "scene/test_particles.h"
#include "stepping/stepper.h"

namespace sombrero {
namespace {

constexpr double kMaxDrift = 0.01;

double mass_of_particles(const Simulation& simulation) {
  const std::vector<double>& masses = simulation.state().columns->mass;
  return std::reduce(masses.begin(), masses.end());
}

double energy_in_uniform_field(Simulation& simulation) {
  const Vec3& field = simulation.scene().field;
  if (field == Vec3(0)) return 0;
  const Checkpoint checkpoint = simulation.checkpoint();
  const ParticleView now = checkpoint.view();
  Vec3 mass_moment = cpu::ordered_sum(
      {0, now.size()}, [&](std::size_t i) { return glm::dvec4(now.columns.mass[i] * now.position[i], 0); });
  for (const RigidHalo& halo : now.halos) mass_moment += halo.mass * halo.position;
  return -glm::dot(field, mass_moment);
}

/// A typical binding energy, for scenes whose potential energy has an arbitrary zero. It is 0 for others.
double typical_binding_energy(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  const double mass = mass_of_particles(simulation);
  const double binding = scene.gravity() * mass * mass;
  const auto count = static_cast<double>(simulation.size());
  // In a box the mean potential is zero, and what is left is each particle's binding to its nearest
  // neighbour.
  if (scene.periodic > 0)
    return binding / count * std::pow(scene.periodic * std::pow(count, -1.0 / scene.axes()), 1 - scene.power);
  // A logarithm has no natural zero. This is the kinetic energy in virial equilibrium.
  return scene.law().is_logarithmic() ? binding / 4 : 0;
}

/// See EnergyBaseline::cluster. Hard binaries can hold thousands of times the cluster's own energy, and would
/// hide its drift.
double cluster_reference_energy(Simulation& simulation, const EnergyBaseline& start) {
  constexpr double kRounding = 1e-4;  // 1% of this is some ten roundings of a float32 potential
  if (!has_real_bodies(simulation.scene()) || simulation.scene().softening != 0) return 0;
  const Checkpoint checkpoint = simulation.checkpoint();
  const std::optional<StarSystems> cluster = StarSystems::of_cluster(simulation.scene(), checkpoint.view());
  if (!cluster || cluster->pairs.empty()) return 0;
  const double inner = cluster->inner_kinetic_energy + cluster->inner_potential_energy;
  return std::max({std::abs(start.total - start.bulk - inner), start.kinetic - cluster->inner_kinetic_energy,
                   kRounding * std::abs(cluster->inner_potential_energy)});
}

/// The work of such a field cannot be known.
bool has_field_without_potential(const Simulation& simulation) {
  const ExternalField* const field = simulation.scene().external.get();
  if (field == nullptr) return false;
  // The probe avoids the origin, where the potential may be infinite.
  const Vec3 position = simulation.frame().position_of(simulation.state().positions()->host_records()[0]);
  const std::array probe = {position == Vec3(0) ? Vec3(simulation.frame().length, 0, 0) : position};
  return field->potentials(probe, simulation.time()).empty();
}

/// What the work of drag adds to the reference energy. That work is found to second order in the step, so it
/// counts for more where the drag is strong.
double reference_for_drag(const Scene& scene, double work, double kinetic) {
  const double error = square(scene.drag * *scene.dt) / 3;
  return std::max(std::abs(work), error / kMaxDrift * std::max(std::abs(work), kinetic));
}

std::string advice_for_drift(const Simulation& simulation, double drift) {
  const Scene& scene = simulation.scene();
  if (scene.integrator == Integrator::rkn8 && scene.stepping != Stepping::fixed) {
    return fmt::format("a step_tolerance of {:g} or less on the CPU, or a larger softening",
                       std::max(step_tolerance_of(scene, simulation.device()) / 100, 1e-15));
  }
  // This factor on the step brings a second-order error to a third of the limit. It is at least 0.1, since
  // the error of an unstable run does not scale.
  const double factor = std::max(std::sqrt(kMaxDrift / 3 / std::abs(drift)), 0.1);
  std::string advice =
      fmt::format("a dt of {:g} or less, or a larger softening", two_digits(factor * *scene.dt));
  if (simulation.step_counts().stepping != "fixed") {
    advice = fmt::format("a step_accuracy of {:g} or less, or a larger softening",
                         two_digits(square(factor) * step_accuracy_of(scene, simulation.size())));
  }
  if (scene.gas.flows())
    advice = fmt::format("a gas.courant of {:g} or less, {}", two_digits(factor * scene.gas.courant), advice);
  if (scene.integrator != Integrator::leapfrog && scene.integrator != Integrator::rk4 &&
      scene.integrator != Integrator::rkn8 && !scene.follows_encounters())
    advice = "the leapfrog integrator, " + advice;
  if (scene.method != Method::direct)
    advice += fmt::format(". If that does not help, {}'s forces are to blame; use {}", name_of(scene.method),
                          scene.method == Method::tree ? "a smaller theta, or direct" : "tree or direct");
  return advice;
}

}  // namespace

bool conserves_energy(const Scene& scene) {
  const bool radiates = scene.gas.flows() && scene.gas.model != GasModel::adiabatic;
  return !radiates && approximates_exact_sum(scene.method) && (scene.periodic == 0 || scene.field == Vec3(0));
}

bool does_work(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  const bool has_friction = std::ranges::any_of(simulation.propagator().modules(),
                                                [](const auto& module) { return module->moves_bodies(); });
  return scene.drag != 0 || can_merge(scene, *simulation.state().columns) || scene.mass_loss == true ||
         scene.external || has_changing_potential(scene) ||
         (allows_friction(scene) && (scene.friction == true || has_friction));
}

MasslessSample::MasslessSample(Simulation& simulation, Progress& progress) {
  const std::vector<double>& masses = simulation.state().columns->mass;
  if (simulation.scene().cosmology.expands() || std::ranges::find(masses, 0.0) == masses.end()) return;
  sample_ = std::make_shared<ParticleSample>(simulation, followed_massless(masses), true, progress);
  centre_ = host_centre(simulation.scene()).value_or(simulation.frame().origin);
  work_ = simulation.massless_work();
  double mass = mass_of_particles(simulation);
  for (const RigidHalo& halo : simulation.halo_shapes()) mass += halo.mass;
  if (mass > 0) speed_of_masses_ = std::sqrt(2 * measure_energies(simulation, progress).kinetic / mass);
}

bool MasslessSample::fetch(std::size_t most) {
  if (!sample_) return true;
  const ParticleSample::Values* const now = sample_->fetch(most);
  if (now == nullptr) return false;
  double kinetic = 0, potential = 0, virial = 0, escape_speed = 0;
  for (std::size_t k = 0; k < now->positions.size(); ++k) {
    const Vec3 &x = now->positions[k], &v = now->velocities[k];
    kinetic += glm::dot(v, v) / 2;
    potential += now->forces[k].w + now->host_forces[k].w;
    virial += glm::distance(x, centre_) * glm::length(Vec3(now->forces[k])) / 2;
    double depth = std::abs(now->forces[k].w);
    for (const RigidHalo& halo : now->halos) depth += std::abs(halo.at(glm::distance(x, halo.position)).y);
    // Recoiling potentials have no tables. A logarithmic one has no depth either, but a circular speed.
    if (!now->halos.empty() && now->halos.back().is_potential())
      depth += std::max(std::abs(now->host_forces[k].w),
                        glm::distance(x, centre_) * glm::length(Vec3(now->host_forces[k])));
    escape_speed += std::sqrt(2 * depth);
  }
  const auto count = static_cast<double>(now->positions.size());
  // An encounter changes a velocity by about the escape speed, and so the energy by that times the speed of
  // the mass.
  energy_ = {(kinetic + potential) / count - work_, std::max(kinetic, virial) / count,
             2 * speed_of_masses_ * escape_speed / count};
  sample_ = nullptr;
  return true;
}

std::optional<MasslessEnergy> massless_energy(Simulation& simulation, Progress& progress) {
  MasslessSample sample(simulation, progress);
  sample.fetch(SIZE_MAX);
  return sample.energy();
}

EnergyBaseline energy_baseline(Simulation& simulation, const Diagnostics& now) {
  if (simulation.scene().cosmology.expands()) return {now.time, energies_of(now).conserved()};
  double mass = mass_of_particles(simulation);
  for (const RigidHalo& halo : simulation.halo_shapes()) mass += halo.mass;
  // In a fixed potential, the centre of mass's motion is an orbit like any other, so it is not subtracted.
  const double motion =
      mass > 0 && !host_centre(simulation.scene()) ? glm::dot(now.momentum, now.momentum / mass) / 2 : 0;
  EnergyBaseline start{now.time, energies_of(now).conserved(), now.kinetic + now.thermal - motion,
                       motion + energy_in_uniform_field(simulation), massless_energy(simulation)};
  start.cluster = cluster_reference_energy(simulation, start);
  return start;
}

double cosmological_reference_energy(const Simulation& simulation, const Energies& now) {
  // At early times the potential energy is the lattice's own, about 1.4 times typical_binding_energy(). Blur
  // finds it to 2%, an error that has no effect on the motion.
  constexpr double kLatticeFactor = 4;
  return std::max({std::abs(now.potential), now.thermal,
                   kLatticeFactor * typical_binding_energy(simulation) / now.scale_factor});
}

EnergyDrift energy_drift(const Simulation& simulation, const EnergyBaseline& start, const Energies& now) {
  if (simulation.scene().cosmology.expands()) {
    const double reference = cosmological_reference_energy(simulation, now);
    return {(now.conserved() - start.total) / now.scale_factor / reference, reference};
  }
  constexpr double kNegligible = 0.1;
  constexpr double kRounding = 1e-3;  // 1% of this is some hundred roundings of a float32 velocity
  const bool counts_bulk = std::abs(start.bulk) > kNegligible * std::abs(start.total);
  const double own = std::abs(start.total - (counts_bulk ? start.bulk : 0));
  // Kinetic energy counts only up to the binding energy, or an unstable run would inflate its own reference.
  const double exchanged = std::min(now.kinetic - std::max(start.bulk, 0.0), std::abs(now.potential));
  const double typical = std::max({start.kinetic, exchanged, typical_binding_energy(simulation)});
  const Scene& scene = simulation.scene();
  double reference = own < kNegligible * typical || scene.law().is_logarithmic() ? typical : own;
  if (scene.periodic > 0) reference = std::max(own, typical);  // the mean potential is taken away there
  if (start.cluster > 0) reference = std::min(reference, start.cluster);
  reference = std::max(reference, kRounding * std::min(now.kinetic, std::abs(start.bulk)));
  if (scene.field != Vec3(0)) reference = std::max(reference, kRounding * std::abs(now.potential));
  reference =
      std::max(reference, reference_for_drag(scene, now.work, start.kinetic + std::max(start.bulk, 0.0)));
  return {reference > 0 ? (now.conserved() - start.total) / reference : 0, reference};
}

EnergyDrift massless_drift(const Simulation& simulation, const EnergyBaseline& start,
                           const std::optional<MasslessEnergy>& now) {
  if (!start.massless || !now) return {};
  const double change = now->conserved - start.massless->conserved;
  const double excess = std::max(std::abs(change) - std::max(start.massless->exchanged, now->exchanged), 0.0);
  const double kinetic = start.massless->reference;
  const double reference =
      std::max(kinetic, reference_for_drag(simulation.scene(), simulation.massless_work(), kinetic));
  return {reference > 0 ? std::copysign(excess, change) / reference : 0, reference, true};
}

std::optional<std::string> energy_warning(const Simulation& simulation, const EnergyBaseline& start,
                                          const EnergyDrift& drift) {
  if (!(std::abs(drift.fraction) > kMaxDrift) || std::isinf(drift.fraction) ||
      has_field_without_potential(simulation))
    return std::nullopt;
  const std::string reference_text = drift.is_of_massless || drift.reference == std::abs(start.total)
                                         ? ""
                                         : fmt::format(" (of {:.3g}, the reference energy)", drift.reference);
  const std::string_view energy = drift.is_of_massless ? "the massless particles' energy" : "energy";
  return fmt::format("{} has drifted by {:+g}%{} between times {:g} and {:g}; start again with {}",
                     simulation.scene().cosmology.expands() ? "Layzer and Irvine's energy" : energy,
                     std::copysign(two_digits(100 * std::abs(drift.fraction)), drift.fraction),
                     reference_text, start.time, simulation.time(),
                     advice_for_drift(simulation, drift.fraction));
}

}  // namespace sombrero
