#include "app/hud/hud.h"

#include "app/panel/imgui_pen.h"
#include "app/panel/widgets.h"
#include "app/script_report.h"
#include "io/scene/catalogue.h"
#include "render/number_text.h"

namespace sombrero::app {
namespace {

using Activity = Status::Activity;

const char* name_of(Activity activity) {
  switch (activity) {
    case Activity::stepping:
      return "Stepping";
    case Activity::comparing:
      return "Comparing";
    case Activity::measuring:
      return "Measuring";
    default:
      return "Preparing";
  }
}

bool is_slow(const Status& status) {
  constexpr double kNoticeable = 0.5;  // seconds
  return status.activity != Activity::idle && status.activity_seconds > kNoticeable;
}

/// Messages from the lower layers name command-line options. This replaces those with the window's controls.
std::string in_window_terms(const std::string& message) {
  // A term must come before any shorter term that is a prefix of it.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kTerms = {{
      {"--set cosmology.from_file=false", "a Matter density of 0, under Cosmology in the Scene tab,"},
      {"--columns", "the Open dialog's Columns field"},
      {"--periodic 0 opens it", "Boundary, under Advanced in the Run tab, opens it"},
      {"--periodic ", "under Advanced in the Run tab, a periodic Boundary with a Box side of "},
      {"--device cpu", "the cpu as Device, under Advanced in the Run tab"},
      {"--device gpu", "the gpu as Device"},
      {"`sombrero presets` lists", "the gallery shows"},
  }};
  // The text before the first colon is a file name, and is left unchanged.
  const std::size_t colon = message.starts_with("--") ? std::string::npos : message.find(": ");
  std::string text = message;
  for (const auto& [option, control] : kTerms) {
    for (std::size_t at = text.find(option, colon == std::string::npos ? 0 : colon); at != std::string::npos;
         at = text.find(option, at))
      text.replace(at, option.size(), control);
  }
  return text;
}

/// Begins a floating window whose `anchor` lies at `position`. `width` is in line heights.
void begin_box(const char* name, render::Point position, render::Point anchor, float width) {
  ImGui::SetNextWindowBgAlpha(0.92F);
  begin_window(name, position, {width * ImGui::GetFontSize(), 0}, ImGuiWindowFlags_NoFocusOnAppearing,
               anchor);
}

}  // namespace

void Hud::show_hint(const render::Rect& clear) {
  begin_box("Hint", {clear.centre().x, clear.high.y - ImGui::GetFontSize()}, {0.5F, 1}, 31);
  remark(
      "Drag to look around. Press C to see what blur gains and loses against the exact sum, or 2 to throw "
      "something in. ? lists all the keys.",
      render::kInk);
  if (button("Got it", "", 0)) preferences_.hint_seen = true;
  ImGui::End();
}

void Hud::offer_recovery(const render::Rect& picture) {
  begin_box("Recovery", {picture.centre().x, picture.low.y + 4 * ImGui::GetFontSize()}, {0.5F, 0}, 26);
  const std::string& name = recovery_.orphan_name();
  remark(fmt::format("An earlier window was not closed in the usual way. Its run{} was kept.",
                     name.empty() ? "" : fmt::format(", {},", io::title_of(name))),
         render::kInk);
  if (button("Recover", "", 3))
    runner_.attempt([&] { editor_.open_recovered(recovery_.adopt_orphan().string(), name); });
  ImGui::SameLine();
  if (button("Discard", "", 3)) runner_.attempt([&] { recovery_.discard_orphan(); });
  ImGui::SameLine();
  if (button("Not now", "", 3)) recovery_.ignore_orphan();
  ImGui::End();
}

void Hud::show_shortcuts() {
  constexpr std::array<std::pair<const char*, const char*>, 23> kRows = {{
      {"Drag", "Orbit in 3D, pan in 2D, slide the sky"},
      {"Right drag", "Pan; so do Shift and the middle button"},
      {"Wheel", "Zoom"},
      {"Click", "Inspect a particle"},
      {"W A S D", "Fly, or steer a piloted black hole"},
      {"Q E", "Sink and rise; zoom in 2D"},
      {"Arrows", "Turn"},
      {"1 to 8", "Look, throw, attract, repel, paint, pilot, add gas, move galaxies"},
      {"F", "Follow the inspected particle"},
      {"Esc", "Close, stop, or back to looking"},
      {"Space", "Play and pause"},
      {".", "One step"},
      {"R", "Start again"},
      {"Ctrl Z, Ctrl Y", "Undo, redo"},
      {"G", "The gallery of scenes"},
      {"B", "Go to the best moment"},
      {"C", "Compare exact and blur"},
      {"V", "Put the view back"},
      {"O", "Open a file"},
      {"P", "Save a screenshot"},
      {"H", "Hide the panel"},
      {"F11", "Full screen"},
      {"?", "This sheet"},
  }};
  // Over the whole window, since large text needs the room. What still does not fit scrolls.
  const float em = ImGui::GetFontSize();
  const render::Point screen = from_imgui(ImGui::GetIO().DisplaySize);
  const bool is_tall = screen.y > 38 * em;
  const int pairs = !is_tall && screen.x > 40 * em ? 2 : 1;
  const float width = std::min(30 * em * static_cast<float>(pairs), screen.x);
  ImGui::SetNextWindowPos(to_imgui(screen / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y});
  ImGui::Begin("Shortcuts", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
  if (ImGui::BeginTable("keys", 2 * pairs)) {
    for (int pair = 0; pair < pairs; ++pair) {
      ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed);
      ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
    }
    const int rows = divide_up(static_cast<int>(kRows.size()), pairs);
    for (int cell = 0; cell < rows * pairs; ++cell) {
      const std::size_t index = cell / pairs + cell % pairs * rows;
      if (index >= kRows.size()) break;
      ImGui::TableNextColumn();
      ImGui::TextDisabled("%s", kRows[index].first);
      ImGui::TableNextColumn();
      ImGui::TextWrapped("%s", kRows[index].second);
    }
    ImGui::EndTable();
  }
  remark("In the panel, drag a number to change it, Ctrl+click to type it, and right-click to put it back.");
  if (button("Close")) visible_.shortcuts = false;
  ImGui::End();
}

