#include "io/table/table_units.h"

#include <algorithm>
#include <cmath>

#include "io/particle_checks.h"
#include "particles/columns.h"
#include "particles/file_extras.h"
#include "platform/text.h"
#include "scene/fields.h"
#include "scene/gas_scale.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

/// The unit of the masses, the positions or the velocities.
struct QuantityUnit {
  std::string text;  // empty if none is stated
  std::optional<NamedUnit> unit;
};

std::string describe_duration(double seconds) {
  const double years = seconds / kYearInSeconds;
  if (years >= 1e5) return fmt::format("{:.4g} Myr", years / 1e6);
  if (years >= 0.99) return fmt::format("{:.4g} yr", years);
  return seconds >= 86400 ? fmt::format("{:.4g} d", seconds / 86400) : fmt::format("{:.4g} s", seconds);
}

double gravity_in(const CgsUnits& units) {
  return units_of(UnitSystem::galactic).gravitational_constant * (units.mass / kSolarMassInGrams) /
         (units.length / kKiloparsecInCm) / square(units.velocity / 1e5);
}

class ColumnUnits {
 public:
  ColumnUnits(const TableColumns& columns, std::string_view source, ParticleFile& file)
      : columns_(columns), source_(source), file_(file) {}

  void apply(std::size_t line_on_units) {
    Particles& particles = file_.snapshot.particles;
    if (columns_.has(TableColumns::kMass)) mass_ = unit_of(TableColumns::kMass);
    length_ = common_unit(TableColumns::kX, particles.position);
    velocity_ = common_unit(TableColumns::kVx, particles.velocity);
    const bool is_astronomical = length_.unit && length_.unit->cgs > 1e13;
    // If the particles are at rest, any unit of velocity will do.
    if (!columns_.has(TableColumns::kVx) && length_.unit) {
      velocity_ = is_astronomical ? QuantityUnit{"km/s", NamedUnit{1e5}}
                                  : QuantityUnit{length_.text + "/s", NamedUnit{length_.unit->cgs}};
    }
    if (!columns_.has(TableColumns::kMass)) give_equal_masses(is_astronomical);

    if (mass_.unit && length_.unit && velocity_.unit && mass_.unit->over_h == length_.unit->over_h) {
      use({length_.unit->cgs, mass_.unit->cgs, velocity_.unit->cgs});
    } else if ((mass_.unit || length_.unit || velocity_.unit) && !states_gravity()) {
      own_extras(file_.snapshot).partial_units = described();
    } else if (!mass_.text.empty() || !length_.text.empty() || !velocity_.text.empty()) {
      say(file_.notes, fmt::format("its units do not fix G ({}), so {}", described(),
                                   states_gravity() ? "the G that it states is taken" : kNBodyUnits));
    } else if (!states_gravity()) {
      say(file_.notes,
          line_on_units == 0
              ? fmt::format("it states no units, so {}", kNBodyUnits)
              : fmt::format(
                    "line {} speaks of units, but they are read only beside the columns' names, as in "
                    "x_kpc, so {}",
                    line_on_units, kNBodyUnits));
    }
  }

 private:
  static constexpr std::string_view kNBodyUnits = "N-body units are assumed, with G = 1 unless --G gives it";

  void say(Notes& notes, std::string_view text) const {
    notes.push_back(fmt::format("{}: {}", source_, text));
  }
  [[nodiscard]] bool states_gravity() const {
    return file_.scene.gravitational_constant || file_.scene.units != UnitSystem::n_body;
  }

  [[nodiscard]] QuantityUnit unit_of(TableColumns::Field field) const {
    const std::string& text = columns_.name(field).unit;
    const std::optional<Dimension> dimension = TableColumns::dimension_of(field);
    if (!dimension || names_no_unit(text)) return {};
    return {cut_short(text, 40), unit_named(text, *dimension)};
  }

  /// The first unit that the three axes state. The other axes are converted to it.
  QuantityUnit common_unit(TableColumns::Field first, std::vector<Vec3>& vectors) {
    QuantityUnit common;
    for (int axis = 0; axis < 3; ++axis) {
      const auto field = static_cast<TableColumns::Field>(first + axis);
      const QuantityUnit axis_unit = columns_.has(field) ? unit_of(field) : QuantityUnit();
      if (common.text.empty()) common = axis_unit;
      if (axis_unit.text.empty() || axis_unit.text == common.text ||
          (axis_unit.unit && axis_unit.unit == common.unit))
        continue;
      const std::string_view name = TableColumns::kNames[field];
      if (!axis_unit.unit || !common.unit || axis_unit.unit->over_h != common.unit->over_h) {
        throw InputError(
            "{}: {} is in '{}' and another axis in '{}'; give them one unit, in the header or in "
            "--columns",
            source_, name, axis_unit.text, common.text);
      }
      for (Vec3& vector : vectors) vector[axis] *= axis_unit.unit->cgs / common.unit->cgs;
      check_values(file_.snapshot.particles, {0, vectors.size()}, source_);
      say(file_.notes, fmt::format("{} is converted from {} to {}", name, axis_unit.text, common.text));
    }
    return common;
  }

