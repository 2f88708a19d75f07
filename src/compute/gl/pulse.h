#pragma once

#include "compute/gl/context.h"
#include "compute/gl/program.h"
#include "sombrero/core/errors.h"

namespace sombrero::gl {

/// A lost device may silently drop its work and return zeros. So every result that is read back to confirm
/// that work ran carries a serial number, written by a shader.
inline void require_serial(std::uint32_t found, std::uint32_t given) {
  if (found != given) throw GpuFailure("the GPU has stopped running the work that it is given");
}

/// Checks that the device is still running shaders. Without compute shaders it only waits on a fence.
class Pulse {
 public:
  Pulse() {
    if (require_device().is_usable)
      program_.emplace(std::initializer_list<std::string_view>{"compute/pulse.comp"}).label("wait");
  }

  /// Blocks until all submitted work is done. Throws GpuFailure.
  void wait() {
    if (!program_) return Fence().wait();
    answer_.bind(kAnswerBuffer);
    program_->set("serial", std::size_t{++serial_}).run_groups(1);
    copy_.start(answer_, sizeof(serial_));
    require_serial(copy_.get<std::uint32_t>(), serial_);
  }

 private:
  std::uint32_t serial_ = 0;
  std::optional<Program> program_;
  Buffer answer_{sizeof(serial_), &serial_};
  ReadBack copy_{sizeof(serial_)};
};

}  // namespace sombrero::gl
