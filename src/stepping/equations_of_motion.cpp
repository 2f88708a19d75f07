#include "stepping/equations_of_motion.h"

#include <cmath>

namespace sombrero {

Phase EquationsOfMotion::slope(const Phase& y) {
  const Array& gravity = accelerations_(y.positions, y.time);
  return {y.velocities, drag_ == 0 ? gravity : arrays_.combine(gravity, 1, -drag_, y.velocities, false), 1};
}

Phase EquationsOfMotion::add(Phase y, double h, const Phase& k) {
  return {arrays_.combine(std::move(y.positions), 1, h, k.positions, periodic_),
          arrays_.combine(std::move(y.velocities), 1, h, k.velocities, false), y.time + h * k.time};
}

// v(h) = v exp(-drag h) + a (1 - exp(-drag h)) / drag. This is exact for a constant a, so no drag is too
// strong for the step.
std::pair<double, double> kick_factors(double drag, double h) {
  if (drag == 0) return {1, h};
  return {std::exp(-drag * h), -std::expm1(-drag * h) / drag};
}

Phase EquationsOfMotion::kick(Phase y, double h) {
  const auto [scale, step] = kick_factors(drag_, h);
  const Array& gravity = accelerations_(y.positions, y.time);
  y.velocities = arrays_.combine(std::move(y.velocities), scale, weights_[1] * step, gravity, false);
  return y;
}

Phase EquationsOfMotion::kick_and_drift(Phase y, double kick, double drift) {
  const auto [scale, step] = kick_factors(drag_, kick);
  const Array& gravity = accelerations_(y.positions, y.time);
  auto [positions, velocities] = arrays_.kick_and_drift(std::move(y.positions), std::move(y.velocities),
                                                        gravity, scale, weights_[0] * step, drift, periodic_);
  return {std::move(positions), std::move(velocities), y.time + drift};
}

Phase EquationsOfMotion::drift(Phase y, double h) {
  y.positions = arrays_.combine(std::move(y.positions), 1, h, y.velocities, periodic_);
  y.time += h;
  return y;
}

}  // namespace sombrero
