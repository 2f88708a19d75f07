#include "analysis/force_check.h"

#include <numeric>

#include "engine/fitting.h"
#include "engine/particle_sample.h"
#include "engine/propagator.h"
#include "engine/simulation_access.h"
#include "gravity/direct/direct_solver.h"
#include "gravity/direct/sampled_sum.h"
#include "gravity/distant_groups.h"
#include "gravity/force_errors.h"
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

/// The sampled forces of one moment, and the exact ones for the same particles.
struct ForceCheck::Trial {
  ParticleSample found;
  std::shared_ptr<RecordSample> exact;  // of the particles alone, in the frame's units
  std::size_t count;
  bool is_usual_sample;
  ForceSetup setup;
  bool expands;
  double time, unit;
};

/// It is kept, so that later checks compile and allocate nothing.
struct ForceCheck::DeviceSum {
  [[nodiscard]] bool suits(const ForceSetup& other) const {
    return setup.count == other.count && setup.softenings == other.softenings &&
           setup.total_mass == other.total_mass && setup.law.softening == other.law.softening &&
           setup.law.power == other.law.power && setup.periodic == other.periodic &&
           setup.dimensions == other.dimensions;
  }
  ForceSetup setup;
  std::unique_ptr<gpu::SampledSum> sum;
};

void ForceCheck::start(Simulation& simulation, Progress& progress, std::size_t sample) {
  trial_ = nullptr;
  const Scene& scene = simulation.scene();
  // The forces between close real bodies are more accurate than the reference sum, which has float32
  // positions.
  if (!approximates_exact_sum(scene.method) || scene.follows_encounters()) return;
  if (scene.integrator == Integrator::rkn8) return;  // test particles exert no forces
  const ForceSetup& setup = simulation.propagator().context().setup;
  const Array& positions = simulation.state().positions();
  std::vector<std::size_t> probes = spread_sample(setup.count, setup.count > 2'000'000 ? sample / 2 : sample);
  std::shared_ptr<RecordSample> exact;
  if (simulation.device() == Device::gpu) {
    if (!device_sum_ || !device_sum_->suits(setup))
      device_sum_ = std::make_shared<DeviceSum>(DeviceSum{setup, gpu::make_sampled_sum(setup)});
    const std::vector<std::uint32_t> rows(probes.begin(), probes.end());
    const Array sums = simulation.arrays().take();
    device_sum_->sum->solve(positions, rows, sums, progress);
    exact = simulation.arrays().sample(sums, rows);
  } else {
    const std::span<const Record> bodies = positions->host_records().first(setup.count);
    // The float32 sum is no reference within a distant group.
    for (const std::vector<std::uint32_t>& group : find_distant_groups(setup, bodies))
      std::erase_if(probes, [&](std::size_t row) { return std::ranges::binary_search(group, row); });
    if (probes.empty()) return;
    std::vector<std::uint32_t> all(probes.size());
    std::iota(all.begin(), all.end(), 0);
    // This uses SIMD, which makes it several times cheaper than reference_accelerations().
    exact =
        simulation.arrays().sample(host_array(cpu::direct_at_bodies(setup, bodies, probes, progress)), all);
  }
  trial_ = std::make_shared<Trial>(Trial{{simulation, probes, false, progress},
                                         exact,
                                         probes.size(),
                                         sample == kUsualSample,
                                         setup,
                                         scene.cosmology.expands(),
                                         simulation.time(),
                                         simulation.frame().acceleration()});
}

std::optional<double> ForceCheck::fetch_error(std::size_t most) {
  const std::span<const Record> own = trial_->exact->fetch(most);
  const ParticleSample::Values* const found = trial_->found.fetch(most);
  if (found == nullptr || own.size() < trial_->count) return std::nullopt;
  force_floor_ = std::max(force_floor_, force_floor_on_lattice(trial_->setup, own, trial_->expands));
  std::vector<double> errors;
  for (std::size_t p = 0; p < own.size(); ++p) {
    const Vec3 exact = Vec3(own[p]) + Vec3(found->host_forces[p]) / trial_->unit;
    const double size = std::max({glm::length(exact), glm::length(Vec3(own[p])), force_floor_});
    const double relative_error = glm::distance(Vec3(found->forces[p]) / trial_->unit, exact) / size;
    if (std::isnormal(size)) errors.push_back(std::isnan(relative_error) ? HUGE_VAL : relative_error);
  }
  if (errors.size() < 2) return 0;
  // Among a few particles the percentile is the worst, which may be one at a centre of symmetry.
  if (errors.size() <= 100) errors.erase(std::ranges::max_element(errors));
  return percentile_99(errors);
}

bool ForceCheck::advance(Simulation& simulation, std::size_t most, std::optional<std::string>& warning,
                         Progress& progress) {
  const std::optional<double> found = trial_ ? fetch_error(most) : 0;
  if (!found) return false;
  const std::shared_ptr<Trial> ended = std::exchange(trial_, nullptr);
  if (*found <= kWorstForceError) {
    warning.reset();
    return true;
  }
  // Ten particles decide that percentile, so over many checks it would pass the limit by chance.
  if (*found < 2 * kWorstForceError && ended->is_usual_sample && simulation.size() > kUsualSample) {
    start(simulation, progress, 8 * kUsualSample);
    return false;
  }
  warning = fmt::format("at time {:g}, {}'s forces are {:.3g}% off the exact sum at the 99th percentile; {}",
                        ended->time, name_of(simulation.scene().method), 100 * *found,
                        advice_for_forces(simulation.scene(), *found));
  return true;
}

std::optional<double> ForceCheck::error(Simulation& simulation, Progress& progress, std::size_t sample) {
  start(simulation, progress, sample);
  const std::optional<double> found = trial_ ? fetch_error(SIZE_MAX) : std::nullopt;
  trial_ = nullptr;
  return found;
}

std::optional<std::string> ForceCheck::warning(Simulation& simulation, Progress& progress) {
  std::optional<std::string> found;
  start(simulation, progress);
  while (!advance(simulation, SIZE_MAX, found, progress)) continue;
  return found;
}

}  // namespace sombrero
