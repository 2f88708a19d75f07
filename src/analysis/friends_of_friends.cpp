// Particles within the linking length of each other are friends, and a halo is a connected set of friends
// (Davis et al. 1985). As in GADGET and SWIFT, only dark matter is linked, and each other particle then joins
// the halo of the dark matter beside it (Dolag et al. 2009).
//
// The linking length is b (m / rho)^(1/3), so that a halo ends at one density whatever the particle mass m.
// A zoom has several resolution levels, and a pair is linked at the length of its lighter member.

#include "analysis/linear_theory.h"
#include "analysis/linked_cells.h"
#include "sombrero/engine/cosmic_structure.h"

namespace sombrero {
namespace {

using Rows = std::vector<std::uint32_t>;

double mass_of_rows(const Particles& particles, std::span<const std::uint32_t> rows) {
  return std::accumulate(rows.begin(), rows.end(), 0.0,
                         [&](double sum, std::uint32_t row) { return sum + particles.mass[row]; });
}

/// The particles with mass.
struct Roles {
  Rows linked;  // the lightest first
  Rows attached;
};

/// Dark matter is linked if it is most of the collisionless mass. Otherwise all of that is, or failing that
/// the gas. A zoom's coarse particles may be stored as another component, and are known by their mass.
Roles roles_of(const Particles& particles) {
  std::array<double, kComponentNames.size()> masses{}, counts{};
  double lightest_dark = HUGE_VAL;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.mass[i] == 0) continue;
    masses[static_cast<std::size_t>(particles.component[i])] += particles.mass[i];
    ++counts[static_cast<std::size_t>(particles.component[i])];
    if (particles.component[i] == Component::halo) lightest_dark = std::min(lightest_dark, particles.mass[i]);
  }
  std::array<bool, kComponentNames.size()> is_dark{};
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  double dark = 0, collisionless = 0;
  for (std::size_t kind = 0; kind < masses.size(); ++kind) {
    if (static_cast<Component>(kind) == Component::gas) continue;
    const bool is_coarse = masses[kind] > std::max(2 * lightest_dark * counts[kind], 0.01 * total);
    is_dark[kind] = static_cast<Component>(kind) == Component::halo || is_coarse;
    dark += is_dark[kind] ? masses[kind] : 0;
    collisionless += masses[kind];
  }
  Roles roles;
  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    if (particles.mass[i] == 0) continue;
    const bool is_linked = 2 * dark > collisionless
                               ? is_dark[static_cast<std::size_t>(particles.component[i])]
                               : particles.component[i] != Component::gas || collisionless == 0;
    (is_linked ? roles.linked : roles.attached).push_back(i);
  }
  std::ranges::stable_sort(roles.linked, {}, [&](std::uint32_t row) { return particles.mass[row]; });
  return roles;
}

/// Linked particles of about one mass.
struct ResolutionLevel {
  std::size_t first;  // in Roles::linked
  double spacing;     // that they have at the mean density, as a fraction of the box
};

/// The finest first.
std::vector<ResolutionLevel> resolution_levels(const Particles& particles, const Roles& roles) {
  constexpr double kWidestMassRatio = 4;  // a zoom's levels differ by 8
  constexpr double kMostBaryons = 0.3;    // over the dark matter; the cosmic ratio is 0.19
  const double linked = mass_of_rows(particles, roles.linked),
               baryons = mass_of_rows(particles, roles.attached);
  std::vector<ResolutionLevel> levels;
  // A particle also stands for its share of the baryons. In most zooms only the finest level has any.
  bool finest_has_all = false;
  for (auto first = roles.linked.begin(); first != roles.linked.end();) {
    const auto last = std::find_if(first, roles.linked.end(), [&](std::uint32_t row) {
      return particles.mass[row] >= kWidestMassRatio * particles.mass[*first];
    });
    const double mass = mass_of_rows(particles, {first, last});
    if (levels.empty()) finest_has_all = baryons <= kMostBaryons * mass;
    const double share =
        finest_has_all ? (mass + (levels.empty() ? baryons : 0)) / (linked + baryons) : mass / linked;
    levels.push_back({static_cast<std::size_t>(first - roles.linked.begin()),
                      std::cbrt(share / static_cast<double>(last - first))});
    first = last;
  }
  return levels;
}

/// How many of these rows each group has, indexed by the group's root row.
std::vector<std::uint32_t> group_sizes(ParticleGroups& groups, std::span<const std::uint32_t> rows,
                                       std::size_t count) {
  std::vector<std::uint32_t> sizes(count);
  for (const std::uint32_t row : rows) ++sizes[groups.group_of(row)];
  return sizes;
}

