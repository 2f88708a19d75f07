#include "physics/gas/stars.h"

#include <bit>

#include "particles/columns.h"
#include "scene/gas_scale.h"
#include "sombrero/core/random.h"

namespace sombrero::gas {
namespace {

// For each unit of mass that is formed, with one supernova of 1e51 erg in 91 solar masses (Kim et al. 2016).
constexpr double kSupernovaDelay = 5;       // Myr
constexpr double kSupernovaEnergy = 5.5e5;  // (km/s)^2
/// In km/s. A remnant ends with about 3e5 Msun km/s (Kim and Ostriker 2015), but a cluster's overlap, and
/// most of that cancels below the resolution. The part that is left is chosen to keep discs thin.
constexpr double kSupernovaMomentum = 0.1 * 3e5 / 91;
constexpr double kFarthestPush = 2;  // kpc
constexpr std::size_t kPushedNeighbours = 32;

/// The remnant is not resolved, so its momentum is given to the neighbours (Hopkins et al. 2018):
///   dv_j = speed w_j (n_j - mean n),
/// with n the direction from the star, and w falling off with distance. Its heat has been radiated.
void explode(const StarsInput& input, const Record& star, double star_mass, std::span<Record> velocities,
             Sph& sph) {
  const auto neighbours =
      sph.nearest(star, kPushedNeighbours, static_cast<float>(kFarthestPush / input.frame.length));
  if (neighbours.size() < 2) return;
  const double reach = 1.2 * glm::length(neighbours.back().first);
  if (reach == 0) return;
  std::vector<glm::dvec4> pushes;  // a direction and a weight
  glm::dvec4 mean(0);
  for (const auto& [offset, i] : neighbours) {
    const double distance = glm::length(offset);
    pushes.emplace_back(distance > 0 ? Vec3(offset) / distance : Vec3(0), 1 - distance / reach);
    mean += pushes.back().w * sph.particles[i].mass * glm::dvec4(Vec3(pushes.back()), 1);
  }
  double energy = 0;  // at unit speed
  for (std::size_t k = 0; k < pushes.size(); ++k) {
    pushes[k] = {pushes[k].w * (Vec3(pushes[k]) - Vec3(mean) / mean.w), 0};
    energy += sph.particles[neighbours[k].second].mass * glm::dot(pushes[k], pushes[k]) / 2;
  }
  if (energy == 0) return;
  const double formed = input.scene.gas.feedback * star_mass / input.mass_unit;
  const double speed =
      std::min(formed * kSupernovaMomentum / mean.w, std::sqrt(formed * kSupernovaEnergy / energy)) /
      input.frame.speed;
  for (std::size_t k = 0; k < pushes.size(); ++k) {
    GasParticle& particle = sph.particles[neighbours[k].second];
    velocities[particle.row] += Record(speed * pushes[k]);
    particle.wanted_step = std::min(particle.wanted_step,
                                    static_cast<float>(input.scene.gas.courant * particle.support / speed));
  }
}

}  // namespace

void explode_stars(const StarsInput& input, const Particles& columns, std::span<const Record> positions,
                   std::span<Record> velocities, Sph& sph) {
  if (input.scene.gas.feedback == 0) return;
  const double delay = kSupernovaDelay / megayears_in_unit(input.scene.units);
  const std::span<const double> births = columns.optional_column("birth_time");
  for (std::size_t row = 0; row < births.size(); ++row) {
    const double time = births[row] + delay;
    if (time >= input.time.begin && time < input.time.end && columns.component[row] != Component::gas)
      explode(input, positions[row], columns.mass[row], velocities, sph);
  }
}

// A particle turns into a star whole, with the chance 1 - exp(-rate dt) (Springel and Hernquist 2003).
std::shared_ptr<const Particles> form_stars(const StarsInput& input, std::shared_ptr<const Particles> columns,
                                            BigVector<GasParticle>& gas) {
  const double density_unit = input.mass_unit / std::pow(input.frame.length, input.scene.axes());
  const std::uint64_t seed = Random(input.scene.seed, std::bit_cast<std::uint64_t>(input.time.begin)).bits();
  std::shared_ptr<Particles> changed;
  std::erase_if(gas, [&](const GasParticle& particle) {
    const double expected =
        (input.time.end - input.time.begin) *
        birth_rate(input.scene, particle.density * density_unit, particle.energy * square(input.frame.speed));
    if (expected == 0) return false;
    const double luck = Random(seed, particle.row).uniform();
    if (luck >= expected || luck >= -std::expm1(-expected)) return false;
    if (!changed) changed = std::make_shared<Particles>(*columns);
    changed->component[particle.row] = Component::star;
    make_optional_column(*changed, "birth_time")[particle.row] = input.time.end;
    return true;
  });
  return changed ? changed : std::move(columns);
}

}  // namespace sombrero::gas
