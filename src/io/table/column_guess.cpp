#include "io/table/column_guess.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/table/table_columns.h"

namespace sombrero::io {
namespace {

using ColumnSample = std::vector<std::vector<double>>;

/// Each of these orders is assumed unless the values contradict it.
constexpr std::array<std::string_view, 3> kUsualOrders = {"mass,x,y,vx,vy", "mass,x,y,z,vx,vy,vz",
                                                          "id,mass,x,y,z,vx,vy,vz"};
/// One of these orders is chosen only if no other one fits.
constexpr std::array<std::string_view, 15> kOtherOrders = {"x,y,z",
                                                           "mass,x,y",
                                                           "mass,x,y,z",
                                                           "x,y,z,mass",
                                                           "id,x,y,z",
                                                           "x,y,vx,vy,mass",
                                                           "id,mass,x,y,z",
                                                           "x,y,z,vx,vy,vz",
                                                           "id,mass,x,y,vx,vy",
                                                           "mass,x,y,vx,vy,id",
                                                           "x,y,z,vx,vy,vz,mass",
                                                           "id,x,y,z,vx,vy,vz",
                                                           "mass,x,y,z,vx,vy,vz,id",
                                                           "x,y,z,vx,vy,vz,mass,id",
                                                           "id,x,y,z,vx,vy,vz,mass"};

bool is_positive_constant(const std::vector<double>& values) {
  constexpr std::size_t kMinValues = 4;
  return values.size() >= kMinValues && values[0] > 0 &&
         std::ranges::all_of(values, [&](double value) { return value == values[0]; });
}

bool is_row_counter(const std::vector<double>& values) {
  constexpr std::size_t kMinValues = 16;
  return values.size() >= kMinValues && values[0] == std::floor(values[0]) &&
         std::ranges::adjacent_find(values, [](double a, double b) { return b != a + 1; }) == values.end();
}

bool are_distinct(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return std::ranges::adjacent_find(values) == values.end();
}

/// The reason why this order is impossible, or empty. An unusual order also needs positive masses and
/// distinct ids.
std::string contradiction_in(const TableColumns& columns, const ColumnSample& sample, bool is_usual) {
  for (std::size_t index = 0; index < sample.size(); ++index) {
    const TableColumns::Field field = columns.field_at(index);
    const std::vector<double>& values = sample[index];
    const auto any = [&](auto test) { return std::ranges::any_of(values, test); };
    if (field == TableColumns::kId) {
      if (any([](double value) { return value > std::floor(value); }))
        return fmt::format("column {} holds fractions, which are not ids", index + 1);
      if (!is_usual && !are_distinct(values)) return fmt::format("column {} repeats itself", index + 1);
    } else if (!any([](double value) { return !std::isnan(value); })) {
      return fmt::format("column {} holds no numbers", index + 1);
    } else if (field == TableColumns::kMass &&
               any([&](double value) { return is_usual ? value < 0 : value <= 0; })) {
      return fmt::format("column {} holds negative numbers, which are not masses", index + 1);
    }
  }
  return "";
}

/// The reason why this order is unlikely, or empty.
std::string anomaly_in(const TableColumns& columns, const ColumnSample& sample) {
  const bool has_equal_masses =
      columns.has(TableColumns::kMass) && is_positive_constant(sample[columns.index(TableColumns::kMass)]);
  for (std::size_t index = 0; index < sample.size(); ++index) {
    if (!has_equal_masses && is_positive_constant(sample[index]))
      return fmt::format("column {} is a positive constant, which is likely the mass", index + 1);
    if (columns.field_at(index) != TableColumns::kId && is_row_counter(sample[index]))
      return fmt::format("column {} counts the rows, as ids do", index + 1);
  }
  return "";
}

/// If x is never negative but y is, the x column could equally be the mass that this order lacks.
bool may_hide_mass(const TableColumns& columns, const ColumnSample& sample) {
  const auto has_negatives = [&](TableColumns::Field field) {
    return std::ranges::any_of(sample[columns.index(field)], [](double value) { return value < 0; });
  };
  return !columns.has(TableColumns::kMass) && !has_negatives(TableColumns::kX) &&
         has_negatives(TableColumns::kY);
}

bool fits_width(std::string_view order, const ColumnSample& sample) {
  return static_cast<std::size_t>(std::ranges::count(order, ',')) + 1 == sample.size();
}

}  // namespace

ColumnGuess guess_columns(const ColumnSample& sample) {
  std::vector<std::string_view> candidates;
  for (const std::string_view order : kOtherOrders) {
    if (!fits_width(order, sample)) continue;
    const TableColumns columns = TableColumns::given(order);
    if (contradiction_in(columns, sample, false).empty() && anomaly_in(columns, sample).empty())
      candidates.push_back(order);
  }
  const bool is_unambiguous =
      candidates.size() == 1 && !may_hide_mass(TableColumns::given(candidates[0]), sample);
  const std::string_view only = is_unambiguous ? candidates[0] : "";
  for (const std::string_view usual : kUsualOrders) {
    if (!fits_width(usual, sample)) continue;
    const TableColumns columns = TableColumns::given(usual);
    const std::string contradiction = contradiction_in(columns, sample, true);
    const std::string anomaly = anomaly_in(columns, sample);
    if (contradiction.empty() && anomaly.empty()) return {usual, "", ""};
    const bool reports_both = only.empty() && !anomaly.empty() && !contradiction.empty();
    return {only,
            fmt::format("the usual guess, {}, does not fit: {}{}{}", usual,
                        contradiction.empty() ? anomaly : contradiction, reports_both ? ", and " : "",
                        reports_both ? anomaly : ""),
            contradiction.empty() ? "the usual order is possible too" : ""};
  }
  if (is_unambiguous || candidates.empty()) return {only, "", ""};
  if (candidates.size() == 1) return {"", fmt::format("they could be {} or hold a mass", candidates[0]), ""};
  return {"", fmt::format("they could be {} or {}", candidates[0], candidates[1]), ""};
}

}  // namespace sombrero::io
