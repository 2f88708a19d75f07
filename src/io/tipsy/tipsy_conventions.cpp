#include "io/tipsy/tipsy_conventions.h"

#include <fmt/format.h>

#include <numbers>

#include "io/binary_extras.h"
#include "io/comoving.h"
#include "io/file_conventions.h"
#include "io/particle_checks.h"
#include "io/particle_export.h"
#include "particles/columns.h"
#include "scene/gas_scale.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

constexpr double kSolarMass = 1e-10 * kGadgetUnits.mass;

/// Header values, and the parameters that hold them. A comoving snapshot's redshift is in its time instead.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kTipsyHeader = {
    {{"Omega0", "dOmega0"},
     {"OmegaLambda", "dLambda"},
     {"OmegaBaryon", "dOmegab"},
     {"HubbleParam", "h"},
     {"w_0", "w0"},
     {"w_a", "wa"},
     {"Redshift", "dRedFrom"}}};

/// These units of length and mass, with the unit of velocity that makes G = 1.
CgsUnits with_unit_gravity(double kiloparsecs, double solar_masses) {
  return {kiloparsecs * kGadgetUnits.length, solar_masses * kSolarMass,
          std::sqrt(1e-10 * kGadgetGravity * solar_masses / kiloparsecs) * kGadgetUnits.velocity};
}

std::optional<CgsUnits> units_in(const TipsyParameters& parameters) {
  const auto positive = [&](std::string_view key) {
    const double value = parameters.number(key).value_or(0);
    return value > 1 / kLargestValue ? value : 0;
  };
  const double length = positive("dKpcUnit");
  const double mass = positive("dMsolUnit");
  const bool are_defaults = parameters.is_log() && length == 1000 && mass == 1;
  if (length > 0 && mass > 0 && !are_defaults) return with_unit_gravity(length, mass);

  // PKDGRAV3 takes the box, which it gives in Mpc/h, as the unit of length, and the critical density as 1.
  const double hubble = positive("h");
  const double box = hubble > 0 ? 1000 * positive("dBoxSize") / hubble : 0;
  if (!(box > 1e-20 && box < 1e20 && hubble > 1e-20 && hubble < 1e20)) return std::nullopt;
  const double critical = 3e10 * square(0.1 * hubble) / (8 * std::numbers::pi * kGadgetGravity);
  return with_unit_gravity(box, critical * box * box * box);
}

/// A period of 0 leaves that axis open. Logs show such a period as a huge number.
void apply_box(const TipsyParameters& parameters, ParticleFile& file, FileExtras& extras) {
  const std::vector<double> periods = parameters.numbers("dPeriod");
  constexpr std::array<std::string_view, 3> kAxes = {"dxPeriod", "dyPeriod", "dzPeriod"};
  Vec3 sides(1);
  for (int axis = 0; axis < 3; ++axis) {
    if (!periods.empty()) sides[axis] = periods[periods.size() == 3 ? axis : 0];
    sides[axis] = parameters.number(kAxes[axis]).value_or(sides[axis]);
    if (sides[axis] < 1 / kLargestValue || (parameters.is_log() && sides[axis] > 1e37)) sides[axis] = 0;
  }
  if (file.scene.dimensions == 2) sides.z = sides.x;
  extras.box = sides;
  // A galaxy cut out of a cosmological box may share the whole run's parameter file.
  const bool may_be_cut_out = parameters.is_on("bComove") &&
                              std::ranges::all_of(file.snapshot.particles.position, [&](const Vec3& x) {
                                return largest_coordinate(x / sides) < 0.501;
                              });
  interpret_box({sides, may_be_cut_out ? std::nullopt : std::optional(true), true}, parameters.name(), file);
}

void apply_cosmology(const TipsyParameters& parameters, ParticleFile& file, FileExtras& extras) {
  const bool is_comoving = parameters.is_on("bComove");
  if (parameters.is_log() && !is_comoving) return;
  for (const auto& [name, key] : kTipsyHeader) {
    if (const double value = parameters.number(key).value_or(0); value != 0 && !(key == "w0" && value == -1))
      extras.header[std::string(name)] = {value};
  }
  if (!is_comoving) return;
  file.notes.push_back(parameters.name() + ": " + note_on_expansion(1 / file.snapshot.time - 1));
  extras.is_comoving = true;
  extras.box = Vec3(1);  // the default, even in open space
  extras.scalings = {{1, 0}, {1, 0}, {0, 0}};
  extras.header.try_emplace("Omega0", 1, 1.0);
  extras.header.erase("Redshift");
  if (file.snapshot.time > 1 / kLargestValue) extras.header["Redshift"] = {1 / file.snapshot.time - 1};
  const double hubble = parameters.number(kHubbleInCodeUnits).value_or(std::sqrt(8 * std::numbers::pi / 3));
  extras.header[std::string(kHubbleInCodeUnits)] = {hubble};
  if (const std::optional<CgsUnits>& units = file.snapshot.stated_units)
    extras.header.try_emplace("HubbleParam", 1, hubble / hubble_rate_in(*units, 1));
}

