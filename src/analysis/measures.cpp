#include "sombrero/engine/measures.h"

#include <numeric>

#include "analysis/method_field.h"
#include "engine/simulation_access.h"
#include "engine/solver_input.h"
#include "gravity/blur/cpu/pyramid_probe.h"
#include "scene/solver_state.h"

namespace sombrero {
namespace {

std::vector<Record> forces_by(Method method, Device device, const SolverInput& input, Progress& progress) {
  ForceSum gravity = gravity_alone(method, device, input.setup);
  const Array forces = gravity.evaluate({gravity.arrays().upload(input.bodies)}, progress);
  const std::span<const Record> records = gravity.arrays().read(forces);
  return {records.begin(), records.end()};
}

std::vector<FieldSample> sum_at_points(Method method, const ForceSetup& setup, std::span<const Record> bodies,
                                       std::span<const Record> points, Progress& progress) {
  ForceSum gravity = gravity_alone(method, Device::cpu, setup);
  const Array forces =
      gravity.evaluate({gravity.arrays().upload({bodies.begin(), bodies.end()}), 0, points}, progress);
  const std::span<const Record> records = forces->host_records();
  std::vector<FieldSample> samples(points.size());
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i].field = records[i];
  return samples;
}

std::vector<Record> targets_at(std::span<const Vec3> points, const Frame& frame) {
  std::vector<Record> targets(points.size());
#pragma omp parallel for
  for (std::size_t i = 0; i < points.size(); ++i) targets[i] = frame.position_record(points[i], 0);
  return targets;
}

/// A reading with the units of this frame.
FieldReading reading_in(const Frame& frame, const Scene& scene, std::vector<FieldSample> samples = {}) {
  return {std::move(samples),
          std::isfinite(frame.mass) ? frame.mass / std::pow(frame.length, scene.axes()) : 0,
          square(frame.speed), frame.acceleration()};
}

}  // namespace

std::vector<double> force_errors(const Scene& scene, const Particles& particles, Progress& progress) {
  constexpr std::size_t kMostForDirect = 30'000;
  constexpr double kNearlyExactTheta = 0.25;
  SolverInput input(scene, particles);
  const std::vector<Record> found = forces_by(scene.method, scene.device, input, progress);
  input.setup.theta = kNearlyExactTheta;
  const std::vector<Record> exact = forces_by(
      particles.size() <= kMostForDirect ? Method::direct : Method::tree, Device::automatic, input, progress);
  std::vector<double> errors(exact.size());
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const double size = glm::length(Vec3(exact[i]));
    if (size > 0) errors[i] = glm::distance(Vec3(found[i]), Vec3(exact[i])) / size;
  }
  return errors;
}

FieldReading read_pyramid(const Scene& scene, const Particles& particles, std::span<const Vec3> points,
                          int level, Progress& progress) {
  Scene pyramid_alone = scene;
  pyramid_alone.close_pairs = false;
  const SolverInput input(pyramid_alone, particles);
  const std::vector<Record> targets = targets_at(points, input.frame);
  return reading_in(input.frame, scene,
                    cpu::probe_pyramid(input.setup, input.bodies, targets, level, progress));
}

MethodField read_method_field(Simulation& simulation, std::span<const Vec3> points, FieldView view, int level,
                              Progress& progress) {
  constexpr std::size_t kMostPairs = 200'000'000;  // about a tenth of a second
  const Scene& scene = simulation.scene();
  const MethodDescriptor& method = descriptor_of(scene.method);
  if (method.probe_image == nullptr && (scene.method == Method::blur || view != FieldView::potential))
    return {read_pyramid(scene, simulation.snapshot().particles, points, level, progress)};

  std::vector<float> memory;
  if (method.probe_image != nullptr && scene.classic.memory > 0)
    memory = simulation.saved_state().solver->memory;

  // In the run's own frame, since that fixed where the image lies.
  const Frame& frame = simulation.frame();
  const std::vector<Record> targets = targets_at(points, frame);
  const std::span<const Record> bodies =
      simulation.arrays().read(simulation.state().positions()).first(simulation.size());
  const ForceSetup setup = make_force_setup(scene, frame, *simulation.state().columns, bodies);

  MethodField field{reading_in(frame, scene), scene.method};
  if (method.probe_image == nullptr) {
    if (method.is_quadratic && bodies.size() * points.size() > kMostPairs) field.method = Method::tree;
    field.samples = sum_at_points(field.method, setup, bodies, targets, progress);
    return field;
  }
  field.samples = method.probe_image(setup, bodies, memory, targets, progress);
  const double filled = memory.empty() || setup.total_mass == 0
                            ? 1 - scene.classic.memory
                            : std::accumulate(memory.begin(), memory.end(), 0.0) / setup.total_mass;
  field.gain = scene.classic.strength * filled;
  return field;
}

}  // namespace sombrero
