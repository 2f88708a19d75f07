// Restriction and prolongation between a brick's tiles and its parent's. A parent's cloud is exactly (1, 4,
// 6, 4, 1) / 8 of its child's, so the child's node 2p couples to the parent's p and p + 1, and 2p + 1 with p
// to p + 2, counted from the octant's corner. This is the cubic B-spline's two-scale relation (Hardy et al.
// 2016):
//   B(t / 2) = [B(t + 2) + 4 B(t + 1) + 6 B(t) + 4 B(t - 1) + B(t - 2)] / 8.

#include <utility>

#include "gravity/blur/cpu/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/blur/cpu/tile_transfer.cpp"
#include <hwy/foreach_target.h>

#include "gravity/blur/cpu/permute-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

inline constexpr std::array<float, 5> kRestrictionTaps = {0.125F, 0.5F, 0.75F, 0.5F, 0.125F};

/// Restricts along one axis. A node is kWidth consecutive floats, and the fine nodes are kStride apart.
template <int kSide, int kWidth, int kStride>
HWY_INLINE void restrict_axis(const float* HWY_RESTRICT fine, float* HWY_RESTRICT coarse) {
#pragma GCC unroll 19
  for (int p = 0; p <= kSide / 2 + 1; ++p) {
#pragma omp simd
    for (int i = 0; i < kWidth; ++i) {
      const auto at = [&](int node) { return node >= 0 && node < kSide ? fine[node * kStride + i] : -0.0F; };
      coarse[p * kWidth + i] = 0.125F * (at(2 * p - 3) + at(2 * p + 1)) + 0.5F * (at(2 * p - 2) + at(2 * p)) +
                               0.75F * at(2 * p - 1);
    }
  }
}

/// Prolongs one vector from each of kSide / 2 + 2 coarse nodes to kSide fine ones.
template <int kSide, class D>
HWY_INLINE void prolong_axis(D d, const hn::Vec<D>* coarse, int stride, float* fine) {
#pragma GCC unroll 18
  for (int p = 0; p <= kSide / 2; ++p) {
    hn::Store(hn::Mul(hn::Add(coarse[p], coarse[p + 1]), hn::Set(d, 0.5F)), d, fine + 2 * p * stride);
    if (p == kSide / 2) break;
    const auto outer = hn::Mul(hn::Add(coarse[p], coarse[p + 2]), hn::Set(d, 0.125F));
    hn::Store(hn::MulAdd(coarse[p + 1], hn::Set(d, 0.75F), outer), d, fine + (2 * p + 1) * stride);
  }
}

/// The same in memory, where a node is kWidth consecutive floats.
template <int kSide, int kWidth>
HWY_INLINE void prolong_axis(const float* HWY_RESTRICT coarse, float* HWY_RESTRICT fine) {
  const hn::CappedTag<float, kWidth % 16 == 0 ? 16 : 4> d;
  for (std::size_t i = 0; i < kWidth; i += hn::MaxLanes(d)) {
    decltype(hn::Zero(d)) nodes[kSide / 2 + 2];  // NOLINT(modernize-avoid-c-arrays): a vector has attributes
#pragma GCC unroll 19
    for (int p = 0; p < kSide / 2 + 2; ++p) nodes[p] = hn::Load(d, coarse + p * kWidth + i);
    prolong_axis<kSide>(d, nodes, kWidth, fine + i);
  }
}

template <int kDimensions>
struct Transfer {
  using Shape = TileShape<kDimensions>;
  static constexpr int kSide = Shape::kSide;
  static constexpr int kHalf = kSide / 2 + 2;  // parent nodes under a child, along an axis
  static constexpr int kPlanes = kDimensions == 3 ? kHalf : 1;
  static constexpr int kRow = Shape::kFieldRow;

  static int corner(int octant, int axis) { return ((octant >> axis) & 1) * Shape::kCells / 2; }

  /// Restricts a row as a matrix product, which vectorises. Adds zero to the node after the last.
  static HWY_INLINE void restrict_short_row(const float* HWY_RESTRICT fine, float share,
                                            float* HWY_RESTRICT coarse) {
    static constexpr auto kWeights = [] {
      std::array<std::array<float, 8>, kSide> weights{};
      for (int node = 0; node < kSide; ++node) {
        for (int p = node / 2; p <= (node + 3) / 2 && p < 8; ++p)
          weights[node][p] = kRestrictionTaps[node + 3 - 2 * p];
      }
      return weights;
    }();
    const hn::CappedTag<float, 8> d;
    for (std::size_t p = 0; p < 8; p += MaxLanes(d)) {
      auto sum = Zero(d);
#pragma GCC unroll 11
      for (int node = 0; node < kSide; ++node)
        sum = MulAdd(Set(d, fine[node]), LoadU(d, &kWeights[node][p]), sum);
      StoreU(MulAdd(sum, Set(d, share), LoadU(d, coarse + p)), d, coarse + p);
    }
  }

