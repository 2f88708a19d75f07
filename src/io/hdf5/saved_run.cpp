#include "io/hdf5/saved_run.h"

#include "io/comoving.h"
#include "io/hdf5/hdf5_units.h"
#include "io/hdf5/saved_arrays.h"
#include "io/hdf5/type_order.h"
#include "io/particle_checks.h"
#include "io/particle_export.h"
#include "particles/columns.h"
#include "scene/fields.h"
#include "scene/host.h"
#include "scene/missing_field.h"
#include "scene/solver_state.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::io {
namespace {

constexpr std::size_t kTableRows = RigidHalo::kIntervals + 1;
constexpr std::size_t kMaxHalos = 65535;
constexpr std::size_t kMaxRows = 2'100'000'000;

constexpr std::array kWorkTotals = {std::pair("ExpansionWork", &Store::expansion_work),
                                    std::pair("Work", &Store::work),
                                    std::pair("MasslessWork", &Store::massless_work)};

/// The frame's units, with the names of their attributes.
template <class AnyFrame>
auto scales_of(AnyFrame& frame) {
  return std::array{std::pair("UnitLength", &frame.length), std::pair("UnitMass", &frame.mass),
                    std::pair("UnitSpeed", &frame.speed), std::pair("UnitTime", &frame.time),
                    std::pair("ImageSide", &frame.image_side)};
}

void write_halos(const Hdf5Node& group, std::span<const RigidHalo> halos) {
  const auto add = [&](const std::string& name, auto RigidHalo::*field) {
    group.add_rows(name, halos.size(), [&](std::size_t h) { return halos[h].*field; });
  };
  add("Positions", &RigidHalo::position);
  add("Velocities", &RigidHalo::velocity);
  add("Masses", &RigidHalo::mass);
  add("Scales", &RigidHalo::scale);
  add("Galaxies", &RigidHalo::galaxy);
  group.add_rows("Tables", halos.size() * kTableRows,
                 [&](std::size_t row) { return halos[row / kTableRows].table[row % kTableRows]; });
}

std::vector<RigidHalo> read_halos(const Hdf5Node& group) {
  const std::size_t count = group.at("Tables").stored_rows() / kTableRows;
  const auto tables = group.at("Tables").read_all<std::vector<glm::dvec2>>(kMaxHalos * kTableRows);
  std::vector<RigidHalo> halos(count);
  const auto read = [&]<class T>(std::string_view name, T RigidHalo::*field) {
    std::vector<T> values(count);
    group.at(name).read(std::span(values));
    for (std::size_t h = 0; h < count; ++h) halos[h].*field = values[h];
  };
  read("Positions", &RigidHalo::position);
  read("Velocities", &RigidHalo::velocity);
  read("Masses", &RigidHalo::mass);
  read("Scales", &RigidHalo::scale);
  read("Galaxies", &RigidHalo::galaxy);
  for (std::size_t h = 0; h < count; ++h) {
    RigidHalo& halo = halos[h];
    halo.table.assign(&tables[h * kTableRows], &tables[h * kTableRows] + kTableRows);
    const bool is_valid = is_usable(halo.position) && is_usable(halo.velocity) &&
                          is_usable({halo.mass, halo.scale, 0}) && halo.mass >= 0 && halo.scale > 0 &&
                          std::ranges::all_of(halo.table, [](const glm::dvec2& entry) {
                            return is_usable({entry, 0});
                          });
    if (!is_valid)
      group.fail(fmt::format("halo {} has a value that is not finite, or a negative mass or scale", h));
  }
  return halos;
}

/// The scene has their fields.
void write_recoiling_hosts(const Hdf5Node& group, std::span<const RigidHalo> bodies) {
  const auto add = [&](const std::string& name, auto&& value_of) {
    group.add_rows(name, bodies.size(), [&](std::size_t k) { return value_of(bodies[k]); });
  };
  add("Positions", [](const RigidHalo& body) { return body.position; });
  add("Velocities", [](const RigidHalo& body) { return body.velocity; });
  add("StatedPositions", [](const RigidHalo& body) { return body.stated.value().position; });
  add("StatedVelocities", [](const RigidHalo& body) { return body.stated.value().velocity; });
  add("Masses", [](const RigidHalo& body) { return body.mass; });
}

void read_recoiling_hosts(const Hdf5Node& group, std::vector<RigidHalo>& halos) {
  const auto masses = group.at("Masses").read_all<std::vector<double>>(kMaxHalos);
  const auto read = [&](std::string_view name) {
    std::vector<Vec3> vectors(masses.size());
    group.at(name).read(std::span(vectors));
    if (!std::ranges::all_of(vectors, [](const Vec3& vector) { return is_usable(vector); }))
      group.at(name).fail("it holds a value that is not finite");
    return vectors;
  };
  const std::vector<Vec3> positions = read("Positions"), velocities = read("Velocities"),
                          stated_positions = read("StatedPositions"),
                          stated_velocities = read("StatedVelocities");
  for (std::size_t k = 0; k < masses.size(); ++k) {
    if (!is_usable(masses[k]) || masses[k] <= 0) group.at("Masses").fail("each must be finite, and above 0");
    halos.push_back(recoiling_body({stated_positions[k], stated_velocities[k]}, {positions[k], velocities[k]},
                                   masses[k]));
  }
}

void write_record(const Hdf5Node& group, const RunRecord& record) {
  if (const std::optional<EnergyBaseline>& energy = record.energy)
    group.set("EnergyBaseline", std::array{energy->time, energy->total, energy->kinetic, energy->bulk});
  if (record.energy && record.energy->cluster > 0)
    group.set("ClusterEnergy", std::array{record.energy->cluster});
  if (record.energy && record.energy->massless) {
    const MasslessEnergy& massless = *record.energy->massless;
    group.set("MasslessBaseline", std::array{massless.conserved, massless.reference, massless.exchanged});
  }
  if (const std::optional<OutputMarks>& marks = record.outputs)
    group.set("OutputMarks", std::array{marks->last_snapshot, marks->last_log_row});
}

/// The run can resume without its record, so invalid parts are left out.
RunRecord read_record(const Hdf5Node& group) {
  RunRecord record;
  const auto is_valid = [](const std::vector<double>& values, std::size_t count) {
    return values.size() == count &&
           std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
  };
  if (const std::vector<double> energy = group.numbers("EnergyBaseline"); is_valid(energy, 4))
    record.energy = {energy[0], energy[1], energy[2], energy[3]};
  if (const std::vector<double> massless = group.numbers("MasslessBaseline");
      record.energy && is_valid(massless, 3))
    record.energy->massless = MasslessEnergy{massless[0], massless[1], massless[2]};
  if (const std::vector<double> own = group.numbers("ClusterEnergy"); record.energy && is_valid(own, 1))
    record.energy->cluster = own[0];
  const std::vector<double> marks = group.numbers("OutputMarks");
  const auto is_mark = [](double value) { return value >= 0 && value < OutputMarks::kLimit; };
  if (marks.size() == 2 && std::ranges::all_of(marks, is_mark))
    record.outputs = {static_cast<std::uint64_t>(marks[0]), static_cast<std::uint64_t>(marks[1])};
  return record;
}

void write_solver(const Hdf5Node& group, const SolverState& state, const Snapshot& snapshot) {
  for (const auto& [name, value] : scales_of(state.frame)) group.set(name, *value);
  group.set("Origin", state.frame.origin);
  group.set("UnwrapCentre", state.unwrap_centre);
  group.set("Reach", state.reach);
  group.set("Steps", state.store.steps);
  group.set("SnapshotsWritten", state.snapshots_written);
  for (const auto& [name, member] : kWorkTotals) {
    if (state.store.*member != 0) group.set(name, state.store.*member);
  }
  write_record(group, state.record);
  group.add_all("Memory", state.memory);
  write_arrays(group, state.whole_store(snapshot));
}

std::shared_ptr<SolverState> read_solver(const Hdf5Node& group, const Scene& scene,
                                         const Snapshot& snapshot) {
  const auto number = [&](const std::string& name, double min, double max) {
    const std::optional<double> value = group.number(name);
    if (!value || !(*value >= min && *value <= max))
      group.fail(fmt::format("its {} is missing or out of range", name));
    return *value;
  };
  const auto vector = [&](const std::string& name) {
    const std::vector<double> v = group.numbers(name);
    if (v.size() != 3 || !is_usable({v[0], v[1], v[2]}))
      group.fail(fmt::format("its {} is not three finite numbers", name));
    return Vec3(v[0], v[1], v[2]);
  };
  auto state = std::make_shared<SolverState>();
  state->scene = scene;
  Frame& frame = state->frame;
  for (const auto& [name, value] : scales_of(frame))
    *value = number(name, std::numeric_limits<double>::min(),
                    value == &frame.mass ? HUGE_VAL : std::numeric_limits<double>::max());
  frame.origin = vector("Origin");
  frame.periodic = scene.periodic > 0;
  state->unwrap_centre = vector("UnwrapCentre");
  state->reach = number("Reach", 0, 1e18);
  state->snapshots_written = static_cast<std::int64_t>(number("SnapshotsWritten", 0, 9e15));
  state->record = read_record(group);
  read_arrays(group, snapshot, *state);
  Store& store = state->store;
  store.steps = static_cast<std::int64_t>(number("Steps", 0, 9e15));
  for (const auto& [name, member] : kWorkTotals) {
    if (group.has(name)) store.*member = number(name, -1e300, 1e300);
  }
  state->memory = group.at("Memory").read_all<std::vector<float>>(integer_power(512, 3));
  if (!std::ranges::all_of(state->memory, [](float pixel) { return is_usable(pixel); }))
    group.fail("it holds a value that is not finite");
  return state;
}

using ComponentTypes = std::array<int, kComponentNames.size()>;

ComponentTypes component_types(int (*type_of)(Component)) {
  ComponentTypes types{};
  for (std::size_t i = 0; i < types.size(); ++i) types[i] = type_of(static_cast<Component>(i));
  return types;
}

/// A file that does not state the types has the default ones.
ComponentTypes read_component_types(const Hdf5Node& group) {
  ComponentTypes types = component_types(gadget_type_of);
  const std::vector<double> stated = group.numbers("ComponentTypes");
  for (std::size_t i = 0; i < std::min(stated.size(), types.size()); ++i) {
    if (!(stated[i] >= 0 && stated[i] < kMaxGadgetTypes)) group.fail("its ComponentTypes are out of range");
    types[i] = static_cast<int>(stated[i]);
  }
  return types;
}

/// Returns false, and changes nothing, if particles have been added or removed.
bool restore_order(const Hdf5Node& group, const std::vector<TypeRun>& runs, const std::string& row_column,
                   Particles& particles) {
  if (group.at("Components").stored_rows() != particles.size()) return false;
  auto components = group.at("Components").read_all<std::vector<Component>>(kMaxRows);
  for (std::size_t i = 0; i < components.size(); ++i) {
    if (static_cast<std::size_t>(components[i]) >= kComponentNames.size())
      group.at("Components").fail(fmt::format("row {} names no known component", i));
  }
  const ComponentTypes types = read_component_types(group);
  const TypeOrder order(components, types, runs);
  if (!order.fits()) return false;
  order.restore(particles, row_column);
  particles.component = std::move(components);
  group.at("Galaxies").read(std::span(particles.galaxy));
  if (const std::optional<Hdf5Node> ids = group.find({"Ids"})) ids->read(std::span(particles.id));
  return true;
}

/// Calls visit(dataset, values) for the masses, and for each saved field whose unit includes a mass. The
/// PartType groups hold these in another unit, so /Sombrero also holds their exact values.
template <class AnyParticles, class Visit>
void for_mass_columns(AnyParticles& particles, Visit&& visit) {
  visit("Masses", particles.mass);
  for (auto& [name, values] : particles.optional_columns) {
    const ParticleField* const field = find_field(name);
    if (field != nullptr && field->role == FieldRole::saved && field->units.mass != 0)
      visit(std::string(field->dataset), values);
  }
}

/// An exact value replaces a converted one, unless the file's has been edited.
void restore_exact_masses(const Hdf5Node& group, Particles& particles) {
  for_mass_columns(particles, [&](const std::string& dataset, std::vector<double>& values) {
    if (!group.find({dataset})) return;
    group.at(dataset).read_in_batches<double>(values.size(),
                                              [&](std::size_t first, std::span<const double> exact) {
                                                for (std::size_t k = 0; k < exact.size(); ++k) {
                                                  double& value = values[first + k];
                                                  if (std::abs(exact[k] - value) < 1e-14 * value)
                                                    value = exact[k];
                                                }
                                              });
  });
}

void restore_units(const Hdf5Node& group, const Scene& scene, Snapshot& snapshot) {
  // The writer makes up units for a scene that has none, and they must not come back as the particles' own.
  if (snapshot.stated_units == StoredUnits(scene, Snapshot()).cgs) snapshot.stated_units.reset();
  const double exact_time = group.number("Time").value_or(0);
  snapshot.time =
      natural_time(scene, exact_time) == snapshot.time ? exact_time : snapshot.time / natural_time(scene, 1);
  convert_fields(snapshot.particles, {.mass = StoredUnits(scene, snapshot).mass_divisor});
}

/// The header's time is the scale factor.
void restore_universe(const Hdf5Node& group, const Scene& scene, Snapshot& snapshot) {
  snapshot.scale_factor = std::exchange(snapshot.time, group.number("Time").value_or(0));
  if (!(snapshot.scale_factor > 0)) group.fail("its space expands, and the header's Time is no scale factor");
  snapshot.stated_units.reset();
  if (const std::vector<double> units = group.numbers("StatedUnits");
      units.size() == 3 && std::ranges::min(units) > 0)
    snapshot.stated_units = {units[0], units[1], units[2]};
  StoredFactors::of_gadget(scene, snapshot).inverse().apply(snapshot.particles);
}

}  // namespace

