#include "engine/interventions.h"

#include "engine/simulation_access.h"
#include "sombrero/models/generate.h"

namespace sombrero {
namespace {

Particles particles_of(const Projectile& projectile, const Scene& scene, std::size_t present_count,
                       Progress& progress) {
  Particles particles;
  if (projectile.kind == Projectile::Kind::mass) {
    particles.add(projectile.mass, Vec3(0), Vec3(0), Component::black_hole);
    return particles;
  }
  Scene alone{.units = scene.units,
              .particles = std::clamp<std::int64_t>(static_cast<std::int64_t>(present_count), 2000,
                                                    std::max<std::int64_t>(scene.particles, 2000)) /
                           4,
              .seed = static_cast<std::int64_t>(present_count),
              .dimensions = scene.dimensions,
              .softening = scene.softening,
              .power = scene.power,
              .gravitational_constant = scene.gravitational_constant};
  alone.softenings = scene.softenings;
  // With no halo, the disc needs a heavy bulge to be stable.
  alone.galaxies.push_back({.inclination = 30,
                            .disc = {.mass = 0.3 * projectile.mass,
                                     .scale_length = projectile.radius / 4,
                                     .height = projectile.radius / 30},
                            .bulge = {.mass = 0.7 * projectile.mass,
                                      .profile = BulgeProfile::plummer,
                                      .radius = projectile.radius / 5,
                                      .cutoff = projectile.radius,
                                      .share = 0.7}});
  return generate(alone, progress).particles;
}

}  // namespace

void throw_in(Simulation& simulation, const Projectile& projectile, Progress& progress) {
  Particles thrown = particles_of(projectile, simulation.scene(), simulation.size(), progress);
  for (Vec3& x : thrown.position) x += projectile.position;
  for (Vec3& v : thrown.velocity) v += projectile.velocity;
  simulation.add(std::move(thrown));
}

RemovedDarkMatter remove_dark_matter(Snapshot& snapshot) {
  RemovedDarkMatter removed{.time = snapshot.time};
  const auto bodies = std::ranges::find_if(snapshot.halos, &RigidHalo::is_potential);
  removed.halos.assign(snapshot.halos.begin(), bodies);
  snapshot.halos.erase(snapshot.halos.begin(), bodies);
  Particles& particles = snapshot.particles;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.component[i] == Component::halo)
      removed.masses.emplace_back(i, std::exchange(particles.mass[i], 0));
  }
  return removed;
}

void restore_dark_matter(Snapshot& snapshot, const Scene& scene, const RemovedDarkMatter& removed) {
  for (const auto& [index, mass] : removed.masses) snapshot.particles.mass[index] = mass;
  snapshot.halos.insert(snapshot.halos.begin(), removed.halos.begin(), removed.halos.end());
  for (RigidHalo& halo : std::span(snapshot.halos).first(removed.halos.size()))
    halo.position += halo.velocity * ((snapshot.time - removed.time) * units_of(scene.units).time_unit);
}

void attract(Simulation& simulation, const Attractor& attractor, double duration) {
  const Frame& frame = simulation.frame();
  const Vec3 centre = (attractor.position - frame.origin) / frame.length;
  const double radius = attractor.radius / frame.length;
  // A Plummer sphere of scale a and mass m has v^2 = m / (2^1.5 a) at a.
  const double mass = std::sqrt(8.0) * radius * square(attractor.speed / frame.speed);
  const double impulse = (attractor.repels ? -mass : mass) * duration / frame.time;
  simulation.nudge({.centre = centre, .radius = radius, .impulse = impulse});
}

}  // namespace sombrero