  /// The value at coarse node p, from a vector for each fine node.
  static HWY_INLINE V restricted(const V* fine, int p) {
    V sum = hn::Zero(Tag());
#pragma GCC unroll 5
    for (int tap = 0; tap < 5; ++tap) {
      const int node = 2 * p - 3 + tap;
      if (node >= 0 && node < kSide) sum = hn::MulAdd(fine[node], all_lanes(kRestrictionTaps[tap]), sum);
    }
    return sum;
  }

  /// Restricts two rows along x, into the halves of one vector.
  static HWY_INLINE V restrict_two_rows(V first, V second) {
    struct Tap {
      std::array<int, 16> lanes;
      std::array<float, 16> weights;
    };
    static constexpr auto kTaps = [] {
      std::array<Tap, 5> taps{};
      for (int i = 0; i < 5 * 16; ++i) {
        const int node = 2 * (i % 8) - 3 + i / 16;
        if (node < 0 || node >= kSide) continue;
        taps[i / 16].lanes[i % 16] = i % 16 / 8 * 16 + node;
        taps[i / 16].weights[i % 16] = kRestrictionTaps[i / 16];
      }
      return taps;
    }();
    V sum = hn::Zero(Tag());
#pragma GCC unroll 5
    for (const Tap& tap : kTaps)
      sum = hn::MulAdd(permute(first, second, tap.lanes), load_lanes(tap.weights), sum);
    return sum;
  }

  /// For 3D with kCanPermute, where a row fits in one vector. Adds zero to the node after each row's last.
  static void restrict_by_rows(const float* child, float share, float* parent_corner) {
    constexpr int kPairs = divide_up(kHalf, 2);
    V pairs[kPairs][kSide];  // NOLINT(modernize-avoid-c-arrays): std::array drops a vector's attributes
    for (int z = 0; z < kSide; ++z) {
      V rows[kSide];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 11
      for (int y = 0; y < kSide; ++y) rows[y] = hn::LoadU(Tag(), child + (z * kSide + y) * kSide);
#pragma GCC unroll 4
      for (int k = 0; k < kPairs; ++k)
        pairs[k][z] = restrict_two_rows(restricted(rows, 2 * k), restricted(rows, 2 * k + 1));
    }
    alignas(64) std::array<float, std::size_t{kHalf} * kPairs * 16> coarse;
    for (int k = 0; k < kPairs; ++k) {
#pragma GCC unroll 7
      for (int z = 0; z < kHalf; ++z)
        hn::Store(restricted(pairs[k], z), Tag(), &coarse[(z * kPairs + k) * 16]);
    }
    const hn::CappedTag<float, 8> d;
    for (int z = 0; z < kHalf; ++z) {
#pragma GCC unroll 7
      for (int y = 0; y < kHalf; ++y) {
        float* const row = parent_corner + (z * kSide + y) * kSide;
        StoreU(MulAdd(Load(d, &coarse[z * kPairs * 16 + y * 8]), Set(d, share), LoadU(d, row)), d, row);
      }
    }
  }

  /// Planes and rows are read in whole vectors. The extra values from the next plane or row are never used.
  static void restrict_mass(const float* child, int octant, float share, float* parent) {
    parent += (corner(octant, 2) * kSide + corner(octant, 1)) * kSide + corner(octant, 0);
    if constexpr (kCanPermute && kDimensions == 3) return restrict_by_rows(child, share, parent);
    constexpr int kWideRow = divide_up(kSide, 16) * 16;
    constexpr int kWidePlane = divide_up(kSide * (kSide - 1) + kWideRow, 16) * 16;
    static_assert(kWidePlane - kSide * kSide <= Shape::kMassMargin || kDimensions == 2);
    alignas(64) std::array<float, std::size_t{kPlanes} * kWidePlane> planes;
    if constexpr (kDimensions == 3) {
      restrict_axis<kSide, kWidePlane, kSide * kSide>(child, planes.data());
      child = planes.data();
    }
    alignas(64) std::array<float, std::size_t{kPlanes} * kHalf * kWideRow> rows;
    for (int z = 0; z < kPlanes; ++z)
      restrict_axis<kSide, kWideRow, kSide>(child + z * kWidePlane, &rows[z * kHalf * kWideRow]);
    for (int z = 0; z < kPlanes; ++z) {
      for (int y = 0; y < kHalf; ++y) {
        const float* const fine = &rows[(z * kHalf + y) * kWideRow];
        float* const row = parent + (z * kSide + y) * kSide;
        if constexpr (kDimensions == 3) {
          restrict_short_row(fine, share, row);
        } else {
          std::array<float, kHalf> coarse;
          restrict_axis<kSide, 1, 1>(fine, coarse.data());
          for (int x = 0; x < kHalf; ++x) row[x] += share * coarse[x];
        }
      }
    }
  }

