#include "scene/solver_state.h"

#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

/// Allows for float64 rounding alone, which may differ between builds.
bool stands_for(const Vec3& held, const Vec3& origin, double unit, const Vec3& value) {
  const Vec3 scaled = unit * held;
  const double allowed = 1e-14 * (largest_coordinate(origin) + largest_coordinate(scaled));
  return std::isfinite(allowed) && largest_coordinate(origin + scaled - value) <= allowed;
}

bool describes_gas(const GasState& gas, const Particles& particles, double speed) {
  const std::span<const double> energies = particles.optional_column("u");
  std::vector<bool> is_listed(particles.size());
  const auto agrees = [&](const GasParticle& one) {
    if (one.row >= energies.size() || is_listed[one.row]) return false;
    is_listed[one.row] = true;
    return particles.component[one.row] == Component::gas &&
           one.energy == static_cast<float>(energies[one.row] / square(speed));
  };
  return std::ssize(gas.particles) == std::ranges::count(particles.component, Component::gas) &&
         std::ranges::all_of(gas.particles, agrees) &&
         std::ranges::all_of(gas.particles, [&](const GasParticle& one) {
           return one.mass == static_cast<float>(particles.mass[one.row] / gas.mass_unit);
         });
}

}  // namespace

bool needs_new_solver(const Scene& old, Scene changed) {
  changed.dt = old.dt;
  changed.integrator = old.integrator;
  changed.drag = old.drag;
  changed.step_accuracy = old.step_accuracy;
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
  if (positions.size() != count + snapshot.halos.size() || velocities.size() != positions.size())
    return false;
  if (fine && (fine->positions.size() != positions.size() || fine->velocities.size() != positions.size()))
    return false;
  if (scene.gas.flows() && !(gas && describes_gas(*gas, particles, frame.speed))) return false;
  const auto agrees = [&](std::size_t i, double mass, const Vec3& x, const Vec3& v) {
    return positions[i].w == static_cast<float>(mass / frame.mass) &&
           stands_for(fine ? fine->positions[i] : Vec3(positions[i]), frame.origin, frame.length, x) &&
           stands_for(fine ? fine->velocities[i] : Vec3(velocities[i]), Vec3(0), frame.speed, v);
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

}  // namespace sombrero
