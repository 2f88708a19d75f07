// Particles within the linking length of each other are friends, and a halo is a connected set of friends
// (Davis et al. 1985). As in GADGET and SWIFT, only dark matter is linked, and each other particle then joins
// the halo of the dark matter beside it (Dolag et al. 2009).
//
// The linking length is b (m / rho)^(1/3), so that a halo ends at one density whatever the particle mass m.
// A zoom has several resolution levels, and a pair is linked at the length of its lighter member.
//
// Open space has no mean density of its own, so rho is the universe's. The halos of interacting galaxies
// overlap at that density, so each group is then divided between the separate systems that it holds.

#include "analysis/hubble_law.h"
#include "analysis/linked_cells.h"
#include "analysis/separate_systems.h"
#include "numerics/bounds.h"
#include "sombrero/core/errors.h"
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

/// The mean density of matter that sets the linking length in open space.
double ambient_density(const Scene& scene, const ParticleView& view, const Rows& linked) {
  constexpr double kOmegaMatter = 0.3;
  // Within its half-mass radius, an NFW halo with c = 10 is about this much denser than the universe's
  // matter.
  constexpr double kHalfMassContrast = 1e4;
  if (scene.has_virial_radii()) return kOmegaMatter * critical_density_at(scene, 1);
  const Particles& particles = view.columns;
  const Rows rows = separate_systems(scene, view, linked)[0];
  std::vector<Vec3> positions;
  for (const std::uint32_t row : rows) positions.push_back(particles.position[row]);
  const double volume = 4 * kPi / 3 * std::pow(spread_of(positions).median_radius, 3);
  return mass_of_rows(particles, rows) / 2 / volume / kHalfMassContrast;
}

/// `box` is the period of the search. `filled` is the side of the cube that the particles would fill at the
/// mean density.
ParticleGroups link_particles(const Particles& particles, const Roles& roles, double box, double filled,
                              const HaloSearch& search) {
  ParticleGroups groups(particles, box);
  Rows unattached = roles.attached;
  for (const ResolutionLevel& level : resolution_levels(particles, roles)) {
    const auto lighter = std::span(roles.linked).first(level.first),
               rest = std::span(roles.linked).subspan(level.first);
    const LinkedCells cells(particles, rest, box, search.linking_length * level.spacing * (filled / box));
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
  halo.position = particles.position[groups.group_of(rows[0])] + centre;
  if (box > 0) halo.position = box * glm::fract(halo.position / box);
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

/// The rows of each group that has at least `least` linked particles.
std::vector<Rows> large_groups(ParticleGroups& groups, const Roles& roles, std::size_t count,
                               std::int64_t least) {
  const std::vector<std::uint32_t> sizes = group_sizes(groups, roles.linked, count);
  std::vector<std::int32_t> slots(count, -1);
  std::vector<Rows> members;
  for (std::uint32_t row = 0; row < count; ++row) {
    const std::uint32_t group = groups.group_of(row);
    if (sizes[group] < least) continue;
    if (slots[group] < 0) {
      slots[group] = static_cast<std::int32_t>(members.size());
      members.emplace_back();
    }
    members[slots[group]].push_back(row);
  }
  return members;
}

/// In open space, the search wraps around a box that is wider than the particles by several linking lengths.
/// Particles that are spread over more than a million lengths overlap their images, but almost never meet
/// them.
double search_period(const Particles& particles, const Roles& roles, double link_over_spacing) {
  const std::vector<ResolutionLevel> levels = resolution_levels(particles, roles);
  const auto [finest, coarsest] = std::ranges::minmax(levels, {}, &ResolutionLevel::spacing);
  const double width =
      std::min(bounds_of(particles.position).longest_side(), 1e6 * link_over_spacing * finest.spacing);
  return width + 8 * link_over_spacing * coarsest.spacing;
}

/// Where an isolated halo thins out to the linking density, chance links form groups that are hardly denser.
bool stands_out(const FoundHalo& halo, double mean_density, double linking_length) {
  constexpr double kLeastContrast = 4;  // chance gives up to about 2.5, and a virialised halo about 20
  const double volume = 4 * kPi / 3 * std::pow(halo.radius, 3);
  return halo.mass * std::pow(linking_length, 3) >= kLeastContrast * mean_density * volume;
}

}  // namespace

HaloCatalogue find_halos(const Scene& scene, const Particles& particles, const HaloSearch& search) {
  if (scene.dimensions != 3) throw InputError("finding halos needs three dimensions; set dimensions to 3");
  if (!(search.linking_length >= 0.01 && search.linking_length <= 1))
    throw InputError("the linking length must be from 0.01 to 1 mean spacing, not {:g}",
                     search.linking_length);
  HaloCatalogue found{.halo_of = std::vector<std::int32_t>(particles.size(), -1)};
  const Roles roles = roles_of(particles);
  if (roles.linked.empty()) return found;
  const bool is_open = scene.periodic == 0;
  const ParticleView view{particles, VectorView::of<Vec3>({}, particles.position), {}, {}, 0};
  const double ambient = is_open ? ambient_density(scene, view, roles.linked) : 0;
  const double filled = is_open ? std::cbrt(totals_of(particles).mass / ambient) : scene.periodic;
  const double period = is_open ? search_period(particles, roles, search.linking_length * filled) : filled;
  ParticleGroups groups = link_particles(particles, roles, period, filled, search);

  std::vector<bool> is_linked(particles.size());
  for (const std::uint32_t row : roles.linked) is_linked[row] = true;
  const std::int64_t least = std::max<std::int64_t>(search.least_particles, 1);
  std::vector<std::pair<FoundHalo, Rows>> halos;
  for (Rows& group : large_groups(groups, roles, particles.size(), least)) {
    for (Rows& members :
         is_open ? separate_systems(scene, view, std::move(group)) : std::vector<Rows>{group}) {
      const auto linked = std::ranges::count_if(members, [&](std::uint32_t row) { return is_linked[row]; });
      if (linked < least) continue;
      FoundHalo halo = describe_halo(particles, members, groups, scene.periodic);
      halo.particles = linked;
      if (stands_out(halo, ambient, search.linking_length)) halos.emplace_back(halo, std::move(members));
    }
  }
  std::ranges::stable_sort(halos, std::greater(), [](const auto& halo) { return halo.first.mass; });
  for (const auto& [halo, members] : halos) {
    for (const std::uint32_t row : members)
      found.halo_of[row] = static_cast<std::int32_t>(found.halos.size());
    found.halos.push_back(halo);
  }
  return found;
}

}  // namespace sombrero
