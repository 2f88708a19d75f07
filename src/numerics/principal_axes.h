#pragma once

#include <glm/mat3x3.hpp>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// The eigenvalues of a symmetric tensor in rising order, and its unit eigenvectors as columns.
struct PrincipalAxes {
  Vec3 values;
  glm::dmat3 axes;
};

PrincipalAxes principal_axes_of(const glm::dmat3& tensor);

}  // namespace sombrero
