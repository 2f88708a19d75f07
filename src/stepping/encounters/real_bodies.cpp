#include "stepping/encounters/real_bodies.h"

#include "gravity/softenings.h"
#include "particles/columns.h"
#include "scene/encounter_settings.h"

namespace sombrero::encounters {
namespace {

const EncounterBody& survivor_of(const EncounterBody& body, std::span<const EncounterBody> bodies) {
  const EncounterBody* last = &body;
  while (last->is_absorbed())
    last = &*std::ranges::lower_bound(bodies, last->absorbed_by, {}, &EncounterBody::row);
  return *last;
}

}  // namespace

Rules rules_of(const RunContext& context, const Store& state, double default_accuracy) {
  const Scene& scene = context.scene;
  return {.accuracy = scene.step_accuracy.value_or(default_accuracy),
          .adapts = !context.steps_are_fixed,
          .inverse_light_speed =
              // With light this slow all bodies merge at once. The limit keeps their horizons finite.
          feels_relativity(scene, *state.columns)
              ? std::min(context.frame.speed / *speed_of_light_in(scene), 1e6)
              : 0};
}

std::vector<EncounterBody> read_bodies(const RunContext& context, const Store& state,
                                       std::span<const std::uint32_t> rows) {
  const Particles& columns = *state.columns;
  const std::span<const Vec3> positions = state.view(kPositions64), velocities = state.view(kVelocities64);
  const std::span<const double> radii =
      context.scene.collisions == false ? std::span<const double>() : columns.optional_column(kRadiusColumn);
  std::vector<EncounterBody> bodies;
  bodies.reserve(rows.size());
  for (const std::uint32_t row : rows) {
    bodies.push_back({.position = positions[row],
                      .velocity = velocities[row],
                      .mass = columns.mass[row] / context.frame.mass,
                      .softening = softening_of(context.setup, row),
                      .radius = !radii.empty() && radii[row] > 0 ? radii[row] / context.frame.length : 0,
                      .row = row,
                      .is_black_hole = columns.component[row] == Component::black_hole});
  }
  return bodies;
}

void write_motion(std::span<const EncounterBody> bodies, std::span<Vec3> positions,
                  std::span<Vec3> velocities) {
  for (const EncounterBody& body : bodies) {
    const EncounterBody& source = survivor_of(body, bodies);
    positions[body.row] = source.position;
    velocities[body.row] = source.velocity;
  }
}

std::vector<std::uint32_t> write_mergers(const RunContext& context, std::span<const EncounterBody> bodies,
                                         double work, Store& state) {
  const Frame& frame = context.frame;
  if (work != 0) state.work += work * frame.mass * square(frame.speed);
  std::vector<std::uint32_t> absorbed;
  for (const EncounterBody& body : bodies) {
    if (!body.is_absorbed()) continue;
    absorbed.push_back(body.row);
    const EncounterBody& survivor = survivor_of(body, bodies);
    Particles& columns = state.edit_columns();
    columns.mass[survivor.row] += std::exchange(columns.mass[body.row], 0);
    if (survivor.radius > 0)
      make_optional_column(columns, kRadiusColumn)[survivor.row] = survivor.radius * frame.length;
    for (const std::uint32_t row : {survivor.row, body.row})
      state.edit(kPositions)[row].w = static_cast<float>(columns.mass[row] / frame.mass);
  }
  return absorbed;
}

}  // namespace sombrero::encounters
