// Editing a Simulation's particles in place. The result is the state that a new Simulation would start from,
// but in the old frame. Whatever a new one might refuse, or resolve differently, is left to a new one.

#include <numeric>

#include "compute/cpu/chunks.h"
#include "engine/particle_edits.h"
#include "engine/simulation_states.h"
#include "gravity/distant_groups.h"
#include "gravity/force_setup.h"
#include "io/particle_checks.h"
#include "particles/columns.h"
#include "scene/module_declaration.h"
#include "scene/particle_softening.h"

namespace sombrero {
namespace {

using EditedRows = std::vector<std::uint32_t>;

template <class T, class Old>
EditedRows rows_that_differ(std::span<const T> values, const Old& old) {
  return cpu::indices_where(values.size(), [&](std::size_t i) { return values[i] != old[i]; });
}

bool are_usable(std::span<const Vec3> values, const EditedRows& rows, const Scene& scene) {
  return std::ranges::all_of(rows, [&](std::uint32_t row) {
    return io::is_usable(values[row]) && (scene.dimensions == 3 || values[row].z == 0);
  });
}

/// The frame is fitted to medians, so it still suits if few particles have moved far, and none of those lies
/// beyond the reach that the solver was made for.
bool frame_suits_positions(const RunContext& context, const ParticleView& old,
                           std::span<const Vec3> positions, const EditedRows& moved) {
  const Frame& frame = context.frame;
  if (frame.periodic) return true;
  std::size_t moved_far = 0;
  for (const std::uint32_t row : moved) {
    if (largest_coordinate(positions[row] - old.position[row]) < frame.length / 16) continue;
    if (largest_coordinate(positions[row] - frame.origin) > context.setup.max_coordinate * frame.length)
      return false;
    ++moved_far;
  }
  return moved_far <= positions.size() / 16;
}

/// Solvers need a total mass near 1. In a cosmological run, the mass must also agree with the expansion.
bool frame_suits_masses(const RunContext& context, std::span<const double> masses) {
  const auto is_valid = [](double mass) { return mass >= 0 && io::is_usable(mass); };
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0) / context.frame.mass;
  return std::ranges::all_of(masses, is_valid) && total < kMaxTotalMass && total > 1 / kMaxTotalMass &&
         !context.clock.expands();
}

/// Sets these rows of an array, if the store has it.
template <class T, class Convert>
void set_rows(Store& state, const ArrayOf<T>& key, const EditedRows& rows, Convert&& value_of) {
  if (rows.empty() || !state.has(key)) return;
  const std::span<T> values = state.edit(key);
#pragma omp parallel for if (rows.size() > kRecordsWorthThreads)
  for (std::size_t k = 0; k < rows.size(); ++k) values[rows[k]] = value_of(rows[k], values[rows[k]]);
}

/// The clock, the columns, the positions and the velocities: all that a run does not derive as it starts.
Store essentials_of(const Store& state) {
  Store kept;
  kept.columns = state.columns;
  kept.time = state.time;
  kept.steps = state.steps;
  for (const ArrayLayout* const layout :
       std::initializer_list<const ArrayLayout*>{&kPositions, &kVelocities, &kPositions64, &kVelocities64})
    kept.set(*layout, state.entry(*layout).array);
  return kept;
}

}  // namespace

void ParticleEdits::apply_to(Particles& particles) const {
  std::ranges::copy(position, particles.position.begin());
  std::ranges::copy(velocity, particles.velocity.begin());
  std::ranges::copy(mass, particles.mass.begin());
  for (const auto& [name, values] : optional_columns)
    std::ranges::copy(values, make_optional_column(particles, name).begin());
}

bool Simulation::edit(const ParticleEdits& edits) {
  const Checkpoint before = checkpoint();
  const ParticleView old = before.view();
  const RunContext& context = propagator().context();
  const bool involves_modules = !edits.optional_columns.empty() || has_component_arrays(state());
  if (!before.solver.memory.empty() || edits.optional_columns.contains(kSofteningColumn) ||
      (device_ == Device::gpu && (involves_modules || !edits.mass.empty())))
    return false;
  const EditedRows moved = rows_that_differ(edits.position, old.position),
                   pushed = rows_that_differ(edits.velocity, old.velocity),
                   reweighed = rows_that_differ(edits.mass, old.columns.mass);
  if (!are_usable(edits.position, moved, scene_) || !are_usable(edits.velocity, pushed, scene_) ||
      !frame_suits_positions(context, old, edits.position, moved) ||
      (!reweighed.empty() &&
       (!frame_suits_masses(context, edits.mass) || scene_.integrator == Integrator::rkn8)))
    return false;

  Store next = before.solver.store;
  bool restarts = !moved.empty() || !pushed.empty() || !reweighed.empty();
  if (involves_modules) {
    Snapshot edited = before.snapshot();
    edits.apply_to(edited.particles);
    Scene prepared = scene_;
    prepare_modules(prepared, edited);
    if (prepared != scene_) return false;
    restarts = restarts || !next.agrees_with_fields(scene_units_of(frame(), scene_), edited.particles);
    edited.particles.position = std::vector<Vec3>();
    edited.particles.velocity = std::vector<Vec3>();
    next.columns = std::make_shared<Particles>(std::move(edited.particles));
  } else if (!reweighed.empty()) {
    std::ranges::copy(edits.mass, next.edit_columns().mass.begin());
  }
  if (restarts) next = essentials_of(next);

  const Frame& units = frame();
  set_rows(next, kPositions, moved, [&](std::size_t i, const Record& body) {
    return Record(glm::vec3(units.position_record(edits.position[i], 0)), body.w);
  });
  set_rows(next, kPositions, reweighed, [&](std::size_t i, const Record& body) {
    return Record(glm::vec3(body), edits.mass[i] / units.mass);
  });
  set_rows(next, kPositions64, moved,
           [&](std::size_t i, const Vec3&) { return fine_position(units, edits.position[i]); });
  set_rows(next, kVelocities, pushed,
           [&](std::size_t i, const Record&) { return Record(edits.velocity[i] / units.speed, 0); });
  set_rows(next, kVelocities64, pushed,
           [&](std::size_t i, const Vec3&) { return edits.velocity[i] / units.speed; });
  // Such a group makes a new run choose individual steps.
  if (!moved.empty() && scene_.stepping == Stepping::automatic &&
      has_distant_cluster(context.setup, next.view(kPositions)))
    return false;

  if (restarts) {
    for (const auto& module : propagator_->for_state(next).modules()) module->start(next);
  }
  next.remove_exported_fields();
  // Callers cache what they derive from the columns by their address, and the stepper its forces by that of
  // the positions.
  if (involves_modules && have_equal_columns(*next.columns, *state().columns)) next.columns = state().columns;
  Store now = propagator_->to_device(next);
  if (moved.empty() && reweighed.empty()) now.set(kPositions, state().positions());
  if (device_ == Device::gpu) states_->rescue = checkpoint_of(std::move(next));
  states_->now = std::move(now);
  propagator_->monitor.particle_steps = 0;
  return true;
}

}  // namespace sombrero
