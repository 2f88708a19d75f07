#include "app/panel/race_card.h"

#include "app/panel/imgui_pen.h"
#include "app/panel/widgets.h"
#include "app/script_report.h"
#include "compute/gl/context.h"
#include "engine/fitting.h"
#include "render/number_text.h"
#include "studio/charts.h"
#include "studio/method_style.h"

namespace sombrero::app {
namespace {

using render::Point;

constexpr float kLapLines = 3.1F;
constexpr float kHeadLines = 1.6F;
constexpr double kMinShownError = 1e-5;  // smaller errors are within the exact sum's own rounding

/// Two significant figures: "2.5" or "1,200".
std::string ratio_text(double ratio) {
  return ratio < 100 ? render::short_number(two_digits(ratio), 2) : render::grouped_number(two_digits(ratio));
}

std::string time_text(const Measurement& result) {
  return render::rough_duration(result.seconds) + (result.extrapolated_from > 0 ? "*" : "");
}

std::string gain_text(const Race::Lap& lap) {
  const bool is_estimate = lap.direct.extrapolated_from > 0 || lap.challenger.extrapolated_from > 0;
  return fmt::format("{}x {}{}", ratio_text(std::max(lap.gain(), 1 / lap.gain())),
                     lap.gain() >= 1 ? "faster" : "slower", is_estimate ? "*" : "");
}

std::string error_text(double error) {
  if (std::isnan(error)) return "-";
  return error < kMinShownError ? "< 0.001%" : render::short_number(100 * error, 2) + "%";
}

/// The table of laps. All its bars share one logarithmic scale, on which N^2 grows twice as fast as N.
class LapTable {
 public:
  LapTable(render::Pen& pen, const Race& race, const render::Rect& area)
      : pen_(pen), race_(race), area_(area) {
    if (race.laps.empty()) return;
    // The scale ends at the time that N^2 predicts for the last count, so that early bars keep their length
    // as later results arrive.
    const Race::Lap& first = race.laps.front();
    shortest_ = std::min(first.direct.seconds, first.challenger.seconds);
    longest_ = first.direct.seconds * square(static_cast<double>(Race::kMultiples.back()));
    for (const Measurement& result : race.measurements()) {
      shortest_ = std::min(shortest_, result.seconds);
      longest_ = std::max(longest_, result.seconds);
    }
    shortest_ /= 2;
  }

  void draw(std::string_view unfinished) {
    const float top = area_.low.y;
    pen_.text({area_.low.x, top}, "particles", render::kFaintInk);
    pen_.text({names_, top}, "time for the forces (log scale)", render::kFaintInk);
    pen_.text({gains_, top}, name_of(race_.challenger.method), studio::colour_of(race_.challenger.method));
    pen_.text({errors_, top}, "its error", render::kFaintInk);
    for (std::size_t lap = 0; lap < Race::kMultiples.size(); ++lap) {
      const float y = std::round(top + (kHeadLines + kLapLines * static_cast<float>(lap)) * em_);
      pen_.line({area_.low.x, y - 0.35F * em_}, {area_.high.x, y - 0.35F * em_}, {1, 1, 1, 0.12F}, 1);
      const std::size_t multiple = Race::kMultiples[lap];
      pen_.text({area_.low.x, y}, render::grouped_number(static_cast<double>(multiple * race_.particles)),
                render::kInk);
      pen_.text({area_.low.x, y + row_height_}, multiple == 1 ? "these" : fmt::format("{} times", multiple),
                render::kFaintInk);
      if (lap < race_.laps.size()) {
        draw_lap(race_.laps[lap], y);
      } else {
        pen_.text({names_, y}, unfinished, render::kFaintInk);
      }
    }
  }

 private:
  void draw_lap(const Race::Lap& lap, float y) {
    draw_bar(lap.direct, y);
    draw_bar(lap.challenger, y + row_height_);
    pen_.text({gains_, y + std::round(row_height_ / 2)}, gain_text(lap), render::kInk);
    pen_.text({errors_, y + std::round(row_height_ / 2)}, error_text(lap.challenger.error_median),
              render::kInk);
  }

  void draw_bar(const Measurement& result, float y) {
    const render::Colour colour = studio::colour_of(result.method);
    const auto fraction =
        static_cast<float>(std::log(result.seconds / shortest_) / std::log(longest_ / shortest_));
    const float room = std::max(gains_ - 5 * em_ - bars_, em_);
    const render::Rect bar{{bars_, y + 1},
                           glm::round(Point(bars_ + std::max(fraction * room, 3.0F), y + em_))};
    pen_.text({names_, y}, result.method == Method::direct ? "exact" : name_of(result.method), colour);
    pen_.fill(bar, colour);
    if (result.extrapolated_from > 0)
      pen_.fill({bar.low + pen_.hairline(), bar.high - pen_.hairline()}, {glm::vec3(render::kPaper), 0.8F});
    pen_.text(glm::round(Point(bar.high.x + 0.4F * em_, y)), time_text(result), render::kInk);
  }

