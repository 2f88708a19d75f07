// A galaxy's bound mass. In a spherical potential, a particle at the radius r has the specific energy
//   v^2 / 2 + Phi_hosts + M(< r) phi(r) + the sum of m_j phi(r_j) over the particles beyond it,
// where phi is the softened potential of a unit mass. Those with positive energy are removed, until none is.
//
// The particles are kept in radial shells. Leaving out a shell's own mass can only raise an energy, so a
// shell whose particles are bound without it needs no sorting, and no visit in later rounds while that holds.

#include "analysis/galaxy_members.h"
#include "physics/hosts/radial_potentials.h"
#include "scene/particle_softening.h"

namespace sombrero {
namespace {

struct ShellMember {
  double radius2, mass;
  double energy;  // specific: kinetic, plus the hosts' potential
  double depth;   // phi(r), which is negative
};

class RadialShell {
 public:
  RadialShell() = default;
  explicit RadialShell(std::span<ShellMember> members) : members_(members) { summarise(); }

  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] double mass() const { return mass_; }
  /// At smaller radii.
  [[nodiscard]] double potential() const { return potential_; }

  /// Takes the mass of the shells within, and the potential of those beyond. Returns whether any was unbound.
  bool remove_unbound(double inner, double outer) {
    const auto is_bound = [&](const ShellMember& member) {
      return member.energy + inner * member.depth + outer <= 0;
    };
    if (members_.empty() || is_bound(least_bound_) || std::ranges::all_of(members_, is_bound)) return false;
    if (!std::exchange(is_sorted_, true)) std::ranges::sort(members_, {}, &ShellMember::radius2);
    outer += potential_;
    std::size_t kept = 0;
    for (const ShellMember member : members_) {
      outer -= member.mass * member.depth;
      if (is_bound(member)) members_[kept++] = member;
      inner += member.mass;
    }
    if (kept == members_.size()) return false;
    members_ = members_.first(kept);
    summarise();
    return true;
  }

 private:
  void summarise() {
    double mass = 0, potential = 0, energy = -HUGE_VAL, depth = -HUGE_VAL;
    for (const ShellMember& member : members_) {
      mass += member.mass;
      potential += member.mass * member.depth;
      energy = std::max(energy, member.energy);
      depth = std::max(depth, member.depth);
    }
    mass_ = mass;
    potential_ = potential;
    least_bound_ = {0, 0, energy, depth};
  }

  std::span<ShellMember> members_;
  double mass_ = 0, potential_ = 0;
  ShellMember least_bound_{};  // with the highest energy and the shallowest depth of any member
  bool is_sorted_ = false;
};

double mass_that_stays_bound(std::span<ShellMember> members, const std::vector<std::size_t>& starts) {
  constexpr int kMostRounds = 50;
  const bool is_parallel = members.size() > kRecordsWorthThreads;
  std::vector<RadialShell> shells(starts.size() - 1);
#pragma omp parallel for schedule(dynamic, 16) if (is_parallel)
  for (std::size_t s = 0; s < shells.size(); ++s)
    shells[s] = RadialShell(members.subspan(starts[s], starts[s + 1] - starts[s]));

  std::vector<double> inner(shells.size() + 1), outer(shells.size() + 1);
  bool has_changed = true;
  for (int round = 0;; ++round) {
    std::size_t count = 0;
    for (std::size_t s = 0; s < shells.size(); ++s) {
      inner[s + 1] = inner[s] + shells[s].mass();
      count += shells[s].size();
    }
    if (!has_changed || count <= 1 || round == kMostRounds) return inner.back();
    for (std::size_t s = shells.size(); s-- > 0;) outer[s] = outer[s + 1] + shells[s].potential();
    has_changed = false;
#pragma omp parallel for schedule(dynamic, 8) reduction(|| : has_changed) if (is_parallel)
    for (std::size_t s = 0; s < shells.size(); ++s)
      has_changed = shells[s].remove_unbound(inner[s], outer[s + 1]) || has_changed;
  }
}

}  // namespace

double GalaxyStructure::bound_mass() const {
  return members_->bound_mass_within(HUGE_VAL, members_->central_hosts());
}

double GalaxyStructure::Members::bound_mass_within(double radius,
                                                   std::span<const AnalyticField> hosts) const {
  const std::span<const double> masses = particles.columns.mass, radii2 = all.radii2;
  const std::span<const std::uint32_t> list = all.rows;
  // Nothing escapes a force that falls as slowly as 1 / r.
  if (scene.power <= 1)
    return cpu::ordered_sum({0, list.size()}, [&](std::size_t k) { return glm::dvec4(masses[list[k]]); }).x;

  const double size = visible_radius, gravity = scene.gravity();
  double far_potential = 0;  // the zero point, since a logarithmic potential has no limit
  for (const AnalyticField& host : hosts)
    far_potential += host.at(centre + Vec3(1000 * size, 0, 0), particles.time).w;
  const ParticleSoftenings softenings(scene, particles.columns);

  const double radius2 = square(radius);
  const ValueBins bins(radii2);
  BigVector<std::uint32_t> places(list.size());  // among the members
  const std::vector<std::size_t> starts = cpu::sort_into_bins(
      list.size(), bins.size(),
      [&](std::size_t k) {
        return masses[list[k]] != 0 && radii2[k] <= radius2 ? bins(radii2[k]) : bins.size();
      },
      [&](std::size_t k, std::size_t place) { places[k] = static_cast<std::uint32_t>(place); });
  BigVector<ShellMember> members(starts.back());
  const bool is_newtonian = scene.law().is_newtonian(), is_uniform = softenings.are_uniform();
  const double common_softening = list.empty() ? 0 : softenings(list[0]);
  cpu::for_blocks(list.data(), list.size(), [&](cpu::BlockRows rows) {
    const cpu::Numbers squares = cpu::load_numbers(radii2, {nullptr, rows.first, rows.size}),
                       weights = cpu::load_numbers(masses, rows);
    const cpu::Numbers speeds2 = cpu::VectorBlock(particles.velocity, rows, velocity).squared_lengths();
    cpu::Numbers potentials{}, depths;  // of the hosts, and minus that of a unit mass
    for (const AnalyticField& host : hosts) {
      for (std::size_t k = 0; k < rows.size; ++k)
        potentials[k] += host.at(particles.position[rows[k]], particles.time).w;
    }
    for (const RigidHalo& halo : particles.halos) {
      if (halo.galaxy == number)
        cpu::add_radial_potentials(halo.table, halo.scale, squares, rows.size, potentials);
    }
    for (std::size_t k = 0; k < rows.size; ++k) {
      const double softening = std::max(is_uniform ? common_softening : softenings(rows[k]), 1e-6 * size);
      depths[k] = is_newtonian ? squares[k] + square(softening)
                               : -ForceLaw{softening, scene.power}.potential(squares[k]);
    }
    if (is_newtonian) cpu::take_inverse_roots(depths, rows.size);
    for (std::size_t k = 0; k < rows.size; ++k) {
      if (weights[k] != 0 && squares[k] <= radius2)
        members[places[rows.first + k]] = {
            squares[k], weights[k], speeds2[k] / 2 + potentials[k] - far_potential, -gravity * depths[k]};
    }
  });
  return mass_that_stays_bound(members, starts);
}

}  // namespace sombrero
