#include "analysis/whole_orbits.h"

#include <boost/math/tools/toms748_solve.hpp>

#include "engine/fitting.h"
#include "numerics/quantile.h"
#include "physics/hosts/host_paths.h"
#include "physics/orbits/test_orbits.h"
#include "platform/big_vector.h"
#include "scene/host.h"
#include "scene/particle_softening.h"

namespace sombrero {
namespace {

/// The hosts over one span of time from the snapshot's, in the units of frame_with_unit_gravity().
class HostsOfOrbits {
 public:
  HostsOfOrbits(const Scene& scene, const Snapshot& snapshot, double until)
      : hosts(scene, snapshot.halos, frame_with_unit_gravity(scene),
              least_core_for(false) * Frame(scene, snapshot.particles).length),
        body_(body_of(scene, scene.potentials[0], snapshot.halos)),
        at_time_zero_(host_motion(scene, scene.potentials[0], {}, 0)),
        pole_(fields_of(scene.potentials[0], scene)[0].formula().at_time_zero.pole) {
    if (!snapshot.halos.empty())
      paths = std::make_unique<HostPaths>(host_paths_of(scene, snapshot.halos, snapshot.time, until));
  }

  [[nodiscard]] HostMotion centre(double time) const {
    if (body_) return paths->at(*body_, time);
    return {at_time_zero_.position + at_time_zero_.velocity * time, at_time_zero_.velocity};
  }

  /// The energies per unit mass of some bodies at one time.
  [[nodiscard]] std::vector<double> energies(std::span<const Vec3> positions,
                                             std::span<const Vec3> velocities, BodySoftenings softenings,
                                             double time) const {
    std::vector<glm::dvec4> fields(positions.size(), glm::dvec4(0));
    for (std::size_t k = 0; k < hosts.all().size(); ++k) {
      const Host& host = hosts.all()[k];
      Placement placement = hosts.placement(k, time);
      if (host.body) placement.centre = paths->at(*host.body, time).position;
      host.profile->add_values(placement, positions, softenings, fields);
    }
    const Vec3 drift = centre(time).velocity;
    std::vector<double> sums(fields.size());
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] = glm::dot(velocities[i] - drift, velocities[i] - drift) / 2 + fields[i].w;
    return sums;
  }

  /// Widens an orbit's extremes to include one point.
  void include(OrbitSummary& orbit, const Vec3& offset) const {
    const double radius = glm::length(offset);
    orbit.pericentre = std::min(orbit.pericentre, radius);
    orbit.apocentre = std::max(orbit.apocentre, radius);
    orbit.z_max = std::max(orbit.z_max, std::abs(glm::dot(offset, pole_)));
  }

  /// The same for a step. A turning point lies where the radial or the vertical velocity changes its sign.
  void include(OrbitSummary& orbit, const OrbitKnot& start, const OrbitKnot& end) const {
    const auto relative = [&](const HostMotion& motion, double time) {
      const HostMotion host = centre(time);
      return HostMotion{motion.position - host.position, motion.velocity - host.velocity};
    };
    const auto within = [&](double fraction) {
      const double h = end.time - start.time;
      return relative(quintic_motion(start, end, h, fraction * h), start.time + fraction * h);
    };
    const HostMotion first = relative({start.position, start.velocity}, start.time),
                     last = relative({end.position, end.velocity}, end.time);
    include(orbit, last.position);
    const auto include_turn = [&](const auto& rate_of) {
      // The value at a turning point is of second order in the error of its time.
      const auto is_close = [](double low, double high) { return high - low < 1e-7; };
      const double before = rate_of(first), after = rate_of(last);
      if (!(before * after < 0) || start.time == end.time) return;
      std::uintmax_t most_tries = 30;
      const auto [low, high] =
          boost::math::tools::toms748_solve([&](double fraction) { return rate_of(within(fraction)); }, 0.0,
                                            1.0, before, after, is_close, most_tries);
      include(orbit, within((low + high) / 2).position);
    };
    include_turn([](const HostMotion& now) { return glm::dot(now.position, now.velocity); });
    include_turn([&](const HostMotion& now) { return glm::dot(pole_, now.velocity); });
  }

  Hosts hosts;
  std::unique_ptr<HostPaths> paths;  // null without free hosts

 private:
  std::optional<std::size_t> body_;
  HostMotion at_time_zero_;
  Vec3 pole_;
};

/// The indices of the times on one side of `now`, from the nearest. `now` itself counts as later.
std::vector<std::size_t> times_on_side(std::span<const double> times, double now, bool is_later) {
  std::vector<std::size_t> indices;
  for (std::size_t k = 0; k < times.size(); ++k) {
    if ((times[k] >= now) == is_later) indices.push_back(k);
  }
  std::ranges::stable_sort(indices, {}, [&](std::size_t k) { return is_later ? times[k] : -times[k]; });
  return indices;
}

/// The orbits of whole_orbits(), to which each side of the snapshot's time adds its part.
class OrbitSurvey {
 public:
  OrbitSurvey(const Scene& scene, const Snapshot& snapshot, std::span<const std::size_t> rows,
              std::span<const double> times)
      : scene_(scene), snapshot_(snapshot), rows_(rows), times_(times) {
    const ParticleSoftenings softening_of(scene, snapshot.particles);
    for (const std::size_t row : rows) {
      positions_.push_back(snapshot.particles.position[row]);
      velocities_.push_back(snapshot.particles.velocity[row]);
      softenings_.push_back(static_cast<float>(softening_of(row)));
    }
    const std::size_t points = rows.size() * times.size();
    result = {std::vector<OrbitSummary>(rows.size()), std::vector<Vec3>(points), std::vector<Vec3>(points),
              std::vector<double>(points), std::vector<HostMotion>(times.size())};
  }

