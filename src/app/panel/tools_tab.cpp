// The text and widgets of the Tools tab.

#include "app/panel/imgui_pen.h"
#include "app/panel/setting_widget.h"
#include "app/script_report.h"
#include "app/tools.h"
#include "render/number_text.h"
#include "scene/setting_section.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::app {
namespace {

struct ToolText {
  const char* name;
  std::string_view instructions;
};

// In the order of Tools::Tool.
constexpr std::array<ToolText, Tools::kTools> kToolTexts = {{
    {"Look", "Drag to turn, and click a star to inspect it"},
    {"Throw", "Drag to throw: the longer, the faster"},
    {"Attract", "Hold the button to pull, while the scene plays"},
    {"Repel", "Hold the button to push, while the scene plays"},
    {"Paint", "Drag to tag stars with colour"},
    {"Pilot", "Click to place a black hole, then steer it with WASD"},
    {"Gas", "Drag to add gas"},
    {"Move", "Drag a ring to move it, or an arrow's tip to aim it. Space plays"},
}};

constexpr std::array<std::string_view, 2> kProjectileNames = {"mass", "galaxy"};

void show_colours(std::size_t& chosen) {
  begin_row("Colour");
  for (std::size_t index = 0; index < 7; ++index) {
    if (index > 0) ImGui::SameLine(0, 0.3F * ImGui::GetFontSize());
    const std::string name = fmt::format("colour {}", index + 1);
    render::Colour colour = render::distinct_colour(index);
    if (index != chosen) colour = glm::mix(colour, render::kPaper, 0.55F);
    if (ImGui::ColorButton(name.c_str(), to_imgui(colour),
                           ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop))
      chosen = index;
    script_report::add_item(name);
  }
}

}  // namespace

std::string_view Tools::instructions() const {
  return kToolTexts[static_cast<std::size_t>(tool_)].instructions;
}

void Tools::show_options() {
  const auto settings = [](Options& options) -> std::vector<Setting> {
    using enum Quantity;
    return {
        {"hand.kind", choice(options.projectile, kProjectileNames), "A point mass, or a small disc galaxy"},
        {"hand.mass", &options.mass, "The mass of what you put in", none, {1e-4, 4}},
        {"hand.strength", &options.strength, "The speed of an orbit around the pointer", none, {0, 4}},
        {"hand.reach", &options.reach, "How far it acts, against the picture's height", none, {0.02, 0.6}},
        {"hand.brush", &options.brush, "Its radius, against the picture's height", none, {0.01, 0.3}},
        {"hand.wet", &options.wet,
         "The bristles pick up the colour and motion under them, and mix both along the stroke"},
        {"hand.wanders", &options.automatic, "The brush moves by itself, with varying pressure"}};
  };
  Options defaults;
  const std::vector<Setting> present = settings(options_);
  const std::vector<Setting> originals = settings(defaults);
  const auto show = [&](std::string_view key, std::string_view label, render::PlainUnit unit = {}) {
    setting_widget_in(unit, find_setting(present, key), label, &find_setting(originals, key));
  };
  // The options are stored as fractions of the scene's scales, so that they also suit the next scene.
  const auto times = [](double scale, std::string_view label) {
    const render::PlainUnit unit = render::plain_unit(label);
    return render::PlainUnit{scale * unit.factor, label.empty() ? "N-body units" : unit.name};
  };
  constexpr render::PlainUnit kOfPicture{100, "% of the picture"};
  if (tool_ == Tool::throw_in) show("hand.kind", "Kind");
  if (tool_ == Tool::throw_in || tool_ == Tool::pilot) {
    show("hand.mass", "Mass", times(status_.scales.mass, status_.units().mass));
    remark(fmt::format("That is {}% of the scene's mass.", render::short_number(100 * options_.mass)));
  }
  if (tool_ == Tool::attract || tool_ == Tool::repel) {
    show("hand.strength", "Strength", times(status_.scales.speed, status_.units().velocity));
    show("hand.reach", "Reach", kOfPicture);
  }
  if (tool_ == Tool::gas) {
    show("hand.brush", "Brush", kOfPicture);
    remark(
        "New gas moves with the stars under it. The first stroke turns the gas on, until you reset the "
        "scene.");
    if (const Scene& scene = editor_.scene();
        scene.cosmology.has_spectrum() && !scene.gas.flows() && !editor_.is_particle_file())
      remark("That starts this universe again, with its baryons as gas.", render::kAccent);
  }
  if (tool_ == Tool::move)
    remark(
        "The lines are the orbits of rigid galaxies. Tides and dynamical friction make the real ones shrink, "
        "so they part from these after a close passage.");
  if (tool_ != Tool::paint) return;
  show_colours(options_.colour);
  show("hand.brush", "Brush", kOfPicture);
  show("hand.wet", "Wet");
  show("hand.wanders", "Wanders");
  if (button("Wash off the paint")) {
    history_.before_tool();
    runner_.post([](studio::Session& session, Progress&) { session.clear_paint(); }, false);
  }
  remark("Paint stays on when you rewind, so it also shows where stars came from.");
}

void Tools::show_tab() {
  for (int index = 0; index < kTools; ++index) {
    if (index % 3 != 0) ImGui::SameLine(7.2F * static_cast<float>(index % 3) * ImGui::GetFontSize());
    if (radio(kToolTexts[index].name, tool_ == static_cast<Tool>(index), fmt::format("Key {}", index + 1)))
      choose(static_cast<Tool>(index));
  }
  heading(instructions());

  show_options();
  ImGui::Spacing();
  remark(
      "WASD flies, Q and E sink and rise, and the arrows turn. With any tool the right button pans and the "
      "wheel zooms. Esc goes back to looking.");
}

void Tools::show_card(const studio::Tracked& tracked, const render::Rect& pane) {
  const Particles& particles = *status_.subject.identities;
  const Units units = status_.units();
  const float em = ImGui::GetFontSize();
  ImGui::SetNextWindowPos({pane.high.x - em, pane.low.y + 2.5F * em}, ImGuiCond_Always, {1, 0});
  ImGui::Begin("Particle", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  const auto number = [](double value) { return render::short_number(value); };
  const Vec3& position = tracked.place;
  const std::string text = fmt::format("{} {}, of galaxy {}\nmass {}\nat {}, {}, {} {}\nspeed {} {}",
                                       name_of(particles.component[tracked.index]),
                                       particles.id[tracked.index], particles.galaxy[tracked.index] + 1,
                                       render::measure_text(particles.mass[tracked.index], units.mass),
                                       number(position.x), number(position.y), number(position.z),
                                       units.length, number(glm::length(tracked.velocity)), units.velocity);
  ImGui::TextUnformatted(text.c_str());
  script_report::add("particle", text);
  checkbox("Follow", following_, "Keeps it in the middle of the picture (F)");
  ImGui::SameLine(11 * em);
  if (button("Let go", "Esc", 0)) deselect();
  ImGui::End();
}

}  // namespace sombrero::app
