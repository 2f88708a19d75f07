#include "physics/hosts/hosts.h"

#include "numerics/step_formulas.glsl.h"
#include "scene/host.h"
#include "scene/host_mass.h"
#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

/// Its compactness is the largest acceleration that it gives, over G times its mass. G is not 1 in the
/// scene's own units, in which energies are measured.
Host host_of(const RigidHalo& halo, const Scene& scene, const Frame& frame) {
  FieldFormula formula{.at_time_zero = {}, .table = halo.table};
  formula.at_time_zero.kind = formulas::kRadialTable;
  formula.at_time_zero.radius = halo.scale / frame.length;
  double strongest = 0;
  for (glm::dvec2& entry : formula.table) {
    strongest = std::max(strongest, entry.x);
    entry /= glm::dvec2(frame.acceleration(), square(frame.speed));
  }
  const double strength = scene.gravity() * halo.mass;
  return {.profile = make_formula_profile(std::move(formula)),
          .centre = (halo.position - frame.origin) / frame.length,
          .is_free = true,
          .mass = halo.mass / frame.mass,
          .size = halo.scale / frame.length,
          .compactness = strength > 0 ? strongest / strength * std::pow(frame.length, scene.power) : 0,
          .galaxy = halo.galaxy};
}

Host host_of(const AnalyticField& field) {
  return {.profile = make_formula_profile(field.formula()),
          .centre = field.shape().position,
          .has_cusp = field.formula().at_time_zero.least_core > 0,
          .velocity = field.shape().velocity};
}

/// One host for each field of a body of recoiling potentials. The first is the free host.
///
/// Its compactness is the inverse square of its half-mass radius. If its mass is unbounded, the radius that
/// holds its inertia counts instead, so that it is the one whose field acts on a satellite.
std::vector<Host> hosts_of_body(const Scene& scene, std::span<const RigidHalo> halos, std::size_t body,
                                const Frame& frame, double least_core) {
  constexpr double kPointLike = 1e30;
  std::vector<AnalyticField> parts;
  for (const AnalyticPotential& potential : scene.potentials) {
    if (body_of(scene, potential, halos) == body)
      std::ranges::move(fields_of(potential, scene, frame, least_core), std::back_inserter(parts));
  }
  if (parts.empty())
    throw InputError("the particles come with a recoiling host that the scene does not have");
  const RigidHalo& entry = halos[body];
  std::vector<Host> hosts;
  double whole = 0;  // G M
  bool is_unbounded = false;
  for (const AnalyticField& part : parts) {
    Host& host = hosts.emplace_back(host_of(part));
    std::tie(host.centre, host.velocity, host.body) =
        std::tuple((entry.position - frame.origin) / frame.length, Vec3(0), body);
    whole += part.shape().mass;
    is_unbounded |= has_unbounded_mass(part.shape().kind);
  }
  if (is_unbounded) whole = scene.gravity() * entry.mass / (square(frame.speed) * frame.length);
  Host& first = hosts.front();
  first.is_free = true;
  first.mass = entry.mass / frame.mass;
  first.size = entry.scale / frame.length;
  first.half_mass_radius = radius_enclosing(parts, whole / 2);
  first.compactness = std::min(
      1 / square(is_unbounded ? radius_enclosing(parts, whole) : first.half_mass_radius), kPointLike);
  return hosts;
}

std::vector<Host> hosts_in(const Scene& scene, std::span<const RigidHalo> halos, const Frame& frame,
                           double least_core) {
  std::vector<Host> hosts;
  for (std::size_t k = 0; k < halos.size(); ++k) {
    if (halos[k].is_potential()) {
      std::ranges::move(hosts_of_body(scene, halos, k, frame, least_core), std::back_inserter(hosts));
    } else {
      hosts.push_back(host_of(halos[k], scene, frame));
    }
  }
  if (const Vec3 field = scene.field * Vec3(1, 1, scene.dimensions == 3 ? 1 : 0); field != Vec3(0)) {
    formulas::Formula uniform{};
    uniform.kind = formulas::kUniformField;
    uniform.axis = field / frame.acceleration();
    hosts.push_back({make_formula_profile({uniform})});
  }
  for (const AnalyticPotential& potential : scene.potentials) {
    if (body_of(scene, potential, halos)) continue;
    for (const AnalyticField& field : fields_of(potential, scene, frame, least_core))
      hosts.push_back(host_of(field));
  }
  if (scene.external)
    hosts.push_back(
        {make_supplied_profile(scene, frame, least_core), -frame.origin / frame.length, least_core > 0});
  return hosts;
}

}  // namespace

Hosts::Hosts(const Scene& scene, std::span<const RigidHalo> halos, const Frame& frame, double least_core)
    : Hosts(hosts_in(scene, halos, frame, least_core), scene.periodic / frame.length, least_core) {}

