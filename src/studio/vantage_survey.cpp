#include "studio/vantage_survey.h"

#include "engine/fitting.h"
#include "engine/simulation_access.h"
#include "numerics/quantile.h"

namespace sombrero::studio {
namespace {

/// Some of the particles, and all of the free hosts, which follow the particles in the arrays.
Snapshot sample_for_vantage(Simulation& simulation) {
  constexpr std::size_t kSampleSize = 3000;
  const Particles& all = *simulation.state().columns;
  const std::vector<std::size_t> chosen = spread_sample(simulation.size(), kSampleSize);
  Snapshot sample{.halos = simulation.halo_shapes(), .time = simulation.time()};
  std::vector<std::uint32_t> rows(chosen.begin(), chosen.end());
  for (std::size_t host = 0; host < sample.halos.size(); ++host) rows.push_back(simulation.size() + host);
  const std::shared_ptr<RecordSample> fetched =
      simulation.arrays().sample(simulation.state().positions(), rows);
  const std::span<const Record> records = fetched->fetch_all();
  const Frame& frame = simulation.frame();
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    sample.particles.add(0, frame.position_of(records[k]), Vec3(0), all.component[chosen[k]]);
    sample.particles.galaxy.back() = all.galaxy[chosen[k]];
  }
  for (std::size_t host = 0; host < sample.halos.size(); ++host)
    sample.halos[host].position = frame.position_of(records[chosen.size() + host]);
  return sample;
}

}  // namespace

render::Vantage survey_vantage(Simulation& simulation, const View& view) try {
  Scene scene = simulation.scene();
  scene.view = view;
  require_sky(scene, "view.from_sun");
  const Snapshot sample = sample_for_vantage(simulation);
  const SunFrame sun = sun_frame(scene, sample);
  std::vector<double> distances;
  for (std::size_t k = 0; k < sample.particles.size(); ++k) {
    const double distance = glm::distance(sample.particles.position[k], sun.position());
    if (distance > 0 && (view.show_halo || sample.particles.component[k] != Component::halo))
      distances.push_back(distance);
  }
  return {sun, distances.empty() ? view.sun.distance : quantile(distances, 0.2)};
} catch (const InputError& error) {
  return {.sun = SunFrame(), .fault = error.what()};
}

}  // namespace sombrero::studio
