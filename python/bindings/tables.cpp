// A table that is already in memory, read by the rules of a CSV file.

#include <nanobind/stl/map.h>

#include "engine/fitting.h"
#include "io/particle_checks.h"
#include "io/table/table_particles.h"
#include "sombrero/core/errors.h"
#include "sombrero/engine/loading.h"
#include "support.h"

namespace sombrero::python {
namespace {

constexpr const char* kTableName = "the table";

/// A categorical column: each row's index into the distinct values, and those values.
using TextColumn = std::pair<InputArray<std::int64_t>, std::vector<std::string>>;

/// `given` is the text of --columns, or empty.
io::TableColumns columns_named(const std::vector<std::string>& names, const std::string& given) {
  io::TableColumns from_header({names.begin(), names.end()});
  if (given.empty()) return from_header;
  io::TableColumns columns = io::TableColumns::given(given);
  if (columns.count() > names.size())
    throw InputError("columns names {} columns, and the table has {}", columns.count(), names.size());
  columns.override_header(from_header);
  return columns;
}

/// The index of each column that is used, by its standard name.
std::map<std::string, std::size_t> table_fields(const std::vector<std::string>& names,
                                                const std::string& given) {
  const io::TableColumns columns = columns_named(names, given);
  if (const std::string fault = columns.fault(); !fault.empty())
    throw InputError("{}: {}; rename its columns, or name them with columns=", kTableName, fault);
  std::map<std::string, std::size_t> fields;
  for (std::size_t index = 0; index < columns.count(); ++index) {
    if (columns.field_at(index) < io::TableColumns::kFieldCount)
      fields.emplace(columns.standard_name(columns.field_at(index)), index);
  }
  for (const auto& [name, index] : columns.optional()) fields.emplace(name, index);
  return fields;
}

/// `scene` has the units and the G that the table states. `texts` may have an id, a component and a time.
Source source_of_table(const std::vector<std::string>& names, const std::string& given, const Scene& scene,
                       std::size_t count, const nb::dict& numbers,
                       const std::map<std::string, TextColumn>& texts) {
  io::check_count(count, kTableName);
  io::TableParticles table(kTableName);
  table.file().scene = scene;
  table.particles().reserve(count);
  for (std::size_t row = 0; row < count; ++row) {
    table.particles().add(0, Vec3(0), Vec3(0));
    for (const auto& [name, text] : texts) {
      const std::string& cell = text.second.at(text.first.data()[row]);
      if (name == "id") table.set_id(cell);
      if (name == "component") table.set_component(cell);
      if (name == "time") table.set_time(cell);
    }
  }
  set_columns(table.particles(), numbers);
  if (const std::string name(io::TableColumns::kParallax); numbers.contains(name))
    table.particles().optional_columns[name] =
        from_numpy<double>(nb::cast<InputArray<double>>(numbers[name.c_str()]));
  io::ParticleFile file = table.finish(columns_named(names, given));
  file.scene.particles = std::ssize(file.snapshot.particles);
  file.scene.method = usual_method_for(file.snapshot.particles.size());
  file.scene.view.show_halo = true;
  return {kTableName, file.scene, std::make_shared<Snapshot>(std::move(file.snapshot)),
          file.notes, {},         file.warnings};
}

}  // namespace

void bind_tables(nb::module_& module) {
  module.def("table_fields", table_fields);
  module.def("source_of_table", source_of_table);
  module.def("set_start_time", [](Source& source, double time) {
    io::check_time(time, "time");
    if (source.particles) source.particles->time = time;
  });
}

}  // namespace sombrero::python
