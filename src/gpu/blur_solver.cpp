// The adaptive pyramid, built and solved on the device through indirect dispatches.
//
// The host only sizes things: the root, the depth to launch and the buffers. It does so from a status that is
// two evaluations old, with room to spare, so it never waits for work in flight. Only the first evaluation
// waits, and repeats until its buffers are large enough.

#include <deque>

#include "sombrero/core/pyramid.h"
#include "sombrero/gl/context.h"
#include "sombrero/gpu/brick_layout.h"
#include "sombrero/gpu/shader_setup.h"
#include "sombrero/gpu/solver.h"

namespace sombrero::gpu {
namespace {

constexpr double kSpareReach = 1.25;
constexpr int kSpareLevels = 2;
constexpr std::size_t kStatusLag = 2;

std::array<float, pyramid::kWideRadius + 2> ending_in_zero(std::span<const float> taps) {
  std::array<float, pyramid::kWideRadius + 2> padded{};
  std::copy(taps.begin(), taps.end(), padded.begin());
  return padded;
}

class BlurSolver final : public Solver {
 public:
  explicit BlurSolver(const ForceSetup& setup)
      : setup_(setup),
        rules_(pyramid::refinement_for(setup)),
        nodes_(integer_power(pyramid::brick_cells(setup.dimensions) + 2, setup.dimensions)),
        tree_(kTreeBytes),
        owners_(setup.count * sizeof(std::uint32_t)),
        order_(setup.count * sizeof(std::uint32_t)),
        count_(make_stage("brick_count.comp", setup, 0)),
        sort_(make_stage("brick_count.comp", setup, 1)),
        plant_(make_stage("brick_refine.comp", setup, 0)),
        link_(make_stage("brick_refine.comp", setup, 1)),
        split_(make_stage("brick_refine.comp", setup, 2)),
        open_(make_stage("brick_refine.comp", setup, 3)),
        mass_(make_program("brick_mass.comp", setup)),
        far_(make_program("brick_far.comp", setup)),
        field_(make_program("brick_field.comp", setup)) {
    const std::size_t groups = divide_up(setup.count, gl::kGroupSize * kParticlesPerThread);
    plant_.set("particle_groups", groups);
    open_.set("particle_groups", groups);
    count_.set("heavy_mass", rules_.heavy_mass);
    link_.set("crowd", std::size_t{rules_.crowd}).set("grainy_crowd", std::size_t{rules_.grainy_crowd});
    link_.set("grainy_limit", double{pyramid::kGrainyLimit});
    split_.set("base_bricks", std::size_t{rules_.base_bricks});
    field_.set("narrow_taps", ending_in_zero(pyramid::taps().narrow))
        .set("wide_taps", ending_in_zero(pyramid::taps().wide));
    fit_root(setup.reach);
    reserve(1024, 256);
  }

  void solve(Progress& /*progress*/) override {
    if (pending_.size() == kStatusLag) {
      const auto status = pending_.front().status.get<TreeStatus>();
      if (pending_.front().root_side == plan_.root_side) adapt_to(status);
      pending_.pop_front();
    }
    build_tree();
    while (level_count_ == 0) {
      const auto status = gl::ReadBack(tree_, sizeof(TreeStatus)).get<TreeStatus>();
      const bool overflowed =
          status.bricks_wanted > brick_capacity_ || status.fields_wanted > field_capacity_;
      if (!reserve(status.bricks_wanted, status.fields_wanted) || !overflowed) adapt_to(status);
      build_tree();
    }
    pending_.push_back({gl::ReadBack(tree_, sizeof(TreeStatus)), plan_.root_side});
    sort_.run_threads(setup_.count);
    solve_levels();
  }

  [[nodiscard]] double resolved_softening() const override { return resolved_; }

 private:
  struct PendingStatus {
    gl::ReadBack status;
    double root_side;
  };

  void adapt_to(const TreeStatus& status) {
    level_count_ = status.level_count;
    resolved_ = pyramid::resolved_softening(setup_, plan_, level_count_ - 1);
    levels_to_launch_ = std::min(level_count_ + kSpareLevels, static_cast<int>(plan_.levels.size()));
    reserve(status.bricks_wanted, status.fields_wanted);
    if (std::isfinite(status.reach)) fit_root(status.reach);
  }

