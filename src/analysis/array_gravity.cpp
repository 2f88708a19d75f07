#include "analysis/array_gravity.h"

#include "analysis/force_check.h"
#include "compute/cpu/ordered_sum.h"
#include "engine/device_choice.h"
#include "engine/fitting.h"
#include "engine/method_choice.h"
#include "engine/methods.h"
#include "engine/simulation_access.h"
#include "gravity/direct/direct_solver.h"
#include "gravity/force_setup.h"
#include "io/particle_checks.h"
#include "scene/magnitudes.h"

namespace sombrero {
namespace {

Particles every_nth(const GravityArrays& arrays, std::size_t stride) {
  Particles particles;
  particles.resize(divide_up(arrays.position.size, stride));
  for (std::size_t k = 0; k < particles.size(); ++k) {
    particles.position[k] = arrays.position[k * stride];
    particles.mass[k] = arrays.mass[k * stride].x;
  }
  return particles;
}

/// Throws unless all the values are valid.
double checked_total_mass(const GravityArrays& arrays) {
  const glm::dvec4 sums = cpu::ordered_sum({0, arrays.position.size}, [&](std::size_t i) {
    const double mass = arrays.mass[i].x;
    return glm::dvec4(mass, mass >= 0 && io::is_usable(mass) && io::is_usable(arrays.position[i]) ? 0 : 1, 0,
                      0);
  });
  if (sums.y > 0) io::check_values(every_nth(arrays, 1), {0, arrays.position.size}, "the particles");
  return sums.x;
}

/// A few thousand particles are enough to estimate the scale.
Frame frame_for(const Scene& scene, const GravityArrays& arrays, double total_mass) {
  Particles sample = every_nth(arrays, divide_up<std::size_t>(arrays.position.size, 4096) | 1);
  sample.mass = {total_mass};
  return {scene, sample};
}

/// Whether any of a few particles has an error large enough to justify the full check, which costs several
/// force evaluations.
bool looks_wrong(const ForceSetup& setup, std::span<const Record> bodies, std::span<const Record> forces,
                 Progress& progress) {
  const std::vector<std::size_t> probes = spread_sample(bodies.size(), 16);
  const BigVector<Record> exact = cpu::direct_at_bodies(setup, bodies, probes, progress);
  for (std::size_t p = 0; p < probes.size(); ++p) {
    const Vec3 wanted(exact[p]);
    if (!(glm::distance(Vec3(forces[probes[p]]), wanted) <= kWorstForceError * glm::length(wanted)))
      return true;
  }
  return false;
}

void check_in_full(Scene scene, const GravityArrays& arrays, const Say& say, Progress& progress) {
  scene.dt = 1;  // unused
  Simulation simulation(std::move(scene), {every_nth(arrays, 1)});
  if (const std::optional<std::string> warning = ForceCheck().warning(simulation, progress))
    say("warning",
        warning->substr(warning->find(", ") + 2));  // without the simulation time, which has no meaning here
}

}  // namespace

void find_gravity(Scene scene, const GravityArrays& arrays, const Say& say, Progress& progress) {
  const std::size_t count = arrays.position.size;
  require_usable_magnitudes(scene);
  io::check_count(count, "position");
  const double total_mass = checked_total_mass(arrays);
  if (scene.method == Method::automatic) {
    choose_method(scene, every_nth(arrays, 1), progress);
    say("note", describe_choice(scene));
  }

  const Frame frame = frame_for(scene, arrays, total_mass);
  BigVector<Record> bodies(count);
#pragma omp parallel for if (count > kRecordsWorthThreads)
  for (std::size_t i = 0; i < count; ++i)
    bodies[i] = frame.position_record(arrays.position[i], arrays.mass[i].x);
  std::vector<Record> targets(arrays.points ? arrays.points->size : 0);
  for (std::size_t i = 0; i < targets.size(); ++i) targets[i] = target_record(frame, (*arrays.points)[i], i);
  if (arrays.potential.empty()) return;

  const ForceSetup setup = make_force_setup(scene, frame, bodies);
  const DeviceChoice choice = choose_device(scene.method, scene.device, setup, bodies);
  if (!choice.note.empty()) say("note", choice.note);
  ForceSum gravity(scene.method, choice.device, setup);
  const Array sources = gravity.arrays().upload(std::move(bodies));
  const auto fine = [&](std::size_t i) { return (arrays.position[i] - frame.origin) / frame.length; };
  const Array answer = gravity.evaluate({sources, 0, targets, {}, fine}, progress);
  const std::span<const Record> forces =
      arrays.points ? answer->host_records() : gravity.arrays().read(answer);

  const double shift = potential_shift(scene, frame);
  const double acceleration_unit = frame.acceleration();
  const int axes = scene.axes();
  std::size_t unsound = 0;
#pragma omp parallel for reduction(+ : unsound) if (forces.size() > kRecordsWorthThreads)
  for (std::size_t i = 0; i < arrays.potential.size(); ++i) {
    for (int axis = 0; axis < axes; ++axis)
      arrays.acceleration[axes * i + axis] = acceleration_unit * forces[i][axis];
    arrays.potential[i] = square(frame.speed) * forces[i].w;
    if (!std::isfinite(forces[i].x + forces[i].y + forces[i].z + forces[i].w)) ++unsound;
    if (shift != 0) arrays.potential[i] += shift * (total_mass - (arrays.points ? 0 : arrays.mass[i].x));
  }

  if (unsound > 0) {
    return say(
        "warning",
        fmt::format("{} of the results are not finite; points that coincide need a softening", unsound));
  }

  // The tree bounds the error of each cell that it accepts, so in open space only a wide angle can mislead
  // it.
  const bool is_safe = scene.method == Method::direct ||
                       (scene.method == Method::tree && scene.theta <= Scene().theta && !frame.periodic);
  if (arrays.points || is_safe || !approximates_exact_sum(scene.method)) return;
  const bool is_suspect =
      choice.device == Device::cpu
          ? looks_wrong(setup, sources->host_records(), forces, progress)
          : looks_wrong(setup, gravity.arrays().copy_of(sources), gravity.arrays().copy_of(answer), progress);
  if (is_suspect) check_in_full(std::move(scene), arrays, say, progress);
}

}  // namespace sombrero
