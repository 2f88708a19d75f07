#include "scene/host_mass.h"

#include "scene/multipole.h"

namespace sombrero {
namespace {

/// Bisects in ln r, for a condition that holds inside the radius and not outside it.
template <class IsInside>
double radius_where_it_ends(double scale, IsInside&& is_inside) {
  constexpr double kRange = 1e12;
  double low = scale / kRange, high = scale * kRange;
  if (!is_inside(low)) return 0;
  for (int halving = 0; halving < 48; ++halving) {
    const double middle = low * std::sqrt(high / low);
    (is_inside(middle) ? low : high) = middle;
  }
  return high;
}

}  // namespace

// Gauss's law, with the flux taken at the corners of a cube, which avoid the plane of a disc.
double enclosed_mass(std::span<const AnalyticField> parts, double radius) {
  double flux = 0;
  for (const AnalyticField& part : parts) {
    formulas::Formula grown = part.formula().at(0);
    grown.growth_rate = grown.least_core = 0;
    grown.is_turned = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 outward =
          (2.0 * Vec3(corner & 1, (corner >> 1) & 1, corner >> 2) - 1.0) / std::numbers::sqrt3;
      flux -= glm::dot(Vec3(formulas::evaluate(grown, radius * outward, 0)), outward);
    }
  }
  return flux / 8 * square(radius);
}

double radius_enclosing(std::span<const AnalyticField> parts, double mass) {
  const double size = std::ranges::max(parts, {}, &AnalyticField::size).size();
  return size == 0 ? 0 : radius_where_it_ends(size, [&](double r) { return enclosed_mass(parts, r) < mass; });
}

double inertia_of(const AnalyticPotential& potential, const Scene& scene) {
  if (potential.inertia) return *potential.inertia;
  if (potential.kind == PotentialKind::multipole) return Multipole::parse(potential.coefficients, false).mass;
  if (!has_unbounded_mass(potential.kind)) return potential.mass;
  // The mean density within R200 is 200 times the critical one: G M = 100 H^2 R^3, with H in km/s/kpc.
  const Halo usual;
  const double factor = usual.overdensity / 2 * square(0.1 * usual.hubble);
  const std::vector<AnalyticField> parts = fields_of(potential, scene);
  const double radius = radius_where_it_ends(
      parts.back().size(), [&](double r) { return enclosed_mass(parts, r) > factor * r * r * r; });
  return factor * radius * radius * radius / scene.gravity();
}

}  // namespace sombrero
