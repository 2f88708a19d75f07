#include "analysis/energy_check.h"
#include "engine/present_hosts.h"
#include "physics/hosts/host_paths.h"
#include "scene/host.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/structure.h"
#include "sombrero/io/scene_file.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

constexpr std::string_view kMilkyWayAndLmc =
    "[[potential]]\nkind = 'mw2014'\nrecoil = true\nepoch = 0\n"
    "[[potential]]\nkind = 'hernquist'\nmass = 1.5e11\nradius = 17\nrecoil = true\nepoch = 0\n"
    "position = [-0.6, -41.3, -27.1]\nvelocity = [-64, -214, 207]\n";

template <class... Values>
Simulation start_with_hosts(fmt::format_string<Values...> text, Values&&... values) {
  return start_simulation(io::parse_scene(fmt::format(text, std::forward<Values>(values)...), ""));
}

std::vector<HostMotion> present_host_motions(Simulation& simulation) {
  return host_motions(simulation.scene(), present_free_hosts(simulation), simulation.time());
}

TEST(TriaxialHost, IsSqueezedAlongItsOwnAxesWhichTurnAboutItsPole) {
  const Scene scene = io::parse_scene(
      "units = 'n-body'\npotential = {kind = 'logarithmic', speed = 1, radius = 1, axis_ratio = 0.5, "
      "axis_ratio_y = 0.8, inclination = 90, node = 90, angle = 0, pattern_speed = 1}",
      "");
  const Hosts hosts(scene, {});
  const auto potential_at = [](double r) { return std::log1p(r * r) / 2; };
  // Its x axis starts along y, its pole is along x, and a quarter turn takes its x axis to z.
  EXPECT_NEAR(hosts.at({0, 2, 0}, 0).w, potential_at(2), 1e-12);
  EXPECT_NEAR(hosts.at({0, 0, 2}, 0).w, potential_at(2 / 0.8), 1e-12);
  EXPECT_NEAR(hosts.at({2, 0, 0}, 0).w, potential_at(2 / 0.5), 1e-12);
  EXPECT_NEAR(hosts.at({0, std::sqrt(2), std::sqrt(2)}, kPi / 4).w, potential_at(2), 1e-12);
  const Vec3 x(0.3, -0.7, 1.1);
  for (const Vec3& step : {Vec3(1e-5, 0, 0), Vec3(0, 1e-5, 0), Vec3(0, 0, 1e-5)})
    EXPECT_NEAR(hosts.at(x - step, 1).w - hosts.at(x + step, 1).w, 2 * glm::dot(Vec3(hosts.at(x, 1)), step),
                1e-13);
}

TEST(MovingHost, CarriesAnOrbitThroughItsCuspAsAtRest) {
  for (const std::string_view integrator : {"auto", "leapfrog", "hermite"}) {
    SCOPED_TRACE(integrator);
    const auto end_of_orbit = [&](double speed) {
      Simulation simulation = start_with_hosts(
          "units = 'n-body'\nintegrator = '{0}'\nstart_time = 5\n"
          "potential = {{kind = 'hernquist', mass = 1, radius = 1, velocity = [0, {1}, 0]}}\n"
          "body = {{mass = 0, position = [1, 0, 0], velocity = [0, {1}, 0.01]}}",
          integrator, speed);
      simulation.run_until(10);
      EXPECT_NEAR(present_host_motions(simulation)[0].position.y, 5 * speed, 1e-12);
      return simulation.snapshot().particles.position[0] - Vec3(0, 5 * speed, 0);
    };
    EXPECT_LT(glm::distance(end_of_orbit(2), end_of_orbit(0)), 3e-3);
  }
}

