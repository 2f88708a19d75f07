#include "physics/hosts/host_forces.h"

#include "compute/cpu/cpu_arrays.h"
#include "gravity/softenings.h"

namespace sombrero {

HostForces::HostForces(Hosts hosts, const ForceSetup& setup, ArrayOps& arrays)
    : hosts_(std::move(hosts)), particles_(setup.count), arrays_(arrays) {
  if (hosts_.empty()) return;
  for (std::size_t i = 0; i < particles_; ++i)
    softenings_.push_back(static_cast<float>(softening_of(setup, i)));
  for (const Host& host : hosts_.free_hosts()) softenings_.push_back(static_cast<float>(host.size));
}

void HostForces::add_to(Array& forces, const ForceRequest& request, Progress& /*progress*/) {
  if (hosts_.empty()) return;
  const std::span<const Record> sources = arrays_.read(request.sources);
  const std::span<const Record> free_bodies = sources.subspan(particles_);
  const std::span<Record> sums = cpu::records_of(forces);
  if (!request.targets.empty()) return add_to_targets(request.targets, free_bodies, request.time, {}, sums);
  // An active free host needs the reaction from every particle.
  if (request.active.empty() || std::ranges::max(request.active) >= particles_) {
    request.update_all_sources();
    return add_to_sources(sources, request.time, sums);
  }

  active_bodies_.clear();
  active_softenings_.clear();
  for (const std::uint32_t row : request.active) {
    active_bodies_.push_back(sources[row]);
    active_softenings_.push_back(softenings_[row]);
  }
  active_sums_.assign(active_bodies_.size(), Record(0));
  add_to_targets(active_bodies_, free_bodies, request.time, {active_softenings_}, active_sums_);
  for (std::size_t k = 0; k < active_sums_.size(); ++k) sums[request.active[k]] += active_sums_[k];
}

void HostForces::add_to_targets(std::span<const Record> targets, std::span<const Record> free_bodies,
                                double time, BodySoftenings softenings, std::span<Record> sums) const {
  for (std::size_t k = 0; k < hosts_.all().size(); ++k)
    hosts_.all()[k].profile->add_accelerations(hosts_.placement(k, time, free_bodies), targets, softenings, 1,
                                               sums);
}

void HostForces::add_to_sources(std::span<const Record> sources, double time, std::span<Record> sums) const {
  for (std::size_t k = 0; k < hosts_.all().size(); ++k) {
    const Host& host = hosts_.all()[k];
    const Placement placement = hosts_.placement(k, time, sources.subspan(particles_));
    const auto accelerate = [&](std::size_t first, std::size_t count, double share) {
      return host.profile->add_accelerations(placement, sources.subspan(first, count),
                                             {softenings().lengths.subspan(first, count)}, share,
                                             sums.subspan(first, count));
    };
    if (!host.body) {
      accelerate(0, sources.size(), 1);
      continue;
    }
    // It supplies its share of the force on each other free host, and feels the reaction to all that it
    // exerts.
    Vec3 exerted = accelerate(0, particles_, 1);
    for (std::size_t other = 0; other < hosts_.free_hosts().size(); ++other) {
      if (const double share = hosts_.share_on_free_host(k, other); share > 0)
        exerted += accelerate(particles_ + other, 1, share);
    }
    if (const double mass = hosts_.all()[*host.body].mass; mass > 0)
      sums[particles_ + *host.body] -= Record(exerted / mass, 0);
  }
}

}  // namespace sombrero
