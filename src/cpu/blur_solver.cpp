// The adaptive pyramid. Each particle is deposited once, in its finest brick, and mass moves up the tree;
// fields move down it, and each particle reads once, in its finest refined brick.

#include "sombrero/cpu/brick_tree.h"
#include "sombrero/cpu/solver.h"
#include "sombrero/cpu/tiles.h"

namespace sombrero::cpu {
namespace {

constexpr int kMargin = TileShape<3>::kMassMargin;
constexpr int kLargestField = std::max(TileShape<2>::kFieldFloats, TileShape<3>::kFieldFloats);

class BlurSolver final : public Solver {
 public:
  explicit BlurSolver(const ForceSetup& setup)
      : setup_(setup),
        tree_(setup),
        mass_floats_(mass_tile_floats(setup.dimensions)),
        field_floats_(field_tile_floats(setup.dimensions)) {}

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) override {
    const double root_side = pyramid::root_side_for(setup_, tree_.survey(bodies));
    if (plan_.levels.empty() || root_side != plan_.root_side) plan_ = pyramid::make_plan(setup_, root_side);
    tree_.build(bodies, plan_);
    progress.report(0.2);

    resize_scratch(masses_, tree_.bricks().size() * mass_floats_);
    for (int level = tree_.level_count() - 1; level >= 0; --level) gather_masses(bodies, level);
    progress.report(0.4);
    for (int level = 0; level < tree_.level_count(); ++level) spread_fields(bodies, forces, level);

    for (const KeyedIndex& outsider : tree_.order().subspan(tree_.inside_count())) {
      const Vec3 x(bodies[outsider.index]);
      const double r2 = glm::dot(x, x);
      forces[outsider.index] =
          Record(setup_.total_mass * glm::dvec4(-x * setup_.law.pull(r2), setup_.law.potential(r2)));
    }
  }

  [[nodiscard]] double resolved_softening() const override {
    return plan_.levels.empty() ? 0 : pyramid::resolved_softening(setup_, plan_, tree_.level_count() - 1);
  }

 private:
  float* mass_of(std::size_t brick) { return &masses_[brick * mass_floats_ + kMargin]; }

  /// Visits the brick's particles, except those in the given octants, in as few runs as possible.
  template <class Visit>
  void for_particles(std::span<const Record> bodies, const Brick& brick, int except, int level,
                     Visit&& visit) const {
    const auto order = tree_.order();
    std::uint32_t begin = brick.bounds[0];
    for (int o = 0; o <= 8; ++o) {
      if (o < 8 && ((except >> o) & 1) == 0) continue;
      if (brick.bounds[o] > begin) {
        visit(BrickParticles{bodies.data(), order.subspan(begin, brick.bounds[o] - begin),
                             order.data() + order.size(), static_cast<float>(1 / plan_.root_side), level});
      }
      if (o < 8) begin = brick.bounds[o + 1];
    }
  }

  void gather_masses(std::span<const Record> bodies, int level) {
    const IndexRange range = tree_.level(level);
#pragma omp parallel for schedule(dynamic, batch_for(range))
    for (std::size_t b = range.begin; b < range.end; ++b) {
      const Brick& brick = tree_.bricks()[b];
      float* const mass = mass_of(b);
      std::fill_n(mass - kMargin, mass_floats_, 0.0F);
      for_particles(bodies, brick, brick.kept_octants, level, [&](const BrickParticles& particles) {
        deposit_particles(setup_.dimensions, particles, mass);
      });
      for (int o = 0; o < 8; ++o) {
        if (brick.child[o] != kNoBrick) restrict_mass(setup_.dimensions, mass_of(brick.child[o]), o, mass);
      }
    }
  }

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
#pragma omp parallel for schedule(dynamic, batch_for(range))
    for (std::size_t b = range.begin; b < range.end; ++b) {
      if (tree_.bricks()[b].refined) solve_brick(bodies, forces, level, b);
    }
  }

  void solve_brick(std::span<const Record> bodies, std::span<Record> forces, int level, std::size_t index) {
    const Brick& brick = tree_.bricks()[index];
    const pyramid::Level& weights = plan_.levels[level];
    alignas(64) std::array<float, kLargestField> field;
    if (level == 0) {
      far_field(setup_.dimensions, mass_of(0), plan_.far_kernel.data(), field.data());
    } else {
      prolong_field(setup_.dimensions, &fields_[(level - 1) % 2][field_offsets_[brick.parent]], brick.octant,
                    field.data());
    }

    bool has_readers = false;
    for_particles(bodies, brick, brick.refined_octants, level,
                  [&](const BrickParticles&) { has_readers = true; });
    std::array<FieldRequest, 2> requests{};
    std::size_t count = 0;
    if (brick.refined_octants != 0)
      requests[count++] = {weights.narrow, &fields_[level % 2][field_offsets_[index]]};
    if (has_readers)
      requests[count++] = {weights.last_narrow, field.data()};  // last, as it overwrites its input

    std::array<const float*, 27> masses{};
    for (std::size_t slot = 0; slot < masses.size(); ++slot) {
      if (brick.neighbour[slot] != kNoBrick) masses[slot] = mass_of(brick.neighbour[slot]);
    }
    blur_brick(setup_.dimensions, masses, weights, field.data(), std::span(requests).first(count));
    for_particles(bodies, brick, brick.refined_octants, level, [&](const BrickParticles& particles) {
      read_field(setup_.dimensions, particles, field.data(), weights.self_potential, plan_.potential_offset,
                 forces.data());
    });
  }

  /// Neighbouring bricks share tiles, so a thread takes them in runs when there are plenty.
  static int batch_for(IndexRange range) {
    return static_cast<int>(std::clamp<std::size_t>(range.size() / 128, 1, 32));
  }

  ForceSetup setup_;
  BrickTree tree_;
  pyramid::Plan plan_;
  std::size_t mass_floats_;
  std::size_t field_floats_;
  BigVector<float> masses_;
  std::array<BigVector<float>, 2> fields_;
  std::vector<std::size_t> field_offsets_;
};

}  // namespace

std::unique_ptr<Solver> make_blur(const ForceSetup& setup) { return std::make_unique<BlurSolver>(setup); }

}  // namespace sombrero::cpu
