// With a the radius, and r^2 = x^2 + y^2 + (z / axis_ratio)^2 (Binney and Tremaine 2008):
//   point  -GM / r      plummer  -GM / sqrt(r^2 + a^2)      hernquist  -GM / (r + a)
//   nfw  -GM ln(1 + r / a) / r      logarithmic  v^2 ln(r^2 + a^2) / 2
// Within a core of radius c, the potential goes on linearly in r^2, which keeps the force continuous.
// shaders/physics/analytic.glsl has the same in float32.

#include "scene/analytic_field.h"

#include <glm/trigonometric.hpp>

namespace sombrero {
namespace {

/// MWPotential2014 (Bovy 2015), by each part's share of the pull that gives 220 km/s at 8 kpc.
std::array<AnalyticPotential, 3> milky_way_2014(const Vec3& centre) {
  constexpr double kSun = 8;
  constexpr double kSpeed = 220;
  constexpr std::array kShares = {0.05, 0.60, 0.35};
  std::array<AnalyticPotential, 3> parts = {
      {{.kind = PotentialKind::power_law, .mass = 1, .radius = 1.9, .slope = 1.8},
       {.kind = PotentialKind::miyamoto_nagai, .mass = 1, .radius = 3, .height = 0.28},
       {.kind = PotentialKind::nfw, .mass = 1, .radius = 16}}};
  for (std::size_t k = 0; k < parts.size(); ++k) {
    parts[k].mass = kShares[k] * square(kSpeed) / kSun / -AnalyticField(parts[k]).at({kSun, 0, 0}, 0).x;
    parts[k].position = centre;
  }
  return parts;
}

AnalyticPotential in_frame(AnalyticPotential shape, const Scene& scene, const Frame& frame) {
  shape.mass /= square(frame.speed) * frame.length;
  shape.speed /= frame.speed;
  for (double* length : {&shape.radius, &shape.height, &shape.length}) *length /= frame.length;
  shape.pattern_speed *= frame.time * units_of(scene.units).time_unit;
  shape.angle = glm::radians(shape.angle);
  if (scene.dimensions == 2) shape.position.z = 0;
  shape.position = (shape.position - frame.origin) / frame.length;
  return shape;
}

bool has_density_cusp(PotentialKind kind) {
  return kind == PotentialKind::hernquist || kind == PotentialKind::nfw || kind == PotentialKind::power_law;
}

}  // namespace

std::span<const std::string_view> parameters_of(PotentialKind kind) {
  static const std::array<std::vector<std::string_view>, kPotentialKindNames.size()> kParameters = {{
      {"mass"},
      {"mass", "radius", "axis_ratio"},
      {"mass", "radius", "axis_ratio"},
      {"mass", "radius", "axis_ratio"},
      {"speed", "radius", "axis_ratio"},
      {"mass", "radius", "height"},
      {"mass", "radius", "slope", "axis_ratio"},
      {"mass", "radius", "height", "length", "pattern_speed", "angle"},
      {},
  }};
  return kParameters[static_cast<std::size_t>(kind)];
}

AnalyticField::AnalyticField(const AnalyticPotential& shape, double least_core)
    : shape_(shape),
      least_core_(has_density_cusp(shape.kind) ? std::min(least_core, 0.01 * shape.radius) : 0),
      gamma_of_mass_(std::tgamma(1.5 - shape.slope / 2)),
      gamma_of_depth_(std::tgamma(1 - shape.slope / 2)) {}

glm::dvec4 AnalyticField::at(const Vec3& position, double time, double softening) const {
  const Vec3 x = position - shape_.position;
  const double core = std::max(softening, least_core_);
  if (shape_.kind == PotentialKind::miyamoto_nagai) return disc(x, core);
  if (shape_.kind == PotentialKind::bar) return bar(x, time, core);
  const Vec3 squeezed(x.x, x.y, x.z / square(shape_.axis_ratio));
  const double r2 = glm::dot(x, squeezed);
  // Positions may have been rounded to float32, which must not take a body off the centre.
  const bool is_centre = r2 <= 4e-15 * glm::dot(position, position);
  if (is_centre && core == 0) {
    // Where the well has no bottom, the body counts for no energy.
    const double depth = spherical(square(1e-30 * shape_.radius)).y;
    return {0, 0, 0, shape_.kind != PotentialKind::point && std::isfinite(depth) ? depth : 0};
  }
  const double outer2 = std::max(r2, square(core));
  const glm::dvec2 law = spherical(outer2);
  return {is_centre ? Vec3(0) : -law.x * squeezed, law.y - law.x * (outer2 - r2) / 2};
}

glm::dvec2 AnalyticField::spherical(double r2) const {
  const double strength = shape_.mass;
  const double a = shape_.radius;
  const double r = std::sqrt(r2);
  switch (shape_.kind) {
    case PotentialKind::plummer:
      return strength / std::sqrt(r2 + a * a) * glm::dvec2(1 / (r2 + a * a), -1);
    case PotentialKind::hernquist:
      return strength / (r + a) * glm::dvec2(1 / (r * (r + a)), -1);
    case PotentialKind::nfw: {
      const double x = r / a;
      const double logarithm = std::log1p(x);
      const double within = x < 1e-4 ? x * x * (0.5 - x * (2.0 / 3 - 0.75 * x)) : logarithm - x / (1 + x);
      return strength / r * glm::dvec2(within / r2, -logarithm);
    }
    case PotentialKind::logarithmic:
      // Zero at the centre of a core, so that it is the same in any unit of length.
      return square(shape_.speed) * glm::dvec2(1 / (r2 + a * a), 0.5 * std::log1p(r2 / (a * a)));
    case PotentialKind::power_law:
      return power_law(r2);
    default:
      return strength / r * glm::dvec2(1 / r2, -1);
  }
}

// rho ~ r^-slope exp(-x), x = r^2 / a^2. With p = (3 - slope) / 2, q = p - 1/2, and the incomplete gamma
// function as x^p e^-x S_p, S_p = sum_n x^n / (p (p + 1) ... (p + n)):
//   M(<r) = M x^p e^-x S_p / Gamma(p),   Phi = -GM (Gamma(q) + x^q e^-x (S_p - S_q)) / (a Gamma(p)).
glm::dvec2 AnalyticField::power_law(double r2) const {
  const double a = shape_.radius;
  const double x = r2 / (a * a);
  if (!(x < square(kPowerLawEdge))) return shape_.mass / std::sqrt(r2) * glm::dvec2(1 / r2, -1);
  const glm::dvec2 orders = glm::dvec2(1.5, 1) - shape_.slope / 2;
  glm::dvec2 term = 1.0 / orders;
  glm::dvec2 sums = term;
  for (double n = 1; term.y > 1e-16 * sums.y; ++n) sums += term *= x / (orders + n);
  const double factor = std::exp(orders.y * std::log(x) - x);
  return shape_.mass / (a * gamma_of_mass_) *
         glm::dvec2(factor * sums.x / r2, -gamma_of_depth_ - factor * (sums.x - sums.y));
}

// Phi = -GM / sqrt(R^2 + (a + sqrt(z^2 + b^2))^2) (Miyamoto and Nagai 1975).
glm::dvec4 AnalyticField::disc(const Vec3& x, double core) const {
  const double layer = std::sqrt(square(x.z) + square(shape_.height));
  const double distance2 = square(x.x) + square(x.y) + square(shape_.radius + layer);
  const double outer2 = std::max(distance2, square(core));
  const double depth = shape_.mass / std::sqrt(outer2);
  return {-depth / outer2 * Vec3(x.x, x.y, x.z * (1 + shape_.radius / layer)),
          -depth * (1.5 - 0.5 * distance2 / outer2)};
}

// A needle of half-length L, softened as that disc is (Long and Murali 1992). With S the sum of the softened
// distances to its tips: Phi = -(GM / L) artanh(2 L / S). The core is the spheroid S^2 < 4 (L^2 + c^2).
glm::dvec4 AnalyticField::bar(const Vec3& x, double time, double core) const {
  const double angle = shape_.angle + shape_.pattern_speed * time;
  const Vec3 along(std::cos(angle), std::sin(angle), 0);
  const double half = shape_.length;
  const double layer = std::sqrt(square(x.z) + square(shape_.height));
  double sum = 0;
  Vec3 slope(0);
  for (const double tip : {-half, half}) {
    const Vec3 offset = x - tip * along;
    const double distance = std::sqrt(square(offset.x) + square(offset.y) + square(shape_.radius + layer));
    sum += distance;
    slope += Vec3(offset.x, offset.y, x.z * (1 + shape_.radius / layer)) / distance;
  }
  const double outer = std::max(sum, 2 * std::sqrt(square(half) + square(core)));
  const double gradient = 2 / ((square(outer) - square(2 * half)) * outer);  // dPhi/dS over S
  return shape_.mass * glm::dvec4(-gradient * sum * slope, -std::atanh(2 * half / outer) / half -
                                                               gradient * (square(outer) - square(sum)) / 2);
}

std::vector<AnalyticField> analytic_fields(const Scene& scene, const Frame& frame, double least_core) {
  std::vector<AnalyticField> fields;
  for (AnalyticPotential shape : scene.potentials) {
    if (shape.kind == PotentialKind::mw2014) {
      for (const AnalyticPotential& part : milky_way_2014(shape.position))
        fields.emplace_back(in_frame(part, scene, frame), least_core);
    } else {
      shape.mass *= scene.gravity();
      fields.emplace_back(in_frame(shape, scene, frame), least_core);
    }
  }
  return fields;
}

}  // namespace sombrero
