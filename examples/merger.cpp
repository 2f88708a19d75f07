// A spiral swallows a companion a third of its mass. Writes merger-log.csv, and merger.hdf5 for the window.
// Arguments set scene keys: merger particles=1e5 orbit.pericentre=20

#include <sombrero/sombrero.h>

using namespace sombrero;

namespace {

/// In kpc and solar masses. The velocities are computed for equilibrium when the scene starts.
Galaxy spiral(double mass, double size, double inclination) {
  Galaxy galaxy;
  galaxy.inclination = inclination;
  galaxy.disc = {.mass = 0.2 * mass, .scale_length = size, .height = 0.15 * size};
  galaxy.bulge = {.mass = 0.05 * mass, .radius = 0.3 * size, .cutoff = 3 * size};
  galaxy.halo = {
      .profile = HaloProfile::hernquist, .mass = 0.75 * mass, .radius = 3 * size, .cutoff = 10 * size};
  return galaxy;
}

Vec3 bulge_centre(const Particles& particles, int galaxy) {
  Particles bulge;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.galaxy[i] == galaxy && particles.component[i] == Component::bulge)
      bulge.add(particles.mass[i], particles.position[i], particles.velocity[i]);
  }
  return totals_of(bulge).centre_of_mass;
}

}  // namespace

int main(int argc, char** argv) try {
  Scene scene{.particles = 10'000, .method = Method::tree, .dt = 1, .softening = 0.5};
  scene.galaxies = {spiral(3e11, 3, 20), spiral(1e11, 2, 60)};
  scene.orbit = {.pericentre = 8, .eccentricity = 0.7, .separation = 40};
  for (const std::string_view setting : std::span(argv, argc).subspan(1))
    assign(scene, setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1));

  Simulation simulation = start_simulation(scene);
  DiagnosticsLog log("merger-log.csv", simulation);
  const double first_energy = diagnose(simulation).energy();

  fmt::print("{:>10}{:>18}{:>20}\n", "time (Myr)", "separation (kpc)", "energy change (%)");
  for (int myr = 0; myr <= 1000; myr += 100) {
    simulation.run_until(myr, [&] {
      if (simulation.steps() % 20 == 0) log.add_row(simulation);
    });
    const Particles now = simulation.snapshot().particles;
    fmt::print("{:>10}{:>18.1f}{:>20.3f}\n", myr, glm::distance(bulge_centre(now, 0), bulge_centre(now, 1)),
               100 * (diagnose(simulation).energy() - first_energy) / std::abs(first_energy));
  }
  save_run("merger.hdf5", simulation, scene.view);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
