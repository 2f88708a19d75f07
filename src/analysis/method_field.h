#pragma once

// The field as the running method has it, for the Field view.

#include "sombrero/engine/measures.h"
#include "sombrero/engine/simulation.h"

namespace sombrero {

struct MethodField : FieldReading {
  /// Whose field it is. If the running method cannot give what was asked, another is used.
  Method method = Method::blur;
  /// For a method with one image: its depth over what it would have at strength 1, with its memory full.
  std::optional<double> gain = {};
};

/// The particles' own gravity at some points. blur-classic gives its image and blur its pyramid. The others
/// keep no image, so they give their own potential and the pyramid is used for any other `view`.
MethodField read_method_field(Simulation& simulation, std::span<const Vec3> points, FieldView view, int level,
                              Progress& progress = Progress::unwatched());

}  // namespace sombrero
