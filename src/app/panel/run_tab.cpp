#include <imgui.h>

#include "app/panel/tabs.h"
#include "app/script_report.h"
#include "compute/gl/context.h"
#include "gravity/methods.h"
#include "studio/classic_faults.h"
#include "studio/method_style.h"

namespace sombrero::app {
namespace {

void show_settings_of(const MethodDescriptor& method, SettingRows& rows) {
  for (const std::string_view name : method.settings) {
    const std::string key(name);
    if (key.ends_with('.')) {
      rows.show_table(key);
    } else {
      rows.show(key);
    }
  }
}

bool show_dimensions(Scene& scene) {
  begin_row("Space");
  const bool flat = radio("2D", scene.dimensions == 2);
  ImGui::SameLine();
  const bool solid = radio("3D", scene.dimensions == 3);
  if (flat || solid) scene.dimensions = flat ? 2 : 3;
  return flat || solid;
}

}  // namespace

bool RunTab::show_boundary(SettingRows& rows) {
  Scene& scene = editor_.scene();
  const double usual_side = editor_.original().periodic;
  const bool periodic = scene.periodic > 0;
  begin_row("Boundary");
  if (radio("open", !periodic)) scene.periodic = 0;
  ImGui::SameLine();
  if (radio("periodic", periodic))
    scene.periodic = usual_side > 0 ? usual_side : 4 * status_.subject.stage.radius;
  const bool switched = periodic != (scene.periodic > 0);
  if (periodic || status_.input.scene.periodic > 0) rows.show("periodic", "Box side");
  return switched;
}

void RunTab::show_timings() {
  readout("Forces",
          fmt::format("{} on the {}",
                      status_.force_seconds > 0 ? duration_text(status_.force_seconds) : "not yet timed",
                      studio::label_of(status_.device)));
  if (status_.device == Device::gpu) {
    remark(gl::require_device().renderer +
           (studio::is_emulated(Device::gpu) ? " runs the shaders on the processor, slowly." : ""));
  }
  readout("Drawing", duration_text(budget_.drawing_seconds));
  readout("Frames", status_.playing
                        ? fmt::format("{:.0f} a second", 1 / std::max(budget_.frame_seconds, 1e-4))
                        : "paused");
  if (preference_rows(preferences_).show("quality")) editor_.set_limits(budget_.limits(preferences_.quality));
  if (editor_.is_limited()) remark("At this quality presets have fewer particles.");
}

// The way back is offered only in a scene that began with one blur, so that the usual tab stays short.
bool RunTab::show_other_blur() {
  Scene& scene = editor_.scene();
  const bool is_classic = scene.method == Method::blur_classic;
  if (!is_classic && editor_.original().method != Method::blur_classic) return false;
  if (!(is_classic
            ? button("Switch to the pyramid", "The method blur: the same particles, without the three faults")
            : button("Back to one blur", "The method blur-classic")))
    return false;
  scene.method = is_classic ? Method::blur : Method::blur_classic;
  return true;
}

bool RunTab::show_classic_faults() {
  Scene& scene = editor_.scene();
  bool chosen = false;
  remark("One blur has three faults. Bring one out:", render::kInk);
  const std::array<studio::ClassicFault, 3> faults =
      studio::classic_faults(scene.periodic > 0 ? scene.periodic : 2 * status_.subject.stage.radius);
  for (const studio::ClassicFault& fault : faults) {
    if (&fault != faults.data()) ImGui::SameLine();
    if (!button(std::string(fault.name), std::string(fault.what_to_watch), 3)) continue;
    scene.classic = fault.settings;
    editor_.view().field = FieldView::potential;
    chosen = true;
  }
  const auto* const shown = std::ranges::find(faults, scene.classic, &studio::ClassicFault::settings);
  if (shown != faults.end()) {
    remark(std::string(shown->what_to_watch), render::kAccent);
    script_report::add("fault", shown->what_to_watch);
  }
  return chosen;
}

void RunTab::show() {
  SettingRows rows = scene_rows(editor_);
  const Method method = editor_.scene().method;
  rows.show("method");
  remark(std::string(studio::use_of(method)));
  script_report::add("use", studio::use_of(method));
  bool edited = method == Method::blur_classic && show_classic_faults();
  edited = show_other_blur() || edited;
  for (const char* key : {"device", "integrator"}) rows.show(key);
  if (editor_.scene().integrator == Integrator::hermite)
    remark("hermite always sums the exact forces, on the CPU.");
  edited = show_dimensions(editor_.scene()) || edited;
  if (editor_.has_chosen_count()) {
    rows.show("particles");
  } else {
    readout("Particles", fmt::format("{}, each one listed", status_.subject.identities->size()));
  }
  if (editor_.scene().cosmology.has_spectrum() && !editor_.is_particle_file()) {
    for (const char* key : {"cosmology.omega_matter", "cosmology.sigma8"}) rows.show(key);
  }
  rows.show("dt", "Time step");
  if (status_.step_counts.stepping != "fixed") {
    const int halvings = status_.step_counts.halvings;
    remark(fmt::format("{} steps, {}. The Scene tab has their settings.",
                       status_.step_counts.stepping == "shared" ? "Shared" : "Individual",
                       halvings == 0 ? "none shorter than that"
                                     : fmt::format("down to 1/{:.0f} of that", std::ldexp(1.0, halvings))));
    script_report::add("stepper", status_.step_counts.stepping);
  }
  rows.show("softening");
  if (method != Method::automatic) show_settings_of(descriptor_of(method), rows);
  edited = show_boundary(rows) || edited;
  begin_row("Speed");
  std::int64_t speed = budget_.speed;
  drag_count(
      speed, {0, 64},
      speed > 0 ? "%.0f a frame" : fmt::format("auto: {} a frame##%.0f", budget_.steps_per_frame(status_)));
  budget_.speed = static_cast<int>(speed);
  script_report::add_item("Speed");
  tooltip("The most steps to take between two frames; 0 is auto, which takes up to four on a fast GPU");
  if (edited || rows.edited()) editor_.commit();
  heading("What it costs");
  show_timings();
  if (button(fmt::format("Race direct against {}", name_of(blur_of(status_.input.scene))),
             "On these particles, and on ten and a hundred times as many (C)"))
    runner_.race();
}

}  // namespace sombrero::app
