#pragma once

// What a scene's settings mean for close encounters.

#include "sombrero/core/scene.h"

namespace sombrero {

/// The optional column of the radii at which real bodies merge.
inline constexpr std::string_view kRadiusColumn = "radius";

/// In the scene's unit of speed. Empty in n-body units, unless the scene gives it.
inline std::optional<double> speed_of_light_in(const Scene& scene) {
  constexpr double kKilometresPerSecond = 299'792.458;
  if (scene.speed_of_light || scene.units == UnitSystem::n_body) return scene.speed_of_light;
  return kKilometresPerSecond;
}

/// Whether the real bodies feel post-Newtonian terms.
bool feels_relativity(const Scene& scene, const Particles& particles);
/// Whether real bodies can merge, which changes the energy and the number of particles.
bool can_merge(const Scene& scene, const Particles& particles);

/// The fastest method that is accurate enough for the far forces between this many real stars.
inline Method method_for_real_stars(std::size_t count) {
  return count <= 3000 ? Method::direct : Method::tree;
}

/// Whether softened particles of this component stand for stars, which a massive black hole meets unsoftened.
inline bool is_star_sample(Component component) {
  return component != Component::halo && component != Component::gas && component != Component::black_hole;
}

/// The rows of the black holes that outweigh the typical particle of the stars by this factor, in order.
std::vector<std::uint32_t> massive_black_holes(const Scene& scene, const Particles& particles, double factor);

}  // namespace sombrero
