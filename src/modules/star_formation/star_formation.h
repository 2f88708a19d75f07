#pragma once

#include <bit>

#include "modules/star_formation/birth_formulas.glsl.h"
#include "physics/run_context.h"
#include "scene/gas_scale.h"
#include "sombrero/core/random.h"

namespace sombrero::gas {

inline glm::uvec2 words_of(std::uint64_t value) { return {value, value >> 32}; }

/// The law for the gas array's densities and energies. `time` is its unit of time, in the scene's.
inline FormationLaw formation_law_in(const Scene& scene, const Frame& frame, double mass_unit, double time) {
  return formation_law(scene, mass_unit / std::pow(frame.length, scene.axes()), square(frame.speed), time);
}

/// What decides the births at the end of one interval.
struct Births {
  Births(const RunContext& context, double mass_unit, const Interval& interval)
      : time(interval.end * context.frame.time) {
    const double start = interval.start * context.frame.time;
    law = formation_law_in(context.scene, context.frame, mass_unit, time - start);
    seed = words_of(Random(context.scene.seed, std::bit_cast<std::uint64_t>(start)).bits());
  }

  double time;         // on the scene's clock
  FormationLaw law{};  // whose unit of time is the interval
  glm::uvec2 seed{0};
};

}  // namespace sombrero::gas
