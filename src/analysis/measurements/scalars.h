#pragma once

// The quantities that are followed over time. Each row gives a column of the log, a field of the
// measurement `diagnostics`, `structure`, `cluster` or `binaries`, and a plot against time.

#include <variant>

#include "analysis/measurements/measurement.h"

namespace sombrero::analysis {

/// The groups of the log's columns, in order. New columns belong at the end, where the log of an earlier
/// release can go on without them.
enum class LogGroup { first, each_galaxy, after_galaxies, end };

struct Scalar {
  /// A number, or a vector's elements. Empty if the run has no such quantity.
  struct Value {
    Value(double number) : numbers{number} {}
    Value(const Vec3& vector) : numbers{vector.x, vector.y, vector.z} {}
    Value(const std::array<double, 3>& all) : numbers(all.begin(), all.end()) {}
    Value(std::optional<double> number) : numbers(number ? 1 : 0, number.value_or(0)) {}
    std::vector<double> numbers;
  };
  using OfRun = std::function<Value(Observation&)>;
  using OfGalaxy = std::function<Value(const GalaxyStructure&)>;
  using OfCluster = std::function<Value(Observation&, std::size_t galaxy)>;
  using OfBinaries = std::function<Value(const StarSystems&)>;

  std::string name;
  std::string title;
  Unit unit;
  std::variant<OfRun, OfGalaxy, OfCluster, OfBinaries> value;
  LogGroup group = LogGroup::end;
  std::vector<std::string> parts = {};           // see Column
  bool (*applies)(const Simulation&) = nullptr;  // see Column. Null if it always does, as an OfGalaxy must
  std::string legend = {};                       // if that is not its name
  std::string section = "Diagnostics";           // see Plot
  /// Whether the log and the window follow it. It is asked first, so a costly scalar slows no other run.
  bool (*is_followed)(const Scene&) = [](const Scene&) { return true; };

  /// Empty if the run has no such quantity. By default an OfGalaxy is of the first galaxy, and an OfCluster
  /// of Observation::satellite().
  [[nodiscard]] std::optional<Column> measure(Observation& now, std::optional<std::size_t> galaxy = {}) const;
};

/// In the order of the log.
const std::vector<Scalar>& scalars();

/// The present values of the scalars with that kind of function.
template <class Source>
Result measure_scalars(Observation& now, std::optional<std::size_t> galaxy = {}) {
  Result result;
  for (const Scalar& scalar : scalars()) {
    if (!std::holds_alternative<Source>(scalar.value)) continue;
    if (const std::optional<Column> column = scalar.measure(now, galaxy))
      result.scalars.columns.push_back(*column);
  }
  return result;
}

/// Their plots, after those that are given.
template <class Source>
std::vector<Plot> plots_against_time(std::vector<Plot> plots = {}) {
  for (const Scalar& scalar : scalars()) {
    if (!std::holds_alternative<Source>(scalar.value) || scalar.name == "time") continue;
    const std::string label = with_separator(scalar.name, ' ');
    plots.push_back({.name = with_separator(scalar.name, '-'),
                     .title = scalar.title,
                     .x = {"time", "time"},
                     .y = {scalar.name, label},
                     .legend = scalar.legend.empty() ? label : scalar.legend,
                     .section = scalar.section,
                     .lines = 11,
                     .suits_window = scalar.is_followed});
  }
  return plots;
}

// Rows of that table, from the files of their measurements.
std::vector<Scalar> binary_scalars();
std::vector<Scalar> cluster_scalars();

}  // namespace sombrero::analysis
