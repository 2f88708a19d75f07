// A cluster is made of systems, each of which is a single star or a binary. Their centres of mass follow the
// bulge's equilibrium, and the binaries' own orbits are added afterwards.

#include "models/star_cluster.h"

#include <numeric>

#include "models/primordial_binaries.h"
#include "particles/columns.h"
#include "scene/individual_stars.h"
#include "sombrero/core/errors.h"

namespace sombrero::models {
namespace {

/// The systems in a random order at a `segregation` of 0, and from the heaviest to the lightest at 1.
std::vector<std::size_t> segregated_order(std::span<const double> masses, double segregation, Random random) {
  std::vector<std::size_t> order(masses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return masses[i]; });
  std::vector<double> keys(masses.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank)
    keys[order[rank]] = glm::mix(random.uniform(),
                                 static_cast<double>(rank) / static_cast<double>(order.size()), segregation);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return keys[i]; });
  return order;
}

// The method of Baumgardt, De Marchi and Kroupa (2008). A pool of orbits is sorted by energy, and each system
// in turn takes one from a stretch of the pool that is proportional to its mass. Whatever the systems' order,
// the mass then has the bulge's distribution function, and so its density profile.
std::vector<Orbit> draw_centres(const Scene& scene, std::size_t galaxy, std::span<const double> masses,
                                const Sampler& sampler, const GalaxyField& field, Workload& workload) {
  constexpr double kMaxOrbitsPerSystem = 64;
  const double segregation = scene.galaxies[galaxy].stars.segregation;
  const double total = std::reduce(masses.begin(), masses.end());
  const std::size_t count = masses.size();
  const double pool_size = std::ceil(std::clamp(total / std::ranges::min(masses), static_cast<double>(count),
                                                kMaxOrbitsPerSystem * static_cast<double>(count)));
  const auto orbit_at = [&](std::size_t k) {
    Random random = cluster_random(scene, galaxy, ClusterDraw::orbit, k);
    return sampler((static_cast<double>(k) + random.uniform()) / pool_size, random);
  };
  // Without segregation any order of the pool will do, so it is left in order of radius, and never drawn.
  std::vector<std::pair<double, std::size_t>> by_energy(segregation > 0 ? static_cast<std::size_t>(pool_size)
                                                                        : 0);
  workload.draw(by_energy.size(), 0, [&](std::size_t k) {
    const auto [x, v] = orbit_at(k);
    by_energy[k] = {glm::dot(v, v) / 2 + field.potential.at(field.grid_index(std::hypot(x.x, x.y), x.z)), k};
  });
  std::ranges::sort(by_energy);

  Random random = cluster_random(scene, galaxy, ClusterDraw::order);
  std::vector<std::size_t> chosen(count);
  double enclosed = 0;
  std::size_t first_free = 0, last_free = static_cast<std::size_t>(pool_size) - count;
  for (const std::size_t i : segregated_order(masses, segregation, Random(random.bits()))) {
    const auto wanted =
        static_cast<std::size_t>(pool_size * (enclosed + random.uniform() * masses[i]) / total);
    const std::size_t k = std::clamp(wanted, first_free, last_free++);  // no orbit is used twice
    chosen[i] = by_energy.empty() ? k : by_energy[k].second;
    first_free = k + 1;
    enclosed += masses[i];
  }
  std::vector<Orbit> centres(count);
  workload.draw(count, 1, [&](std::size_t i) { centres[i] = orbit_at(chosen[i]); });
  return centres;
}

double kinetic_energy_of(std::span<const double> masses, std::span<const Orbit> centres) {
  double sum = 0;
  for (std::size_t i = 0; i < masses.size(); ++i)
    sum += masses[i] * glm::dot(centres[i].velocity, centres[i].velocity) / 2;
  return sum;
}

/// Clausius's virial of the systems' mutual forces, which is minus their potential energy if unsoftened.
double virial_of(const Scene& scene, std::span<const double> masses, std::span<const Orbit> centres) {
  const ForceLaw law{scene.softening_of(Component::star), scene.power};
  std::vector<double> terms(masses.size());
#pragma omp parallel for schedule(dynamic, 64)
  for (std::size_t i = 0; i < masses.size(); ++i) {
    double sum = 0;
    for (std::size_t j = 0; j < i; ++j) {
      const Vec3 offset = centres[i].position - centres[j].position;
      const double r2 = glm::dot(offset, offset);
      sum += masses[j] * r2 * law.force_factor(r2);
    }
    terms[i] = masses[i] * sum;
  }
  return scene.gravity() * std::accumulate(terms.begin(), terms.end(), 0.0);
}

