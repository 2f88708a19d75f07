#include "scene/analytic_field.h"

#include <boost/math/special_functions/gamma.hpp>

#include "numerics/polynomial.h"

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
    : shape_(shape), formula_{.at_time_zero = {}, .pattern_speed = shape.pattern_speed} {
  const auto row = std::ranges::find(potential_rows(), shape.kind, &PotentialRow::kind);
  formulas::Formula& formula = formula_.at_time_zero;
  formula.kind = formulas::kFirstPotential + static_cast<int>(row - potential_rows().begin());
  formula.axis = {std::cos(shape.angle), std::sin(shape.angle), 0};
  formula.pole = {0, 0, 1};
  formula.is_turned = shape.kind == PotentialKind::bar ? 1 : 0;
  formula.pattern_speed = shape.pattern_speed;
  formula.squeeze_y = 1;
  formula.strength = row->keys[0] == "speed" ? square(shape.speed) : shape.mass;
  formula.radius = shape.radius;
  formula.height = shape.height;
  formula.half_length = shape.length;
  formula.squeeze = 1 / square(shape.axis_ratio);
  formula.least_core = row->has_cusp ? std::min(least_core, 0.01 * shape.radius) : 0;
  if (shape.kind != PotentialKind::power_law) return;
  const double p = 1.5 - shape.slope / 2, q = 1 - shape.slope / 2;
  formula.exponent = q;
  formula.central_depth = std::tgamma(q) / std::tgamma(p);
  formula_.table = power_law_table(p, q);
}

glm::dvec4 AnalyticField::at(const Vec3& position, double time, double softening) const {
  return formulas::evaluate(formula_.at(time), offset_from_fixed_centre(shape_.position, position),
                            softening);
}

std::vector<AnalyticField> analytic_fields(const Scene& scene, const Frame& frame, double least_core) {
  std::vector<AnalyticField> fields;
  for (AnalyticPotential shape : scene.potentials) {
    if (shape.kind == PotentialKind::mw2014) {
      static const std::array<AnalyticPotential, 3> kMilkyWay = milky_way_2014();
      for (AnalyticPotential part : kMilkyWay) {
        part.position = shape.position;
        fields.emplace_back(in_frame(part, scene, frame), least_core);
      }
    } else {
      shape.mass *= scene.gravity();
      fields.emplace_back(in_frame(shape, scene, frame), least_core);
    }
  }
  return fields;
}

}  // namespace sombrero
