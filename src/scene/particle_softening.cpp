#include "scene/particle_softening.h"

#include "numerics/rounding.h"

namespace sombrero {

std::map<double, double> merge_softenings(const std::map<double, std::size_t>& counts, double ratio,
                                          std::size_t max_classes) {
  std::map<double, double> merged;
  for (;; ratio *= 1.25) {
    std::size_t classes = 0;
    for (auto first = counts.begin(); first != counts.end(); ++classes) {
      const auto end = counts.upper_bound(first->first == 0 ? 0 : ratio * first->first);
      double logarithms = 0, particles = 0;
      for (auto entry = first; entry != end; ++entry) {
        logarithms += static_cast<double>(entry->second) * std::log(entry->first);
        particles += static_cast<double>(entry->second);
      }
      const double length =
          std::next(first) == end ? first->first : two_digits(std::exp(logarithms / particles));
      for (; first != end; ++first) merged[first->first] = length;
    }
    if (classes <= max_classes) return merged;
  }
}

}  // namespace sombrero
