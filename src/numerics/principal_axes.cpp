#include "numerics/principal_axes.h"

#include <Eigen/Eigenvalues>
#include <glm/gtc/type_ptr.hpp>

namespace sombrero {

PrincipalAxes principal_axes_of(const glm::dmat3& tensor) {
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect(Eigen::Map<const Eigen::Matrix3d>(glm::value_ptr(tensor)));
  return {glm::make_vec3(solver.eigenvalues().data()), glm::make_mat3(solver.eigenvectors().data())};
}

}  // namespace sombrero
