#pragma once

#include <vector>

#include "sombrero/core/vectors.h"
#include "sombrero/io/files.h"

namespace sombrero::io {

struct SpectrumTable {
  std::vector<glm::dvec2> rows;  // increasing wavenumbers in h/Mpc, and powers in (Mpc/h)^3
  double redshift = 0;
};

/// Reads the first two columns of a text table: the wavenumber and the power as CAMB and CLASS write them, or
/// their logarithms as N-GenIC takes them. `hubble` converts a table that is in Mpc without h. Throws
/// InputError.
SpectrumTable read_spectrum(const Path& path, double hubble);

}  // namespace sombrero::io
