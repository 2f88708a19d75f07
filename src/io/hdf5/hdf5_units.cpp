#include "io/hdf5/hdf5_units.h"

#include <fmt/ranges.h>

#include "io/hdf5/hdf5_header.h"
#include "io/particle_checks.h"

namespace sombrero::io {
namespace {

using Stated = std::optional<double>;

/// Codes write 0 for a value that is unset.
Stated positive(const Hdf5Node& node, std::initializer_list<const char*> attributes) {
  for (const char* attribute : attributes) {
    const Stated value = node.number(attribute);
    if (value && *value > 1 / kLargestValue && is_usable(*value)) return value;
  }
  return std::nullopt;
}

using GroupNames = std::initializer_list<std::string_view>;

Stated in_any_group(const Hdf5Node& root, GroupNames groups, std::initializer_list<const char*> attributes) {
  for (const std::string_view name : groups) {
    const std::optional<Hdf5Node> group = root.find({name});
    if (const Stated value = group ? positive(*group, attributes) : std::nullopt) return value;
  }
  return std::nullopt;
}

/// A unit is zero if the groups do not state it.
CgsUnits units_in_groups(const Hdf5Node& root, GroupNames groups = {"Units", "Parameters", "Header"}) {
  const auto stated = [&](std::initializer_list<const char*> attributes) {
    return in_any_group(root, groups, attributes).value_or(0);
  };
  CgsUnits units{stated({"UnitLength_in_cm", "Unit length in cgs (U_L)", "UnitLength_In_CGS"}),
                 stated({"UnitMass_in_g", "Unit mass in cgs (U_M)", "UnitMass_In_CGS"}),
                 stated({"UnitVelocity_in_cm_per_s", "UnitVelocity_In_CGS"})};
  // PKDGRAV3's names.
  if (units.length == 0) units.length = stated({"KpcUnit", "dKpcUnit"}) * kGadgetUnits.length;
  if (units.mass == 0) units.mass = stated({"MsolUnit", "dMsolUnit"}) * 1e-10 * kGadgetUnits.mass;
  if (units.velocity == 0) units.velocity = stated({"KmPerSecUnit"}) * kGadgetUnits.velocity;
  const double time = stated({"Unit time in cgs (U_t)", "UnitTime_in_s", "SecUnit"});
  if (units.velocity == 0 && time > 0) units.velocity = units.length / time;
  return units;
}

CgsUnits completed_by(const CgsUnits& units, const CgsUnits& others) {
  return {units.length > 0 ? units.length : others.length, units.mass > 0 ? units.mass : others.mass,
          units.velocity > 0 ? units.velocity : others.velocity};
}

/// The file's G, converted to `units`, which may differ from the units that the code ran in.
Stated stated_gravity(const Hdf5Node& root, const CgsUnits& units) {
  const std::optional<Hdf5Node> constants = root.find({"PhysicalConstants"});
  Stated value = constants ? in_any_group(*constants, {"InternalUnits"}, {"newton_G"}) : std::nullopt;
  if (!value)
    value = in_any_group(root, {"Units", "Parameters", "Header"},
                         {"GravityConstantInternal", "Gravitational_Constant_In_Code_Inits"});
  if (!value) return std::nullopt;
  const CgsUnits internal =
      completed_by(completed_by(units_in_groups(root, {"InternalCodeUnits"}), units_in_groups(root)), units);
  const double change = gravity_in(units) / gravity_in(internal);
  return std::abs(change - 1) < 1e-3 ? *value : *value * change;
}

}  // namespace

StoredUnits::StoredUnits(const Scene& scene, const Snapshot& snapshot)
    : gravity(scene.gravity()), cgs(kGadgetUnits) {
  if (scene.units == UnitSystem::galactic) {
    mass_divisor = 1e10;
    gravity *= mass_divisor;
    cgs = {3.0856775814913673e21, 1.98841e43, 1e5};
  } else if (scene.units == UnitSystem::n_body) {
    // With no physical scale, kpc and km/s are an arbitrary choice, and the unit of mass then follows from G.
    if (gravity > 0) cgs.mass *= gravity / kGadgetGravity;
    cgs = snapshot.stated_units.value_or(cgs);
  }
}

std::optional<double> cgs_factor_of(const Hdf5Node& dataset) {
  return positive(dataset, {"CGSConversionFactor", "to_cgs", kSwiftFactor, "CGS conversion factor"});
}

std::optional<double> stated_length_unit(const Hdf5Node& root) {
  const double length = units_in_groups(root).length;
  return length > 0 ? std::optional(length) : std::nullopt;
}

bool read_units(const Hdf5Node& root, const CgsUnits& on_datasets, const MeanDensity& density,
                ParticleFile& file) {
  const std::string name = root.location();
  const auto note = [&](const std::string& text) { file.notes.push_back(fmt::format("{}: {}", name, text)); };
  const CgsUnits in_groups = units_in_groups(root);
  CgsUnits stated = in_groups;
  std::vector<std::string_view> missing;
  for (const auto& [quantity, unit] : {std::pair("length", &CgsUnits::length),
                                       {"mass", &CgsUnits::mass},
                                       {"velocity", &CgsUnits::velocity}}) {
    if (on_datasets.*unit > 0 && !(std::abs(in_groups.*unit / on_datasets.*unit - 1) < 1e-3)) {
      stated.*unit = on_datasets.*unit;
      if (in_groups.*unit > 0)
        file.warnings.push_back(fmt::format(
            "{}: its header gives the unit of {} as {:g} in cgs, and its datasets as {:g}, which is taken",
            name, quantity, in_groups.*unit, on_datasets.*unit));
    }
    if (stated.*unit == 0) missing.emplace_back(quantity);
  }

  CgsUnits units = completed_by(stated, kGadgetUnits);
  Stated gravity = stated_gravity(root, units);
  if (code_that_wrote(root) == Hdf5Code::pkdgrav) {
    if (stated.length == 0 || stated.mass == 0) {
      file.scene.units = UnitSystem::n_body;
      note("it states no units, so PKDGRAV's G = 1 is assumed");
      return false;
    }
    if (stated.velocity == 0) units.velocity *= std::sqrt(gravity_in(units));
    missing.clear();
    // exactly 1, though the stated units are rounded
    if (std::abs(gravity_in(units) - 1) < 0.01) gravity = 1;
  }
  if (missing.size() == 3 && !gravity) return assume_units(density, name, file);

  set_units(units, gravity, name, file);
  if (!missing.empty()) {
    note(fmt::format("it states no unit of {}, so its units are assumed to be {}, with G = {:g}",
                     fmt::join(missing, " or "), describe_units(units), file.scene.gravity()));
  } else if (file.scene.units != UnitSystem::gadget) {
    note("its units are " + describe_units(units));
  }
  return false;
}

}  // namespace sombrero::io
