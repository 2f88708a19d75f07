#pragma once

#include <string_view>

#include "compute/array_ops.h"

namespace sombrero::cpu {

std::unique_ptr<ArrayOps> make_arrays(std::size_t records);

/// Write access to a host array. The caller must be its only owner.
inline std::span<Record> records_of(const Array& array) { return elements_of<Record>(array->host_bytes()); }

/// The SIMD instruction set that the kernels use on this processor, such as "AVX2".
std::string_view instruction_set();

}  // namespace sombrero::cpu
