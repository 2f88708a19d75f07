#pragma once

#include <array>
#include <concepts>
#include <string_view>
#include <utility>

#include "sombrero/core/errors.h"

namespace sombrero {

/// Only a Simulation can use `hermite` and `hybrid`, which follow close encounters, and `rkn8`, which follows
/// test particles. When a scene is fitted to its particles, `automatic` becomes the one of them that suits,
/// or else leapfrog. Elsewhere it acts as leapfrog.
enum class Integrator { leapfrog, euler, semi_implicit_euler, rk2, rk4, hermite, hybrid, rkn8, automatic };
inline constexpr std::array<std::string_view, 9> kIntegratorNames = {
    "leapfrog", "euler", "semi-implicit-euler", "rk2", "rk4", "hermite", "hybrid", "rkn8", "auto"};

/// What the schemes need of a system y' = f(y) whose state is split into "positions" and "velocities":
///   slope(y) is f(y), and add(y, h, k) is y + h k;
///   kick(y, h) advances the velocities alone, and drift(y, h) the positions alone, to second order or
///   better.
template <class System, class State>
concept Integrable = requires(System& system, State y, double h) {
  { system.add(y, h, system.slope(y)) } -> std::same_as<State>;
  { system.kick(y, h) } -> std::same_as<State>;
  { system.drift(y, h) } -> std::same_as<State>;
};

/// A system may offer kick_and_drift(y, kick, drift), to do both in one pass.
template <class State, Integrable<State> System>
State kick_then_drift(System& system, const State& y, double kick, double drift) {
  if constexpr (requires { system.kick_and_drift(y, kick, drift); }) {
    return system.kick_and_drift(y, kick, drift);
  } else {
    return system.drift(system.kick(y, kick), drift);
  }
}

/// The state one step of length h after y.
template <class State, Integrable<State> System>
State integrate(Integrator scheme, System& system, const State& y, double h) {
  switch (scheme) {
    case Integrator::euler:
      return system.add(y, h, system.slope(y));
    case Integrator::semi_implicit_euler:
      return kick_then_drift(system, y, h, h);
    case Integrator::rk2: {
      const State midpoint = system.add(y, h / 2, system.slope(y));
      return system.add(y, h, system.slope(midpoint));
    }
    case Integrator::rk4: {
      auto slope = system.slope(y);
      State sum = system.add(y, h / 6, slope);
      for (const auto& [stage_step, weight] :
           {std::pair(h / 2, h / 3), std::pair(h / 2, h / 3), std::pair(h, h / 6)}) {
        slope = system.slope(system.add(y, stage_step, slope));
        sum = system.add(std::move(sum), weight, slope);
      }
      return sum;
    }
    case Integrator::hermite:
    case Integrator::hybrid:
      throw InputError("hermite and hybrid step gravitating bodies only; use rk4 for other systems");
    case Integrator::rkn8:
      throw InputError("rkn8 steps test particles in hosts only; use rk4 for other systems");
    case Integrator::leapfrog:
    case Integrator::automatic:
      break;
  }
  return system.kick(kick_then_drift(system, y, h / 2, h), h / 2);
}

/// Adapts y' = f(y) on N numbers. The first `positions` of them drift; the rest are kicked.
/// For a system that depends on time, carry the time as a position whose slope is 1.
template <std::size_t N, class Function>
class FirstOrderSystem {
 public:
  using State = std::array<double, N>;

  FirstOrderSystem(Function function, std::size_t positions)
      : function_(std::move(function)), positions_(positions) {}

  [[nodiscard]] State slope(const State& y) const { return function_(y); }
  [[nodiscard]] State add(State y, double h, const State& k) const { return add_part(y, h, k, 0, N); }
  [[nodiscard]] State kick(const State& y, double h) const { return flow(y, h, positions_, N); }
  [[nodiscard]] State drift(const State& y, double h) const { return flow(y, h, 0, positions_); }

 private:
  static State add_part(State y, double h, const State& k, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) y[i] += h * k[i];
    return y;
  }

  // A midpoint step, since a part's slope may depend on the part itself.
  [[nodiscard]] State flow(const State& y, double h, std::size_t begin, std::size_t end) const {
    return add_part(y, h, slope(add_part(y, h / 2, slope(y), begin, end)), begin, end);
  }

  Function function_;
  std::size_t positions_;
};

template <std::size_t N, class Function>
FirstOrderSystem<N, Function> first_order_system(Function function, std::size_t positions = N / 2) {
  return {std::move(function), positions};
}

}  // namespace sombrero
