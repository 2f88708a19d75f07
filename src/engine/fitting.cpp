#include "engine/fitting.h"

#include "engine/method_choice.h"
#include "engine/methods.h"
#include "numerics/quantile.h"
#include "physics/external_potentials.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/random.h"
#include "stepping/stepper.h"

namespace sombrero {
namespace {

constexpr std::size_t kProbes = 64;
constexpr double kWidestInBox = 0.004;

/// The box's side if the particles lie in several of its images, and else 0: no offset then needs folding.
double period_to_fold(const Scene& scene, const std::vector<Vec3>& positions) {
  if (scene.periodic == 0) return 0;
  Vec3 low(HUGE_VAL);
  Vec3 high(-HUGE_VAL);
  for (const Vec3& position : positions) {
    low = glm::min(low, position);
    high = glm::max(high, position);
  }
  return largest_coordinate(high - low) > scene.periodic ? scene.periodic : 0;
}

/// The median distance to the nearest other position.
double typical_spacing(const std::vector<Vec3>& positions, const std::vector<std::size_t>& probes,
                       double period) {
  std::vector<double> nearest2(probes.size(), HUGE_VAL);
#pragma omp parallel for
  for (std::size_t p = 0; p < probes.size(); ++p) {
    double best = HUGE_VAL;
    for (const Vec3& other : positions) {
      const Vec3 offset = nearest_image(other - positions[probes[p]], period);
      const double r2 = glm::dot(offset, offset);
      if (r2 > 0) best = std::min(best, r2);
    }
    nearest2[p] = best;
  }
  std::ranges::sort(nearest2);
  const double median = std::sqrt(nearest2[(nearest2.size() - 1) / 2]);
  return std::isfinite(median) ? median : 1;
}

std::vector<double> pulls_at(const Scene& scene, const Snapshot& snapshot,
                             const std::vector<std::size_t>& probes,
                             const std::function<double(std::size_t)>& softening_of, double period) {
  const Particles& particles = snapshot.particles;
  const std::vector<glm::dvec4> external =
      ExternalPotentials(scene, snapshot.halos).at_each(particles.select(probes).position, snapshot.time);
  // The pulls of nearest images cancel on a lattice, which still collapses in the box's free-fall time.
  const double least =
      period > 0 ? scene.gravity() * totals_of(particles).mass / std::pow(period, scene.power) : 0;
  std::vector<double> pulls(probes.size());
#pragma omp parallel for
  for (std::size_t p = 0; p < probes.size(); ++p) {
    const ForceLaw law{softening_of(probes[p]), scene.power};
    const Vec3& place = particles.position[probes[p]];
    Vec3 pull = external[p];
    for (std::size_t j = 0; j < particles.size(); ++j) {
      const Vec3 offset = nearest_image(particles.position[j] - place, period);
      const double r2 = glm::dot(offset, offset);
      if (r2 > 0) pull += offset * (scene.gravity() * particles.mass[j] * law.pull(r2));
    }
    const double size = std::hypot(pull.x, pull.y, pull.z);
    pulls[p] = std::max(least, std::isnan(size) ? HUGE_VAL : size);
  }
  return pulls;
}

/// From the steps that the probes need. With individual steps most particles should need to halve it.
double step_among(std::vector<double> steps, const Scene& scene) {
  constexpr double kWidestRange = 64;  // so that escapers do not set it
  const double shortest = std::ranges::min(steps);
  return scene.stepping == Stepping::individual ? std::min(quantile(steps, 0.75), kWidestRange * shortest)
                                                : shortest;
}

/// As a length over a speed. With individual steps, typical gas halves it a few times.
double step_for_gas(const Scene& scene, const Particles& particles, double spacing) {
  const std::span<const double> energies = particles.optional_column("u");
  double sum = 0, count = 0, hottest = 0;
  for (std::size_t i = 0; i < energies.size(); ++i) {
    if (particles.component[i] != Component::gas || !(energies[i] >= 0)) continue;
    sum += energies[i];
    hottest = std::max(hottest, energies[i]);
    ++count;
  }
  if (count == 0) return HUGE_VAL;
  const bool is_fixed = scene.stepping == Stepping::fixed;
  const double sound =
      std::sqrt(scene.gas.gamma * (scene.gas.gamma - 1) * (is_fixed ? hottest : sum / count));
  // Stars are born, and explode, only between whole steps.
  constexpr double kLongestWithStars = 2e-3;  // kpc / (km/s), or 2 Myr
  return std::min((is_fixed ? scene.gas.courant : 1) * spacing / sound,
                  scene.gas.model == GasModel::galactic ? kLongestWithStars : HUGE_VAL);
}

/// The halos that will need both do not exist yet.
void fit_to_universe(Scene& scene, std::size_t count) {
  constexpr double kPartOfSpacing = 1.0 / 40;
  const double part_of_hubble_time = scene.stepping == Stepping::individual ? 0.01 : 0.0007;
  if (!scene.softening)
    scene.softening =
        two_digits(scene.periodic * std::min(kPartOfSpacing / std::cbrt(count), 0.95 * kWidestInBox));
  if (!scene.dt)
    scene.dt = two_digits(part_of_hubble_time / hubble_rate_of(scene) / units_of(scene.units).time_unit);
}

void fit_softening_and_step(Scene& scene, const Snapshot& snapshot) {
  if (scene.cosmology.expands()) fit_to_universe(scene, snapshot.particles.size());
  if (scene.softening && scene.dt) return;
  const Particles& particles = snapshot.particles;
  const std::vector<std::size_t> probes = spread_sample(particles.size(), kProbes);
  // Many particles stand for a smooth fluid, and are softened to their spacing; a few are real bodies.
  const double fluidity = std::clamp(static_cast<double>(particles.size()) / 10'000, 0.001, 1.0);
  const double period = period_to_fold(scene, particles.position);
  const double spacing = typical_spacing(particles.position, probes, period);
  const double length = two_digits(fluidity * spacing);
  // Only the nearest image is softened, and the tree cannot follow the jump that this leaves half a box away.
  const double widest = scene.periodic > 0 ? two_digits(kWidestInBox * scene.periodic) : HUGE_VAL;
  if (!scene.softening) scene.softening = std::min(length, widest);
  if (scene.dt) return;
  const auto softening_of = [&](std::size_t i) {
    const double own = scene.softening_of(particles.component[i]);
    return own > 0 ? own : length;
  };
  std::vector<double> pulls = pulls_at(scene, snapshot, probes, softening_of, period);
  std::vector<double> steps;
  for (std::size_t p = 0; p < probes.size(); ++p)
    steps.push_back(kFittedStep * std::sqrt(softening_of(probes[p])) / std::sqrt(pulls[p]));
  double step = step_among(std::move(steps), scene);
  if (scene.integrator == Integrator::hermite && scene.stepping == Stepping::individual) {
    constexpr double kPartOfCrossing = 0.03;  // its bodies need not meet more often than a picture is drawn
    step = kPartOfCrossing * std::sqrt(spread_of(particles.position).median_radius) /
           std::sqrt(quantile(pulls, 0.5));
  }
  if (scene.gas.flows()) step = std::min(step, step_for_gas(scene, particles, spacing));
  step = std::isinf(step) ? 0.01 : step / units_of(scene.units).time_unit;
  if (!std::isnormal(two_digits(step))) {
    throw InputError(
        "no time step can be fitted to a mass of {:g}, G = {:g} and a softening of {:g}, whose forces are "
        "beyond the range of numbers",
        totals_of(particles).mass, scene.gravity(), *scene.softening);
  }
  scene.dt = two_digits(step);
}

}  // namespace

double two_digits(double x) {
  const double scale = std::pow(10, 1 - std::floor(std::log10(x)));
  return scale > 1 ? std::round(x * scale) / scale : std::round(x * scale) * std::round(1 / scale);
}

std::vector<std::size_t> spread_sample(std::size_t size, std::size_t count) {
  count = std::min(count, size);
  std::vector<std::size_t> indices(count);
  Random random(0);
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t begin = k * size / count;
    indices[k] = begin + random.bits() % ((k + 1) * size / count - begin);
  }
  return indices;
}

void settle_stepping(Scene& scene) {
  const bool is_hermite = scene.integrator == Integrator::hermite;
  if (scene.stepping == Stepping::automatic && !scene.dt && (is_hermite || allows_individual_steps(scene)))
    scene.stepping = Stepping::individual;
  if (!is_hermite) return;
  scene.method = Method::direct;
  scene.softening = scene.softening.value_or(0);
}

void fit_to_particles(Scene& scene, const Snapshot& snapshot, Progress& progress) {
  settle_stepping(scene);
  require_runs_on(scene.method, scene.device);
  fit_softening_and_step(scene, snapshot);
  if (scene.method == Method::automatic) choose_method(scene, snapshot.particles, progress);
}

Particles thinned(const Particles& particles, std::size_t count) {
  const std::vector<std::size_t> kept = spread_sample(particles.size(), count);
  const double weight = static_cast<double>(particles.size()) / static_cast<double>(kept.size());
  Particles result = particles.select(kept);
  for (std::size_t i = 0; i < result.size(); ++i) {
    if (result.component[i] != Component::black_hole) result.mass[i] *= weight;
  }
  return result;
}

}  // namespace sombrero
