#include "app/editor.h"

#include "engine/methods.h"
#include "io/scene/catalogue.h"
#include "models/population.h"
#include "models/scene_edits.h"
#include "scene/combinations.h"
#include "scene/sun_frame.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::app {

void Editor::limit_particles(Scene& scene, std::int64_t full_count, const QualityLimits& limits) {
  if (full_count > 0) scene.particles = std::min(full_count, limits.particles_in(scene));
}

void Editor::begin_opening() {
  if (!before_opening_) before_opening_ = {scene().view, original_};
  opening_full_count_ = std::make_shared<std::int64_t>();
  opens_unsaved_work_ = false;
  waiting_ = true;
}

void Editor::open(Source input, bool keep_count) {
  begin_opening();
  input_ = std::move(input);
  if (!keep_count && !is_particle_file()) *opening_full_count_ = scene().particles;
  limit_particles(scene(), *opening_full_count_, limits_);
  original_ = scene();
  restart();
}

void Editor::open_preset(const std::string& name) {
  Source input = open_source(name);
  Scene on_gpu = input.scene;
  on_gpu.device = Device::gpu;
  const bool needs_cpu = allowed_device(on_gpu) == Device::cpu;
  if (!needs_cpu && runs_on(input.scene.method, scene().device)) input.scene.device = scene().device;
  open(std::move(input));
}

void Editor::open_file(const std::string& path, const std::string& columns, const std::string& name,
                       const CatalogueGaps& gaps) {
  begin_opening();
  runner_.load([path, columns, name, gaps, full_count = opening_full_count_, limits = limits_] {
    Source input = open_source(path, columns);
    if (!name.empty()) input.name = name;
    if (gaps != CatalogueGaps()) input.scene.catalogue = gaps;
    if (!input.particles) *full_count = input.scene.particles;
    limit_particles(input.scene, *full_count, limits);
    return input;
  });
}

void Editor::open_recovered(const std::string& path, const std::string& name) {
  open_file(path, "", name);
  opens_unsaved_work_ = true;
}

void Editor::make_new_particles() {
  const bool is_unsaved = has_unsaved_work();
  open({name(), scene()}, true);
  opens_unsaved_work_ = is_unsaved;
}

void Editor::restart() {
  if (!before_restart_) before_restart_ = context_;
  if (before_opening_) context_ = {};
  const auto has_gas = [](const Galaxy& galaxy) { return galaxy.gas.mass > 0; };
  if (std::exchange(context_.brush_gas, std::nullopt) == scene().gas.model &&
      std::ranges::none_of(scene().galaxies, has_gas))
    scene().gas.model = is_particle_file() ? GasModel::off : GasModel::automatic;
  // The edit may have added mass. If it has not, auto takes rkn8 again.
  if (scene().integrator == Integrator::rkn8 && scene().stepping != Stepping::fixed &&
      !scene().potentials.empty())
    scene().integrator = Integrator::automatic;
  // A recovered run restarts from its recovery file, so it is still unsaved.
  context_.has_unsaved_run = context_.has_unsaved_run && is_particle_file();
  runner_.load(input_, context_.stage);
  sent_ = scene();
  waiting_ = true;
}

void Editor::return_to(const State& state) {
  before_opening_.reset();
  input_ = state.input;
  original_ = state.original;
  full_count_ = state.full_count;
  context_ = state.context;
  before_restart_.reset();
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
  const auto has_sampled_particles = [](const Galaxy& galaxy) {
    const bool has_live_halo = galaxy.halo.mode == HaloMode::live && models::is_present(galaxy.halo);
    return galaxy.disc.mass > 0 || galaxy.bulge.mass > 0 || galaxy.dust.mass > 0 || galaxy.gas.mass > 0 ||
           galaxy.tracers.share > 0 || has_live_halo;
  };
  return is_particle_file() || scene.cosmology.has_spectrum() || scene.cloud.mass > 0 ||
         std::ranges::any_of(scene.galaxies, has_sampled_particles);
}

bool Editor::can_make_new_particles() const {
  const Scene& scene = input_.scene;
  return is_particle_file() && (!scene.galaxies.empty() || !scene.bodies.empty() || scene.cloud.mass > 0 ||
                                !scene.files.empty() || scene.cosmology.has_spectrum());
}

void Editor::set_limits(const QualityLimits& limits) {
  const bool follows =
      !before_opening_ && scene().particles == std::min(*full_count_, limits_.particles_in(scene()));
  limits_ = limits;
  if (!follows) return;
  limit_particles(scene(), *full_count_, limits_);
  limit_particles(original_, *full_count_, limits_);
  if (has_chosen_count()) {
    commit();
  } else {
    sent_.particles = scene().particles;
  }
}

void Editor::commit() {
  if (differs(sent_, scene(), Effect::regenerates)) context_.stage.reset();
  send();
}

void Editor::tweak(const render::Stage& stage, bool is_done) {
  if (before_opening_ || (!is_done && (waiting_ || previewed_ == scene()))) return;
  previewed_ = is_done ? std::nullopt : std::optional(scene());
  if (differs(sent_, scene(), Effect::regenerates)) context_.stage = stage;
  send();
}

