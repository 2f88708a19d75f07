// The binaries among real bodies, and the orbital elements of all bodies about one of them.

#include "analysis/measurements/scalars.h"

namespace sombrero::analysis {
namespace {

constexpr Option kPrimary{"primary",
                          "The id of the body that the others orbit; the most massive by default",
                          Option::Type::integer,
                          {0, 9e15}};

Column period_column(const Scene& scene, const std::vector<OrbitalElements>& orbits) {
  Column column = column_of("period", kTimeUnit, orbits, &OrbitalElements::period);
  for (double& period : column.values) period /= units_of(scene.units).time_unit;
  return column;
}

Plot orbits_plot(const std::string& name, const std::string& title, const std::string& section) {
  return {.name = name,
          .title = title,
          .table = "orbits",
          .x = {"semi_major_axis", "semi-major axis", true},
          .y = {"eccentricity", "eccentricity"},
          .legend = "orbits",
          .trim = thin_points,
          .section = section,
          .is_scatter = true};
}

/// Pairs of two stars, whose binding energy is at least `least`.
double count_binaries(const StarSystems& systems, double least) {
  return static_cast<double>(std::ranges::count_if(
      systems.pairs, [&](const BoundPair& pair) { return pair.stars == 2 && pair.binding_energy >= least; }));
}

Result compute_binaries(Observation& now, const Arguments& /*arguments*/) {
  const StarSystems& systems = now.star_systems();
  const std::vector<BoundPair>& pairs = systems.pairs;
  Table table{"orbits"};
  for (std::size_t side = 0; side < 2; ++side) {
    std::vector<std::int64_t> ids;
    Column masses{fmt::format("mass_{}", side + 1), kMassUnit};
    for (const BoundPair& pair : pairs) {
      ids.push_back(now.view().columns.id[pair.rows[side]]);
      masses.values.push_back(pair.masses[side]);
    }
    table.columns.push_back(id_column(fmt::format("id_{}", side + 1), std::move(ids)));
    table.columns.push_back(std::move(masses));
  }
  std::vector<OrbitalElements> orbits;
  Column hardness{"hardness"};
  for (const BoundPair& pair : pairs) {
    orbits.push_back(pair.orbit);
    hardness.values.push_back(pair.binding_energy / systems.temperature);
  }
  table.columns.insert(table.columns.end(),
                       {column_of("stars", {}, pairs, &BoundPair::stars),
                        column_of("semi_major_axis", kLengthUnit, orbits, &OrbitalElements::semi_major_axis),
                        column_of("eccentricity", {}, orbits, &OrbitalElements::eccentricity),
                        column_of("inclination", kAngleUnit, orbits, &OrbitalElements::inclination),
                        period_column(now.scene(), orbits),
                        column_of("binding_energy", kEnergyUnit, pairs, &BoundPair::binding_energy), hardness,
                        column_of("position", kLengthUnit, pairs, &BoundPair::position, "")});

  Result result = measure_scalars<Scalar::OfBinaries>(now);
  result.scalars.columns.push_back({"kT", kEnergyUnit, {systems.temperature}});
  result.tables.push_back(std::move(table));
  result.heading = fmt::format("real bodies: {}; binaries: {}; systems of three stars or more: {}",
                               systems.rows.size(), count_binaries(systems, 0), systems.multiples);
  if (systems.is_cluster())
    result.footnote =
        fmt::format("hardness is the binding energy in units of kT = {:.5g}", systems.temperature);
  if (systems.rows.size() < 2)
    result.notes.emplace_back(
        "softened particles sample a smooth distribution, and form no binaries; if each is one star, set "
        "collisional to true");
  return result;
}

std::size_t primary_row(const Particles& particles, const Arguments& arguments) {
  if (arguments.list(kPrimary).empty())
    return std::ranges::max_element(particles.mass) - particles.mass.begin();
  const auto id = arguments.number<std::int64_t>(kPrimary);
  const auto found = std::ranges::find(particles.id, id);
  if (found == particles.id.end()) throw InputError("primary is {}, but no particle has that id", id);
  return found - particles.id.begin();
}

Result compute_elements(Observation& now, const Arguments& arguments) {
  using Orbit = OrbitalElements;
  ParticleView view = now.view();
  view.position.origin = Vec3(0);  // only differences matter, and adding it would round them
  const Particles& particles = view.columns;
  const std::size_t primary = primary_row(particles, arguments);
  std::vector<std::int64_t> ids = particles.id;
  ids.erase(ids.begin() + static_cast<std::ptrdiff_t>(primary));
  std::vector<Orbit> orbits(ids.size());
#pragma omp parallel for if (orbits.size() > kRecordsWorthThreads)
  for (std::size_t k = 0; k < orbits.size(); ++k) {
    const std::size_t row = k < primary ? k : k + 1;
    orbits[k] = orbital_elements(view.position[row] - view.position[primary],
                                 view.velocity[row] - view.velocity[primary],
                                 now.scene().gravity() * (particles.mass[row] + particles.mass[primary]));
  }
  Result result{
      .scalars = {.columns = {id_column("primary", {particles.id[primary]})}},
      .tables = {{"orbits",
                  {id_column("id", std::move(ids)),
                   column_of("semi_major_axis", kLengthUnit, orbits, &Orbit::semi_major_axis),
                   column_of("eccentricity", {}, orbits, &Orbit::eccentricity),
                   column_of("inclination", kAngleUnit, orbits, &Orbit::inclination),
                   column_of("node", kAngleUnit, orbits, &Orbit::node),
                   column_of("argument_of_pericentre", kAngleUnit, orbits, &Orbit::argument_of_pericentre),
                   column_of("true_anomaly", kAngleUnit, orbits, &Orbit::true_anomaly),
                   column_of("mean_anomaly", kAngleUnit, orbits, &Orbit::mean_anomaly),
                   column_of("pericentre", kLengthUnit, orbits, &Orbit::pericentre),
                   column_of("apocentre", kLengthUnit, orbits, &Orbit::apocentre),
                   period_column(now.scene(), orbits)}}},
      .heading =
          fmt::format("orbits about the body with id {}; angles are in degrees", particles.id[primary])};
  if (particles.mass[primary] == 0)
    result.notes.emplace_back("the primary has no mass, so massless bodies have no orbits about it");
  return result;
}

}  // namespace

std::vector<Scalar> binary_scalars() {
  const auto of_hardest = [](double OrbitalElements::*element) {
    return
        [element](const StarSystems& all) { return all.pairs.empty() ? NAN : all.pairs[0].orbit.*element; };
  };
  const auto total_binding = [](const StarSystems& all) {
    double sum = 0;
    for (const BoundPair& pair : all.pairs) sum += pair.binding_energy;
    return sum;
  };
  std::vector<Scalar> rows = {
      {"binaries", "Binaries", {}, [](const StarSystems& all) { return count_binaries(all, 0); }},
      {"hard_binaries",
       "Binaries harder than kT",
       {},
       [](const StarSystems& all) { return count_binaries(all, all.is_cluster() ? all.temperature : 0); }},
      {"multiples",
       "Systems of three stars or more",
       {},
       [](const StarSystems& all) { return static_cast<double>(all.multiples); }},
      {"binary_energy", "Binding energy of all pairs", kEnergyUnit, total_binding},
      {"hardest_semi_major_axis", "The hardest pair's semi-major axis", kLengthUnit,
       of_hardest(&OrbitalElements::semi_major_axis)},
      {"hardest_eccentricity",
       "The hardest pair's eccentricity",
       {},
       of_hardest(&OrbitalElements::eccentricity)}};
  for (Scalar& row : rows) {
    row.section = "Binaries";
    row.is_followed = has_real_bodies;
  }
  return rows;
}

Measurement binaries_measurement() {
  return {.name = "binaries",
          .command = "binaries",
          .help = "Find the binaries and hierarchical multiples among real bodies, with their orbits",
          .refusal = refusal_without_kepler_orbits,
          .compute = compute_binaries,
          .plots = plots_against_time<Scalar::OfBinaries>(
              {orbits_plot("binary-orbits", "Orbits of the binaries", "Binaries")}),
          .suits_window = has_real_bodies};
}

Measurement elements_measurement() {
  return {.name = "orbital_elements",
          .command = "elements",
          .help = "Measure every body's osculating Kepler elements about a primary",
          .options = {kPrimary},
          .refusal = refusal_without_kepler_orbits,
          .compute = compute_elements,
          .plots = {orbits_plot("elements", "Orbits about the most massive body", "Orbital elements")},
          .suits_window = [](const Scene& scene) { return has_real_bodies(scene) || !scene.bodies.empty(); }};
}

}  // namespace sombrero::analysis
