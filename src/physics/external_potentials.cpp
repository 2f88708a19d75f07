#include "physics/external_potentials.h"

#include "physics/analytic_potential.h"
#include "physics/rigid_halo_potential.h"
#include "physics/supplied_field.h"
#include "physics/uniform_field.h"

namespace sombrero {
namespace {

/// The table of potentials. Each adds as many of its kind as the scene has.
constexpr std::array kPotentialKinds = {add_uniform_field, add_rigid_halos, add_analytic_potentials,
                                        add_supplied_field};

}  // namespace

ExternalPotentials::ExternalPotentials(const Scene& scene, std::span<const RigidHalo> halos,
                                       const Frame& frame, double core)
    : period(scene.periodic / frame.length), least_core(core) {
  for (const auto add_kind : kPotentialKinds) add_kind({scene, halos, frame}, *this);
}

glm::dvec4 ExternalPotentials::at(const Vec3& position, double time, double softening) const {
  glm::dvec4 sum(0);
  for (const std::unique_ptr<Potential>& potential : fixed) sum += potential->at(position, time, softening);
  for (const Carried& one : carried)
    sum += one.potential->at(nearest_image(position - one.centre, period), time, softening);
  return sum;
}

std::vector<glm::dvec4> ExternalPotentials::at_each(std::span<const Vec3> positions, double time,
                                                    BodySoftenings softenings,
                                                    std::span<const Record> carriers) const {
  std::vector<glm::dvec4> sums(positions.size(), glm::dvec4(0));
  for (const std::unique_ptr<Potential>& potential : fixed)
    potential->add_values(positions, time, softenings, sums);
  std::vector<Vec3> offsets(carried.empty() ? 0 : positions.size());
  for (std::size_t k = 0; k < carried.size(); ++k) {
    const Vec3 centre = carriers.empty() ? carried[k].centre : Vec3(carriers[k]);
    std::ranges::transform(positions, offsets.begin(),
                           [&](const Vec3& position) { return nearest_image(position - centre, period); });
    carried[k].potential->add_values(offsets, time, softenings, sums);
  }
  return sums;
}

std::vector<double> ExternalPotentials::changes_at(std::span<const Vec3> positions, double from, double to,
                                                   BodySoftenings softenings) const {
  std::vector<double> sums(positions.size());
  for (const std::unique_ptr<Potential>& potential : fixed)
    potential->add_changes(positions, from, to, softenings, sums);
  return sums;
}

double ExternalPotentials::step_near_cusps(const Vec3& position, const Vec3& velocity,
                                           double softening) const {
  constexpr double kPartOfDistance = 0.1;
  double nearest = HUGE_VAL;
  for (const Vec3& cusp : cusps) nearest = std::min(nearest, glm::distance(position, cusp));
  return kPartOfDistance * std::max({nearest, softening, least_core}) / glm::length(velocity);
}

double ExternalPotentials::energy_of_carriers(double time) const {
  double energy = 0;
  for (const Carried& one : carried) {
    for (const std::unique_ptr<Potential>& potential : fixed)
      energy += one.mass * potential->at(one.centre, time, one.softening).w;
    for (const Carried& other : carried) {
      if (&other != &one)
        energy += share_of_mutual_pull(other.compactness, one.compactness) * one.mass *
                  other.potential->at(nearest_image(one.centre - other.centre, period), time, 0).w;
    }
  }
  return energy;
}

}  // namespace sombrero
