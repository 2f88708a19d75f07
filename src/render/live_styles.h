#pragma once

#include "compute/gl/shader_setup.h"
#include "render/appearance.h"

namespace sombrero::render {

/// The styles of a subject with a portrait, made on the GPU, where its gas and its new stars are.
class LiveStyles {
 public:
  explicit LiveStyles(std::size_t count);

  [[nodiscard]] std::size_t size() const { return count_; }
  void set_appearance(const Appearance& appearance, const AppearanceInputs& inputs);
  /// It does nothing if neither the subject nor the appearance has changed.
  void update(const Subject& subject);

  [[nodiscard]] const gl::Buffer& styles() const { return styles_.buffer(); }
  /// Each particle's position on the colour scale, or null if the subject's shading is up to date itself.
  [[nodiscard]] const gl::Buffer* shades() const { return shading_ ? &shades_.buffer() : nullptr; }

 private:
  std::size_t count_;
  gl::TexelBuffer host_styles_, styles_, shades_;
  gpu::PartialSums parts_;
  gl::Program sum_, style_;
  bool shades_by_portrait_ = false;
  std::weak_ptr<DeviceArray> portrait_;     // that the styles were made from
  std::shared_ptr<const Shading> shading_;  // that `shades_` was filled from
};

}  // namespace sombrero::render
