#include "modules/sph/gas_model.h"
#include "scene/module_declaration.h"

namespace sombrero::modules::star_formation {

ModuleDeclaration declaration() {
  const auto describe = [](const Section& all, Scene& scene) {
    const Section add = all.inside("gas").when(scene.gas.model == GasModel::galactic);
    add({"threshold", "Threshold (H/cm³)"}, &scene.gas.threshold,
        "Stars form above this many hydrogen atoms in a cubic centimetre", Quantity::none, {0, 1e9});
    add({"efficiency", "Star efficiency"}, &scene.gas.efficiency,
        "The part of such gas that turns into stars in a free-fall time", Quantity::none, {0, 1});
  };
  const auto check = [](const Scene& scene) {
    const auto softening = [&](Component kind) { return scene.softenings[static_cast<std::size_t>(kind)]; };
    gas::refuse_if(scene.power != 2, scene, "with another power than Newton's", "set power to 2");
    gas::refuse_if(softening(Component::gas) != softening(Component::star), scene,
                   "with two softenings for gas and the stars that it turns into",
                   "set softenings.gas and softenings.star alike");
  };
  return {.is_on = [](const Scene& scene) { return scene.gas.model == GasModel::galactic; },
          .describe = describe,
          .check = check};
}

}  // namespace sombrero::modules::star_formation
