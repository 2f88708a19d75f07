#pragma once

#include <cmath>

namespace sombrero {

/// The physical dimension of a quantity, as powers of the units. Speed and time are both listed, because a
/// scene's unit of time need not be its length over its speed. Volume is an area in 2D.
struct UnitPowers {
  int length = 0;
  int mass = 0;
  int speed = 0;
  int time = 0;
  int volume = 0;
  bool operator==(const UnitPowers&) const = default;
};

/// The factors that convert values from one system of units to another.
struct UnitFactors {
  double length = 1;
  double mass = 1;
  double speed = 1;
  double time = 1;
  int axes = 3;

  [[nodiscard]] double of(const UnitPowers& powers) const {
    return std::pow(length, powers.length + axes * powers.volume) * std::pow(mass, powers.mass) *
           std::pow(speed, powers.speed) * std::pow(time, powers.time);
  }
};

}  // namespace sombrero
