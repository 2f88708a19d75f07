#pragma once

#include "sombrero/core/settings.h"

namespace sombrero {

/// How a mock observation is made. telescope.cpp explains each field; an empty optional means "auto".
struct Telescope {
  std::string images = "auto";
  double distance = 10'000;
  double ra = 180, dec = 0;
  std::optional<double> inclination;
  std::int64_t galaxy = 0;
  double position_angle = 0;
  std::optional<double> pixel, psf, beam;
  double systemic_velocity = 0;
  std::optional<double> channel;
  std::int64_t channels = 0;
  std::optional<double> age;
  std::int64_t width = 256, height = 256;
};

/// The command's options, Python's keywords and the window's widgets derive from these.
std::vector<Setting> telescope_settings(Telescope& telescope);

/// Why the scene cannot be observed, if it cannot.
std::optional<std::string> refusal_to_observe(const Scene& scene);

}  // namespace sombrero
