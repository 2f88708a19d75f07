// Where the potentials and the rigid halos are, and how they move.

#include "analysis/measurements/hosts.h"

#include "analysis/measurements/measurement.h"
#include "scene/host.h"

namespace sombrero::analysis {

Table table_of_hosts(const Scene& scene, std::span<const RigidHalo> halos, double time) {
  struct Row {
    std::int64_t potential, galaxy;
    Vec3 position, velocity;
    double inertia;
  };
  std::vector<Row> rows;
  for (const AnalyticPotential& potential : scene.potentials) {
    const auto [position, velocity] = host_motion(scene, potential, halos, time);
    const std::optional<std::size_t> body = body_of(scene, potential, halos);
    rows.push_back({std::ssize(rows) + 1, -1, position, velocity, body ? halos[*body].mass : 0});
  }
  for (const RigidHalo& halo : halos) {
    if (!halo.is_potential())
      rows.push_back({0, static_cast<std::int64_t>(halo.galaxy), halo.position, halo.velocity, halo.mass});
  }
  return {"hosts",
          {column_of("potential", {}, rows, &Row::potential), column_of("galaxy", {}, rows, &Row::galaxy),
           column_of("position", kLengthUnit, rows, &Row::position, ""),
           column_of("velocity", kSpeedUnit, rows, &Row::velocity, "v"),
           column_of("inertia", kMassUnit, rows, &Row::inertia)}};
}

Measurement hosts_measurement() {
  return {.name = "hosts",
          .command = "hosts",
          .help = "List the positions and velocities of the potentials and the rigid halos",
          .compute = [](Observation& now, const Arguments& /*arguments*/) {
            const ParticleView view = now.view();
            Table table = table_of_hosts(now.scene(), view.halos, view.time);
            const std::string_view footnote =
                table.rows() == 0
                    ? "the scene has no potential and no rigid halo"
                    : "a rigid halo has a galaxy, counted from 0; a host that does not recoil has no inertia";
            return Result{.tables = {std::move(table)}, .footnote = std::string(footnote)};
          }};
}

}  // namespace sombrero::analysis
