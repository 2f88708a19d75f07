#include "models/samplers.h"

#include "models/eddington.h"
#include "sombrero/core/errors.h"

namespace sombrero::models {
namespace {

/// One inward step of a Jeans equation, d(rho sigma^2) = -rho dPhi, with rho exponential across the step.
/// With c the outward change of ln(rho): sigma^2 = outer sigma^2 e^c + dPhi (e^c - 1) / c. The cap on c
/// prevents huge speeds in the hole of a ring.
double supported_dispersion2(double outer_dispersion2, double log_density_change, double potential_rise) {
  const double change = std::min(log_density_change, 3.0);
  const double mean_density = std::abs(change) < 1e-6 ? 1 : std::expm1(change) / change;
  return std::max(outer_dispersion2 * std::exp(change) + mean_density * potential_rise, 0.0);
}

/// The mean squared tangential speed: the circular speed, corrected for asymmetric drift:
///   <v_phi^2> = R dPhi/dR + sigma_R^2 (1 + d ln(rho) / d ln(R)) + R d(sigma_R^2)/dR.
/// It is at least sigma_R^2 / 4, the tangential dispersion of Keplerian epicycles.
MeridianTable tangential_speed2(const GalaxyField& field, const MeridianTable& log_density,
                                const MeridianTable& radial2) {
  const MeridianTable density_slope = log_density.log_slope(field.grid);
  const MeridianTable dispersion_slope = radial2.log_slope(field.grid);
  return {field.grid.rows(), [&](int i, int j) {
            const double balance =
                field.speed2(i, j) + radial2(i, j) * (1 + density_slope(i, j)) + dispersion_slope(i, j);
            return std::max(balance, 0.25 * radial2(i, j));
          }};
}

/// Averaging the potential in the plane and on the axis, with weights 2 and 1, cancels its quadrupole.
std::vector<double> spherical_potential(const GalaxyField& field) {
  std::vector<double> potential(MeridianGrid::kNodes);
  for (int i = 0; i < MeridianGrid::kNodes; ++i) {
    potential[i] = field.dimensions == 2 ? field.potential(i, 0)
                                         : (2 * field.potential(i, 0) + field.potential(0, i)) / 3;
  }
  return potential;
}

// Cuddeford's (1991) models, f = L^(-2 beta) g(E + L^2 / (2 r_a^2)), which include Osipkov and Merritt's and
// those of constant beta. With s^2 = 1 + r^2 / r_a^2 and u = (v_r, s v_t):
//   rho r^(2 beta) s^(2 - 2 beta) ~ integral of g u^(2 - 2 beta) du,
// which is Eddington's problem in 3 - 2 beta dimensions. The angle of u from the radius has the density
// sin^(1 - 2 beta).

double tangential_scale_at(double r, const Anisotropy& anisotropy) {
  return anisotropy.radius ? std::hypot(1.0, r / *anisotropy.radius) : 1;
}

std::vector<double> augmented_density(const Anisotropy& anisotropy, const RadialProfile& profile,
                                      const MeridianGrid& grid) {
  std::vector<double> density(MeridianGrid::kNodes);
  for (int i = 0; i < MeridianGrid::kNodes; ++i) {
    const double r = grid.safe_node(i);
    density[i] = std::exp(profile.log_density(r)) * std::pow(r, 2 * anisotropy.beta) *
                 std::pow(tangential_scale_at(r, anisotropy), 2 - 2 * anisotropy.beta);
  }
  return density;
}

/// The fraction of the mass that is in excess of the profile, because f is clipped at zero.
double excess_of(const Anisotropy& anisotropy, const RadialProfile& profile, const MeridianGrid& grid,
                 const std::vector<double>& potential) {
  const std::vector<double> wanted = augmented_density(anisotropy, profile, grid);
  const Eddington found(potential, wanted, 3 - 2 * anisotropy.beta);
  double excess = 0;
  for (int i = 1; i + 1 < MeridianGrid::kNodes; ++i) {
    const double mass = profile.fraction_within(grid.node(i + 1)) - profile.fraction_within(grid.node(i));
    if (mass > 0 && wanted[i] > 0) excess += mass * std::max(found.density(i) / wanted[i] - 1, 0.0);
  }
  return excess;
}

/// The velocities of a sphere with that anisotropy.
class AnisotropicOrbits {
 public:
  /// `potential` is at the grid's nodes. Throws InputError if no such sphere exists.
  AnisotropicOrbits(const Anisotropy& anisotropy, const RadialProfile& profile, const MeridianGrid& grid,
                    const std::vector<double>& potential)
      : anisotropy_(anisotropy),
        speeds_(potential, augmented_density(anisotropy, profile, grid), 3 - 2 * anisotropy.beta) {
    constexpr double kMaxExcess = 0.01;
    const double excess =
        excess_of(anisotropy, profile, grid, potential) - excess_of({}, profile, grid, potential);
    if (!(excess <= kMaxExcess)) {
      throw InputError(
          "anisotropy: no equilibrium of this profile has orbits so radial, as they would overfill its "
          "centre by {:.2g}% of its mass; lower anisotropy, or raise anisotropy_radius",
          100 * excess);
    }
  }

