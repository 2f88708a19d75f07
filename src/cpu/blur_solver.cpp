// The adaptive pyramid. Fields move down the tree, and each particle reads once, in its finest refined brick.

#include "sombrero/cpu/brick_images.h"
#include "sombrero/cpu/solver.h"

namespace sombrero::cpu {
namespace {

class BlurSolver final : public Solver {
 public:
  explicit BlurSolver(const ForceSetup& setup)
      : images_(setup), field_floats_(field_tile_floats(setup.dimensions)) {}

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) override {
    images_.deposit(bodies, progress);
    for (int level = 0; level < tree_.level_count(); ++level) spread_fields(bodies, forces, level);
    for (const KeyedIndex& outsider : tree_.order().subspan(tree_.inside_count()))
      forces[outsider.index] = images_.field_outside(bodies[outsider.index]);
  }

  [[nodiscard]] double resolved_softening() const override {
    return plan_.levels.empty()
               ? 0
               : pyramid::resolved_softening(images_.setup(), plan_, tree_.level_count() - 1);
  }

 private:
  void spread_fields(std::span<const Record> bodies, std::span<Record> forces, int level) {
    // Only bricks with refined children keep their field, and only until the next level is done.
    const IndexRange range = tree_.level(level);
    field_offsets_.resize(tree_.bricks().size());
    std::size_t kept_floats = 0;
    for (std::size_t b = range.begin; b < range.end; ++b) {
      field_offsets_[b] = kept_floats;
      if (tree_.bricks()[b].refined_octants != 0) kept_floats += field_floats_;
    }
    resize_scratch(fields_[level % 2], kept_floats);
#pragma omp parallel for schedule(dynamic, BrickImages::batch_for(range))
    for (std::size_t b = range.begin; b < range.end; ++b) {
      if (tree_.bricks()[b].refined) solve_brick(bodies, forces, level, b);
    }
  }

  void solve_brick(std::span<const Record> bodies, std::span<Record> forces, int level, std::size_t index) {
    const Brick& brick = tree_.bricks()[index];
    const pyramid::Level& weights = plan_.levels[level];
    FieldTile field;
    images_.inherit(brick, level == 0 ? nullptr : &fields_[(level - 1) % 2][field_offsets_[brick.parent]],
                    field.data());

    bool has_readers = false;
    images_.for_particles(bodies, brick, brick.refined_octants, level,
                          [&](const BrickParticles&) { has_readers = true; });
    std::array<FieldRequest, 2> requests{};
    std::size_t count = 0;
    if (brick.refined_octants != 0)
      requests[count++] = {weights.narrow, &fields_[level % 2][field_offsets_[index]]};
    if (has_readers)
      requests[count++] = {weights.last_narrow, field.data()};  // last, as it overwrites its input

    images_.blur(brick, level, field.data(), std::span(requests).first(count));
    images_.for_particles(bodies, brick, brick.refined_octants, level, [&](const BrickParticles& particles) {
      read_field(images_.setup().dimensions, particles, field.data(), weights.self_potential,
                 plan_.potential_offset, forces.data());
    });
  }

  BrickImages images_;
  const BrickTree& tree_ = images_.tree();
  const pyramid::Plan& plan_ = images_.plan();
  std::size_t field_floats_;
  std::array<BigVector<float>, 2> fields_;
  std::vector<std::size_t> field_offsets_;
};

}  // namespace

std::unique_ptr<Solver> make_blur(const ForceSetup& setup) { return std::make_unique<BlurSolver>(setup); }

}  // namespace sombrero::cpu
