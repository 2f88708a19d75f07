// A Propagator's steps in a box that expands. Between steps velocities are peculiar and energies physical;
// within one they are supercomoving, as Stretch says.

#include "compute/cpu/ordered_sum.h"
#include "engine/propagator.h"

namespace sombrero {
namespace {

/// As time and speeds are restored after space has grown, and the thermal energy is multiplied by `cooling`.
std::shared_ptr<const GasState> rescaled(const GasState& gas, double growth, double cooling) {
  auto result = std::make_shared<GasState>(gas);
  const auto slower = static_cast<float>(1 / growth), cooler = static_cast<float>(cooling);
  for (GasParticle& particle : result->particles) {
    particle.energy *= cooler;
    particle.heating *= cooler * slower;
    particle.acceleration *= cooler;
    particle.viscous_virial *= cooler;
    particle.divergence *= slower;
    particle.wanted_step /= slower;
  }
  return result;
}

}  // namespace

Phase Propagator::advance_comoving(Phase now, double length, const Scene& scene, Progress& progress) {
  const Expansion expansion(scene);
  double time = now.time * frame_.time;
  const double end = (now.time + length) * frame_.time;
  double motion = energy_of_motion(now, scene, progress);
  while (time != end && std::isfinite(motion)) {
    const Expansion::Epoch epoch = expansion.at_time(time);
    const double parts = std::ceil(std::abs(end - time) * epoch.pace / scene.cosmology.step);
    const double next_time = parts > 1 ? time + (end - time) / parts : end;
    const Stretch stretch = expansion.between(std::exchange(time, next_time), next_time);
    if (stretch.length == 0) continue;

    // Expansion cools gas as a^(3 - 3 gamma). The variables hold a^-2, and the rest comes in two halves.
    const double cooling = std::pow(stretch.growth, (5 - 3 * scene.gas.gamma) / 2);
    if (now.gas && cooling != 1) now.gas = rescaled(*now.gas, 1, cooling);
    const double work = now.expansion_work;
    stepper_->set_stretch(stretch);
    now = unstretched(stepper_->advance(now, stretch.length / frame_.time, scene, progress), stretch.growth);
    if (now.gas) now.gas = rescaled(*now.gas, stretch.growth, cooling / square(stretch.growth));
    now.time = time / frame_.time;

    const double before = std::exchange(motion, energy_of_motion(now, scene, progress));
    now.expansion_work = work + (before + motion) / 2 * epoch.scale_factor * (stretch.growth - 1);
    if (time != end) stepper_->show([&] { return arrays().wait(), now.positions; });
  }
  return now;
}

Phase Propagator::unstretched(Phase now, double growth) const {
  now.velocities = arrays().combine(now.velocities, 1 / growth, 0, now.velocities, false);
  if (!now.fine) return now;
  auto fine = std::make_shared<FineState>(*now.fine);
  for (Vec3& velocity : fine->velocities) velocity /= growth;
  now.fine = std::move(fine);
  return now;
}

// d(a E) / da = -(K + (3 gamma - 4) T + V), for the total E and the thermal T (Layzer 1963; Irvine 1961).
// V is the virial of the artificial viscosity, whose pressure also works against the expansion.
double Propagator::energy_of_motion(const Phase& now, const Scene& scene, Progress& progress) {
  const double unit = square(frame_.speed);
  const std::span<const Record> bodies = now.positions->host_records();
  if (bodies.empty()) {
    const Array& pulls = stepper_->accelerations(now, progress);
    return unit * frame_.mass *
           potentials_->sum_energies(now.positions, now.velocities, pulls, now.time)
               .value_or(EnergySums())
               .kinetic;
  }
  const std::span<const Record> velocities = now.velocities->host_records();
  const glm::dvec4 sums = cpu::ordered_sum({0, bodies.size()}, [&](std::size_t i) {
    return glm::dvec4(Vec3(bodies[i]), bodies[i].w * glm::dot(Vec3(velocities[i]), Vec3(velocities[i])) / 2);
  });
  if (!std::isfinite(sums.x + sums.y + sums.z))
    return NAN;  // which ends the step, to be found to have diverged
  double of_gas = 0;
  for (const GasParticle& particle : now.gas ? std::span(now.gas->particles) : std::span<const GasParticle>())
    of_gas += now.gas->mass_unit * particle.mass *
              ((3 * scene.gas.gamma - 4) * particle.energy + particle.viscous_virial);
  return unit * (frame_.mass * sums.w + of_gas);
}

}  // namespace sombrero
