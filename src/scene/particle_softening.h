#pragma once

// A particle's softening is its component's if the scene gives one, else its individual value, else the
// scene's.

#include <map>

#include "sombrero/core/scene.h"

namespace sombrero {

/// The optional column of individual softenings.
inline constexpr std::string_view kSofteningColumn = "eps";

/// Looks the column up once, for use on many rows. The scene and the particles must outlive it.
class ParticleSoftenings {
 public:
  ParticleSoftenings(const Scene& scene, const Particles& particles)
      : scene_(scene),
        components_(particles.component),
        own_(scene.fits_softenings() ? particles.optional_column(kSofteningColumn)
                                     : std::span<const double>()) {}

  [[nodiscard]] double operator()(std::size_t row) const {
    const Component component = components_[row];
    const bool has_own =
        !own_.empty() && own_[row] >= 0 && !scene_.softenings[static_cast<std::size_t>(component)];
    return has_own ? own_[row] : scene_.softening_of(component);
  }
  /// Whether every particle has the scene's `softening`.
  [[nodiscard]] bool are_uniform() const {
    return own_.empty() &&
           std::ranges::none_of(scene_.softenings, [](const auto& given) { return given.has_value(); });
  }

 private:
  const Scene& scene_;
  std::span<const Component> components_;
  std::span<const double> own_;
};

inline double softening_of(const Scene& scene, const Particles& particles, std::size_t row) {
  return ParticleSoftenings(scene, particles)(row);
}

/// Only the nearest image is softened, which leaves a discontinuity half a box away that the tree cannot
/// represent. So a fitted softening is at most this fraction of a periodic box.
inline constexpr double kMaxSofteningOverBox = 0.004;

/// A component with fewer particles has no meaningful spacing, and takes the softening of its surroundings.
inline constexpr std::size_t kMinParticlesForSpacing = 32;

/// Each distinct softening slows the solvers, so fitted lengths within this ratio share one value.
inline constexpr double kMergedSofteningRatio = 3;

/// Takes the number of particles that have each length, and returns each length's replacement. Lengths within
/// `ratio` become their geometric mean, and the ratio grows until at most `max_classes` remain. Zero stays
/// zero.
std::map<double, double> merge_softenings(const std::map<double, std::size_t>& counts, double ratio,
                                          std::size_t max_classes);

}  // namespace sombrero
