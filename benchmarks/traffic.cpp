// Counts the host's requests to the GPU, which works on any driver.

#include "benchmarks.h"
#include "sombrero/engine/loading.h"
#include "sombrero/io/scene_file.h"
#include "spy/playing_window.h"
#include "studio/frame_timing.h"

namespace sombrero::benchmarks {

namespace {

Scene million_on_gpu(const std::string& preset) {
  Scene scene = io::find_preset(preset).value();
  scene.particles = kMillion;
  scene.device = Device::gpu;
  return scene;
}

void score_frame(Scorecard& card, const std::string& preset) {
  const gl_spy::Counts frame = gl_spy::worst_frame_of(million_on_gpu(preset), 12);
  card.at_most(fmt::format("A frame of the window playing {}, 1M particles: KB read back", preset),
               static_cast<double>(frame.bytes_read) / 1000, 100);
  card.at_most("The same: calls of glFinish", static_cast<double>(frame.finishes), 0);
  card.at_most("The same: buffers allocated", static_cast<double>(frame.allocations), 0);
}

void score_gas_with_individual_steps(Scorecard& card) {
  constexpr int kStepsToSettle = 3;
  {
    Simulation gas = start_simulation(million_on_gpu("spiral-gas"));
    gas.set_rescue_share(0);
    for (int step = 0; step < kStepsToSettle; ++step) gas.step();
    gl_spy::take_counts();
    gas.step();
    const gl_spy::Counts step = gl_spy::take_counts();
    card.at_most("A step of spiral-gas with individual steps, 1M particles: waits for its own work",
                 static_cast<double>(step.waits + step.finishes), 0);
    Scorecard::note("The same: waits that leave the device idle", static_cast<double>(step.stalls));
    card.at_most("The same: buffers allocated", static_cast<double>(step.allocations), 0);
    Scorecard::note("The same: dispatches", static_cast<double>(step.dispatches));
  }
  score_frame(card, "spiral-gas");
}

}  // namespace

bool gpu_traffic() {
  Scorecard card;
  score_frame(card, "sombrero-3d");

  Simulation blur = simulation_of(plummer_sample(kMillion), Method::blur, Device::gpu);
  const studio::WorkTime time = studio::time_steps(blur, 0);
  gl_spy::take_counts();
  blur.step();
  const gl_spy::Counts step = gl_spy::take_counts();
  // The target is half of the 17 passes that counting level by level takes: ten counts, then scatter,
  // deposit, interpolate, kick, drift, kick and check.
  card.at_most("A step of blur, 1M particles: passes over them", time.particle_passes, 17.0 / 2);
  card.at_most("The same: calls of glFinish", static_cast<double>(step.finishes), 0);
  card.at_most("The same: buffers allocated", static_cast<double>(step.allocations), 0);
  Scorecard::note("The same: dispatches", static_cast<double>(step.dispatches));
  score_gas_with_individual_steps(card);
  return card.all_met();
}

}  // namespace sombrero::benchmarks
