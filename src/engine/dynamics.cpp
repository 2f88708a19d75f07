#include "sombrero/engine/dynamics.h"

namespace sombrero {

const Array& Dynamics::accelerations(const Array& positions) {
  if (accelerations_ && positions == evaluated_at_) return accelerations_;
  accelerations_ = nullptr;  // first, so that its memory serves again
  evaluated_at_ = positions;
  carried_ = false;
  if (waits_) backend_->wait();
  const Stopwatch watch;
  accelerations_ = backend_->accelerations(positions, *progress_);
  if (waits_) backend_->wait();
  force_seconds_ = watch.seconds();
  return accelerations_;
}

void Dynamics::carry(Array positions, Array accelerations) {
  evaluated_at_ = std::move(positions);
  accelerations_ = std::move(accelerations);
  carried_ = true;
}

void Dynamics::end_step() {
  backend_->end_step();
  carried_ = true;
}

PhaseState Dynamics::slope(const PhaseState& y) {
  const Array& gravity = accelerations(y.positions);
  return {y.velocities, drag_ == 0 ? gravity : backend_->combine(gravity, 1, -drag_, y.velocities, false)};
}

PhaseState Dynamics::add(PhaseState y, double h, const PhaseState& k) {
  return {backend_->combine(std::move(y.positions), 1, h, k.positions, periodic_),
          backend_->combine(std::move(y.velocities), 1, h, k.velocities, false)};
}

// Exact for constant gravity and linear drag, so no drag is too strong for the step.
std::pair<double, double> Dynamics::kick_factors(double h) const {
  return {std::exp(-drag_ * h), drag_ == 0 ? h : -std::expm1(-drag_ * h) / drag_};
}

PhaseState Dynamics::kick(PhaseState y, double h) {
  const auto [scale, step] = kick_factors(h);
  const Array& gravity = accelerations(y.positions);
  y.velocities = backend_->combine(std::move(y.velocities), scale, step, gravity, false);
  return y;
}

PhaseState Dynamics::kick_and_drift(PhaseState y, double kick, double drift) {
  const auto [scale, step] = kick_factors(kick);
  const Array& gravity = accelerations(y.positions);
  auto [positions, velocities] = backend_->kick_and_drift(std::move(y.positions), std::move(y.velocities),
                                                          gravity, scale, step, drift, periodic_);
  return {std::move(positions), std::move(velocities)};
}

PhaseState Dynamics::drift(PhaseState y, double h) {
  y.positions = backend_->combine(std::move(y.positions), 1, h, y.velocities, periodic_);
  return y;
}

}  // namespace sombrero
