#include "scene/analytic_field.h"

#include <boost/math/special_functions/gamma.hpp>

#include "numerics/polynomial.h"
#include "scene/host.h"
#include "scene/multipole.h"
#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

struct PotentialRow {
  PotentialKind kind;
  bool has_cusp;
  std::vector<std::string_view> keys;
};

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start < text.size(); start += words.back().size() + 1)
    words.push_back(text.substr(start, text.find(' ', start) - start));
  return words;
}

const std::vector<PotentialRow>& potential_rows() {
#define SOMBRERO_ROW(function, has_cusp, keys) {PotentialKind::function, has_cusp, words_of(#keys)},
  static const std::vector<PotentialRow> kRows = {SOMBRERO_POTENTIALS(SOMBRERO_ROW)};
#undef SOMBRERO_ROW
  return kRows;
}

/// The table that formulas::power_law() reads.
std::vector<glm::dvec2> power_law_table(double p, double q) {
  using Float64 = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  using formulas::kPowerLawReach, formulas::kPowerLawShift, formulas::kPowerLawTerms;
  const auto polynomial_for = [&](double order) {
    return fit_polynomial<kPowerLawTerms, double>(-1, 1, [&](double z) {
      const double u = (z + 1) / 2 * kPowerLawReach / (kPowerLawReach + kPowerLawShift);
      const double s = kPowerLawShift * u / (1 - u);
      return boost::math::tgamma_lower(order, s, Float64()) / std::pow(s, order) *
             std::pow(s + kPowerLawShift, q) / std::tgamma(p);
    });
  };
  const auto of_p = polynomial_for(p), of_q = polynomial_for(q);
  std::vector<glm::dvec2> table(kPowerLawTerms);
  for (std::size_t n = 0; n < table.size(); ++n) table[n] = {of_p[n], of_p[n] - of_q[n]};
  return table;
}

/// MWPotential2014 (Bovy 2015). Each part supplies a fixed fraction of the force that gives 220 km/s at 8
/// kpc.
std::array<AnalyticPotential, 3> milky_way_2014() {
  constexpr double kSolarRadius = 8;
  constexpr double kSpeed = 220;
  constexpr std::array kFractions = {0.05, 0.60, 0.35};
  std::array<AnalyticPotential, 3> parts = {
      {{.kind = PotentialKind::power_law, .mass = 1, .radius = 1.9, .slope = 1.8},
       {.kind = PotentialKind::miyamoto_nagai, .mass = 1, .radius = 3, .height = 0.28},
       {.kind = PotentialKind::nfw, .mass = 1, .radius = 16}}};
  for (std::size_t k = 0; k < parts.size(); ++k) {
    parts[k].mass = kFractions[k] * square(kSpeed) / kSolarRadius /
                    -AnalyticField(parts[k]).at({kSolarRadius, 0, 0}, 0).x;
  }
  return parts;
}

double scale_radius_of(const AnalyticPotential& shape) {
  switch (shape.kind) {
    case PotentialKind::point:
      return 0;
    case PotentialKind::miyamoto_nagai:
      return shape.radius + shape.height;
    case PotentialKind::bar:
      return shape.length;
    case PotentialKind::multipole:
      return shape.length / 2;
    default:
      return shape.radius;
  }
}

AnalyticPotential in_frame(AnalyticPotential shape, const Scene& scene, const Frame& frame) {
  shape.mass /= square(frame.speed) * frame.length;
  shape.speed /= frame.speed;
  for (double* length : {&shape.radius, &shape.height, &shape.length}) *length /= frame.length;
  shape.pattern_speed *= frame.time * units_of(scene.units).time_unit;
  for (double* angle : {&shape.angle, &shape.inclination, &shape.node}) *angle = glm::radians(*angle);
  for (double* time : {&shape.growth_start, &shape.growth_time}) *time /= frame.time;
  shape.position = (shape.position - frame.origin) / frame.length;
  shape.velocity *= frame.time * units_of(scene.units).time_unit / frame.length;
  return shape;
}

}  // namespace

std::span<const std::string_view> parameters_of(PotentialKind kind) {
  static const auto kKeys = [] {
    std::array<std::vector<std::string_view>, kPotentialKindNames.size()> all;
    for (const PotentialRow& row : potential_rows()) all[static_cast<std::size_t>(row.kind)] = row.keys;
    all[static_cast<std::size_t>(PotentialKind::multipole)] =
        words_of("path order recentre pattern_speed angle");
    for (std::vector<std::string_view>& keys : all) {
      if (std::ranges::count(keys, "axis_ratio") > 0)
        keys.insert(keys.end(), {"axis_ratio_y", "pattern_speed", "angle"});
      keys.insert(keys.end(), {"inclination", "node"});
    }
    all[static_cast<std::size_t>(PotentialKind::point)].resize(1);
    return all;
  }();
  return kKeys[static_cast<std::size_t>(kind)];
}

