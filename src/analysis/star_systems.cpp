// Mutual nearest neighbours that are bound are replaced by their centre of mass, and the search is repeated
// on those centres until it finds nothing more. An outer orbit counts only if it stays clear of the inner
// ones.

#include "analysis/star_systems.h"

#include "analysis/cluster_core.h"
#include "compute/cpu/chunks.h"
#include "numerics/quantile.h"

namespace sombrero {
namespace {

constexpr std::size_t kFewestClusterSystems = 32;

/// A star, or a pair's centre of mass.
struct SystemNode {
  Vec3 position, velocity;
  double mass;
  std::uint32_t heaviest;  // the row of its most massive star
  double size = 0;         // the greatest separation of its stars
  int stars = 1;
  std::optional<std::uint32_t> parent = {};
};

class SystemFinder {
 public:
  SystemFinder(double gravity, std::span<const double> masses, std::vector<SystemNode> stars)
      : nodes(std::move(stars)), gravity_(gravity), masses_(masses) {
    constexpr int kMostLevels = 8;
    plant_tree();
    std::size_t first_new = 0;
    for (int level = 0; level < kMostLevels && first_new < nodes.size(); ++level) {
      const std::size_t count = nodes.size();
      pair_up(std::exchange(first_new, count));
      if (nodes.size() > count) plant_tree();
    }
  }

  [[nodiscard]] std::uint32_t root_of(std::uint32_t node) const {
    const std::optional<std::uint32_t> parent = nodes[node].parent;
    return parent ? root_of(*parent) : node;
  }

  std::vector<SystemNode> nodes;  // the stars, and then the pairs
  std::vector<BoundPair> pairs;
  std::vector<std::uint32_t> roots;  // the nodes without a parent
  PointTree tree{{}};                // of the roots

 private:
  void plant_tree() {
    roots = cpu::indices_where(nodes.size(), [&](std::size_t k) { return !nodes[k].parent; });
    std::vector<Vec3> positions(roots.size());
    for (std::size_t k = 0; k < roots.size(); ++k) positions[k] = nodes[roots[k]].position;
    tree = PointTree(positions);
  }

  [[nodiscard]] std::uint32_t nearest_to(std::uint32_t node, std::vector<PointTree::Neighbour>& found) const {
    tree.find_nearest(nodes[node].position, 2, found);
    return roots[found[roots[found[0].index] == node ? 1 : 0].index];
  }

  /// Positive if they are bound.
  [[nodiscard]] double binding_of(const SystemNode& a, const SystemNode& b) const {
    const Vec3 motion = b.velocity - a.velocity;
    return a.mass * b.mass *
           (gravity_ / glm::distance(a.position, b.position) -
            glm::dot(motion, motion) / (2 * (a.mass + b.mass)));
  }

  /// Finds the pairs in which at least one node is `first_new` or later.
  void pair_up(std::size_t first_new) {
    using Couple = std::array<std::uint32_t, 2>;
    if (roots.size() < 2) return;
    const auto search = [&](IndexRange range) {
      std::vector<Couple> couples;
      std::vector<PointTree::Neighbour> found;
      for (const PointTree::Point& point : tree.points().subspan(range.begin, range.size())) {
        const std::uint32_t node = roots[point.index];
        if (node < first_new) continue;
        const std::uint32_t other = nearest_to(node, found);
        if (other < node && binding_of(nodes[node], nodes[other]) > 0 && nearest_to(other, found) == node)
          couples.push_back(nodes[other].mass >= nodes[node].mass ? Couple{other, node}
                                                                  : Couple{node, other});
      }
      return couples;
    };
    for (const std::vector<Couple>& couples : cpu::map_chunks(roots.size(), search, 512)) {
      for (const Couple& couple : couples) join(couple[0], couple[1]);
    }
  }

  void join(std::uint32_t first, std::uint32_t second) {
    const SystemNode a = nodes[first], b = nodes[second];
    const double mass = a.mass + b.mass;
    const OrbitalElements orbit =
        orbital_elements(b.position - a.position, b.velocity - a.velocity, gravity_ * mass);
    if (!(std::isfinite(orbit.apocentre) && orbit.pericentre >= a.size + b.size)) return;
    nodes[first].parent = nodes[second].parent = nodes.size();
    nodes.push_back({.position = a.position + b.mass / mass * (b.position - a.position),
                     .velocity = a.velocity + b.mass / mass * (b.velocity - a.velocity),
                     .mass = mass,
                     .heaviest = masses_[a.heaviest] >= masses_[b.heaviest] ? a.heaviest : b.heaviest,
                     .size = orbit.apocentre + a.size + b.size,
                     .stars = a.stars + b.stars});
    pairs.push_back({{a.heaviest, b.heaviest},
                     {a.mass, b.mass},
                     a.stars + b.stars,
                     nodes.back().position,
                     orbit,
                     binding_of(a, b)});
  }

