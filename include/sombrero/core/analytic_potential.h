#pragma once

// A smooth field as the user describes it, in scene units. docs/scene-keys.md explains each parameter.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sombrero/core/vectors.h"

namespace sombrero {

enum class PotentialKind {
  point,
  plummer,
  hernquist,
  nfw,
  logarithmic,
  miyamoto_nagai,
  power_law,
  bar,
  mw2014,
  multipole
};
inline constexpr std::array<std::string_view, 10> kPotentialKindNames = {
    "point",          "plummer",   "hernquist", "nfw",    "logarithmic",
    "miyamoto-nagai", "power-law", "bar",       "mw2014", "multipole"};

/// The position and velocity of a host's centre.
struct HostMotion {
  Vec3 position{0};
  Vec3 velocity{0};
  bool operator==(const HostMotion&) const = default;
};

/// Each kind reads only its own parameters.
struct AnalyticPotential {
  PotentialKind kind = PotentialKind::point;
  double mass = 0;
  double speed = 0;
  double radius = 1;
  double height = 0.3;
  double axis_ratio = 1;
  double slope = 1.8;
  double length = 4;
  double pattern_speed = 0;
  double angle = 0;
  Vec3 position{0};
  Vec3 velocity{0};
  /// The time at which it has that position and velocity. If it moves, starting a run sets this.
  std::optional<double> epoch = {};
  /// Recoiling potentials that share their position and velocity are one body.
  bool recoil = false;
  std::optional<double> inertia = {};

  double axis_ratio_y = 1;
  double inclination = 0;
  double node = 0;

  double growth_time = 0;
  double growth_start = 0;
  double growth_from = 0;

  // For a multipole. Starting a run fits `coefficients` to the file, unless they are already its fit.
  std::string path = {};
  std::int64_t order = 32;
  bool recentre = false;
  std::string coefficients = {};

  [[nodiscard]] bool moves() const { return recoil || velocity != Vec3(0); }
  bool operator==(const AnalyticPotential&) const = default;
};

}  // namespace sombrero