  /// A random velocity in cylindrical components, for a position near that node.
  [[nodiscard]] Vec3 velocity(int node, const Vec3& position, Random& random) const {
    double angle = kPi * random.uniform();
    while (random.uniform() > std::pow(std::sin(angle), 1 - 2 * anisotropy_.beta))
      angle = kPi * random.uniform();
    const double r = glm::length(position);
    const Vec3 outward = r > 0 ? Vec3(std::hypot(position.x, position.y), 0, position.z) / r : Vec3(1, 0, 0);
    const Vec3 around = random.direction(2);
    const Vec3 across(-outward.z * around.x, around.y, outward.x * around.x);
    return speeds_.speed(node, random) *
           (std::cos(angle) * outward + std::sin(angle) / tangential_scale_at(r, anisotropy_) * across);
  }

 private:
  Anisotropy anisotropy_;
  Eddington speeds_;
};

/// The radial dispersion squared: proportional to the surface density, with Toomre's Q at 2.4 scale lengths:
///   sigma_R = 3.36 Q G Sigma / kappa (Toomre 1964).
MeridianTable toomre_dispersion2(const GalaxyField& field, const Population& disc, double q,
                                 const Scene& scene) {
  const double length = disc.profile.scale();
  const double radius = 2.4 * length;
  const double kappa2 = 4 * field.epicycle_ratio2().at(field.grid_index(radius, 0)) *
                        square(field.circular_speed(radius) / radius);
  const double surface_density =
      disc.mass / disc.profile.raw_mass() * std::exp(disc.profile.log_density(radius));
  // Q is defined for Newton's law; another power uses the Newtonian G that gives the same acceleration at one
  // scale length.
  const double gravity = scene.gravity() * std::pow(length, 2 - scene.power);
  const double reference2 = kappa2 > 0 ? square(q * 3.36 * gravity * surface_density) / kappa2 : 0;

  // sigma_R^2 is smoothly capped at 0.8 of the value that would support the disc with no rotation. A higher
  // cap would keep nearer to Q in the centre, and leave less rotation there.
  MeridianTable midplane(1);
  double unrotating2 = 0;
  for (int i = MeridianGrid::kNodes - 2; i >= 0; --i) {
    const double here = disc.profile.log_density(field.grid.node(i));
    unrotating2 = supported_dispersion2(unrotating2, disc.profile.log_density(field.grid.node(i + 1)) - here,
                                        field.potential(i + 1, 0) - field.potential(i, 0));
    const double wanted2 = reference2 * std::exp(here - disc.profile.log_density(radius));
    midplane(i, 0) =
        wanted2 > 0 && unrotating2 > 0 ? 1 / std::hypot(1 / wanted2, 1 / (0.8 * unrotating2)) : 0;
  }
  return {field.grid.rows(), [&](int i, int /*j*/) { return midplane(i, 0); }};
}

}  // namespace

MeridianTable log_density_of(const GalaxyField& field, const Population& part) {
  return {field.grid.rows(),
          [&](int i, int j) { return part.log_density(field.grid.safe_node(i), field.grid.node(j)); }};
}

MeridianTable vertical_dispersion2(const GalaxyField& field, const MeridianTable& log_density) {
  MeridianTable result(field.grid.rows());
  for (int j = field.grid.rows() - 2; j >= 0; --j) {
    for (int i = 0; i < MeridianGrid::kNodes; ++i) {
      result(i, j) = supported_dispersion2(result(i, j + 1), log_density(i, j + 1) - log_density(i, j),
                                           field.potential(i, j + 1) - field.potential(i, j));
    }
  }
  return result;
}

// Eddington's inversion in the averaged potential gives the shape of the velocity distribution. In 3D the
// Jeans equations in the true potential then set its width along each axis, which allows for flattening.
// Anisotropic velocities are scaled by the same factors as isotropic ones.
Sampler spheroid_sampler(const GalaxyField& field, const Population& spheroid, double rotation,
                         const Anisotropy& anisotropy) {
  const std::vector<double> potential = spherical_potential(field);
  std::optional<AnisotropicOrbits> anisotropic;
  if (!anisotropy.is_isotropic()) {
    if (field.dimensions == 2)
      throw InputError("anisotropy{} needs dimensions = 3", anisotropy.radius ? "_radius" : "");
    anisotropic.emplace(anisotropy, spheroid.profile, field.grid, potential);
  }
  const MeridianTable log_density = log_density_of(field, spheroid);
  const MeridianTable meridional2 = vertical_dispersion2(field, log_density);
  const Eddington eddington(potential, augmented_density({}, spheroid.profile, field.grid), field.dimensions);
  return [&field, &spheroid, rotation, anisotropic, meridional2, eddington,
          tangential2 = tangential_speed2(field, log_density, meridional2)](double mass_fraction,
                                                                            Random& random) {
    const double r = spheroid.profile.radius_enclosing(mass_fraction);
    const Vec3 position = r * random.direction(field.dimensions) * Vec3(1, 1, spheroid.axis_ratio);
    const int node = std::min(static_cast<int>(field.grid.fractional_index(r) + random.uniform()),
                              MeridianGrid::kNodes - 2);
    const double speed = eddington.speed(node, random);
    Vec3 velocity = anisotropic ? anisotropic->velocity(node, position, random)
                                : speed * random.direction(field.dimensions);
    if (field.dimensions == 3 && speed > 0) {
      const glm::dvec2 cell = field.grid_index(std::hypot(position.x, position.y), position.z);
      const double meridional = std::sqrt(meridional2.at(cell));
      const double tangential = std::sqrt(tangential2.at(cell));
      velocity *= Vec3(meridional, std::min(tangential, meridional), meridional) / eddington.dispersion(node);
      // A flattened spheroid is supported by near-circular motion in either direction, not by a larger
      // dispersion.
      const double streaming = std::sqrt(std::max(square(tangential) - square(meridional), 0.0));
      velocity.y += random.uniform() < 0.5 ? streaming : -streaming;
    }
    if (random.uniform() < std::abs(rotation)) velocity.y = std::copysign(velocity.y, rotation);
    return Orbit{position, from_cylindrical(velocity, std::atan2(position.y, position.x))};
  };
}

// The spin parameter is lambda = J / (sqrt(2) M V R), with V^2 = G M / R, for the halo's own mass within R
// (Bullock et al. 2001). J is proportional to the fraction of orbits that are reversed.
double rotation_for_spin(const Sampler& non_rotating, const Population& halo, double radius, double spin,
                         double gravity) {
  constexpr int kDraws = 16384;
  const double within = halo.profile.fraction_within(radius);
  Random random(0, 0);
  double mean = 0;
  for (int k = 0; k < kDraws; ++k) {
    const Orbit orbit = non_rotating(within * (k + 0.5) / kDraws, random);
    mean += std::abs(glm::cross(orbit.position, orbit.velocity).z) / kDraws;
  }
  const double max_spin = mean / std::sqrt(2 * gravity * halo.mass * within * radius);
  if (!(std::abs(spin) <= max_spin))
    throw InputError("spin is {:g}, but with all its orbits turned one way this halo has only {:.3g}", spin,
                     max_spin);
  return spin / max_spin;
}

Sampler disc_sampler(const GalaxyField& field, const Population& disc, std::optional<double> toomre_q,
                     const Scene& scene) {
  const MeridianTable log_density = log_density_of(field, disc);
  const MeridianTable vertical2 = vertical_dispersion2(field, log_density);
  const MeridianTable radial2 = toomre_q ? toomre_dispersion2(field, disc, *toomre_q, scene) : vertical2;
  return
      [&field, &disc, vertical2, radial2, ratio2 = field.epicycle_ratio2(),
       tangential2 = tangential_speed2(field, log_density, radial2)](double mass_fraction, Random& random) {
        const double radius = disc.profile.radius_enclosing(mass_fraction);
        const double z = field.dimensions == 3 ? disc.height * std::atanh(random.uniform(-1, 1)) : 0;
        const double azimuth = 2 * kPi * random.uniform();
        const glm::dvec2 cell = field.grid_index(radius, z);
        const double azimuthal2 = std::min(radial2.at(cell) * ratio2.at(cell), tangential2.at(cell));
        const Vec3 velocity{
            std::sqrt(radial2.at(cell)) * random.normal(),
            std::sqrt(tangential2.at(cell) - azimuthal2) + std::sqrt(azimuthal2) * random.normal(),
            std::sqrt(vertical2.at(cell)) * random.normal()};
        return Orbit{from_cylindrical({radius, 0, z}, azimuth), from_cylindrical(velocity, azimuth)};
      };
}

Sampler tracer_sampler(const GalaxyField& field, const Tracers& tracers) {
  return [&field, tracers](double fraction, Random& random) {
    const double radius = glm::mix(tracers.inner_radius, tracers.outer_radius, fraction);
    const double z =
        field.dimensions == 3 ? tracers.height * radius / tracers.outer_radius * random.normal() : 0;
    const double azimuth = 2 * kPi * random.uniform();
    double speed = field.circular_speed(radius);
    // By energy and angular momentum conservation, an orbit has a turning point at the ring if v^2 (1 - R^2 /
    // ring^2) is twice the rise in potential. Near the ring that is 0 / 0, and the orbit is left circular.
    if (const double ring = tracers.ring_radius.value_or(radius); std::abs(radius / ring - 1) > 0.05) {
      const double potential_rise =
          field.potential.at(field.grid_index(ring, 0)) - field.potential.at(field.grid_index(radius, 0));
      speed = std::sqrt(std::max(2 * potential_rise / (1 - square(radius / ring)), 0.0));
    }
    speed *= tracers.speed * (1 + tracers.arms * std::cos(2 * azimuth));
    // The Kepler ellipse through this point that has its pericentre on the x axis.
    const double latus = 1 + tracers.eccentricity * std::cos(azimuth);
    const Vec3 velocity = speed / std::sqrt(latus) * Vec3(tracers.eccentricity * std::sin(azimuth), latus, 0);
    return Orbit{from_cylindrical({radius, 0, z}, azimuth), from_cylindrical(velocity, azimuth)};
  };
}

}  // namespace sombrero::models
