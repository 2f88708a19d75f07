#include "analysis/method_field.h"

#include <numeric>

#include "engine/methods.h"
#include "engine/simulation_access.h"
#include "gravity/force_setup.h"
#include "scene/solver_state.h"

namespace sombrero {
namespace {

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

}  // namespace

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
  std::vector<Record> targets(points.size());
#pragma omp parallel for
  for (std::size_t i = 0; i < points.size(); ++i) targets[i] = frame.position_record(points[i], 0);
  const std::span<const Record> bodies =
      simulation.arrays().read(simulation.state().positions()).first(simulation.size());
  const ForceSetup setup = make_force_setup(scene, frame, *simulation.state().columns, bodies);

  MethodField field{{{},
                     std::isfinite(frame.mass) ? frame.mass / std::pow(frame.length, scene.axes()) : 0,
                     square(frame.speed),
                     frame.acceleration()},
                    scene.method};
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
