#include "sombrero/engine/measures.h"

#include "engine/solver_input.h"
#include "gravity/blur/cpu/pyramid_probe.h"

namespace sombrero {
namespace {

std::vector<Record> forces_by(Method method, Device device, const SolverInput& input, Progress& progress) {
  ForceSum gravity = gravity_alone(method, device, input.setup);
  const Array forces = gravity.evaluate({gravity.arrays().upload(input.bodies)}, progress);
  const std::span<const Record> records = gravity.arrays().read(forces);
  return {records.begin(), records.end()};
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
  const Frame& frame = input.frame;
  std::vector<Record> records;
  records.reserve(points.size());
  for (const Vec3& point : points) records.push_back(frame.position_record(point, 0));
  return {cpu::probe_pyramid(input.setup, input.bodies, records, level, progress),
          std::isfinite(frame.mass) ? frame.mass / std::pow(frame.length, scene.axes()) : 0,
          square(frame.speed), frame.acceleration()};
}

}  // namespace sombrero
