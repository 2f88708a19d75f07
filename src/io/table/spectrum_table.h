#pragma once

#include <vector>

#include "sombrero/core/vectors.h"
#include "sombrero/io/files.h"

namespace sombrero::io {

/// The first two columns of a text table, as CAMB and CLASS write them: rising wavenumbers, and powers above
/// 0. Throws InputError.
std::vector<glm::dvec2> read_spectrum(const Path& path);

}  // namespace sombrero::io