void add_internal_energy(const TipsyParameters& parameters, const std::optional<CgsUnits>& units,
                         ParticleFile& file) {
  const CarriedValues temperature("Temperature", file.scene, file.snapshot, 1);
  const double gamma = file.scene.gas.gamma;
  const double weight = parameters.number("dMeanMolWeight").value_or(1);
  // The codes' default gas constant, which applies only if the file is a real run's parameter file.
  const double usual_constant = parameters.has("achInFile") || parameters.has("bDoGas") ? 1 : 0;
  const double factor = units
                            ? tipsy_temperature_factor(*units, gamma, weight)
                            : (gamma - 1) * weight / parameters.number("dGasConst").value_or(usual_constant);
  if (temperature.empty() || !(factor > 1 / kLargestValue && is_usable(factor))) return;
  // With cooling, the mean molecular weight depends on the ionisation.
  const bool cools = units && parameters.is_on("bGasCooling");
  std::vector<double>& energy = make_optional_column(file.snapshot.particles, "u");
  for (std::size_t i = 0; i < energy.size(); ++i) {
    const double kelvins =
        cools ? weight * pressure_over_density_at(temperature[i]) / kGasConstant : temperature[i];
    energy[i] = temperature.has(i) ? kelvins / factor : NAN;
  }
  file.notes.push_back(fmt::format(
      "{}: the gas's internal energy is found from its temperature, with gamma = {:.4g} and a mean molecular "
      "weight of {}",
      parameters.name(), gamma,
      cools ? fmt::format("{}, or {} once it is ionised", kNeutralWeight, kIonisedWeight)
            : fmt::format("{:g}", weight)));
}

void apply_switches(const TipsyParameters& parameters, ParticleFile& file) {
  if (const std::optional<double> gamma = parameters.number("dConstGamma"))
    set_adiabatic_index(*gamma, parameters.name(), file);
  if (parameters.is_on("bGasIsothermal") && parameters.is_on("bDoGas"))
    file.scene.gas.model = GasModel::isothermal;
  if (parameters.number("bDoGas") == 0) file.scene.gas.model = GasModel::off;
  if (parameters.number("bDoGravity") == 0 && !parameters.is_on("bComove")) {
    file.scene.gravitational_constant = 0;
    file.notes.push_back(parameters.name() + ": its run had no gravity, so G is 0");
  }
}

/// The gas's field may instead hold smoothing lengths, which differ from particle to particle.
void take_softenings(const TipsyParameters& parameters, std::string_view name, ParticleFile& file) {
  const Particles& particles = file.snapshot.particles;
  const CarriedValues per_particle("Softening", file.scene, file.snapshot, 1);
  const double for_all = parameters.number("dSoft").value_or(0);
  const auto gas = static_cast<std::size_t>(std::ranges::count(particles.component, Component::gas));
  std::size_t repeats = 0;
  for (std::size_t i = 1; i < gas; ++i) repeats += per_particle[i] == per_particle[i - 1] ? 1 : 0;
  const bool gas_has_softenings = 2 * (repeats + 1) >= gas;
  std::vector<double> lengths(particles.size());
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const double stored = i >= gas || gas_has_softenings ? per_particle[i] : 0;
    lengths[i] = (for_all > 0 ? for_all : stored) / kSplineOverPlummer;
  }
  set_softenings(std::move(lengths), name, file);
  std::erase_if(own_extras(file.snapshot).datasets, [&](const CarriedDataset& dataset) {
    return dataset.name == "Softening" && (dataset.part_type != 0 || gas_has_softenings);
  });
}

