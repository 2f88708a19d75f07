#include "physics/potential_term.h"

#include "compute/cpu/cpu_arrays.h"
#include "gravity/softenings.h"

namespace sombrero {

PotentialTerm::PotentialTerm(ExternalPotentials potentials, const ForceSetup& setup, ArrayOps& arrays)
    : potentials_(std::move(potentials)), particles_(setup.count), arrays_(arrays) {
  if (potentials_.empty()) return;
  for (std::size_t i = 0; i < particles_; ++i)
    softenings_.push_back(static_cast<float>(softening_of(setup, i)));
  for (const ExternalPotentials::Carried& one : potentials_.carried)
    softenings_.push_back(static_cast<float>(one.softening));
}

void PotentialTerm::add_to(Array& forces, const ForceRequest& request, Progress& /*progress*/) {
  if (potentials_.empty()) return;
  const std::span<const Record> sources = arrays_.read(request.sources);
  const std::span<const Record> carriers = sources.subspan(particles_);
  const std::span<Record> sums = cpu::records_of(forces);
  if (!request.targets.empty()) return add_at(request.targets, carriers, request.time, {}, sums);
  // A carrier feels the reaction of every particle.
  if (request.active.empty() || std::ranges::max(request.active) >= particles_)
    return add_to_all(sources, request.time, sums);

  active_bodies_.clear();
  active_softenings_.clear();
  for (const std::uint32_t row : request.active) {
    active_bodies_.push_back(sources[row]);
    active_softenings_.push_back(softenings_[row]);
  }
  active_sums_.assign(active_bodies_.size(), Record(0));
  add_at(active_bodies_, carriers, request.time, {active_softenings_}, active_sums_);
  for (std::size_t k = 0; k < active_sums_.size(); ++k) sums[request.active[k]] += active_sums_[k];
}

void PotentialTerm::add_at(std::span<const Record> targets, std::span<const Record> carriers, double time,
                           BodySoftenings softenings, std::span<Record> sums) const {
  for (std::size_t k = 0; k < carriers.size(); ++k)
    potentials_.carried[k].potential->add_accelerations({carriers[k], potentials_.period > 0, time}, targets,
                                                        sums);
  for (const std::unique_ptr<Potential>& potential : potentials_.fixed)
    potential->add_accelerations({.time = time, .softenings = softenings}, targets, sums);
}

void PotentialTerm::add_to_all(std::span<const Record> sources, double time, std::span<Record> sums) const {
  for (std::size_t k = 0; k < potentials_.carried.size(); ++k) {
    const ExternalPotentials::Carried& carried = potentials_.carried[k];
    Placement placement{sources[particles_ + k], potentials_.period > 0, time};
    Vec3 action =
        carried.potential->add_accelerations(placement, sources.first(particles_), sums.first(particles_));
    // It does its share of the pull on each other carrier, and feels the reaction to all that it does.
    for (std::size_t other = 0; other < potentials_.carried.size(); ++other) {
      placement.share = share_of_mutual_pull(carried.compactness, potentials_.carried[other].compactness);
      action += carried.potential->add_accelerations(placement, sources.subspan(particles_ + other, 1),
                                                     sums.subspan(particles_ + other, 1));
    }
    if (carried.mass > 0) sums[particles_ + k] -= Record(action / carried.mass, 0);
  }
  for (const std::unique_ptr<Potential>& potential : potentials_.fixed)
    potential->add_accelerations({.time = time, .softenings = softenings()}, sources, sums);
}

}  // namespace sombrero
