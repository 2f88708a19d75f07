#pragma once

#include <array>
#include <glm/vec2.hpp>

#include "compute/gl/array_layout.glsl.h"

namespace sombrero::gpu {

enum HaloBuffer { kHalosBuffer = kFirstBufferAfterParts, kFormulasBuffer, kBodySofteningsBuffer };

inline constexpr int kHaloIntervals = 1024;

/// A RigidHalo's profile in floats. Its position is in the record that follows the particles'.
struct HaloTable {
  float scale;
  float mass;
  float compactness;
  float padding;
  /// Inward acceleration and potential at even steps of r / (r + scale), from 0 to 1.
  std::array<glm::vec2, kHaloIntervals + 1> table;
};

/// As PotentialKind numbers them.
enum FormulaKind {
  kPointKind,
  kPlummerKind,
  kHernquistKind,
  kNfwKind,
  kLogarithmicKind,
  kDiscKind,
  kPowerLawKind,
  kBarKind
};

/// An AnalyticField at one time.
struct Formula {
  glm::vec4 centre;
  glm::vec2 tip;     // of a bar, from its centre
  glm::vec2 orders;  // p and q of a power law, and their gamma functions
  glm::vec2 gammas;
  float strength;  // G M, or the squared speed
  float radius;
  float height;
  float squeeze;  // the axis ratio to the power -2
  int kind;
  float least_core;
};

}  // namespace sombrero::gpu
