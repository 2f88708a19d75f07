#pragma once

#include "gravity/blur/cpu/brick_pyramid.h"
#include "gravity/blur/cpu/tiles.h"
#include "sombrero/core/progress.h"

namespace sombrero::cpu {

/// Storage for one brick's field, in 2D or 3D.
struct alignas(64) FieldTile
    : std::array<float, std::max(TileShape<2>::kFieldFloats, TileShape<3>::kFieldFloats)> {};

/// Bricks that are blurred together, by their numbers in the block; see BlockShape.
using BrickBlock = std::array<std::int32_t, 4>;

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
  /// The brick must have that image.
  [[nodiscard]] const float* mass_of(int level, const Brick& brick, int image) const {
    return &masses_[level][tile_offset(brick, image)];
  }

  /// Sets `field` to the contribution of the coarser levels to one image. `parent_fields` are consecutive
  /// tiles, one for each of the parent's images, and null for the root.
  void inherit(const Brick& brick, int level, int image, const float* parent_fields, float* field) const;
  void blur(const BrickBlock& block, int level, BlurredBlock& blurred) const;
  /// The field outside the root, where all the mass acts as one point.
  [[nodiscard]] Record field_outside(const Vec3& x) const;

  /// Visits the particles of some of a brick's octants for one image, in as few runs as possible.
  template <class Visit>
  void for_particles(const Brick& brick, int octants, int level, int image, Visit&& visit) const {
    BrickParticles particles = particles_in(pyramid_.sorted(), {}, level);
    if (brick.images != std::uint64_t{1} << image) particles.image = &plan_.levels[level].images[image];
    std::uint32_t begin = brick.bounds[0];
    for (int o = 0; o <= 8; ++o) {
      if (o < 8 && has_octant(octants, o)) continue;
      particles.particle_range = {begin, brick.bounds[o]};
      if (brick.bounds[o] > begin) visit(particles);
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

  [[nodiscard]] std::size_t tile_offset(const Brick& brick, int image) const {
    return (brick.first_tile + brick.rank_of(image)) * mass_floats_ + kMargin;
  }
  void allot_tiles(int level);
  void gather_masses(int level);
  void gather_image(const Brick& brick, int level, int image);

  ForceSetup setup_;
  BrickPyramid pyramid_;
  pyramid::Plan plan_;
  std::size_t mass_floats_;
  std::array<BigVector<float>, pyramid::kMaxLevels> masses_;
};

}  // namespace sombrero::cpu
