#pragma once

#include <optional>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// How a scene is drawn. view_settings.cpp explains each field.
struct View {
  std::optional<double> radius;
  Vec3 offset{0};
  double elevation = 25;
  double azimuth = 0;
  double exposure = 1;
  double bloom = 0.25;
  double smoothing = 40;
  double dust = 1;
  bool show_halo = false;
  bool operator==(const View&) const = default;
};

}  // namespace sombrero
