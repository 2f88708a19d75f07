#include "studio/tools/fly_camera.h"

namespace sombrero::studio {
namespace {

/// Lets `rate` approach `wanted` with this time constant, and returns its exact integral.
Vec3 glide(Vec3& rate, const Vec3& wanted, double lag, double seconds) {
  const Vec3 gap = rate - wanted;
  const double kept = std::exp(-seconds / lag);
  rate = wanted + gap * kept;
  if (wanted == Vec3(0) && glm::length(rate) < 0.003) rate = Vec3(0);
  return wanted * seconds + gap * (lag * (1 - kept));
}

}  // namespace

Vec3 direction_of(const Vec3& move, const render::Camera& camera, int dimensions) {
  const Vec3 sum = dimensions == 2
                       ? Vec3(move.x, move.z, 0)
                       : move.x * camera.right() + move.y * camera.up() - move.z * camera.towards_eye();
  return sum == Vec3(0) ? sum : glm::normalize(sum);
}

void FlyCamera::travel(Trip& trip, View& view, const render::Stage& stage, double seconds) {
  constexpr double kTripSeconds = 1.5;
  const double before = glm::smoothstep(0.0, 1.0, trip.done);
  trip.done += seconds / kTripSeconds;
  const double part = before < 1 ? (glm::smoothstep(0.0, 1.0, trip.done) - before) / (1 - before) : 1;
  const double radius = view.radius.value_or(stage.radius);
  view.radius = radius * std::pow(trip.radius / radius, part);
  // The distance shrinks faster than the picture does, so that the goal stays in it.
  view.offset = glm::mix(trip.offset, view.offset, (1 - part) * std::min(*view.radius / radius, 1.0));
}

void FlyCamera::fly(View& view, const render::Stage& stage, int dimensions, const Steering& steering,
                    double seconds) {
  constexpr double kLongestTick = 0.004;  // short enough that turning while moving draws the same curve
  if (trip_ && (trip_->done >= 1 || steering.move != Vec3(0))) trip_.reset();
  if (trip_) travel(*trip_, view, stage, seconds);
  const int ticks = static_cast<int>(std::ceil(seconds / kLongestTick));
  const Vec3 turn = dimensions == 2 ? Vec3(0, 0, steering.move.y) : Vec3(steering.turn, 0);
  for (int tick = 0; tick < ticks; ++tick) {
    const render::Camera camera(view, stage, dimensions);
    view.offset += kTopSpeed * camera.radius() *
                   glide(velocity_, direction_of(steering.move, camera, dimensions), 0.45, seconds / ticks);
    const Vec3 turned = glide(turning_, turn, 0.25, seconds / ticks);
    if (turned == Vec3(0)) continue;
    view.azimuth = std::remainder(view.azimuth - kTopTurning * turned.x, 360);
    view.elevation = std::clamp(view.elevation - kTopTurning * turned.y, -90.0, 90.0);
    if (turned.z != 0) view.radius = stage.limit(camera.radius() * std::exp(turned.z));
  }
}

}  // namespace sombrero::studio
