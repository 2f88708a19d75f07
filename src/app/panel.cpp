#include "sombrero/app/panel.h"

#include <imgui.h>

#include <set>

#include "sombrero/app/readouts.h"
#include "sombrero/app/setting_widget.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::app {
namespace {

std::string spaced(std::string_view key) {
  std::string label(key);
  std::ranges::replace(label, '_', ' ');
  label[0] = static_cast<char>(std::toupper(label[0]));
  return label;
}

}  // namespace

Panel::Panel(Runner& runner, Editor& editor) : runner_(runner), editor_(editor) {
  for (const std::string& name : io::preset_names())
    presets_.emplace_back(name, io::find_preset(name)->description);
}

float Panel::width() { return 21 * ImGui::GetFontSize(); }

void Panel::show(const Status& status, const FrameTimes& times) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({width(), ImGui::GetIO().DisplaySize.y});
  ImGui::Begin("Controls", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  show_preset();  // first, since another preset has other settings
  settings_ = settings_of(editor_.scene());
  originals_ = settings_of(editor_.original());
  edited_ = false;

  show_transport(status);
  show_setting("method", "Method");
  show_setting("device", "Device");
  show_setting("integrator", "Integrator");
  show_dimensions();
  show_setting("particles", "Particles");
  show_setting("dt", "Time step");
  show_setting("softening", "Softening");
  show_setting("grid", "Grid");
  show_boundary(status);
  if (editor_.scene().method == Method::blur_classic) show_group("classic.");
  ImGui::Separator();
  show_timings(status, times.drawing_seconds, times.frame_seconds, editor_.is_lightened());
  show_comparison(runner_, status);
  ImGui::Separator();
  show_parameters();
  ImGui::End();
  if (edited_) editor_.commit();
}

void Panel::show_preset() {
  ImGui::SetNextItemWidth(-1);
  if (!ImGui::BeginCombo("##preset", editor_.name().c_str(), ImGuiComboFlags_HeightLargest)) {
    if (!editor_.scene().description.empty()) tooltip(editor_.scene().description);
    return;
  }
  for (const auto& [name, description] : presets_) {
    if (ImGui::Selectable(name.c_str(), name == editor_.name())) editor_.open_preset(name);
    tooltip(description);
  }
  ImGui::EndCombo();
}

void Panel::show_transport(const Status& status) {
  const ImVec2 third((ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3, 0);
  if (ImGui::Button(status.playing ? "Pause###play" : "Play###play", third)) runner_.play(!status.playing);
  tooltip("Space");
  ImGui::SameLine();
  if (ImGui::Button("Step", third)) runner_.step_once();
  tooltip("One step (full stop)");
  ImGui::SameLine();
  if (ImGui::Button("Reset", third)) editor_.restart();
  tooltip("Start again with the present settings (R)");
  begin_row("Speed");
  if (ImGui::SliderInt("##speed", &steps_per_frame_, 1, 64, "%d a frame",
                       ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp)) {
    runner_.set_steps_per_frame(steps_per_frame_);
  }
  tooltip("The most steps to take between two frames");
}

void Panel::show_dimensions() {
  Scene& scene = editor_.scene();
  begin_row("Space");
  for (const int dimensions : {2, 3}) {
    if (dimensions == 3) ImGui::SameLine();
    if (ImGui::RadioButton(dimensions == 2 ? "2D" : "3D", scene.dimensions == dimensions)) {
      scene.dimensions = dimensions;
      edited_ = true;
    }
  }
}

void Panel::show_boundary(const Status& status) {
  Scene& scene = editor_.scene();
  begin_row("Boundary");
  const bool periodic = scene.periodic > 0;
  if (ImGui::RadioButton("open", !periodic)) scene.periodic = 0;
  ImGui::SameLine();
  if (ImGui::RadioButton("periodic", periodic) && !periodic) {
    scene.periodic =
        editor_.original().periodic > 0 ? editor_.original().periodic : 4 * status.subject.stage.radius;
  }
  edited_ = edited_ || periodic != (scene.periodic > 0);
  if (periodic || status.source.scene.periodic > 0) show_setting("periodic", "Box side");
}

void Panel::show_setting(std::string_view key, std::string_view label) {
  const auto original = std::ranges::find(originals_, key, &Setting::key);
  if (setting_widget(find_setting(settings_, key), label, editor_.scene().units,
                     original == originals_.end() ? nullptr : &*original)) {
    edited_ = true;
  }
}

/// The settings whose keys start with `prefix`; those with a further table go in a tree node.
void Panel::show_group(const std::string& prefix) {
  std::set<std::string_view> tables;
  for (const Setting& setting : settings_) {
    if (!setting.key.starts_with(prefix)) continue;
    const std::string_view rest = std::string_view(setting.key).substr(prefix.size());
    const std::string_view table = rest.substr(0, rest.find('.'));
    if (table == rest) {
      show_setting(setting.key, spaced(rest));
    } else if (tables.insert(table).second &&
               ImGui::TreeNodeEx(spaced(table).c_str(), ImGuiTreeNodeFlags_NoTreePushOnOpen)) {
      show_group(fmt::format("{}{}.", prefix, table));
    }
  }
}

void Panel::show_parameters() {
  const Scene& scene = editor_.scene();
  const auto section = [&](const std::string& title, const std::string& prefix) {
    ImGui::PushID(prefix.c_str());
    if (ImGui::CollapsingHeader(fmt::format("{}###header", title).c_str())) show_group(prefix);
    ImGui::PopID();
  };
  for (std::size_t i = 0; i < scene.galaxies.size(); ++i) {
    const std::string& name = scene.galaxies[i].name;
    section(name.empty() ? fmt::format("Galaxy {}", i + 1) : name, fmt::format("galaxy.{}.", i + 1));
  }
  if (scene.galaxies.size() >= 2) section("Orbit", "orbit.");
  if (scene.cloud.mass > 0 || editor_.original().cloud.mass > 0) section("Cloud", "cloud.");
  for (std::size_t i = 0; i < scene.bodies.size(); ++i)
    section(fmt::format("Body {}", i + 1), fmt::format("body.{}.", i + 1));
  if (ImGui::CollapsingHeader("More physics")) {
    for (const char* key : {"power", "G", "drag", "field", "refinement"}) show_setting(key, spaced(key));
    if (!editor_.is_particle_file()) show_setting("seed", "Seed");
  }
  section("View", "view.");
}

}  // namespace sombrero::app
