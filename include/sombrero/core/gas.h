#pragma once

// The gas physics, in scene units. docs/scene-keys.md explains each field.

#include <array>
#include <optional>
#include <string_view>

namespace sombrero {

/// `automatic` becomes `adiabatic` once there is gas with a thermal energy. Until then it acts as `off`.
enum class GasModel { off, adiabatic, isothermal, galactic, automatic };
inline constexpr std::array<std::string_view, 5> kGasModelNames = {"off", "adiabatic", "isothermal",
                                                                   "galactic", "auto"};

struct Gas {
  GasModel model = GasModel::automatic;
  double gamma = 5.0 / 3;
  double temperature = 1e4;
  std::optional<double> sound_speed;
  double courant = 0.15;
  double threshold = 0.1;
  double efficiency = 0.015;
  double feedback = 1;
  double thickness = 0.4;

  [[nodiscard]] bool flows() const { return model != GasModel::off && model != GasModel::automatic; }
  bool operator==(const Gas&) const = default;
};

/// An unset length is derived from the galaxy's stellar disc.
struct GasDisc {
  double mass = 0;
  std::optional<double> scale_length;
  std::optional<double> height;
  double inner_radius = 0;
  double share = 0.5;
  bool operator==(const GasDisc&) const = default;
};

}  // namespace sombrero
