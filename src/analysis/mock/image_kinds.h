#pragma once

// The images that a mock observation can hold.

#include "sombrero/core/scene.h"

namespace sombrero {

struct ImageKind {
  enum class Matter { stars, gas };
  /// What each particle adds: Jy in a band, solar masses, solar masses a year, or Jy km/s in the 21 cm line.
  enum class Weight { light, mass, star_formation, atomic_line };
  enum class Form { sum, velocity, dispersion, counts, cube };

  std::string_view name, help, unit;
  Matter matter;
  Weight weight;
  Form form;
  bool is_usual;         // whether "auto" has it
  std::size_t band = 0;  // in kBands, for light

  [[nodiscard]] bool operator==(const ImageKind&) const = default;
};

/// Whether this particle is seen as that matter.
bool is_observed_as(ImageKind::Matter matter, const View& view, const Particles& particles, std::size_t row);

/// Those that a list with commas names, or for "auto" the usual ones that these particles can give. Throws
/// InputError for a name that is unknown, or that they cannot give.
std::vector<ImageKind> choose_images(std::string_view list, const Scene& scene, const Particles& particles);

}  // namespace sombrero
