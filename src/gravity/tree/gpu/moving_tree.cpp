// Blur's short substeps on the GPU. A tree whose nodes drift with their particles serves them, at a cost in
// proportion to the active particles.

#include "compute/gl/active_slices.h"
#include "compute/gl/shader_setup.h"
#include "compute/gl/timing.h"
#include "gravity/blur/gpu/heavy_bodies_layout.glsl.h"
#include "gravity/blur/heavy_bodies.h"
#include "gravity/softenings.h"
#include "gravity/solver_factories.h"
#include "gravity/tree/gpu/tree_layout.glsl.h"
#include "spatial/gpu_curve_sort.h"

namespace sombrero::gpu {
namespace {

class MovingTree {
 public:
  explicit MovingTree(const ForceSetup& setup)
      : count_(setup.count),
        curve_(count_, setup.dimensions, setup.periodic),
        places_(GL_R32UI, count_),
        nodes_(GL_RGBA32F, std::size_t{kTexelsPerNode} * first_node_of(count_, 0)),
        half_softening2_(GL_R32UI, setup.softenings ? count_ : 1,
                         setup.softenings ? setup.softenings->half_softening2.data() : nullptr),
        entries_(sizeof(glm::uvec2) * first_node_of(count_, 0)),
        far_images_(buffer_with(setup.periodic ? EwaldTable(setup).nodes : std::vector<Record>(1))),
        invert_(make_stage("gravity/tree/fit.comp", setup, "INVERT", "fit the tree")),
        mark_(make_stage("gravity/tree/fit.comp", setup, "MARK", "fit the tree")),
        fit_leaves_(make_stage("gravity/tree/fit.comp", setup, "LEAVES", "fit the tree")),
        fit_nodes_(make_stage("gravity/tree/fit.comp", setup, "NODES", "fit the tree")),
        walk_(make_program("gravity/tree/walk.comp", setup, "walk the tree")) {
    while (members_of_level(count_, root_level_) > 1) ++root_level_;
    for (gl::Program* stage : {&invert_, &mark_, &fit_leaves_, &fit_nodes_, &walk_})
      stage->set("count", std::size_t{count_}).set("is_mixed", setup.softenings ? 1 : 0);
    set_force_law(walk_, common_law(setup)).set("root_level", root_level_);
    walk_.set("tolerance", kTolerance).set("point_masses", 6);
  }

  void sort(const gl::TexelBuffer& positions) {
    order_ = &curve_.sort(positions, count_);
    order_->bind_sampler(kTreeOrderSampler);
    places_.bind(kTreePlacesImage);
    invert_.run_threads(count_);
  }

  /// Fits every node, or else only those above the particles that have just been kicked.
  void fit(const ActiveSet& active, bool fits_all) {
    order_->bind_sampler(kTreeOrderSampler);
    places_.bind_sampler(kTreePlacesSampler);
    half_softening2_.bind_sampler(kHalfSofteningsSampler);
    nodes_.bind(kNodesImage);
    lists_.bind(kRefitListsBuffer);
    entries_.bind(kRefitNodesBuffer);
    if (fits_all) {
      gl::PassProfile::note_visits(count_);
    } else {
      lists_.clear();
      active.run_on_opened(mark_);
      lists_.bind_indirect();
    }
    for (int level = 1; level < root_level_; ++level) {
      gl::Program& stage = level == 1 ? fit_leaves_ : fit_nodes_;
      stage.set("level", level).set("fits_all", static_cast<int>(fits_all));
      fits_all ? stage.run_threads(members_of_level(count_, level))
               : stage.run_indirect(level * sizeof(glm::uvec4));
    }
  }

  /// It follows fit(), whose bindings it uses.
  void walk(const ActiveSet& active) {
    // Some thousands of interactions each, so a slice takes tens of milliseconds on an integrated GPU.
    constexpr std::size_t kPerSlice = 32768;
    const std::size_t slices = slices_.plan(active, kPerSlice, 1);
    nodes_.bind_sampler(kNodesSampler);
    far_images_.bind(kEwaldTableBuffer);
    for (std::size_t slice = 0; slice < slices; ++slice)
      slices_.run(walk_.set("slice_begin", slice * kPerSlice), slice);
  }

 private:
  /// Of the opening criterion in walk.comp. The errors are then below blur's.
  static constexpr double kTolerance = 1e-3;

  std::uint32_t count_;
  int root_level_ = 1;
  CurveSort curve_;
  const gl::TexelBuffer* order_ = nullptr;
  gl::TexelBuffer places_, nodes_, half_softening2_;
  gl::Buffer lists_{kTreeLevels * sizeof(glm::uvec4)}, entries_, far_images_;
  gl::Program invert_, mark_, fit_leaves_, fit_nodes_, walk_;
  ActiveSlices slices_;
};

class SolverWithTree final : public Solver {
 public:
  SolverWithTree(std::unique_ptr<Solver> whole, ForceSetup setup)
      : whole_(std::move(whole)), setup_(std::move(setup)) {}

  void solve(Progress& progress) override {
    wholes_since_sort_ = kWholesPerSort;
    is_fitted_ = false;
    whole_->solve(progress);
  }

  void solve_active(const ActiveSet& active, Progress& progress) override {
    if (active.is_whole) {
      ++wholes_since_sort_;
      is_fitted_ = false;
      return whole_->solve_active(active, progress);
    }
    if (!tree_) tree_.emplace(setup_);
    if (wholes_since_sort_ >= kWholesPerSort) {
      tree_->sort(*active.positions);
      wholes_since_sort_ = 0;
    }
    tree_->fit(active, !std::exchange(is_fitted_, true));
    tree_->walk(active);
  }

  // A walk reads about thirty times as much memory as blur does for one particle. In a small system, blur's
  // many dispatches cost more than either.
  [[nodiscard]] std::size_t short_step_capacity() const override {
    if (!setup_.close_pairs) return 0;  // the tree would resolve what blur then smooths
    return std::max(setup_.count / 32, std::min<std::size_t>(setup_.count / 4, 4096));
  }

  void end_step() override {
    wholes_since_sort_ = kWholesPerSort;
    whole_->end_step();
  }
  [[nodiscard]] double resolved_softening() override { return whole_->resolved_softening(); }

 private:
  /// An old order costs speed but no accuracy, since the nodes only grow.
  static constexpr int kWholesPerSort = 4;

  std::unique_ptr<Solver> whole_;
  ForceSetup setup_;
  std::optional<MovingTree> tree_;
  int wholes_since_sort_ = kWholesPerSort;
  bool is_fitted_ = false;
};

}  // namespace

std::unique_ptr<Solver> make_blur_with_tree(const ForceSetup& setup) {
  return std::make_unique<SolverWithTree>(make_blur(setup), setup);
}

}  // namespace sombrero::gpu
