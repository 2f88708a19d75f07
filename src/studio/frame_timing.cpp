#include "studio/frame_timing.h"

#include "compute/gl/context.h"
#include "compute/gl/pulse.h"
#include "compute/gl/timing.h"
#include "render/renderer.h"
#include "studio/observer.h"

namespace sombrero::studio {
namespace {

/// The first run is a warm-up that compiles shaders and sizes buffers. The second run estimates how many more
/// fit the time budget.
WorkTime time_work(const std::function<void()>& work, const std::function<void()>& wait, double budget) {
  const auto seconds_each = [&](int runs) {
    const Stopwatch watch;
    for (int run = 0; run < runs; ++run) work();
    wait();
    return watch.seconds() / runs;
  };
  seconds_each(1);
  WorkTime time{seconds_each(1)};
  const int runs = static_cast<int>(std::min(budget / 4 / time.seconds, 100.0));
  for (int round = 0; round < 3 && runs > 0; ++round)
    time.seconds = std::min(time.seconds, seconds_each(runs));

  const int profiled = std::clamp(runs, 1, 10);
  const gl::PassProfile profile;
  seconds_each(profiled);
  for (const gl::PassProfile::Row& row : profile.rows())
    time.passes.push_back({row.label, static_cast<double>(row.runs) / profiled, row.seconds / profiled});
  time.particle_passes = static_cast<double>(profile.visits()) / profiled;
  return time;
}

}  // namespace

WorkTime time_steps(Simulation& simulation, double budget) {
  gl::require_device();
  simulation.set_rescue_share(0);
  const std::int64_t first_step = simulation.steps(), first_count = simulation.step_counts().particle_steps;
  WorkTime time = time_work([&] { simulation.step(); }, [&] { simulation.finish(); }, budget);
  time.particle_steps = static_cast<double>(simulation.step_counts().particle_steps - first_count) /
                        static_cast<double>(simulation.steps() - first_step);
  time.particle_passes /= static_cast<double>(simulation.size());
  return time;
}

WorkTime time_drawing(Simulation& simulation, const render::Stage& stage, const PictureSize& size,
                      double budget, bool stepping) {
  gl::require_device();
  simulation.set_rescue_share(0);
  render::Renderer renderer;
  Observer observer(stage);
  const View& view = simulation.scene().view;
  gl::Pulse pulse;
  const render::Target screen(size.pixels.x, size.pixels.y, {GL_RGBA8});
  const auto frame = [&] {
    if (stepping) {
      simulation.step();
      simulation.finish();
      observer.follow(simulation, view);
    }
    observer.refresh(simulation, view, 1);
    renderer.draw(observer.subject(simulation), view,
                  {screen.framebuffer(), screen.width(), screen.height(), size.coarseness});
  };
  return time_work(
      frame, [&] { pulse.wait(); }, budget);
}

}  // namespace sombrero::studio
