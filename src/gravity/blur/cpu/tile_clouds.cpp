// Mass deposition and field interpolation, with the cubic B-spline cloud (Hockney and Eastwood 1981). With W
// the product over the axes of B(offset in cells), and n a node:
//   mass_n = sum_j m_j W(x_j - n),   field(x) = sum_n field_n W(x - n).
// Both use the same kernel, so that on each level the forces between two particles are equal and opposite.

#include <algorithm>

#include "gravity/blur/cpu/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/blur/cpu/tile_clouds.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "compute/cpu/quad-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The B-spline weights of a batch of particles, computed one SIMD vector at a time.
template <int kDimensions>
struct Clouds {
  static constexpr int kBatch = 128;
  using Tag = hn::CappedTag<float, 16>;
  using V = hn::Vec<Tag>;

  alignas(64) std::array<float, kBatch> mass;
  alignas(64) std::array<std::int32_t, kBatch> corner;               // offset of the first node, in floats
  alignas(64) std::array<float, std::size_t{4} * kBatch> x_weights;  // four per particle
  alignas(64) std::array<std::array<std::array<float, kBatch>, 4>, 2> weight;  // y and z
  int count = 0;

  /// `strides` are the distances, in floats, between neighbouring nodes along each axis.
  HWY_INLINE void load(const BrickParticles& particles, std::size_t begin,
                       const std::array<float, 3>& strides) {
    const Tag d;
    const int lanes = static_cast<int>(hn::Lanes(d));
    count = static_cast<int>(std::min<std::size_t>(kBatch, particles.particle_range.end - begin));
    for (int i = 0; i < count; i += lanes) {
      hn::Store(hn::LoadU(d, &particles.bodies.columns[3][begin + i]), d, &mass[i]);
      V offset = hn::Zero(d);
#pragma GCC unroll 3
      for (int axis = 0; axis < kDimensions; ++axis) {
        const V in_cells =
            position_in_brick(particles, hn::LoadU(d, &particles.bodies.columns[axis][begin + i]));
        const V cell = hn::Min(hn::Floor(in_cells), hn::Set(d, TileShape<kDimensions>::kCells - 1));
        offset = hn::MulAdd(cell, hn::Set(d, strides[axis]), offset);
        const V right = hn::Sub(in_cells, cell);
        const V left = hn::Sub(hn::Set(d, 1), right);
        const V first = outer_weight(left);
        const V second = inner_weight(right);
        const V third = inner_weight(left);
        const V fourth = outer_weight(right);
        if (axis == 0) {
          hn::StoreInterleaved4(first, second, third, fourth, d, &x_weights[4 * i]);
        } else {
          hn::Store(first, d, &weight[axis - 1][0][i]);
          hn::Store(second, d, &weight[axis - 1][1][i]);
          hn::Store(third, d, &weight[axis - 1][2][i]);
          hn::Store(fourth, d, &weight[axis - 1][3][i]);
        }
      }
      const hn::RebindToSigned<Tag> integers;
      hn::Store(hn::ConvertTo(integers, offset), integers, &corner[i]);
    }
  }

  /// 2/3 - t^2 + t^3 / 2, for a node t away.
  static HWY_INLINE V inner_weight(V t) {
    const Tag d;
    return hn::MulAdd(hn::Mul(t, t), hn::MulSub(t, hn::Set(d, 0.5F), hn::Set(d, 1)), hn::Set(d, 2.0F / 3));
  }
  /// t^3 / 6, for a node 2 - t away.
  static HWY_INLINE V outer_weight(V t) {
    return hn::Mul(hn::Mul(t, t), hn::Mul(t, hn::Set(Tag(), 1.0F / 6)));
  }

  /// The position within the brick, in cells. Scaling by powers of two is exact, so this agrees with the sort
  /// keys at any depth.
  static HWY_INLINE V position_in_brick(const BrickParticles& particles, V x) {
    const Tag d;
    const V in_level = hn::Mul(x, hn::Set(d, particles.inverse_side));
    const V part =
        particles.in_root ? hn::Add(in_level, hn::Set(d, 0.5F)) : hn::Sub(in_level, hn::Floor(in_level));
    // Max() is avoided, because a NaN position must still give a cell inside the tile.
    return hn::IfThenElseZero(hn::Gt(part, hn::Zero(d)),
                              hn::Mul(part, hn::Set(d, TileShape<kDimensions>::kCells)));
  }
};

