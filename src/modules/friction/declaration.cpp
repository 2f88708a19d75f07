#include "scene/module_declaration.h"

namespace sombrero::modules::friction {

ModuleDeclaration declaration() {
  const auto describe = [](const Section& add, Scene& scene) {
    add({"friction", "Dynamical friction"}, &scene.friction,
        "Chandrasekhar's drag in rigid halos and potentials: auto acts on galaxies, and true also on black "
        "holes and heavy bodies");
    add.when(scene.friction != false)(
        {"coulomb_logarithm", "Coulomb logarithm"}, &scene.coulomb_logarithm,
        "The strength of that friction; auto is ln(1 + the host's mass within the orbit / the body's)",
        Quantity::none, {0, 100});
  };
  const auto check = [](const Scene& scene) {
    if (scene.friction == true && (scene.dimensions != 3 || scene.power != 2 || scene.periodic > 0))
      throw InputError(
          "friction needs dimensions = 3, power = 2 and periodic = 0, for which its formula holds");
  };
  return {.is_on = [](const Scene& scene) { return scene.friction != false; },
          .describe = describe,
          .check = check};
}

}  // namespace sombrero::modules::friction