  render::Pen& pen_;
  const Race& race_;
  render::Rect area_;
  double shortest_ = 0, longest_ = 0;  // seconds, at the two ends of the scale
  float em_ = pen_.em();
  float row_height_ = std::round(1.25F * em_);
  // The left edges of the columns.
  float names_ = std::round(area_.low.x + 6.5F * em_);
  float bars_ =
      std::round(names_ + std::max(pen_.width_of(name_of(race_.challenger.method)), 2.7F * em_) + 0.5F * em_);
  float errors_ = std::round(area_.high.x - 4.4F * em_);
  float gains_ = std::round(errors_ - 7.8F * em_);
};

void show_laps(const Race& race, bool running) {
  const Point corner = from_imgui(ImGui::GetCursorScreenPos());
  const float lines = kHeadLines + kLapLines * Race::kMultiples.size() - 0.5F;
  const render::Rect area{corner,
                          corner + Point(ImGui::GetContentRegionAvail().x, lines * ImGui::GetFontSize())};
  ImGui::Dummy(to_imgui(area.size()));
  script_report::add_item("laps");
  {
    ImGuiPen pen(ImGui::GetWindowDrawList(), area);
    LapTable(pen, race, area).draw(running ? "timing..." : "stopped");
  }
  for (const Race::Lap& lap : race.laps) {
    script_report::add(
        "lap", fmt::format("{}: exact {}, {} {}, {}, error {}", lap.challenger.particles,
                           time_text(lap.direct), name_of(lap.challenger.method), time_text(lap.challenger),
                           gain_text(lap), error_text(lap.challenger.error_median)));
  }
}

void show_verdict(const Race& race, const Status& status) {
  const Race::Lap& first = race.laps.front();
  const Race::Lap& last = race.laps.back();
  const std::string_view challenger = name_of(race.challenger.method);
  const auto growth = [](const Measurement& from, const Measurement& to) {
    return ratio_text(to.seconds / from.seconds) + (to.extrapolated_from > 0 ? "*" : "");
  };
  std::string verdict = fmt::format(
      "N² against N: {} times the particles take the exact sum {} times as long, and {} {} times.",
      Race::kMultiples.back(), growth(first.direct, last.direct), challenger,
      growth(first.challenger, last.challenger));
  if (first.challenger.error_p99 >= kMinShownError) {
    verdict +=
        fmt::format(" The error is the median; on these particles one force in a hundred is off by over {}.",
                    error_text(first.challenger.error_p99));
  }
  remark(verdict, render::kInk);
  script_report::add("verdict", verdict);
  if (race.has_equal_masses)
    remark("These particles are massless and need neither method, so the race gives them equal masses.");
  if (std::ranges::any_of(race.measurements(), &Measurement::extrapolated_from))
    remark("* Extrapolated from fewer particles, as it would take too long.");
  if (status.force_seconds > 0 && status.device == race.challenger.device) {
    const bool is_real_gpu = status.device == Device::gpu && !studio::is_emulated(status.device);
    const std::string why = fmt::format(
        "Each time is the fastest of several tries. The Run tab's {} is for the last step, by {}, which "
        "shared the {} with the drawing.",
        duration_text(status.force_seconds), name_of(status.input.scene.method),
        is_real_gpu ? "GPU" : "processor");
    remark(why);
    script_report::add("timing note", why);
  }
  if (studio::is_emulated(race.challenger.device))
    remark("There is no GPU here: the processor runs the shaders, so these are not a card's times.");
}

}  // namespace

void show_race_card(Runner& runner, const Status& status, ChartViewer& charts, const render::Rect& picture) {
  if (!status.race || charts.is_large()) return;
  const Race& race = *status.race;
  const float em = ImGui::GetFontSize();
  ImGui::SetNextWindowBgAlpha(0.96F);
  begin_window("Race", {picture.centre().x, picture.high.y - em},
               {std::min(46 * em, picture.size().x - em), 0}, ImGuiWindowFlags_None, {0.5F, 1});
  const std::string title =
      fmt::format("The race: exact against {}, on the {}", name_of(race.challenger.method),
                  studio::label_of(race.challenger.device));
  remark(title, render::kInk);
  script_report::add("race", title);
  ImGui::Spacing();
  show_laps(race, status.activity == Status::Activity::comparing);
  if (race.is_finished()) show_verdict(race, status);
  const Device other = race.challenger.device == Device::gpu ? Device::cpu : Device::gpu;
  const int buttons = gl::find_device() != nullptr ? 4 : 3;
  if (button("Race again", "", buttons)) runner.race(race.challenger.device);
  ImGui::SameLine();
  if (buttons == 4) {
    if (button(fmt::format("On the {}", studio::label_of(other)), "The scene itself stays where it is",
               buttons))
      runner.race(other);
    ImGui::SameLine();
  }
  ImGui::BeginDisabled(race.laps.empty());
  if (button("As a chart", "Opens it large, to read or to save", buttons)) {
    const std::vector<Measurement> results = race.measurements();
    charts.enlarge({"race", title, [results] { return studio::sweep_chart(results); },
                    [results] { return measurements_csv(results); }});
  }
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (button("Close the race", "Esc", buttons)) runner.dismiss_race();
  ImGui::End();
}

}  // namespace sombrero::app
