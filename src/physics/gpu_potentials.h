#pragma once

#include "compute/gl/shader_setup.h"
#include "sombrero/core/device_array.h"
#include "sombrero/core/rigid_halo.h"

namespace sombrero::gpu {

/// The uniform field, the rigid halos and the analytic potentials. Bodies are bound at kBodiesImage and
/// forces at kForcesImage.
class ExternalForces {
 public:
  /// `softenings` are those of the particles and then the halos.
  ExternalForces(const ForceSetup& setup, const Externals& externals, std::span<const float> softenings,
                 double least_core);

  void add(double time);
  /// With the velocities at kVelocitiesImage. Waits for the answer.
  EnergySums sum_energies(double time);

 private:
  gl::Program stage(std::string_view file, const char* name, std::string label) const;
  void bind(double time);

  ForceSetup setup_;
  Vec3 field_;
  std::size_t halo_count_;
  PartialSums parts_;
  gl::Buffer halos_;
  std::vector<AnalyticPotential> analytic_;
  double least_core_;
  gl::Buffer formulas_, softenings_;
  gl::ReadBack total_{sizeof(Sum)};
  std::vector<gl::Program> pulling_, summing_;  // two stages each, or none until they are needed
};

}  // namespace sombrero::gpu