template <int kDimensions>
void deposit_on(const BrickParticles& particles, float* mass) {
  constexpr int kSide = TileShape<kDimensions>::kSide;
  constexpr int kRows = kDimensions == 3 ? 16 : 4;
  Clouds<kDimensions> clouds;
  for (std::size_t begin = particles.particle_range.begin; begin < particles.particle_range.end;
       begin += clouds.count) {
    clouds.load(particles, begin, {1, kSide, kSide * kSide});
    for (int i = 0; i < clouds.count;) {
      // In 3D the particles of one cell are mostly consecutive, and are summed in registers.
      const int corner = clouds.corner[i];
      std::array<Quad, kRows> rows{};
      do {
        const Quad along_x = load_quad(&clouds.x_weights[4 * i]) * clouds.mass[i];
#pragma GCC unroll 16
        for (int row = 0; row < kRows; ++row) {
          const Quad in_plane = along_x * clouds.weight[0][row % 4][i];
          rows[row] += kDimensions == 3 ? in_plane * clouds.weight[1][row / 4][i] : in_plane;
        }
      } while (++i < clouds.count && kDimensions == 3 && clouds.corner[i] == corner);
#pragma GCC unroll 16
      for (int row = 0; row < kRows; ++row) {
        float* const nodes = mass + corner + (row / 4 * kSide + row % 4) * kSide;
        store_quad(load_quad(nodes) + rows[row], nodes);
      }
    }
  }
}

/// For a sparse 3D brick. Neighbouring clouds partly overlap, which stalls a load until the earlier store is
/// done, so the batch is processed with a large stride.
void deposit_strided(const BrickParticles& particles, float* mass) {
  constexpr int kSide = TileShape<3>::kSide;
  constexpr int kStreams = 4;
  Clouds<3> clouds;
  for (std::size_t begin = particles.particle_range.begin; begin < particles.particle_range.end;
       begin += clouds.count) {
    clouds.load(particles, begin, {1, kSide, kSide * kSide});
    const int count = clouds.count;
    const int stride = divide_up(count, kStreams);
    for (int first = 0; first < stride; ++first) {
      for (int i = first; i < count; i += stride) {
        const Quad along_x = load_quad(&clouds.x_weights[4 * i]) * clouds.mass[i];
        std::array<Quad, 4> rows;
#pragma GCC unroll 4
        for (int y = 0; y < 4; ++y) rows[y] = along_x * clouds.weight[0][y][i];
        float* const corner = mass + clouds.corner[i];
#pragma GCC unroll 4
        for (int z = 0; z < 4; ++z) {
          const float share = clouds.weight[1][z][i];
#pragma GCC unroll 4
          for (int y = 0; y < 4; ++y) {
            float* const nodes = corner + (z * kSide + y) * kSide;
            store_quad(load_quad(nodes) + rows[y] * share, nodes);
          }
        }
      }
    }
  }
}

/// For a dense 2D brick. Partly overlapping clouds cause store-forwarding stalls, so the clouds of each cell
/// are first summed separately.
void deposit_by_cells(const BrickParticles& particles, float* mass) {
  constexpr int kCells = TileShape<2>::kCells;
  alignas(64) std::array<Quad, std::size_t{4} * kCells * kCells> rows{};
  Clouds<2> clouds;
  for (std::size_t begin = particles.particle_range.begin; begin < particles.particle_range.end;
       begin += clouds.count) {
    clouds.load(particles, begin, {4, 4 * kCells, 0});
    for (int i = 0; i < clouds.count; ++i) {
      const Quad along_x = load_quad(&clouds.x_weights[4 * i]) * clouds.mass[i];
      Quad* const cell = &rows[clouds.corner[i]];
#pragma GCC unroll 4
      for (int y = 0; y < 4; ++y) cell[y] += along_x * clouds.weight[0][y][i];
    }
  }
  for (int x = 0; x < kCells; ++x) {
    for (int y = 0; y < kCells; ++y) {
#pragma GCC unroll 4
      for (int row = 0; row < 4; ++row) {
        float* const nodes = mass + (y + row) * TileShape<2>::kSide + x;
        store_quad(load_quad(nodes) + rows[4 * (y * kCells + x) + row], nodes);
      }
    }
  }
}

