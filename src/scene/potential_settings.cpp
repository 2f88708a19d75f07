// The settings of a [[potential]], and the checks of their combinations.

#include <fmt/ranges.h>

#include "scene/analytic_field.h"
#include "scene/setting_section.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

void describe_host_shape(const Section& add, AnalyticPotential& potential) {
  using enum Quantity;
  add("mass", &potential.mass, "Its whole mass; for nfw, 4 pi times the scale density and radius cubed", mass,
      kNotNegative);
  add({"speed", "Rotation speed"}, &potential.speed, "For logarithmic: the flat rotation speed", speed,
      kNotNegative);
  add({"radius", "Scale radius"}, &potential.radius,
      "Scale or core radius; for power-law the cutoff, and for bar the width", length, kNotNegative);
  add({"height", "Scale height"}, &potential.height, "For miyamoto-nagai and bar: the scale height", length,
      kPositive);
  add({"axis_ratio", "Roundness"}, &potential.axis_ratio,
      "A sphere's potential is squeezed along its z axis by this factor", none, {0.5, 2});
  add({"axis_ratio_y", "Roundness along y"}, &potential.axis_ratio_y,
      "The same along its y axis, which makes it triaxial", none, {0.5, 2});
  add({"slope", "Density slope"}, &potential.slope, "For power-law: density falls as radius to this power",
      none, {0, 1.95});
  add({"length", "Half-length"}, &potential.length, "For bar: from the centre to a tip", length, kPositive);
  add({"inclination", "Tilt"}, &potential.inclination, "Tilt of its x-y plane", angle, kAngle);
  add({"node", "Direction of tilt"}, &potential.node, "Direction of the tilt's axis, from x towards y", angle,
      kAngle);
  add("pattern_speed", &potential.pattern_speed, "How fast it turns about its z axis, from x towards y",
      angular_speed);
  add({"angle", "Starting angle"}, &potential.angle,
      "The direction of its x axis at time 0, in its own plane, from the tilt's axis", angle, kAngle);
}

void describe_multipole(const Section& add, AnalyticPotential& potential) {
  add({"path", "File"}, &potential.path, "For multipole: the particle file that it is fitted to");
  add({"order", "Highest degree"}, &potential.order,
      "For multipole: the highest degree of spherical harmonic; 0 makes it a sphere", Quantity::none,
      {0, 64});
  add({"recentre", "Centre it first"}, &potential.recentre,
      "For multipole: put the particles' centre at position, which otherwise shifts the file's coordinates");
  add.when(false)("coefficients", &potential.coefficients,
                  "For multipole: the fit, which a run stores so that it no longer needs the file");
}

void describe_host_history(const Section& add, AnalyticPotential& potential) {
  using enum Quantity;
  add("position", &potential.position, "Its centre", length);
  add("velocity", &potential.velocity, "The velocity of its centre", speed);
  add({"recoil", "Recoils"}, &potential.recoil,
      "The particles and the other hosts pull it. Potentials with one position and velocity move as one "
      "body");
  add.when(potential.moves())("epoch", &potential.epoch,
                              "The time at which it has that position and velocity; auto is the start", time);
  add.when(potential.recoil)("inertia", &potential.inertia,
                             "The mass that recoils; auto is its whole mass, or M200 if that is unbounded",
                             mass, kPositive);
  add("growth_time", &potential.growth_time, "How long it takes to reach its mass; 0 keeps it constant", time,
      kNotNegative);
  const Section growing = add.when(potential.growth_time > 0);
  growing({"growth_start", "Growth starts at"}, &potential.growth_start,
          "The time at which it starts to grow", time);
  growing({"growth_from", "Grows from"}, &potential.growth_from,
          "Its mass until then, over its final mass; above 1, it shrinks", none, {0, 1000});
}

std::vector<Setting> settings_of_shape(AnalyticPotential& potential) {
  std::vector<Setting> settings;
  for (const auto describe : {describe_host_shape, describe_multipole})
    describe({settings, "", Effect::acts_at_once}, potential);
  return settings;
}

void check_keys_of_kind(AnalyticPotential potential, const std::string& key) {
  const std::string_view kind = kPotentialKindNames[static_cast<std::size_t>(potential.kind)];
  AnalyticPotential plain;
  const std::vector<Setting> given = settings_of_shape(potential), defaults = settings_of_shape(plain);
  const std::span<const std::string_view> parameters = parameters_of(potential.kind);
  for (std::size_t i = 0; i < given.size(); ++i) {
    const std::string& name = given[i].key;
    if (!given[i].applies) continue;
    const bool is_parameter = std::ranges::count(parameters, name) > 0;
    if (!is_parameter && text_of(given[i]) != text_of(defaults[i])) {
      throw InputError("{}.{} means nothing to the kind {}, whose shape takes {}", key, name, kind,
                       fmt::join(parameters, ", "));
    }
    const bool may_be_zero =
        potential.kind == PotentialKind::miyamoto_nagai || potential.kind == PotentialKind::bar;
    if (is_parameter && (name == "mass" || name == "speed" || (name == "radius" && !may_be_zero)) &&
        text_of(given[i]) == "0")
      throw InputError("{}.{} must be above 0 for the kind {}", key, name, kind);
  }
}

void check_host_history(const AnalyticPotential& potential, const std::string& key, const Scene& scene) {
  if (potential.growth_time == 0 && (potential.growth_start != 0 || potential.growth_from != 0))
    throw InputError("{0}.growth_start and growth_from need a {0}.growth_time above 0", key);
  if (!potential.recoil) return;
  if (!(scene.gravity() > 0) || scene.power != 2)
    throw InputError("{}.recoil needs Newton's gravity; set G to auto and power to 2", key);
  if (potential.inertia) return;
  if (potential.growth_time > 0)
    throw InputError("{0} grows, and a host that recoils has a constant inertia; give {0}.inertia", key);
  if (has_unbounded_mass(potential.kind) && !scene.has_virial_radii()) {
    throw InputError(
        "{0} has no finite mass, nor an M200 in n-body units; to let it recoil, give {0}.inertia", key);
  }
}

}  // namespace

void describe_potential(const Section& add, AnalyticPotential& potential) {
  add("kind", choice(potential.kind, kPotentialKindNames), "The formula of a smooth field");
  describe_host_shape(add, potential);
  describe_multipole(add, potential);
  describe_host_history(add, potential);
}

std::vector<std::string> keys_of_shapes() {
  AnalyticPotential plain;
  std::vector<std::string> keys;
  for (const Setting& setting : settings_of_shape(plain)) keys.push_back(setting.key);
  return keys;
}

void check_potential(const AnalyticPotential& potential, const std::string& key, const Scene& scene) {
  if (scene.periodic > 0)
    throw InputError("{} does not repeat, so it cannot be in a periodic box; set periodic to 0", key);
  if (potential.kind == PotentialKind::mw2014 && scene.units == UnitSystem::n_body)
    throw InputError("{}.kind = mw2014 is in kpc and km/s; set units to galactic or gadget", key);
  if (potential.kind == PotentialKind::multipole && potential.path.empty() && potential.coefficients.empty())
    throw InputError("{}.path is empty; name the particle file that the multipole is fitted to", key);
  if (scene.dimensions == 2 && potential.kind == PotentialKind::multipole)
    throw InputError("{}.kind = multipole needs dimensions = 3", key);
  if (scene.dimensions == 2 && potential.inclination != 0)
    throw InputError("{}.inclination would pull particles out of the plane; set dimensions to 3", key);
  check_keys_of_kind(potential, key);
  check_host_history(potential, key, scene);
}

}  // namespace sombrero
