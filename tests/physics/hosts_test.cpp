#include "compute/cpu/cpu_arrays.h"
#include "compute/gl/gpu_arrays.h"
#include "engine/multipole_fit.h"
#include "physics/hosts/host_forces.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

constexpr double kHostTime = 3;
constexpr std::size_t kProbeCount = 300;

RigidHalo plummer_halo(double mass, double scale, const Vec3& position) {
  RigidHalo halo{.position = position, .mass = mass, .scale = scale};
  for (int i = 0; i < RigidHalo::kIntervals; ++i) {
    const double r = scale * i / (RigidHalo::kIntervals - i), distance = std::hypot(r, scale);
    halo.table.emplace_back(mass * r / std::pow(distance, 3), -mass / distance);
  }
  halo.table.emplace_back(0, 0);
  return halo;
}

/// A host with each profile that both devices can run, by name.
std::map<std::string, Host> host_of_each_profile() {
  std::map<std::string, Host> hosts;
  const Scene empty{.units = UnitSystem::n_body};
  hosts["table"] = Hosts(empty, std::array{plummer_halo(2, 0.7, Vec3(0))}).all()[0];
  Scene scene = empty;
  scene.field = {0.3, -0.2, 0.5};
  hosts["uniform"] = Hosts(scene, {}).all()[0];
  for (std::size_t k = 0; k < kPotentialKindNames.size(); ++k) {
    const auto kind = static_cast<PotentialKind>(k);
    if (kind == PotentialKind::mw2014) continue;  // it is a sum of other kinds
    scene = empty;
    scene.potentials = {{.kind = kind,
                         .mass = 2,
                         .speed = 1.5,
                         .radius = 0.8,
                         .axis_ratio = 0.9,
                         .pattern_speed = 0.7,
                         .angle = 25,
                         .axis_ratio_y = 1.2,
                         .inclination = 40,
                         .node = 70,
                         .growth_time = 5,
                         .growth_from = 0.3}};
    if (kind == PotentialKind::multipole) {
      Particles flattened = plummer_ball(2000);
      for (Vec3& x : flattened.position) x = {x.x, 0.6 * x.y + 0.3 * x.x, 0.4 * x.z};
      scene.potentials[0].coefficients = fit_multipole({flattened}, 1, 4).text();
    }
    hosts[std::string(kPotentialKindNames[k])] = Hosts(scene, {}, Frame(), 1e-3).all()[0];
  }
  return hosts;
}

/// The host off the origin, with a free halo for company.
Hosts with_companion(Host host, bool is_free) {
  host.centre = {0.25, -0.5, 0.125};
  host.is_free = is_free;
  host.body.reset();
  host.mass = 2;
  host.size = 0.5;
  const Hosts companion({.units = UnitSystem::n_body}, std::array{plummer_halo(1, 0.4, {1.5, 1, 0})});
  return Hosts({host, companion.all()[0]});
}

struct HostResult {
  BigVector<Record> bodies, forces;  // the particles, and then the free hosts
  std::optional<EnergySums> energies;
};

HostResult evaluate_hosts(const Hosts& hosts, Device device) {
  HostResult result;
  const Particles probes = plummer_ball(kProbeCount);
  for (std::size_t i = 0; i < kProbeCount; ++i)
    result.bodies.emplace_back(probes.position[i], probes.mass[i]);
  for (const Host& host : hosts.free_hosts()) result.bodies.emplace_back(host.centre, host.mass);
  ForceSetup setup;
  setup.count = kProbeCount;
  setup.law.softening = 0.375;  // so that some of the particles are within the core

  const std::size_t rows = result.bodies.size();
  const std::unique_ptr<ArrayOps> arrays =
      (device == Device::gpu ? gpu::make_arrays : cpu::make_arrays)(rows);
  const std::unique_ptr<HostForces> term = device == Device::gpu
                                               ? make_gpu_host_forces(hosts, setup, *arrays)
                                               : std::make_unique<HostForces>(hosts, setup, *arrays);
  const Array bodies = arrays->upload(result.bodies);
  Array forces = arrays->upload(BigVector<Record>(rows, Record(0)));
  term->add_to(forces, {bodies, kHostTime}, Progress::unwatched());
  result.forces = arrays->copy_of(forces);
  result.energies = term->sum_energies(bodies, bodies, forces, kHostTime);
  return result;
}