  void fit_root(double reach) {
    const double root_side = pyramid::root_side_for(setup_, kSpareReach * reach);
    if (!plan_.levels.empty() && root_side == plan_.root_side) return;
    plan_ = pyramid::make_plan(setup_, root_side);
    levels_to_launch_ = static_cast<int>(plan_.levels.size());
    far_kernel_ = gl::Buffer(plan_.far_kernel.size() * sizeof(Record), plan_.far_kernel.data());
    for (gl::Program* program : {&count_, &mass_, &field_}) program->set("inverse_root_side", 1 / root_side);
    count_.set("inside_limit", setup_.periodic ? 1 : pyramid::kInsideRoot * root_side);
    field_.set("potential_offset", plan_.potential_offset);
  }

  /// Keeps a quarter to spare, within the device's limits. Returns whether a buffer grew.
  bool reserve(std::size_t bricks, std::size_t fields) {
    const auto grow = [&](std::size_t& capacity, std::size_t wanted, std::size_t bytes_each) {
      const std::size_t limit =
          std::min<std::size_t>(rules_.most_bricks, gl::require_device().largest_block / bytes_each);
      const std::size_t fitted = std::min(wanted * 2, limit);
      if (wanted + wanted / 4 <= capacity || fitted <= capacity) return false;
      capacity = fitted;
      return true;
    };
    const bool more_bricks = grow(brick_capacity_, bricks, nodes_ * sizeof(float));
    const bool more_fields = grow(field_capacity_, fields, nodes_ * sizeof(Record));
    if (more_bricks) {
      bricks_ = gl::Buffer(brick_capacity_ * kBrickBytes);
      masses_ = gl::Buffer(brick_capacity_ * nodes_ * sizeof(float));
    }
    if (more_fields) fields_ = gl::Buffer(field_capacity_ * nodes_ * sizeof(Record));
    split_.set("brick_capacity", brick_capacity_);
    open_.set("brick_capacity", brick_capacity_).set("field_capacity", field_capacity_);
    return more_bricks || more_fields;
  }

  void build_tree() {
    GLuint binding = 2;
    for (const gl::Buffer* buffer : {&bricks_, &tree_, &owners_, &order_, &masses_, &fields_})
      buffer->bind(binding++);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, tree_.name());
    tree_.clear();
    plant_.run_groups(1);
    for (int level = 0; level < levels_to_launch_; ++level) {
      const std::size_t per_brick = dispatch_offset(level, offsetof(TreeLevel, per_brick));
      count_.set("level", level).run_indirect(dispatch_offset(level, offsetof(TreeLevel, per_particle)));
      link_.set("level", level)
          .set("is_finest", static_cast<int>(level + 1 == levels_to_launch_))
          .run_indirect(per_brick);
      split_.set("level", level).run_indirect(per_brick);
      open_.set("level", level).run_groups(1);
    }
  }

  void solve_levels() {
    const auto groups_of = [](int level) {
      return dispatch_offset(level, offsetof(TreeLevel, group_per_brick));
    };
    for (int level = levels_to_launch_ - 1; level >= 0; --level)
      mass_.set("level", level).run_indirect(groups_of(level));
    far_kernel_.bind(4);
    far_.run_groups(nodes_);
    for (int level = 0; level < levels_to_launch_; ++level) {
      const pyramid::Level& weights = plan_.levels[level];
      field_.set("level", level).set("self_potential", weights.self_potential);
      field_.set("weights", glm::vec3(weights.narrow, weights.wide, weights.last_narrow));
      field_.set("slope_taps",
                 glm::vec2(pyramid::kSlopeTaps[0], pyramid::kSlopeTaps[1]) * weights.inverse_cell);
      field_.run_indirect(groups_of(level));
      glFlush();  // lets the window's drawing in between levels
    }
  }

  ForceSetup setup_;
  pyramid::Refinement rules_;
  pyramid::Plan plan_;
  std::size_t nodes_;
  int level_count_ = 0;  // as last reported; zero before the first evaluation
  int levels_to_launch_ = 0;
  double resolved_ = 0;
  std::size_t brick_capacity_ = 0;
  std::size_t field_capacity_ = 0;
  std::deque<PendingStatus> pending_;
  gl::Buffer tree_, owners_, order_, bricks_, masses_, fields_, far_kernel_;
  gl::Program count_, sort_, plant_, link_, split_, open_, mass_, far_, field_;
};

}  // namespace

std::unique_ptr<Solver> make_blur(const ForceSetup& setup) { return std::make_unique<BlurSolver>(setup); }

}  // namespace sombrero::gpu
