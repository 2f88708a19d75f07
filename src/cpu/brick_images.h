#pragma once

#include "sombrero/core/progress.h"
#include "sombrero/cpu/brick_tree.h"
#include "sombrero/cpu/tiles.h"

namespace sombrero::cpu {

/// Room for one brick's field, in either number of dimensions.
struct alignas(64) FieldTile
    : std::array<float, std::max(TileShape<2>::kFieldFloats, TileShape<3>::kFieldFloats)> {};

/// The blur pyramid's bricks with their masses. Each particle is deposited once, in its finest brick, and
/// mass moves up the tree.
class BrickImages {
 public:
  explicit BrickImages(const ForceSetup& setup);

  void deposit(std::span<const Record> bodies, Progress& progress);

  [[nodiscard]] const ForceSetup& setup() const { return setup_; }
  [[nodiscard]] const BrickTree& tree() const { return tree_; }
  [[nodiscard]] const pyramid::Plan& plan() const { return plan_; }
  [[nodiscard]] const float* mass_of(std::size_t brick) const {
    return &masses_[brick * mass_floats_ + kMargin];
  }

  /// Sets `field` to what the coarser levels give a brick. The root has no parent's field.
  void inherit(const Brick& brick, const float* parent_field, float* field) const;
  /// Adds the brick's own level to `inherited`, for each request.
  void blur(const Brick& brick, int level, const float* inherited,
            std::span<const FieldRequest> requests) const;
  /// The field outside the root, where all the mass acts as one point.
  [[nodiscard]] Record field_outside(const Vec3& x) const;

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

  /// Neighbouring bricks share tiles, so a thread takes them in runs when there are plenty.
  static int batch_for(IndexRange range) {
    return static_cast<int>(std::clamp<std::size_t>(range.size() / 128, 1, 32));
  }

 private:
  static constexpr int kMargin = TileShape<3>::kMassMargin;

  void gather_masses(std::span<const Record> bodies, int level);

  ForceSetup setup_;
  BrickTree tree_;
  pyramid::Plan plan_;
  std::size_t mass_floats_;
  BigVector<float> masses_;
};

}  // namespace sombrero::cpu
