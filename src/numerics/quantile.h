#pragma once

#include <algorithm>
#include <vector>

namespace sombrero {

/// The value below which `fraction` of the values lie. Reorders `values`, which must not be empty.
inline double quantile(std::vector<double>& values, double fraction) {
  const auto nth =
      values.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

}  // namespace sombrero
