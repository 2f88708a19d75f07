#include "scene/host.h"

#include "particles/columns.h"
#include "particles/file_extras.h"
#include "scene/age.h"
#include "scene/multipole.h"
#include "scene/sprayed_streams.h"

namespace sombrero {

HostMotion stated_motion(const Scene& scene, const AnalyticPotential& potential) {
  Vec3 centre = potential.position;
  if (potential.kind == PotentialKind::multipole && !potential.recentre && !potential.coefficients.empty())
    centre += Multipole::parse(potential.coefficients, false).centre;
  const Vec3 mask(1, 1, scene.dimensions == 3 ? 1 : 0);
  return {centre * mask, potential.velocity * mask};
}

std::optional<Vec3> host_centre(const Scene& scene) {
  if (scene.potentials.empty()) return scene.external ? std::optional(Vec3(0)) : std::nullopt;
  return stated_motion(scene, scene.potentials[0]).position;
}

std::optional<std::size_t> body_of(const Scene& scene, const AnalyticPotential& potential,
                                   std::span<const RigidHalo> halos) {
  if (!potential.recoil) return std::nullopt;
  const auto body =
      std::ranges::find(halos, std::optional(stated_motion(scene, potential)), &RigidHalo::stated);
  return body == halos.end() ? std::nullopt : std::optional<std::size_t>(body - halos.begin());
}

HostMotion host_motion(const Scene& scene, const AnalyticPotential& potential,
                       std::span<const RigidHalo> halos, double time) {
  if (const std::optional<std::size_t> body = body_of(scene, potential, halos))
    return {halos[*body].position, halos[*body].velocity};
  HostMotion motion = stated_motion(scene, potential);
  const double elapsed = time - potential.epoch.value_or(time_of_places(scene));
  motion.position += motion.velocity * (elapsed * units_of(scene.units).time_unit);
  return motion;
}

std::vector<HostMotion> host_motions(const Scene& scene, std::span<const RigidHalo> halos, double time) {
  std::vector<HostMotion> motions;
  for (const AnalyticPotential& potential : scene.potentials)
    motions.push_back(host_motion(scene, potential, halos, time));
  return motions;
}

std::vector<AnalyticPotential> potentials_of(const Galaxy& galaxy, const Scene& scene) {
  const Vec3 mask(1, 1, scene.dimensions == 3 ? 1 : 0);
  const HostMotion own{galaxy.position * mask, galaxy.velocity * mask};
  std::vector<AnalyticPotential> shared;
  for (const AnalyticPotential& potential : scene.potentials) {
    if (scene.orbit.pericentre == 0 && galaxy.sky.distance == 0 &&
        host_motion(scene, potential, {}, time_of_places(scene)) == own)
      shared.push_back(potential);
  }
  return shared;
}

bool has_changing_potential(const Scene& scene) {
  return std::ranges::any_of(scene.potentials, [](const AnalyticPotential& potential) {
    return potential.pattern_speed != 0 || potential.growth_time > 0 ||
           (potential.moves() && !potential.recoil);
  });
}

void shift_clock(AnalyticPotential& potential, double shift, UnitSystem units) {
  if (potential.epoch) *potential.epoch += shift;
  if (potential.growth_time > 0) potential.growth_start += shift;
  const double turn = glm::degrees(potential.pattern_speed * shift * units_of(units).time_unit);
  if (turn != 0) potential.angle = std::remainder(potential.angle - turn, 360);
}

void set_clock(Snapshot& snapshot, double time) {
  if (time == snapshot.time) return;
  for (const std::string_view name : {std::string_view("birth_time"), kReleaseTime.name}) {
    if (!snapshot.particles.optional_columns.contains(name)) continue;
    for (double& event : make_optional_column(snapshot.particles, name)) event += time - snapshot.time;
  }
  relabel_time(snapshot, time);
  snapshot.solver = nullptr;
}

}  // namespace sombrero
