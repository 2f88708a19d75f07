#include "studio/mock_view.h"

#include "scene/gas_scale.h"
#include "studio/sky_frame.h"
#include "studio/star_ages.h"

namespace sombrero::studio {

MockObservation observe_view(Simulation& simulation, const View& view, const render::Stage& stage,
                             const Telescope& telescope, const Say& say) {
  Scene scene = simulation.scene();
  scene.view = view;
  const std::vector<float> ages =
      telescope.age ? std::vector(simulation.size(),
                                  static_cast<float>(*telescope.age * megayears_in_unit(scene.units)))
                    : star_ages(simulation);
  const Snapshot now = simulation.snapshot();
  const SkyFrame frame = sky_frame_in_view(scene, now.particles, stage, static_cast<int>(telescope.width),
                                           static_cast<int>(telescope.height));
  MockObservation observation = observe(scene, now, ages, frame, telescope);
  for (const std::string& warning : observation.warnings) say("warning", warning);
  return observation;
}

}  // namespace sombrero::studio