Hosts::Hosts(std::vector<Host> hosts, double period, double least_core)
    : hosts_(std::move(hosts)),
      free_count_(std::ranges::count(hosts_, true, &Host::is_free)),
      period_(period),
      least_core_(least_core) {
  std::stable_partition(hosts_.begin(), hosts_.end(), [](const Host& host) { return host.is_free; });
  for (std::size_t k = 0; k < hosts_.size(); ++k) {
    if (k < free_count_) hosts_[k].body = k;
    if (hosts_[k].has_cusp) cusps_.push_back(k);
  }
}

bool Hosts::depends_on_time() const {
  return std::ranges::any_of(hosts_, [](const Host& host) {
    return host.velocity != Vec3(0) ||
           (host.profile->formula() != nullptr && host.profile->formula()->changes());
  });
}

glm::dvec4 Hosts::at(const Vec3& position, double time, double softening) const {
  glm::dvec4 sum(0);
  for (std::size_t k = 0; k < hosts_.size(); ++k)
    sum += hosts_[k].profile->at(placement(k, time), position, softening);
  return sum;
}

std::vector<glm::dvec4> Hosts::at_each(std::span<const Vec3> positions, double time,
                                       BodySoftenings softenings, std::span<const Record> free_bodies) const {
  std::vector<glm::dvec4> sums(positions.size(), glm::dvec4(0));
  for (std::size_t k = 0; k < hosts_.size(); ++k)
    hosts_[k].profile->add_values(placement(k, time, free_bodies), positions, softenings, sums);
  return sums;
}

std::vector<double> Hosts::changes_at(std::span<const Vec3> positions, double from, double to,
                                      BodySoftenings softenings, std::span<const Record> free_bodies,
                                      std::optional<std::size_t> of_free_host) const {
  std::vector<double> sums(positions.size()), whole;
  for (std::size_t k = 0; k < hosts_.size(); ++k) {
    const double share = of_free_host ? share_on_free_host(k, *of_free_host) : 1;
    whole.assign(share == 1 ? 0 : sums.size(), 0);
    hosts_[k].profile->add_changes(placement(k, from, free_bodies), positions, softenings, to,
                                   share == 1 ? sums : whole);
    for (std::size_t i = 0; i < whole.size() && share > 0; ++i) sums[i] += share * whole[i];
  }
  return sums;
}

double Hosts::step_near_cusps(const Vec3& position, const Vec3& velocity, double softening, double time,
                              std::span<const HostMotion> free) const {
  double step = HUGE_VAL;
  for (const std::size_t k : cusps_) {
    const Host& host = hosts_[k];
    if (host.body && *host.body >= free.size()) continue;
    const HostMotion cusp =
        host.body ? free[*host.body] : HostMotion{host.centre + host.velocity * time, host.velocity};
    step =
        std::min(step, formulas::step_near_cusp(glm::distance(position, cusp.position),
                                                std::max(softening, least_core_), velocity - cusp.velocity));
  }
  return step;
}

double Hosts::share_on_free_host(std::size_t source, std::size_t body) const {
  const std::optional<std::size_t> owner = hosts_[source].body;
  if (!owner) return 1;
  return *owner == body
             ? 0
             : formulas::share_of_mutual_force(hosts_[*owner].compactness, hosts_[body].compactness);
}

double Hosts::energy_of_free_hosts(double time) const {
  double energy = 0;
  for (std::size_t body = 0; body < free_count_; ++body) {
    const Host& target = hosts_[body];
    for (std::size_t k = 0; k < hosts_.size(); ++k) {
      if (const double share = share_on_free_host(k, body); share > 0)
        energy +=
            share * target.mass * hosts_[k].profile->at(placement(k, time), target.centre, target.size).w;
    }
  }
  return energy;
}

std::vector<Vec3> Hosts::accelerations_of_free_hosts(std::span<const HostMotion> free, double time) const {
  std::vector<Vec3> sums(free_count_, Vec3(0));
  for (std::size_t k = 0; k < hosts_.size(); ++k) {
    const std::optional<std::size_t> owner = hosts_[k].body;
    Placement source = placement(k, time);
    if (owner) source.centre = free[*owner].position;
    for (std::size_t body = 0; body < free_count_; ++body) {
      const double share = share_on_free_host(k, body);
      if (share == 0) continue;
      const Vec3 acceleration =
          share * Vec3(hosts_[k].profile->at(source, free[body].position, hosts_[body].size));
      sums[body] += acceleration;
      if (owner && hosts_[*owner].mass > 0)
        sums[*owner] -= acceleration * (hosts_[body].mass / hosts_[*owner].mass);
    }
  }
  return sums;
}

}  // namespace sombrero
