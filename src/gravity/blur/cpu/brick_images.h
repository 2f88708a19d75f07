#pragma once

#include "gravity/blur/cpu/brick_pyramid.h"
#include "gravity/blur/cpu/tiles.h"
#include "sombrero/core/progress.h"

namespace sombrero::cpu {

/// Storage for one brick's field, in 2D or 3D.
struct alignas(64) FieldTile
    : std::array<float, std::max(TileShape<2>::kFieldFloats, TileShape<3>::kFieldFloats)> {};

/// The blur pyramid's bricks with their mass grids. Each particle is deposited in its finest brick, and the
/// mass is then restricted to the coarser levels.
class BrickImages {
 public:
  explicit BrickImages(const ForceSetup& setup);

  /// Builds the plan's eager levels and deposits their mass.
  void deposit(std::span<const Record> bodies, Progress& progress);
  /// Builds one more level and deposits its mass, if the last level has refined octants.
  void deposit_deeper(std::span<const Record> bodies);

  [[nodiscard]] const ForceSetup& setup() const { return setup_; }
  [[nodiscard]] const BrickPyramid& brick_pyramid() const { return pyramid_; }
  [[nodiscard]] BrickPyramid& brick_pyramid() { return pyramid_; }
  [[nodiscard]] const pyramid::Plan& plan() const { return plan_; }
  [[nodiscard]] const float* mass_of(int level, std::size_t brick) const {
    return &masses_[level][(brick - pyramid_.level(level).begin) * mass_floats_ + kMargin];
  }

  /// Sets `field` to the contribution of the coarser levels. `parent_field` is null for the root.
  void inherit(const Brick& brick, const float* parent_field, float* field) const;
  void blur(const Brick& brick, int level, BlurredBrick& blurred) const;
  /// The field outside the root, where all the mass acts as one point.
  [[nodiscard]] Record field_outside(const Vec3& x) const;

  /// Visits the particles of some of a brick's octants, in as few runs as possible.
  template <class Visit>
  void for_particles(const Brick& brick, int octants, int level, Visit&& visit) const {
    std::uint32_t begin = brick.bounds[0];
    for (int o = 0; o <= 8; ++o) {
      if (o < 8 && has_octant(octants, o)) continue;
      if (brick.bounds[o] > begin) visit(particles_in(pyramid_.sorted(), {begin, brick.bounds[o]}, level));
      if (o < 8) begin = brick.bounds[o + 1];
    }
  }

  [[nodiscard]] BrickParticles particles_in(const SortedBodies& bodies, IndexRange particle_range,
                                            int level) const {
    return {bodies, particle_range,
            plan_.levels[level].inverse_cell / static_cast<float>(pyramid::brick_cells(setup_.dimensions)),
            level == 0};
  }

 private:
  static constexpr int kMargin = TileShape<3>::kMassMargin;

  void gather_masses(int level);

  ForceSetup setup_;
  BrickPyramid pyramid_;
  pyramid::Plan plan_;
  std::size_t mass_floats_;
  std::array<BigVector<float>, pyramid::kMaxLevels> masses_;
};

}  // namespace sombrero::cpu
