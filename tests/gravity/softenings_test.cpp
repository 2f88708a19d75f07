#include "support/samples.h"

namespace sombrero::test {
namespace {

class MixedSoftenings : public testing::TestWithParam<std::pair<Method, Device>> {};
INSTANTIATE_TEST_SUITE_P(By, MixedSoftenings,
                         testing::Values(std::pair(Method::direct, Device::cpu),
                                         std::pair(Method::direct, Device::gpu),
                                         std::pair(Method::tree, Device::cpu),
                                         std::pair(Method::blur, Device::cpu),
                                         std::pair(Method::blur, Device::gpu)),
                         [](const auto& test) {
                           return fmt::format("{}_{}", name_of(test.param.first), name_of(test.param.second));
                         });

glm::dvec4 exact_with_softenings(const Scene& scene, const Particles& particles, std::size_t target) {
  glm::dvec4 sum(0);
  for (std::size_t j = 0; j < particles.size(); ++j) {
    if (j == target) continue;
    const Vec3 offset = particles.position[j] - particles.position[target];
    const double distance =
        std::sqrt(glm::dot(offset, offset) + (square(scene.softening_of(particles.component[j])) +
                                              square(scene.softening_of(particles.component[target]))) /
                                                 2);
    sum += particles.mass[j] * glm::dvec4(offset / std::pow(distance, 3), -1 / distance);
  }
  return sum;
}

TEST_P(MixedSoftenings, APairUsesTheMeanSquaredSoftening) {
  const auto [method, device] = GetParam();
  for (const int dimensions : {3, 2}) {
    Scene scene = scene_with(method, device, 0.02, dimensions);
    scene.softenings[static_cast<std::size_t>(Component::halo)] = 0.4;
    scene.softenings[static_cast<std::size_t>(Component::black_hole)] = 0;
    Particles particles = dimensions == 3 ? plummer_ball(2400) : flat_disc(2400);
    for (std::size_t i = 0; i < particles.size(); i += 2) particles.component[i] = Component::halo;
    particles.add(0.2, {0.3, 0.1, 0}, Vec3(0), Component::black_hole);
    const std::vector<glm::dvec4> forces = forces_on(scene, particles);
    std::vector<double> errors;
    double worst_potential = 0;
    for (std::size_t i = 0; i < particles.size(); i += 15) {
      const glm::dvec4 exact = exact_with_softenings(scene, particles, i);
      errors.push_back(glm::distance(Vec3(forces[i]), Vec3(exact)) / glm::length(Vec3(exact)));
      worst_potential = std::max(worst_potential, std::abs(forces[i].w / exact.w - 1));
    }
    std::ranges::sort(errors);
    const double allowed = method == Method::direct ? 1e-5 : (method == Method::tree ? 0.003 : 0.01);
    EXPECT_LT(errors[errors.size() / 2], allowed) << dimensions;
    EXPECT_LT(errors[errors.size() - 2], 5 * allowed) << dimensions;
    EXPECT_LT(worst_potential, allowed) << dimensions;
  }
}

using CentralSoftenings = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(CentralSoftenings);

TEST_P(CentralSoftenings, CombineTheStarsAndTheCentresSoftening) {
  Scene scene = scene_with(Method::central, GetParam(), 1);
  scene.softenings[static_cast<std::size_t>(Component::halo)] = 7;
  Particles particles = on_x_axis({0, 2, 2}, {1, 0, 0});
  particles.component = {Component::black_hole, Component::disc, Component::halo};
  const std::vector<glm::dvec4> forces = forces_on(scene, particles);
  EXPECT_NEAR(forces[1].x, -2 / std::pow(4 + 1, 1.5), 1e-6);
  EXPECT_NEAR(forces[2].x, -2 / std::pow(4 + 25, 1.5), 1e-6);
}

}  // namespace
}  // namespace sombrero::test
