#pragma once

#include "numerics/force_setup.h"
#include "particles/device_array.h"
#include "sombrero/core/progress.h"

namespace sombrero::gpu {

/// Direct summation on a GPU for a sample of the bodies, at a cost proportional to its size.
class SampledSum {
 public:
  virtual ~SampledSum() = default;
  /// Sets the listed rows of `forces`, and leaves the others unspecified. It does not wait for the device.
  virtual void solve(const Array& bodies, std::span<const std::uint32_t> rows, const Array& forces,
                     Progress& progress) = 0;
};

std::unique_ptr<SampledSum> make_sampled_sum(const ForceSetup& setup);

}  // namespace sombrero::gpu
