#pragma once

// The quantities that are followed over time. Each row gives a column of the log, a field of the
// measurement `diagnostics` or `structure`, and a plot against time.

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

  std::string name;
  std::string title;
  Unit unit;
  std::variant<OfRun, OfGalaxy> value;
  LogGroup group = LogGroup::end;
  std::vector<std::string> parts = {};           // see Column
  bool (*applies)(const Simulation&) = nullptr;  // see Column. Null if it always does, as an OfGalaxy must
  std::string legend = {};                       // if that is not its name
  std::string section = "Diagnostics";           // see Plot

  /// Empty if the run has no such quantity. Only an OfGalaxy reads `galaxy`.
  [[nodiscard]] std::optional<Column> measure(Observation& now, std::size_t galaxy = 0) const;
};

/// In the order of the log.
const std::vector<Scalar>& scalars();

}  // namespace sombrero::analysis
