#include "render/all_sky/shell_pyramid.h"

#include "compute/gl/timing.h"
#include "render/all_sky/shell_layout.glsl.h"

namespace sombrero::render {

ShellPyramid::ShellPyramid()
    : halve_({"render/screen.vert", "render/all_sky/smooth.frag"}, {{"STAGE", "HALVE"}}),
      refine_({"render/screen.vert", "render/all_sky/smooth.frag"}, {{"STAGE", "REFINE"}}) {}

void ShellPyramid::fill(const Vertices& vertices, Vertices::Pass pass, const gl::Program& deposit,
                        int columns, double needed, GLuint sampler) {
  constexpr int kFewestColumns = 8;
  const gl::PassProfile::Pass timed("shells");
  if (levels_.empty() || levels_[0].width() != columns) {
    levels_.clear();
    smoothed_.clear();
    for (int width = columns; width >= kFewestColumns; width /= 2) {
      for (std::vector<Target>* pyramid : {&levels_, &smoothed_})
        pyramid->emplace_back(width, kShells * width / 2, std::initializer_list<GLenum>{GL_RGBA32F})
            .repeat_along(GL_TEXTURE_WRAP_S);
    }
  }
  levels_[0].clear_and_draw_to();
  glBlendFunc(GL_ONE, GL_ONE);
  vertices.draw(deposit, pass);
  const std::size_t top = levels_.size() - 1;
  for (std::size_t level = 1; level <= top; ++level) {
    levels_[level - 1].bind_samplers(kLevelSampler);
    levels_[level].fill_by(halve_);
  }
  for (std::size_t level = top; level-- > 0;) {
    levels_[level].bind_samplers(kLevelSampler);
    (level + 1 == top ? levels_ : smoothed_)[level + 1].bind_samplers(kCoarserSampler);
    smoothed_[level].fill_by(refine_.set("needed", needed / std::exp2(2.0 * static_cast<double>(level))));
  }
  smoothed_[0].bind_samplers(sampler);
}

}  // namespace sombrero::render
