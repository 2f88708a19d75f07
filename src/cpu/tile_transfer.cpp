// Between a brick's tiles and its parent's. A parent's cloud is exactly (1, 3, 3, 1) / 4 of its child's, so
// the child's nodes 2p and 2p + 1 exchange with the parent's p and p + 1, counted from the octant's corner.

#include "sombrero/cpu/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sombrero/cpu/tile_transfer.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

/// Along one axis, where a node is kWidth consecutive floats. Adds to `coarse`.
template <int kSide, int kWidth>
HWY_INLINE void restrict_axis(const float* HWY_RESTRICT fine, float* HWY_RESTRICT coarse, int coarse_stride) {
#pragma GCC unroll 17
  for (int p = 0; p < kSide / 2; ++p) {
#pragma omp simd
    for (int i = 0; i < kWidth; ++i) {
      const float even = fine[2 * p * kWidth + i];
      const float odd = fine[(2 * p + 1) * kWidth + i];
      coarse[p * coarse_stride + i] += 0.75F * even + 0.25F * odd;
      coarse[(p + 1) * coarse_stride + i] += 0.25F * even + 0.75F * odd;
    }
  }
}

template <int kSide, int kWidth>
HWY_INLINE void prolong_axis(const float* HWY_RESTRICT coarse, float* HWY_RESTRICT fine) {
  for (int p = 0; p < kSide / 2; ++p) {
#pragma omp simd
    for (int i = 0; i < kWidth; ++i) {
      const float left = coarse[p * kWidth + i];
      const float right = coarse[(p + 1) * kWidth + i];
      fine[2 * p * kWidth + i] = 0.75F * left + 0.25F * right;
      fine[(2 * p + 1) * kWidth + i] = 0.25F * left + 0.75F * right;
    }
  }
}

template <int kDimensions>
struct Transfer {
  using Shape = TileShape<kDimensions>;
  static constexpr int kSide = Shape::kSide;
  static constexpr int kHalf = kSide / 2 + 1;  // parent nodes under a child, along an axis
  static constexpr int kPlanes = kDimensions == 3 ? kHalf : 1;
  static constexpr int kRow = Shape::kFieldRow;

  static int corner(int octant, int axis) { return ((octant >> axis) & 1) * Shape::kCells / 2; }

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
        restrict_axis<kSide, 1>(&rows[y * kSide], row, 1);
      }
    }
  }

  static void prolong_field(const float* parent, int octant, float* child) {
    alignas(64) std::array<float, std::size_t{kPlanes} * kSide * kRow> planes;
    alignas(64) std::array<float, std::size_t{kHalf} * kRow> rows{};
    for (int z = 0; z < kPlanes; ++z) {
      for (int y = 0; y < kHalf; ++y) {
        const float* const row = parent + ((corner(octant, 2) + z) * kSide + corner(octant, 1) + y) * kRow;
        prolong_axis<kSide, 4>(row + 4 * corner(octant, 0), &rows[y * kRow]);
      }
      prolong_axis<kSide, kRow>(rows.data(), kDimensions == 3 ? &planes[z * kSide * kRow] : child);
    }
    if constexpr (kDimensions == 3) prolong_axis<kSide, kSide * kRow>(planes.data(), child);
  }

  static void far_field(const float* mass, const Record* kernel, float* field) {
    constexpr int kKernelSide = 2 * kSide - 1;
    std::fill_n(field, Shape::kFieldFloats, 0.0F);
    for (int source = 0; source < Shape::kNodes; ++source) {
      const float weight = mass[source];
      if (weight == 0) continue;
      const int x = kSide - 1 - source % kSide;
      const int y = kSide - 1 - source / kSide % kSide;
      const int z = Shape::kDepth - 1 - source / kSide / kSide;
      for (int row = 0; row < kSide * Shape::kDepth; ++row) {
        const float* const from =
            &kernel[((z + row / kSide) * kKernelSide + y + row % kSide) * kKernelSide + x].x;
#pragma omp simd
        for (int i = 0; i < 4 * kSide; ++i) field[row * kRow + i] += weight * from[i];
      }
    }
  }
};

void restrict_tile(int dimensions, const float* child, int octant, float* parent) {
  (dimensions == 2 ? Transfer<2>::restrict_mass : Transfer<3>::restrict_mass)(child, octant, parent);
}

void prolong_tile(int dimensions, const float* parent, int octant, float* child) {
  (dimensions == 2 ? Transfer<2>::prolong_field : Transfer<3>::prolong_field)(parent, octant, child);
}

void far_tile(int dimensions, const float* mass, const Record* kernel, float* field) {
  (dimensions == 2 ? Transfer<2>::far_field : Transfer<3>::far_field)(mass, kernel, field);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(restrict_tile);
HWY_EXPORT(prolong_tile);
HWY_EXPORT(far_tile);

void restrict_mass(int dimensions, const float* child, int octant, float* parent) {
  HWY_DYNAMIC_DISPATCH(restrict_tile)(dimensions, child, octant, parent);
}

void prolong_field(int dimensions, const float* parent, int octant, float* child) {
  HWY_DYNAMIC_DISPATCH(prolong_tile)(dimensions, parent, octant, child);
}

void far_field(int dimensions, const float* mass, const Record* kernel, float* field) {
  HWY_DYNAMIC_DISPATCH(far_tile)(dimensions, mass, kernel, field);
}

}  // namespace sombrero::cpu
#endif
