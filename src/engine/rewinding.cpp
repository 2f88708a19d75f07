#include "engine/rewinding.h"

#include "engine/arrival.h"
#include "scene/age.h"
#include "scene/fields.h"
#include "scene/solver_state.h"

namespace sombrero {

bool needs_rewinding(Source& source, const Snapshot& snapshot) {
  const double used = snapshot.solver ? snapshot.solver->scene.age : 0;
  if (used > 0 && used != source.scene.age)
    source.warnings.push_back(
        fmt::format("{}: a saved run goes on from its own time, whatever age is", source.name));
  return source.scene.age > 0 && used == 0;
}

void rewind_by_age(Source& source, Snapshot& snapshot, bool is_generated, Progress& progress) try {
  constexpr double kMostSteps = 1e7;
  const Scene& scene = source.scene;
  if (scene.age > kMostSteps * scene.dt.value_or(0)) {
    throw InputError("age = {:g} is over {:g} steps of dt = {:g}; shorten age, or lengthen dt", scene.age,
                     kMostSteps, scene.dt.value_or(0));
  }
  const double from = is_generated ? time_of_start(scene) : snapshot.time - scene.age;
  const RigidModel model(scene, snapshot, is_generated);
  const RigidModel::State start = corrected_start(
      source, model, snapshot, model.evolve(model.goal(), snapshot.time, from, progress), from, progress);
  model.shift(snapshot, start, from);
  snapshot.solver = nullptr;
  drop_derived_fields(snapshot.particles);
} catch (const Diverged& error) {
  throw InputError("{}: the orbits cannot be followed back by age = {:g}, since {}", source.name,
                   source.scene.age, error.what());
}

}  // namespace sombrero