std::optional<Hdf5Node> find_saved_run(const Hdf5Node& root) {
  std::optional<Hdf5Node> group = root.find({"Sombrero"});
  if (group) check_format_version(group->number("FormatVersion").value_or(0), root.location());
  return group;
}

void write_saved_run(const Hdf5Node& root, const Scene& scene, const Snapshot& snapshot,
                     bool ids_were_renumbered, int (*type_of)(Component)) {
  const Hdf5Node group = root.add_group("Sombrero");
  group.set("FormatVersion", kFormatVersion);
  group.set("Time", snapshot.time);
  group.set("ComponentTypes", component_types(type_of));
  group.add_all("Scene", scene_to_complete_toml(scene));
  if (scene.external) group.add_all("ExternalField", scene.external->name());
  group.add_all("Components", snapshot.particles.component);
  group.add_all("Galaxies", snapshot.particles.galaxy);
  if (const std::optional<CgsUnits>& units = snapshot.stated_units; units && scene.cosmology.expands())
    group.set("StatedUnits", Vec3(units->length, units->mass, units->velocity));
  if (scene.cosmology.expands() || StoredUnits(scene, snapshot).mass_divisor != 1)
    for_mass_columns(snapshot.particles,
                     [&](const std::string& name, const auto& values) { group.add_all(name, values); });
  if (ids_were_renumbered) group.add_all("Ids", snapshot.particles.id);
  const auto bodies = std::ranges::find_if(snapshot.halos, &RigidHalo::is_potential);
  if (bodies != snapshot.halos.begin())
    write_halos(group.add_group("RigidHalos"), {snapshot.halos.begin(), bodies});
  if (bodies != snapshot.halos.end())
    write_recoiling_hosts(group.add_group("RecoilingHosts"), {bodies, snapshot.halos.end()});
  if (snapshot.solver && snapshot.solver->suits(scene) && snapshot.solver->describes(snapshot))
    write_solver(group.add_group("Solver"), *snapshot.solver, snapshot);
}

