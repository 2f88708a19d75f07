#pragma once

// Seeded particle samples, and float64 reference forces that share no code with the solvers. G = 1.

#include <gmock/gmock.h>

#include "sombrero/engine/simulation.h"

namespace sombrero::test {

/// Particles at rest, with unequal masses that sum to about 1.
Particles plummer_ball(std::size_t count, double cut = 30, std::uint64_t seed = 1);
Particles flat_disc(std::size_t count);
/// A Plummer sphere or a disc, scaled into the unit box and wrapped across its corner.
Particles wrapped_clump(std::size_t count, int dimensions);
Particles on_x_axis(const std::vector<double>& positions, const std::vector<double>& masses);
void append(Particles& particles, const Particles& more, const Vec3& shift);

Scene scene_with(Method method, Device device, double softening, int dimensions = 3);
Scene preset(const std::string& name, std::int64_t particles);
Simulation simulate(const Scene& scene, const Particles& particles);
std::vector<glm::dvec4> forces_on(const Scene& scene, const Particles& particles);

/// Acceleration and potential: in open space, or for power 2 in a periodic unit box.
glm::dvec4 exact_force(const Scene& scene, const Particles& particles, std::size_t target);

struct Errors {
  double median = 0;
  double p99 = 0;
  double potential = 0;  // the median absolute error
};

/// The errors relative to exact_force(), on about 200 particles including the last.
Errors errors_of(const Scene& scene, const Particles& particles);

inline auto throws_input_error(const std::string& text) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(text));
}

/// A suite that runs on both devices. scripts/run-bundle selects the GPU tests by their names.
using OnEachDevice = testing::TestWithParam<Device>;
#define SOMBRERO_ON_EACH_DEVICE(Suite)                                           \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values(Device::cpu, Device::gpu), \
                           [](const auto& test) { return std::string(name_of(test.param)); })

}  // namespace sombrero::test
