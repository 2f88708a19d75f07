#include "models/profiles.h"

#include <algorithm>

#include "models/king.h"
#include "numerics/quadrature.h"

namespace sombrero::models {
namespace {

/// A density times exp(-(r / cutoff)^4), since a sharp edge cannot be in equilibrium. It ends at two cutoffs,
/// where that is 1e-7.
RadialProfile tapered(const std::function<double(double)>& log_shape, double scale, double cutoff) {
  const auto log_density = [=](double r) { return log_shape(r / scale) - square(square(r / cutoff)); };
  return {log_density, 3, std::min(scale, cutoff), 2 * cutoff};
}

/// rho = 1 / (x (1 + x)^3) (Hernquist 1990).
double log_hernquist(double x) { return -std::log(x) - 3 * std::log1p(x); }

/// Beyond this many radii a Hernquist sphere has 2e-4 of its mass, and a Plummer or Sersic one far less. A
/// larger cutoff would only coarsen the grid on which the potential is computed.
constexpr double kMaxCutoff = 1e4;

/// The fraction of a sphere's mass that projects within x = 1. Of a shell at x = cosh(u), a fraction tanh(u)
/// projects beyond it.
template <class LogDensity>
double projected_fraction(const LogDensity& log_density, double edge) {
  if (edge <= 1) return 1;
  const auto shell = [&](double x) { return x * x * std::exp(log_density(x)); };
  double within = integral(-12, 0, 48, [&](double t) { return shell(std::exp(t)) * std::exp(t); });
  double beyond = 0;
  for_quadrature_nodes(0, std::acosh(edge), 64, [&](double u, double weight) {
    const double mass = weight * shell(std::cosh(u)) * std::sinh(u);
    beyond += mass * std::tanh(u);
    within += mass * (1 - std::tanh(u));
  });
  return within / (within + beyond);
}

/// rho = x^-slope exp(-b x^(1/n)), whose projection is close to Sersic's law (Prugniel and Simien 1997). The
/// slope is the fit of Lima Neto, Gerbal and Marquez (1999). The usual b, about 2n - 1/3, puts half of the
/// light within x = 1 only without a cutoff, so b is solved for. It is 0 if the cutoff leaves no solution.
struct SersicShape {
  double index;
  double slope;
  double b = 0;

