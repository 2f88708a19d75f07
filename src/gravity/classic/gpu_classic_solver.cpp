#include "compute/gl/shader_setup.h"
#include "gravity/classic/classic_layout.glsl.h"
#include "gravity/classic/classic_plan.h"
#include "gravity/solver_factories.h"

namespace sombrero::gpu {
namespace {

class ClassicSolver final : public Solver {
 public:
  explicit ClassicSolver(const ForceSetup& setup)
      : setup_(setup),
        plan_(setup),
        taps_(plan_.taps.size() * sizeof(float), plan_.taps.data()),
        masses_(make_image(GL_R32UI)),
        image_(make_image(GL_R32F)),
        spare_(make_image(GL_R32F)),
        previous_image_(make_image(GL_R32F)),
        field_(make_image(GL_RGBA32F)) {}

  void solve(Progress& /*progress*/) override {
    const std::size_t cells = cell_count();
    taps_.bind(kTapsBuffer);
    masses_.bind_image(kDepositImage);
    field_.bind_image(kGradientImage);
    clear_.run_threads(cells);
    deposit_.run_threads(setup_.count);
    previous_image_.bind_image(kInputImage);
    image_.bind_image(kOutputImage);
    mix_.set("has_previous_image", static_cast<int>(has_previous_image_)).run_threads(cells);
    for (int pass = 0; pass < setup_.classic_passes * setup_.dimensions; ++pass) {
      image_.bind_image(kInputImage);
      spare_.bind_image(kOutputImage);
      blur_.set("axis", pass % setup_.dimensions).run_threads(cells);
      std::swap(image_, spare_);
    }
    image_.bind_image(kInputImage);
    spare_.bind_image(kOutputImage);
    gradient_.run_threads(cells);
    read_.run_threads(setup_.count);
    has_new_image_ = true;
  }

  void end_step() override {
    if (!std::exchange(has_new_image_, false)) return;
    std::swap(image_, previous_image_);
    has_previous_image_ = true;
  }

  [[nodiscard]] std::vector<float> memory() const override {
    if (!has_previous_image_ || setup_.classic_memory == 0) return {};
    std::vector<float> pixels(cell_count());
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    previous_image_.bind_sampler(0);
    glGetTexImage(setup_.dimensions == 3 ? GL_TEXTURE_3D : GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, pixels.data());
    return pixels;
  }

  void recall(std::span<const float> memory) override {
    if (memory.size() != cell_count()) return;
    const int side = plan_.cells;
    previous_image_.bind_sampler(0);
    if (setup_.dimensions == 3) {
      glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, side, side, side, GL_RED, GL_FLOAT, memory.data());
    } else {
      glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RED, GL_FLOAT, memory.data());
    }
    has_previous_image_ = true;
  }

 private:
  [[nodiscard]] gl::Program stage(const char* name) const {
    gl::Program program = make_stage("gravity/classic/classic.comp", setup_, name);
    program.set("count", setup_.count).set("periodic", static_cast<int>(setup_.periodic));
    program.set("side", plan_.cells)
        .set("inverse_cell", plan_.inverse_cell)
        .set("memory", setup_.classic_memory);
    program.set("radius", plan_.radius())
        .set("depth", plan_.depth)
        .set("self_potential", plan_.self_potential);
    return program;
  }

  [[nodiscard]] std::size_t cell_count() const { return integer_power(plan_.cells, setup_.dimensions); }

  [[nodiscard]] gl::Texture make_image(GLenum format) const {
    return {format, plan_.cells, plan_.cells, setup_.dimensions == 3 ? plan_.cells : 0};
  }

  ForceSetup setup_;
  ClassicPlan plan_;
  gl::Buffer taps_;
  gl::Texture masses_;
  gl::Texture image_;
  gl::Texture spare_;
  gl::Texture previous_image_;
  gl::Texture field_;
  gl::Program clear_ = stage("CLEAR");
  gl::Program deposit_ = stage("DEPOSIT");
  gl::Program mix_ = stage("MIX");
  gl::Program blur_ = stage("BLUR");
  gl::Program gradient_ = stage("GRADIENT");
  gl::Program read_ = stage("READ");
  bool has_new_image_ = false;
  bool has_previous_image_ = false;
};

}  // namespace

std::unique_ptr<Solver> make_classic(const ForceSetup& setup) {
  return std::make_unique<ClassicSolver>(setup);
}

}  // namespace sombrero::gpu
