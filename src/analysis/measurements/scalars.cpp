#include "analysis/measurements/scalars.h"

#include "analysis/energy_check.h"
#include "analysis/separate_systems.h"
#include "scene/expansion.h"

namespace sombrero::analysis {
namespace {

using Optional = std::optional<double>;

template <class Member>
Scalar::OfRun total(Member member) {
  return [member](Observation& now) { return std::invoke(member, now.totals()); };
}

double conserved_energy(Observation& now) { return energies_of(now.totals()).conserved(); }

Optional redshift_of(Observation& now) {
  return has_static_space(now.scene()) ? Optional() : redshift_at(now.totals().scale_factor);
}

Optional layzer_irvine_energy(Observation& now) {
  return has_static_space(now.scene()) ? Optional() : conserved_energy(now);
}

Optional energy_of_massless(Observation& now) {
  const std::optional<MasslessEnergy> massless = massless_energy(now.simulation(), now.progress());
  return massless ? massless->conserved : Optional();
}

bool has_flowing_gas(const Simulation& simulation) { return simulation.scene().gas.flows(); }

std::vector<std::string> lagrangian_headings() {
  std::vector<std::string> headings;
  headings.reserve(Diagnostics::kLagrangianParts.size());
  for (const double part : Diagnostics::kLagrangianParts)
    headings.push_back(fmt::format("lagrangian_radius_{:.0f}", 100 * part));
  return headings;
}

/// Adds numbers that the log does not have.
Result compute_structure(Observation& now, const Arguments& arguments) {
  Result result = measure_scalars<Scalar::OfGalaxy>(now, arguments.number<std::size_t>(kGalaxyOption));
  const GalaxyStructure& galaxy = galaxy_of(now, arguments);
  result.scalars.columns.push_back(
      {"velocity", kSpeedUnit, Scalar::Value(galaxy.velocity()).numbers, axis_headings("velocity_")});
  result.scalars.columns.push_back({"half_mass_radius", kLengthUnit, {galaxy.visible_radius()}});
  const auto galaxies = static_cast<double>(count_galaxies(now.scene(), now.view()));
  result.scalars.columns.push_back({.name = "galaxies", .values = {galaxies}, .is_integer = true});
  return result;
}

std::vector<Scalar> general_scalars() {
  using enum LogGroup;
  using Shape = GalaxyStructure;
  constexpr Unit kMomentum{{.mass = 1, .speed = 1}}, kAngularMomentum{{.length = 1, .mass = 1, .speed = 1}};
  constexpr Unit kAngularSpeed{{.length = -1, .speed = 1}};
  // clang-format off
  return {
      {"time", "Time", kTimeUnit, total(&Diagnostics::time), first},
      {"kinetic_energy", "Kinetic energy", kEnergyUnit, total(&Diagnostics::kinetic), first},
      {"potential_energy", "Potential energy", kEnergyUnit, total(&Diagnostics::potential), first},
      {"total_energy", "Total energy", kEnergyUnit, total(&Diagnostics::energy), first},
      {"momentum", "Momentum", kMomentum, total(&Diagnostics::momentum), first, axis_headings("momentum_")},
      {"angular_momentum", "Angular momentum", kAngularMomentum, total(&Diagnostics::angular_momentum), first,
       axis_headings("angular_momentum_")},
      {"virial_ratio", "Virial ratio", {}, total(&Diagnostics::virial_ratio), first},
      {"lagrangian_radii", "Lagrangian radii", kLengthUnit, total(&Diagnostics::lagrangian_radii), first,
       lagrangian_headings()},
      {"bar_strength", "Bar strength", {}, &Shape::bar_strength, first},
      {"disc_thickness", "Disc thickness", kLengthUnit, &Shape::disc_thickness, first},
      {.name = "centre", .title = "Centre", .unit = kLengthUnit, .value = &Shape::centre,
       .group = each_galaxy, .parts = axis_headings("centre_"), .section = "Structure"},
      {.name = "bound_mass", .title = "Bound mass", .unit = kMassUnit, .value = &Shape::bound_mass,
       .group = each_galaxy, .section = "Structure"},
      {.name = "pattern_speed", .title = "The bar's pattern speed", .unit = kAngularSpeed,
       .value = &Shape::pattern_speed, .group = after_galaxies, .legend = "bar", .section = "Structure"},
      {"redshift", "Redshift", {}, redshift_of},
      {"layzer_irvine_energy", "Layzer-Irvine energy", kEnergyUnit, layzer_irvine_energy},
      {"thermal_energy", "Thermal energy", kEnergyUnit, total(&Diagnostics::thermal), end, {}, has_flowing_gas},
      {"gas_mass", "Gas mass", kMassUnit, total(&Diagnostics::gas_mass), end, {}, has_flowing_gas},
      {"star_formation_rate", "Expected star formation rate", kStarFormationUnit,
       total(&Diagnostics::star_formation_rate), end, {}, has_flowing_gas},
      {"work", "Work of friction, drag and hosts", kEnergyUnit, total(&Diagnostics::work), end, {}, does_work},
      {"conserved_energy", "Total energy less that work", kEnergyUnit, conserved_energy, end, {}, does_work},
      {"massless_energy", "Specific energy of massless particles", {{.speed = 2}}, energy_of_massless},
  };
  // clang-format on
}

}  // namespace

const std::vector<Scalar>& scalars() {
  static const std::vector<Scalar> kAll = [] {
    std::vector<Scalar> all;
    for (const auto rows : {general_scalars, binary_scalars, cluster_scalars})
      std::ranges::move(rows(), std::back_inserter(all));
    return all;
  }();
  return kAll;
}

std::optional<Column> Scalar::measure(Observation& now, std::optional<std::size_t> galaxy) const {
  const Value found = [&] {
    if (const auto* const of_galaxy = std::get_if<OfGalaxy>(&value))
      return (*of_galaxy)(now.galaxy(galaxy.value_or(0)));
    if (const auto* const of_cluster = std::get_if<OfCluster>(&value))
      return (*of_cluster)(now, galaxy ? *galaxy : now.satellite());
    if (const auto* const of_binaries = std::get_if<OfBinaries>(&value))
      return (*of_binaries)(now.star_systems());
    return std::get<OfRun>(value)(now);
  }();
  if (found.numbers.empty()) return std::nullopt;
  return Column{.name = name,
                .unit = unit,
                .values = found.numbers,
                .parts = parts,
                .applies = applies == nullptr || applies(now.simulation())};
}

Measurement diagnostics_measurement() {
  return {.name = "diagnostics",
          .command = "diagnostics",
          .help = "Measure the energies, the momenta, the virial ratio and the Lagrangian radii",
          .subject = Subject::simulation,
          .compute = [](Observation& now, const Arguments&) { return measure_scalars<Scalar::OfRun>(now); },
          .plots = plots_against_time<Scalar::OfRun>()};
}

Measurement structure_measurement() {
  return {.name = "structure",
          .command = "structure",
          .help = "Measure a galaxy's centre, bound mass, size and bar",
          .subject = Subject::galaxy,
          .options = {kGalaxyOption},
          .compute = compute_structure,
          .plots = plots_against_time<Scalar::OfGalaxy>(),
          .suits_window = has_static_space};
}

}  // namespace sombrero::analysis
