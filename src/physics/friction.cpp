#include "physics/friction.h"

#include "gravity/blur/heavy_bodies.h"
#include "gravity/softenings.h"
#include "physics/bound_core.h"
#include "physics/external_potentials.h"
#include "scene/analytic_field.h"

namespace sombrero {
namespace {

// The mass is interpolated, and not the acceleration, so that there is no density beyond the halo's edge.
Medium medium_of(const RigidHalo& halo, const Frame& frame) {
  std::vector<double> masses(RigidHalo::kIntervals);
  const double scale = halo.scale / frame.length;
  for (int i = 0; i < RigidHalo::kIntervals; ++i)
    masses[i] = halo.table[i].x / frame.acceleration() * square(scale * i / (RigidHalo::kIntervals - i));
  const auto mass_within = [masses, scale](double r) {
    const double place = std::fmin(r / (r + scale) * RigidHalo::kIntervals, RigidHalo::kIntervals - 1.001);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(masses[below], masses[below + 1], glm::fract(place));
  };
  return Medium::sphere(mass_within, scale);
}

/// All the fields that share this centre.
Medium medium_around(const Vec3& centre, const std::vector<AnalyticField>& fields) {
  std::vector<AnalyticField> own;
  for (const AnalyticField& field : fields) {
    AnalyticPotential shape = field.shape();
    if (std::exchange(shape.position, Vec3(0)) == centre) own.emplace_back(shape);
  }
  const auto acceleration = [own](const Vec3& offset, double time) {
    Vec3 sum(0);
    for (const AnalyticField& field : own) sum += Vec3(field.at(offset, time));
    return sum;
  };
  return {acceleration, 1};
}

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
  const LiveGalaxy* galaxy = nullptr;
  Vec3 centre{0};
  double radius = 0;
};

Friction::Friction(const Scene& scene, const Frame& frame, const ForceSetup& setup,
                   const Identities& particles, std::span<const Record> bodies,
                   std::span<const RigidHalo> halos, ArrayOps& arrays)
    : arrays_(arrays),
      coulomb_logarithm_(scene.coulomb_logarithm),
      softening_(setup.law.softening),
      halo_count_(halos.size()) {
  if (!allows_friction(scene) || (halos.empty() && scene.friction != true)) return;
  for (const RigidHalo& halo : halos) {
    rows_.push_back(setup.count + hosts_.size());
    hosts_.push_back({medium_of(halo, frame), halo.scale / frame.length});
  }
  const std::vector<AnalyticField> fields = analytic_fields(scene, frame);
  for (const AnalyticField& field : fields) {
    const Vec3& centre = field.shape().position;
    if (std::ranges::count(std::span(hosts_).subspan(halo_count_), centre, &Host::centre) == 0)
      hosts_.push_back({medium_around(centre, fields), 0, centre});
  }
  if (scene.friction == true) add_heavy_bodies(setup, particles, bodies);
  if (!halos.empty()) add_live_galaxies(setup, particles, bodies, halos);
}

// The few that outweigh the rest, and the heaviest black holes. Other particles stand for many stars each.
void Friction::add_heavy_bodies(ForceSetup setup, const Identities& particles,
                                std::span<const Record> bodies) {
  constexpr std::size_t kMost = 64;
  find_heavy_bodies(bodies.first(setup.count), setup);
  std::vector<std::uint32_t> rows;
  for (std::uint32_t i = 0; i < setup.count; ++i) {
    if (bodies[i].w >= setup.lightest_heavy_body || particles.component[i] == Component::black_hole)
      rows.push_back(i);
  }
  std::ranges::stable_sort(rows, std::greater(), [&](std::uint32_t row) { return bodies[row].w; });
  rows.resize(std::min(rows.size(), kMost));
  for (const std::uint32_t row : rows) {
    rows_.push_back(row);
    body_cores_.push_back(std::max(softening_of(setup, row), least_core_for(true)));
  }
}

void Friction::add_live_galaxies(const ForceSetup& setup, const Identities& particles,
                                 std::span<const Record> bodies, std::span<const RigidHalo> halos) {
  constexpr std::size_t kFewest = 65, kSample = 256;  // fewer are bodies, each with friction of its own
  for (const IndexRange& range : setup.galaxies) {
    if (std::ranges::count(halos, particles.galaxy[range.begin], &RigidHalo::galaxy) > 0) continue;
    double mass = 0;
    std::size_t count = 0;
    for (const Record& body : bodies.subspan(range.begin, range.size())) {
      mass += body.w;
      count += body.w > 0 ? 1 : 0;
    }
    if (count < kFewest) continue;
    const std::size_t first = rows_.size(), stride = divide_up(count, kSample) | 1;  // odd, for mirror pairs
    double sampled = 0;
    for (std::size_t i = range.begin, seen = 0; i < range.end; ++i) {
      // A black hole would stand for `stride` of its kind.
      if (bodies[i].w == 0 || particles.component[i] == Component::black_hole || seen++ % stride != 0)
        continue;
      rows_.push_back(i);
      sampled += bodies[i].w;
    }
    if (sampled > 0) galaxies_.push_back({range, {first, rows_.size()}, mass / sampled});
  }
}

bool Friction::acts() const {
  return !hosts_.empty() &&
         (!body_cores_.empty() || !galaxies_.empty() || (halo_count_ > 0 && hosts_.size() > 1));
}

std::vector<Friction::Passage> Friction::passages(std::span<const Record> positions,
                                                  std::span<const Record> velocities, double time) const {
  constexpr double kHaloCore = 0.02;             // of its scale, within which its table is too coarse
  constexpr double kFine = 0.02, kCoarse = 0.1;  // of the distance. Only a body resolves a thin disc
  std::vector<Passage> found;
  const auto centre_of = [&](std::size_t host) {
    return host < halo_count_ ? Vec3(positions[host]) : hosts_[host].centre;
  };
  const auto velocity_of = [&](std::size_t host) {
    return host < halo_count_ ? Vec3(velocities[host]) : Vec3(0);
  };
  for (std::size_t k = 0; k < halo_count_ + body_cores_.size(); ++k) {
    const bool is_halo = k < halo_count_;
    const double mass = positions[k].w;
    for (std::size_t h = 0; h < hosts_.size(); ++h) {
      // Of two halos the lighter sinks, and the other takes the reaction.
      if (is_halo && h < halo_count_ && std::pair(positions[k].w, h) >= std::pair(positions[h].w, k))
        continue;
      const Host& host = hosts_[h];
      const double size = is_halo ? hosts_[k].scale : body_cores_[k - halo_count_];
      const Vec3 offset = at_least(std::max(is_halo ? kHaloCore * size : size, kHaloCore * host.scale),
                                   Vec3(positions[k]) - centre_of(h));
      found.push_back({h,
                       is_halo && !coulomb_logarithm_
                           ? wake_of_halo(host.medium, offset, time, hosts_[k].medium)
                           : wake_of_body(host.medium, offset, time, mass, coulomb_logarithm_),
                       mass, Vec3(velocities[k]) - velocity_of(h),
                       (is_halo ? kCoarse : kFine) * std::max(glm::length(offset), size), k});
    }
  }
  for (const LiveGalaxy& galaxy : galaxies_) {
    const BoundCore core(positions.subspan(galaxy.sample.begin, galaxy.sample.size()),
                         velocities.subspan(galaxy.sample.begin, galaxy.sample.size()), galaxy.weight,
                         softening_);
    for (std::size_t h = 0; h < halo_count_; ++h) {
      const Vec3 offset = at_least(kHaloCore * hosts_[h].scale, core.centre() - centre_of(h));
      const double r = glm::length(offset);
      const double radius = std::min(core.radius(), kReachOfLiveSatellite * r),
                   mass = core.mass_within(radius);
      found.push_back({h, wake_of_body(hosts_[h].medium, offset, time, mass, coulomb_logarithm_), mass,
                       core.velocity() - velocity_of(h), kCoarse * std::max(r, hosts_[h].scale), 0, &galaxy,
                       core.centre(), radius});
    }
  }
  std::erase_if(found, [](const Passage& one) {
    return !(one.mass > 0 && one.wake.rate(glm::length(one.velocity)) > 0);
  });
  return found;
}

std::vector<Friction::Kick> Friction::kicks(const Array& positions, const Array& velocities, double time,
                                            double duration) const {
  const std::shared_ptr<RecordSample> bodies = arrays_.sample(positions, rows_);
  const std::shared_ptr<RecordSample> motions = arrays_.sample(velocities, rows_);
  std::vector<Kick> kicks;
  for (const Passage& one : passages(bodies->fetch_all(), motions->fetch_all(), time)) {
    const bool recoils = one.host < halo_count_;
    const double host_mass = recoils ? bodies->fetch_all()[one.host].w : HUGE_VAL;
    const double share =
        1 / (1 + one.mass / host_mass);  // the satellite's, of the relative velocity's change
    if (share == 0) continue;
    const Vec3 change =
        share * (one.wake.factor(glm::length(one.velocity), duration / share) - 1) * one.velocity;
    double kicked = 0;
    if (one.galaxy == nullptr) {
      kicks.push_back({rows_[one.body], change});
      kicked = one.mass;
    } else {
      const std::span<const Record> all = arrays_.read(positions);
      for (std::uint32_t row = one.galaxy->rows.begin; row < one.galaxy->rows.end; ++row) {
        if (glm::distance(Vec3(all[row]), one.centre) > one.radius) continue;
        kicks.push_back({row, change});
        kicked += all[row].w;
      }
    }
    if (recoils) kicks.push_back({rows_[one.host], -kicked / host_mass * change});
  }
  return kicks;
}

double Friction::longest_step(const Array& positions, const Array& velocities, double time) const {
  constexpr double kNegligible = 1e-7;  // a change of the velocity
  const std::shared_ptr<RecordSample> bodies = arrays_.sample(positions, rows_);
  const std::shared_ptr<RecordSample> motions = arrays_.sample(velocities, rows_);
  double longest = HUGE_VAL;
  for (const Passage& one : passages(bodies->fetch_all(), motions->fetch_all(), time)) {
    const double speed = glm::length(one.velocity);
    const double step = one.resolution / std::sqrt(square(speed) + one.wake.dispersion2);
    longest = std::min(longest, std::max(step, kNegligible / one.wake.rate(speed)));
  }
  return longest;
}

}  // namespace sombrero