  void follow(std::span<const std::size_t> indices, Progress& progress) {
    if (indices.empty()) return;
    const HostsOfOrbits field(scene_, snapshot_, times_[indices.back()]);
    const double unit = frame_with_unit_gravity(scene_).time, now = snapshot_.time / unit;
    const HostMotion centre = field.centre(now);
    const std::vector<double> energies = field.energies(positions_, velocities_, {softenings_}, now);
    std::vector<TestOrbit> orbits(rows_.size());
    for (std::size_t i = 0; i < orbits.size(); ++i) {
      orbits[i] = {positions_[i], velocities_[i], now};
      OrbitSummary& summary = result.summaries[i];
      field.include(summary, positions_[i] - centre.position);
      summary.energy = energies[i];
      summary.angular_momentum =
          glm::cross(positions_[i] - centre.position, velocities_[i] - centre.velocity);
    }
    std::vector<double> times;
    times.reserve(indices.size());
    for (const std::size_t k : indices) times.push_back(times_[k] / unit);
    std::vector<Vec3> positions(orbits.size() * times.size()), velocities(positions.size());
    try {
      integrate_orbits({field.hosts,
                        field.paths.get(),
                        orbits,
                        times,
                        positions,
                        velocities,
                        {softenings_},
                        step_tolerance_of(scene_, Device::cpu),
                        [&](std::size_t i, const OrbitKnot& start, const OrbitKnot& end) {
                          field.include(result.summaries[i], start, end);
                        }},
                       progress);
    } catch (const OrbitStalled& stalled) {
      throw InputError(
          "the particle with the id {} falls onto a point mass, or its orbit is too short for so long a "
          "time; give a softening above 0, or a shorter time",
          snapshot_.particles.id[rows_[stalled.row]]);
    }
    for (std::size_t k = 0; k < times.size(); ++k) {
      std::vector<Vec3> x(orbits.size()), v(orbits.size());
      for (std::size_t i = 0; i < orbits.size(); ++i) {
        result.positions[i * times_.size() + indices[k]] = x[i] = positions[i * times.size() + k];
        result.velocities[i * times_.size() + indices[k]] = v[i] = velocities[i * times.size() + k];
      }
      const std::vector<double> then = field.energies(x, v, {softenings_}, times[k]);
      for (std::size_t i = 0; i < orbits.size(); ++i)
        result.energies[i * times_.size() + indices[k]] = then[i];
      result.centres[indices[k]] = field.centre(times[k]);
      progress.report(progress.fraction());
    }
  }

  WholeOrbits result;

 private:
  const Scene& scene_;
  const Snapshot& snapshot_;
  std::span<const std::size_t> rows_;
  std::span<const double> times_;
  std::vector<Vec3> positions_, velocities_;
  std::vector<float> softenings_;
};

}  // namespace

std::optional<std::string> refusal_of_orbits(const Scene& scene) {
  if (scene.external)
    return "orbits cannot be followed in an external field; put a [[potential]] in its place";
  if (scene.potentials.empty())
    return "orbits are followed in a [[potential]], and the scene has none; add one, such as potential.kind "
           "= mw2014";
  if (scene.drag > 0) return "orbits cannot be followed with drag; set drag to 0";
  return std::nullopt;
}

std::optional<std::string> note_on_orbits(const Scene& scene, const Snapshot& snapshot) {
  if (are_test_particles(scene, snapshot.particles.mass, !snapshot.halos.empty()) && scene.friction != true)
    return std::nullopt;
  return "the orbits are those of test particles in the hosts, without the particles' own gravity or "
         "friction on them";
}

double typical_orbital_period(const Scene& scene, const Snapshot& snapshot) {
  constexpr std::size_t kProbes = 256;
  const HostsOfOrbits field(scene, snapshot, snapshot.time);
  const double unit = frame_with_unit_gravity(scene).time, now = snapshot.time / unit;
  std::vector<double> periods;
  for (const std::size_t row : spread_sample(snapshot.particles.size(), kProbes)) {
    const Vec3& position = snapshot.particles.position[row];
    const double squared = glm::distance(position, field.centre(now).position) /
                           glm::length(Vec3(field.hosts.at(position, now)));
    if (std::isnormal(squared)) periods.push_back(2 * kPi * std::sqrt(squared) * unit);
  }
  return periods.empty() ? 0 : quantile(periods, 0.5);
}

WholeOrbits whole_orbits(const Scene& scene, const Snapshot& snapshot, std::span<const std::size_t> rows,
                         std::span<const double> times, Progress& progress) {
  if (const std::optional<std::string> reason = refusal_of_orbits(scene)) throw InputError("{}", *reason);
  constexpr double kBytesAPoint = 104;
  const double bytes = kBytesAPoint * static_cast<double>(rows.size()) * static_cast<double>(times.size());
  if (bytes > static_cast<double>(usable_memory())) {
    throw InputError("{} orbits at {} times need {:.3g} GB, which is more than the memory; ask for fewer",
                     rows.size(), times.size(), bytes / 1e9);
  }
  OrbitSurvey survey(scene, snapshot, rows, times);
  for (const bool is_later : {false, true})
    survey.follow(times_on_side(times, snapshot.time, is_later), progress);
  for (OrbitSummary& orbit : survey.result.summaries)
    orbit.eccentricity =
        orbit.apocentre > 0 ? (orbit.apocentre - orbit.pericentre) / (orbit.apocentre + orbit.pericentre) : 0;
  return std::move(survey.result);
}

}  // namespace sombrero