  /// Prolongs four nodes along x to the first four of the child's.
  static HWY_INLINE V prolong_four_nodes(V nodes) {
    static constexpr auto kLeft = by_lane<int>([](int lane) { return lane / 8 * 4 + lane % 4; });
    static constexpr auto kMiddle = by_lane<int>([](int lane) { return lane / 8 * 4 + 4 + lane % 4; });
    static constexpr auto kRight = by_lane<int>([](int lane) { return lane / 12 * 4 + 8 + lane % 4; });
    static constexpr auto kOnLeft =
        by_lane<float>([](int lane) { return lane / 4 % 2 == 0 ? 0.5F : 0.125F; });
    static constexpr auto kOnMiddle =
        by_lane<float>([](int lane) { return lane / 4 % 2 == 0 ? 0.5F : 0.75F; });
    static constexpr auto kOnRight = by_lane<float>([](int lane) { return lane / 4 % 2 == 0 ? 0 : 0.125F; });
    const V left = hn::Mul(permute(nodes, nodes, kLeft), load_lanes(kOnLeft));
    const V middle = hn::MulAdd(permute(nodes, nodes, kMiddle), load_lanes(kOnMiddle), left);
    return hn::MulAdd(permute(nodes, nodes, kRight), load_lanes(kOnRight), middle);
  }

  /// Prolongs along x and y, from the octant's corner in one plane of the parent.
  static HWY_INLINE void prolong_plane(const float* parent, float* fine) {
    if constexpr (kCanPermute && kDimensions == 3) {
#pragma GCC unroll 3
      for (int x = 0; x < kRow; x += 16) {
        V rows[kHalf];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 7
        for (int y = 0; y < kHalf; ++y)
          rows[y] = prolong_four_nodes(hn::LoadU(Tag(), parent + y * kRow + x / 2));
        prolong_axis<kSide>(Tag(), rows, kRow, fine + x);
      }
    } else {
      alignas(64) std::array<float, std::size_t{kHalf} * kRow> rows;
      for (int y = 0; y < kHalf; ++y) {
        prolong_axis<kSide, 4>(parent + y * kRow, &rows[y * kRow]);
        std::fill(&rows[y * kRow + 4 * kSide], rows.data() + (y + 1) * kRow, 0.0F);
      }
      prolong_axis<kSide, kRow>(rows.data(), fine);
    }
  }

  static void prolong_field(const float* parent, float next_share, int octant, float* child) {
    const Tag d;
    alignas(64) std::array<float, std::size_t{kPlanes} * kSide * kRow> planes;
    alignas(64) std::array<float, std::size_t{kHalf} * kRow> mixed;
    parent += (corner(octant, 2) * kSide + corner(octant, 1)) * kRow;
    for (int z = 0; z < kPlanes; ++z) {
      for (int i = 0; i < kHalf * kRow; i += 16) __builtin_prefetch(parent + z * kSide * kRow + i);
    }
    for (int z = 0; z < kPlanes; ++z) {
      const float* rows = parent + z * kSide * kRow;
      if (next_share != 0) {
        for (int i = 0; i < kHalf * kRow; i += kLanes) {
          const V first = hn::Load(d, rows + i);
          const V difference = hn::Sub(hn::Load(d, rows + Shape::kFieldFloats + i), first);
          hn::Store(hn::MulAdd(difference, all_lanes(next_share), first), d, &mixed[i]);
        }
        rows = mixed.data();
      }
      prolong_plane(rows + 4 * corner(octant, 0), kDimensions == 3 ? &planes[z * kSide * kRow] : child);
    }
    if constexpr (kDimensions == 3) prolong_axis<kSide, kSide * kRow>(planes.data(), child);
  }

