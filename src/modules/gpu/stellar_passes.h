#pragma once

#include "modules/gpu/sph_passes.h"

namespace sombrero::gas::device {

/// Supernovae, star formation and ageing, in compute shaders, for those of them that the scene turns on.
class StellarPasses {
 public:
  /// The store is on the device, and has StarRecords.
  StellarPasses(const RunContext& context, const Store& state);

  /// `sph` has just ended the interval.
  void act(Store& state, const Interval& interval, const SphPasses& sph);
  /// As Module::portray().
  Array portray(const Store& state);

 private:
  /// The stars add up what they give to the gas, and the gas then takes it.
  struct Feedback {
    gl::Program give, take;
  };

  [[nodiscard]] gl::Program program(std::string_view file, const char* stage, std::string label) const;
  [[nodiscard]] Feedback feedback(std::string_view file, const char* give, const char* take) const;
  void run(Feedback& feedback, const Store& state, const Interval& interval, const SphPasses& sph) const;
  void make_writable(Store& state, const ArrayLayout& layout) const;

  const RunContext& context_;
  std::size_t capacity_, rows_;
  double mass_unit_;
  ArrayPool star_pool_;
  std::optional<Feedback> supernovae_, ageing_;
  std::optional<gl::Program> formation_;
  std::vector<gl::Program> portrait_stages_;  // none until they are needed
};

}  // namespace sombrero::gas::device
