#pragma once

#include <optional>
#include <string>

namespace sombrero {

/// The expansion of a periodic box, and the initial power spectrum. cosmology_settings.cpp explains each
/// field.
struct Cosmology {
  double omega_matter = 0;
  std::optional<double> omega_lambda = {};
  std::optional<double> hubble = {};
  std::optional<double> hubble_rate = {};
  std::optional<double> redshift = {};
  double step = 0.05;
  bool from_file = false;

  double sigma8 = 0;
  double omega_baryon = 0.0482;
  double spectral_index = 0.965;
  std::string spectrum = {};
  bool fixed_amplitudes = false;

  [[nodiscard]] bool expands() const { return omega_matter > 0; }
  [[nodiscard]] bool has_spectrum() const { return sigma8 > 0 || !spectrum.empty(); }
  [[nodiscard]] double lambda() const { return omega_lambda.value_or(1 - omega_matter); }
  [[nodiscard]] double h() const { return hubble.value_or(0.678); }
  bool operator==(const Cosmology&) const = default;
};

}  // namespace sombrero
