// Between a brick's tiles and its parent's. A parent's cloud is exactly (1, 4, 6, 4, 1) / 8 of its child's,
// so the child's node 2p exchanges with the parent's p and p + 1, and 2p + 1 with p to p + 2, counted from
// the octant's corner.

#include "sombrero/cpu/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sombrero/cpu/tile_transfer.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

/// A node's mass, after where its row of the far kernel starts.
using PointOnKernel = std::pair<int, float>;

/// Along one axis, where a node is kWidth consecutive floats. Adds to `coarse`.
template <int kSide, int kWidth>
HWY_INLINE void restrict_axis(const float* HWY_RESTRICT fine, float* HWY_RESTRICT coarse, int coarse_stride) {
#pragma GCC unroll 19
  for (int p = 0; p <= kSide / 2 + 1; ++p) {
#pragma omp simd
    for (int i = 0; i < kWidth; ++i) {
      const auto at = [&](int node) { return node >= 0 && node < kSide ? fine[node * kWidth + i] : 0.0F; };
      coarse[p * coarse_stride + i] += 0.125F * (at(2 * p - 3) + at(2 * p + 1)) +
                                       0.5F * (at(2 * p - 2) + at(2 * p)) + 0.75F * at(2 * p - 1);
    }
  }
}

template <int kSide, int kWidth>
HWY_INLINE void prolong_axis(const float* HWY_RESTRICT coarse, float* HWY_RESTRICT fine) {
#pragma GCC unroll 6
  for (int p = 0; p <= kSide / 2; ++p) {
#pragma omp simd
    for (int i = 0; i < kWidth; ++i)
      fine[2 * p * kWidth + i] = 0.5F * (coarse[p * kWidth + i] + coarse[(p + 1) * kWidth + i]);
    if (p == kSide / 2) break;
#pragma omp simd
    for (int i = 0; i < kWidth; ++i) {
      fine[(2 * p + 1) * kWidth + i] = 0.125F * (coarse[p * kWidth + i] + coarse[(p + 2) * kWidth + i]) +
                                       0.75F * coarse[(p + 1) * kWidth + i];
    }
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

  /// As a product with a matrix, which vectorises. Adds zero to the node after the last.
  static HWY_INLINE void restrict_short_row(const float* HWY_RESTRICT fine, float* HWY_RESTRICT coarse) {
    static constexpr auto kShares = [] {
      constexpr std::array<float, 5> kMask = {0.125F, 0.5F, 0.75F, 0.5F, 0.125F};
      std::array<std::array<float, 8>, kSide> shares{};
      for (int node = 0; node < kSide; ++node) {
        for (int p = node / 2; p <= (node + 3) / 2 && p < 8; ++p) shares[node][p] = kMask[node + 3 - 2 * p];
      }
      return shares;
    }();
    const hwy::HWY_NAMESPACE::CappedTag<float, 8> d;
    for (std::size_t p = 0; p < 8; p += MaxLanes(d)) {
      auto sum = Zero(d);
#pragma GCC unroll 11
      for (int node = 0; node < kSide; ++node)
        sum = MulAdd(Set(d, fine[node]), LoadU(d, &kShares[node][p]), sum);
      StoreU(Add(sum, LoadU(d, coarse + p)), d, coarse + p);
    }
  }

  static void restrict_mass(const float* child, int octant, float* parent) {
    std::array<float, std::size_t{kPlanes} * kSide * kSide> planes{};
    if constexpr (kDimensions == 3) {
      restrict_axis<kSide, kSide * kSide>(child, planes.data(), kSide * kSide);
      child = planes.data();
    }
    for (int z = 0; z < kPlanes; ++z) {
      std::array<float, std::size_t{kHalf} * kSide> rows{};
      restrict_axis<kSide, kSide>(child + z * kSide * kSide, rows.data(), kSide);
      for (int y = 0; y < kHalf; ++y) {
        float* const row =
            parent + ((corner(octant, 2) + z) * kSide + corner(octant, 1) + y) * kSide + corner(octant, 0);
        if constexpr (kDimensions == 3) {
          restrict_short_row(&rows[y * kSide], row);
        } else {
          restrict_axis<kSide, 1>(&rows[y * kSide], row, 1);
        }
      }
    }
  }

  static void prolong_field(const float* parent, int octant, float* child) {
    alignas(64) std::array<float, std::size_t{kPlanes} * kSide * kRow> planes;
    alignas(64) std::array<float, std::size_t{kHalf} * kRow> rows{};
    for (int z = 0; z < kPlanes; ++z) {
#pragma GCC unroll 7
      for (int y = 0; y < kHalf; ++y) {
        const float* const row = parent + ((corner(octant, 2) + z) * kSide + corner(octant, 1) + y) * kRow;
        prolong_axis<kSide, 4>(row + 4 * corner(octant, 0), &rows[y * kRow]);
      }
      prolong_axis<kSide, kRow>(rows.data(), kDimensions == 3 ? &planes[z * kSide * kRow] : child);
    }
    if constexpr (kDimensions == 3) prolong_axis<kSide, kSide * kRow>(planes.data(), child);
  }

  static void far_row(std::span<const PointOnKernel> sources, const Record* kernel, int row, float* field) {
    constexpr int kKernelSide = 2 * kSide - 1;
    const float* const first = &kernel[(row / kSide * kKernelSide + row % kSide) * kKernelSide].x;
    std::array<float, kRow> sum{};
    for (const PointOnKernel& source : sources) {
      const float* const pulls = first + 4 * source.first;
      const float mass = source.second;
#pragma omp simd
      for (int i = 0; i < 4 * kSide; ++i) sum[i] += mass * pulls[i];
    }
    std::ranges::copy(sum, field + row * kRow);
  }
};

void restrict_tile(int dimensions, const float* child, int octant, float* parent) {
  (dimensions == 2 ? Transfer<2>::restrict_mass : Transfer<3>::restrict_mass)(child, octant, parent);
}

void prolong_tile(int dimensions, const float* parent, int octant, float* child) {
  (dimensions == 2 ? Transfer<2>::prolong_field : Transfer<3>::prolong_field)(parent, octant, child);
}

void far_tile_row(int dimensions, std::span<const PointOnKernel> sources, const Record* kernel, int row,
                  float* field) {
  (dimensions == 2 ? Transfer<2>::far_row : Transfer<3>::far_row)(sources, kernel, row, field);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(restrict_tile);
HWY_EXPORT(prolong_tile);
HWY_EXPORT(far_tile_row);

void restrict_mass(int dimensions, const float* child, int octant, float* parent) {
  HWY_DYNAMIC_DISPATCH(restrict_tile)(dimensions, child, octant, parent);
}

void prolong_field(int dimensions, const float* parent, int octant, float* child) {
  HWY_DYNAMIC_DISPATCH(prolong_tile)(dimensions, parent, octant, child);
}

void far_field(int dimensions, const float* mass, const Record* kernel, float* field) {
  const int side = pyramid::tile_side(dimensions);
  const int rows = integer_power(side, dimensions - 1);
  std::vector<std::pair<int, float>> sources;
  for (int node = 0; node < rows * side; ++node) {
    const glm::ivec3 back = glm::ivec3(side - 1, side - 1, rows / side - 1) -
                            glm::ivec3(node % side, node / side % side, node / side / side);
    if (mass[node] != 0)
      sources.emplace_back((back.z * (2 * side - 1) + back.y) * (2 * side - 1) + back.x, mass[node]);
  }
#pragma omp parallel for
  for (int row = 0; row < rows; ++row)
    HWY_DYNAMIC_DISPATCH(far_tile_row)(dimensions, sources, kernel, row, field);
}

}  // namespace sombrero::cpu
#endif
