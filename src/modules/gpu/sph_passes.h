#pragma once

#include "compute/gl/shader_setup.h"
#include "modules/gpu/gas_arrays.h"
#include "physics/gpu_module.h"
#include "spatial/gpu_curve_sort.h"

namespace sombrero::gas::device {

/// Smoothed-particle hydrodynamics and cooling, in compute shaders. Only sum_energies() waits for the device.
class SphPasses {
 public:
  /// The store is on the device.
  SphPasses(const RunContext& context, const Store& state);

  /// These follow the hooks of gpu::ForceModule. The first replaces the store's gas array by a sorted one.
  void begin(Store& state, const gpu::ParticleSteps& steps);
  void evaluate(const gpu::ParticleSteps& steps);
  void end(Store& state, const Interval& interval);

  /// Binds the gas array and its tree, which stays valid from the end of an interval until the next begins.
  void bind(const Store& state) const;
  /// The image of the WordPlanes and the DepositPlanes.
  [[nodiscard]] const gl::TexelBuffer& words() const { return words_; }
  /// The sums of the mass times the thermal energy, and times the viscous virial.
  glm::dvec2 sum_energies(const Store& state);

 private:
  [[nodiscard]] gl::Program program(std::string_view file, std::string label, gl::Macros macros = {}) const;
  void bind_work() const;
  void run_queue(const gl::Program& program, int queue) const;
  void run_slices(gl::Program& program) const;
  void refit();
  void sum(const gl::Program& parts);

  const RunContext& context_;
  std::size_t capacity_;
  std::vector<std::size_t> level_sizes_;  // of the tree, from the leaves up
  std::size_t slice_leaves_;
  ArrayPool gas_pool_;
  const gl::TexelBuffer* gas_ = nullptr;  // in the store, during an interval
  gl::TexelBuffer paths_, results_, words_;
  gl::Buffer boxes_, work_, totals_;
  gpu::PartialSums parts_;
  gl::ReadBack totals_copy_{sizeof(GasTotals)};
  gpu::CurveSort sort_;
  bool has_tree_ = false;
  std::uint32_t serial_ = 0;

  gl::Program points_, clear_, gather_, rescale_, refit_leaves_, refit_parents_, reset_, activate_;
  gl::Program density_, wide_density_, forces_, wide_forces_, kick_;
  gl::Program sum_impulses_, sum_energies_, total_, balance_;
};

}  // namespace sombrero::gas::device