  double gravity_;
  std::span<const double> masses_;
};

void sum_inner_energies(const SystemFinder& finder, double gravity, StarSystems& systems) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> members;  // by root
  for (std::uint32_t k = 0; k < systems.rows.size(); ++k) {
    const SystemNode& star = finder.nodes[k];
    const std::uint32_t root = finder.root_of(k);
    systems.system_velocities.push_back(finder.nodes[root].velocity);
    if (root == k) continue;
    const Vec3 motion = star.velocity - finder.nodes[root].velocity;
    systems.inner_kinetic_energy += star.mass * glm::dot(motion, motion) / 2;
    std::vector<std::uint32_t>& others = members[root];
    for (const std::uint32_t other : others)
      systems.inner_potential_energy -= gravity * star.mass * finder.nodes[other].mass /
                                        glm::distance(star.position, finder.nodes[other].position);
    others.push_back(k);
    if (others.size() == 3) ++systems.multiples;
  }
}

void measure_temperature(const SystemFinder& finder, int axes, StarSystems& systems) {
  // Stars beyond this multiple of the first quartile's radius have escaped, and their motion is not thermal.
  constexpr double kEscaped = 10;
  std::vector<double> radii;
  radii.reserve(finder.roots.size());
  for (const std::uint32_t root : finder.roots)
    radii.push_back(glm::distance(finder.nodes[root].position, systems.core.centre));
  std::vector<double> reordered = radii;
  const double quartile = quantile(reordered, 0.25);
  const auto sum_within = [&](double radius, const auto& term) {
    return cpu::ordered_sum({0, radii.size()}, [&](std::size_t k) {
      return radii[k] <= radius ? term(finder.nodes[finder.roots[k]]) : glm::dvec4(0);
    });
  };
  const glm::dvec4 momentum =
      sum_within(quartile, [](const SystemNode& node) { return node.mass * glm::dvec4(node.velocity, 1); });
  systems.core_velocity = Vec3(momentum) / momentum.w;
  const glm::dvec4 heat = sum_within(kEscaped * quartile, [&](const SystemNode& node) {
    const Vec3 motion = node.velocity - systems.core_velocity;
    return glm::dvec4(node.mass * glm::dot(motion, motion), 1, 0, 0);
  });
  systems.temperature = heat.x / heat.y / axes;
}

}  // namespace

std::optional<std::string> refusal_without_kepler_orbits(const Scene& scene) {
  if (scene.periodic > 0) return "Kepler orbits need open space; set periodic to 0";
  if (scene.power != 2) return "Kepler orbits need Newton's law; set power to 2";
  if (!(scene.gravity() > 0)) return "Kepler orbits need gravity; set G above 0";
  return std::nullopt;
}

bool has_real_bodies(const Scene& scene) {
  return !refusal_without_kepler_orbits(scene) &&
         scene.collisional.value_or(scene.follows_encounters() || scene.softening == 0);
}

RealBodyTest::RealBodyTest(const Scene& scene, const Particles& particles)
    : particles_(particles),
      softenings_(scene, particles),
      are_all_real_(scene.collisional.value_or(scene.integrator == Integrator::hermite)) {}

bool RealBodyTest::operator()(std::size_t row) const {
  const Component component = particles_.component[row];
  return particles_.mass[row] > 0 && component != Component::gas &&
         (are_all_real_ || component == Component::black_hole || softenings_(row) == 0);
}

StarSystems::StarSystems(const Scene& scene, const ParticleView& particles,
                         std::vector<std::uint32_t> its_rows)
    : rows(std::move(its_rows)) {
  // Adding the frame's origin would round away the digits of a close pair's separation.
  VectorView positions = particles.position;
  const Vec3 origin = std::exchange(positions.origin, Vec3(0));
  std::vector<SystemNode> stars;
  stars.reserve(2 * rows.size());
  for (const std::uint32_t row : rows)
    stars.push_back({positions[row], particles.velocity[row], particles.columns.mass[row], row});
  SystemFinder finder(scene.gravity(), particles.columns.mass, std::move(stars));
  sum_inner_energies(finder, scene.gravity(), *this);

  std::vector<double> masses;
  masses.reserve(finder.roots.size());
  for (const std::uint32_t root : finder.roots) masses.push_back(finder.nodes[root].mass);
  core = find_core(finder.tree, masses, scene.axes());
  if (masses.size() >= kFewestClusterSystems && core.radius >= 0 &&
      2 * std::ranges::max(masses) < std::reduce(masses.begin(), masses.end()))
    measure_temperature(finder, scene.axes(), *this);

  core.centre += origin;
  pairs = std::move(finder.pairs);
  for (BoundPair& pair : pairs) pair.position += origin;
  std::ranges::stable_sort(pairs, std::greater(), &BoundPair::binding_energy);
}

std::optional<StarSystems> StarSystems::of_cluster(const Scene& scene, const ParticleView& particles,
                                                   std::span<const std::uint32_t> among) {
  // More unsoftened particles than this under the leapfrog are a galaxy, and the search would slow its log.
  constexpr std::size_t kMostLeapfrogStars = 200'000;
  if (!has_real_bodies(scene) || (scene.uses_leapfrog() && among.size() > kMostLeapfrogStars))
    return std::nullopt;
  const RealBodyTest is_real(scene, particles.columns);
  std::vector<std::uint32_t> real;
  double excess = 0;  // of the real mass over the rest
  for (const std::uint32_t row : among) {
    if (is_real(row)) real.push_back(row);
    excess += is_real(row) ? particles.columns.mass[row] : -particles.columns.mass[row];
  }
  if (excess <= 0 || real.size() < kFewestClusterSystems) return std::nullopt;
  StarSystems systems(scene, particles, std::move(real));
  return systems.is_cluster() ? std::optional(std::move(systems)) : std::nullopt;
}

std::optional<StarSystems> StarSystems::of_cluster(const Scene& scene, const ParticleView& particles) {
  if (!has_real_bodies(scene)) return std::nullopt;
  return of_cluster(scene, particles, cpu::indices_where(particles.size(), [](std::size_t) { return true; }));
}

}  // namespace sombrero