AnalyticField::AnalyticField(const AnalyticPotential& shape, double least_core)
    : shape_(shape), formula_{.at_time_zero = {}, .size = scale_radius_of(shape)} {
  const auto row = std::ranges::find(potential_rows(), shape.kind, &PotentialRow::kind);
  const bool is_multipole = shape.kind == PotentialKind::multipole;
  formulas::Formula& formula = formula_.at_time_zero;
  formula.kind = is_multipole ? formulas::kMultipole
                              : formulas::kFirstPotential + static_cast<int>(row - potential_rows().begin());
  // The rotation by `node` about z, after that by `inclination` about x, as for a galaxy.
  const Vec3 line_of_nodes(std::cos(shape.node), std::sin(shape.node), 0);
  const Vec3 pole = std::sin(shape.inclination) * Vec3(line_of_nodes.y, -line_of_nodes.x, 0) +
                    Vec3(0, 0, std::cos(shape.inclination));
  const Multipole fit = is_multipole ? Multipole::parse(std::exchange(shape_.coefficients, {})) : Multipole();
  const glm::dmat3 axes = glm::dmat3(line_of_nodes, glm::cross(pole, line_of_nodes), pole) * fit.axes();
  formula.pole = axes[2];
  formula.axis = std::cos(shape.angle) * axes[0] + std::sin(shape.angle) * axes[1];
  formula.pattern_speed = shape.pattern_speed;
  formula.is_turned = axes != glm::dmat3(1) || shape.angle != 0 || shape.pattern_speed != 0 ? 1 : 0;
  formula.growth_start = shape.growth_start;
  formula.growth_rate = shape.growth_time > 0 ? 1 / shape.growth_time : 0;
  formula.growth_from = shape.growth_from;
  formula.squeeze_y = 1 / square(shape.axis_ratio_y);
  formula.strength = shape.kind == PotentialKind::logarithmic ? square(shape.speed) : shape.mass;
  formula.radius = shape.radius;
  formula.height = shape.height;
  formula.half_length = shape.length;
  formula.squeeze = 1 / square(shape.axis_ratio);
  formula.least_core = is_multipole || row->has_cusp ? std::min(least_core, 0.01 * size()) : 0;
  if (is_multipole) formula_.table = fit.table();
  if (shape.kind != PotentialKind::power_law) return;
  const double p = 1.5 - shape.slope / 2, q = 1 - shape.slope / 2;
  formula.exponent = q;
  formula.central_depth = std::tgamma(q) / std::tgamma(p);
  formula_.table = power_law_table(p, q);
}

glm::dvec4 AnalyticField::at(const Vec3& position, double time, double softening) const {
  return formulas::evaluate(formula_.at(time),
                            offset_from_fixed_centre(shape_.position + shape_.velocity * time, position),
                            softening);
}

std::vector<AnalyticField> fields_of(const AnalyticPotential& potential, const Scene& scene,
                                     const Frame& frame, double least_core) {
  AnalyticPotential shape = potential;
  const HostMotion at_time_zero = host_motion(scene, potential, {}, 0);
  std::tie(shape.position, shape.velocity) = std::tie(at_time_zero.position, at_time_zero.velocity);
  if (shape.kind == PotentialKind::multipole) {
    if (shape.coefficients.empty())
      throw InputError(
          "a multipole is fitted to its file by start_of() or a Simulation, and this one is not yet");
    const Multipole fit = Multipole::parse(shape.coefficients, false);
    std::tie(shape.mass, shape.radius, shape.length) =
        std::tie(fit.mass, fit.first_radius, fit.half_mass_radius);
  }
  if (shape.kind != PotentialKind::mw2014) {
    shape.mass *= scene.gravity();
    return {AnalyticField(in_frame(shape, scene, frame), least_core)};
  }
  static const std::array<AnalyticPotential, 3> kMilkyWay = milky_way_2014();
  std::vector<AnalyticField> fields;
  for (const AnalyticPotential& part : kMilkyWay) {
    std::tie(shape.kind, shape.mass, shape.radius, shape.height, shape.slope) =
        std::tie(part.kind, part.mass, part.radius, part.height, part.slope);
    fields.emplace_back(in_frame(shape, scene, frame), least_core);
  }
  return fields;
}

std::vector<AnalyticField> analytic_fields(const Scene& scene, std::span<const RigidHalo> halos,
                                           double time) {
  std::vector<AnalyticField> fields;
  for (AnalyticPotential potential : scene.potentials) {
    potential.position = host_motion(scene, potential, halos, time).position;
    potential.velocity = Vec3(0);
    potential.recentre = true;
    std::ranges::move(fields_of(potential, scene), std::back_inserter(fields));
  }
  return fields;
}

}  // namespace sombrero