void Editor::send() {
  models::reconcile_edit(sent_, scene());
  if (const std::string reason = why_no_sky(scene());
      !reason.empty() && std::exchange(view().from_sun, SunView::off) != SunView::off)
    runner_.notify({.text = "view.from_sun is turned off: " + reason, .is_error = true});
  const Cosmology& cosmology = scene().cosmology;
  if (!sent_.cosmology.expands() && (cosmology.expands() || cosmology.from_file)) scene().dt.reset();
  // In a cosmological scene the masses follow from the box size, and some of the mass becomes gas.
  const bool changes_matter =
      !is_particle_file() && cosmology.has_spectrum() &&
      (sent_.gas.flows() != scene().gas.flows() || sent_.periodic != scene().periodic);
  if (changes_matter || differs(sent_, scene(), Effect::regenerates)) return restart();
  if (!differs(sent_, scene(), Effect::acts_at_once)) return;
  runner_.change(scene());
  sent_ = scene();
  waiting_ = true;
}

void Editor::choose_exact(bool exact) {
  Scene& edited = scene();
  const bool began_classic = original_.method == Method::blur_classic;
  edited.method = exact ? Method::direct : (began_classic ? Method::blur_classic : Method::blur);
  if (!exact && edited.integrator == Integrator::hermite) {
    edited.integrator =
        allows_integrator(edited, Integrator::leapfrog, false) ? Integrator::leapfrog : Integrator::hybrid;
    runner_.notify({.text = fmt::format("Blur runs with {}, since hermite needs the exact sum",
                                        name_of(edited.integrator)),
                    .run = run_});
  } else if (exact && sent_.method != Method::direct && original_.integrator == Integrator::hermite) {
    edited.integrator = Integrator::hermite;
    edited.device = original_.device;
  }
  commit();
}

void Editor::set_dimensions(int dimensions, const render::Stage& stage) {
  const std::string other = is_particle_file() ? "" : io::preset_in_dimensions(name(), dimensions);
  if (!other.empty() && other != name() && !has_unsaved_work()) {
    Source input = open_source(other);
    std::tie(input.scene.method, input.scene.device) = std::tie(scene().method, scene().device);
    const bool keeps_count = scene().particles != std::min(*full_count_, limits_.particles_in(scene()));
    if (keeps_count) input.scene.particles = scene().particles;
    return open(std::move(input), keeps_count);
  }
  scene().dimensions = dimensions;
  // A disc whose framing and exposure were chosen for an edge-on view is now seen face-on.
  constexpr double kEdgeOn = 20, kWidthOverHeight = 1.6;
  const View &opened = original_.view, usual;
  const bool has_disc =
      std::ranges::any_of(scene().galaxies, [](const Galaxy& one) { return one.disc.mass > 0; });
  if (has_disc && original_.dimensions == 3 && std::abs(opened.elevation) < kEdgeOn) {
    const View& light = dimensions == 2 ? usual : opened;
    View& shown = view();
    std::tie(shown.exposure, shown.smoothing, shown.dust, shown.youth) =
        std::tie(light.exposure, light.smoothing, light.dust, light.youth);
    shown.radius =
        shown.radius.value_or(stage.radius) * (dimensions == 2 ? kWidthOverHeight : 1 / kWidthOverHeight);
  }
  commit();
}

void Editor::enable_hydrodynamics() {
  Scene& edited = scene();
  if (edited.gas.flows()) return;
  edited.gas.model = edited.units == UnitSystem::n_body || edited.power != 2 || edited.cosmology.expands()
                         ? GasModel::adiabatic
                         : GasModel::galactic;
  commit();
  // A generated cosmological scene has just restarted with its own gas, so the brush did not turn it on.
  if (is_particle_file() || !edited.cosmology.has_spectrum()) context_.brush_gas = edited.gas.model;
}

bool Editor::has_unsaved_work() const {
  const Scene& saved = context_.saved;
  Scene now = input_.scene;
  std::tie(now.method, now.device, now.particles) = std::tie(saved.method, saved.device, saved.particles);
  now.view = now.view.with_camera_of(saved.view);
  return run_ > 0 && !before_opening_ && (context_.has_unsaved_run || now != saved);
}

void Editor::notice_saved(const Scene& saved, bool with_particles) {
  context_.saved = saved;
  if (with_particles) context_.has_unsaved_run = false;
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
  // A slider may have moved again while this scene was being built.
  const std::optional<Scene> later =
      !before_opening_ && has_unsent_edit() ? std::optional(scene()) : std::nullopt;
  input_ = status.input;
  scene().view = kept;
  sent_ = scene();
  if (later) scene() = *later;
  if (before_restart_ && !status.error.empty()) context_ = *before_restart_;
  before_restart_.reset();
  if (opened) {
    original_ = scene();
    full_count_ = opening_full_count_;
    context_ = opens_unsaved_work_ ? Context{Scene(), is_particle_file()} : Context{scene()};
  } else if (before_opening_) {
    original_ = before_opening_->original;
  }
  before_opening_.reset();
  return opened;
}

}  // namespace sombrero::app
