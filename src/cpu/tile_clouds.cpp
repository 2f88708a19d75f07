// Between particles and tiles, through the triangular-shaped cloud.

#include <algorithm>

#include "sombrero/cpu/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sombrero/cpu/tile_clouds.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "sombrero/cpu/quad-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The clouds of a batch of particles, worked out a vector at a time.
template <int kDimensions>
struct Clouds {
  static constexpr int kBatch = 64;
  using Tag = hn::CappedTag<float, 16>;
  using V = hn::Vec<Tag>;

  alignas(64) std::array<Record, kBatch> body;
  alignas(64) std::array<std::int32_t, kBatch> corner;               // offset of the first node, in floats
  alignas(64) std::array<float, std::size_t{4} * kBatch> x_weights;  // three a particle, and a zero
  alignas(64) std::array<std::array<std::array<float, kBatch>, 3>, 2> weight;  // y and z
  int count = 0;

  /// `strides` are the floats between neighbouring nodes along each axis.
  HWY_INLINE void load(const BrickParticles& particles, std::size_t begin,
                       const std::array<float, 3>& strides) {
    const Tag d;
    const int lanes = static_cast<int>(hn::Lanes(d));
    const KeyedIndex* const items = &particles.items[begin];
    count = static_cast<int>(std::min<std::size_t>(kBatch, particles.items.size() - begin));
    for (int i = 0; i < count; ++i) body[i] = particles.bodies[items[i].index];
    for (int i = count; i % lanes != 0; ++i) body[i] = body[0];

    for (int i = 0; i < count; i += lanes) {
      V position[3];  // NOLINT(modernize-avoid-c-arrays): std::array drops a vector's attributes
      V mass;
      hn::LoadInterleaved4(d, &body[i].x, position[0], position[1], position[2], mass);
      V offset = hn::Zero(d);
#pragma GCC unroll 3
      for (int axis = 0; axis < kDimensions; ++axis) {
        const V place = place_in_brick(particles, position[axis]);
        const V cell = hn::Min(hn::Floor(place), hn::Set(d, TileShape<kDimensions>::kCells - 1));
        offset = hn::MulAdd(cell, hn::Set(d, strides[axis]), offset);
        const V right = hn::Sub(place, cell);
        const V left = hn::Sub(hn::Set(d, 1), right);
        const V before = hn::Mul(hn::Mul(left, left), hn::Set(d, 0.5F));
        const V after = hn::Mul(hn::Mul(right, right), hn::Set(d, 0.5F));
        const V middle = hn::MulAdd(left, right, hn::Set(d, 0.5F));
        if (axis == 0) {
          hn::StoreInterleaved4(before, middle, after, hn::Zero(d), d, &x_weights[4 * i]);
        } else {
          hn::Store(before, d, &weight[axis - 1][0][i]);
          hn::Store(middle, d, &weight[axis - 1][1][i]);
          hn::Store(after, d, &weight[axis - 1][2][i]);
        }
      }
      const hn::RebindToSigned<Tag> integers;
      hn::Store(hn::ConvertTo(integers, offset), integers, &corner[i]);
    }
  }

  /// In cells. Scaling by powers of two is exact, so this agrees with the sort keys at any depth.
  static HWY_INLINE V place_in_brick(const BrickParticles& particles, V x) {
    const Tag d;
    const V in_root = hn::Mul(x, hn::Set(d, particles.inverse_root_side));
    const V in_level = hn::Mul(in_root, hn::Set(d, static_cast<float>(1 << particles.level)));
    const V part =
        particles.level == 0 ? hn::Add(in_root, hn::Set(d, 0.5F)) : hn::Sub(in_level, hn::Floor(in_level));
    // Not Max(): a position that is not a number must still give a cell inside the tile.
    return hn::IfThenElseZero(hn::Gt(part, hn::Zero(d)),
                              hn::Mul(part, hn::Set(d, TileShape<kDimensions>::kCells)));
  }
};

/// The index of a particle one batch ahead. Particles are visited in random order, so each is fetched early.
HWY_INLINE std::uint32_t index_ahead(const BrickParticles& particles, std::size_t i) {
  const KeyedIndex* const item = particles.items.data() + i;
  return item[std::min<std::ptrdiff_t>(64, particles.order_end - item - 1)].index;
}

