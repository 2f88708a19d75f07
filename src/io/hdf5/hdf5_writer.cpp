#include "io/comoving.h"
#include "io/gadget/gadget_conventions.h"
#include "io/hdf5/extras_reader.h"
#include "io/hdf5/extras_writer.h"
#include "io/hdf5/hdf5_snapshot.h"
#include "io/hdf5/hdf5_units.h"
#include "io/hdf5/saved_run.h"
#include "io/particle_export.h"
#include "scene/fields.h"
#include "scene/particle_softening.h"

namespace sombrero::io {
namespace {

/// Adds the unit attributes. pynbody parses the unit from the description's text.
void describe(const Hdf5Node& dataset, const std::string& unit, double in_cgs,
              const CosmicScaling& scaling = {}) {
  dataset.set_text("VarDescription", "In " + unit);
  dataset.set("CGSConversionFactor", in_cgs);
  dataset.set("aexp-scale-exponent", scaling.a);
  dataset.set("h-scale-exponent", scaling.h);
}

class Hdf5Writer {
 public:
  Hdf5Writer(const Scene& scene, const Snapshot& snapshot, const WriteOptions& options, Notes& notes)
      : scene_(scene),
        snapshot_(snapshot),
        particles_(snapshot.particles),
        options_(options),
        notes_(notes),
        units_(scene, snapshot),
        ids_(particles_, notes),
        carried_(scene, snapshot),
        type_of_(options.stars_together
                     ? [](Component kind) { return gadget_type_of(with_stars_together(kind)); }
                     : gadget_type_of),
        members_(group_particles(particles_.component, kGadgetTypes, type_of_)) {}

  /// `saved_scene` and `saved` go into the saved run's group, and may be in other units than the datasets.
  void write(OutputFile& file, const Scene& saved_scene, const Snapshot& saved) {
    Hdf5Node root = Hdf5Node::create(file);
    write_header(root.add_group("Header"));
    for (int type = 0; type < kGadgetTypes; ++type) {
      if (members_[type].empty()) continue;
      const Hdf5Node group = root.add_group(fmt::format("PartType{}", type));
      write_required(group, type);
      write_columns(group, type);
      carried_.write_datasets(group, members_[type]);
      write_formation_times(group, type);
      write_descriptive(group, type);
    }
    write_saved_run(root, saved_scene, saved, ids_.are_renumbered(), type_of_);
    carried_.write_source(root.at("Sombrero"));
    carried_.add_notes(notes_);
    root.close();
  }

 private:
  [[nodiscard]] double from_input(std::string_view name) const {
    return carried_value(snapshot_, name).value_or(0);
  }

  /// Other programs wrap particles into any box that a header states. So with open boundaries, the input's
  /// box is kept only if the particles have not moved and all lie inside it.
  double box_side() {
    const double side = from_input("BoxSize");
    if (scene_.periodic > 0 || !(side > 0)) return scene_.periodic;
    const auto is_inside = [&](const Vec3& x) { return largest_coordinate(x - side / 2) <= side / 2; };
    if (!carried_.have_moved() && std::ranges::all_of(particles_.position, is_inside)) return side;
    notes_.push_back(
        fmt::format("space is open, so the header's BoxSize is 0, and not the input's {:g}", side));
    return 0;
  }

  void write_header(const Hdf5Node& header) {
    constexpr double kGigayear = 3.15576e16;  // s
    std::array<std::uint32_t, kGadgetTypes> counts{};
    for (int type = 0; type < kGadgetTypes; ++type) counts[type] = members_[type].size();
    header.set("NumPart_ThisFile", counts);
    header.set("NumPart_Total", counts);
    header.set("NumPart_Total_HighWord", std::array<std::uint32_t, kGadgetTypes>{});
    header.set("MassTable", std::array<double, kGadgetTypes>{});
    header.set("NumFilesPerSnapshot", 1);
    const double time = natural_time(scene_, snapshot_.time);
    header.set("Time", time);
    // pynbody reads the time from here. Without it, pynbody uses the age of the universe at the redshift.
    if (!(from_input("Omega0") > 0 &&
          (from_input("OmegaLambda") > 0 || from_input("Redshift") > 0 || carried_.extras().is_comoving)))
      header.set("Time_GYR", time * units_.cgs.length / units_.cgs.velocity / kGigayear);
    header.set("BoxSize", box_side());
    for (const char* name : {"Redshift", "Omega0", "OmegaLambda"}) header.set(name, from_input(name));
    header.set("HubbleParam", from_input("HubbleParam") > 0 ? from_input("HubbleParam") : 1);
    for (const char* flag : kHeaderFlags)
      header.set(flag, static_cast<int>(std::fmin(std::fabs(from_input(flag)), 1e9)));
    header.set("Flag_DoublePrecision", 1);
    header.set("UnitLength_in_cm", units_.cgs.length);
    header.set("UnitMass_in_g", units_.cgs.mass);
    header.set("UnitVelocity_in_cm_per_s", units_.cgs.velocity);
    header.set("GravityConstantInternal", units_.gravity);
    for (const auto& [name, values] : carried_.extras().header) {
      if (values.size() == 1 && !header.has(name)) header.set(name, values[0]);
    }
    carried_.write_header(header);
  }