// The angular momentum is conserved, and slow growth keeps the orbit circular, so M r is constant.
TEST(GrowingHost, ShrinksACircularOrbitAdiabatically) {
  Simulation simulation = start_with_hosts(
      "units = 'n-body'\npotential = {{kind = 'point', mass = 2, growth_from = 0.5, growth_start = 3, "
      "growth_time = 60}}\n"
      "body = {{mass = 0, position = [1, 0, 0], velocity = [0, 1, 0]}}");
  simulation.run_until(3);
  EXPECT_NEAR(glm::length(simulation.snapshot().particles.position[0]), 1, 1e-3);
  simulation.run_until(65);
  EXPECT_NEAR(glm::length(simulation.snapshot().particles.position[0]), 0.5, 1e-3);
}

using ChangingHosts = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(ChangingHosts);

// One host moves and grows. The other recoils, and carries a bar that turns and grows.
TEST_P(ChangingHosts, DoTheWorkThatTheMeterFinds) {
  for (const std::string_view steps :
       {"stepping = 'fixed'\ndt = 0.02", "stepping = 'individual'\ndt = 0.1\nstep_accuracy = 1e-3"}) {
    SCOPED_TRACE(steps);
    Scene scene = io::parse_scene(
        fmt::format(
            "units = 'n-body'\nmethod = 'direct'\nintegrator = 'leapfrog'\nsoftening = 0.2\nfriction = "
            "false\ndevice = '{}'\n{}\n"
            "[[potential]]\nkind = 'plummer'\nmass = 2\nposition = [2, 0, 0]\nvelocity = [-1, 1, "
            "0]\ngrowth_time = 0.8\n"
            "[[potential]]\nkind = 'hernquist'\nmass = 3\nradius = 2\nvelocity = [0, 0, 0.5]\nrecoil = true\n"
            "[[potential]]\nkind = 'bar'\nmass = 1\nlength = 1\nradius = 0.2\npattern_speed = 2\ninclination "
            "= 30\n"
            "velocity = [0, 0, 0.5]\nrecoil = true\ninertia = 1\ngrowth_time = 0.5\n",
            name_of(GetParam()), steps),
        "");
    Simulation simulation = simulate(scene, plummer_ball(20, 3));
    ASSERT_EQ(simulation.halo_shapes().size(), 1);
    const double before = diagnose(simulation).energy();
    simulation.run_until(0.6);
    const double work = simulation.work();
    EXPECT_LT(work, -2);
    EXPECT_NEAR(diagnose(simulation).energy() - before, work, 2e-3 * std::abs(work));
    EXPECT_NEAR(measure_energies(simulation).total(), diagnose(simulation).energy(), 1e-4);
  }
}

using RecoilingHosts = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(RecoilingHosts);

TEST_P(RecoilingHosts, ConserveMomentumAndEnergyWithTheParticles) {
  Simulation simulation = start_with_hosts(
      "device = '{}'\nmethod = 'direct'\ndt = 2\nsoftening = 1\n{}"
      "[[body]]\nmass = 5e10\nposition = [30, 0, 0]\nvelocity = [0, 150, 50]\n",
      name_of(GetParam()), kMilkyWayAndLmc);
  const Diagnostics start = diagnose(simulation);
  simulation.run_until(60);
  const Diagnostics end = diagnose(simulation);
  EXPECT_GT(glm::length(present_host_motions(simulation)[0].velocity), 5);
  EXPECT_LT(glm::distance(end.momentum, start.momentum), 1e-5 * glm::length(start.momentum));
  EXPECT_LT(end.work, -0.01 * start.kinetic);  // friction on the LMC
  EXPECT_NEAR(end.energy() - end.work, start.energy(), 1e-4 * start.kinetic);
}

// The host is the heavier body, and its own steps must resolve the pericentre too.
TEST(RecoilingHost, AndABodyFollowKeplersEllipse) {
  Simulation simulation = start_with_hosts(
      "units = 'n-body'\npotential = {{kind = 'point', mass = 3, recoil = true, velocity = [0, -0.2, 0]}}\n"
      "body = {{mass = 1, position = [1, 0, 0], velocity = [0, 0.6, 0]}}");
  const double axis = 1 / (2 - square(0.8) / 4);
  simulation.run_until(2 * kPi * std::sqrt(std::pow(axis, 3) / 4));
  EXPECT_LT(glm::distance(simulation.snapshot().particles.position[0], {1, 0, 0}), 2e-3);
  EXPECT_LT(glm::length(present_host_motions(simulation)[0].position), 2e-3);
}

