// Counts the host's requests to the GPU, which works on any driver.

#include "benchmarks.h"
#include "sombrero/io/scene_file.h"
#include "spy/playing_window.h"
#include "studio/frame_timing.h"

namespace sombrero::benchmarks {

bool gpu_traffic() {
  Scene scene = io::find_preset("sombrero-3d").value();
  scene.particles = kMillion;
  scene.device = Device::gpu;
  const gl_spy::Counts frame = gl_spy::worst_frame_of(scene, 12);
  Scorecard card;
  card.at_most("A frame of the playing window, 1M particles: KB read back",
               static_cast<double>(frame.bytes_read) / 1000, 100);
  card.at_most("The same: calls of glFinish", static_cast<double>(frame.finishes), 0);
  card.at_most("The same: buffers allocated", static_cast<double>(frame.allocations), 0);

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
  return card.all_met();
}

}  // namespace sombrero::benchmarks