/// A negative formation time marks a black hole. Initial conditions may give negative times to all their old
/// stars, so unless bBHSink decides it, the marked particles are black holes only if they are few.
void find_black_holes(const TipsyParameters& parameters, std::string_view name, ParticleFile& file) {
  Particles& particles = file.snapshot.particles;
  const auto count = static_cast<std::size_t>(
      std::ranges::count_if(particles.optional_column("birth_time"), [](double time) { return time < 0; }));
  const bool are_few = may_be_black_holes(count, particles.size());
  if (count == 0 || !(parameters.has("bBHSink") ? parameters.is_on("bBHSink") : are_few)) return;
  std::vector<double>& births = make_optional_column(particles, "birth_time");
  for (std::size_t i = 0; i < births.size(); ++i) {
    if (!(births[i] < 0)) continue;
    particles.component[i] = Component::black_hole;
    births[i] = -births[i];
  }
  file.notes.push_back(
      fmt::format("{}: its {} stars with a negative formation time are black holes", name, count));
}

void require_numbers(const TipsyParameters& parameters) {
  for (const std::string_view key :
       {"bPeriodic", "dPeriod", "dxPeriod", "dyPeriod", "dzPeriod", "bComove", "dKpcUnit", "dMsolUnit",
        "dBoxSize", "h", "dOmega0", "dLambda", "dHubble0"}) {
    if (parameters.has(key) && parameters.numbers(key).empty())
      throw InputError("{}: its {} is not a number or a product of numbers; write its value there",
                       parameters.name(), key);
  }
}

}  // namespace

void apply_tipsy_parameters(const TipsyParameters& parameters, std::string_view name, ParticleFile& file,
                            FileExtras extras) {
  require_numbers(parameters);
  detect_planar_gas(name, file);
  const std::optional<CgsUnits> units = file.snapshot.stated_units = units_in(parameters);
  if (units) {
    file.notes.push_back(
        fmt::format("{}: the units are {}, with G = 1", parameters.name(), describe_units(*units)));
  } else if (parameters.name().empty()) {
    file.notes.push_back(
        fmt::format("{}: no parameter file beside it is named for it, so its units are unknown. G = 1 and "
                    "open space are assumed",
                    name));
  } else {
    file.notes.push_back(parameters.name() + ": it states no units, so G = 1 is assumed");
  }
  apply_cosmology(parameters, file, extras);
  if (parameters.is_on("bPeriodic")) apply_box(parameters, file, extras);
  attach_extras(std::move(extras), file.snapshot);
  apply_switches(parameters, file);
  add_internal_energy(parameters, units, file);
  take_softenings(parameters, name, file);
  find_black_holes(parameters, name, file);
}

double tipsy_temperature_factor(const CgsUnits& units, double gamma, double molecular_weight) {
  constexpr double kHydrogenOverBoltzmann = 1.6735575e-24 / 1.380649e-16;  // g K / erg
  return (gamma - 1) * molecular_weight * kHydrogenOverBoltzmann * square(units.velocity);
}

std::optional<CgsUnits> tipsy_units(const Scene& scene, const Snapshot& snapshot) {
  const std::optional<CgsUnits> per_particle =
      scene.units == UnitSystem::n_body ? snapshot.stated_units : kGadgetUnits;
  if (!per_particle) return std::nullopt;
  // Lengths and velocities keep their numbers, and masses are scaled to make G = 1.
  return CgsUnits{per_particle->length, per_particle->mass / io::gravity_in(*per_particle),
                  per_particle->velocity};
}

std::string tipsy_statements(const Scene& scene, const Snapshot& snapshot, WrittenNames& written) {
  std::string text;
  if (scene.periodic > 0) text += fmt::format("bPeriodic = 1\ndPeriod = {}\n", scene.periodic);
  const std::optional<double> hubble = carried_value(snapshot, kHubbleInCodeUnits);
  const double redshift = carried_value(snapshot, "Redshift").value_or(0);
  const bool is_comoving = hubble && std::abs(natural_time(scene, snapshot.time) * (1 + redshift) - 1) < 1e-9;
  if (is_comoving) {
    text += fmt::format("bComove = 1\n{} = {}\n", kHubbleInCodeUnits, *hubble);
    written.emplace(kHubbleInCodeUnits);
  }
  for (const auto& [name, key] : kTipsyHeader) {
    // pynbody needs both densities of a comoving run, even if they are zero.
    const double value = carried_value(snapshot, name).value_or(0);
    if (value != 0 || (is_comoving && (key == "dOmega0" || key == "dLambda")))
      text += fmt::format("{} = {}\n", key, value);
    written.emplace(name);
  }
  return text;
}

std::string tipsy_statements(const CgsUnits& units) {
  return fmt::format("dKpcUnit = {:.15g}\ndMsolUnit = {:.15g}\n", units.length / kGadgetUnits.length,
                     units.mass / kSolarMass);
}

}  // namespace sombrero::io
