#include <imgui.h>

#include "app/panel/tabs.h"
#include "app/script_report.h"
#include "studio/charts.h"

namespace sombrero::app {
namespace {

/// Empty until it has been measured.
std::span<const studio::Reading> readings_of(const Status& status, const std::string& measurement) {
  const auto found = status.readings.find(measurement);
  return found == status.readings.end() ? std::span<const studio::Reading>() : *found->second;
}

/// Whether the plot is of a scalar that this run has turned out not to have.
bool is_void(const analysis::Plot& plot, std::span<const studio::Reading> readings) {
  if (!plot.table.empty() || readings.empty()) return false;
  const analysis::Column* const scalar = readings[0].result.scalars.find(plot.y.column);
  return scalar == nullptr || !scalar->applies;
}

}  // namespace

void PlotsTab::show_plot(const analysis::Measurement& measurement, const analysis::Plot& plot) {
  if (is_void(plot, readings_of(status_, measurement.name))) return;
  // It is measured only while it is drawn, here or large.
  const auto chart = [this, &measurement, &plot] {
    if (measurement.subject == analysis::Subject::galaxy) {
      controls_.measured_galaxy = galaxy_ - 1;
    } else {
      controls_.measurements.insert(measurement.name);
    }
    return studio::chart_of(plot, readings_of(status_, measurement.name));
  };
  charts_.show({plot.name, plot.title, chart}, plot.lines);
}

void PlotsTab::show_halo_list() {
  constexpr std::size_t kListed = 8;
  constexpr double kRadiiInView = 6;
  const std::span<const studio::Reading> readings = readings_of(status_, "halos");
  if (readings.empty()) return;
  const analysis::Table& halos = readings[0].result.table("halos");
  const analysis::Column& position = halos.at("centre");
  remark(halos.rows() == 0 ? "No halo has formed yet."
                           : fmt::format("{} halos. Click one to fly there:", halos.rows()));
  for (std::size_t i = 0; i < std::min(halos.rows(), kListed); ++i) {
    if (button(fmt::format("Halo {}", i + 1), "", 0))
      tools_.fly_to({position.at(i, 0), position.at(i, 1), position.at(i, 2)},
                    kRadiiInView * halos.at("radius").at(i));
    ImGui::SameLine();
    const Units units = status_.units();
    remark(fmt::format(
        "M200 {}, R200 {}, {:.0f} particles", render::measure_text(halos.at("m200").at(i), units.mass, 2),
        render::measure_text(halos.at("r200").at(i), units.length, 3), halos.at("particles").at(i)));
  }
}

void PlotsTab::show_dark_halo_switch() {
  bool present = !status_.dark_matter_removed;
  if (status_.has_dark_matter && checkbox("Dark halo", present,
                                          "Takes the dark matter out of the running scene, or puts it back. "
                                          "Without it the outer stars are too fast to stay"))
    runner_.post([present](studio::Session& session, Progress&) { session.set_dark_matter(present); });
  ImGui::Spacing();
}

void PlotsTab::show() {
  const Scene& scene = status_.input.scene;
  std::int64_t galaxies = status_.subject.identities->galaxy_count();
  // Particles without labels may form several.
  if (const auto readings = readings_of(status_, "structure"); galaxies == 1 && !readings.empty())
    galaxies = readings[0].result.scalars.at("galaxies").integer_at(0);
  galaxy_ = std::min(galaxy_, galaxies);
  if (galaxies > 1 && !scene.cosmology.expands()) {
    setting_widget({"curve.galaxy",
                    &galaxy_,
                    "Whose rotation curve and structure to show",
                    Quantity::none,
                    {1, static_cast<double>(galaxies)}},
                   "Galaxy");
  }
  std::vector<std::string> sections;  // in the order of their first plots
  const auto show_section = [&](const std::string& section) {
    for (const analysis::Measurement& measurement : analysis::measurements()) {
      if (measurement.refusal(scene) || !measurement.suits_window(scene)) continue;
      for (const analysis::Plot& plot : measurement.plots) {
        if (!plot.suits_window(scene)) continue;
        if (plot.section == section) {
          show_plot(measurement, plot);
        } else if (section.empty() && std::ranges::count(sections, plot.section) == 0) {
          sections.push_back(plot.section);
        }
      }
    }
  };
  show_section("");
  scene.cosmology.expands() ? show_halo_list() : show_dark_halo_switch();
  charts_.show({"energy", "Energy drift", [this] { return studio::energy_chart(status_); }}, 11);
  charts_.show({"timing", "Where the time goes", [this] { return studio::timing_chart(status_); }}, 12);
  for (const std::string& section : sections) {
    if (!header(section)) continue;
    show_section(section);
    if (section == "Halos" && !scene.cosmology.expands()) show_halo_list();
  }
}

}  // namespace sombrero::app
