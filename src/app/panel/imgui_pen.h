#pragma once

#include <imgui.h>

#include "app/panel/glyphs.h"
#include "render/pen.h"

namespace sombrero::app {

inline ImVec2 to_imgui(render::Point point) { return {point.x, point.y}; }
inline ImVec4 to_imgui(const render::Colour& colour) { return {colour.r, colour.g, colour.b, colour.a}; }
inline render::Point from_imgui(ImVec2 point) { return {point.x, point.y}; }

/// Draws to an ImGui draw list, clipped to one rectangle for the pen's lifetime.
class ImGuiPen final : public render::Pen {
 public:
  ImGuiPen(ImDrawList* list, const render::Rect& area) : list_(list) {
    list_->PushClipRect(to_imgui(area.low), to_imgui(area.high), true);
  }
  ImGuiPen(const ImGuiPen&) = delete;
  ImGuiPen& operator=(const ImGuiPen&) = delete;
  ~ImGuiPen() override { list_->PopClipRect(); }

  void line(render::Point from, render::Point to, const render::Colour& colour, float width) override {
    list_->AddLine(to_imgui(from), to_imgui(to), packed(colour), width);
  }
  void fill(const render::Rect& rect, const render::Colour& colour) override {
    list_->AddRectFilled(to_imgui(rect.low), to_imgui(rect.high), packed(colour));
  }
  void dot(render::Point centre, float radius, const render::Colour& colour) override {
    list_->AddCircleFilled(to_imgui(centre), radius, packed(colour));
  }
  void ring(render::Point centre, float radius, const render::Colour& colour) {
    list_->AddCircle(to_imgui(centre), radius, packed(render::kTextBackdrop), 0, 4 * hairline());
    list_->AddCircle(to_imgui(centre), radius, packed(colour), 0, 1.5F * hairline());
  }
  void text(render::Point top_left, std::string_view utf8, const render::Colour& colour) override {
    request_glyphs(utf8);
    list_->AddText(to_imgui(top_left), packed(colour), utf8.data(), utf8.data() + utf8.size());
  }
  [[nodiscard]] float width_of(std::string_view utf8) const override {
    return ImGui::CalcTextSize(utf8.data(), utf8.data() + utf8.size()).x;
  }
  [[nodiscard]] float em() const override { return ImGui::GetFontSize(); }

 private:
  static ImU32 packed(const render::Colour& colour) {
    return ImGui::ColorConvertFloat4ToU32(to_imgui(colour));
  }

  ImDrawList* list_;
};

}  // namespace sombrero::app