TEST(HostsWithGpu, EveryProfileGivesTheSameForcesOnBothDevicesFixedOrFree) {
  for (const auto& [name, host] : host_of_each_profile()) {
    for (const bool is_free : {false, true}) {
      SCOPED_TRACE(name + (is_free ? ", free" : ", fixed"));
      const Hosts hosts = with_companion(host, is_free);
      const HostResult on_cpu = evaluate_hosts(hosts, Device::cpu),
                       on_gpu = evaluate_hosts(hosts, Device::gpu);
      ASSERT_EQ(on_gpu.forces.size(), kProbeCount + (is_free ? 2 : 1));
      double energy = 0;
      for (std::size_t i = 0; i < on_cpu.forces.size(); ++i) {
        ASSERT_LT(glm::distance(on_gpu.forces[i], on_cpu.forces[i]), 1e-5 * glm::length(on_cpu.forces[i]))
            << i;
        if (i < kProbeCount) energy += on_cpu.bodies[i].w * hosts.at(on_cpu.bodies[i], kHostTime, 0.375).w;
      }
      EXPECT_NEAR(on_gpu.energies.value_or(EnergySums()).external / energy, 1, 1e-5);
    }
  }
}

/// An acceleration of -x / (1 + r^2).
struct CoredField final : ExternalField {
  [[nodiscard]] std::vector<Vec3> accelerations(std::span<const Vec3> positions,
                                                double /*time*/) const override {
    std::vector<Vec3> values;
    for (const Vec3& x : positions) values.push_back(-x / (1 + glm::dot(x, x)));
    return values;
  }
  [[nodiscard]] std::string name() const override { return "cored"; }
};

TEST(HostsOnCpu, AFreeHostActsAsAFixedOneAndConservesMomentum) {
  std::map<std::string, Host> all = host_of_each_profile();
  Scene scene{.units = UnitSystem::n_body};
  scene.external = std::make_shared<CoredField>();
  all["supplied"] = Hosts(scene, {}).all()[0];
  for (const auto& [name, host] : all) {
    SCOPED_TRACE(name);
    const HostResult when_fixed = evaluate_hosts(with_companion(host, false), Device::cpu);
    const HostResult when_free = evaluate_hosts(with_companion(host, true), Device::cpu);
    for (std::size_t i = 0; i < kProbeCount; ++i)
      ASSERT_LT(glm::distance(when_free.forces[i], when_fixed.forces[i]),
                1e-6 * glm::length(when_fixed.forces[i]));
    Vec3 total(0);
    for (std::size_t i = 0; i < when_free.bodies.size(); ++i)
      total += Vec3(when_free.bodies[i].w * when_free.forces[i]);
    EXPECT_GT(glm::length(when_free.forces[kProbeCount]), 0.01);
    EXPECT_LT(glm::length(total), 1e-6);
  }
}

// With slope 1 the incomplete gamma functions are elementary.
TEST(HostsOnCpu, ThePowerLawTableIsAccurateInEveryInterval) {
  const AnalyticField field({.kind = PotentialKind::power_law, .mass = 1, .radius = 1, .slope = 1});
  for (int i = 0; i < 8 * 40; ++i) {
    const double s = i / 8.0 + 1e-9, r = std::sqrt(s), enclosed = -std::expm1(-s);
    const glm::dvec4 value = field.at({r, 0, 0}, 0);
    EXPECT_NEAR(-value.x * s / enclosed, 1, 1e-14) << s;
    EXPECT_NEAR(-value.w / (enclosed / r + std::sqrt(kPi) * std::erfc(r)), 1, 1e-13) << s;
  }
}

}  // namespace
}  // namespace sombrero::test