  template <class ValueOf>
  Hdf5Node add(const Hdf5Node& group, int type, const std::string& name, const ValueOf& value_of) const {
    const std::vector<std::uint32_t>& members = members_[type];
    return group.add_rows(name, members.size(), [&](std::size_t row) { return value_of(members[row]); });
  }

  void describe_energy(const Hdf5Node& dataset, const CosmicScaling& scaling = {}) const {
    describe(dataset, "U_V^2 (energy for each unit of mass)", square(units_.cgs.velocity), scaling);
  }

  void write_required(const Hdf5Node& group, int type) const {
    const CosmicScalings& scalings = carried_.extras().scalings;
    describe(add(group, type, "Coordinates", [&](std::size_t i) { return particles_.position[i]; }), "U_L",
             units_.cgs.length, scalings.position);
    describe(add(group, type, "Velocities", [&](std::size_t i) { return particles_.velocity[i]; }), "U_V",
             units_.cgs.velocity, scalings.velocity);
    describe(
        add(group, type, "Masses", [&](std::size_t i) { return particles_.mass[i] / units_.mass_divisor; }),
        "U_M", units_.cgs.mass, scalings.mass);
    describe(add(group, type, "ParticleIDs", [&](std::size_t i) { return ids_[i]; }), "no unit", 1);
    if (options_.potential.size() != particles_.size()) return;
    const Hdf5Node potential =
        add(group, type, "Potential", [&](std::size_t i) { return options_.potential[i]; });
    describe_energy(potential,
                    {scalings.mass.a - scalings.position.a, scalings.mass.h - scalings.position.h});
    potential.set(kDerivedMark, 1);
  }

  void write_columns(const Hdf5Node& group, int type) const {
    for (const ParticleField& column : particle_fields()) {
      const std::span<const double> values = particles_.optional_column(column.name);
      if (values.empty() ||
          std::ranges::all_of(members_[type], [&](std::size_t i) { return std::isnan(values[i]); }))
        continue;
      const double divisor = std::pow(units_.mass_divisor, column.units.mass);
      const Hdf5Node dataset =
          add(group, type, std::string(column.dataset), [&](std::size_t i) { return values[i] / divisor; });
      if (const CarriedAttributes* attributes = carried_.attributes_of(column.dataset, type)) {
        dataset.add_attributes(*attributes);
      } else {
        describe_column(column.units, dataset);
      }
    }
  }

  void describe_column(const UnitPowers& powers, const Hdf5Node& dataset) const {
    const CosmicScalings& scalings = carried_.extras().scalings;
    if (powers == UnitPowers{.speed = 2}) return describe_energy(dataset, scalings.energy);
    std::string unit;
    double in_cgs = 1;
    CosmicScaling scaling;
    const auto multiply = [&](std::string_view name, int power, double base, const CosmicScaling& of_base) {
      if (power == 0) return;
      unit +=
          fmt::format("{}{}{}", unit.empty() ? "" : " ", name, power == 1 ? "" : fmt::format("^{}", power));
      in_cgs *= std::pow(base, power);
      scaling = {scaling.a + power * of_base.a, scaling.h + power * of_base.h};
    };
    multiply("U_M", powers.mass, units_.cgs.mass, scalings.mass);
    multiply("U_L", powers.length + scene_.axes() * powers.volume, units_.cgs.length, scalings.position);
    multiply("U_V", powers.speed, units_.cgs.velocity, {scalings.energy.a / 2, scalings.energy.h / 2});
    // A time is on the scene's clock, whose unit the header does not state.
    describe(dataset, unit.empty() ? "no unit" : unit, in_cgs, scaling);
  }

