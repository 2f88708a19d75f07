#include "sombrero/app/readouts.h"

#include <imgui.h>

#include "sombrero/app/setting_widget.h"

namespace sombrero::app {
namespace {

using Activity = Status::Activity;

std::string duration(double seconds) {
  if (seconds >= 1) return fmt::format("{:.1f} s", seconds);
  return fmt::format("{:.{}f} ms", 1000 * seconds, seconds < 0.001 ? 2 : 1);
}

void readout(const char* label, const std::string& value) {
  ImGui::TextDisabled("%s", label);
  ImGui::SameLine(8.4F * ImGui::GetFontSize());
  ImGui::TextUnformatted(value.c_str());
}

void coloured_text(const std::string& text, const ImVec4& colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextWrapped("%s", text.c_str());
  ImGui::PopStyleColor();
}

}  // namespace

void show_timings(const Status& status, double drawing_seconds, double frame_seconds, bool lightened) {
  readout("Time", fmt::format("{:.4g} {}", status.time, units_of(status.source.scene.units).time));
  readout("Forces", fmt::format("{} on the {}", duration(status.force_seconds),
                                status.device == Device::gpu ? "GPU" : "CPU"));
  readout("Drawing", duration(drawing_seconds));
  readout("Frames", fmt::format("{:.0f} a second", frame_seconds > 0 ? 1 / frame_seconds : 0));
  if (lightened)
    coloured_text("No GPU here, so this preset has fewer particles and less refinement.",
                  ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
}

void show_comparison(Runner& runner, const Status& status) {
  const bool busy = status.activity == Activity::comparing;
  if (ImGui::Button(busy ? "Comparing; click to stop###compare" : "Compare exact and blur###compare",
                    {-1, 0})) {
    busy ? runner.cancel() : runner.compare();
  }
  tooltip("Times both methods on the present particles, and checks blur against a float64 sum (C)");
  if (status.comparison.empty()) return;
  const Measurement& exact = status.comparison.front();
  const Measurement& blur = status.comparison.back();
  readout("Exact", duration(exact.seconds) + (exact.extrapolated_from > 0 ? ", extrapolated" : ""));
  readout("Blur", duration(blur.seconds));
  readout("Speed-up", fmt::format("{:.1f}x for {}", exact.seconds / blur.seconds, blur.particles));
  readout("Blur's error", fmt::format("{:.2f}% median", 100 * blur.error_median));
  readout("", fmt::format("{:.1f}% for the worst 1%", 100 * blur.error_p99));
}

void show_messages(const Status& status, float left) {
  constexpr double kNoticeable = 0.5;  // seconds
  const bool slow = status.activity != Activity::idle && status.activity_seconds > kNoticeable;
  if (!slow && status.error.empty() && status.warnings.empty()) return;
  ImGui::SetNextWindowPos({left, 0});
  ImGui::SetNextWindowSize({ImGui::GetIO().DisplaySize.x - left, 0});
  ImGui::Begin("Messages", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoInputs |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  if (!status.error.empty()) coloured_text(status.error, {1, 0.5F, 0.45F, 1});
  for (const std::string& warning : status.warnings) coloured_text(warning, {0.95F, 0.78F, 0.42F, 1});
  if (slow) {
    const char* what = status.activity == Activity::loading
                           ? "Preparing"
                           : (status.activity == Activity::stepping ? "Stepping" : "Comparing");
    ImGui::ProgressBar(static_cast<float>(status.progress), {14 * ImGui::GetFontSize(), 0}, "");
    ImGui::SameLine();
    ImGui::Text("%s, %.0f s", what, status.activity_seconds);
  }
  ImGui::End();
}

}  // namespace sombrero::app