  /// Convolves the root's mass with the far kernel, for the kFarBlock rows from `first_row` on. Sources are
  /// also taken in blocks of kFarBlock rows, since pairs of rows that are equally far apart share a load of
  /// the kernel. Nodes from `extent` on, along any axis, must have no mass.
  static void far_rows(const float* mass, int extent, const Record* kernel, int first_row, float* field) {
    constexpr int kBlock = Shape::kFarBlock;
    constexpr int kKernelSide = 2 * kSide - 1;
    const Tag d;
    std::fill_n(field + first_row * kRow, kBlock * kRow, 0.0F);
    for (int next = 0; next < 4 * kSide; next += kLanes) {
      const int lane = std::min(next, 4 * kSide - kLanes);
      decltype(Zero(d)) sum[kBlock];  // NOLINT(modernize-avoid-c-arrays): std::array drops its attributes
#pragma GCC unroll 11
      for (auto& one : sum) one = Zero(d);
      for (int row = 0; row < kSide * Shape::kDepth; row += kBlock) {
        const int dz = first_row / kSide - row / kSide + Shape::kDepth - 1;
        const int dy = first_row % kSide - row % kSide + kSide - 1;
        for (int x = 0; x < kSide; ++x) {
          const float* const column = mass + row * kSide + x;
          if (x >= extent || row / kSide >= extent) break;
          const float* const kernel_row =
              &kernel[(dz * kKernelSide + dy) * kKernelSide + kSide - 1 - x].x + lane;
#pragma GCC unroll 21
          for (int row_offset = 1 - kBlock; row_offset < kBlock; ++row_offset) {
            const auto unit_field = LoadU(d, kernel_row + 4 * kKernelSide * row_offset);
#pragma GCC unroll 11
            for (int to = 0; to < kBlock; ++to) {
              const int from = to - row_offset;
              if (from >= 0 && from < kBlock)
                sum[to] = MulAdd(Set(d, column[from * kSide]), unit_field, sum[to]);
            }
          }
        }
      }
#pragma GCC unroll 11
      for (int to = 0; to < kBlock; ++to) StoreU(sum[to], d, field + (first_row + to) * kRow + lane);
    }
  }
};

void restrict_tile(int dimensions, const float* child, int octant, float share, float* parent) {
  (dimensions == 2 ? Transfer<2>::restrict_mass : Transfer<3>::restrict_mass)(child, octant, share, parent);
}

void prolong_tile(int dimensions, const float* parent, float next_share, int octant, float* child) {
  (dimensions == 2 ? Transfer<2>::prolong_field : Transfer<3>::prolong_field)(parent, next_share, octant,
                                                                              child);
}

void far_tile_rows(int dimensions, const float* mass, int extent, const Record* kernel, int first_row,
                   float* field) {
  (dimensions == 2 ? Transfer<2>::far_rows : Transfer<3>::far_rows)(mass, extent, kernel, first_row, field);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(restrict_tile);
HWY_EXPORT(prolong_tile);
HWY_EXPORT(far_tile_rows);

void restrict_mass(int dimensions, const float* child, int octant, float share, float* parent) {
  HWY_DYNAMIC_DISPATCH(restrict_tile)(dimensions, child, octant, share, parent);
}

void prolong_field(int dimensions, const float* parent, float next_share, int octant, float* child) {
  HWY_DYNAMIC_DISPATCH(prolong_tile)(dimensions, parent, next_share, octant, child);
}

void far_field(int dimensions, bool periodic, float* mass, const Record* kernel, float* field) {
  const int side = pyramid::tile_side(dimensions);
  // In a box the last three nodes along each axis repeat the first three, so their mass is moved there, and
  // in 3D their planes of the field are copied from there.
  const int extent = periodic ? pyramid::brick_cells(dimensions) : side;
  const int nodes = integer_power(side, dimensions);
  for (int stride = 1; stride < nodes; stride *= side) {
    for (int start = 0; start < nodes; start += side * stride) {
      for (int i = start + extent * stride; i < start + side * stride; ++i)
        mass[i - extent * stride] += std::exchange(mass[i], 0);
    }
  }
  const int block = dimensions == 2 ? TileShape<2>::kFarBlock : TileShape<3>::kFarBlock;
  const int rows = dimensions == 2 ? side : extent * side;
#pragma omp parallel for
  for (int row = 0; row < rows; row += block)
    HWY_DYNAMIC_DISPATCH(far_tile_rows)(dimensions, mass, extent, kernel, row, field);
  if (dimensions == 2) return;
  constexpr int kRow = TileShape<3>::kFieldRow;
  std::copy_n(field, (side * side - rows) * kRow, field + rows * kRow);
}

}  // namespace sombrero::cpu
#endif
