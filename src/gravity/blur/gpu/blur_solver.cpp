// Blur on the GPU. The host only chooses sizes: the root, the number of levels to launch, and the buffers. It
// uses a status that is two evaluations old, with safety margins, so it never waits for work in flight. Only
// the first evaluation waits, and it repeats until its buffers are large enough.

#include <bit>

#include "compute/gl/pulse.h"
#include "compute/gl/timing.h"
#include "gravity/blur/gpu/brick_passes.h"
#include "gravity/blur/gpu/heavy_bodies_layout.glsl.h"
#include "gravity/blur/heavy_bodies.h"
#include "gravity/blur/softness.h"
#include "gravity/softenings.h"
#include "gravity/solver_factories.h"

namespace sombrero::gpu {
namespace {

static_assert(kEwaldTableIntervals == EwaldTable::kIntervals);

// Margins for the two evaluations by which the status lags: in each, the farthest particle may move out by an
// eighth, and the pyramid deepen by a level. `sombrero-benchmarks traffic` counts the dispatches.
constexpr double kRootMargin = 1.25;
constexpr int kSpareLevels = 2;

class HeavyBodies {
 public:
  explicit HeavyBodies(const ForceSetup& setup)
      : count_(setup.heavy_bodies.size()),
        parts_(setup.count, count_),
        indices_(
            buffer_with(std::vector<std::uint32_t>(setup.heavy_bodies.begin(), setup.heavy_bodies.end()))),
        table_(buffer_with(setup.periodic ? EwaldTable(setup).nodes : std::vector<Record>())),
        accelerate_(make_stage("gravity/blur/heavy_bodies.comp", setup, "ACCELERATE", "heavy bodies")),
        react_(make_stage("gravity/blur/heavy_bodies.comp", setup, "REACT", "heavy bodies")) {
    for (gl::Program* stage : {&accelerate_, &react_}) stage->set("part_count", parts_.groups);
    if (setup.softenings)
      softenings_.emplace(GL_R32UI, setup.count, setup.softenings->half_softening2.data());
    set_force_law(accelerate_, common_law(setup))
        .set("has_softenings", static_cast<int>(softenings_.has_value()))
        .set("count", setup.count)
        .set("periodic", static_cast<int>(setup.periodic));
  }

  void add() {
    parts_.buffer.bind(kPartsBuffer);
    indices_.bind(kHeavyBodiesBuffer);
    table_.bind(kEwaldTableBuffer);
    if (softenings_) softenings_->bind_sampler(kHalfSoftening2Sampler);
    for (std::size_t number = 0; number < count_; ++number)
      accelerate_.set("number", number).run_groups(parts_.groups);
    react_.run_groups(count_);
  }

 private:
  std::size_t count_;
  PartialSums parts_;
  gl::Buffer indices_, table_;
  std::optional<gl::TexelBuffer> softenings_;
  gl::Program accelerate_, react_;
};

class BlurSolver final : public Solver {
 public:
  explicit BlurSolver(const ForceSetup& setup)
      : setup_(pyramid::with_smallest_softening(setup)), passes_(setup_) {
    if (!setup.heavy_bodies.empty()) heavy_bodies_.emplace(setup);
    fit_root(setup.max_coordinate);
  }

  void solve(Progress& progress) override {
    if (settled_) {
      if (const Report& old = reports_[(serial_ + 1) % reports_.size()]; old.serial != 0) adapt_to(old);
      evaluate();
    }
    while (!settled_) {
      progress.report(0);
      settled_ = !adapt_to(evaluate());
    }
    if (heavy_bodies_) heavy_bodies_->add();
    gl::PassProfile::note_visits(setup_.count * setup_.heavy_bodies.size());
  }

  [[nodiscard]] double resolved_softening() override {
    const Report& last = reports_[serial_ % reports_.size()];
    if (!settled_) return 0;
    const auto [shallow, deep] = last.status().unresolved_levels;
    const std::uint64_t levels = std::uint64_t{deep} << 32 | shallow;
    if (levels == 0 || last.root_side != passes_.plan().root_side) return 0;
    const int level = setup_.close_pairs ? std::countr_zero(levels) : 63 - std::countl_zero(levels);
    const double resolved = pyramid::resolved_softening(setup_, passes_.plan(), level);
    // A heavy body may have a smaller softening than the pyramid's, and is always resolved.
    return setup_.softenings && resolved <= setup_.law.softening ? 0 : resolved;
  }

 private:
  struct Report {
    gl::ReadBack copy{sizeof(PyramidStatus)};
    std::uint32_t serial = 0;
    double root_side = 0;

    [[nodiscard]] PyramidStatus status() const {
      const auto found = copy.get<PyramidStatus>();
      gl::require_serial(found.serial, serial);
      return found;
    }
  };

  const Report& evaluate() {
    passes_.run(levels_to_launch_, ++serial_);
    Report& report = reports_[serial_ % reports_.size()];
    report.copy.start(passes_.work(), sizeof(PyramidStatus));
    report.serial = serial_;
    report.root_side = passes_.plan().root_side;
    return report;
  }

  /// Returns whether that evaluation overflowed a buffer that has now been enlarged.
  bool adapt_to(const Report& report) {
    const PyramidStatus status = report.status();
    gl::PassProfile::note_visits(passes_.visits_in(status));
    if (report.root_side != passes_.plan().root_side) return false;
    const bool overflowed = passes_.make_room(status);
    const auto all_levels = static_cast<int>(passes_.plan().levels.size());
    levels_to_launch_ = overflowed ? all_levels : std::min(status.level_count + kSpareLevels, all_levels);
    const auto max_coordinate = std::bit_cast<float>(status.max_coordinate_bits);
    if (settled_ && std::isfinite(max_coordinate)) fit_root(max_coordinate);
    return overflowed;
  }

  // The root shrinks only by a large factor, so that a particle near the limit does not cause repeated
  // replanning.
  void fit_root(double max_coordinate) {
    const double side = pyramid::root_side_for(setup_, kRootMargin * max_coordinate);
    const pyramid::Plan& plan = passes_.plan();
    if (!plan.levels.empty() && side <= plan.root_side && 4 * side > plan.root_side) return;
    passes_.set_plan(pyramid::make_plan(setup_, side));
    levels_to_launch_ = static_cast<int>(passes_.plan().levels.size());
  }

  ForceSetup setup_;
  BrickPasses passes_;
  std::optional<HeavyBodies> heavy_bodies_;
  std::array<Report, 2> reports_;
  std::uint32_t serial_ = 0;
  bool settled_ = false;
  int levels_to_launch_ = 0;
};

}  // namespace

std::unique_ptr<Solver> make_blur(const ForceSetup& setup) { return std::make_unique<BlurSolver>(setup); }

}  // namespace sombrero::gpu
