#include "io/table/column_guess.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/table/table_columns.h"

namespace sombrero::io {
namespace {

using ColumnSample = std::vector<std::vector<double>>;

/// Each holds unless the numbers speak against it.
constexpr std::array<std::string_view, 3> kUsualOrders = {"mass,x,y,vx,vy", "mass,x,y,z,vx,vy,vz",
                                                          "id,mass,x,y,z,vx,vy,vz"};
/// One of these is taken only if it alone makes sense.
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
  constexpr std::size_t kFewest = 4;
  return values.size() >= kFewest && values[0] > 0 &&
         std::ranges::all_of(values, [&](double value) { return value == values[0]; });
}

bool counts_rows(const std::vector<double>& values) {
  constexpr std::size_t kFewest = 16;
  return values.size() >= kFewest && values[0] == std::floor(values[0]) &&
         std::ranges::adjacent_find(values, [](double a, double b) { return b != a + 1; }) == values.end();
}

bool are_distinct(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return std::ranges::adjacent_find(values) == values.end();
}

/// What rules this order out, or nothing. An unusual one must also have masses above 0 and distinct ids.
std::string nonsense_in(const TableColumns& columns, const ColumnSample& sample, bool is_usual) {
  for (std::size_t place = 0; place < sample.size(); ++place) {
    const TableColumns::Field field = columns.field_at(place);
    const std::vector<double>& values = sample[place];
    const auto any = [&](auto test) { return std::ranges::any_of(values, test); };
    if (field == TableColumns::kId) {
      if (any([](double value) { return value > std::floor(value); }))
        return fmt::format("column {} holds fractions, which are not ids", place + 1);
      if (!is_usual && !are_distinct(values)) return fmt::format("column {} repeats itself", place + 1);
    } else if (!any([](double value) { return !std::isnan(value); })) {
      return fmt::format("column {} holds no numbers", place + 1);
    } else if (field == TableColumns::kMass &&
               any([&](double value) { return is_usual ? value < 0 : value <= 0; })) {
      return fmt::format("column {} holds negative numbers, which are not masses", place + 1);
    }
  }
  return "";
}

/// What makes this order unlikely, or nothing.
std::string oddity_in(const TableColumns& columns, const ColumnSample& sample) {
  const bool has_equal_masses =
      columns.has(TableColumns::kMass) && is_positive_constant(sample[columns.place(TableColumns::kMass)]);
  for (std::size_t place = 0; place < sample.size(); ++place) {
    if (!has_equal_masses && is_positive_constant(sample[place]))
      return fmt::format("column {} is a positive constant, which is likely the mass", place + 1);
    if (columns.field_at(place) != TableColumns::kId && counts_rows(sample[place]))
      return fmt::format("column {} counts the rows, as ids do", place + 1);
  }
  return "";
}

/// An x that is never negative, beside a y that is, may as well be the mass that this order lacks.
bool may_hide_mass(const TableColumns& columns, const ColumnSample& sample) {
  const auto has_negatives = [&](TableColumns::Field field) {
    return std::ranges::any_of(sample[columns.place(field)], [](double value) { return value < 0; });
  };
  return !columns.has(TableColumns::kMass) && !has_negatives(TableColumns::kX) &&
         has_negatives(TableColumns::kY);
}

bool fits_width(std::string_view order, const ColumnSample& sample) {
  return static_cast<std::size_t>(std::ranges::count(order, ',')) + 1 == sample.size();
}

}  // namespace

InputError ColumnGuess::blamed_for(const InputError& error) const {
  return InputError("{}. The columns have no names, and were guessed to be {}; --columns gives their order",
                    error.what(), order);
}

ColumnGuess guess_columns(const ColumnSample& sample) {
  std::vector<std::string_view> sensible;
  for (const std::string_view order : kOtherOrders) {
    if (!fits_width(order, sample)) continue;
    const TableColumns columns = TableColumns::given(order);
    if (nonsense_in(columns, sample, false).empty() && oddity_in(columns, sample).empty())
      sensible.push_back(order);
  }
  const bool is_plain = sensible.size() == 1 && !may_hide_mass(TableColumns::given(sensible[0]), sample);
  const std::string_view only = is_plain ? sensible[0] : "";
  for (const std::string_view usual : kUsualOrders) {
    if (!fits_width(usual, sample)) continue;
    const TableColumns columns = TableColumns::given(usual);
    const std::string nonsense = nonsense_in(columns, sample, true);
    const std::string oddity = oddity_in(columns, sample);
    if (nonsense.empty() && oddity.empty()) return {usual, "", ""};
    const bool tells_more = only.empty() && !oddity.empty() && !nonsense.empty();
    return {
        only,
        fmt::format("the usual guess, {}, does not fit: {}{}{}", usual, nonsense.empty() ? oddity : nonsense,
                    tells_more ? ", and " : "", tells_more ? oddity : ""),
        nonsense.empty() ? "the usual order is possible too" : ""};
  }
  if (is_plain || sensible.empty()) return {only, "", ""};
  if (sensible.size() == 1) return {"", fmt::format("they could be {} or hold a mass", sensible[0]), ""};
  return {"", fmt::format("they could be {} or {}", sensible[0], sensible[1]), ""};
}

}  // namespace sombrero::io
