#include "analysis/energy_check.h"

#include <numeric>

#include "analysis/force_check.h"
#include "engine/fitting.h"
#include "scene/host.h"
#include "stepping/stepper.h"

namespace sombrero {
namespace {

constexpr double kWorstDrift = 0.01;

double mass_of_particles(const Simulation& simulation) {
  const std::vector<double>& masses = simulation.identities()->mass;
  return std::accumulate(masses.begin(), masses.end(), 0.0);
}

double energy_in_uniform_field(Simulation& simulation) {
  const Vec3& field = simulation.scene().field;
  if (field == Vec3(0)) return 0;
  const Snapshot now = simulation.snapshot();
  const Totals totals = totals_of(now.particles);
  Vec3 moment = totals.mass * totals.centre_of_mass;
  for (const RigidHalo& halo : now.halos) moment += halo.mass * halo.position;
  return -glm::dot(field, moment);
}

/// The energy that gravity has to give, where the potential energy does not show it.
double latent_energy(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  const double mass = mass_of_particles(simulation);
  const double binding = scene.gravity() * mass * mass;
  const auto count = static_cast<double>(simulation.size());
  // In a box the mean potential is zero, and what is left is each particle's bond to a neighbour.
  if (scene.periodic > 0)
    return binding / count * std::pow(scene.periodic * std::pow(count, -1.0 / scene.axes()), 1 - scene.power);
  // A logarithm has no natural zero. This is the kinetic energy in virial equilibrium.
  return scene.law().is_logarithmic() ? binding / 4 : 0;
}

/// Whether an external field accounts for a change of energy: it has no potential, or another one by now.
bool external_field_does_work(const Simulation& simulation, double since) {
  const ExternalField* const field = simulation.scene().external.get();
  if (field == nullptr) return false;
  const std::span<const Record> bodies = simulation.position_records()->host_records();
  std::vector<Vec3> places;
  for (const std::size_t i : spread_sample(bodies.size(), 256))
    places.push_back(simulation.frame().position_of(bodies[i]));
  const std::vector<double> now = field->potentials(places, simulation.time());
  return now.empty() || now != field->potentials(places, since);
}

std::string cure_for_drift(const Simulation& simulation, double drift) {
  const Scene& scene = simulation.scene();
  // For an error of second order, to a third of the limit. A run that has blown up is no guide to more.
  const double part = std::max(std::sqrt(kWorstDrift / 3 / std::abs(drift)), 0.1);
  std::string cure = fmt::format("a dt of {:g} or less, or a larger softening", two_digits(part * *scene.dt));
  if (simulation.step_counts().stepping != "fixed") {
    cure = fmt::format("a step_accuracy of {:g} or less, or a larger softening",
                       two_digits(square(part) * step_accuracy_of(scene, simulation.size())));
  }
  if (scene.gas.flows())
    cure = fmt::format("a gas.courant of {:g} or less, {}", two_digits(part * scene.gas.courant), cure);
  if (scene.integrator != Integrator::leapfrog && scene.integrator != Integrator::rk4 &&
      scene.integrator != Integrator::hermite)
    cure = "the leapfrog integrator, " + cure;
  if (scene.method != Method::direct)
    cure += fmt::format(". If that does not help, {}'s forces are to blame; use {}", name_of(scene.method),
                        scene.method == Method::tree ? "a smaller theta, or direct" : "tree or direct");
  return cure;
}

}  // namespace

bool conserves_energy(const Scene& scene) {
  const auto turns = [](const AnalyticPotential& potential) { return potential.pattern_speed != 0; };
  const bool radiates = scene.gas.flows() && scene.gas.model != GasModel::adiabatic;
  return !radiates && scene.drag == 0 && !scene.friction && std::ranges::none_of(scene.potentials, turns) &&
         approximates_exact_sum(scene.method) && (scene.periodic == 0 || scene.field == Vec3(0));
}

EnergyBaseline energy_baseline(Simulation& simulation, const Diagnostics& now) {
  if (simulation.scene().cosmology.expands()) return {now.time, energies_of(now).conserved()};
  double mass = mass_of_particles(simulation);
  for (const RigidHalo& halo : simulation.halo_shapes()) mass += halo.mass;
  // In a fixed potential, motion as a whole is an orbit like any other.
  const double motion =
      mass > 0 && !host_centre(simulation.scene()) ? glm::dot(now.momentum, now.momentum / mass) / 2 : 0;
  return {now.time, now.energy(), now.kinetic + now.thermal - motion,
          motion + energy_in_uniform_field(simulation)};
}

double energy_in_expansion(const Simulation& simulation, const Energies& now) {
  // Early on the potential energy is the lattice's own, some 1.4 bonds, which blur has to 2%. That moves
  // nothing.
  constexpr double kBonds = 4;
  return std::max(
      {std::abs(now.potential), now.thermal, kBonds * latent_energy(simulation) / now.scale_factor});
}

EnergyDrift energy_drift(const Simulation& simulation, const EnergyBaseline& start, const Energies& now) {
  if (simulation.scene().cosmology.expands()) {
    const double yardstick = energy_in_expansion(simulation, now);
    return {(now.conserved() - start.total) / now.scale_factor / yardstick, yardstick};
  }
  constexpr double kNegligible = 0.1;
  constexpr double kRounding = 1e-3;  // 1% of this is some hundred roundings of a float32 velocity
  const bool counts_bulk = std::abs(start.bulk) > kNegligible * std::abs(start.total);
  const double own = std::abs(start.total - (counts_bulk ? start.bulk : 0));
  // Motion counts only as far as binding accounts for it, or a run that blows up would excuse itself.
  const double exchanged = std::min(now.kinetic - std::max(start.bulk, 0.0), std::abs(now.potential));
  const double in_play = std::max({start.kinetic, exchanged, latent_energy(simulation)});
  const Scene& scene = simulation.scene();
  double yardstick = own < kNegligible * in_play || scene.law().is_logarithmic() ? in_play : own;
  if (scene.periodic > 0) yardstick = std::max(own, in_play);  // the mean potential is taken away there
  yardstick = std::max(yardstick, kRounding * std::min(now.kinetic, std::abs(start.bulk)));
  if (scene.field != Vec3(0)) yardstick = std::max(yardstick, kRounding * std::abs(now.potential));
  return {yardstick > 0 ? (now.total() - start.total) / yardstick : 0, yardstick};
}

std::optional<std::string> energy_warning(const Simulation& simulation, const EnergyBaseline& start,
                                          const EnergyDrift& drift) {
  if (!(std::abs(drift.part) > kWorstDrift) || std::isinf(drift.part) ||
      external_field_does_work(simulation, start.time))
    return std::nullopt;
  const std::string yardstick = drift.yardstick == std::abs(start.total)
                                    ? ""
                                    : fmt::format(" (of {:.3g}, the energy in play)", drift.yardstick);
  return fmt::format("{} has drifted by {:+g}%{} between times {:g} and {:g}; start again with {}",
                     simulation.scene().cosmology.expands() ? "Layzer and Irvine's energy" : "energy",
                     std::copysign(two_digits(100 * std::abs(drift.part)), drift.part), yardstick, start.time,
                     simulation.time(), cure_for_drift(simulation, drift.part));
}

}  // namespace sombrero
