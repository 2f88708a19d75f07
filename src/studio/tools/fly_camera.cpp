#include "studio/tools/fly_camera.h"

namespace sombrero::studio {
namespace {

/// Relaxes `rate` exponentially towards `wanted` with the time constant `lag`, and returns its exact
/// integral.
Vec3 relax(Vec3& rate, const Vec3& wanted, double lag, double seconds) {
  const Vec3 gap = rate - wanted;
  const double kept = std::exp(-seconds / lag);
  rate = wanted + gap * kept;
  if (wanted == Vec3(0) && glm::length(rate) < 0.003) rate = Vec3(0);
  return wanted * seconds + gap * (lag * (1 - kept));
}

}  // namespace

Vec3 direction_of(const Vec3& move, const render::Camera& camera, int dimensions) {
  const Vec3 sum = dimensions == 2
                       ? move.x * camera.right() + move.z * camera.up()
                       : move.x * camera.right() + move.y * camera.up() - move.z * camera.towards_eye();
  return sum == Vec3(0) ? sum : glm::normalize(sum);
}

void FlyCamera::travel(Transition& transition, View& view, const render::Stage& stage, double seconds) {
  constexpr double kTransitionSeconds = 1.5;
  const double before = glm::smoothstep(0.0, 1.0, transition.done);
  transition.done += seconds / kTransitionSeconds;
  const double fraction =
      before < 1 ? (glm::smoothstep(0.0, 1.0, transition.done) - before) / (1 - before) : 1;
  const double radius = view.radius.value_or(stage.radius);
  view.radius = radius * std::pow(transition.radius / radius, fraction);
  // The offset shrinks faster than the view radius, so that the destination stays in the picture.
  view.offset =
      glm::mix(transition.offset, view.offset, (1 - fraction) * std::min(*view.radius / radius, 1.0));
}

void FlyCamera::fly(View& view, const render::Stage& stage, int dimensions, const Steering& steering,
                    double seconds) {
  constexpr double kMaxTick = 0.004;  // short enough that turning while moving draws the same curve
  if (view.from_sun != SunView::off) {
    // The Sun stays where it is, so the keys look around and zoom.
    transition_.reset();
    velocity_ = Vec3(0);
    const Vec3 wanted(steering.turn + glm::dvec2(steering.move), steering.move.z);
    const Vec3 moved = relax(turn_rate_, wanted, 0.25, seconds);
    if (moved == Vec3(0)) return;
    render::slide_sky(view, -kMaxTurnRate / view.zoom * glm::dvec2(moved));
    return render::magnify_sky(view, std::exp(moved.z));
  }
  if (transition_ && (transition_->done >= 1 || steering.move != Vec3(0))) transition_.reset();
  if (transition_) travel(*transition_, view, stage, seconds);
  const int ticks = static_cast<int>(std::ceil(seconds / kMaxTick));
  const Vec3 turn = dimensions == 2 ? Vec3(0, 0, steering.move.y) : Vec3(steering.turn, 0);
  for (int tick = 0; tick < ticks; ++tick) {
    const render::Camera camera(view, stage, dimensions);
    view.offset += kMaxSpeed * camera.radius() *
                   relax(velocity_, direction_of(steering.move, camera, dimensions), 0.45, seconds / ticks);
    const Vec3 turned = relax(turn_rate_, turn, 0.25, seconds / ticks);
    if (turned == Vec3(0)) continue;
    render::turn_camera(view, kMaxTurnRate * glm::dvec2(turned));
    if (turned.z != 0) view.radius = stage.limit(camera.radius() * std::exp(turned.z));
  }
}

}  // namespace sombrero::studio
