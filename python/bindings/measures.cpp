// Measurements of a run, as dicts of numbers and arrays.

#include "sombrero/engine/measures.h"

#include <nanobind/stl/map.h>

#include "analysis/measurements/measurement.h"
#include "run.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/comparison.h"

namespace sombrero::python {
namespace {

nb::object array_of(const analysis::Column& column) {
  const std::vector<double>& values = column.values;
  if (!column.ids.empty()) return nb::cast(to_numpy(column.ids));
  if (column.is_integer) return nb::cast(to_numpy(std::vector<std::int64_t>(values.begin(), values.end())));
  if (column.parts.empty()) return nb::cast(to_numpy(values));
  return nb::cast(to_numpy<double>(values, {values.size() / column.width(), column.width()}));
}

/// The columns of one component go into a dict of their own, under its name.
void add_columns(const analysis::Table& table, const nb::dict& fields) {
  for (const analysis::Column& column : table.columns) {
    const nb::object owner = column.component
                                 ? fields.attr("setdefault")(to_text(name_of(*column.component)), nb::dict())
                                 : nb::object(fields);
    owner[column.name.c_str()] = array_of(column);
  }
}

/// Holds the scalars, the first table's columns and the particles' own, and a dict for each other table.
/// `options` are given as the command takes them.
nb::dict measure_by_name(Run& run, const std::string& name,
                         const std::map<std::string, std::string>& options) {
  const analysis::Measurement* const measurement = analysis::find_measurement(name);
  if (measurement == nullptr) throw InputError("there is no measurement {}", name);
  analysis::Arguments arguments;
  for (const analysis::Option& option : measurement->options) {
    const auto given = options.find(std::string(option.name));
    if (given != options.end()) arguments.parse(option, given->first, given->second);
  }
  const analysis::Result result = without_gil([&](Progress& progress) {
    analysis::Observation now(run.simulation(), progress);
    return analysis::measure(*measurement, now, arguments);
  });
  for (const std::string& note : result.notes) say("note", note);
  nb::dict fields;
  for (const analysis::Column& scalar : result.scalars.columns) {
    const nb::object number = scalar.is_integer ? nb::cast(scalar.integer_at(0)) : nb::cast(scalar.at(0));
    fields[scalar.name.c_str()] = scalar.parts.empty() ? number : nb::cast(to_numpy(scalar.values));
  }
  for (const analysis::Table& table : result.tables) {
    const bool is_first = &table == result.tables.data();
    const nb::dict owner = is_first ? fields : nb::dict();
    add_columns(table, owner);
    if (!is_first) fields[table.name.c_str()] = owner;
  }
  add_columns(result.per_particle, fields);
  return fields;
}

/// The name, the help, the quantity, and whether it takes a list.
using OptionRow = std::tuple<std::string, std::string, std::string, bool>;

/// Each one's command, help and options, by its name.
auto describe_measurements() {
  std::map<std::string, std::tuple<std::string, std::string, std::vector<OptionRow>>> all;
  for (const analysis::Measurement& measurement : analysis::measurements()) {
    auto& options = std::get<2>(all[measurement.name] = {measurement.command, measurement.help, {}});
    for (const analysis::Option& option : measurement.options) {
      options.emplace_back(option.name, option.help, quantity_name(option.quantity),
                           option.type == analysis::Option::Type::rising_list);
    }
  }
  return all;
}

/// Each is a method, a device, the particles, the seconds, two errors, the speed-up and whether it is scaled.
using Timing = std::tuple<std::string, std::string, std::size_t, double, double, double, double, bool>;

std::vector<Timing> compare(Run& run, const std::vector<std::string>& methods, Progress& progress) {
  Scene scene = run.described().scene();
  std::vector<Contender> contenders;
  for (const std::string& name : methods) {
    assign(scene, "method", name);
    contenders.push_back({scene.method, scene.device});
  }
  const std::vector<Measurement> all =
      compare_methods(run.described().scene(), run.simulation().snapshot().particles, contenders, progress);
  std::vector<Timing> rows;
  rows.reserve(all.size());
  for (const Measurement& one : all) {
    rows.emplace_back(name_of(one.method), name_of(one.device), one.particles, one.seconds, one.error_median,
                      one.error_p99, speed_up(one, all).value_or(NAN), one.extrapolated_from > 0);
  }
  return rows;
}

}  // namespace

void bind_measures(nb::module_& module) {
  module.def("measurements", describe_measurements);
  module.def("measure", measure_by_name);
  module.def("energy", [](Run& run) {
    const Energies now =
        without_gil([&](Progress& progress) { return measure_energies(run.simulation(), progress); });
    return now.total();
  });
  module.def("forces", [](Run& run) {
    return to_numpy(without_gil([&](Progress& progress) { return run.simulation().forces(progress); }));
  });
  module.def("forces_at", [](Run& run, const InputArray<double>& points) {
    const std::vector<Vec3> at = from_numpy<Vec3>(points);
    return to_numpy(
        without_gil([&](Progress& progress) { return run.simulation().forces_at(at, progress); }));
  });
  module.def("densities", [](Run& run) {
    return to_numpy(without_gil([&](Progress&) {
      return local_densities(run.described().scene(), run.simulation().snapshot().particles);
    }));
  });
  module.def("force_errors", [](Run& run, const Scene& scene) {
    return to_numpy(without_gil([&](Progress& progress) {
      return force_errors(scene, run.simulation().snapshot().particles, progress);
    }));
  });
  module.def("compare", [](Run& run, const std::vector<std::string>& methods) {
    return without_gil([&](Progress& progress) { return compare(run, methods, progress); });
  });
}

}  // namespace sombrero::python
