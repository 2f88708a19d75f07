#include "scene/module_declaration.h"
#include "scene/sprayed_streams.h"
#include "sombrero/core/errors.h"

namespace sombrero::modules::spray {
namespace {

void check(const Scene& scene) {
  for (std::size_t g = 0; g < scene.galaxies.size(); ++g) {
    if (!is_sprayed(scene.galaxies[g])) continue;
    const auto refuse_if = [&](bool holds, std::string_view what, std::string_view fix) {
      if (holds)
        throw InputError("galaxy.{}.stream.model = spray cannot run {}; {}, or use live", g + 1, what, fix);
    };
    refuse_if(scene.device == Device::gpu, "on the GPU", "set device to cpu");
    refuse_if(scene.dimensions != 3, "in 2D", "set dimensions to 3");
    refuse_if(scene.power != 2, "with another power than Newton's", "set power to 2");
    refuse_if(scene.gravity() == 0, "with G = 0", "set G to auto");
    refuse_if(scene.periodic > 0, "in a periodic box", "set periodic to 0");
  }
}

}  // namespace

ModuleDeclaration declaration() { return {.is_on = has_spray, .check = check, .fields = {&kReleaseTime, 1}}; }

}  // namespace sombrero::modules::spray
