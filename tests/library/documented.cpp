// Uses each name that the first release's manual gives for the library. It writes in the working folder.

#include <sombrero/sombrero.h>

#include <cstdio>

using namespace sombrero;

namespace {

void require(bool holds, const char* what) {
  if (!holds) throw Failure("not so: {}", what);
}

template <class Error, class Call>
bool throws(Call call) {
  try {
    call();
  } catch (const Error&) {
    return true;
  }
  return false;
}

/// Two masses of 4, one unit either side of the origin, with a period of 2 pi.
Simulation circular_pair() {
  Scene scene;
  scene.units = UnitSystem::n_body;
  scene.method = Method::direct;
  scene.device = Device::cpu;
  scene.softening = 0;
  scene.dt = 0.01;
  Particles particles;
  particles.add(4, {1, 0, 0}, {0, 1, 0});
  particles.add(4, {-1, 0, 0}, {0, -1, 0});
  return Simulation(scene, Snapshot{particles});
}

void use_scenes() {
  Source source = open_source("milky-way");
  assign(source.scene, "galaxy.disc.mass", "5e10");
  source.scene.particles = 500;
  const Galaxy& galaxy = source.scene.galaxies.at(0);
  require(galaxy.disc.mass == 5e10 && source.notes.empty(), "assign() sets a key");
  require(throws<InputError>([&] { assign(source.scene, "dt", "soon"); }), "bad input is an InputError");

  const Scene scene = io::parse_scene(io::scene_to_toml(source.scene), "a copy");
  const Snapshot start = generate(scene);
  require(start.particles.size() == 500 && start.halos.size() == 1 && start.time == 0,
          "generate() builds it");
  const GalaxyStructure structure(scene, start, 0);
  require(structure.half_mass_radius(Component::disc) > 1 && structure.bar_strength() < 0.3 &&
              structure.rotation_curves({8}).at(Component::halo).at(0) > 100,
          "it is a disc in a halo");
  require(start_simulation(scene).size() == start_simulation(source).size(), "both start");
}

void use_simulation() {
  Simulation simulation = circular_pair();
  require(glm::distance(simulation.forces()[0], glm::dvec4(-1, 0, 0, -2)) < 1e-5, "Newton's law holds");
  require(simulation.warnings().empty(), "nothing is amiss");
  DiagnosticsLog log("log.csv", simulation);
  simulation.step();
  simulation.run_until(kPi, [&] { log.add_row(simulation); });
  require(simulation.time() == kPi && simulation.steps() == 315, "it lands on the time");
  require(std::abs(simulation.snapshot().particles.position[0].x + 1) < 1e-3, "it goes half round");
  require(std::abs(diagnose(simulation).energy() + 4) < 1e-3, "it keeps its energy");

  Scene scene = simulation.scene();
  scene.method = Method::tree;
  simulation.reconfigure(scene);
  std::invoke(save_run, "run.hdf5", simulation, scene.view, 0);  // which an overload would break
  const Simulation resumed = start_simulation(open_source("run.hdf5"));
  require(resumed.time() == kPi && resumed.scene().method == Method::tree, "a saved run goes on");

  Progress progress;
  progress.cancel();
  require(throws<Cancelled>([&] { simulation.run_until(10, {}, progress); }), "it can be cancelled");
  static_assert(std::is_base_of_v<Failure, Diverged> && std::is_base_of_v<std::runtime_error, Failure>);
}

void use_comparisons() {
  Source source = open_source("plummer");
  source.scene.particles = 400;
  source.scene.method = Method::tree;
  const Particles particles = generate(source.scene).particles;
  const std::vector<Contender> contenders = {{Method::direct, Device::cpu}, {Method::blur, Device::cpu}};
  const std::vector<Measurement> results = compare_methods(source.scene, particles, contenders);
  require(results.at(0).error_p99 < 1e-4 && results.at(1).error_median < 0.01, "the methods agree");
  require(force_errors(source.scene, particles).at(0) < 0.05, "so does the tree");
  const std::vector<Vec3> points = {{1, 0, 0}};
  require(read_pyramid(source.scene, particles, points, 0).samples.at(0).field.x < 0, "the pyramid pulls in");
}

void use_integrators_and_fields() {
  using State = std::array<double, 2>;
  auto spring = first_order_system<2>([](const State& y) { return State{y[1], -y[0]}; }, 1);
  require(std::abs(integrate(Integrator::rk4, spring, State{1, 0}, 0.1)[0] - std::cos(0.1)) < 1e-8,
          "rk4 follows a spring");

  DensityField field({2, 32, 1, true});
  field.deposit({0.5, 0.5, 0}, 4);
  field.scale(0.5);
  const DensityField blurred = field.blurred(0.1);
  require(blurred.values().size() == 1024 && std::abs(blurred.total() - 2) < 1e-4, "a blur keeps the total");
  require(blurred.value_at({0.4, 0.5, 0}) > 0 && blurred.gradient_at({0.4, 0.5, 0}).x > 0, "it slopes up");
  io::save_png("dot.png", Image{1, 1, {255, 0, 0}});
  require(std::filesystem::exists("dot.png"), "a picture is saved");
}

}  // namespace

int main() try {
  use_scenes();
  use_simulation();
  use_comparisons();
  use_integrators_and_fields();
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
