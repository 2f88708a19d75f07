#include <fmt/compile.h>
#include <fmt/ranges.h>

#include "io/physics_statements.h"
#include "io/table/carried_columns.h"
#include "io/table/table.h"
#include "particles/file_extras.h"
#include "scene/expansion.h"
#include "scene/fields.h"
#include "scene/setting_section.h"
#include "scene/sun_frame.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

/// Formats rows in parallel, a block at a time.
template <class FormatRow>
void write_rows(OutputFile& file, std::size_t count, FormatRow&& format_row) {
  constexpr std::size_t kBlock = 4096;
  std::vector<fmt::memory_buffer> blocks(32);
  for (std::size_t start = 0; start < count; start += kBlock * blocks.size()) {
#pragma omp parallel for schedule(dynamic)
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      blocks[b].clear();
      const std::size_t begin = start + b * kBlock;
      for (std::size_t i = begin; i < std::min(begin + kBlock, count); ++i)
        format_row(fmt::appender(blocks[b]), i);
    }
    for (const fmt::memory_buffer& block : blocks) file.write({block.data(), block.size()});
  }
}

/// Writes the cosmology's settings, with the current redshift as the starting redshift.
void write_cosmology(OutputFile& file, Cosmology cosmology, double scale_factor) {
  cosmology.redshift = redshift_at(scale_factor);
  cosmology.from_file = false;
  if (!std::exchange(cosmology.spectrum, "").empty()) cosmology.sigma8 = 0;
  Cosmology usual;
  std::vector<Setting> settings, defaults;
  describe_cosmology({settings, "cosmology.", Effect::regenerates}, cosmology);
  describe_cosmology({defaults, "cosmology.", Effect::regenerates}, usual);
  for (std::size_t i = 0; i < settings.size(); ++i) {
    if (text_of(settings[i]) != text_of(defaults[i]))
      file.write(fmt::format("# {} = {}\n", settings[i].key, text_of(settings[i])));
  }
}

}  // namespace

void write_table(OutputFile& file, const Scene& scene, const Snapshot& snapshot, bool with_sky) {
  const Units units = units_of(scene.units);
  std::string labels;
  if (!units.length.empty()) {
    labels = fmt::format(" ({}, {}, {}, {})", units.length, units.mass, units.velocity, units.time);
  } else if (const std::optional<CgsUnits>& stated = snapshot.stated_units) {
    labels = fmt::format(" ({} cm, {} g, {} cm/s)", stated->length, stated->mass, stated->velocity);
  }
  file.write(fmt::format("# Sombrero particles\n# units = {}{}\n# G = {}\n# time = {}\n",
                         kUnitSystemNames[static_cast<std::size_t>(scene.units)], labels, scene.gravity(),
                         snapshot.time));
  file.write(fmt::format("# dimensions = {}\n# periodic = {}\n# power = {}\n", scene.dimensions,
                         scene.periodic, scene.power));
  if (scene.softening) file.write(fmt::format("# softening = {}\n", *scene.softening));
  if (scene.own_softenings) file.write("# own_softenings = true\n");
  // A cosmological snapshot will need leapfrog when it is run.
  if (scene.follows_encounters() && !scene.cosmology.from_file)
    file.write(fmt::format("# integrator = {}\n", name_of(scene.integrator)));
  for (const auto& [key, value] :
       {std::pair("relativity", scene.relativity), {"collisions", scene.collisions}}) {
    if (value) file.write(fmt::format("# {} = {}\n", key, *value));
  }
  if (scene.speed_of_light) file.write(fmt::format("# speed_of_light = {}\n", *scene.speed_of_light));
  for (std::size_t kind = 0; kind < kComponentNames.size(); ++kind) {
    if (const std::optional<double> own = scene.softenings[kind])
      file.write(fmt::format("# softenings.{} = {}\n", kComponentNames[kind], *own));
  }
  if (scene.dt) file.write(fmt::format("# dt = {}\n", *scene.dt));
  // With individual steps, dt is only the longest step.
  if (scene.stepping == Stepping::individual || scene.integrator == Integrator::hermite)
    file.write("# stepping = individual\n");
  if (scene.cosmology.expands()) write_cosmology(file, scene.cosmology, snapshot.scale_factor);
  if (snapshot.extras) {
    for (const auto& [name, values] : snapshot.extras->header) {
      if (is_table_header_value(name) && !values.empty())
        file.write(fmt::format("# {} = {}\n", name, values[0]));
    }
  }
  file.write(scalings_statement(scene, snapshot) + physics_statements(scene, snapshot));
  file.write(fmt::format("# particles = {}\n", snapshot.particles.size()));
  file.write("id,component,mass,x,y,z,vx,vy,vz");
  const Particles& particles = snapshot.particles;
  std::vector<std::span<const double>> optional;
  for (const ParticleField& column : particle_fields()) {
    if (particles.optional_column(column.name).empty()) continue;
    optional.push_back(particles.optional_column(column.name));
    file.write(fmt::format(",{}", column.name));
  }
  const std::optional<SunFrame> sun = with_sky ? std::optional(sun_frame(scene, snapshot)) : std::nullopt;
  if (sun) file.write(fmt::format(",{}", fmt::join(kSkyColumnNames, ",")));
  const CarriedColumns carried(snapshot);
  file.write(carried.header() + "\n");
  write_rows(file, particles.size(), [&](auto out, std::size_t i) {
    const Vec3& x = particles.position[i];
    const Vec3& v = particles.velocity[i];
    fmt::format_to(out, FMT_COMPILE("{},{},{},{},{},{},{},{},{}"), particles.id[i],
                   name_of(particles.component[i]), particles.mass[i], x.x, x.y, x.z, v.x, v.y, v.z);
    for (const std::span<const double> values : optional) fmt::format_to(out, FMT_COMPILE(",{}"), values[i]);
    if (sun) {
      const SkyPoint star = sun->to_sky({x, v});
      for (const auto member : kSkyMembers) fmt::format_to(out, FMT_COMPILE(",{}"), star.*member);
    }
    carried.format_row(out, i);
    *out++ = '\n';
  });
}

void write_forces(OutputFile& file, const std::vector<glm::dvec4>& forces) {
  file.write("ax,ay,az,potential\n");
  write_rows(file, forces.size(), [&](auto out, std::size_t i) {
    fmt::format_to(out, FMT_COMPILE("{},{},{},{}\n"), forces[i].x, forces[i].y, forces[i].z, forces[i].w);
  });
}

}  // namespace sombrero::io
