#include "app/hud/timeline_bar.h"

#include <algorithm>

#include "app/panel/imgui_pen.h"
#include "app/panel/widgets.h"
#include "app/script_report.h"
#include "render/number_text.h"
#include "render/overlay.h"

namespace sombrero::app {

TimelineBar::Scale TimelineBar::scale() const {
  if (status_.playing_back) {
    const auto last = static_cast<double>(status_.files_in_series);
    return {1, static_cast<double>(status_.steps + 1), last, 1, last};
  }
  constexpr double kMinSteps = 100;
  const std::vector<Timeline::Bookmark>& kept = *status_.bookmarks;
  const double now = status_.time;
  double first = now;
  double last = now;
  for (const Timeline::Bookmark& bookmark : kept) {
    first = std::min(first, bookmark.time);
    last = std::max(last, bookmark.time);
  }
  // A run has no end, so the ruler always extends past the current time, to a round length.
  const double needed =
      1.05 * std::max({last - first, fast_forward_.has_goal() ? editor_.shown_view().best_time - first : 0,
                       kMinSteps * status_.input.scene.dt.value_or(1)});
  const double length = render::nice_number_below(2.5 * needed);
  const double start = status_.input.scene.backwards ? last - length : first;
  return {first, now, last, start, start + length};
}

std::int64_t TimelineBar::step_near(double value) const {
  if (status_.playing_back) return std::llround(value) - 1;
  Timeline::Bookmark nearest{status_.time, status_.steps};
  for (const Timeline::Bookmark& kept : *status_.bookmarks) {
    if (std::abs(kept.time - value) < std::abs(nearest.time - value)) nearest = kept;
  }
  return nearest.steps;
}

void TimelineBar::show_buttons(bool recording) {
  if (bool on = status_.playing_back; status_.files_in_series > 0) {
    if (checkbox("Play the files", on,
                 fmt::format("Shows the {} numbered snapshots in turn, rather than simulating from this one",
                             status_.files_in_series)))
      runner_.post([on](studio::Session& session, Progress&) { session.play_back(on); });
    ImGui::SameLine();
  }
  if (!fast_forward_.has_goal()) return;
  ImGui::BeginDisabled(recording || fast_forward_.is_on());
  if (button("Best moment",
             fmt::format("Goes to {}, and pauses there (B)",
                         render::measure_text(editor_.shown_view().best_time, status_.units().time, 4)),
             0))
    fast_forward_.start();
  ImGui::EndDisabled();
  ImGui::SameLine();
}

void TimelineBar::draw_ruler(const render::Rect& track, const Scale& scale, bool is_hot) const {
  ImGuiPen pen(ImGui::GetWindowDrawList(), {{0, 0}, from_imgui(ImGui::GetIO().DisplaySize)});
  const float em = pen.em();
  const auto point_at = [&](double value) {
    const auto fraction = static_cast<float>((value - scale.start) / (scale.end - scale.start));
    return glm::round(render::Point(glm::mix(track.low.x, track.high.x, fraction), track.low.y + 0.25F * em));
  };
  const render::Colour unreached(0.3F, 0.32F, 0.38F, 1);
  pen.line(point_at(scale.start), point_at(scale.end), unreached, pen.hairline());
  pen.line(point_at(scale.first), point_at(scale.last), render::kInk, 2 * pen.hairline());

  // Ticks fall on round numbers in the unit that the clock shows.
  const double factor = status_.playing_back ? 1 : render::plain_unit(status_.units().time).factor;
  const double ticks_that_fit = std::max(track.size().x / (9 * em), 1.0F);
  const double gap = std::max(render::nice_number_below(factor * (scale.end - scale.start) / ticks_that_fit),
                              status_.playing_back ? 1.0 : 0.0);
  const double first_tick = std::ceil(factor * scale.start / gap);
  for (int k = 0; k < 3 * ticks_that_fit + 1 && (first_tick + k) * gap <= factor * scale.end + 1e-9 * gap;
       ++k) {
    const render::Point at = point_at((first_tick + k) * gap / factor);
    pen.line(at, at + render::Point(0, 0.3F * em), render::kFaintInk, pen.hairline());
    pen.label(at + render::Point(0, 0.35F * em), {0.5F, 0}, render::short_number((first_tick + k) * gap, 5),
              render::kFaintInk);
  }
  if (const double best = editor_.shown_view().best_time; fast_forward_.has_goal() && best >= scale.first)
    pen.ring(point_at(best), 0.25F * em, render::kAccent);
  pen.dot(point_at(held_at_.value_or(scale.present)), (is_hot ? 0.48F : 0.38F) * em, render::kAccent);
  for (const auto& [name, value] :
       {std::pair("@timeline start", scale.first), {"@timeline knob", scale.present}})
    script_report::add(name, fmt::format("{:.0f} {:.0f}", point_at(value).x, point_at(value).y));
}

float TimelineBar::show(const render::Rect& picture, bool recording) {
  const float em = ImGui::GetFontSize();
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const float height = ImGui::GetFrameHeight() + padding.y;
  ImGui::SetNextWindowBgAlpha(0.92F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {padding.x, padding.y / 2});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  begin_window("Timeline", {picture.low.x, picture.high.y - height}, {picture.size().x, height},
               ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar(2);
  show_buttons(recording);
  const std::string clock = render::clock_text(status_.subject);
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(clock.c_str());
  script_report::add("clock", clock);
  ImGui::SameLine(left + (status_.subject.redshift ? 12 : 7.5F) * em);

  ImGui::InvisibleButton("timeline",
                         {std::max(ImGui::GetContentRegionAvail().x, 3 * em), ImGui::GetFrameHeight()});
  script_report::add_item("timeline");
  const render::Point inset(em, 0);  // room for the first and last tick labels
  const render::Rect track{from_imgui(ImGui::GetItemRectMin()) + inset,
                           from_imgui(ImGui::GetItemRectMax()) - inset};
  const Scale now = scale();
  const std::optional<double> was_held_at = std::exchange(held_at_, std::nullopt);
  if (ImGui::IsItemActive() && ImGui::IsMousePosValid()) {
    const double fraction = (ImGui::GetMousePos().x - track.low.x) / track.size().x;
    held_at_ = std::clamp(glm::mix(now.start, now.end, fraction), now.first, now.last);
    if (!was_held_at) {
      fast_forward_.stop();
      runner_.play(false);
    }
    if (held_at_ != was_held_at) wanted_step_ = step_near(*held_at_);
  }
  draw_ruler(track, now, ImGui::IsItemHovered() || held_at_);
  tooltip(
      status_.playing_back
          ? fmt::format("File {} of {}. Drag the knob to show another.", status_.steps + 1,
                        status_.files_in_series)
          : fmt::format(
                "Drag the knob to rewind, and play to go on from there.\n{} states kept, in {} of {} MiB.",
                status_.bookmarks->size(), divide_up<std::size_t>(status_.timeline_bytes, 1 << 20),
                preferences_.timeline_mib));
  ImGui::End();
  if (wanted_step_ && status_.caught_up) {
    if (*wanted_step_ != status_.steps)
      runner_.post([step = *wanted_step_](studio::Session& session, Progress&) { session.seek(step); });
    wanted_step_.reset();
  }
  return height;
}

}  // namespace sombrero::app
