// The GPU's solvers in short substeps, on paths and active lists that the test makes.

#include "compute/gl/active_set.h"

#include "compute/gl/gpu_arrays.h"
#include "compute/gl/program.h"
#include "gravity/force_setup.h"
#include "gravity/force_sum.h"
#include "gravity/softenings.h"
#include "sombrero/core/random.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

Particles uniform_box(std::size_t count) {
  Random random(2);
  Particles particles;
  while (particles.size() < count) {
    const Vec3 position{random.uniform(0, 1), random.uniform(0, 1), random.uniform(0, 1)};
    particles.add(1 / static_cast<double>(count), position, Vec3(0));
  }
  return particles;
}

struct ActiveCase {
  const char* name;
  Particles (*make)(std::size_t count);
  int dimensions = 3;
  bool periodic = false;
  double power = 2;
  bool has_two_softenings = false;
};

/// Particles on straight paths, of which some are active in each substep and are then kicked.
class MovingParticles {
 public:
  static constexpr std::size_t kCount = 6000;

  explicit MovingParticles(const ActiveCase& which) : dimensions_(which.dimensions) {
    const Particles particles = which.make(kCount);
    Scene scene = scene_with(Method::blur, Device::gpu, 0.003, dimensions_);
    scene.periodic = which.periodic ? 1 : 0;
    scene.power = which.power;
    const Frame frame(scene, particles);
    for (std::size_t i = 0; i < kCount; ++i) {
      starts_.push_back(frame.position_record(particles.position[i], particles.mass[i]));
      drifts_.push_back(random_drift(0));
    }
    setup = make_force_setup(scene, frame, particles, starts_);
    if (which.has_two_softenings)
      set_softenings(setup, starts_, [](std::size_t row) { return row % 3 == 0 ? 0.2 : 0.003; });
  }

  [[nodiscard]] BigVector<Record> bodies() const {
    BigVector<Record> all;
    for (std::size_t i = 0; i < kCount; ++i) {
      Record body = starts_[i] + Record(glm::vec3(drifts_[i]) * (now_ - drifts_[i].w), 0);
      if (setup.periodic) body -= Record(glm::floor(glm::vec3(body) + 0.5F), 0);
      all.push_back(body);
    }
    return all;
  }

  /// Kicks the active rows, and then makes one in `every` active at a later time, with a gap in the list.
  gpu::ActiveSet advance(std::uint32_t every) {
    const BigVector<Record> present = bodies();
    std::vector<glm::uvec2> kicks = {{gpu::kNoRow, 0}};
    for (const std::uint32_t row : active) {
      starts_[row] = present[row];
      drifts_[row] = random_drift(now_);
      kicks.emplace_back(row, 0);
    }
    now_ += 0.25F;
    active.clear();
    for (std::uint32_t row = every / 2; row < kCount; row += every) active.push_back(row);
    std::vector<std::uint32_t> stack = {0, gpu::kNoRow};
    stack.insert(stack.end(), active.begin(), active.end());

    const auto list_of = [](std::size_t size) {
      return glm::uvec4(divide_up(size, gl::kGroupSize), 1, 1, size);
    };
    const gpu::StepClock clock{list_of(stack.size() - 1),
                               list_of(kicks.size()),
                               list_of(kCount),
                               {},
                               now_,
                               1,
                               1,
                               1,
                               0,
                               0,
                               kCount,
                               0};
    clock_ = gl::Buffer(sizeof(clock), &clock);
    clock_.bind_uniform(gpu::kClockBlock);
    upload(gpu::kStartsSampler, GL_RGBA32F, starts_);
    upload(gpu::kDriftsSampler, GL_RGBA32F, drifts_);
    ForceSum direct(Method::direct, Device::cpu, setup);
    const Array forces = direct.evaluate({direct.arrays().upload(bodies())}, Progress::unwatched());
    exact.assign(forces->host_records().begin(), forces->host_records().end());
    upload(gpu::kGravitySampler, GL_RGBA32F, exact);
    upload(gpu::kStackSampler, GL_R32UI, stack);
    upload(gpu::kKicksSampler, GL_RG32UI, kicks);
    return {&clock_, false, stack.size(), &buffers_[gpu::kStartsSampler]};
  }

