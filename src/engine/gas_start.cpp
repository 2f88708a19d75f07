#include "engine/gas_start.h"

#include "io/losses.h"
#include "physics/gas/gas_columns.h"

namespace sombrero {
namespace {

bool speaks_of_collisionless_gas(const std::string& note) { return note.ends_with(io::kGasIsCollisionless); }

}  // namespace

void drop_note_on_collisionless_gas(Source& source) {
  std::erase_if(source.notes, speaks_of_collisionless_gas);
}

void prepare_gas(Source& source, Snapshot& start) {
  if (!source.scene.gas.flows()) {
    const bool is_said = std::ranges::any_of(source.notes, speaks_of_collisionless_gas);
    if (!is_said &&
        std::ranges::any_of(source.scene.galaxies, [](const Galaxy& galaxy) { return galaxy.gas.mass > 0; }))
      source.notes.push_back(
          fmt::format("{}: its gas particles are {}", source.name, io::kGasIsCollisionless));
    return;
  }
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