template <int kDimensions>
void deposit_part(const BrickParticles& particles, float* mass) {
  constexpr std::size_t kMinParticlesByCell = 1024;
  if (kDimensions == 2 && particles.particle_range.size() >= kMinParticlesByCell)
    return deposit_by_cells(particles, mass);
  constexpr std::size_t kMinParticlesByRun = 2048;  // four particles per cell
  if (kDimensions == 3 && particles.particle_range.size() < kMinParticlesByRun)
    return deposit_strided(particles, mass);
  deposit_on<kDimensions>(particles, mass);
}

template <int kDimensions>
void deposit_all(const BrickParticles& particles, float* mass) {
  // Long sums are split into parts, to limit rounding error.
  constexpr std::size_t kPart = 8192;
  if (particles.particle_range.size() <= kPart) return deposit_part<kDimensions>(particles, mass);
  for (std::size_t begin = particles.particle_range.begin; begin < particles.particle_range.end;
       begin += kPart) {
    BrickParticles part = particles;
    part.particle_range = {begin, std::min(begin + kPart, particles.particle_range.end)};
    std::array<float, TileShape<kDimensions>::kNodes> sum{};
    deposit_part<kDimensions>(part, sum.data());
    for (int i = 0; i < TileShape<kDimensions>::kNodes; ++i) mass[i] += sum[i];
  }
}

template <int kDimensions>
void read_from(const BrickParticles& particles, const float* field, float self, float offset,
               Record* forces) {
  constexpr int kRow = TileShape<kDimensions>::kFieldRow;
  constexpr int kPlane = kRow * TileShape<kDimensions>::kSide;
  const typename Clouds<kDimensions>::Tag d;
  const KeyedIndex* const order = particles.bodies.order.data();
  const std::size_t last = particles.bodies.order.size() - 1;
  Clouds<kDimensions> clouds;
  for (std::size_t begin = particles.particle_range.begin; begin < particles.particle_range.end;
       begin += clouds.count) {
    clouds.load(particles, begin, {4, kRow, kPlane});
    for (int i = 0; i < clouds.count; ++i) {
      // The forces are in the particles' original order, so each is prefetched well ahead.
      __builtin_prefetch(&forces[order[std::min(begin + i + 64, last)].index], 1, 2);
      const float* const corner = field + clouds.corner[i];
      const float* const along_x = &clouds.x_weights[4 * i];
      // Four nodes along x are 16 floats, which are summed over y and z in SIMD lanes.
      alignas(64) std::array<float, 16> nodes;
#pragma GCC unroll 4
      for (int lane = 0; lane < 16; lane += static_cast<int>(hn::MaxLanes(d))) {
        auto total = hn::Zero(d);
#pragma GCC unroll 4
        for (int z = 0; z < (kDimensions == 3 ? 4 : 1); ++z) {
          auto in_plane = hn::Zero(d);
#pragma GCC unroll 4
          for (int y = 0; y < 4; ++y) {
            in_plane = hn::MulAdd(hn::LoadU(d, corner + z * kPlane + y * kRow + lane),
                                  hn::Set(d, clouds.weight[0][y][i]), in_plane);
          }
          total =
              kDimensions == 3 ? hn::MulAdd(in_plane, hn::Set(d, clouds.weight[1][z][i]), total) : in_plane;
        }
        hn::Store(total, d, &nodes[lane]);
      }
      Quad sum = Quad{0, 0, 0, offset} - Quad{0, 0, 0, self} * clouds.mass[i];
#pragma GCC unroll 4
      for (int x = 0; x < 4; ++x) sum += load_quad(&nodes[4 * x]) * along_x[x];
      store_quad(sum, &forces[order[begin + i].index].x);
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
