#include "app/panel/imgui_pen.h"
#include "app/panel/tabs.h"
#include "app/script_report.h"
#include "engine/methods.h"
#include "gravity/methods.h"
#include "render/number_text.h"
#include "scene/setting_section.h"
#include "studio/charts.h"
#include "studio/method_style.h"

namespace sombrero::app {
namespace {

void show_table(const std::vector<Measurement>& results) {
  if (!ImGui::BeginTable("results", 5, ImGuiTableFlags_SizingStretchProp | ImGuiTableFlags_RowBg)) return;
  const auto cell = [](const std::string& text, const render::Colour& colour = render::kInk) {
    ImGui::TableNextColumn();
    ImGui::TextColored(to_imgui(colour), "%s", text.c_str());
  };
  const auto percent = [](double fraction) { return render::short_number(100 * fraction, 2); };
  for (const char* title : {"", "time", "gain", "err. %", "p99 %"}) cell(title, render::kFaintInk);
  for (const Measurement& result : results) {
    const std::optional<double> ratio = speed_up(result, results);
    cell(studio::label_of(result.contender()), studio::colour_of(result.method));
    cell(render::rough_duration(result.seconds) + (result.extrapolated_from > 0 ? "*" : ""));
    cell(ratio ? render::short_number(*ratio, 2) + "x" : "");
    cell(percent(result.error_median));
    cell(percent(result.error_p99));
  }
  ImGui::EndTable();
  tooltip(
      fmt::format("For {} particles: the time to find the forces, the speed-up over direct, and the median "
                  "and 99th-percentile error against a float64 sum",
                  results[0].particles));
  if (std::ranges::any_of(results, &Measurement::extrapolated_from))
    remark("* extrapolated from fewer particles");
}

}  // namespace

void LabTab::show() {
  show_contenders();
  if (begin_section("These particles", Section::comparison)) show_comparison();
  if (begin_section("Sweep over N", Section::sweep)) show_sweep();
  if (begin_section("Split view", Section::split)) show_split();
}

bool LabTab::begin_section(const std::string& label, Section section) {
  const bool was_open = section_ == section;
  ImGui::SetNextItemOpen(was_open);
  if (header(label) != was_open) section_ = was_open ? Section::none : section;
  return section_ == section;
}

std::vector<Contender> LabTab::contenders() const {
  std::vector<Contender> all;
  for (const auto& [method, chosen] : chosen_) {
    if (chosen && on_cpu_) all.push_back({method, Device::cpu});
    if (chosen && on_gpu_ && runs_on(method, Device::gpu)) all.push_back({method, Device::gpu});
  }
  return all;
}

bool LabTab::start_or_stop(const std::string& label, const std::string& help) {
  const bool busy = status_.activity == Status::Activity::comparing;
  const bool clicked = button(fmt::format("{}###{}", busy ? "Stop" : label, label), help);
  if (clicked && busy) runner_.cancel();
  return clicked && !busy;
}

void LabTab::show_contenders() {
  int shown = 0;
  for (const MethodDescriptor& descriptor : method_descriptors()) {
    const Method method = descriptor.method;
    if (shown % 3 != 0) ImGui::SameLine(7.2F * static_cast<float>(shown % 3) * ImGui::GetFontSize());
    ++shown;
    ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(studio::colour_of(method)));
    ImGui::PushStyleColor(ImGuiCol_CheckMark, to_imgui(studio::colour_of(method)));
    checkbox(std::string(name_of(method)), chosen_[method]);
    ImGui::PopStyleColor(2);
    tooltip(std::string(descriptor.use));
  }
  if (gl::find_device() == nullptr)
    return remark("Below OpenGL 4.3 there are no compute shaders, so all run on the cpu.");
  checkbox("cpu", on_cpu_);
  ImGui::SameLine(7.2F * ImGui::GetFontSize());
  checkbox(std::string(studio::label_of(Device::gpu)), on_gpu_,
           software_renderer_ ? "There is no GPU here: the shaders run on the processor, slowly" : "");
}

void LabTab::show_comparison() {
  if (start_or_stop("Compare", "Times each ticked method on each ticked device, and measures its error"))
    runner_.compare(contenders());
  const std::vector<Measurement>& results = status_.comparison;
  if (results.empty()) return;
  show_table(results);
  charts_.show({"errors", "Force errors", [this] { return studio::error_histogram(status_.comparison); }},
               11);
  if (button("Save the table as CSV...")) files_.ask_to_export("-comparison.csv", measurements_csv(results));
}

void LabTab::show_sweep() {
  setting_widget(
      {"largest", &largest_count_, "The largest count of particles to try", Quantity::none, {300, 2e9}},
      "Up to");
  if (start_or_stop("Sweep", "Makes this scene with more and more particles, and times each ticked method")) {
    const std::shared_ptr<Snapshot>& file = status_.input.particles;
    runner_.sweep(contenders(),
                  sweep_counts(file ? std::min<std::int64_t>(largest_count_, std::ssize(file->particles))
                                    : largest_count_));
  }
  if (status_.sweep.empty()) return;
  const auto chart = [this] { return studio::sweep_chart(status_.sweep); };
  // The chart leaves room for the last section's header.
  const float room =
      (ImGui::GetContentRegionAvail().y - 2 * ImGui::GetFrameHeightWithSpacing()) / ImGui::GetFontSize();
  charts_.show({"sweep", "Time against the count of particles", chart,
                [this] { return measurements_csv(status_.sweep); }},
               std::clamp(room, 10.0F, 24.0F));
  for (const render::Rule& rule : chart().rules) script_report::add("crossover", rule.text);
}

void LabTab::offer_other_universe() {
  if (status_.input.particles || !status_.input.scene.cosmology.has_spectrum()) return;
  heading("Another universe");
  setting_widget({"other.omega_matter", &universe_.omega_matter,
                  "The right-hand universe's density of matter", Quantity::none, Range{0.05, 10}},
                 "Matter density");
  setting_widget(
      {"other.sigma8", &universe_.sigma8, "The strength of its ripples today", Quantity::none, {0.01, 10}},
      "Ripples (sigma 8)");
  if (button("Start both", "From the same seed, side by side, at one redshift"))
    runner_.post([other = universe_](studio::Session& session, Progress& progress) {
      session.split_universes(other, progress);
    });
}

void LabTab::show_split() {
  if (!status_.variant) {
    setting_widget(
        {"rival.method", choice(variant_.method, kMethodNames), "The method of the right-hand run"},
        "Method");
    setting_widget({"rival.integrator", choice(variant_.integrator, kIntegratorNames), "Its integrator"},
                   "Integrator");
  }
  if (button(status_.variant ? "Join###split" : "Split###split",
             "Runs the present state on in two ways, side by side")) {
    runner_.post([variant = status_.variant ? std::nullopt : std::optional(variant_)](
                     studio::Session& session, Progress&) { session.split(variant); });
  }
  if (!status_.variant) return offer_other_universe();
  charts_.show({"divergence", "How far the two runs have parted",
                [this] { return studio::divergence_chart(status_); }},
               10.5F);
  charts_.show({"energy", "Energy drift", [this] { return studio::energy_chart(status_); }}, 10.5F);
}

}  // namespace sombrero::app