TEST(RecoilingHost, OfUnboundedMassHasTheInertiaM200) {
  const Simulation simulation = start_with_hosts(
      "potential = {{kind = 'nfw', mass = 5e11, radius = 20, recoil = true}}\nbody.position = [8, 0, 0]");
  const double mass = simulation.halo_shapes().at(0).mass;
  const double c = std::cbrt(simulation.scene().gravity() * mass / (100 * square(0.07))) / 20;
  EXPECT_NEAR(5e11 * (std::log1p(c) - c / (1 + c)) / mass, 1, 1e-9);
}

TEST(RecoilingHost, KeepsItsMotionThroughAnEditUnlessThatIsEdited) {
  Simulation simulation = start_with_hosts("{}[[body]]\nmass = 0\nposition = [30, 0, 0]\n", kMilkyWayAndLmc);
  simulation.run_until(50);
  const std::vector<HostMotion> before = present_host_motions(simulation);
  Scene scene = simulation.scene();
  assign(scene, "potential.2.mass", "1e11");
  simulation.reconfigure(scene);
  EXPECT_LT(glm::distance(present_host_motions(simulation)[1].position, before[1].position), 1e-9);
  EXPECT_EQ(simulation.halo_shapes()[1].mass, 1e11);
  assign(scene, "potential.2.position", "100,0,0");
  simulation.reconfigure(scene);
  EXPECT_LT(glm::distance(present_host_motions(simulation)[0].velocity, before[0].velocity), 1e-9);
  EXPECT_LT(glm::distance(present_host_motions(simulation)[1].position, {100, 0, 0}), 1e-9);
}

TEST(RecoilingHost, RewoundFromItsEpochArrivesThereWithItsGalaxy) {
  Simulation simulation = start_with_hosts(
      "start_time = -500\nparticles = 10\n{}[[galaxy]]\ntracers = {{share = 1, inner_radius = 7.9, "
      "outer_radius = 8.1}}\n",
      kMilkyWayAndLmc);
  EXPECT_EQ(simulation.time(), -500);
  EXPECT_GT(glm::length(present_host_motions(simulation)[0].position), 10);
  simulation.run_until(0);
  const std::vector<HostMotion> today = present_host_motions(simulation);
  EXPECT_LT(glm::length(today[0].position), 0.02);
  EXPECT_LT(glm::distance(today[1].position, {-0.6, -41.3, -27.1}), 0.1);
  for (const Vec3& star : simulation.snapshot().particles.position) EXPECT_NEAR(glm::length(star), 8, 0.5);
}

TEST(HostPaths, OfTwoPointsAreKeplersCircleInEitherDirection) {
  Source source{.scene = io::parse_scene("units = 'n-body'\nbody.mass = 0\nbody.position = [9, 0, 0]\n"
                                         "[[potential]]\nkind = 'point'\nmass = 2\nrecoil = true\nposition = "
                                         "[0.5, 0, 0]\nvelocity = [0, 1, 0]\n"
                                         "[[potential]]\nkind = 'point'\nmass = 2\nrecoil = true\nposition = "
                                         "[-0.5, 0, 0]\nvelocity = [0, -1, 0]\n",
                                         "")};
  const Snapshot start = start_of(source);
  for (const double end : {7.0, -7.0}) {
    const HostPaths paths = host_paths_of(source.scene, start.halos, 0, end);
    for (const double time : {0.0, 0.123 * end, 0.77 * end, end}) {
      const Vec3 outward(std::cos(2 * time), std::sin(2 * time), 0);
      EXPECT_LT(glm::distance(paths.at(0, time).position, outward / 2.0), 1e-7);
      EXPECT_LT(glm::distance(paths.at(1, time).velocity, {outward.y, -outward.x, 0}), 1e-7);
    }
  }
}

