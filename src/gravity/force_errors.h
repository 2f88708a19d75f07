#pragma once

#include <algorithm>
#include <vector>

namespace sombrero {

/// The error by which methods are compared, chosen and checked. Sorts the errors, of which there is at least
/// one.
inline double percentile_99(std::vector<double>& errors) {
  std::ranges::sort(errors);
  return errors[errors.size() * 99 / 100];
}

}  // namespace sombrero
