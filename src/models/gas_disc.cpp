// With c^2 the pressure over the density,
//   d(rho c^2)/dz = -rho dPhi/dz,   v^2 = R dPhi/dR + R d(rho c^2)/dR / rho.
// A given height fixes rho, and the first equation gives c. One temperature fixes c, and it gives rho.

#include "models/gas_disc.h"

#include <numbers>

#include "scene/gas_scale.h"

namespace sombrero::models {
namespace {

/// Where no temperature is known, sound is this part of the orbital speed, as in a spiral galaxy.
constexpr double kUsualSoundSpeed = 0.05;

/// Gas that is too warm to be a disc is cut off at this height, over its radius plus its scale length.
constexpr double kSteepestFlare = 1;

}  // namespace

GasDiscModel::GasDiscModel(const GalaxyField& field, const Population& disc, const GasDisc& description,
                           const Scene& scene)
    : field_(field),
      disc_(disc),
      gas_(scene.gas),
      has_one_temperature_(!description.height || field.dimensions == 2),
      column_(field.grid.rows()),
      warmth_(field.grid.rows()),
      speed2_(field.grid.rows()),
      epicycle_ratio2_(field.epicycle_ratio2()) {
  const MeridianGrid& grid = field.grid;
  MeridianTable log_density = log_density_of(field, disc);
  if (has_one_temperature_) {
    const std::optional<double> energy = usual_energy(scene);
    const double warmth =
        energy ? (gas_.gamma - 1) * *energy
               : square(kUsualSoundSpeed * field.circular_speed(disc.profile.radius_holding(0.5)));
    warmth_ = {grid.rows(), [&](int /*i*/, int /*j*/) { return warmth; }};
    for (int i = 0; i < MeridianGrid::kNodes && grid.rows() > 1 && warmth > 0; ++i) {
      const auto rise = [&](int j) {
        return std::max(field.potential(i, j) - field.potential(i, 0), 0.0) / warmth;
      };
      const double top = kSteepestFlare * (grid.node(i) + disc.profile.scale());
      for (int j = 1; j < grid.rows(); ++j) {
        const double thickness = std::min(grid.node(j), top) - std::min(grid.node(j - 1), top);
        column_(i, j) = column_(i, j - 1) + thickness * (std::exp(-rise(j - 1)) + std::exp(-rise(j))) / 2;
      }
      const double whole = column_(i, grid.rows() - 1);
      for (int j = 0; j < grid.rows(); ++j) {
        column_(i, j) /= whole;
        log_density(i, j) = disc.profile.log_density(grid.node(i)) - std::log(whole) - rise(j);
      }
    }
  } else {
    warmth_ = vertical_dispersion2(field, log_density);
  }
  const MeridianTable density_slope = log_density.log_slope(grid);
  const MeridianTable warmth_slope = warmth_.log_slope(grid);
  speed2_ = {grid.rows(), [&](int i, int j) {
               const int row = has_one_temperature_ ? 0 : j;  // such gas turns on cylinders
               return std::max(
                   field.speed2(i, row) + warmth_(i, row) * density_slope(i, row) + warmth_slope(i, row),
                   0.0);
             }};
}

double GasDiscModel::height_holding(double radius, double fraction) const {
  if (field_.dimensions == 2) return 0;
  if (!has_one_temperature_) return disc_.height * std::atanh(fraction);
  const double place = field_.grid.place(radius);
  double below = 0;
  for (int j = 1; j + 1 < field_.grid.rows(); ++j) {
    const double above = column_.at({place, j});
    if (above > fraction)
      return glm::mix(field_.grid.node(j - 1), field_.grid.node(j), (fraction - below) / (above - below));
    below = above;
  }
  return 0;
}

// Steps of the golden ratio, and of the root of 2, leave no two neighbours near each other.
GasDiscModel::Parcel GasDiscModel::at(std::size_t index, double mass_fraction, Random& random) const {
  const double count = static_cast<double>(index) + 0.5;
  const double radius = disc_.profile.radius_holding(mass_fraction);
  const double azimuth = kPi * glm::fract(count * std::numbers::phi);
  const double level = 2 * glm::fract(count * std::numbers::sqrt2) - 1;
  const double z = std::copysign(height_holding(radius, std::abs(level)), level);
  const glm::dvec2 place = field_.place(radius, z);
  const double warmth = warmth_.at(place);
  Vec3 velocity(0, std::sqrt(speed2_.at(place)), 0);
  if (gas_.model == GasModel::off) {
    // Without pressure, epicycles do its work.
    const Vec3 scatter2 = warmth * Vec3(1, epicycle_ratio2_.at(place), 1);
    velocity.y = std::sqrt(square(velocity.y) + warmth - scatter2.y);
    velocity += glm::sqrt(scatter2) * Vec3{random.normal(), random.normal(), random.normal()};
  }
  return {{from_cylindrical({radius, 0, z}, azimuth), from_cylindrical(velocity, azimuth)},
          warmth / (gas_.gamma - 1)};
}

}  // namespace sombrero::models
