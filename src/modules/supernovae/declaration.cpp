#include "scene/module_declaration.h"

namespace sombrero::modules::supernovae {

ModuleDeclaration declaration() {
  const auto describe = [](const Section& add, Scene& scene) {
    add.when(scene.gas.model == GasModel::galactic)(
        {"gas.feedback", "Supernova strength"}, &scene.gas.feedback,
        "Scales the push of supernovae, of which there is one for 91 solar masses", Quantity::none, {0, 10});
  };
  return {
      .is_on =
          [](const Scene& scene) { return scene.gas.model == GasModel::galactic && scene.gas.feedback > 0; },
      .describe = describe};
}

}  // namespace sombrero::modules::supernovae
