#include "modules/sph/gas_array.h"
#include "modules/sph/gas_model.h"
#include "particles/columns.h"
#include "particles/file_extras.h"
#include "scene/combinations.h"
#include "scene/gas_scale.h"
#include "scene/module_declaration.h"

namespace sombrero::gas {
namespace {

bool has_gas_with_energy(const Particles& particles) {
  const std::span<const double> energies = particles.optional_column("u");
  for (std::size_t i = 0; i < energies.size(); ++i) {
    if (particles.component[i] == Component::gas && !std::isnan(energies[i])) return true;
  }
  return false;
}

bool has_entropies_as_energies(const Snapshot& start) {
  return carried_value(start, "Flag_Entropy_ICs").value_or(0) != 0;
}

bool has_gas_dataset(const Snapshot& start, std::string_view name) {
  return start.extras && std::ranges::any_of(start.extras->datasets, [&](const CarriedDataset& dataset) {
           return dataset.part_type == 0 && dataset.name.starts_with(name);
         });
}

void describe_sph(const Section& all, Scene& scene) {
  using enum Quantity;
  Gas& gas = scene.gas;
  const Section add = all.inside("gas"), flowing = add.when(gas.flows());
  add("model", choice(gas.model, kGasModelNames),
      "Gives gas pressure; galactic also cools it, forms stars and explodes them. With off it is "
      "collisionless; auto is adiabatic for gas that has a thermal energy");
  flowing({"gamma", "Adiabatic index"}, &gas.gamma,
          "Pressure is (gamma - 1) times the density and the thermal energy u", none, {1.001, 3});
  flowing({"temperature", "Temperature (K)"}, &gas.temperature,
          "In kelvins: that of gas that comes with no energy, and the least that galactic gas cools to", none,
          {10, 1e9});
  flowing("sound_speed", &gas.sound_speed,
          "In place of that temperature: the root of pressure over density. All isothermal gas takes it",
          speed, kPositive);
  flowing({"courant", "Courant factor"}, &gas.courant,
          "The part of a particle's reach that sound may cross in its step", none, {0.001, 0.4});
  add.when(gas.model == GasModel::galactic)({"thickness", "Thickness in 2D"}, &gas.thickness,
                                            "In 2D, the depth that gives galactic gas its density", length,
                                            kPositive);
}

void check_sph(const Scene& scene) {
  refuse_if(!scene.uses_leapfrog(), scene, fmt::format("with the integrator {}", name_of(scene.integrator)),
            "use leapfrog, or set gas.model to off");
  refuse_if(scene.backwards, scene, "backwards, since shocks cannot be undone",
            "set backwards to false, or gas.model to off");
}

void prepare_sph(Scene& scene, Snapshot& start) {
  if (resolve_model(scene, start)) require_compatible(scene, !start.halos.empty());
  require_known_energies(scene, start);
  complete_energies(scene, start);
}

}  // namespace

bool has_gas(const Particles& particles) {
  return std::ranges::find(particles.component, Component::gas) != particles.component.end();
}

bool resolve_model(Scene& scene, const Snapshot& start) {
  if (scene.gas.model != GasModel::automatic || has_entropies_as_energies(start)) return false;
  if (!(scene.gas.sound_speed ? has_gas(start.particles) : has_gas_with_energy(start.particles)))
    return false;
  scene.gas.model = GasModel::adiabatic;
  return true;
}

void require_known_energies(const Scene& scene, const Snapshot& start) {
  if (scene.gas.model != GasModel::automatic || !has_gas(start.particles)) return;
  if (has_entropies_as_energies(start) || has_gas_dataset(start, "Entrop")) {
    throw InputError(
        "the gas has entropies in place of the thermal energies that its pressure needs; set gas.model to "
        "off to run it as collisionless");
  }
  if (has_gas_dataset(start, "Temperature")) {
    throw InputError(
        "the gas has temperatures, but its file does not relate them to thermal energies. For TIPSY, give "
        "dKpcUnit and dMsolUnit, or dGasConst, in NAME.param beside it. Otherwise set gas.sound_speed, or "
        "set gas.model to off to run it as collisionless");
  }
}

std::optional<std::string> complete_energies(const Scene& scene, Snapshot& start) {
  Particles& particles = start.particles;
  if (!scene.gas.flows()) return std::nullopt;
  if (has_entropies_as_energies(start))
    throw InputError("its gas has entropies in place of thermal energies, which gas.model needs");
  if (!has_gas(particles)) return std::nullopt;
  const std::optional<double> usual = default_thermal_energy(scene);
  const bool is_imposed = scene.gas.model == GasModel::isothermal && scene.gas.sound_speed;
  std::vector<double>& energies = make_optional_column(particles, "u");
  std::size_t missing = 0;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.component[i] != Component::gas) continue;
    if (!(particles.mass[i] > 0))
      throw InputError(
          "the gas particle with id {} has no mass, and so no density; remove it, or make it a tracer",
          particles.id[i]);
    if (!is_imposed && (energies[i] < 0 || std::isinf(energies[i])))
      throw InputError(
          "the gas particle with id {} has a thermal energy u of {:g}; it must be finite and not negative",
          particles.id[i], energies[i]);
    if (!is_imposed && !std::isnan(energies[i])) continue;
    if (!usual)
      throw InputError(
          "the gas particle with id {} has no thermal energy; give it in a column u, or set gas.sound_speed",
          particles.id[i]);
    energies[i] = *usual;
    ++missing;
  }
  if (missing == 0 || scene.gas.sound_speed) return std::nullopt;
  return fmt::format("{} gas particles have no thermal energy u, so they start at gas.temperature, {:g} K",
                     missing, scene.gas.temperature);
}

void refuse_if(bool condition, const Scene& scene, std::string_view what, std::string_view fix) {
  if (condition)
    throw InputError("gas.model = {} cannot run {}; {}",
                     kGasModelNames[static_cast<std::size_t>(scene.gas.model)], what, fix);
}

}  // namespace sombrero::gas

namespace sombrero::modules::sph {

ModuleDeclaration declaration() {
  static constexpr std::array<const ArrayLayout*, 1> kArrays = {&gas::kGas};
  return {.is_on = [](const Scene& scene) { return scene.gas.flows(); },
          .describe = gas::describe_sph,
          .check = gas::check_sph,
          .prepare = gas::prepare_sph,
          .arrays = kArrays,
          .adds_forces = true,
          .advice = "Gas needs individual stepping, a shorter dt, or a lower gas.courant"};
}

}  // namespace sombrero::modules::sph
