#include "physics/hosts/hosts.h"
#include "sombrero/engine/diagnostics.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// Hernquist's sphere of unit scale, whose potential is -mass / (1 + r).
RigidHalo hernquist(double mass, const Vec3& position) {
  RigidHalo halo{.position = position, .mass = mass};
  for (int i = 0; i <= RigidHalo::kIntervals; ++i) {
    const double depth = 1 - static_cast<double>(i) / RigidHalo::kIntervals;
    halo.table.emplace_back(mass * square(depth), -mass * depth);
  }
  return halo;
}

glm::dvec4 field_of(const RigidHalo& halo, const Vec3& position) {
  const Vec3 offset = halo.position - position;
  const double depth = 1 / (1 + glm::length(offset));
  return halo.mass * glm::dvec4(glm::normalize(offset) * square(depth), -depth);
}

TEST(Potentials, AddUp) {
  Scene scene = scene_with(Method::direct, Device::cpu, 0.1);
  scene.field = {0, 0, -2};
  const std::vector<RigidHalo> halos = {hernquist(1, {1, 0, 0}), hernquist(3, {-2, 0, 0})};
  const Hosts potentials(scene, halos);
  const Vec3 x(0.3, -0.7, 1.5);
  const glm::dvec4 sum = field_of(halos[0], x) + field_of(halos[1], x) + glm::dvec4(0, 0, -2, 3);
  EXPECT_LT(glm::distance(potentials.at(x, 0), sum), 1e-5);
  EXPECT_NEAR(potentials.energy_of_free_hosts(0), -3.0 / 4, 1e-9);
}

TEST(Potentials, ACarriedOneActsFromItsNearestImage) {
  Scene scene = scene_with(Method::direct, Device::cpu, 0.1);
  scene.periodic = 10;
  const std::vector<RigidHalo> halos = {hernquist(1, {9.5, 5, 5})};
  EXPECT_LT(glm::distance(Hosts(scene, halos).at({0.5, 5, 5}, 0), {-0.25, 0, 0, -0.5}), 1e-5);
}

using PotentialsInARun = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(PotentialsInARun);

TEST_P(PotentialsInARun, ActAtParticlesAndAtPointsAlike) {
  Scene scene = scene_with(Method::direct, GetParam(), 0.1);
  scene.field = {0.5, 0, 0};
  const Particles particles = plummer_ball(100, 8);
  const RigidHalo halo = hernquist(5, {1, 2, 0});
  Simulation alone = simulate(scene_with(Method::direct, GetParam(), 0.1), particles);
  Simulation within(scene, Snapshot{particles, {halo}});
  const std::vector<Vec3> points = {particles.position[7]};
  const Vec3 external = Vec3(field_of(halo, points[0])) + scene.field;
  EXPECT_LT(glm::distance(Vec3(within.forces()[7] - alone.forces()[7]), external), 2e-5);
  EXPECT_LT(glm::distance(Vec3(within.forces_at(points)[0] - alone.forces_at(points)[0]), external), 2e-5);
}

TEST_P(PotentialsInARun, CarriersFeelTheReaction) {
  Scene scene = scene_with(Method::direct, GetParam(), 0.1);
  scene.dt = 0.01;
  Simulation simulation(scene,
                        Snapshot{plummer_ball(100, 8), {hernquist(1, {3, 0, 0}), hernquist(2, {0, 4, 0})}});
  const double energy = diagnose(simulation).energy();
  simulation.run_until(1);
  const Diagnostics end = diagnose(simulation);
  EXPECT_LT(simulation.snapshot().halos[0].velocity.x, -0.05);
  EXPECT_LT(glm::length(end.momentum), 1e-5);
  EXPECT_NEAR(end.energy() - end.work, energy, 1e-4 * std::abs(energy));
}

/// Pulls towards the origin with unit frequency.
struct Spring final : ExternalField {
  [[nodiscard]] std::vector<Vec3> accelerations(std::span<const Vec3> positions,
                                                double /*time*/) const override {
    std::vector<Vec3> pulls(positions.size());
    std::ranges::transform(positions, pulls.begin(), std::negate());
    return pulls;
  }
  [[nodiscard]] std::vector<double> potentials(std::span<const Vec3> positions,
                                               double /*time*/) const override {
    std::vector<double> depths(positions.size());
    std::ranges::transform(positions, depths.begin(), [](const Vec3& x) { return glm::dot(x, x) / 2; });
    return depths;
  }
  [[nodiscard]] std::string name() const override { return "spring"; }
};

TEST(Potentials, AProgramsOwnFieldActsAndCountsInTheEnergy) {
  Scene scene = scene_with(Method::direct, Device::automatic, 0.1);
  scene.dt = 0.01;
  scene.external = std::make_shared<Spring>();
  Simulation simulation = simulate(scene, on_x_axis({3}, {2}));
  simulation.run_until(kPi);
  EXPECT_NEAR(simulation.snapshot().particles.position[0].x, -3, 1e-4);
  EXPECT_NEAR(diagnose(simulation).energy(), 9, 1e-3);
  scene.device = Device::gpu;
  EXPECT_THAT([&] { simulation.reconfigure(scene); }, throws_input_error("on the GPU"));
}

}  // namespace
}  // namespace sombrero::test
