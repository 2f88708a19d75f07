#include "compute/gl/shader_setup.h"
#include "gravity/blur/gpu/pass_layout.glsl.h"
#include "gravity/blur/softening_passes.h"
#include "gravity/solver_factories.h"

namespace sombrero::gpu {
namespace {

/// Saves the caller's binding of an image unit, so that it can be restored.
class BoundImage {
 public:
  explicit BoundImage(GLuint unit) : unit_(unit) { glGetIntegeri_v(GL_IMAGE_BINDING_NAME, unit, &texture_); }
  void bind() const { glBindImageTexture(unit_, texture_, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA32F); }

 private:
  GLuint unit_;
  GLint texture_ = 0;
};

class BlurInPasses final : public Solver {
 public:
  explicit BlurInPasses(const ForceSetup& setup)
      : count_(setup.count),
        bodies_(GL_RGBA32F, count_),
        pass_forces_(GL_RGBA32F, count_),
        clear_(make_stage(kShader, setup, "CLEAR", "softenings")),
        gather_(make_stage(kShader, setup, "GATHER", "softenings")),
        scatter_(make_stage(kShader, setup, "SCATTER", "softenings")) {
    for (SofteningPass& plan : softening_passes(setup)) {
      std::unique_ptr<Solver> solver = make_blur(plan.setup);
      gl::TexelBuffer rows(GL_R32UI, plan.rows.size(), plan.rows.data());
      plan.rows = {};
      passes_.push_back({std::move(plan), std::move(solver), std::move(rows)});
    }
  }

  void solve(Progress& progress) override {
    const BoundImage all_bodies(kBodiesImage);
    const BoundImage all_forces(kForcesImage);
    clear_.set("count", count_).run_threads(count_);
    for (const Pass& pass : passes_) {
      const SofteningPass& plan = pass.plan;
      pass.rows.bind(kPassRowsImage);
      bodies_.bind(kPassRecordsImage);
      gather_.set("count", plan.setup.count)
          .set("first_source", plan.first_source)
          .set("scale", 1 / plan.mass);
      gather_.run_threads(plan.setup.count);

      bodies_.bind(kBodiesImage);
      pass_forces_.bind(kForcesImage);
      pass.solver->solve(progress);
      all_bodies.bind();
      all_forces.bind();

      pass.rows.bind(kPassRowsImage);
      pass_forces_.bind(kPassRecordsImage);
      scatter_.set("count", plan.targets).set("scale", plan.mass).run_threads(plan.targets);
    }
  }

  [[nodiscard]] double resolved_softening() override { return resolved_softening_of(passes_); }

 private:
  static constexpr std::string_view kShader = "gravity/blur/softening_pass.comp";

  struct Pass {
    SofteningPass plan;
    std::unique_ptr<Solver> solver;
    gl::TexelBuffer rows;
  };

  std::size_t count_;
  gl::TexelBuffer bodies_, pass_forces_;  // of the current pass
  gl::Program clear_, gather_, scatter_;
  std::vector<Pass> passes_;
};

}  // namespace

std::unique_ptr<Solver> make_blur_in_passes(const ForceSetup& setup) {
  return std::make_unique<BlurInPasses>(setup);
}

}  // namespace sombrero::gpu
