#include "engine/fitting.h"

#include <numeric>

#include "engine/collisionality.h"
#include "engine/method_choice.h"
#include "engine/methods.h"
#include "engine/neighbour_survey.h"
#include "engine/preset_step.h"
#include "engine/softening_fit.h"
#include "numerics/quantile.h"
#include "physics/hosts/hosts.h"
#include "scene/combinations.h"
#include "scene/encounter_settings.h"
#include "scene/host.h"
#include "scene/magnitudes.h"
#include "scene/particle_softening.h"
#include "scene/test_particles.h"
#include "sombrero/core/errors.h"
#include "stepping/stepper.h"

namespace sombrero {
namespace {

std::vector<double> accelerations_at(const Scene& scene, const Snapshot& snapshot,
                                     const std::vector<std::size_t>& probes,
                                     const std::function<double(std::size_t)>& softening_of, double period) {
  const Particles& particles = snapshot.particles;
  std::vector<float> softenings(probes.size());
  std::ranges::transform(probes, softenings.begin(), [&](std::size_t row) {
    return static_cast<float>(std::min<double>(softening_of(row), std::numeric_limits<float>::max()));
  });
  const std::vector<glm::dvec4> external =
      Hosts(scene, snapshot.halos).at_each(particles.select(probes).position, snapshot.time, {softenings});
  // On a lattice the nearest images' forces cancel, but the lattice still collapses in the box's free-fall
  // time.
  const double min_acceleration =
      period > 0 ? scene.gravity() * totals_of(particles).mass / std::pow(period, scene.power) : 0;
  std::vector<double> accelerations(probes.size());
#pragma omp parallel for
  for (std::size_t p = 0; p < probes.size(); ++p) {
    const ForceLaw law{softening_of(probes[p]), scene.power};
    const Vec3& position = particles.position[probes[p]];
    Vec3 acceleration = external[p];
    for (std::size_t j = 0; j < particles.size(); ++j) {
      const Vec3 offset = nearest_image(particles.position[j] - position, period);
      const double r2 = glm::dot(offset, offset);
      if (r2 > 0) acceleration += offset * (scene.gravity() * particles.mass[j] * law.force_factor(r2));
    }
    const double magnitude = std::hypot(acceleration.x, acceleration.y, acceleration.z);
    accelerations[p] = std::max(min_acceleration, std::isnan(magnitude) ? HUGE_VAL : magnitude);
  }
  return accelerations;
}

/// Chooses dt from the steps that the probes need. With individual steps, most particles should need to halve
/// it.
double choose_step_from(std::vector<double> steps, const Scene& scene) {
  constexpr double kMaxStepRatio = 64;  // so that escaping particles do not set dt
  const double shortest = std::ranges::min(steps);
  return scene.stepping == Stepping::individual ? std::min(quantile(steps, 0.75), kMaxStepRatio * shortest)
                                                : shortest;
}

/// The Courant step, in units of length over speed. With individual steps, typical gas halves it a few times.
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
  const double sound_speed =
      std::sqrt(scene.gas.gamma * (scene.gas.gamma - 1) * (is_fixed ? hottest : sum / count));
  // Star formation and supernovae are applied only between whole steps.
  constexpr double kMaxStepWithStarFormation = 2e-3;  // kpc / (km/s), or 2 Myr
  return std::min((is_fixed ? scene.gas.courant : 1) * spacing / sound_speed,
                  scene.gas.model == GasModel::galactic ? kMaxStepWithStarFormation : HUGE_VAL);
}

/// Unsoftened bodies choose their own steps, so they need to synchronise only as often as a frame is drawn.
double step_for_orbits(const Scene& scene, const Snapshot& snapshot, std::vector<double> accelerations) {
  constexpr double kCrossingTimeFraction = 0.03;
  const Spread spread = spread_of(snapshot.particles.position);
  const std::optional<Vec3> host = host_centre(scene);
  const double orbit = host ? glm::distance(*host, spread.centre) : 0;
  const double size =
      snapshot.particles.size() == 1 && orbit > 0 ? orbit : std::max(orbit, spread.median_radius);
  std::erase(accelerations, 0.0);
  if (accelerations.empty()) return HUGE_VAL;
  // A central body has almost no acceleration, so with two bodies the larger acceleration is used.
  const double typical = quantile(accelerations, accelerations.size() == 2 ? 1 : 0.5);
  return kCrossingTimeFraction * std::sqrt(size) / std::sqrt(typical);
}

void fit_step(Scene& scene, const Snapshot& snapshot) {
  if (scene.cosmology.expands()) {
    // The halos that will need short steps do not exist yet.
    const double hubble_time_fraction = scene.stepping == Stepping::individual ? 0.01 : 0.0007;
    scene.dt = two_digits(hubble_time_fraction / hubble_rate_of(scene) / units_of(scene.units).time_unit);
    return;
  }
  constexpr std::size_t kProbes = 64;
  const Particles& particles = snapshot.particles;
  const std::vector<std::size_t> probes = spread_sample(particles.size(), kProbes);
  const ParticleSoftenings softenings(scene, particles);
  const bool has_unsoftened = std::ranges::any_of(probes, [&](std::size_t i) { return softenings(i) == 0; });
  const bool follows_orbits =
      scene.stepping == Stepping::individual && scene.periodic == 0 &&
      (has_unsoftened || scene.integrator == Integrator::hermite || scene.integrator == Integrator::rkn8);
  std::vector<std::size_t> rows((has_unsoftened && !follows_orbits) || scene.gas.flows() ? particles.size()
                                                                                         : 0);
  std::iota(rows.begin(), rows.end(), 0);
  const double spacing = NeighbourSurvey(scene, particles, rows).median_spacing;
  // Fixed steps cannot resolve every encounter, so unsoftened particles count as softened to a fraction of
  // their spacing.
  // In a cluster, dt follows the orbits in the mean field, and not those of binaries.
  constexpr std::size_t kLeastCluster = 30;
  const bool is_cluster = scene.follows_encounters() && particles.size() >= kLeastCluster;
  const double in_orbits = is_cluster ? 0.03 * spread_of(particles.position).median_radius : 0;
  const double length = follows_orbits ? in_orbits : spacing * softening_over_spacing(particles.size());
  const auto softening_of = [&](std::size_t i) { return softenings(i) > 0 ? softenings(i) : length; };
  const std::vector<double> accelerations =
      accelerations_at(scene, snapshot, probes, softening_of, wrapping_period(scene, particles.position));
  std::vector<double> steps(probes.size());
  for (std::size_t p = 0; p < probes.size(); ++p)
    steps[p] = kFittedStep * std::sqrt(softening_of(probes[p])) / std::sqrt(accelerations[p]);
  double step = follows_orbits ? step_for_orbits(scene, snapshot, accelerations)
                               : choose_step_from(std::move(steps), scene);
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

/// Takes rkn8 for `auto` if it suits, and returns whether it is the integrator.
bool choose_rkn8(Scene& scene, const Snapshot& snapshot) {
  if (scene.integrator == Integrator::automatic && suits_rkn8(scene, snapshot))
    scene.integrator = Integrator::rkn8;
  if (scene.integrator != Integrator::rkn8) return false;
  if (!are_test_particles(scene, snapshot.particles.mass, !snapshot.halos.empty())) {
    throw InputError(
        "the integrator rkn8 follows test particles, and these have masses that attract; "
        "set integrator to auto, or make them massless");
  }
  if (scene.method == Method::automatic) scene.method = Method::tree;  // no method has any force to find
  return true;
}

}  // namespace

void resolve_stepping(Scene& scene) {
  const bool is_hermite = scene.integrator == Integrator::hermite;
  if (scene.stepping == Stepping::automatic &&
      (scene.integrator == Integrator::rkn8 || scene.integrator == Integrator::hybrid))
    scene.stepping = Stepping::individual;
  if (scene.stepping == Stepping::automatic &&
      (scene.dt ? has_outdated_preset_step(scene) : is_hermite || allows_individual_steps(scene)))
    scene.stepping = Stepping::individual;
  if (is_hermite) scene.method = Method::direct;
}

void fit_to_particles(Scene& scene, Snapshot& snapshot, Progress& progress) {
  const bool has_test_orbits = choose_rkn8(scene, snapshot);
  // If both dt and the softening are given, the user wants exactly those steps.
  const bool may_be_unsoftened = !scene.softening || (scene.softening == 0 && !scene.dt);
  const bool collisional = !has_test_orbits && may_be_unsoftened && is_collisional(scene, snapshot);
  if (scene.integrator == Integrator::automatic && collisional)
    scene.integrator = integrator_for_real_bodies(scene, snapshot);
  // A smooth scene may have real bodies within it, which only hybrid can follow.
  const bool may_be_mixed = !collisional && !has_test_orbits &&
                            (scene.integrator == Integrator::hybrid ||
                             (scene.integrator == Integrator::automatic && scene.collisional != false &&
                              allows_hybrid(scene, snapshot)));
  std::optional<double>& hole_softening = scene.softenings[static_cast<std::size_t>(Component::black_hole)];
  const bool is_asked = scene.integrator == Integrator::hybrid || scene.relativity == true;
  const bool follows_holes = may_be_mixed && !hole_softening &&
                             (is_asked ? !massive_black_holes(scene, snapshot.particles, 0).empty()
                                       : !scene.softening && has_black_holes_to_follow(scene, snapshot));
  if (follows_holes) hole_softening = 0;
  const bool can_follow_encounters =
      scene.follows_encounters() || (allows_individual_steps(scene) && scene.stepping != Stepping::fixed);
  if (collisional && can_follow_encounters && scene.stepping != Stepping::fixed)
    scene.stepping = Stepping::individual;
  const bool is_unsoftened = has_test_orbits ||
                             (scene.integrator == Integrator::hermite && !scene.softening) ||
                             (collisional && can_follow_encounters);
  fit_softenings(scene, snapshot,
                 is_unsoftened  ? RealBodies::all
                 : may_be_mixed ? RealBodies::some
                                : RealBodies::none);
  if (scene.integrator == Integrator::automatic) {
    // With a softening of 0 for all and a dt, the user wants exactly those steps.
    const bool is_mixed =
        may_be_mixed &&
        (follows_holes || is_asked || scene.collisions == true ||
         ((scene.softening > 0 || scene.own_softenings) && has_unsoftened_pair(scene, snapshot.particles)));
    scene.integrator = is_mixed ? Integrator::hybrid : Integrator::leapfrog;
  }
  resolve_stepping(scene);
  require_compatible(scene, !snapshot.halos.empty());
  require_runs_on(scene.method, scene.device);
  require_plausible_radii(scene, snapshot.particles);

  // Forces on more particles than this would take several times as long as reading them.
  constexpr std::size_t kSample = 200'000;
  const bool is_large =
      snapshot.particles.size() > 2 * kSample && !scene.cosmology.expands() && !scene.gas.flows();
  if (!scene.dt && is_large)
    fit_step(scene, {thinned(snapshot.particles, kSample), snapshot.halos, snapshot.time});
  if (!scene.dt) fit_step(scene, snapshot);
  if (scene.method == Method::automatic) choose_method(scene, snapshot.particles, progress);
}

std::vector<std::string> describe_fitting(const Scene& given, const Scene& fitted, const Particles& particles,
                                          bool has_stated_softenings) {
  std::vector<std::string> notes;
  if (fitted.integrator == Integrator::rkn8 && fitted.stepping != Stepping::fixed) {
    if (given.integrator == Integrator::automatic || !given.dt) {
      notes.push_back(
          fmt::format("the integrator is rkn8, for test particles; each chooses its own steps, and dt = {} "
                      "is only the time between their outputs",
                      *fitted.dt));
    }
    return notes;
  }
  const std::span<const double> per_particle = particles.optional_column(kSofteningColumn);
  if (!given.softening && fitted.softening == 0 && per_particle.empty()) {
    notes.push_back(
        fmt::format("softening = 0, since the particles count as real bodies; the integrator is {}",
                    name_of(fitted.integrator)));
  } else if (!given.softening) {
    notes.push_back(
        fmt::format("softening = {}, {}", *fitted.softening,
                    has_stated_softenings ? "as stated for the particles" : "fitted to the particles"));
    if (!per_particle.empty())
      notes.back() += fmt::format("; each part has its own, from {} to {}", std::ranges::min(per_particle),
                                  std::ranges::max(per_particle));
  }
  if (given.integrator == Integrator::automatic && fitted.integrator == Integrator::hybrid &&
      (fitted.softening > 0 || !per_particle.empty())) {
    notes.emplace_back(
        "the integrator is hybrid, on the CPU, so that black holes and real stars meet unsoftened; "
        "integrator = leapfrog softens them");
  }
  const bool is_individual = fitted.stepping == Stepping::individual;
  if (!given.dt) {
    notes.push_back(fmt::format("dt = {}, fitted to the particles{}", *fitted.dt,
                                is_individual ? "; each halves it as often as it needs" : ""));
  } else if (is_individual && given.stepping == Stepping::automatic && given.dt != kNoStep) {
    notes.push_back(
        fmt::format("dt = {} is the longest step, and each particle halves it as often as it needs; stepping "
                    "= fixed keeps to it",
                    *fitted.dt));
  }
  if (given.method == Method::automatic) notes.push_back(describe_choice(fitted));
  return notes;
}

}  // namespace sombrero
