#include <imgui.h>

#include "app/panel/tabs.h"
#include "app/script_report.h"
#include "studio/charts.h"

namespace sombrero::app {

void PlotsTab::show_costs() {
  charts_.show({"energy", "Energy drift", [this] { return studio::energy_chart(status_); }}, 11);
  charts_.show({"timing", "Where the time goes", [this] { return studio::timing_chart(status_); }}, 12);
}

void PlotsTab::show_universe() {
  constexpr std::size_t kListed = 8;
  constexpr double kRadiiInView = 6;
  const auto show_survey = [this](const char* name, const char* title, auto make) {
    const auto chart = [this, make] {
      controls_.surveys_box = true;
      return make(status_.surveys ? std::span(*status_.surveys) : std::span<const studio::BoxSurvey>());
    };
    charts_.show({name, title, chart}, 13);
  };
  show_survey("power", "Power spectrum", studio::power_chart);
  show_survey("mass-function", "Halo mass function", studio::mass_function_chart);
  if (!status_.surveys) return;
  const std::vector<FoundHalo>& halos = status_.surveys->front().halos;
  remark(halos.empty() ? "No halo has formed yet."
                       : fmt::format("{} halos. Click one to fly there:", halos.size()));
  for (std::size_t i = 0; i < std::min(halos.size(), kListed); ++i) {
    if (button(fmt::format("Halo {}", i + 1), "", 0))
      tools_.fly_to(halos[i].position, kRadiiInView * halos[i].radius);
    ImGui::SameLine();
    remark(fmt::format("{}, {} particles", render::measure_text(halos[i].mass, status_.units().mass, 2),
                       halos[i].particles));
  }
}

void PlotsTab::show() {
  if (status_.input.scene.cosmology.expands()) {
    show_universe();
    return show_costs();
  }
  const std::int64_t galaxies = status_.subject.identities->galaxy.back() + 1;
  galaxy_ = std::min(galaxy_, galaxies);
  if (galaxies > 1) {
    setting_widget({"curve.galaxy",
                    &galaxy_,
                    "Whose rotation curve and structure to show",
                    Quantity::none,
                    {1, static_cast<double>(galaxies)}},
                   "Galaxy", UnitSystem::n_body, nullptr);
  }
  const auto show_of_galaxy = [this](const char* name, const char* title,
                                     render::Chart (*make)(const studio::Report&), float lines) {
    const auto chart = [this, make] {
      controls_.rotation_curve_of = galaxy_ - 1;  // it is measured only while it is drawn, here or large
      return make(status_);
    };
    charts_.show({name, title, chart}, lines);
  };
  if (status_.input.scene.gas.model == GasModel::galactic)
    charts_.show(
        {"star-formation", "Star formation", [this] { return studio::star_formation_chart(status_); }}, 11);
  show_of_galaxy("rotation", "Rotation curve", studio::rotation_chart, 14);
  bool present = !status_.dark_matter_removed;
  if (status_.has_dark_matter && checkbox("Dark halo", present,
                                          "Takes the dark matter out of the running scene, or puts it back. "
                                          "Without it the outer stars are too fast to stay"))
    runner_.post([present](studio::Session& session, Progress&) { session.set_dark_matter(present); });
  ImGui::Spacing();
  show_costs();
  if (!header("Structure")) return;
  show_of_galaxy("density", "Density", studio::density_chart, 12);
  show_of_galaxy("dispersion", "Velocity dispersion", studio::dispersion_chart, 12);
  show_of_galaxy("centre", "Centre", studio::centre_chart, 11);
  show_of_galaxy("bound-mass", "Bound mass", studio::bound_mass_chart, 11);
  show_of_galaxy("pattern-speed", "The bar's pattern speed", studio::pattern_speed_chart, 11);
}

}  // namespace sombrero::app
