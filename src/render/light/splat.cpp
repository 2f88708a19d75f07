#include "render/light/splat.h"

#include "compute/gl/context.h"
#include "compute/gl/timing.h"

namespace sombrero::render {
namespace {

constexpr std::size_t kBytesPerPixel = kSumsPerPixel * sizeof(float);

std::size_t pixels_of(const Target& target) {
  return static_cast<std::size_t>(target.width()) * target.height();
}

}  // namespace

bool Splat::is_possible(const Vertices& vertices, const Target& target) {
  const gl::DeviceInfo& device = gl::require_device();
  return device.has_float_atomics &&
         std::max(vertices.largest_buffer(), pixels_of(target) * kBytesPerPixel) <= device.largest_block;
}

void Splat::draw(const Vertices& vertices, const Target& target) {
  if (sums_.size() != pixels_of(target) * kBytesPerPixel)
    sums_ = gl::Buffer(pixels_of(target) * kBytesPerPixel);
  sums_.clear();
  const auto luminous = static_cast<std::size_t>(vertices.count(Vertices::Pass::light));
  vertices.bind_storage(Vertices::Pass::light);
  sums_.bind(kPixelSumsBuffer);
  add_.set("width", target.width()).set("height", target.height());
  add_.set("by_velocity", static_cast<int>(vertices.has_velocities()));
  add_.label("light: splat").set("count", luminous).run_threads(luminous);
  const gl::PassProfile::Pass pass("light: store");
  target.copy_from(sums_);
}

}  // namespace sombrero::render
