#include <imgui.h>

#include "app/panel/tabs.h"
#include "app/script_report.h"
#include "compute/gl/context.h"
#include "engine/fitting.h"
#include "gravity/methods.h"
#include "sombrero/core/setting_text.h"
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

constexpr double kMinSliderCount = 1000, kMaxSliderCount = 2e6;

}  // namespace

bool RunTab::show_boundary(SettingRows& rows) {
  Scene& scene = editor_.scene();
  const double original_side = editor_.original().periodic;
  const bool periodic = scene.periodic > 0;
  begin_row("Boundary");
  if (radio("open", !periodic)) scene.periodic = 0;
  ImGui::SameLine();
  if (radio("periodic", periodic))
    scene.periodic = original_side > 0 ? original_side : 4 * status_.subject.stage.radius;
  const bool switched = periodic != (scene.periodic > 0);
  if (periodic || status_.input.scene.periodic > 0) rows.show("periodic", "Box side");
  return switched;
}

void RunTab::show_timings() {
  readout("Forces, last step",
          status_.force_seconds > 0 ? duration_text(status_.force_seconds) : "not yet timed");
  tooltip(
      "All the forces of a step, timed while the picture is being drawn. The comparison gives the fastest of "
      "several tries of the particles' own gravity, with the scene held still, so its time is shorter");
  readout("Drawing", duration_text(budget_.drawing_seconds));
  readout("Frames", status_.playing
                        ? fmt::format("{:.0f} a second", 1 / std::max(budget_.frame_seconds, 1e-4))
                        : "paused");
  readout("Runs on", fmt::format("the {}", studio::label_of(status_.device)));
  if (status_.device == Device::gpu) {
    remark(gl::require_device().renderer +
           (studio::is_emulated(Device::gpu) ? " runs the shaders on the processor, slowly." : ""));
  }
}

// The button back to blur-classic appears only in a scene that began with it, so that the tab usually stays
// short.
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

void RunTab::show_gravity() {
  const Method method = editor_.scene().method;
  if (choice_button("Exact", method == Method::direct,
                    "Gravity summed over every pair of particles. The time grows as N²", 2))
    editor_.choose_exact(true);
  ImGui::SameLine();
  if (choice_button("Blur", method == Method::blur || method == Method::blur_classic,
                    "Gravity from blurred images of the density. The time grows as N", 2))
    editor_.choose_exact(false);
  if (method != Method::direct && method != Method::blur)
    remark(fmt::format("The method is {}. {}", name_of(method), studio::use_of(method)));
  script_report::add("use", studio::use_of(method));
  const bool edited = method == Method::blur_classic && show_classic_faults();
  if (show_other_blur() || edited) editor_.commit();
  if (button("Compare exact and blur",
             "Times both, and measures blur's error: on these particles, and on ten and a hundred times as "
             "many (C)"))
    runner_.race();
}

void RunTab::show_particles() {
  Scene& scene = editor_.scene();
  if (editor_.has_chosen_count()) {
    const std::vector<Setting> settings = settings_of(scene);
    const std::shared_ptr<Snapshot>& file = status_.input.particles;
    const double max_count = file ? static_cast<double>(file->particles.size()) : kMaxSliderCount;
    const auto original_count = static_cast<double>(editor_.original().particles);
    auto count = static_cast<double>(scene.particles);
    const SliderState state =
        slider_widget(find_setting(settings, "particles"),
                      {"particles", "Particles",
                       std::min({kMinSliderCount, original_count / 10 + 1, max_count / 2}), max_count},
                      scene.units, count, original_count, true);
    if (state == SliderState::dragged && count != static_cast<double>(scene.particles))
      count = std::min(two_digits(count), max_count);
    scene.particles = std::max<std::int64_t>(std::llround(count), 1);
    // Applied only on release, since generating a million particles is too slow for a live preview.
    if (state == SliderState::done) editor_.tweak(status_.subject.stage, true);
  } else {
    readout("Particles", fmt::format("{}, each one listed", status_.subject.identities->size()));
  }
  begin_row("Space");
  ImGui::BeginDisabled(scene.cosmology.expands());
  for (const int dimensions : {2, 3}) {
    if (dimensions == 3) ImGui::SameLine();
    if (radio(fmt::format("{}D", dimensions), scene.dimensions == dimensions,
              scene.cosmology.expands() ? "An expanding universe runs only in 3D" : ""))
      editor_.set_dimensions(dimensions, status_.subject.stage);
  }
  ImGui::EndDisabled();
}

