#pragma once

#include "engine/cosmic_start.h"
#include "scene/expansion.h"

namespace sombrero {

/// `what` begins the message, as in "a power spectrum needs".
inline std::optional<std::string> refusal_without_box(const Scene& scene, std::string_view what) {
  if (scene.periodic != 0 && scene.dimensions == 3) return std::nullopt;
  return fmt::format("{} a periodic box in 3D; set periodic and dimensions", what);
}

inline void require_cubic_box(const Scene& scene, std::string_view what) {
  if (const std::optional<std::string> reason = refusal_without_box(scene, what))
    throw InputError("{}", *reason);
}

/// The scene's spectrum at a snapshot's time, in the scene's units.
class LinearTheory {
 public:
  /// Empty if the scene has no spectrum, or its table can no longer be read.
  static std::optional<LinearTheory> of(const Scene& scene, const Snapshot& snapshot) try {
    if (!scene.cosmology.expands() || !scene.cosmology.has_spectrum()) return std::nullopt;
    return LinearTheory(scene, snapshot);
  } catch (const InputError&) {
    return std::nullopt;
  }

  [[nodiscard]] double power(double wavenumber) const {
    return square(growth_) * std::pow(length_, 3) * spectrum_(wavenumber * length_);
  }
  [[nodiscard]] double sigma(double radius) const { return growth_ * spectrum_.sigma(radius / length_); }

 private:
  LinearTheory(const Scene& scene, const Snapshot& snapshot)
      : spectrum_(linear_spectrum_of(scene)),
        length_(scene.units == UnitSystem::n_body && snapshot.stated_units
                    ? megaparsec_over_h(scene) * 1e5 / snapshot.stated_units->velocity
                    : megaparsec_over_h(scene)),
        growth_(Expansion(scene).at_time(snapshot.time).growth[0] / Expansion(scene).at_scale(1).growth[0]) {}

  models::LinearSpectrum spectrum_;
  double length_;  // one Mpc/h
  double growth_;
};

}  // namespace sombrero
