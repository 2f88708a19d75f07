#include "modules/friction/friction.h"

#include "gravity/blur/heavy_bodies.h"
#include "gravity/softenings.h"

namespace sombrero {
namespace {

/// The density behind a uniform field is zero, and that behind an external field is unknown.
bool has_matter(const Host& host) {
  return host.profile->formula() != nullptr &&
         host.profile->formula()->at_time_zero.kind != formulas::kUniformField;
}

// A radial table is interpolated in mass, not in acceleration, so that there is no density beyond its edge.
Medium::Field field_of(const FieldFormula& formula) {
  constexpr int kIntervals = formulas::kRadialIntervals;
  if (formula.at_time_zero.kind != formulas::kRadialTable)
    return [formula](const Vec3& x, double time) { return Vec3(formulas::evaluate(formula.at(time), x, 0)); };
  const double scale = formula.at_time_zero.radius;
  std::vector<glm::dvec2> masses(kIntervals + 1);
  for (int i = 0; i < kIntervals; ++i)
    masses[i].x = formula.table[i].x * square(scale * i / (kIntervals - i));
  masses[kIntervals] = masses[kIntervals - 1];
  return Medium::spherical_field(
      [masses, scale](double r) { return formulas::interpolate_radially(masses.data(), scale, r).x; });
}

/// The matter of hosts that share a centre.
Medium medium_of(const std::vector<const Host*>& hosts) {
  std::vector<Medium::Field> fields;
  std::optional<double> table_scale;
  for (const Host* host : hosts) {
    const FieldFormula& formula = *host->profile->formula();
    fields.push_back(field_of(formula));
    if (formula.at_time_zero.kind == formulas::kRadialTable) table_scale = formula.at_time_zero.radius;
  }
  const auto sum = [fields](const Vec3& offset, double time) {
    Vec3 acceleration(0);
    for (const Medium::Field& field : fields) acceleration += field(offset, time);
    return acceleration;
  };
  return {sum, table_scale.value_or(1), table_scale.has_value()};
}

/// The offset, lengthened if it is shorter than `distance`.
Vec3 at_least(double distance, const Vec3& offset) {
  const double r = glm::length(offset);
  if (r >= distance) return offset;
  return distance * (r > 0 ? offset / r : Vec3(1, 0, 0));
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
    : coulomb_logarithm_(scene.coulomb_logarithm), softening_(setup.law.softening) {
  if (!allows_friction(scene)) return;
  const Hosts hosts(scene, halos, frame);  // without the least core, which would alter the central density
  if (hosts.free_hosts().empty() && scene.friction != true) return;
  add_media(hosts, setup.count);
  if (scene.friction == true) add_heavy_bodies(setup, particles, bodies);
  if (free_count_ > 0) add_live_galaxies(setup, particles, bodies, hosts);
}

void Friction::add_media(const Hosts& hosts, std::size_t first_row) {
  std::vector<std::vector<const Host*>> groups;
  for (std::size_t k = 0; k < hosts.all().size(); ++k) {
    const Host& host = hosts.all()[k];
    if (!has_matter(host)) continue;
    if (host.is_free) rows_.push_back(first_row + k);
    const auto same = std::ranges::find_if(groups, [&](const std::vector<const Host*>& group) {
      return !group[0]->is_free && group[0]->centre == host.centre;
    });
    (same != groups.end() ? *same : groups.emplace_back()).push_back(&host);
  }
  free_count_ = rows_.size();
  for (const std::vector<const Host*>& group : groups)
    media_.push_back({medium_of(group), group[0]->size, group[0]->centre});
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

void Friction::add_live_galaxies(const ForceSetup& setup, const Particles& particles,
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
    if (count < kMinParticles) continue;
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
  return !media_.empty() &&
         (!body_cores_.empty() || !galaxies_.empty() || (free_count_ > 0 && media_.size() > 1));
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
  constexpr double kHostCore = 0.02;  // of a free host's size, within which a table is too coarse
  // Resolutions, as fractions of the distance. Only a compact body resolves a thin disc.
  constexpr double kFine = 0.02, kCoarse = 0.1;
  const std::vector<Motion>& motions = now.motions;
  const double time = now.time;
  std::vector<Passage> found;
  const auto centre_of = [&](std::size_t host) {
    return host < free_count_ ? motions[host].position : media_[host].centre;
  };
  const auto velocity_of = [&](std::size_t host) {
    return host < free_count_ ? motions[host].velocity : Vec3(0);
  };
  for (std::size_t k = 0; k < free_count_ + body_cores_.size(); ++k) {
    const bool is_host = k < free_count_;
    const double mass = motions[k].mass;
    for (std::size_t h = 0; h < media_.size(); ++h) {
      // Of two free hosts the lighter sinks, and the other takes the reaction.
      if (is_host && h < free_count_ && std::pair(mass, h) >= std::pair(motions[h].mass, k)) continue;
      const HostMedium& host = media_[h];
      const double size = is_host ? media_[k].size : body_cores_[k - free_count_];
      const Vec3 offset = at_least(std::max(is_host ? kHostCore * size : size, kHostCore * host.size),
                                   motions[k].position - centre_of(h));
      found.push_back({h,
                       is_host && !coulomb_logarithm_
                           ? wake_of_halo(host.medium, offset, time, media_[k].medium)
                           : wake_of_body(host.medium, offset, time, mass, coulomb_logarithm_),
                       mass, motions[k].velocity - velocity_of(h),
                       (is_host ? kCoarse : kFine) * std::max(glm::length(offset), size), k});
    }
  }
  for (std::size_t galaxy = 0; galaxy < galaxies_.size(); ++galaxy) {
    const BoundCore& core = now.cores[galaxy];
    const Motion& motion = motions[free_count_ + body_cores_.size() + galaxy];
    for (std::size_t h = 0; h < free_count_; ++h) {
      const Vec3 offset = at_least(kHostCore * media_[h].size, motion.position - centre_of(h));
      const double r = glm::length(offset);
      const double radius = std::min(core.radius(), kReachOfLiveSatellite * r),
                   mass = core.mass_within(radius);
      found.push_back({h, wake_of_body(media_[h].medium, offset, time, mass, coulomb_logarithm_), mass,
                       motion.velocity - velocity_of(h), kCoarse * std::max(r, media_[h].size), 0, galaxy,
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
