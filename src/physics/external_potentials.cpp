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
                                       const Frame& frame)
    : period(scene.periodic / frame.length) {
  for (const auto add_kind : kPotentialKinds) add_kind({scene, halos, frame}, *this);
}

glm::dvec4 ExternalPotentials::at(const Vec3& position, double time) const {
  glm::dvec4 sum(0);
  for (const std::unique_ptr<Potential>& potential : fixed) sum += potential->at(position, time);
  for (const Carried& one : carried)
    sum += one.potential->at(nearest_image(position - one.centre, period), time);
  return sum;
}

std::vector<glm::dvec4> ExternalPotentials::at_each(std::span<const Vec3> positions, double time) const {
  std::vector<glm::dvec4> sums(positions.size(), glm::dvec4(0));
  for (const std::unique_ptr<Potential>& potential : fixed) potential->add_values(positions, time, sums);
  std::vector<Vec3> offsets(carried.empty() ? 0 : positions.size());
  for (const Carried& one : carried) {
    std::ranges::transform(positions, offsets.begin(), [&](const Vec3& position) {
      return nearest_image(position - one.centre, period);
    });
    one.potential->add_values(offsets, time, sums);
  }
  return sums;
}

std::vector<double> ExternalPotentials::potentials_at(std::span<const Vec3> positions, double time) const {
  constexpr std::size_t kBatch = 1 << 16;  // so that the accelerations take no memory to speak of
  std::vector<double> potentials(positions.size());
  for (std::size_t first = 0; first < positions.size() && !empty(); first += kBatch) {
    std::ranges::transform(
        at_each(positions.subspan(first, std::min(kBatch, positions.size() - first)), time),
        &potentials[first], [](const glm::dvec4& value) { return value.w; });
  }
  return potentials;
}

double ExternalPotentials::energy_of_carriers(double time) const {
  double energy = 0;
  for (const Carried& one : carried) {
    for (const std::unique_ptr<Potential>& potential : fixed)
      energy += one.mass * potential->at(one.centre, time).w;
    for (const Carried& other : carried) {
      if (&other != &one)
        energy += share_of_mutual_pull(other.compactness, one.compactness) * one.mass *
                  other.potential->at(nearest_image(one.centre - other.centre, period), time).w;
    }
  }
  return energy;
}

}  // namespace sombrero