void RunTab::show_galaxy_choice() {
  const std::vector<Galaxy>& galaxies = editor_.scene().galaxies;
  const auto name_of_galaxy = [&](std::size_t i) {
    return galaxies[i].name.empty() ? fmt::format("Galaxy {}", i + 1) : galaxies[i].name;
  };
  begin_row("Galaxy");
  const bool is_open = ImGui::BeginCombo("##galaxy", name_of_galaxy(galaxy_).c_str());
  if (!is_open) return script_report::add_item("tweaked galaxy");
  for (std::size_t i = 0; i < galaxies.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (selectable(name_of_galaxy(i), i == galaxy_)) galaxy_ = i;
    ImGui::PopID();
  }
  ImGui::EndCombo();
}

void RunTab::show_tweaks() {
  Scene &scene = editor_.scene(), &original = editor_.original();
  if (galaxy_ >= scene.galaxies.size()) galaxy_ = 0;
  if (scene.galaxies.size() > 1 && !editor_.is_particle_file()) show_galaxy_choice();
  const std::vector<Setting> settings = settings_of(scene), originals = settings_of(original);
  SliderState state = SliderState::idle;
  for (const studio::Tweak& tweak :
       studio::tweaks_for(scene, original, galaxy_, editor_.is_particle_file())) {
    const Setting& setting = find_setting(settings, tweak.key);
    const double before = studio::number_of(setting, scene);
    double value = before;
    state = std::max(state, slider_widget(setting, tweak, scene.units, value,
                                          studio::number_of(find_setting(originals, tweak.key), original)));
    if (value != before) studio::set_number(setting, scene, value);
    script_report::add("slider", tweak.label);
  }
  if (state != SliderState::idle) editor_.tweak(status_.subject.stage, state == SliderState::done);
  if (tools_.can_move() && choice_button(scene.galaxies.empty() ? "Move the bodies" : "Move the galaxies",
                                         tools_.is_chosen(Tools::Tool::move),
                                         "Goes back to the start, where you can drag each one and its "
                                         "velocity in the picture (8). Esc ends that",
                                         1))
    tools_.choose(Tools::Tool::move);
  if (editor_.can_make_new_particles() &&
      button("Make new particles from its scene",
             "A saved run also holds the scene that it began from, whose galaxies can be edited"))
    editor_.make_new_particles();
}

void RunTab::show() {
  heading("Gravity");
  show_gravity();
  heading("Scene");
  show_particles();
  show_tweaks();
  heading("Speed");
  show_timings();
  if (preference_rows(preferences_).show("quality")) editor_.set_limits(budget_.limits(preferences_.quality));
  if (editor_.is_limited()) remark("At this quality presets have fewer particles.");
  ImGui::Spacing();
  if (status_.step_counts.stepping != "fixed") script_report::add("stepper", status_.step_counts.stepping);
  if (!header("Advanced")) return;
  ImGui::PushID("advanced");  // some of its settings also have a slider
  show_advanced();
  ImGui::PopID();
}

void RunTab::show_advanced() {
  SettingRows rows = scene_rows(editor_);
  const Method method = editor_.scene().method;
  for (const char* key : {"method", "device", "integrator"}) rows.show(key);
  if (editor_.scene().integrator == Integrator::hermite)
    remark("hermite always sums the exact forces, on the CPU.");
  if (editor_.scene().integrator == Integrator::hybrid)
    remark("hybrid follows close encounters exactly, on the CPU.");
  rows.show("dt");
  if (editor_.scene().integrator == Integrator::rkn8 && status_.step_counts.stepping != "fixed") {
    remark("Each orbit has its own steps. This one is only the time between pictures.");
    rows.show("step_tolerance");
  } else if (status_.step_counts.stepping != "fixed") {
    const int halvings = status_.step_counts.halvings;
    remark(fmt::format("{} steps, {}. The Scene tab has their settings.",
                       status_.step_counts.stepping == "shared" ? "Shared" : "Individual",
                       halvings == 0 ? "none shorter than that"
                                     : fmt::format("down to 1/{:.0f} of that", std::ldexp(1.0, halvings))));
  }
  rows.show("softening");
  if (method != Method::automatic) show_settings_of(descriptor_of(method), rows);
  const bool edited = show_boundary(rows);
  begin_row("Playing speed");
  std::int64_t speed = budget_.speed;
  drag_count(
      speed, {0, 64},
      speed > 0 ? "%.0f a frame" : fmt::format("auto: {} a frame##%.0f", budget_.steps_per_frame(status_)));
  budget_.speed = static_cast<int>(speed);
  script_report::add_item("Speed");
  tooltip("The most steps to take between two frames; 0 is auto, which takes up to four on a fast GPU");
  if (edited || rows.edited()) editor_.commit();
}

}  // namespace sombrero::app
