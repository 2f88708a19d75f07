#include "modules/mass_loss/mass_loss.h"
#include "scene/individual_stars.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/snapshot.h"

namespace sombrero::modules::mass_loss {
namespace {

void describe(const Section& add, Scene& scene) {
  add({"mass_loss", "Stellar mass loss"}, &scene.mass_loss,
      "Individual stars become white dwarfs, neutron stars and black holes as they age; auto is true for a "
      "cluster with Kroupa's masses, in galactic or gadget units");
}

void check(const Scene& scene) {
  const auto refuse_if = [](bool holds, std::string_view what, std::string_view fix) {
    if (holds) throw InputError("mass_loss cannot run {}; {}, or set mass_loss to false", what, fix);
  };
  refuse_if(scene.units == UnitSystem::n_body, "in n-body units, which have no ages",
            "set units to galactic or gadget");
  refuse_if(scene.device == Device::gpu, "on the GPU", "set device to cpu");
  refuse_if(scene.backwards, "backwards, since a star's death cannot be undone", "set backwards to false");
  refuse_if(scene.periodic > 0, "in a periodic box", "set periodic to 0");
  refuse_if(scene.dimensions != 3, "in 2D", "set dimensions to 3");
  refuse_if(scene.power != 2, "with another power than Newton's", "set power to 2");
  refuse_if(scene.gas.model == GasModel::galactic, "with galactic gas, whose stars are whole populations",
            "choose another gas.model");
  refuse_if(std::get<bool>(scene.parameters.at("gas.ageing")),
            "with gas.ageing, whose stars are whole populations", "set gas.ageing to false");
}

void prepare(Scene& scene, Snapshot& start) {
  if (scene.mass_loss || !IndividualStars(start.particles, scene.units).has_single_stars()) return;
  scene.mass_loss = true;
  check(scene);
}

}  // namespace

ModuleDeclaration declaration() {
  return {.is_on = [](const Scene& scene) { return scene.mass_loss == true; },
          .describe = describe,
          .parameters = {&kSupernovaKick, 1},
          .check = check,
          .prepare = prepare};
}

}  // namespace sombrero::modules::mass_loss