// In an isothermal sphere, a circular orbit has r dr/dt = -0.428 ln(Lambda) G m / v (Binney and Tremaine
// 2008, section 8.1.1). The host's own velocity must make no difference.
TEST(FrictionOnALiveSatellite, SinksItAsAWholeAtChandrasekharsRate) {
  for (const std::string_view host : {"", ", recoil = true, inertia = 1e6"}) {
    SCOPED_TRACE(host);
    Simulation simulation = start_with_hosts(
        "units = 'n-body'\nparticles = 80\nmethod = 'direct'\nsoftening = 0.1\ndt = 0.02\ncoulomb_logarithm "
        "= 3\n"
        "potential = {{kind = 'logarithmic', speed = 1, radius = 0.01, velocity = [0, 0, 2]{}}}\n"
        "[[galaxy]]\nposition = [4, 0, 0]\nvelocity = [0, 1, 2]\n"
        "bulge = {{profile = 'plummer', mass = 0.08, radius = 0.1, cutoff = 0.3}}\n",
        host);
    simulation.run_until(30);
    const Snapshot end = simulation.snapshot();
    const GalaxyStructure satellite(simulation.scene(), end, 0);
    const double r = glm::distance(satellite.centre(), present_host_motions(simulation)[0].position);
    EXPECT_NEAR((16 - r * r) / (2 * 0.428 * 3 * 0.08 * 30), 1, 0.15);
    EXPECT_LT(satellite.visible_radius(), 0.25);
  }
}

TEST(FrictionOnALiveSatellite, SparesAHostsOwnGalaxyAndALightCluster) {
  for (const std::string_view galaxy :
       {"bulge = {mass = 1e10, radius = 1}",
        "position = [15, 0, 0]\nbulge = {mass = 2e4, radius = 0.02, cutoff = 0.1}"}) {
    const Simulation simulation =
        start_with_hosts("particles = 100\npotential.kind = 'mw2014'\n[[galaxy]]\n{}", galaxy);
    EXPECT_FALSE(does_work(simulation)) << galaxy;
  }
}

TEST(MovingHost, BadSettingsAreRefusedByName) {
  for (const auto& refusal : std::initializer_list<std::pair<std::string_view, std::string>>{
           {"units = 'n-body'\npotential = {kind = 'nfw', mass = 1, recoil = true}", "potential.1.inertia"},
           {"potential = {kind = 'point', mass = 1, recoil = true, growth_time = 1}", "potential.1.inertia"},
           {"potential = {kind = 'point', mass = 1, growth_from = 0.5}", "potential.1.growth_time"},
           {"potential = {kind = 'point', mass = 1, inclination = 5}",
            "potential.1.inclination means nothing"},
           {"potential = {kind = 'mw2014', axis_ratio_y = 0.9}", "potential.1.axis_ratio_y means nothing"},
           {"potential = {kind = 'mw2014', recoil = true}\nintegrator = 'hermite'", "recoil"},
           {"potential = {kind = 'mw2014', recoil = true}\nG = 0", "potential.1.recoil"},
           {"potential = {kind = 'mw2014', inclination = 5}\ndimensions = 2", "potential.1.inclination"},
           {"potential.kind = 'multipole'", "potential.1.path"},
           {"potential = [{kind = 'mw2014', recoil = true}, {kind = 'mw2014', recoil = true, epoch = 3}]",
            "one epoch"}}) {
    EXPECT_THAT([&] { start_with_hosts("body.position = [1, 0, 0]\n{}", refusal.first); },
                throws_input_error(refusal.second))
        << refusal.first;
  }
}

}  // namespace
}  // namespace sombrero::test