/// Removes the sampling noise, which a few heavy stars make large, from the momentum. If the stars are all
/// that their galaxy has, it also centres them and scales their speeds to virial equilibrium.
void settle(const Scene& scene, const Galaxy& galaxy, std::span<const double> masses,
            std::span<Orbit> centres) {
  constexpr std::size_t kMaxSummed = 20'000;  // more have little noise, and their pairs take seconds to sum
  const bool is_alone = total_mass(galaxy, scene) == galaxy.bulge.mass && hosts_of(galaxy, scene).empty();
  const double total = std::reduce(masses.begin(), masses.end());
  Orbit mean{Vec3(0), Vec3(0)};
  for (std::size_t i = 0; i < masses.size(); ++i) {
    mean.position += masses[i] / total * centres[i].position;
    mean.velocity += masses[i] / total * centres[i].velocity;
  }
  for (Orbit& centre : centres) {
    if (is_alone) centre.position -= mean.position;
    centre.velocity -= mean.velocity;
  }
  const double kinetic = kinetic_energy_of(masses, centres);
  if (!is_alone || masses.size() > kMaxSummed || kinetic == 0) return;
  const double factor = std::sqrt(virial_of(scene, masses, centres) / (2 * kinetic));
  for (Orbit& centre : centres) centre.velocity *= factor;
}

/// Moves the two stars of each binary apart from their centre of mass.
void split_binaries(const Scene& scene, const Allotment& part, std::span<const StellarMass> stars,
                    std::span<const double> masses, std::span<const Orbit> centres, Particles& particles) {
  const std::size_t pairs = stars.size() - masses.size();
  // G m^2 / (2 a) = 3 kT, for the mean stellar mass m, where 3 kT / 2 is the kinetic energy for each star. A
  // lone binary has no temperature.
  const auto count = static_cast<double>(stars.size());
  const Bulge& bulge = scene.galaxies[part.galaxy].bulge;
  const double widest = std::min(
      scene.gravity() * square(bulge.mass) / (4 * count * kinetic_energy_of(masses, centres)), bulge.radius);
  const BinaryOrbits orbits(scene, part.galaxy, centres, widest);
  bool all_fit = true;
#pragma omp parallel for reduction(&& : all_fit)
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const std::optional<Orbit> relative = orbits.draw(pair, stars[2 * pair], stars[2 * pair + 1]);
    all_fit = all_fit && relative;
    if (!relative) continue;
    for (const std::size_t member : {0, 1}) {
      const double share = (member == 0 ? 1 : -1) * stars[2 * pair + 1 - member].present / masses[pair];
      particles.position[part.range.begin + 2 * pair + member] += share * relative->position;
      particles.velocity[part.range.begin + 2 * pair + member] += share * relative->velocity;
    }
  }
  if (all_fit) return;
  throw InputError(
      "galaxy.{0} is too dense for a binary to fit between its stars; raise galaxy.{0}.bulge.radius, or set "
      "galaxy.{0}.stars.binaries to 0",
      part.galaxy + 1);
}

void fill_stellar_columns(std::span<const StellarMass> stars, double birth_time, std::size_t first_row,
                          Particles& particles) {
  std::vector<double>& births = make_optional_column(particles, kBirthTimeColumn);
  std::vector<double>& initial_masses = make_optional_column(particles, kInitialMassColumn);
  std::vector<double>& radii = make_optional_column(particles, kRadiusColumn);
  for (std::size_t i = 0; i < stars.size(); ++i) {
    births[first_row + i] = birth_time;
    initial_masses[first_row + i] = stars[i].initial;
    radii[first_row + i] = stars[i].radius;
  }
}

}  // namespace