void read_saved_run(const Hdf5Node& group, const std::vector<TypeRun>& runs, const std::string& row_column,
                    ParticleFile& file) {
  Snapshot& snapshot = file.snapshot;
  const Hdf5Node text = group.at("Scene");
  file.scene = parse_scene(text.read_all<std::string>(1 << 28), text.location());
  file.scene.start_time.reset();  // the run goes on from its own time
  file.has_whole_scene = true;
  if (const std::optional<Hdf5Node> field = group.find({"ExternalField"}))
    file.scene.external = missing_field(field->read_all<std::string>(1 << 16));
  const bool same_particles = restore_order(group, runs, row_column, snapshot.particles);
  (file.scene.cosmology.expands() ? restore_universe : restore_units)(group, file.scene, snapshot);
  if (same_particles) restore_exact_masses(group, snapshot.particles);
  check_values(snapshot.particles, {0, snapshot.particles.size()}, group.location());
  if (const std::optional<Hdf5Node> halos = group.find({"RigidHalos"})) snapshot.halos = read_halos(*halos);
  if (const std::optional<Hdf5Node> bodies = group.find({"RecoilingHosts"}))
    read_recoiling_hosts(*bodies, snapshot.halos);
  const std::optional<Hdf5Node> solver = group.find({"Solver"});
  if (solver && same_particles) snapshot.solver = read_solver(*solver, file.scene, snapshot);
  if (!same_particles || (solver && !snapshot.solver->describes(snapshot))) {
    file.notes.push_back(fmt::format(
        "{}: the particles have been changed since they were saved, so the solver starts afresh from them",
        group.location()));
  }
}

}  // namespace sombrero::io
