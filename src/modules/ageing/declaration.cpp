#include "modules/ageing/ageing.h"
#include "particles/columns.h"
#include "sombrero/core/snapshot.h"

namespace sombrero::modules::ageing {
namespace {

bool is_on(const Scene& scene) { return value_of<bool>(kAgeing, scene); }

void check(const Scene& scene) {
  if (scene.units == UnitSystem::n_body)
    throw InputError(
        "gas.ageing cannot run in n-body units, which have no ages; set units to galactic or gadget");
}

void prepare(Scene& scene, Snapshot& start) {
  if (!is_on(scene)) return;
  if (!scene.gas.flows())
    throw InputError(
        "gas.ageing needs gas that flows, to take the mass; set gas.model, or gas.ageing to false");
  Particles& particles = start.particles;
  const std::span<const double> births = particles.optional_column("birth_time");
  std::vector<double>& metallicities = make_optional_column(particles, "metallicity");
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.component[i] != Component::gas && (births.empty() || !is_ageing(particles, births, i)))
      continue;
    if (std::isnan(metallicities[i])) metallicities[i] = value_of<double>(kMetallicity, scene);
    if (metallicities[i] < 0 || metallicities[i] > 1)
      throw InputError(
          "the particle with id {} has a metallicity of {:g}; gas.ageing needs a mass fraction, from 0 to 1",
          particles.id[i], metallicities[i]);
  }
}

}  // namespace

ModuleDeclaration declaration() {
  static constexpr std::array kParameters = {kAgeing, kYield, kMetallicity};
  return {.is_on = is_on,
          .parameters = kParameters,
          .check = check,
          .prepare = prepare,
          .fields = {&kInitialMass, 1}};
}

}  // namespace sombrero::modules::ageing
