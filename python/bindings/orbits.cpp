// Whole orbits, and the hosts' parameters for other libraries.

#include "analysis/whole_orbits.h"
#include "physics/hosts/host_paths.h"
#include "run.h"
#include "scene/host.h"

namespace sombrero::python {
namespace {

template <class Record, class Value>
auto member_of_each(const std::vector<Record>& records, Value Record::*member) {
  std::vector<Value> values;
  values.reserve(records.size());
  for (const Record& record : records) values.push_back(record.*member);
  return to_numpy(std::move(values));
}

nb::dict orbit_arrays(Run& run, const InputArray<std::size_t>& given_rows,
                      const InputArray<double>& given_times) {
  const std::vector<std::size_t> rows = from_numpy<std::size_t>(given_rows);
  const std::vector<double> times = from_numpy<double>(given_times);
  WholeOrbits orbits = without_gil([&](Progress& progress) {
    const Scene& scene = run.described().scene();
    const Snapshot now = run.simulation().snapshot();
    WholeOrbits found = whole_orbits(scene, now, rows, times, progress);
    if (const std::optional<std::string> note = note_on_orbits(scene, now)) say("note", *note);
    return found;
  });
  nb::dict arrays;
  arrays["position"] = to_numpy<double>(std::move(orbits.positions), {rows.size(), times.size(), 3});
  arrays["velocity"] = to_numpy<double>(std::move(orbits.velocities), {rows.size(), times.size(), 3});
  arrays["energy"] = to_numpy<double>(std::move(orbits.energies), {rows.size(), times.size()});
  arrays["host_position"] = member_of_each(orbits.centres, &HostMotion::position);
  arrays["host_velocity"] = member_of_each(orbits.centres, &HostMotion::velocity);
  arrays["pericentre"] = member_of_each(orbits.summaries, &OrbitSummary::pericentre);
  arrays["apocentre"] = member_of_each(orbits.summaries, &OrbitSummary::apocentre);
  arrays["eccentricity"] = member_of_each(orbits.summaries, &OrbitSummary::eccentricity);
  arrays["z_max"] = member_of_each(orbits.summaries, &OrbitSummary::z_max);
  return arrays;
}

/// Its unit of time is the scene's length over its speed, and its angles are in radians.
nb::dict parameters_of_field(const AnalyticField& field, std::size_t number) {
  const AnalyticPotential& shape = field.shape();
  const formulas::Formula& formula = field.formula().at_time_zero;
  nb::dict values;
  values["key"] = fmt::format("potential.{}", number);
  values["kind"] = to_text(kPotentialKindNames[static_cast<std::size_t>(shape.kind)]);
  values["strength"] = formula.strength;
  values["position"] = to_numpy(std::vector{shape.position.x, shape.position.y, shape.position.z});
  values["axes"] = to_numpy(std::vector{formula.axis, glm::cross(formula.pole, formula.axis), formula.pole});
  values["moves"] = shape.moves();
  using Shape = AnalyticPotential;
  for (const auto& [name, member] : {std::pair("radius", &Shape::radius),
                                     {"height", &Shape::height},
                                     {"length", &Shape::length},
                                     {"slope", &Shape::slope},
                                     {"axis_ratio", &Shape::axis_ratio},
                                     {"axis_ratio_y", &Shape::axis_ratio_y},
                                     {"angle", &Shape::angle},
                                     {"node", &Shape::node},
                                     {"pattern_speed", &Shape::pattern_speed},
                                     {"growth_time", &Shape::growth_time},
                                     {"growth_start", &Shape::growth_start},
                                     {"growth_from", &Shape::growth_from}})
    values[name] = shape.*member;
  return values;
}

std::vector<nb::dict> host_parameters(const Run& run) {
  const Scene& scene = run.described().scene();
  const auto refuse_if = [](bool holds, std::string_view what) {
    if (holds) throw InputError("only a [[potential]] can be converted, and the scene has {}", what);
  };
  refuse_if(has_rigid_halo(run.described().halo_shapes()), "a rigid halo");
  refuse_if(scene.field != Vec3(0), "a uniform field");
  refuse_if(scene.external != nullptr, "an external field");
  refuse_if(scene.potentials.empty(), "none");
  std::vector<nb::dict> all;
  for (std::size_t k = 0; k < scene.potentials.size(); ++k) {
    for (const AnalyticField& field : fields_of(scene.potentials[k], scene, frame_with_unit_gravity(scene)))
      all.push_back(parameters_of_field(field, k + 1));
  }
  return all;
}

}  // namespace

void bind_orbits(nb::module_& module) {
  module.def("orbit_arrays", orbit_arrays);
  module.def("host_parameters", host_parameters);
}

}  // namespace sombrero::python
