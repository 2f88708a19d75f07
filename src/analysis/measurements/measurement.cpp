#include "analysis/measurements/measurement.h"

#include "analysis/separate_systems.h"
#include "engine/sampling.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::analysis {

const std::vector<Measurement>& measurements() {
  static const std::vector<Measurement> kAll = {
      power_spectrum_measurement(), halos_measurement(),    star_formation_measurement(),
      rotation_curve_measurement(), profiles_measurement(), structure_measurement(),
      cluster_measurement(),        binaries_measurement(), elements_measurement(),
      diagnostics_measurement(),    orbits_measurement(),   hosts_measurement(),
  };
  return kAll;
}

const Measurement* find_measurement(std::string_view name) {
  for (const Measurement& measurement : measurements()) {
    if (measurement.name == name || measurement.command == name) return &measurement;
  }
  return nullptr;
}

Result measure(const Measurement& measurement, Observation& now, const Arguments& arguments) {
  if (const std::optional<std::string> reason = measurement.refusal(now.scene()))
    throw InputError("{}", *reason);
  if (measurement.subject == Subject::galaxy)
    require_galaxy(now.scene(), now.view(), arguments.number<std::size_t>(kGalaxyOption));
  return measurement.compute(now, arguments);
}

void require_galaxy(const Scene& scene, const ParticleView& particles, std::size_t galaxy) {
  if (std::ranges::count(particles.columns.galaxy, galaxy) > 0) return;
  if (!lacks_galaxy_labels(scene, particles.columns))
    throw InputError("no particle has {} in the column galaxy, which counts from 0", galaxy);
  if (const std::size_t count = count_galaxies(scene, particles); galaxy >= count)
    throw InputError("galaxy is {}, but it counts from 0, and the particles form {} separate system{}",
                     galaxy, count, count == 1 ? "" : "s");
}

void thin_points(std::vector<Curve>& curves, const Result& /*result*/) {
  constexpr std::size_t kMostPoints = 2000;
  for (Curve& curve : curves) {
    std::vector<glm::dvec2> kept;
    for (const std::size_t k : spread_sample(curve.points.size(), kMostPoints))
      kept.push_back(curve.points[k]);
    curve.points = std::move(kept);
  }
}

void Arguments::parse(const Option& option, const std::string& label, std::string_view text) {
  std::vector<double> values;
  if (option.type == Option::Type::integer) {
    std::int64_t integer = 0;
    assign(Setting{.key = label, .value = &integer, .range = option.range}, text);
    values.push_back(static_cast<double>(integer));
  } else if (option.type == Option::Type::real) {
    assign(Setting{.key = label, .value = &values.emplace_back(), .range = option.range}, text);
  } else {
    for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
      end = std::min(text.find(',', start), text.size());
      const double value = parse_number(trim(text.substr(start, end - start))).value_or(NAN);
      if (!(value >= option.range.min && value <= option.range.max) || (start > 0 && value <= values.back()))
        throw InputError("{} must be a list of rising numbers, from {:g} or more", label, option.range.min);
      values.push_back(value);
    }
  }
  set(option, std::move(values));
}

std::vector<double> Arguments::list(const Option& option) const {
  const auto given = values_.find(option.name);
  return given == values_.end() ? std::vector<double>() : given->second;
}

std::vector<double> radii_of(Observation& now, const Arguments& arguments) {
  constexpr int kIntervals = 20;
  std::vector<double> radii = arguments.list(kRadiiOption);
  if (!radii.empty()) return radii;
  const double outer = 5 * std::max(galaxy_of(now, arguments).visible_radius(), now.scene().law().softening);
  for (int k = 0; k <= kIntervals; ++k)
    radii.push_back(outer * std::pow(static_cast<double>(k) / kIntervals, 1.5));
  return radii;
}

}  // namespace sombrero::analysis