render::Rect Hud::show(const render::Rect& picture, bool recording) {
  show_messages(picture);
  render::Rect clear = picture;
  if (visible_.panel && status_.subject.positions) clear.high.y -= timeline_.show(picture, recording);
  if (!show_progress(clear) && !preferences_.hint_seen && visible_.panel) show_hint(clear);
  if (recovery_.orphan()) offer_recovery(picture);
  if (visible_.shortcuts) show_shortcuts();
  return clear;
}

void Hud::show_messages(const render::Rect& picture) {
  if (std::exchange(run_, status_.run) != status_.run)
    std::erase_if(notices_,
                  [&](const auto& entry) { return entry.first.run != 0 && entry.first.run != run_; });
  for (Notice notice : status_.notices) {
    notice.text = in_window_terms(notice.text);
    std::erase_if(notices_, [&](const auto& entry) { return entry.first.text == notice.text; });
    notices_.emplace_back(notice, Stopwatch());
  }
  std::erase_if(notices_, [](const auto& entry) {
    return entry.second.seconds() > (entry.first.is_error || entry.first.is_warning ? 30 : 12);
  });
  const bool slow = is_slow(status_) && !fast_forward_.is_on() && !history_.is_pending();
  if (!slow && notices_.empty() && status_.warnings.empty()) return;
  const float em = ImGui::GetFontSize();
  const float clock_width = (status_.subject.redshift ? 14.0F : 9.0F) * em;  // the corner is left to it
  begin_window(
      "Messages", picture.low + render::Point(0, status_.variant ? 2 * em : 0),
      {std::max(picture.size().x - clock_width, 9 * em), 0},
      ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoInputs);
  const auto warn = [](const std::string& warning) {
    remark_on_backdrop("Warning: " + warning, render::kAccent);
    script_report::add("warning", warning);
  };
  for (const auto& [notice, age] : notices_) {
    if (notice.is_warning) {
      warn(notice.text);
      continue;
    }
    remark_on_backdrop(notice.text, notice.is_error ? render::Colour(1, 0.5F, 0.45F, 1) : render::kInk);
    script_report::add(notice.is_error ? "error" : "notice", notice.text);
  }
  for (const std::string& warning : status_.warnings) warn(in_window_terms(warning));
  if (slow) {
    ImGui::ProgressBar(static_cast<float>(status_.progress), {14 * em, 0}, "");
    ImGui::SameLine();
    remark_on_backdrop(fmt::format("{}, {:.0f} s", name_of(status_.activity), status_.activity_seconds),
                       render::kInk);
  }
  ImGui::End();
}

void Hud::stop_waiting() {
  if (history_.is_pending() && (fast_forward_.is_on() || is_slow(status_))) history_.undo();
  fast_forward_.stop();
}

bool Hud::show_progress(const render::Rect& clear) {
  const bool is_forwarding = fast_forward_.is_on();
  if (!is_forwarding && !(history_.is_pending() && is_slow(status_))) return false;
  begin_box("Progress", {clear.centre().x, clear.high.y - 3 * ImGui::GetFontSize()}, {0.5F, 1}, 26);
  const bool is_preparing = editor_.is_waiting();
  const double fraction = is_preparing ? status_.progress : fast_forward_.progress();
  remark(is_preparing
             ? fmt::format("Preparing the scene, {:.0f} s", status_.activity_seconds)
             : fmt::format("Going to the best moment, t = {}",
                           render::measure_text(editor_.shown_view().best_time, status_.units().time, 4)),
         render::kInk);
  ImGui::ProgressBar(static_cast<float>(fraction), {-4 * ImGui::GetFontSize(), 0}, "");
  script_report::add("progress", fraction);
  ImGui::SameLine();
  if (button("Stop###progress", "Esc", 0)) stop_waiting();
  ImGui::End();
  return true;
}

}  // namespace sombrero::app
