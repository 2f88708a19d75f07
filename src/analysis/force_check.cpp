#include "analysis/force_check.h"

#include <numeric>

#include "engine/fitting.h"
#include "engine/simulation_access.h"
#include "gravity/direct/direct_solver.h"
#include "gravity/distant_groups.h"
#include "gravity/force_setup.h"
#include "gravity/methods.h"
#include "numerics/quantile.h"

namespace sombrero {
namespace {

/// The least force that errors are measured against, if the exact forces vanish in a box. Otherwise 0.
double force_floor_on_lattice(const ForceSetup& setup, std::span<const Record> exact, bool expands) {
  if (!setup.periodic) return 0;
  const auto count = static_cast<double>(setup.count);
  const double neighbour_force =
      setup.total_mass / count * std::pow(count, setup.law.power / setup.dimensions);
  if (expands) return neighbour_force;  // the early universe is a slightly perturbed lattice
  std::vector<double> sizes(exact.size());
  std::ranges::transform(exact, sizes.begin(), [](const Record& force) { return glm::length(Vec3(force)); });
  // Displacements by a thousandth of the spacing give forces of this size.
  if (quantile(sizes, 0.5) > 0.01 * neighbour_force) return 0;
  // Blur and the tree are off by up to 0.3% of the total mass's force across the box, whatever the count.
  return std::max(0.1 * setup.total_mass, 0.5 * neighbour_force);
}

std::string advice_for_forces(const Scene& scene, double error) {
  if (scene.method == Method::direct) return "use the CPU, or a larger softening";
  if (scene.method == Method::tree) {
    // The error goes about as theta^3.
    const double factor = std::max(std::cbrt(0.2 * kWorstForceError / error), 0.25);
    return fmt::format("lower theta to {:.2g}, or use direct", factor * scene.theta);
  }
  if (!scene.close_pairs) return "turn close_pairs on, or use tree or direct";
  return scene.refinement < 1 ? "raise refinement, or use tree or direct" : "use tree or direct";
}

}  // namespace

bool approximates_exact_sum(Method method) {
  const MethodDescriptor& descriptor = descriptor_of(method);
  return descriptor.has_force_law_potential && !descriptor.acts_from_centres;
}

std::optional<double> ForceCheck::error(Simulation& simulation, Progress& progress, std::size_t sample) {
  const Scene& scene = simulation.scene();
  // Hermite's forces are more accurate than the reference sum.
  if (!approximates_exact_sum(scene.method) || scene.integrator == Integrator::hermite) return std::nullopt;
  const Frame& frame = simulation.frame();
  const std::size_t count = simulation.size();
  const std::vector<glm::dvec4> found = simulation.forces_with_own_potential(progress);
  const std::span<const Record> bodies = simulation.arrays().read(simulation.state().positions());

  ForceSetup setup{
      .count = count,
      .dimensions = scene.axes(),
      .law = {scene.law().softening / frame.length, scene.power},
      .periodic = frame.periodic,
      .total_mass = std::accumulate(bodies.begin(), bodies.begin() + count, 0.0,
                                    [](double sum, const Record& body) { return sum + body.w; })};
  add_softenings(scene, frame, *simulation.state().columns, bodies, setup);
  std::vector<std::size_t> probes = spread_sample(count, count > 2'000'000 ? sample / 2 : sample);
  // The float32 sum is no reference within a distant group.
  for (const std::vector<std::uint32_t>& group : find_distant_groups(setup, bodies.first(count)))
    std::erase_if(probes, [&](std::size_t row) { return std::ranges::binary_search(group, row); });
  if (probes.empty()) return std::nullopt;
  // This uses SIMD, which makes it several times cheaper than reference_accelerations().
  const BigVector<Record> own = cpu::direct_at_bodies(setup, bodies.first(count), probes, progress);

  const std::vector<glm::dvec4> external = simulation.host_forces(probes);
  force_floor_ = std::max(force_floor_, force_floor_on_lattice(setup, own, scene.cosmology.expands()));
  std::vector<double> errors;
  for (std::size_t p = 0; p < probes.size(); ++p) {
    const Vec3 exact = Vec3(own[p]) + Vec3(external[p]) / frame.acceleration();
    const double size = std::max({glm::length(exact), glm::length(Vec3(own[p])), force_floor_});
    const double relative_error = glm::distance(Vec3(found[probes[p]]) / frame.acceleration(), exact) / size;
    if (std::isnormal(size)) errors.push_back(std::isnan(relative_error) ? HUGE_VAL : relative_error);
  }
  // Among a few particles this is the second worst, which ignores one at a centre of symmetry.
  return errors.size() < 2 ? 0 : quantile(errors, 0.99);
}

std::optional<std::string> ForceCheck::warning(Simulation& simulation, Progress& progress) {
  double found = error(simulation, progress).value_or(0);
  // Ten particles decide that percentile, so over many checks it would pass the limit by chance.
  if (found > kWorstForceError && found < 2 * kWorstForceError && simulation.size() > kUsualSample)
    found = error(simulation, progress, 8 * kUsualSample).value_or(0);
  if (found <= kWorstForceError) return std::nullopt;
  return fmt::format("at time {:g}, {}'s forces are {:.3g}% off the exact sum at the 99th percentile; {}",
                     simulation.time(), name_of(simulation.scene().method), 100 * found,
                     advice_for_forces(simulation.scene(), found));
}

}  // namespace sombrero
