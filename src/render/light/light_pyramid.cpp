#include "render/light/light_pyramid.h"

#include "compute/gl/timing.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/progress.h"

namespace sombrero::render {
namespace {

constexpr int kMinPointsForSplat = 10'000;  // with fewer points, both methods take negligible time
constexpr int kMinRows = 5;                 // of the top level
constexpr int kCoarseRows = 24;             // levels up to this height can afford a wide, round filter

}  // namespace

LightPyramid::LightPyramid(Accumulation accumulation)
    : points_({"render/light.vert", "render/light.frag"}),
      downsample_({"render/screen.vert", "render/downsample.frag"}),
      refine_({"render/screen.vert", "render/refine.frag"}, {{"FILTER", "FOUR_TAPS"}}),
      refine_coarse_({"render/screen.vert", "render/refine.frag"}, {{"FILTER", "ROUND"}}),
      accumulation_(accumulation) {}

void LightPyramid::prepare(const Vertices& vertices, glm::ivec2 size) {
  if (levels_.empty() || levels_[0].size() != size) {
    levels_.clear();
    smoothed_.clear();
    for (; levels_.size() < 2 || size.y >= kMinRows; size = (size + 1) / 2) {
      // float32, because a float16 sum stops growing after 2,048 equal contributions.
      const auto level = [&] { return Target(size.x, size.y, {GL_RGBA32F, GL_RGBA32F, GL_RGBA32F}); };
      smoothed_.push_back(levels_.empty() ? Target() : level());
      levels_.push_back(level());
    }
  }
  const bool may_splat =
      accumulation_ == Accumulation::splat ||
      (accumulation_ == Accumulation::fastest && vertices.count(Vertices::Pass::light) >= kMinPointsForSplat);
  if (!may_splat || !Splat::is_possible(vertices, levels_[0])) {
    splat_.reset();
  } else if (!splat_) {
    try {
      splat_.emplace();
    } catch (const GpuFailure&) {
      accumulation_ =
          Accumulation::points;  // the driver rejected the shader, and points give the same picture
    }
  }
}

std::vector<gl::Program*> LightPyramid::accumulation_programs() {
  if (splat_) return {&points_, &splat_->program()};
  return {&points_};
}

void LightPyramid::add_by(bool splat, const Vertices& vertices) {
  if (splat && splat_) return splat_->draw(vertices, levels_[0]);
  const gl::PassProfile::Pass pass("light: points");
  levels_[0].clear_and_draw_to();
  vertices.draw(points_, Vertices::Pass::light);
}

bool LightPyramid::prefers_splat(const Vertices& vertices) {
  const int count = vertices.count(Vertices::Pass::light);
  if (!splat_ || accumulation_ != Accumulation::fastest) return splat_.has_value();
  if (count > 2 * timed_count_ || 2 * count < timed_count_) {
    const auto seconds_for = [&](bool splat) {
      add_by(splat, vertices);  // the first time compiles and allocates
      pulse_.wait();
      const Stopwatch watch;
      add_by(splat, vertices);
      pulse_.wait();
      return watch.seconds();
    };
    splat_is_faster_ = seconds_for(true) < seconds_for(false);
    timed_count_ = count;
  }
  return splat_is_faster_;
}

void LightPyramid::add(const Vertices& vertices) { add_by(prefers_splat(vertices), vertices); }

void LightPyramid::smooth(const View& view, gl::Program& finest) {
  const int top = static_cast<int>(levels_.size()) - 1;
  for (int level = 1; level <= top; ++level) {
    const gl::PassProfile::Pass pass("halve");
    levels_[level - 1].bind_samplers(kSmoothSampler);
    levels_[level].fill_by(downsample_);
  }
  for (int level = top - 1; level >= 0; --level) {
    const int rows = levels_[level].height();
    levels_[level].bind_samplers(kSmoothSampler);
    (level + 1 == top ? levels_ : smoothed_)[level + 1].bind_samplers(kCoarseSmoothSampler);
    gl::Program& program = level == 0 ? finest : (rows <= kCoarseRows ? refine_coarse_ : refine_);
    program.set("level_area", std::exp2(2.0 * level))
        .set("bloom", view.bloom)
        .set("smoothing", view.smoothing);
    program.set("rows", static_cast<double>(rows));
    if (level == 0) return;
    const gl::PassProfile::Pass pass("smooth");
    smoothed_[level].fill_by(program);
  }
}

}  // namespace sombrero::render
