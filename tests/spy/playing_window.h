#pragma once

#include "compute/gl/context.h"
#include "render/renderer.h"
#include "spy/gl_spy.h"
#include "studio/session.h"

namespace gl_spy {

/// Does the window's work for each frame, with plots, trails, a tracked particle and colouring by speed. The
/// checks are on, and the occasional copies for the timeline and for recovery are off. Returns the largest
/// counts of any frame after the trails have reached their full length. The bytes read are those of any frame
/// but the first, which takes the energy's baseline, so they include the first check of the forces.
inline Counts worst_frame_of(const sombrero::Scene& scene, int frames) {
  namespace render = sombrero::render;
  constexpr int kTrailSteps = 4;
  sombrero::gl::require_device();
  sombrero::Progress progress;
  sombrero::studio::Session session({"scene", scene}, progress);
  sombrero::studio::Controls controls{.view = scene.view, .measured_galaxy = 0, .timeline_bytes = 0};
  controls.rescue_share = 0;
  controls.view.colour = sombrero::Colouring::speed;
  controls.view.trails = kTrailSteps;
  session.set_controls(controls);
  const render::Rect area{{0, 0}, {320, 180}};
  session.pick(render::Lens(session.report().subject, controls.view, area), area.size() / 2.0F, 100);
  render::Renderer renderer;
  const render::Target screen(320, 180, {GL_RGBA8});

  Counts worst;
  sombrero::studio::Report report;
  for (int frame = -2 * kTrailSteps; frame < frames; ++frame) {
    take_counts();
    session.step(progress);
    session.observe(true, progress);
    report = session.report();
    renderer.draw(report.subject, controls.view, {screen.framebuffer(), screen.width(), screen.height()});
    const Counts used = take_counts();
    if (frame > -2 * kTrailSteps) worst.bytes_read = std::max(worst.bytes_read, used.bytes_read);
    if (frame < 0) continue;
    worst = {std::max(worst.dispatches, used.dispatches),
             std::max(worst.bytes_read, used.bytes_read),
             std::max(worst.allocations, used.allocations),
             std::max(worst.finishes, used.finishes),
             std::max(worst.waits, used.waits),
             std::max(worst.stalls, used.stalls)};
  }
  if (!report.tracked || !report.readings.contains("rotation_curve") || !report.subject.trails ||
      !report.subject.shading)
    throw sombrero::Failure("the frames did not show all that they were to");
  return worst;
}

}  // namespace gl_spy
