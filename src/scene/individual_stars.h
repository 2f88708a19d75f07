#pragma once

// Particles that are single stars, with a mass at birth and an age.

#include "numerics/stellar_fits.h"
#include "scene/encounter_settings.h"
#include "scene/gas_scale.h"

namespace sombrero {

inline constexpr std::string_view kBirthTimeColumn = "birth_time";
inline constexpr std::string_view kInitialMassColumn = "initial_mass";

/// Whether a galaxy's particles are stars whose masses are true ones, so that they have radii and lifetimes.
inline bool has_physical_stars(const Galaxy& galaxy, const Scene& scene) {
  return galaxy.stars.masses == StellarMasses::kroupa && scene.units != UnitSystem::n_body;
}

inline bool has_primordial_binaries(const Galaxy& galaxy) {
  return galaxy.stars.are_individual() && galaxy.stars.binaries > 0;
}

/// Whether `mass_loss` is true, or will become so for the galaxies that the scene builds.
inline bool will_lose_mass(const Scene& scene) {
  return scene.mass_loss.value_or(std::ranges::any_of(
      scene.galaxies, [&](const Galaxy& galaxy) { return has_physical_stars(galaxy, scene); }));
}

/// Reads the stellar columns, in solar masses and Myr. The particles must outlive it.
class IndividualStars {
 public:
  IndividualStars(const Particles& particles, UnitSystem units)
      : particles_(particles),
        units_(units),
        births_(particles.optional_column(kBirthTimeColumn)),
        initial_masses_(particles.optional_column(kInitialMassColumn)),
        radii_(particles.optional_column(kRadiusColumn)) {}

  /// Whether the particle could be one star, by its component and its mass.
  [[nodiscard]] bool has_stellar_mass(std::size_t row) const {
    return units_ != UnitSystem::n_body && particles_.component[row] == Component::star && mass(row) > 0 &&
           mass_at_birth(particles_, row) * solar_masses_in_unit(units_) <=
               kRounding * stellar::kHeaviestStar;
  }
  /// Whether it also has a birth time and an initial mass.
  [[nodiscard]] bool has_age(std::size_t row) const {
    return !births_.empty() && !initial_masses_.empty() && std::isfinite(births_[row]) &&
           initial_masses_[row] > 0 && has_stellar_mass(row);
  }
  /// Whether it also has a radius, which tells it from a light particle that stands for a stellar population.
  [[nodiscard]] bool is_single_star(std::size_t row) const {
    return !radii_.empty() && radii_[row] > 0 && has_age(row);
  }

  [[nodiscard]] bool has_single_stars() const {
    for (std::size_t row = 0; row < radii_.size(); ++row) {
      if (is_single_star(row)) return true;
    }
    return false;
  }

  [[nodiscard]] double mass(std::size_t row) const {
    return particles_.mass[row] * solar_masses_in_unit(units_);
  }
  // The rest are for a particle that has an age.
  [[nodiscard]] double birth(std::size_t row) const { return births_[row] * megayears_in_unit(units_); }
  /// A star keeps its mass until it dies, or gains some in a merger.
  [[nodiscard]] bool is_remnant(std::size_t row) const {
    return kRounding * particles_.mass[row] < initial_masses_[row];
  }

 private:
  static constexpr double kRounding = 1.001;  // allows for files with few digits

  const Particles& particles_;
  UnitSystem units_;
  std::span<const double> births_, initial_masses_, radii_;
};

}  // namespace sombrero
