#include <map>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/common.h"
#include "scene/expansion.h"
#include "stepping/stepper.h"

namespace sombrero::cli {

void info(const Options& options, Json& json, std::string& text) {
  Source input = open_scene(options);
  const Snapshot start = start_and_tell(input);
  const Scene& scene = input.scene;
  const Particles& particles = start.particles;
  const Units units = units_of(scene.units);
  const std::string_view system = kUnitSystemNames[static_cast<std::size_t>(scene.units)];
  const Totals totals = totals_of(particles);
  const Vec3& centre = totals.centre_of_mass;
  const std::string_view stepping = stepper_for(scene, Device::cpu).name;
  double rigid_mass = 0;
  for (const RigidHalo& halo : start.halos) rigid_mass += halo.is_potential() ? 0 : halo.mass;

  json = {{"particles", particles.size()},
          {"total_mass", totals.mass},
          {"centre_of_mass", {centre.x, centre.y, centre.z}},
          {"kinetic_energy", totals.kinetic_energy},
          {"G", scene.gravity()},
          {"units", system},
          {"dimensions", scene.dimensions},
          {"time", start.time},
          {"softening", *scene.softening},
          {"dt", *scene.dt},
          {"stepping", stepping},
          {"rigid_halo_mass", rigid_mass}};
  const auto row = [&](std::string_view label, const std::string& value, std::string_view unit = "") {
    text += labelled_line(label, 17, value, unit);
  };
  const auto number = [](double value) { return fmt::format("{:.7g}", value); };
  row("particles", fmt::format("{} in {}D", particles.size(), scene.dimensions));

  std::map<Component, std::pair<std::size_t, double>> parts;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    auto& [count, mass] = parts[particles.component[i]];
    ++count;
    mass += particles.mass[i];
  }
  for (const auto& [component, part] : parts) {
    json["components"][std::string(name_of(component))] = {{"particles", part.first}, {"mass", part.second}};
    row(fmt::format("  {}", name_of(component)), fmt::format("{}, of mass {:.4g}", part.first, part.second),
        units.mass);
  }
  row("total mass", number(totals.mass), units.mass);
  if (rigid_mass > 0) row("rigid halo mass", number(rigid_mass), units.mass);
  row("centre of mass", fmt::format("{:.7g}, {:.7g}, {:.7g}", centre.x, centre.y, centre.z), units.length);
  row("kinetic energy", number(totals.kinetic_energy), analysis::kEnergyUnit.label(units));
  row("units", std::string(system));
  row("G", number(scene.gravity()));
  row("time", number(start.time), units.time);
  if (const Cosmology& cosmology = scene.cosmology; cosmology.expands()) {
    json["redshift"] = redshift_at(start.scale_factor);
    json["cosmology"] = {{"omega_matter", cosmology.omega_matter},
                         {"omega_lambda", cosmology.lambda()},
                         {"hubble_rate", hubble_rate_of(scene)},
                         {"box", scene.periodic}};
    if (cosmology.hubble) json["cosmology"]["hubble"] = *cosmology.hubble;
    row("redshift", number(redshift_at(start.scale_factor)));
    row("cosmology",
        fmt::format("omega_matter {:g}, omega_lambda {:g}{}", cosmology.omega_matter, cosmology.lambda(),
                    cosmology.hubble ? fmt::format(", h {:g}", *cosmology.hubble) : ""));
    row("comoving box", number(scene.periodic), units.length);
  }
  row("softening", number(*scene.softening), units.length);
  row("dt", number(*scene.dt), units.time);
  row("stepping", std::string(stepping));
}

}  // namespace sombrero::cli
