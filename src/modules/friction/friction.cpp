#include "modules/friction/friction.h"

#include "gravity/blur/heavy_bodies.h"
#include "gravity/softenings.h"
#include "scene/host.h"

namespace sombrero {
namespace {

/// Unless friction is asked for, a live satellite feels none in potentials whose mass within their scale
/// radius is over a million times its own. Beyond that radius, it would take some ten thousand orbits to
/// sink.
constexpr double kLightestSatellite = 1e-6;

/// Whether the scene builds that galaxy as the stars of one of its potentials.
bool is_host_galaxy(const Scene& scene, std::size_t number) {
  return number < scene.galaxies.size() && !potentials_of(scene.galaxies[number], scene).empty();
}

}  // namespace

/// One satellite in one host.
struct Friction::Passage {
  std::size_t host;
  Wake wake;
  double mass;
  Vec3 velocity;         // through the host
  double resolution;     // the distance within which its surroundings change little
  std::size_t body = 0;  // in `rows_`; or, for a live galaxy, all of its particles in a sphere
  std::optional<std::size_t> galaxy = {};
  Vec3 centre{0};
  double radius = 0;
};

Friction::Friction(const Scene& scene, const Frame& frame, const ForceSetup& setup,
                   const Particles& particles, std::span<const Record> bodies,
                   std::span<const RigidHalo> halos)
    : softening_(setup.law.softening) {
  if (!allows_friction(scene)) return;
  const Hosts hosts(scene, halos, frame);
  if (hosts.free_hosts().empty() && scene.friction != true && setup.total_mass == 0) return;
  media_ = HostMedia(hosts, scene.coulomb_logarithm);
  free_count_ = media_.free_count();
  for (std::size_t k = 0; k < free_count_; ++k) rows_.push_back(setup.count + k);
  if (scene.friction == true) add_heavy_bodies(setup, particles, bodies);
  if (!media_.all().empty()) add_live_galaxies(scene, setup, particles, bodies, hosts);
}

// These are the few bodies that outweigh the rest, and the heaviest black holes. Any other particle
// represents many stars, and so feels no friction.
void Friction::add_heavy_bodies(ForceSetup setup, const Particles& particles,
                                std::span<const Record> bodies) {
  constexpr std::size_t kMaxBodies = 64;
  find_heavy_bodies(bodies.first(setup.count), setup);
  std::vector<std::uint32_t> rows;
  for (std::uint32_t i = 0; i < setup.count; ++i) {
    if (bodies[i].w >= setup.lightest_heavy_body || particles.component[i] == Component::black_hole)
      rows.push_back(i);
  }
  std::ranges::stable_sort(rows, std::greater(), [&](std::uint32_t row) { return bodies[row].w; });
  rows.resize(std::min(rows.size(), kMaxBodies));
  for (const std::uint32_t row : rows) {
    rows_.push_back(row);
    body_cores_.push_back(std::max(softening_of(setup, row), least_core_for(true)));
  }
}

void Friction::add_live_galaxies(const Scene& scene, const ForceSetup& setup, const Particles& particles,
                                 std::span<const Record> bodies, const Hosts& hosts) {
  constexpr std::size_t kMinParticles = 65;  // fewer count as separate bodies, each with its own friction
  constexpr std::size_t kSample = 256;
  for (const GalaxyRows& galaxy : setup.galaxies) {
    if (std::ranges::count(hosts.free_hosts(), galaxy.number, &Host::galaxy) > 0) continue;
    std::vector<std::uint32_t> members;
    double mass = 0;
    std::size_t count = 0;
    for (std::uint32_t i = galaxy.begin; i < galaxy.end; ++i) {
      if (!setup.is_in(galaxy, i)) continue;
      members.push_back(i);
      mass += bodies[i].w;
      count += bodies[i].w > 0 ? 1 : 0;
    }
    const bool has_medium = std::ranges::any_of(media_.all(), [&](const HostMedium& host) {
      return host.is_rigid_halo ||
             (host.scale_mass > 0 && (scene.friction == true || mass > kLightestSatellite * host.scale_mass));
    });
    if (count < kMinParticles || !has_medium || is_host_galaxy(scene, galaxy.number)) continue;
    const std::size_t first = rows_.size(), stride = divide_up(count, kSample) | 1;  // odd, for mirror pairs
    double sampled = 0;
    std::size_t seen = 0;
    for (const std::uint32_t i : members) {
      // A sampled black hole would be counted `stride` times.
      if (bodies[i].w == 0 || particles.component[i] == Component::black_hole || seen++ % stride != 0)
        continue;
      rows_.push_back(i);
      sampled += bodies[i].w;
    }
    if (sampled > 0) galaxies_.push_back({std::move(members), {first, rows_.size()}, mass / sampled});
  }
}

bool Friction::acts() const {
  return !media_.all().empty() &&
         (!body_cores_.empty() || !galaxies_.empty() || (free_count_ > 0 && media_.all().size() > 1));
}

Friction::Survey Friction::survey(std::span<const Record> positions, std::span<const Record> velocities,
                                  double time) const {
  Survey found{time};
  for (std::size_t k = 0; k < free_count_ + body_cores_.size(); ++k)
    found.motions.push_back({positions[k], velocities[k], positions[k].w});
  for (const LiveGalaxy& galaxy : galaxies_) {
    const BoundCore& core = found.cores.emplace_back(
        positions.subspan(galaxy.sample.begin, galaxy.sample.size()),
        velocities.subspan(galaxy.sample.begin, galaxy.sample.size()), galaxy.weight, softening_);
    found.motions.push_back({core.centre(), core.velocity()});
  }
  return found;
}

std::vector<Friction::Passage> Friction::passages(const Survey& now) const {
  // Resolutions, as fractions of the distance. Only a compact body resolves a thin disc.
  constexpr double kFine = 0.02, kCoarse = 0.1;
  std::vector<HostMotion> free;
  for (const Motion& motion : std::span(now.motions).first(free_count_))
    free.push_back({motion.position, motion.velocity});
  const auto relative_to = [&](std::size_t host, const Motion& motion) {
    const HostMotion centre = media_.motion_of(host, free, now.time);
    return HostMotion{motion.position - centre.position, motion.velocity - centre.velocity};
  };
  std::vector<Passage> found;
  for (std::size_t k = 0; k < free_count_ + body_cores_.size(); ++k) {
    const bool is_host = k < free_count_;
    const Motion& motion = now.motions[k];
    for (std::size_t h = 0; h < media_.all().size(); ++h) {
      const auto [wake, velocity, distance] = is_host
                                                  ? media_.of_free_host(h, k, free, now.time)
                                                  : media_.of_body(h, relative_to(h, motion), now.time,
                                                                   motion.mass, body_cores_[k - free_count_]);
      found.push_back({h, wake, motion.mass, velocity, (is_host ? kCoarse : kFine) * distance, k});
    }
  }
  for (std::size_t galaxy = 0; galaxy < galaxies_.size(); ++galaxy) {
    const BoundCore& core = now.cores[galaxy];
    const Motion& motion = now.motions[free_count_ + body_cores_.size() + galaxy];
    for (std::size_t h = 0; h < media_.all().size(); ++h) {
      const HostMedium& host = media_.all()[h];
      const HostMotion relative = relative_to(h, motion);
      const double r = glm::length(relative.position);
      const double radius = std::min(core.radius(), kReachOfLiveSatellite * r),
                   mass = core.mass_within(radius);
      // A galaxy that covers a potential's centre is no satellite of it, and its offset is mostly noise.
      if (!host.is_rigid_halo && 2 * mass < core.mass_within(core.radius())) continue;
      const auto [wake, velocity, distance] = media_.of_body(h, relative, now.time, mass, 0);
      found.push_back({h, wake, mass, velocity, kCoarse * std::max(distance, host.size), 0, galaxy,
                       motion.position, radius});
    }
  }
  std::erase_if(found, [](const Passage& passage) {
    return !(passage.mass > 0 && passage.wake.rate(glm::length(passage.velocity)) > 0);
  });
  return found;
}

std::vector<Friction::Kick> Friction::kick(Survey& now, double duration) const {
  std::vector<Kick> kicks;
  for (const Passage& passage : passages(now)) {
    const bool recoils = passage.host < free_count_;
    const double host_mass = recoils ? now.motions[passage.host].mass : HUGE_VAL;
    // The satellite's share of the change in relative velocity.
    const double share = 1 / (1 + passage.mass / host_mass);
    if (share == 0) continue;
    const Vec3 change =
        share * (passage.wake.factor(glm::length(passage.velocity), duration / share) - 1) * passage.velocity;
    now.motions[passage.galaxy ? free_count_ + body_cores_.size() + *passage.galaxy : passage.body]
        .velocity += change;
    if (recoils) now.motions[passage.host].velocity -= passage.mass / host_mass * change;
    kicks.push_back({change, rows_[passage.body], passage.mass, passage.galaxy, passage.centre,
                     passage.radius, recoils ? std::optional(rows_[passage.host]) : std::nullopt, host_mass});
  }
  return kicks;
}

double Friction::fastest_rate(const Survey& now) const {
  double fastest = 0;
  for (const Passage& passage : passages(now)) {
    const double recoil = passage.host < free_count_ ? passage.mass / now.motions[passage.host].mass : 0;
    fastest = std::max(fastest, (1 + recoil) * passage.wake.rate(glm::length(passage.velocity)));
  }
  return fastest;
}

double Friction::longest_step(const Survey& now) const {
  constexpr double kNegligible = 1e-7;  // a relative change of velocity
  double longest = HUGE_VAL;
  for (const Passage& passage : passages(now)) {
    const double speed = glm::length(passage.velocity);
    const double step = passage.resolution / std::sqrt(square(speed) + passage.wake.dispersion2);
    longest = std::min(longest, std::max(step, kNegligible / passage.wake.rate(speed)));
  }
  return longest;
}

}  // namespace sombrero
