// The time of the measurements that search for neighbours, and of mock observations.

#include "analysis/measurements/measurement.h"
#include "benchmarks.h"
#include "sombrero/engine/loading.h"
#include "sombrero/models/generate.h"
#include "studio/mock_view.h"

namespace sombrero::benchmarks {
namespace {

Scene measured_preset(const std::string& name, std::int64_t particles) {
  Scene scene = open_source(name).scene;
  scene.particles = particles;
  scene.device = Device::cpu;
  return scene;
}

void time_measurement(std::string_view what, std::string_view name, const Scene& scene,
                      const Snapshot& snapshot) {
  Scorecard::note(fmt::format("`{}` of {}, seconds", name, what), fastest(3, [&] {
                    analysis::Observation now(scene, snapshot);
                    measure(*analysis::find_measurement(name), now);
                  }));
}

}  // namespace

bool measuring_speed() {
  const Scorecard card;
  Scene cluster = measured_preset("core-collapse", 100'000);
  cluster.galaxies[0].stars = {.masses = StellarMasses::equal, .binaries = 0.1};
  const Snapshot stars = generate(cluster);
  for (const char* name : {"binaries", "cluster", "elements"})
    time_measurement("100,000 stars", name, cluster, stars);

  const Scene merger = measured_preset("antennae-gas", kMillion);
  const Snapshot start = generate(merger);
  time_measurement("a million particles", "halos", merger, start);
  const render::Stage stage = render::stage_for(merger, start.particles, start.halos);
  Simulation simulation(merger, start);
  for (const auto& [images, side] :
       {std::pair("V", 1024), {"gas_cube", 256}, {"auto", 256}, {"auto", 1024}}) {
    const Telescope telescope{.images = images, .width = side, .height = side};
    Scorecard::note(fmt::format("Observing `{0}` of a million particles at {1}x{1}, seconds", images, side),
                    fastest(3, [&] {
                      studio::observe_view(simulation, merger.view, stage, telescope, [](auto, auto) {});
                    }));
  }
  return card.all_met();
}

}  // namespace sombrero::benchmarks
