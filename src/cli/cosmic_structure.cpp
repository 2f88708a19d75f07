// The commands power and halos.

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/common.h"
#include "scene/expansion.h"
#include "studio/charts.h"
#include "studio/cosmic_charts.h"

namespace sombrero::cli {
namespace {

/// One table, for each form of the report.
struct NumberTable {
  std::vector<std::string_view> columns;
  std::vector<std::vector<double>> rows = {};

  [[nodiscard]] std::string csv() const {
    std::string text = fmt::format("{}\n", fmt::join(columns, ","));
    for (const std::vector<double>& row : rows) text += fmt::format("{}\n", fmt::join(row, ","));
    return text;
  }
  [[nodiscard]] std::string aligned() const {
    std::string text = fmt::format("{:>13}\n", fmt::join(columns, ""));
    for (const std::vector<double>& row : rows) text += fmt::format("{:>13.5g}\n", fmt::join(row, ""));
    return text;
  }
  [[nodiscard]] Json objects() const {
    Json list = Json::array();
    for (const std::vector<double>& row : rows) {
      Json& object = list.emplace_back();
      for (std::size_t k = 0; k < row.size(); ++k) object[std::string(columns[k])] = row[k];
    }
    return list;
  }
};

/// The particles to measure, once the outputs are known to be writable.
struct MeasuredBox {
  const Options& options;
  std::array<io::OutputLock, 2> locks;
  Source input;
  Snapshot snapshot;

  explicit MeasuredBox(const Options& given)
      : options(given),
        locks{require_writable(given, given.output, "--output"),
              require_writable(given, given.plot, "--plot")} {
    require_table_ending(options.output);
    check_plot_ending(options.plot);
    input = open_scene(options);
    input.scene.dt = 1;  // unused
    snapshot = start_and_tell(input);
  }

  /// Writes the files that were asked for, and begins the report.
  void report(const NumberTable& table, const render::Chart& chart, Json& json, std::string& text) const {
    write_output(options, [&](io::OutputFile& file) { file.write(table.csv()); });
    if (!options.plot.empty())
      studio::save_chart(options.plot, chart, options.white ? render::Paper::white : render::Paper::dark);
    const Scene& scene = input.scene;
    json = {{"time", snapshot.time},
            {"box", scene.periodic},
            {"units", kUnitSystemNames[static_cast<std::size_t>(scene.units)]}};
    text = fmt::format("{} particles at time {:g}", snapshot.particles.size(), snapshot.time);
    if (scene.cosmology.expands()) {
      json["redshift"] = redshift_at(snapshot.scale_factor);
      text += fmt::format(" and redshift {:g}; comoving, with no factor of h",
                          redshift_at(snapshot.scale_factor));
    }
    text += fmt::format(", in {} units\n", json["units"].get<std::string>());
  }
};

}  // namespace

void power(const Options& options, Json& json, std::string& text) {
  const MeasuredBox box(options);
  const std::array surveys = {studio::BoxSurvey{"measured", box.input.scene,
                                                power_spectrum(box.input.scene, box.snapshot, options.mesh)}};
  const PowerSpectrum& spectrum = surveys[0].power;
  NumberTable table{{"wavenumber", "power", "linear", "waves"}};
  for (const PowerSpectrum::Band& band : spectrum.bands)
    table.rows.push_back({band.wavenumber, band.power, band.linear, static_cast<double>(band.waves)});
  box.report(table, studio::power_chart(surveys), json, text);
  json.update(
      {{"shot_noise", spectrum.shot_noise}, {"nyquist", spectrum.nyquist}, {"bands", table.objects()}});
  text +=
      fmt::format("{}the particles' Nyquist wavenumber is {:.5g}; a shot noise of {:.5g} is not taken away\n",
                  table.aligned(), spectrum.nyquist, spectrum.shot_noise);
}

void halos(const Options& options, Json& json, std::string& text) {
  const MeasuredBox box(options);
  const Scene& scene = box.input.scene;
  const std::vector<FoundHalo> found = find_halos(scene, box.snapshot.particles, options.halo_search).halos;
  const std::array surveys = {
      studio::BoxSurvey{"found", scene, {}, {}, mass_function(scene, box.snapshot, found)}};
  if (options.halo_search.linking_length != HaloSearch().linking_length && scene.cosmology.has_spectrum())
    say("note", "the expected densities are for a linking length of 0.2");
  NumberTable list{{"mass", "particles", "x", "y", "z", "vx", "vy", "vz", "radius", "dispersion"}};
  for (const FoundHalo& halo : found) {
    list.rows.push_back({halo.mass, static_cast<double>(halo.particles), halo.position.x, halo.position.y,
                         halo.position.z, halo.velocity.x, halo.velocity.y, halo.velocity.z, halo.radius,
                         halo.dispersion});
  }
  NumberTable counts{{"mass", "halos", "density", "expected"}};
  for (const MassBin& bin : surveys[0].mass_function)
    counts.rows.push_back({bin.mass, static_cast<double>(bin.halos), bin.density, bin.expected});
  box.report(list, studio::mass_function_chart(surveys), json, text);
  json.update({{"halos", list.objects()}, {"mass_function", counts.objects()}});
  text += fmt::format("{} halos of {} particles or more\n{}", found.size(),
                      options.halo_search.least_particles, found.empty() ? "" : counts.aligned());
}

}  // namespace sombrero::cli
