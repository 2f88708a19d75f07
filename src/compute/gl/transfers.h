#pragma once

// Copies data from the device to host memory, with no allocation once a run is under way.

#include "compute/gl/array_layout.glsl.h"
#include "compute/gl/program.h"
#include "particles/device_array.h"

namespace sombrero::gpu {

class Transfers {
 public:
  /// Starts to copy the first `bytes` of a buffer. The staging buffer is reused after the result is released.
  std::shared_ptr<gl::ReadBack> start(const gl::Buffer& source, std::size_t bytes);
  /// Copies a whole array, and waits for it.
  void read(const gl::Buffer& source, std::span<Record> records);
  /// Starts to copy the listed records of the array bound at kBodiesImage.
  std::shared_ptr<RecordSample> sample(std::span<const std::uint32_t> indices);

 private:
  std::vector<std::shared_ptr<gl::ReadBack>> copies_;
  gl::Buffer indices_, picked_;
  std::optional<gl::Program> pick_;
};

}  // namespace sombrero::gpu