  /// Stars in a catalogue have about one solar mass each. In N-body units, the total mass is 1.
  void give_equal_masses(bool is_astronomical) {
    std::vector<double>& masses = file_.snapshot.particles.mass;
    const bool are_suns = is_astronomical && velocity_.unit && !states_gravity();
    std::ranges::fill(masses, are_suns ? 1 : 1 / static_cast<double>(masses.size()));
    if (are_suns) mass_ = {"Msun", NamedUnit{kSolarMassInGrams}};
    say(file_.notes, fmt::format("there is no mass column, so the particles have equal masses, {}",
                                 are_suns ? "of 1 Msun each" : "which sum to 1"));
  }

  [[nodiscard]] std::string described() const {
    const auto words = [](std::string_view name, const QuantityUnit& quantity) {
      if (quantity.text.empty()) return fmt::format("{} in no stated unit", name);
      return fmt::format("{} in {}{}", name, quantity.unit ? "" : "the unknown unit ", quantity.text);
    };
    return fmt::format("{}, {}, {}", words("mass", mass_), words("length", length_),
                       words("speed", velocity_));
  }

  void use(const CgsUnits& units) {
    const double gravity = gravity_in(units);
    if (!(gravity > 1 / kLargestValue && is_usable(gravity)))
      throw InputError("{}: with {}, G would be {:g}", source_, described(), gravity);
    if (!states_gravity()) {
      file_.scene.gravitational_constant = gravity;
      say(file_.notes, fmt::format("with {}, G is {:.6g} and the unit of time is {}{}", described(), gravity,
                                   describe_duration(units.length / units.velocity),
                                   length_.unit && length_.unit->over_h ? "/h" : ""));
    } else if (std::abs(file_.scene.gravity() / gravity - 1) > 0.01) {
      return say(file_.warnings,
                 fmt::format("with {}, G would be {:.6g}, but the {:g} that it states is taken", described(),
                             gravity, file_.scene.gravity()));
    }
    if (file_.scene.units == UnitSystem::n_body) file_.snapshot.stated_units = units;
    if (length_.unit && length_.unit->over_h) own_extras(file_.snapshot).is_over_unknown_h = true;
  }

  const TableColumns& columns_;
  std::string_view source_;
  ParticleFile& file_;
  QuantityUnit mass_, length_, velocity_;
};

}  // namespace

void apply_column_units(const TableColumns& columns, std::string_view source, std::size_t line_on_units,
                        ParticleFile& file) {
  ColumnUnits(columns, source, file).apply(line_on_units);
}

bool convert_column(std::string_view name, std::string_view unit, ParticleFile& file) {
  const bool is_physical = file.scene.units != UnitSystem::n_body;
  if (!is_physical && !file.snapshot.stated_units) return false;
  const CgsUnits table_units = file.snapshot.stated_units.value_or(
      CgsUnits{kKiloparsecInCm, kSolarMassInGrams * solar_masses_in_unit(file.scene.units), 1e5});
  const ParticleField& field = *find_field(name);
  const auto cgs_of = [&](Dimension dimension) {
    return unit_named(unit, dimension).value_or(NamedUnit{0}).cgs;
  };
  double factor = 0;
  if (field.units == UnitPowers{.length = 1}) factor = cgs_of(Dimension::length) / table_units.length;
  if (field.units == UnitPowers{.mass = 1}) factor = cgs_of(Dimension::mass) / table_units.mass;
  if (field.units == UnitPowers{.speed = 2}) {
    // Without its exponents, as in km^2/s^2, it is a speed.
    std::string word = normalised_name(unit);
    std::erase(word, '2');
    const double speed = unit_named(word, Dimension::velocity).value_or(NamedUnit{0}).cgs;
    factor = (word.starts_with("ergg") ? 1 : (word.starts_with("jkg") ? 1e4 : square(speed))) /
             square(table_units.velocity);
  }
  if (factor > 0) scale_optional_column(file.snapshot.particles, name, factor);
  return factor > 0;
}

}  // namespace sombrero::io
