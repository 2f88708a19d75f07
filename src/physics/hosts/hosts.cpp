#include "physics/hosts/hosts.h"

#include "numerics/step_formulas.glsl.h"

namespace sombrero {
namespace {

Host host_of(const RigidHalo& halo, const Frame& frame) {
  FieldFormula formula{.at_time_zero = {}, .table = halo.table};
  formula.at_time_zero.kind = formulas::kRadialTable;
  formula.at_time_zero.radius = halo.scale / frame.length;
  double strongest = 0;
  for (glm::dvec2& entry : formula.table) {
    entry /= glm::dvec2(frame.acceleration(), square(frame.speed));
    strongest = std::max(strongest, entry.x);
  }
  const double mass = halo.mass / frame.mass;
  return {.profile = make_formula_profile(std::move(formula)),
          .centre = (halo.position - frame.origin) / frame.length,
          .is_free = true,
          .mass = mass,
          .size = halo.scale / frame.length,
          .compactness = mass > 0 ? strongest / mass : 0,
          .galaxy = halo.galaxy};
}

std::vector<Host> hosts_in(const Scene& scene, std::span<const RigidHalo> halos, const Frame& frame,
                           double least_core) {
  std::vector<Host> hosts;
  for (const RigidHalo& halo : halos) hosts.push_back(host_of(halo, frame));
  if (const Vec3 field = scene.field * Vec3(1, 1, scene.dimensions == 3 ? 1 : 0); field != Vec3(0)) {
    formulas::Formula uniform{};
    uniform.kind = formulas::kUniformField;
    uniform.axis = field / frame.acceleration();
    hosts.push_back({make_formula_profile({uniform})});
  }
  for (const AnalyticField& field : analytic_fields(scene, frame, least_core)) {
    const bool has_cusp = field.formula().at_time_zero.least_core > 0;
    hosts.push_back({make_formula_profile(field.formula()), field.shape().position, has_cusp});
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
  for (const Host& host : all().subspan(free_count_)) {
    if (host.has_cusp) cusps_.push_back(host.centre);
  }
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
                                      BodySoftenings softenings, std::span<const Record> free_bodies) const {
  std::vector<double> sums(positions.size());
  for (std::size_t k = 0; k < hosts_.size(); ++k)
    hosts_[k].profile->add_changes(placement(k, from, free_bodies), positions, softenings, to, sums);
  return sums;
}

double Hosts::step_near_cusps(const Vec3& position, const Vec3& velocity, double softening) const {
  double nearest = HUGE_VAL;
  for (const Vec3& cusp : cusps_) nearest = std::min(nearest, glm::distance(position, cusp));
  return formulas::step_near_cusp(nearest, std::max(softening, least_core_), velocity);
}

double Hosts::energy_of_free_hosts(double time) const {
  double energy = 0;
  for (const Host& body : free_hosts()) {
    for (std::size_t k = 0; k < hosts_.size(); ++k) {
      const Host& source = hosts_[k];
      if (&source == &body) continue;
      const double share =
          source.is_free ? formulas::share_of_mutual_force(source.compactness, body.compactness) : 1;
      energy += share * body.mass * source.profile->at(placement(k, time), body.centre, body.size).w;
    }
  }
  return energy;
}

}  // namespace sombrero
