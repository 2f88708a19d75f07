#include "app/editor.h"

#include "engine/methods.h"
#include "models/population.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::app {

void Editor::limit_particles(Scene& scene, std::int64_t full, const QualityLimits& limits) {
  if (full > 0) scene.particles = std::min(full, limits.particles_in(scene));
}

void Editor::begin_opening() {
  if (!before_opening_) before_opening_ = {scene().view, original_};
  full_of_opening_ = std::make_shared<std::int64_t>();
  waiting_ = true;
}

void Editor::open(Source input, bool keep_count) {
  begin_opening();
  input_ = std::move(input);
  if (!keep_count && !is_particle_file()) *full_of_opening_ = scene().particles;
  limit_particles(scene(), *full_of_opening_, limits_);
  original_ = scene();
  restart();
}

void Editor::open_preset(const std::string& name) {
  Source input = open_source(name);
  if (runs_on(input.scene.method, scene().device)) input.scene.device = scene().device;
  open(std::move(input));
}

void Editor::open_file(const std::string& path, const std::string& columns) {
  begin_opening();
  runner_.load([path, columns, full = full_of_opening_, limits = limits_] {
    Source input = open_source(path, columns);
    if (!input.particles) *full = input.scene.particles;
    limit_particles(input.scene, *full, limits);
    return input;
  });
}

void Editor::restart() {
  runner_.load(input_);
  sent_ = scene();
  waiting_ = true;
}

void Editor::return_to(const State& state) {
  before_opening_.reset();
  input_ = state.input;
  original_ = state.original;
  full_ = state.full;
  sent_ = scene();
  runner_.return_to(state.run, scene());
  waiting_ = returning_ = true;
}

bool Editor::has_unsent_edit() const {
  return differs(sent_, input_.scene, Effect::regenerates) ||
         differs(sent_, input_.scene, Effect::acts_at_once);
}

bool Editor::has_chosen_count() const {
  const Scene& scene = input_.scene;
  const auto takes_a_share = [](const Galaxy& galaxy) {
    const bool has_live_halo = galaxy.halo.mode == HaloMode::live && models::is_present(galaxy.halo);
    return galaxy.disc.mass > 0 || galaxy.bulge.mass > 0 || galaxy.dust.mass > 0 || galaxy.gas.mass > 0 ||
           galaxy.tracers.share > 0 || has_live_halo;
  };
  return is_particle_file() || scene.cosmology.has_spectrum() || scene.cloud.mass > 0 ||
         std::ranges::any_of(scene.galaxies, takes_a_share);
}

void Editor::set_limits(const QualityLimits& limits) {
  const bool follows =
      !before_opening_ && scene().particles == std::min(*full_, limits_.particles_in(scene()));
  limits_ = limits;
  if (!follows) return;
  limit_particles(scene(), *full_, limits_);
  limit_particles(original_, *full_, limits_);
  if (has_chosen_count()) {
    commit();
  } else {
    sent_.particles = scene().particles;
  }
}

void Editor::commit() {
  const Cosmology& cosmology = scene().cosmology;
  if (!sent_.cosmology.expands() && (cosmology.expands() || cosmology.from_file)) scene().dt.reset();
  // A universe's masses follow from its box, and some become gas.
  const bool changes_matter =
      !is_particle_file() && cosmology.has_spectrum() &&
      (sent_.gas.flows() != scene().gas.flows() || sent_.periodic != scene().periodic);
  if (changes_matter || differs(sent_, scene(), Effect::regenerates)) return restart();
  if (!differs(sent_, scene(), Effect::acts_at_once)) return;
  runner_.change(scene());
  sent_ = scene();
  waiting_ = true;
}

bool Editor::follow(const Status& status) {
  if (std::exchange(recoveries_, status.recoveries) != status.recoveries)
    scene().device = sent_.device = Device::cpu;
  if (!waiting_ || !status.settled || !status.subject.positions || (returning_ && !status.caught_up))
    return false;
  waiting_ = returning_ = false;
  run_ = status.run;
  const bool opened = before_opening_ && status.error.empty();
  // The camera belongs to the window, so the runner's copy of it may be stale.
  const View kept = opened ? status.input.scene.view : shown_view();
  input_ = status.input;
  scene().view = kept;
  sent_ = scene();
  if (opened) {
    original_ = scene();
    full_ = full_of_opening_;
  } else if (before_opening_) {
    original_ = before_opening_->original;
  }
  before_opening_.reset();
  return opened;
}

}  // namespace sombrero::app
