#pragma once

#include <functional>
#include <span>

#include "numerics/force_setup.h"

namespace sombrero {

/// The particles grouped into classes by softening length, when there are several lengths. ForceLaw::between
/// gives the softening of a pair.
struct Softenings {
  struct Class {
    double length;
    std::vector<std::uint32_t> members = {};
    double mass = 0;
  };

  /// Supports up to 256 different lengths.
  Softenings(std::span<const Record> bodies, const std::function<double(std::size_t)>& length_of);

  std::vector<Class> classes;
  std::vector<std::uint8_t> class_of;  // this and the arrays below are indexed by particle
  std::vector<float> masses;
  std::vector<float> half_softening2;  // softening^2 / 2; a pair's squared softening is the sum of two
};

/// Sets each body's softening. If all are equal, the value is stored in the force law instead.
void set_softenings(ForceSetup& setup, std::span<const Record> bodies,
                    const std::function<double(std::size_t)>& length_of);

inline double softening_of(const ForceSetup& setup, std::size_t particle) {
  const Softenings* const all = setup.softenings.get();
  return all != nullptr ? all->classes[all->class_of[particle]].length : setup.law.softening;
}

/// The force law for a kernel that adds each particle's `half_softening2` itself, where there are several.
inline ForceLaw common_law(const ForceSetup& setup) {
  return {setup.softenings ? 0 : setup.law.softening, setup.law.power};
}

double min_softening(const ForceSetup& setup);

}  // namespace sombrero