bool has_only_real_stars(const Scene& scene) {
  const auto is_smooth = [&](const Galaxy& galaxy) {
    return galaxy.disc.mass > 0 || galaxy.dust.mass > 0 || galaxy.gas.mass > 0 ||
           (galaxy.bulge.mass > 0 && !is_star_cluster(galaxy)) ||
           (galaxy.halo.mode == HaloMode::live && is_present(galaxy.halo));
  };
  return std::ranges::any_of(scene.galaxies, is_star_cluster) &&
         std::ranges::none_of(scene.galaxies, is_smooth) && scene.cloud.mass == 0 && scene.files.empty();
}

void check_stars(const Scene& scene, std::size_t galaxy) {
  const Stars& stars = scene.galaxies[galaxy].stars;
  const auto refuse_if = [&](bool holds, std::string_view message) {
    if (holds) throw InputError(fmt::runtime(message), fmt::format("galaxy.{}", galaxy + 1));
  };
  refuse_if(stars.age > 0 && !has_physical_stars(scene.galaxies[galaxy], scene),
            "{0}.stars.age needs true masses; set {0}.stars.masses to kroupa, in galactic or gadget units");
  if (!stars.are_individual()) {
    refuse_if(stars.binaries > 0, "{0}.stars.binaries needs {0}.stars.masses = equal or kroupa");
    refuse_if(stars.segregation > 0, "{0}.stars.segregation needs {0}.stars.masses = equal or kroupa");
    return;
  }
  refuse_if(scene.galaxies[galaxy].bulge.mass == 0,
            "{0}.stars.masses makes individual stars of the bulge, but {0}.bulge.mass is 0");
  refuse_if(stars.masses == StellarMasses::kroupa && stars.min_mass > stars.max_mass,
            "{0}.stars.min_mass is larger than {0}.stars.max_mass");
  refuse_if(scene.dimensions != 3, "{0}.stars.masses makes a star cluster, which needs dimensions = 3");
  refuse_if(scene.power != 2, "{0}.stars.masses makes a star cluster, which needs power = 2");
  refuse_if(scene.periodic > 0, "{0}.stars.masses makes a star cluster, which needs periodic = 0");
  if (stars.binaries == 0) return;
  refuse_if(scene.gravity() == 0, "{0}.stars.binaries needs G above 0");
  const double softening = scene.softenings[static_cast<std::size_t>(Component::star)].value_or(
      scene.fits_softenings() ? 0 : scene.softening.value_or(0));
  refuse_if(softening > 0,
            "a softening would unbind {0}.stars.binaries; set softenings.star to 0, or softening to auto");
}

void draw_star_cluster(const Scene& scene, const Allotment& part, const Sampler& sampler,
                       const GalaxyField& field, Particles& particles, Workload& workload) {
  const Galaxy& galaxy = scene.galaxies[part.galaxy];
  const std::size_t count = part.range.size();
  const bool is_physical = has_physical_stars(galaxy, scene);
  std::vector<StellarMass> stars =
      is_physical ? draw_physical_stars(scene, part.galaxy) : draw_scaled_stars(scene, part.galaxy, count);
  const double fraction = galaxy.stars.binaries;
  const std::size_t pairs =
      std::min<std::size_t>(std::llround(static_cast<double>(count) * fraction / (1 + fraction)), count / 2);
  pair_stars(stars, pairs, cluster_random(scene, part.galaxy, ClusterDraw::pairing));
  const auto system_of = [pairs](std::size_t star) { return star < 2 * pairs ? star / 2 : star - pairs; };

  std::vector<double> masses(count - pairs);
  for (std::size_t i = 0; i < count; ++i) masses[system_of(i)] += stars[i].present;
  std::vector<Orbit> centres = draw_centres(scene, part.galaxy, masses, sampler, field, workload);
  settle(scene, galaxy, masses, centres);
  for (std::size_t i = 0; i < count; ++i) {
    particles.mass[part.range.begin + i] = stars[i].present;
    particles.position[part.range.begin + i] = centres[system_of(i)].position;
    particles.velocity[part.range.begin + i] = centres[system_of(i)].velocity;
  }
  if (pairs > 0) split_binaries(scene, part, stars, masses, centres, particles);
  if (is_physical) fill_stellar_columns(stars, 0 - galaxy.stars.age, part.range.begin, particles);
}

}  // namespace sombrero::models
