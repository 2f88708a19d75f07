#include "io/hdf5/hdf5_physics.h"

#include "io/binary_extras.h"
#include "io/comoving.h"
#include "io/hdf5/hdf5_units.h"
#include "scene/missing_field.h"

namespace sombrero::io {
namespace {

/// Plummer softening lengths. Zero means that none is stated.
struct TypeSoftening {
  double comoving = 0;
  double max_physical = 0;

  [[nodiscard]] double at(double scale_factor) const {
    const double limit = max_physical / scale_factor;
    return comoving > 0 && limit > 0 ? std::min(comoving, limit) : std::max(comoving, limit);
  }
};

double run_parameter(const Hdf5Node& root, const std::string& name) {
  for (const std::string_view group : {"Parameters", "RuntimePars", "Header"}) {
    if (const std::optional<double> value = parameter_of(root, group, name)) return *value;
  }
  return 0;
}

TypeSoftening gadget_softening(const Hdf5Node& root, int type) {
  // GIZMO states the radius of the spline kernel. Its value for gas is only a lower limit, as is AREPO's.
  constexpr double kRadiusOverPlummer = 2.8;
  const std::optional<Hdf5Node> header = root.find({"Header"});
  const std::vector<double> radii =
      header ? header->numbers("Fixed_ForceSoftening_Keplerian_Kernel_Extent") : std::vector<double>();
  if (type == 0 && (!radii.empty() || group_has(root, "Config", "ADAPTIVE_HYDRO_SOFTENING"))) return {};
  if (type < std::ssize(radii)) return {radii[type] / kRadiusOverPlummer};

  // GADGET-4 and AREPO put each type in a class.
  for (const std::string_view word : {"Class", "Type"}) {
    const std::optional<double> number =
        parameter_of(root, "Parameters", fmt::format("Softening{}OfPartType{}", word, type));
    const auto of_class = [&](std::string_view kind) {
      return run_parameter(root, fmt::format("Softening{}{}{:g}", kind, word, number.value_or(0)));
    };
    if (number) return {of_class("Comoving"), of_class("MaxPhys")};
  }
  constexpr std::array<std::string_view, kGadgetTypes> kNames = {"Gas",   "Halo",  "Disk",
                                                                 "Bulge", "Stars", "Bndry"};
  if (type >= kGadgetTypes) return {};
  const std::string name = fmt::format("Softening{}", kNames[type]);
  return {run_parameter(root, name), run_parameter(root, name + "MaxPhys")};
}

/// In the units that SWIFT ran in. Its background particles, of type 2, have softenings of their own.
TypeSoftening swift_softening(const Hdf5Node& root, int type) {
  if (type == 2) return {};
  const std::string_view matter = type == 1 ? "DM" : "baryon";
  const auto length = [&](std::string_view key, std::string_view words) {
    // The number of spaces differs between SWIFT's attribute names.
    for (const std::string_view gap : {" ", "  "}) {
      if (const std::optional<double> value =
              attribute_of(root, "GravityScheme",
                           fmt::format("{} {} softening length (Plummer equivalent){}[internal units]", words,
                                       matter, gap)))
        return *value;
    }
    return run_parameter(root, fmt::format("Gravity:{}_{}_softening", key, matter));
  };
  return {length("comoving", "Comoving"), length("max_physical", "Maximal physical")};
}

void read_softenings(const Hdf5Node& root, const std::vector<TypeRun>& runs, ParticleFile& file) {
  const Snapshot& snapshot = file.snapshot;
  const Hdf5Code code = code_that_wrote(root);
  const bool is_swift = code == Hdf5Code::swift, is_pkdgrav = code == Hdf5Code::pkdgrav;
  const bool is_comoving = snapshot.extras && snapshot.extras->is_comoving;
  const double a = 1 / (1 + carried_value(snapshot, "Redshift").value_or(0));
  const double internal = attribute_of(root, "InternalCodeUnits", "Unit length in cgs (U_L)").value_or(0);
  const double unit = internal > 0 ? internal / stated_length_unit(root).value_or(internal) : 1;
  const CarriedValues per_particle(is_swift ? "Softenings" : "Softening", file.scene, snapshot, 1);
  const std::span<const double> listed = snapshot.particles.optional_column("eps");

  std::vector<double> lengths(snapshot.particles.size());
  for (const TypeRun& run : runs) {
    const TypeSoftening stated =
        is_swift ? swift_softening(root, run.type) : gadget_softening(root, run.type);
    // Without expansion, SWIFT uses the physical length and the others the comoving one.
    const double of_type =
        unit * (is_comoving ? stated.at(a) : (is_swift ? stated.max_physical : stated.comoving));
    for (std::size_t i = run.range.begin; i < run.range.end; ++i) {
      lengths[i] = per_particle.has(i) ? per_particle[i] / (is_pkdgrav ? kSplineOverPlummer : 1) : of_type;
      if (!listed.empty() && !std::isnan(listed[i])) lengths[i] = listed[i];
    }
  }
  set_softenings(std::move(lengths), root.location(), file);
}

void read_equation_of_state(const Hdf5Node& root, ParticleFile& file) {
  if (std::ranges::count(file.snapshot.particles.component, Component::gas) == 0) return;
  if (stated_dimensions(root) == 1) root.fail("its gas is in one dimension, and only 2 and 3 are supported");
  for (const auto& [group, name] : {std::pair("HydroScheme", "Adiabatic index"),
                                    {"Config", "GAMMA"},
                                    {"Constants", "GAMMA"},
                                    {"Parameters", "dConstGamma"}}) {
    if (const std::optional<double> gamma = parameter_of(root, group, name))
      set_adiabatic_index(*gamma, root.location(), file);
  }
  const std::optional<Hdf5Node> scheme = root.find({"HydroScheme"});
  if (group_has(root, "Config", "ISOTHERM_EQS") ||
      (scheme && scheme->text("Equation of state").starts_with("Isothermal")))
    file.scene.gas.model = GasModel::isothermal;
}

/// GADGET-4 can run with no factors of h: HubbleParam is then 1, and Hubble is the constant itself.
void read_hubble_constant(const Hdf5Node& root, ParticleFile& file) {
  const double rate = attribute_of(root, "Parameters", "Hubble").value_or(0);
  Snapshot& snapshot = file.snapshot;
  if (!(rate > 0) || !snapshot.extras || !snapshot.extras->is_comoving ||
      carried_value(snapshot, "HubbleParam").value_or(1) != 1)
    return;
  const double hubble = rate / hubble_rate_in(snapshot.stated_units.value_or(kGadgetUnits), 1);
  if (std::abs(hubble - 1) < 1e-4) return;
  own_extras(snapshot).header["HubbleParam"] = {hubble};
  drop_factors_of_h(snapshot);
}

}  // namespace

int stated_dimensions(const Hdf5Node& root) {
  const double stated = attribute_of(root, "Header", "Dimension").value_or(3);
  if (stated == 1 || group_has(root, "Config", "ONEDIMS")) return 1;
  return stated == 2 || group_has(root, "Config", "TWODIMS") ? 2 : 3;
}

void read_stated_physics(const Hdf5Node& root, const std::vector<TypeRun>& runs, ParticleFile& file) {
  read_softenings(root, runs, file);
  read_equation_of_state(root, file);
  read_hubble_constant(root, file);
  const bool is_comoving = file.snapshot.extras && file.snapshot.extras->is_comoving;
  if (stated_flag(root, "Policy", "external gravity") == true ||
      group_has(root, "Config", "EXTERNALGRAVITY")) {
    file.scene.external = missing_field("of the code that wrote it");
  } else if (stated_flag(root, "Policy", "self gravity") == false && !is_comoving) {
    file.scene.gravitational_constant = 0;
    file.notes.push_back(root.location() + ": its run had no gravity, so G is 0");
  }
}

}  // namespace sombrero::io