  ForceSetup setup;
  std::vector<std::uint32_t> active;
  std::vector<Record> exact;  // the present forces

 private:
  /// In a whole interval, a particle moves about as far as its neighbours are in the densest part.
  Record random_drift(float time) {
    const Vec3 velocity(random_.uniform(-1, 1), random_.uniform(-1, 1),
                        dimensions_ == 3 ? random_.uniform(-1, 1) : 0);
    return {0.03 * velocity, time};
  }

  template <class T>
  void upload(GLuint unit, GLenum format, const std::vector<T>& values) {
    (buffers_[unit] = gl::TexelBuffer(format, values.size(), values.data())).bind_sampler(unit);
  }

  int dimensions_;
  Random random_{5};
  float now_ = 0;
  std::vector<Record> starts_, drifts_;
  gl::Buffer clock_;
  std::map<GLuint, gl::TexelBuffer> buffers_;
};

class ActiveForcesWithGpu : public testing::TestWithParam<ActiveCase> {
 protected:
  /// The sorted errors of the active particles' forces, as fractions of the exact ones.
  std::vector<double> errors_in(ForceSum& forces, const gpu::ActiveSet* set) {
    const ForceRequest request{.sources = forces.arrays().upload(moving.bodies()), .on_device = set};
    const BigVector<Record> found = forces.arrays().copy_of(forces.evaluate(request, Progress::unwatched()));
    const std::vector<Record>& exact = moving.exact;
    std::vector<double> errors;
    for (const std::uint32_t row : moving.active) {
      errors.push_back(glm::distance(Vec3(found[row]), Vec3(exact[row])) / glm::length(Vec3(exact[row])));
      EXPECT_TRUE(std::isfinite(errors.back()));
    }
    std::ranges::sort(errors);
    return errors;
  }

  MovingParticles moving{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(
    In, ActiveForcesWithGpu,
    testing::Values(ActiveCase{"ABall", [](std::size_t count) { return plummer_ball(count); }},
                    ActiveCase{"APlane", flat_disc, 2}, ActiveCase{"AThinDisc", flat_disc},
                    ActiveCase{"AUniformBox", uniform_box, 3, true},
                    ActiveCase{"AClumpInASquare", [](std::size_t count) { return wrapped_clump(count, 2); },
                               2, true, 1},
                    ActiveCase{"TwoSoftenings", [](std::size_t count) { return plummer_ball(count); }, 3,
                               false, 2, true}),
    [](const auto& test) { return test.param.name; });

TEST_P(ActiveForcesWithGpu, DirectIsExact) {
  ForceSum direct(Method::direct, Device::gpu, moving.setup);
  for (const std::uint32_t every : {7000, 170, 11}) {
    const gpu::ActiveSet set = moving.advance(every);
    EXPECT_LT(errors_in(direct, &set).back(), 1e-3) << every;
  }
}

TEST_P(ActiveForcesWithGpu, TheMovingTreeIsAsAccurateAsBlur) {
  ForceSum tree(Method::blur, Device::gpu, moving.setup), blur(Method::blur, Device::gpu, moving.setup);
  for (const std::uint32_t every : {5, 170, 7}) {
    const gpu::ActiveSet set = moving.advance(every);
    const std::vector<double> errors = errors_in(tree, &set);
    if (every != 7) continue;
    const std::vector<double> of_blur = errors_in(blur, nullptr);
    for (const std::size_t percentile : {50, 99}) {
      const std::size_t k = errors.size() * percentile / 100;
      EXPECT_LT(errors[k], of_blur[k]) << percentile;
    }
  }
}

}  // namespace
}  // namespace sombrero::test
