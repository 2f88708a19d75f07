#pragma once

#include "compute/array_ops.h"
#include "compute/gl/array_layout.glsl.h"
#include "compute/gl/context.h"

namespace sombrero::gl {
class TexelBuffer;
}

namespace sombrero::gpu {

/// The maximum length of an array on this device.
inline std::size_t max_records(const gl::DeviceInfo& device) { return device.max_texels; }

/// Opens a headless context if this thread has none. Throws InputError, naming the limit, when the device
/// cannot hold this many records.
std::unique_ptr<ArrayOps> make_arrays(std::size_t records);

/// The buffer that holds a GPU array.
const gl::TexelBuffer& texels_of(const Array& array);

/// Binds a GPU array to an image unit, such as kBodiesImage.
void bind_array(const Array& array, unsigned unit);

}  // namespace sombrero::gpu
