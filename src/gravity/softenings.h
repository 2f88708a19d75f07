#pragma once

#include <functional>
#include <span>

#include "sombrero/core/force_setup.h"

namespace sombrero {

/// The particles by their softening, when they have several. ForceLaw::between gives a pair's.
struct Softenings {
  struct Class {
    double length;
    std::vector<std::uint32_t> members = {};
    double mass = 0;
  };

  /// There may be 256 different lengths.
  Softenings(std::span<const Record> bodies, const std::function<double(std::size_t)>& length_of);

  std::vector<Class> classes;
  std::vector<std::uint8_t> class_of;  // these are by particle
  std::vector<float> masses;
  std::vector<float> half_squares;  // a pair's squared softening is the sum of theirs
};

/// If all are alike, that becomes the law's.
void set_softenings(ForceSetup& setup, std::span<const Record> bodies,
                    const std::function<double(std::size_t)>& length_of);

inline double softening_of(const ForceSetup& setup, std::size_t particle) {
  const Softenings* const all = setup.softenings.get();
  return all != nullptr ? all->classes[all->class_of[particle]].length : setup.law.softening;
}

double least_softening(const ForceSetup& setup);

}  // namespace sombrero
