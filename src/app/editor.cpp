#include "sombrero/app/editor.h"

#include "sombrero/core/setting_text.h"

namespace sombrero::app {

void Editor::open(Source source, bool keep_count) {
  constexpr std::int64_t kCountWithoutGpu = 30'000;
  constexpr double kRefinementWithoutGpu = 0.25;
  source_ = std::move(source);
  lightened_count_ = 0;
  if (software_renderer_ && !keep_count && !is_particle_file() && scene().particles > kCountWithoutGpu) {
    scene().particles = lightened_count_ = kCountWithoutGpu;
    if (scene().refinement == Scene().refinement) scene().refinement = kRefinementWithoutGpu;
  }
  original_ = scene();
  restart();
}

void Editor::open_preset(const std::string& name) {
  Source source = open_source(name);
  source.scene.device = scene().device;
  open(std::move(source));
}

void Editor::restart() {
  runner_.load(source_);
  sent_ = scene();
  waiting_ = true;
}

void Editor::commit() {
  if (differs(sent_, scene(), Effect::regenerates)) return restart();
  if (!differs(sent_, scene(), Effect::acts_at_once)) return;
  runner_.change(scene());
  sent_ = scene();
  waiting_ = true;
}

void Editor::follow(const Status& status) {
  if (!waiting_ || !status.settled || !status.subject.positions) return;
  waiting_ = false;
  // The camera belongs to the window, so the runner's copy of it may be stale.
  const View view = status.source.name == source_.name ? scene().view : status.source.scene.view;
  source_ = status.source;
  scene().view = view;
  sent_ = scene();
}

}  // namespace sombrero::app