template <int kDimensions>
void deposit_on(const BrickParticles& particles, float* mass) {
  constexpr int kSide = TileShape<kDimensions>::kSide;
  Clouds<kDimensions> clouds;
  for (std::size_t begin = 0; begin < particles.items.size(); begin += clouds.count) {
    clouds.load(particles, begin, {1, kSide, kSide * kSide});
    for (int i = 0; i < clouds.count; ++i) {
      __builtin_prefetch(&particles.bodies[index_ahead(particles, begin + i)], 0, 2);
      float* const corner = mass + clouds.corner[i];
      const Quad along_x = load_quad(&clouds.x_weights[4 * i]) * clouds.body[i].w;
      const std::array<float, 3> along_y = {clouds.weight[0][0][i], clouds.weight[0][1][i],
                                            clouds.weight[0][2][i]};
#pragma GCC unroll 3
      for (int z = 0; z < (kDimensions == 3 ? 3 : 1); ++z) {
        const Quad in_plane = kDimensions == 3 ? along_x * clouds.weight[1][z][i] : along_x;
#pragma GCC unroll 3
        for (int y = 0; y < 3; ++y) {
          float* const row = corner + (z * kSide + y) * kSide;
          store_quad(load_quad(row) + in_plane * along_y[y], row);
        }
      }
    }
  }
}

template <int kDimensions>
void deposit_all(const BrickParticles& particles, float* mass) {
  // Long sums go by parts, so that rounding does not build up.
  constexpr std::size_t kPart = 8192;
  if (particles.items.size() <= kPart) return deposit_on<kDimensions>(particles, mass);
  for (std::size_t begin = 0; begin < particles.items.size(); begin += kPart) {
    BrickParticles part = particles;
    part.items = particles.items.subspan(begin, std::min(kPart, particles.items.size() - begin));
    std::array<float, TileShape<kDimensions>::kNodes + 1> sum{};
    deposit_on<kDimensions>(part, sum.data());
    for (int i = 0; i < TileShape<kDimensions>::kNodes; ++i) mass[i] += sum[i];
  }
}

template <int kDimensions>
void read_from(const BrickParticles& particles, const float* field, float self, float offset,
               Record* forces) {
  constexpr int kRow = TileShape<kDimensions>::kFieldRow;
  constexpr int kPlane = kRow * TileShape<kDimensions>::kSide;
  Clouds<kDimensions> clouds;
  for (std::size_t begin = 0; begin < particles.items.size(); begin += clouds.count) {
    clouds.load(particles, begin, {4, kRow, kPlane});
    for (int i = 0; i < clouds.count; ++i) {
      const std::uint32_t ahead = index_ahead(particles, begin + i);
      __builtin_prefetch(&particles.bodies[ahead], 0, 2);
      __builtin_prefetch(&forces[ahead], 1, 2);
      const float* const corner = field + clouds.corner[i];
      const float* const along_x = &clouds.x_weights[4 * i];
      Quad sum = Quad{0, 0, 0, offset} - Quad{0, 0, 0, self} * clouds.body[i].w;
#pragma GCC unroll 3
      for (int z = 0; z < (kDimensions == 3 ? 3 : 1); ++z) {
        Quad in_plane{};
#pragma GCC unroll 3
        for (int y = 0; y < 3; ++y) {
          const float* const row = corner + z * kPlane + y * kRow;
          in_plane += (load_quad(row) * along_x[0] + load_quad(row + 4) * along_x[1] +
                       load_quad(row + 8) * along_x[2]) *
                      clouds.weight[0][y][i];
        }
        sum += kDimensions == 3 ? in_plane * clouds.weight[1][z][i] : in_plane;
      }
      store_quad(sum, &forces[particles.items[begin + i].index].x);
    }
  }
}

void deposit(int dimensions, const BrickParticles& particles, float* mass) {
  return dimensions == 2 ? deposit_all<2>(particles, mass) : deposit_all<3>(particles, mass);
}

void read(int dimensions, const BrickParticles& particles, const float* field, float self, float offset,
          Record* forces) {
  return dimensions == 2 ? read_from<2>(particles, field, self, offset, forces)
                         : read_from<3>(particles, field, self, offset, forces);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(deposit);
HWY_EXPORT(read);

void deposit_particles(int dimensions, const BrickParticles& particles, float* mass) {
  HWY_DYNAMIC_DISPATCH(deposit)(dimensions, particles, mass);
}

void read_field(int dimensions, const BrickParticles& particles, const float* field, float self, float offset,
                Record* forces) {
  HWY_DYNAMIC_DISPATCH(read)(dimensions, particles, field, self, offset, forces);
}

}  // namespace sombrero::cpu
#endif
