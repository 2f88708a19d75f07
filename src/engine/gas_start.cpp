#include "engine/gas_start.h"

#include "io/binary_extras.h"
#include "physics/gas/gas_columns.h"
#include "scene/combinations.h"

namespace sombrero {
namespace {

bool has_gas(const Particles& particles) {
  return std::ranges::find(particles.component, Component::gas) != particles.component.end();
}

bool has_gas_with_energy(const Particles& particles) {
  const std::span<const double> energies = particles.optional_column("u");
  for (std::size_t i = 0; i < energies.size(); ++i) {
    if (particles.component[i] == Component::gas && !std::isnan(energies[i])) return true;
  }
  return false;
}

bool has_entropies_as_energies(const Snapshot& start) {
  return io::carried_value(start, "Flag_Entropy_ICs").value_or(0) != 0;
}

bool carries_for_gas(const Snapshot& start, std::string_view name) {
  return start.extras && std::ranges::any_of(start.extras->datasets, [&](const CarriedDataset& dataset) {
           return dataset.part_type == 0 && dataset.name.starts_with(name);
         });
}

}  // namespace

bool settle_gas_model(Scene& scene, const Snapshot& start) {
  if (scene.gas.model != GasModel::automatic || has_entropies_as_energies(start)) return false;
  if (!(scene.gas.sound_speed ? has_gas(start.particles) : has_gas_with_energy(start.particles)))
    return false;
  scene.gas.model = GasModel::adiabatic;
  return true;
}

void require_known_energies(const Scene& scene, const Snapshot& start) {
  if (scene.gas.model != GasModel::automatic || !has_gas(start.particles)) return;
  if (has_entropies_as_energies(start) || carries_for_gas(start, "Entrop")) {
    throw InputError(
        "the gas has entropies in place of the thermal energies that its pressure needs; set gas.model to "
        "off to run it as collisionless");
  }
  if (carries_for_gas(start, "Temperature")) {
    throw InputError(
        "the gas has temperatures, but its file does not relate them to thermal energies. For TIPSY, give "
        "dKpcUnit and dMsolUnit, or dGasConst, in NAME.param beside it. Otherwise set gas.sound_speed, or "
        "set gas.model to off to run it as collisionless");
  }
}

void prepare_gas(Source& source, Snapshot& start) {
  Scene& scene = source.scene;
  const auto named = [&](std::string_view text) { return fmt::format("{}: {}", source.name, text); };
  if (settle_gas_model(scene, start)) {
    source.notes.push_back(
        named(fmt::format("its gas is adiabatic, with gamma = {:.4g}; gas.model = off makes it collisionless",
                          scene.gas.gamma)));
  } else if (scene.gas.model == GasModel::automatic && has_gas(start.particles)) {
    source.notes.push_back(named(
        "its gas has no thermal energy, and so no pressure; gas.sound_speed or gas.model gives it one"));
  }
  if (!scene.gas.flows()) return;
  try {
    if (has_entropies_as_energies(start))
      throw InputError("its gas has entropies in place of thermal energies, which gas.model needs");
    require_compatible(scene, !start.halos.empty());
    if (const std::optional<std::string> warning = gas::complete_energies(scene, start.particles))
      source.warnings.push_back(named(*warning));
  } catch (const InputError& error) {
    throw InputError("{}", named(error.what()));
  }
}

}  // namespace sombrero
