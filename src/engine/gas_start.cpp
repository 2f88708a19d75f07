#include "engine/gas_start.h"

#include "io/losses.h"
#include "physics/gas/gas_columns.h"

namespace sombrero {

void drop_note_on_collisionless_gas(Source& source) {
  std::erase_if(source.notes,
                [](const std::string& note) { return note.ends_with(io::kGasIsCollisionless); });
}

void prepare_gas(Source& source, Snapshot& start) {
  if (!source.scene.gas.flows()) return;
  drop_note_on_collisionless_gas(source);
  if (io::carried_value(start, "Flag_Entropy_ICs").value_or(0) != 0)
    throw InputError("{}: its gas has entropies in place of thermal energies, which gas.model needs",
                     source.name);
  try {
    if (std::optional<std::string> warning = gas::complete_energies(source.scene, start.particles))
      source.warnings.push_back(fmt::format("{}: {}", source.name, *warning));
  } catch (const InputError& error) {
    throw InputError("{}: {}", source.name, error.what());
  }
}

}  // namespace sombrero
