#include "modules/sph/gas_model.h"
#include "scene/module_declaration.h"

namespace sombrero::modules::cooling {

ModuleDeclaration declaration() {
  const auto check = [](const Scene& scene) {
    gas::refuse_if(scene.units == UnitSystem::n_body, scene, "in n-body units, which have no temperatures",
                   "set units to galactic or gadget, or use adiabatic or isothermal");
  };
  return {.is_on = [](const Scene& scene) { return scene.gas.model == GasModel::galactic; }, .check = check};
}

}  // namespace sombrero::modules::cooling
