#include "app/viewport.h"

#include "app/navigation.h"
#include "app/panel/imgui_pen.h"
#include "render/overlay.h"
#include "studio/method_style.h"

namespace sombrero::app {

std::vector<render::Rect> Viewport::panes_of(const render::Rect& area, const Status& status) {
  if (!status.variant) return {area};
  const float half = std::max(std::floor(area.size().x / 2) - 1, 1.0F);
  return {{area.low, {area.low.x + half, area.high.y}}, {{area.high.x - half, area.low.y}, area.high}};
}

void Viewport::clear(float right) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::ivec2 size =
      glm::ceil(render::Point(right, io.DisplaySize.y) * from_imgui(io.DisplayFramebufferScale));
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, size.x, size.y);
  glClearColor(render::kPaper.r, render::kPaper.g, render::kPaper.b, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST);
}

double Viewport::draw(const Status& status, const View& shown, const QualityLimits& limits,
                      std::span<const render::Rect> panes, float clear_bottom) {
  if (software_renderer_) {
    // A software renderer's timer queries miss most of the drawing, and waiting for it costs nothing.
    const Stopwatch watch;
    draw_panes(status, shown, limits, panes, clear_bottom);
    gl::Fence().wait();
    return watch.seconds();
  }
  if (in_flight_) in_flight_->drawn.wait();
  const double seconds = in_flight_ ? device_watch_.seconds() : 0;
  device_watch_.start();
  draw_panes(status, shown, limits, panes, clear_bottom);
  device_watch_.stop();
  in_flight_ = {gl::Fence(), {status.subject, status.variant_subject}};
  return seconds;
}

void Viewport::draw_panes(const Status& status, const View& shown, const QualityLimits& limits,
                          std::span<const render::Rect> panes, float clear_bottom) {
  const render::Point density = from_imgui(ImGui::GetIO().DisplayFramebufferScale);
  clear(panes.back().low.x);
  if (panes.size() == 1) renderers_[1].reset();
  for (std::size_t side = 0; side < panes.size(); ++side) {
    const render::Rect& pane = panes[side];
    const render::Subject& subject = side == 0 ? status.subject : status.variant_subject;
    const View view = fitted_to(pane, shown, subject.stage);
    const glm::ivec2 size = glm::max(glm::round(pane.size() * density), 1.0F);
    std::optional<render::Renderer>& renderer = renderers_[side];
    if (!renderer) renderer.emplace();
    renderer->draw(subject, view,
                   {.width = size.x,
                    .height = size.y,
                    .coarseness = divide_up(size.y, subject.field ? 720 : limits.light_rows),
                    .left = static_cast<int>(pane.low.x * density.x),
                    .single_stars = limits.single_stars});

    ImGuiPen pen(ImGui::GetBackgroundDrawList(), pane);
    draw_overlay(pen, subject, view, render::Lens(subject, view, pane),
                 {pane.low, {pane.high.x, clear_bottom}});
    if (status.variant) {
      const studio::Variant run =
          side == 0 ? studio::variant_of(status.input.scene, status.variant->universe.has_value())
                    : *status.variant;
      pen.tag(pane.low + 0.7F * pen.em(), {0, 0}, studio::label_of(run), studio::colour_of(run.method));
    }
  }
}

}  // namespace sombrero::app
