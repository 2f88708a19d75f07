// With c^2 the pressure over the density,
//   d(rho c^2)/dz = -rho dPhi/dz,   v^2 = R dPhi/dR + R d(rho c^2)/dR / rho.
// A given height fixes rho, and the first equation gives c. An isothermal disc fixes c, and that equation
// gives rho.

#include "models/gas_disc.h"

#include <numbers>

#include "scene/gas_scale.h"

namespace sombrero::models {
namespace {

/// If no temperature is known, the sound speed is this fraction of the orbital speed, as in a spiral galaxy.
constexpr double kDefaultSoundSpeedRatio = 0.05;

/// Gas that is too hot to form a disc is cut off at this height, in units of its radius plus its scale
/// length.
constexpr double kMaxAspectRatio = 1;

}  // namespace

GasDiscModel::GasDiscModel(const GalaxyField& field, const Population& disc, const GasDisc& description,
                           const Scene& scene)
    : field_(field),
      disc_(disc),
      gas_(scene.gas),
      is_isothermal_(!description.height || field.dimensions == 2),
      column_(field.grid.rows()),
      sound_speed2_(field.grid.rows()),
      speed2_(field.grid.rows()),
      epicycle_ratio2_(field.epicycle_ratio2()) {
  const MeridianGrid& grid = field.grid;
  MeridianTable log_density = log_density_of(field, disc);
  if (is_isothermal_) {
    const std::optional<double> energy = default_thermal_energy(scene);
    const double sound_speed2 =
        energy ? (gas_.gamma - 1) * *energy
               : square(kDefaultSoundSpeedRatio * field.circular_speed(disc.profile.radius_enclosing(0.5)));
    sound_speed2_ = {grid.rows(), [&](int /*i*/, int /*j*/) { return sound_speed2; }};
    for (int i = 0; i < MeridianGrid::kNodes && grid.rows() > 1 && sound_speed2 > 0; ++i) {
      const auto rise = [&](int j) {
        return std::max(field.potential(i, j) - field.potential(i, 0), 0.0) / sound_speed2;
      };
      const double top = kMaxAspectRatio * (grid.node(i) + disc.profile.scale());
      for (int j = 1; j < grid.rows(); ++j) {
        const double thickness = std::min(grid.node(j), top) - std::min(grid.node(j - 1), top);
        column_(i, j) = column_(i, j - 1) + thickness * (std::exp(-rise(j - 1)) + std::exp(-rise(j))) / 2;
      }
      const double total = column_(i, grid.rows() - 1);
      for (int j = 0; j < grid.rows(); ++j) {
        column_(i, j) /= total;
        log_density(i, j) = disc.profile.log_density(grid.node(i)) - std::log(total) - rise(j);
      }
    }
  } else {
    sound_speed2_ = vertical_dispersion2(field, log_density);
  }
  const MeridianTable density_slope = log_density.log_slope(grid);
  const MeridianTable sound_speed2_slope = sound_speed2_.log_slope(grid);
  speed2_ = {grid.rows(), [&](int i, int j) {
               const int row = is_isothermal_ ? 0 : j;  // isothermal gas rotates on cylinders
               return std::max(field.speed2(i, row) + sound_speed2_(i, row) * density_slope(i, row) +
                                   sound_speed2_slope(i, row),
                               0.0);
             }};
}

double GasDiscModel::height_enclosing(double radius, double fraction) const {
  if (field_.dimensions == 2) return 0;
  if (!is_isothermal_) return disc_.height * std::atanh(fraction);
  const double index = field_.grid.fractional_index(radius);
  double below = 0;
  for (int j = 1; j + 1 < field_.grid.rows(); ++j) {
    const double above = column_.at({index, j});
    if (above > fraction)
      return glm::mix(field_.grid.node(j - 1), field_.grid.node(j), (fraction - below) / (above - below));
    below = above;
  }
  return 0;
}

// A low-discrepancy sequence: steps of the golden ratio and of sqrt(2) keep neighbouring particles apart.
GasDiscModel::Parcel GasDiscModel::at(std::size_t index, double mass_fraction, Random& random) const {
  const double count = static_cast<double>(index) + 0.5;
  const double radius = disc_.profile.radius_enclosing(mass_fraction);
  const double azimuth = kPi * glm::fract(count * std::numbers::phi);
  const double level = 2 * glm::fract(count * std::numbers::sqrt2) - 1;
  const double z = std::copysign(height_enclosing(radius, std::abs(level)), level);
  const glm::dvec2 cell = field_.grid_index(radius, z);
  const double sound_speed2 = sound_speed2_.at(cell);
  Vec3 velocity(0, std::sqrt(speed2_.at(cell)), 0);
  if (gas_.model == GasModel::off) {
    // Without pressure, random epicyclic motion supports the disc instead.
    const Vec3 dispersion2 = sound_speed2 * Vec3(1, epicycle_ratio2_.at(cell), 1);
    velocity.y = std::sqrt(square(velocity.y) + sound_speed2 - dispersion2.y);
    velocity += glm::sqrt(dispersion2) * Vec3{random.normal(), random.normal(), random.normal()};
  }
  return {{from_cylindrical({radius, 0, z}, azimuth), from_cylindrical(velocity, azimuth)},
          sound_speed2 / (gas_.gamma - 1)};
}

}  // namespace sombrero::models
