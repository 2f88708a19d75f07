#include "app/panel/widgets.h"

#include "app/panel/imgui_pen.h"
#include "app/script_report.h"

namespace sombrero::app {
namespace {

constexpr float kLabelWidth = 10;  // in lines of text

/// Lists the last item in the script report, and adds its tooltip.
bool finish(bool acted, std::string_view label, const std::string& help) {
  request_glyphs(label);
  script_report::add_item(label.substr(0, label.find("##")));
  if (!help.empty()) tooltip(help);
  return acted;
}

/// Moves the cursor to the column of values, or past a label that extends into it.
void end_label() {
  const float width = ImGui::GetItemRectSize().x + ImGui::GetStyle().ItemInnerSpacing.x;
  ImGui::SameLine(0, std::max(kLabelWidth * ImGui::GetFontSize(), width) - ImGui::GetItemRectSize().x);
}

/// Breaks lines at spaces. ImGui would also break them at a decimal point.
std::string wrapped(std::string text, float width) {
  std::size_t line = 0;
  for (std::size_t gap = text.find(' '); gap != std::string::npos;) {
    const std::size_t next = text.find(' ', gap + 1);
    if (ImGui::CalcTextSize(&text[line], &text[std::min(next, text.size())]).x >= width) {
      text[gap] = '\n';
      line = gap + 1;
    }
    gap = next;
  }
  return text;
}

}  // namespace

void begin_row(std::string_view label) {
  ImGui::AlignTextToFramePadding();
  request_glyphs(label);
  ImGui::TextUnformatted(label.data(), label.data() + label.size());
  end_label();
  ImGui::SetNextItemWidth(-1);
}

void readout(std::string_view label, const std::string& value) {
  ImGui::TextDisabled("%.*s", static_cast<int>(label.size()), label.data());
  end_label();
  request_glyphs(value);
  script_report::add(fmt::format("={}", label), value);
  ImGui::TextUnformatted(value.c_str());
}

void heading(std::string_view text) {
  ImGui::Spacing();
  remark(std::string(text), render::kAccent);
  ImGui::Separator();
}

void remark(const std::string& text, const render::Colour& colour) {
  request_glyphs(text);
  ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(colour));
  ImGui::TextWrapped("%s", wrapped(text, ImGui::GetContentRegionAvail().x).c_str());
  ImGui::PopStyleColor();
}

void remark_on_backdrop(const std::string& text, const render::Colour& colour) {
  const float room = ImGui::GetContentRegionAvail().x;
  const render::Point corner = from_imgui(ImGui::GetCursorScreenPos());
  const render::Point size =
      from_imgui(ImGui::CalcTextSize(wrapped(text, room).c_str(), nullptr, false, room));
  const render::Point margin = from_imgui(ImGui::GetStyle().ItemSpacing) / 2.0F;
  ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(corner - margin), to_imgui(corner + size + margin),
                                            ImGui::ColorConvertFloat4ToU32(to_imgui(render::kTextBackdrop)));
  remark(text, colour);
}

void tooltip(const std::string& text) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive()) return;
  script_report::add("tooltip", text);
  request_glyphs(text);
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(24 * ImGui::GetFontSize());
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool button(const std::string& label, const std::string& help, int per_row) {
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float row = ImGui::GetWindowContentRegionMax().x - ImGui::GetWindowContentRegionMin().x;
  return finish(
      ImGui::Button(label.c_str(), {per_row == 0 ? 0 : (row + gap) / static_cast<float>(per_row) - gap, 0}),
      label, help);
}

bool choice_button(const std::string& label, bool chosen, const std::string& help, int per_row) {
  if (!chosen) return button(label, help, per_row);
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
    ImGui::PushStyleColor(part, ImGui::GetStyleColorVec4(ImGuiCol_CheckMark));
  ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(render::kPaper));
  button(label, "", per_row);
  ImGui::PopStyleColor(4);
  tooltip(help);
  return false;
}

bool checkbox(const std::string& label, bool& value, const std::string& help) {
  return finish(ImGui::Checkbox(label.c_str(), &value), label, help);
}

bool radio(const std::string& label, bool chosen, const std::string& help) {
  return finish(ImGui::RadioButton(label.c_str(), chosen) && !chosen, label, help);
}

bool header(const std::string& label) { return finish(ImGui::CollapsingHeader(label.c_str()), label, ""); }

// The label is drawn separately, since ImGui would cut a user's text at "##".
bool selectable(const std::string& label, bool chosen) {
  const float left = ImGui::GetCursorPosX();
  ImGui::PushID(label.data(), label.data() + label.size());
  const bool clicked = finish(ImGui::Selectable("##entry", chosen), label, "");
  ImGui::PopID();
  ImGui::GetWindowDrawList()->AddText(
      {ImGui::GetWindowPos().x + left, ImGui::GetItemRectMin().y + ImGui::GetStyle().ItemSpacing.y / 2},
      ImGui::GetColorU32(ImGuiCol_Text), label.c_str());
  return clicked;
}

bool text_input(const char* id, std::string& text, int flags, const char* hint) {
  constexpr std::size_t kRoomToPaste = 4096;
  std::string buffer = text;
  buffer.resize(text.size() + kRoomToPaste);
  const bool result = ImGui::InputTextWithHint(id, hint, buffer.data(), buffer.size(), flags);
  text = buffer.substr(0, buffer.find('\0'));
  request_glyphs(text);
  return result;
}

void begin_window(const char* name, render::Point position, render::Point size, int flags,
                  render::Point anchor) {
  ImGui::SetNextWindowPos(to_imgui(position), ImGuiCond_Always, to_imgui(anchor));
  ImGui::SetNextWindowSize(to_imgui(size));
  ImGui::Begin(name, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | flags);
}

bool begin_dialog(const std::string& title, render::Point size) {
  if (!ImGui::IsPopupOpen(title.c_str())) ImGui::OpenPopup(title.c_str());
  const render::Point screen = from_imgui(ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos(to_imgui(screen / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(to_imgui(glm::min(size * ImGui::GetFontSize(), screen)));
  return ImGui::BeginPopupModal(title.c_str(), nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

std::string duration_text(double seconds) {
  if (seconds >= 1) return fmt::format("{:.1f} s", seconds);
  return fmt::format("{:.{}f} ms", 1000 * seconds, seconds < 0.001 ? 2 : 1);
}

}  // namespace sombrero::app