  SersicShape(double n, double cutoff_in_radii) : index(n), slope(1 - 0.6097 / n + 0.05463 / (n * n)) {
    const auto tapered_shape = [&](double x) { return (*this)(x)-square(square(x / cutoff_in_radii)); };
    double low = 0;
    double high = 2 * n + 1;
    for (int bisection = 0; bisection < 30; ++bisection) {
      b = (low + high) / 2;
      (projected_fraction(tapered_shape, 2 * cutoff_in_radii) < 0.5 ? low : high) = b;
    }
    b = low;
  }
  double operator()(double x) const { return -slope * std::log(x) - b * std::pow(x, 1 / index); }
};

/// Interpolates `to` at the point where the increasing `from` reaches `value`.
double look_up(const std::vector<double>& from, const std::vector<double>& to, double value) {
  if (!(value < from.back())) return to.back();
  const std::size_t i = std::upper_bound(from.begin() + 1, from.end() - 1, value) - from.begin();
  value = std::max(value, from.front());
  return glm::mix(to[i - 1], to[i], (value - from[i - 1]) / (from[i] - from[i - 1]));
}

}  // namespace

RadialProfile::RadialProfile(std::function<double(double)> log_density, int space, double scale, double edge)
    : log_density_(std::move(log_density)), space_(space), scale_(scale), radii_{0}, cumulative_{0} {
  constexpr int kShells = 4096;
  const double core = scale / 100;
  const auto shell = [&](double r) {
    return (space == 3 ? 4 * kPi * r * r : 2 * kPi * r) * std::exp(log_density_(r));
  };
  for (int i = 1; i <= kShells; ++i) {
    const double outer = core * std::sinh(std::asinh(edge / core) * i / kShells);
    cumulative_.push_back(cumulative_.back() + integral(radii_.back(), outer, 1, shell));
    radii_.push_back(outer);
  }
}

double RadialProfile::fraction_within(double r) const { return look_up(radii_, cumulative_, r) / raw_mass(); }

double RadialProfile::radius_enclosing(double fraction) const {
  return look_up(cumulative_, radii_, fraction * raw_mass());
}

RadialProfile RadialProfile::flattened() const {
  if (space_ == 2) return *this;
  constexpr int kNodes = 1024;
  std::vector<double> log_radii;
  std::vector<double> log_surface;
  for (int i = 0; i < kNodes; ++i) {
    const double radius = std::exp(
        log_radii.emplace_back(glm::mix(std::log(1e-5 * scale_), std::log(edge()), i / (kNodes - 1.0))));
    // Sigma(R) = 2 integral rho dz, along z = R sinh(u).
    const double column = integral(0, std::asinh(edge() / radius), 24, [&](double u) {
      return 2 * radius * std::cosh(u) * std::exp(log_density_(radius * std::cosh(u)));
    });
    log_surface.push_back(std::log(std::max(column, 1e-300)));
  }
  // Beyond the table the density falls as r^-100, which is negligible but has a finite slope.
  const auto log_density = [log_radii, log_surface](double r) {
    return look_up(log_radii, log_surface, std::log(r)) - 100 * std::max(std::log(r) - log_radii.back(), 0.0);
  };
  return {log_density, 2, scale_, edge()};
}

RadialProfile profile_of(const Bulge& bulge) {
  if (bulge.profile == BulgeProfile::king) {
    const KingSphere king(bulge.king_w0);
    const auto log_shape = [king](double x) { return king.log_density(x); };
    const double edge = king.tidal_radius() * bulge.radius;
    if (bulge.cutoff.value_or(edge) < edge) return tapered(log_shape, bulge.radius, *bulge.cutoff);
    return {[log_shape, core = bulge.radius](double r) { return log_shape(r / core); }, 3, bulge.radius,
            edge};
  }
  const bool sersic = bulge.profile == BulgeProfile::sersic;
  const double cutoff =
      std::min(bulge.cutoff.value_or(bulge.radius * (sersic ? 8 : 30)), kMaxCutoff * bulge.radius);
  if (sersic) return tapered(SersicShape(bulge.sersic_index, cutoff / bulge.radius), bulge.radius, cutoff);
  if (bulge.profile == BulgeProfile::plummer) {
    // rho = (1 + x^2)^(-5/2) (Plummer 1911).
    return tapered([](double x) { return -2.5 * std::log1p(x * x); }, bulge.radius, cutoff);
  }
  return tapered(log_hernquist, bulge.radius, cutoff);
}

RadialProfile profile_of(const Halo& halo) {
  const bool hernquist = halo.profile == HaloProfile::hernquist;
  const double cutoff = halo.cutoff.value_or(halo.radius * (hernquist ? 30 : 10));
  if (hernquist) return tapered(log_hernquist, halo.radius, std::min(cutoff, kMaxCutoff * halo.radius));
  if (halo.profile == HaloProfile::nfw) {
    // rho = 1 / (x (1 + x)^2) (Navarro, Frenk and White 1996).
    return tapered([](double x) { return -std::log(x) - 2 * std::log1p(x); }, halo.radius, cutoff);
  }
  // The density of the potential ln(1 + x^2) / 2 (Binney and Tremaine 2008), scaled so that the mass within x
  // radii is x^3 / (1 + x^2) cubic radii.
  return tapered([](double x) { return std::log((3 + x * x) / (4 * kPi * square(1 + x * x))); }, halo.radius,
                 cutoff);
}

/// Sigma = exp(-R / length). Ten lengths hold all but 0.05% of it.
RadialProfile profile_of(const Disc& disc) {
  return {[length = disc.scale_length](double r) { return -r / length; }, 2, disc.scale_length,
          10 * disc.scale_length};
}

/// Sigma = exp(-R / length - (hole / R)^8), which is kept above 0 within the hole.
RadialProfile profile_of(const GasDisc& gas, const Disc& stars) {
  const double length = gas.scale_length.value_or(stars.scale_length);
  const double hole = gas.inner_radius;
  return {[length, hole](double r) {
            return (hole - r) / length -
                   (hole > 0 ? std::min(std::pow(hole / r, 8), 300 + hole / length) : 0);
          },
          2, length, 1.5 * hole + 10 * length};
}

RadialProfile profile_of(const DustRing& dust) {
  return {[dust](double r) { return -0.5 * square((r - dust.radius) / dust.width); }, 2, dust.width,
          dust.radius + 5 * dust.width};
}

}  // namespace sombrero::models