  /// Birth times under GADGET's name, in the units of the header's Time.
  void write_formation_times(const Hdf5Node& group, int type) const {
    const std::span<const double> births = particles_.optional_column("birth_time");
    if (!group.find({"BirthTime"}) || group.find({kFormationTime}) || carried_.extras().is_comoving) return;
    const Hdf5Node times =
        add(group, type, kFormationTime, [&](std::size_t i) { return natural_time(scene_, births[i]); });
    describe(times, "U_L U_V^-1", units_.cgs.length / units_.cgs.velocity);
    times.set(kDerivedMark, 1);
  }

  /// Repeats the softenings and labels from /Sombrero in each type's order, for other programs. A dataset of
  /// the same name from the input takes priority.
  void write_descriptive(const Hdf5Node& group, int type) const {
    if (!group.find({"Softening"}) && scene_.softening) {
      const Hdf5Node softening = add(group, type, "Softening", ParticleSoftenings(scene_, particles_));
      describe(softening, "U_L", units_.cgs.length, carried_.extras().scalings.position);
      softening.set(kDerivedMark, 1);
    }
    const auto add_labels = [&](const std::string& name, const auto& column,
                                const std::vector<std::string>& names) {
      if (group.find({name})) return;
      const Hdf5Node labels = add(group, type, name, [&](std::size_t i) { return column[i]; });
      describe(labels, "no unit", 1);
      labels.add_attributes(
          {{.name = "Names", .shape = {names.size()}, .texts = names, .has_variable_length = true}});
      labels.set(kDerivedMark, 1);
    };
    add_labels("Component", particles_.component, {kComponentNames.begin(), kComponentNames.end()});
    add_labels("Galaxy", particles_.galaxy, galaxy_names());
    if (type == 0 && !group.find({"InternalEnergy"}))
      add(group, type, "InternalEnergy", [](std::size_t /*i*/) { return 0.0F; });  // GADGET needs it
  }

  [[nodiscard]] std::vector<std::string> galaxy_names() const {
    std::vector<std::string> names(std::ranges::max(particles_.galaxy) + std::size_t{1});
    for (std::size_t g = 0; g < names.size(); ++g) {
      const bool is_named = g < scene_.galaxies.size() && !scene_.galaxies[g].name.empty();
      names[g] = is_named ? scene_.galaxies[g].name : fmt::format("galaxy {}", g + 1);
    }
    return names;
  }

  const Scene& scene_;
  const Snapshot& snapshot_;
  const Particles& particles_;
  const WriteOptions& options_;
  Notes& notes_;
  StoredUnits units_;
  UniqueIds ids_;
  ExtrasWriter carried_;
  int (*type_of_)(Component);
  std::vector<std::vector<std::uint32_t>> members_;
};

}  // namespace

bool is_own_header_attribute(std::string_view name) {
  constexpr std::array kNames = {"NumPart_ThisFile",
                                 "NumPart_Total",
                                 "NumPart_Total_HighWord",
                                 "MassTable",
                                 "NumFilesPerSnapshot",
                                 "Time",
                                 "Time_GYR",
                                 "BoxSize",
                                 "Redshift",
                                 "Omega0",
                                 "OmegaLambda",
                                 "OmegaBaryon",
                                 "HubbleParam",
                                 "Flag_DoublePrecision",
                                 "UnitLength_in_cm",
                                 "UnitMass_in_g",
                                 "UnitVelocity_in_cm_per_s",
                                 "GravityConstantInternal"};
  const auto is_it = [&](std::string_view other) { return other == name; };
  return std::ranges::any_of(kNames, is_it) || std::ranges::any_of(kHeaderFlags, is_it);
}

void write_hdf5(OutputFile& file, const Scene& scene, const Snapshot& snapshot, const WriteOptions& options,
                Notes& notes) {
  if (!scene.cosmology.expands())
    return Hdf5Writer(scene, snapshot, options, notes).write(file, scene, snapshot);
  const StoredCosmologicalRun stored(FileFormat::hdf5, scene, snapshot);
  std::vector<double> potential(options.potential.begin(), options.potential.end());
  for (double& value : potential) value *= square(stored.factors.speed);
  Hdf5Writer(stored.scene, stored.snapshot, {options.stars_together, potential}, notes)
      .write(file, scene, snapshot);
}

}  // namespace sombrero::io
