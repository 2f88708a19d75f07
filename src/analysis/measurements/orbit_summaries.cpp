// Each particle's orbit in the hosts, and the percentiles of their sizes and shapes.

#include "analysis/measurements/measurement.h"
#include "analysis/whole_orbits.h"
#include "engine/fitting.h"
#include "numerics/quantile.h"
#include "numerics/rounding.h"

namespace sombrero::analysis {
namespace {

constexpr Option kOrbitDurationOption{
    .name = "duration",
    .help = "How long to follow each orbit; by default ten periods of a typical one",
    .range = {.min = 0},
    .quantity = Quantity::time};
constexpr Option kOrbitSampleOption{"sample",
                                    "Follow only this many particles, spread over the rows; by default all",
                                    Option::Type::integer,
                                    {1, 4e9}};

Table orbit_percentiles(const Table& orbits) {
  constexpr int kStep = 10;
  Column percentiles{.name = "percentile", .is_integer = true};
  Column radii{"radius", kLengthUnit, {}, {"pericentre", "apocentre"}}, heights{"z_max", kLengthUnit},
      eccentricities{"eccentricity"};
  for (int percent = 0; percent <= 100; percent += kStep) {
    const auto of = [&](std::string_view column) {
      std::vector<double> values = orbits.at(column).values;
      return quantile(values, percent / 100.0);
    };
    percentiles.values.push_back(percent);
    radii.values.insert(radii.values.end(), {of("pericentre"), of("apocentre")});
    heights.values.push_back(of("z_max"));
    eccentricities.values.push_back(of("eccentricity"));
  }
  return {"percentiles", {percentiles, radii, heights, eccentricities}};
}

Result compute_orbit_summaries(Observation& now, const Arguments& arguments) {
  constexpr double kPeriods = 10;
  const Snapshot& snapshot = now.snapshot();
  const auto wanted = arguments.number<std::size_t>(kOrbitSampleOption);
  const std::vector<std::size_t> rows =
      spread_sample(snapshot.particles.size(), wanted > 0 ? wanted : snapshot.particles.size());
  double duration = arguments.number(kOrbitDurationOption);
  if (arguments.list(kOrbitDurationOption).empty()) {
    const double period = typical_orbital_period(now.scene(), snapshot);
    duration = period > 0 ? two_digits(kPeriods * period) : 0;
  }
  const std::array end = {snapshot.time + now.scene().direction() * duration};
  const std::vector<OrbitSummary> all =
      whole_orbits(now.scene(), snapshot, rows, end, now.progress()).summaries;

  Column ids{.name = "id", .is_integer = true};
  for (const std::size_t row : rows) ids.values.push_back(static_cast<double>(snapshot.particles.id[row]));
  Table orbits{"orbits",
               {std::move(ids), column_of("pericentre", kLengthUnit, all, &OrbitSummary::pericentre),
                column_of("apocentre", kLengthUnit, all, &OrbitSummary::apocentre),
                column_of("eccentricity", {}, all, &OrbitSummary::eccentricity),
                column_of("z_max", kLengthUnit, all, &OrbitSummary::z_max),
                column_of("energy", {{.speed = 2}}, all, &OrbitSummary::energy),
                column_of("angular_momentum", {{.length = 1, .speed = 1}}, all,
                          &OrbitSummary::angular_momentum, "l")}};
  Table percentiles = orbit_percentiles(orbits);
  Result result{.scalars = {"", {{"duration", kTimeUnit, {duration}}}},
                .tables = {std::move(orbits), std::move(percentiles)},
                .heading = fmt::format("{} orbits, followed for a time of {:g}", rows.size(), duration)};
  if (const std::optional<std::string> note = note_on_orbits(now.scene(), snapshot))
    result.notes.push_back(*note);
  return result;
}

}  // namespace

Measurement orbits_measurement() {
  constexpr double kOrbitsInWindow = 256;
  Arguments in_window;
  in_window.set(kOrbitSampleOption, {kOrbitsInWindow});
  return {.name = "orbits",
          .command = "orbits",
          .help = "Find each particle's pericentre, apocentre, energy and angular momentum in the hosts",
          .options = {kOrbitDurationOption, kOrbitSampleOption},
          .refusal = refusal_of_orbits,
          .compute = compute_orbit_summaries,
          .plots = {{.name = "orbit-sizes",
                     .title = "Pericentres and apocentres",
                     .table = "percentiles",
                     .x = {"percentile", "percentile of the orbits"},
                     .y = {"radius", "distance from the host"},
                     .section = "Orbits in the host"},
                    {.name = "orbit-shapes",
                     .title = "Eccentricities",
                     .table = "percentiles",
                     .x = {"percentile", "percentile of the orbits"},
                     .y = {"eccentricity", "eccentricity"},
                     .legend = "orbits",
                     .colour = 0,
                     .section = "Orbits in the host"}},
          .in_window = in_window};
}

}  // namespace sombrero::analysis
