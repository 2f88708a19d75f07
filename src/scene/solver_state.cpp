#include "scene/solver_state.h"

#include "particles/test_orbit.h"
#include "scene/module_declaration.h"
#include "scene/packed_motion.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {

std::vector<const ArrayLayout*> array_layouts() {
  std::vector<const ArrayLayout*> all = {&kPositions,    &kVelocities, &kAccelerations, &kPositions64,
                                         &kVelocities64, &kNextSteps,  &kOrbits,        &kOrbitStamps};
  for (const ModuleDeclaration& module : module_declarations())
    all.insert(all.end(), module.arrays.begin(), module.arrays.end());
  return all;
}

bool needs_new_solver(const Scene& old, Scene changed) {
  changed.dt = old.dt;
  changed.integrator = old.integrator;
  changed.drag = old.drag;
  changed.step_accuracy = old.step_accuracy;
  changed.step_tolerance = old.step_tolerance;
  changed.backwards = old.backwards;
  changed.cosmology.step = old.cosmology.step;
  const auto background = [](const Cosmology& one) {
    return std::tuple(one.omega_matter, one.omega_lambda, one.hubble, one.hubble_rate);
  };
  return background(old.cosmology) != background(changed.cosmology) ||
         differs(old, changed, Effect::acts_at_once) || changed.dimensions != old.dimensions ||
         changed.units != old.units || changed.external != old.external;
}

bool SolverState::suits(Scene other) const {
  other.device = scene.device;
  return !needs_new_solver(scene, std::move(other));
}

bool SolverState::describes(const Snapshot& snapshot) const {
  const Particles& particles = snapshot.particles;
  const std::size_t count = particles.size();
  for (const Store::Entry& entry : store.entries()) {
    if (!entry.layout->component && entry.size() != count + snapshot.halos.size()) return false;
  }
  for (const ModuleDeclaration& module : module_declarations()) {
    for (const ArrayLayout* const layout : module.arrays) {
      if (store.has(*layout) != module.is_on(scene)) return false;
    }
  }
  if (!store.agrees_with_fields(scene_units_of(frame, scene), particles)) return false;
  if (packed) return packed->describes(snapshot);
  if (!store.positions() || !store.velocities() || store.has(kPositions64) != store.has(kVelocities64))
    return false;
  const std::span<const Record> positions = store.view(kPositions), velocities = store.view(kVelocities);
  const std::span<const Vec3> positions64 = store.view(kPositions64),
                              velocities64 = store.view(kVelocities64);
  const bool is_float64 = !positions64.empty();
  const auto agrees = [&](std::size_t i, double mass, const Vec3& x, const Vec3& v) {
    return positions[i].w == static_cast<float>(mass / frame.mass) &&
           converts_to(is_float64 ? positions64[i] : Vec3(positions[i]), frame.origin, frame.length, x) &&
           converts_to(is_float64 ? velocities64[i] : Vec3(velocities[i]), Vec3(0), frame.speed, v);
  };
  bool all_agree = true;
#pragma omp parallel for reduction(&& : all_agree) if (count > kRecordsWorthThreads)
  for (std::size_t i = 0; i < count; ++i)
    all_agree = all_agree && agrees(i, particles.mass[i], particles.position[i], particles.velocity[i]);
  for (std::size_t h = 0; h < snapshot.halos.size(); ++h) {
    const RigidHalo& halo = snapshot.halos[h];
    if (!agrees(count + h, halo.mass, halo.position, halo.velocity)) return false;
  }
  return all_agree;
}

Store SolverState::whole_store(const Snapshot& snapshot) const {
  Store whole = store;
  if (packed) packed->unpack(snapshot, whole);
  return whole;
}

}  // namespace sombrero
