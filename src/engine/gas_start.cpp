#include "engine/gas_start.h"

#include "modules/sph/gas_model.h"
#include "scene/combinations.h"

namespace sombrero {

void prepare_gas(Source& source, Snapshot& start) {
  Scene& scene = source.scene;
  const auto named = [&](std::string_view text) { return fmt::format("{}: {}", source.name, text); };
  if (gas::resolve_model(scene, start)) {
    source.notes.push_back(
        named(fmt::format("its gas is adiabatic, with gamma = {:.4g}; gas.model = off makes it collisionless",
                          scene.gas.gamma)));
  } else if (scene.gas.model == GasModel::automatic && gas::has_gas(start.particles)) {
    source.notes.push_back(named(
        "its gas has no thermal energy, and so no pressure; gas.sound_speed or gas.model gives it one"));
  }
  if (!scene.gas.flows()) return;
  try {
    require_compatible(scene, !start.halos.empty());
    if (const std::optional<std::string> warning = gas::complete_energies(scene, start))
      source.warnings.push_back(named(*warning));
  } catch (const InputError& error) {
    throw InputError("{}", named(error.what()));
  }
}

}  // namespace sombrero
