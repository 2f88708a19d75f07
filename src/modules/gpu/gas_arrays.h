#pragma once

// The store's gas on a GPU, and its way to and from main memory.

#include "compute/gl/handles.h"
#include "modules/gpu/device_layout.glsl.h"
#include "modules/sph/gas_array.h"
#include "particles/store.h"
#include "physics/run_context.h"

namespace sombrero::gas::device {

/// Two planes of StarRecords. A store has it only while it is on a GPU, and only if stars form or age. Its
/// columns then stay as they were when it went there.
inline constexpr ArrayLayout kStarRecords{"", sizeof(StarRecord), {}};

/// An RGBA32UI array on the GPU.
struct WordArray final : DeviceArray {
  explicit WordArray(std::size_t count, const void* data = nullptr) : texels(GL_RGBA32UI, count, data) {}
  [[nodiscard]] unsigned gl_buffer() const override { return texels.buffer().name(); }
  gl::TexelBuffer texels;
};

inline const gl::TexelBuffer& words_of(const Store& state, const ArrayLayout& layout) {
  return static_cast<const WordArray&>(*state.entry(layout).array).texels;
}

/// The length of the gas array on the GPU, in slots.
inline std::size_t capacity_of(const Store& state) {
  return words_of(state, kGas).buffer().size() / sizeof(GasParticle);
}

/// Makes arrays of the same size as the store's.
ArrayPool pool_like(const Store& state, const ArrayLayout& layout);

/// The two floats whose sum is nearest to a time.
glm::vec2 split_time(double time);

/// Throws InputError if the device cannot hold so much gas.
void upload_gas(Store& state, bool has_star_records);

/// Brings the gas array back, and writes the fields that have changed to the columns. If the positions are in
/// main memory, their masses are made to agree with those.
void download_gas(Store& state, const RunContext& context);

}  // namespace sombrero::gas::device