std::vector<std::optional<std::uint32_t>> friends_of(const Particles& particles,
                                                     std::span<const std::uint32_t> rows,
                                                     const LinkedCells& cells) {
  std::vector<std::optional<std::uint32_t>> friends(rows.size());
#pragma omp parallel for schedule(dynamic, 1024)
  for (std::size_t k = 0; k < rows.size(); ++k) friends[k] = cells.friend_of(particles.position[rows[k]]);
  return friends;
}

ParticleGroups link_particles(const Particles& particles, const Roles& roles, double box,
                              const HaloSearch& search) {
  ParticleGroups groups(particles, box);
  Rows unattached = roles.attached;
  for (const ResolutionLevel& level : resolution_levels(particles, roles)) {
    const auto lighter = std::span(roles.linked).first(level.first),
               rest = std::span(roles.linked).subspan(level.first);
    const LinkedCells cells(particles, rest, box, search.linking_length * level.spacing);
    cells.join_friends(groups);

    // Lighter particles join a halo that the heavier ones form by themselves. They do not join an isolated
    // heavy particle.
    const std::vector<std::uint32_t> sizes = group_sizes(groups, rest, particles.size());
    const std::int64_t least = std::max(search.least_particles, HaloSearch().least_particles);
    if (std::ranges::max(sizes) >= least) {
      const auto friends = friends_of(particles, lighter, cells);
      for (std::size_t k = 0; k < lighter.size(); ++k) {
        const std::optional<std::uint32_t> other = friends[k];
        if (other && sizes[groups.group_of(*other)] >= least) groups.join(lighter[k], *other);
      }
    }

    const Rows waiting = std::exchange(unattached, {});
    const auto friends = friends_of(particles, waiting, cells);
    for (std::size_t k = 0; k < waiting.size(); ++k) {
      const std::optional<std::uint32_t> other = friends[k];
      other ? groups.join(waiting[k], *other) : unattached.push_back(waiting[k]);
    }
  }
  return groups;
}

FoundHalo describe_halo(const Particles& particles, const Rows& rows, ParticleGroups& groups, double box) {
  FoundHalo halo;
  Vec3 centre(0);
  for (const std::uint32_t row : rows) {
    halo.mass += particles.mass[row];
    centre += particles.mass[row] * groups.offset_of(row);
    halo.velocity += particles.mass[row] * particles.velocity[row];
  }
  centre /= halo.mass;
  halo.position = box * glm::fract((particles.position[groups.group_of(rows[0])] + centre) / box);
  halo.velocity /= halo.mass;
  for (const std::uint32_t row : rows) {
    const Vec3 offset = groups.offset_of(row) - centre;
    const Vec3 motion = particles.velocity[row] - halo.velocity;
    halo.radius += particles.mass[row] * glm::dot(offset, offset);
    halo.dispersion += particles.mass[row] * glm::dot(motion, motion);
  }
  halo.radius = std::sqrt(halo.radius / halo.mass);
  halo.dispersion = std::sqrt(halo.dispersion / halo.mass / 3);
  return halo;
}

}  // namespace

HaloCatalogue find_halos(const Scene& scene, const Particles& particles, const HaloSearch& search) {
  require_cubic_box(scene, "finding halos needs");
  if (!(search.linking_length >= 0.01 && search.linking_length <= 1))
    throw InputError("the linking length must be from 0.01 to 1 mean spacing, not {:g}",
                     search.linking_length);
  const Roles roles = roles_of(particles);
  ParticleGroups groups = link_particles(particles, roles, scene.periodic, search);
  const std::vector<std::uint32_t> sizes = group_sizes(groups, roles.linked, particles.size());

  std::vector<std::int32_t> slots(particles.size(), -1);
  std::vector<std::pair<FoundHalo, Rows>> halos;
  for (std::uint32_t row = 0; row < particles.size(); ++row) {
    const std::uint32_t group = groups.group_of(row);
    if (sizes[group] < std::max<std::int64_t>(search.least_particles, 1)) continue;
    if (slots[group] < 0) {
      slots[group] = static_cast<std::int32_t>(halos.size());
      halos.emplace_back();
    }
    halos[slots[group]].second.push_back(row);
  }
  for (auto& [halo, members] : halos) {
    halo = describe_halo(particles, members, groups, scene.periodic);
    halo.particles = sizes[groups.group_of(members[0])];
  }
  std::ranges::stable_sort(halos, std::greater(), [](const auto& halo) { return halo.first.mass; });
  HaloCatalogue found{.halo_of = std::vector<std::int32_t>(particles.size(), -1)};
  for (const auto& [halo, members] : halos) {
    for (const std::uint32_t row : members)
      found.halo_of[row] = static_cast<std::int32_t>(found.halos.size());
    found.halos.push_back(halo);
  }
  return found;
}

}  // namespace sombrero
