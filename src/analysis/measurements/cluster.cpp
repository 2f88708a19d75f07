// The core and the tidal radius of a star cluster or a satellite galaxy.

#include "analysis/measurements/scalars.h"
#include "scene/host.h"

namespace sombrero::analysis {
namespace {

constexpr Option kClusterGalaxy{"galaxy", "Its number in the column galaxy; the least massive by default",
                                Option::Type::integer, kGalaxyOption.range};

/// Whether the scene may hold a cluster or a satellite in a host.
bool has_satellite(const Scene& scene) {
  if (refusal_without_kepler_orbits(scene)) return false;
  return host_centre(scene) || (has_real_bodies(scene) && scene.galaxies.size() + scene.files.size() > 1);
}

Result compute_cluster(Observation& now, const Arguments& arguments) {
  const std::size_t galaxy = arguments.list(kClusterGalaxy).empty()
                                 ? now.satellite()
                                 : arguments.number<std::size_t>(kClusterGalaxy);
  require_galaxy(now.scene(), now.view(), galaxy);
  Result result = measure_scalars<Scalar::OfCluster>(now, galaxy);
  result.scalars.columns.push_back(
      {.name = "galaxy", .values = {static_cast<double>(galaxy)}, .is_integer = true});
  if (now.scene().axes() == 2) {
    std::ranges::find(result.scalars.columns, "core_density", &Column::name)->unit.powers.length = -2;
  }
  return result;
}

}  // namespace

std::vector<Scalar> cluster_scalars() {
  const auto of_core = [](const std::string& name, const std::string& title, Unit unit, auto member) {
    return Scalar{
        .name = name,
        .title = title,
        .unit = unit,
        .value = [member](Observation& now, std::size_t galaxy) { return now.core(galaxy).*member; },
        .section = "Cluster",
        .is_followed = has_real_bodies};
  };
  const auto of_tide = [](const std::string& name, const std::string& title, Unit unit, auto member) {
    return Scalar{
        .name = name,
        .title = title,
        .unit = unit,
        .value = [member](Observation& now, std::size_t galaxy) { return now.tidal_limit(galaxy).*member; },
        .section = "Cluster",
        .is_followed = has_satellite};
  };
  std::vector<Scalar> rows = {
      of_core("density_centre", "Density centre", kLengthUnit, &ClusterCore::centre),
      of_core("core_radius", "Core radius", kLengthUnit, &ClusterCore::radius),
      of_core("core_density", "Core density", {{.length = -3, .mass = 1}}, &ClusterCore::density),
      of_tide("tidal_radius", "Tidal radius", kLengthUnit, &TidalLimit::radius),
      of_tide("tidal_mass", "Bound mass inside the tidal radius", kMassUnit, &TidalLimit::mass)};
  rows[0].parts = axis_headings("density_centre_");
  return rows;
}

Measurement cluster_measurement() {
  return {
      .name = "cluster",
      .command = "cluster",
      .help = "Measure a cluster's or a satellite's core, its tidal radius, and the bound mass inside that",
      .options = {kClusterGalaxy},
      .refusal = [](const Scene& scene) -> std::optional<std::string> {
        const std::optional<std::string> reason = refusal_without_kepler_orbits(scene);
        return reason ? std::optional("a tidal radius comes from Kepler orbits, and " + *reason) : reason;
      },
      .compute = compute_cluster,
      .plots = plots_against_time<Scalar::OfCluster>(),
      .suits_window = [](const Scene& scene) { return has_real_bodies(scene) || has_satellite(scene); }};
}

}  // namespace sombrero::analysis
