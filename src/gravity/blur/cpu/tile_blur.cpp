// One level's two separable blurs on one brick, and their gradient. With * the convolution along every axis
// in turn, and the taps and weights of gravity/blur/pyramid.h:
//   depth = narrow (kNarrowTaps * mass) + wide (kWideTaps * mass),   Phi = -depth,
//   a_i = sum over k = 1, 2 of kGradientTaps[k - 1] (depth_(i+k) - depth_(i-k)) / cell, along each axis.

#include "gravity/blur/cpu/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/blur/cpu/tile_blur.cpp"
#include <hwy/foreach_target.h>

#include "compute/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

using pyramid::kNarrowRadius;
using pyramid::kNarrowTaps;
using pyramid::kWideRadius;
using pyramid::kWideTaps;

/// Blurs across rows, making kOutputs rows from kOutputs + 2 kRadius, several at a time to reuse each load.
template <int kRadius, int kOutputs, int kWidth>
HWY_INLINE void blur_rows(const float* HWY_RESTRICT from, int stride, const float* taps,
                          float* HWY_RESTRICT to) {
  constexpr int kGroup = kOutputs % 5 == 0 ? 5 : 3;
  static_assert(kOutputs % kGroup == 0);
  const Tag d;
  V tap[kRadius + 1];  // NOLINT(modernize-avoid-c-arrays): std::array drops a vector's attributes
  for (int k = 0; k <= kRadius; ++k) tap[k] = hn::Set(d, taps[k]);
  for (int x = 0; x < kWidth; x += kLanes) {
    for (int first = 0; first < kOutputs; first += kGroup) {
      V row[kGroup + 2 * kRadius];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 15
      for (int in = 0; in < kGroup + 2 * kRadius; ++in)
        row[in] = hn::Load(d, from + (first + in) * stride + x);
#pragma GCC unroll 5
      for (int out = 0; out < kGroup; ++out) {
        const V* const centre = &row[out + kRadius];
        V sum = hn::Mul(*centre, tap[0]);
#pragma GCC unroll 5
        for (int k = 1; k <= kRadius; ++k) sum = hn::MulAdd(hn::Add(centre[-k], centre[k]), tap[k], sum);
        hn::Store(sum, d, to + (first + out) * stride + x);
      }
    }
  }
}

/// The vector that starts kOffset floats after an aligned address.
template <int kOffset>
HWY_INLINE V load_shifted(const float* aligned) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // An unaligned load would straddle two cache lines, which costs more than shuffling two aligned loads.
  return V{_mm512_castsi512_ps(_mm512_maskz_alignr_epi32(0xFFFF, _mm512_load_si512(aligned + kLanes),
                                                         _mm512_load_si512(aligned), kOffset))};
#else
  return hn::LoadU(Tag(), aligned + kOffset);
#endif
}

/// The input is the sum of the 3^D overlapping tiles: in 3D it starts at the left tile's second node. Its
/// rows start kLead floats early, so that each tile starts on a multiple of eight. The blurred images start
/// kWideRadius nodes into the input, and the brick's own tile starts two nodes into the blurred images.
template <int kDimensions>
class BrickBlur {
  using Shape = TileShape<kDimensions>;
  template <int kCount>
  using Floats = std::array<float, kCount>;
  static constexpr int kSide = Shape::kSide;
  static constexpr int kBlurred = kSide + 4;
  static constexpr int kInput = kBlurred + 2 * kWideRadius;
  static constexpr int kRow = divide_up(kBlurred, 16) * 16;
  static constexpr int kInputRow = kRow + 16;
  static constexpr int kLead = 1;
  static constexpr int kPlane = kRow * kBlurred;
  static constexpr int kInputDepth = kDimensions == 3 ? kInput : 1;
  static constexpr int kDepth = kDimensions == 3 ? kBlurred : 1;
  static constexpr int kSkip =
      kWideRadius - kNarrowRadius;  // input nodes that the narrow blur does not reach

  /// Where tile t (0, 1, 2) starts along an axis of the input.
  static constexpr int tile_start(int t) { return kWideRadius + 2 + (t - 1) * Shape::kCells; }

  // Whole vectors are read across the ends of a tile's row, and multiplied by this mask to keep only the row.
  static constexpr auto kInTile = [] {
    std::array<float, kSide + 32> mask{};
    for (int i = 0; i < kSide; ++i) mask[16 + i] = 1;
    return mask;
  }();
  static constexpr std::array<float, kSide * kSide + 32> kEmptyPlane{};

  /// The zone of BlurredBrick::excess that contains a blurred node.
  static constexpr int zone_of(int node) {
    const int corner = node - 3;
    return int{corner >= 0} + int{corner >= Shape::kCells / 2} + int{corner > Shape::kCells / 2} +
           int{corner > Shape::kCells};
  }

 public:
  BrickBlur(const std::array<const float*, 27>& masses, BlurredBrick& blurred) {
    for (int z = 0; z < kInputDepth; ++z) {
      float* const narrow = kDimensions == 3 ? &narrow_planes_[z * kPlane] : blurred.narrow.data();
      float* const wide = kDimensions == 3 ? &wide_planes_[z * kPlane] : blurred.wide.data();
      const bool any = assemble_plane(masses, z);
      if (kDimensions == 2 || (z > kWideRadius && z <= kWideRadius + kBlurred))
        measure_excess(kDimensions == 3 ? z - 1 : 0);
      if (!any) {
        std::fill_n(narrow, kPlane, 0.0F);
        std::fill_n(wide, kPlane, 0.0F);
        continue;
      }
      blur_along_x(input(z));
      blur_rows<kWideRadius, kBlurred, kRow>(wide_rows_.data(), kRow, kWideTaps.data(), wide);
      if (kDimensions == 3 && (z < kSkip || z >= kInput - kSkip)) continue;
      blur_rows<kNarrowRadius, kBlurred, kRow>(&narrow_rows_[kSkip * kRow], kRow, kNarrowTaps.data(), narrow);
    }
    if constexpr (kDimensions == 3) {
      blur_rows<kWideRadius, kBlurred, kPlane>(wide_planes_.data(), kPlane, kWideTaps.data(),
                                               blurred.wide.data());
      blur_rows<kNarrowRadius, kBlurred, kPlane>(&narrow_planes_[kSkip * kPlane], kPlane, kNarrowTaps.data(),
                                                 blurred.narrow.data());
    }
    blurred.excess = {};
    for (int row = 0; row < (kDimensions == 3 ? 25 : 5); ++row) {
#pragma GCC unroll 40
      for (int x = 0; x < kBlurred; ++x) {
        float& largest = blurred.excess[row / 5][row % 5][zone_of(x)];
        largest = std::max(largest, excess_rows_[row * kRow + x]);
      }
    }
  }

  static void fill(const BlurredBrick& blurred, const BlurWeights& weights, const float* inherited,
                   float* field) {
    const Tag d;
    alignas(64) Floats<kDepth * kPlane + 16> depth;  // minus the potential; spare lanes read past its end
    for (int i = 0; i < kDepth * kPlane; i += kLanes) {
      const V wide = hn::Mul(hn::Load(d, &blurred.wide[i]), hn::Set(d, weights.wide));
      hn::Store(hn::MulAdd(hn::Load(d, &blurred.narrow[i]), hn::Set(d, weights.narrow), wide), d, &depth[i]);
    }
    const V near_tap = hn::Set(d, pyramid::kGradientTaps[0] * weights.inverse_cell);
    const V far_tap = hn::Set(d, pyramid::kGradientTaps[1] * weights.inverse_cell);
    for (int row = 0; row < kSide * Shape::kDepth; ++row) {
      const int z = kDimensions == 3 ? row / kSide + 2 : 0;
      alignas(64) std::array<float, std::size_t{4} * kRow> records;
      for (int x = 0; x < kSide; x += kLanes) {
        const float* const centre = &depth[z * kPlane + (row % kSide + 2) * kRow + 2 + x];
        hn::StoreInterleaved4(derivative(centre, 1, near_tap, far_tap),
                              derivative(centre, kRow, near_tap, far_tap),
                              kDimensions == 3 ? derivative(centre, kPlane, near_tap, far_tap) : hn::Zero(d),
                              hn::Neg(hn::LoadU(d, centre)), d, &records[4 * x]);
      }
      for (int i = 0; i < std::min(Shape::kFieldRow, 4 * divide_up(kSide, kLanes) * kLanes); i += kLanes) {
        const int at = row * Shape::kFieldRow + i;
        hn::Store(hn::Add(hn::Load(d, &records[i]), hn::Load(d, inherited + at)), d, field + at);
      }
    }
  }

 private:
  /// Only the last three planes are kept.
  float* input(int z) { return inputs_[z % inputs_.size()].data(); }

  /// Loads the input nodes that are kOffset along x from a vector of blurred nodes.
  template <int kOffset>
  static HWY_INLINE V load_offset(const float* row) {
    return load_shifted<kLead + kWideRadius + kOffset>(row);
  }

  void measure_excess(int z) {
    const Tag d;
    float* const rows = &excess_rows_[kDimensions == 3 ? 5 * zone_of(z - kWideRadius) * kRow : 0];
#pragma GCC unroll 15
    for (int y = 0; y < kBlurred; ++y) {
      for (int x = 0; x < kBlurred; x += kLanes) {
        const int at = (kWideRadius + y) * kInputRow + x;
        const float* const row = input(z) + at;
        V around = hn::Add(hn::Add(load_offset<-1>(row), load_offset<1>(row)),
                           hn::Add(load_offset<0>(row - kInputRow), load_offset<0>(row + kInputRow)));
        if constexpr (kDimensions == 3)
          around =
              hn::Add(around, hn::Add(load_offset<0>(input(z - 1) + at), load_offset<0>(input(z + 1) + at)));
        const V excess = hn::Abs(hn::NegMulAdd(around, hn::Set(d, 0.5F / kDimensions), load_offset<0>(row)));
        float* const largest = rows + zone_of(y) * kRow + x;
        hn::Store(hn::Max(hn::Load(d, largest), excess), d, largest);
      }
    }
  }

  static HWY_INLINE V derivative(const float* centre, int stride, V near_tap, V far_tap) {
    const Tag d;
    const V near = hn::Sub(hn::LoadU(d, centre + stride), hn::LoadU(d, centre - stride));
    const V far = hn::Sub(hn::LoadU(d, centre + 2 * stride), hn::LoadU(d, centre - 2 * stride));
    return hn::MulAdd(near, near_tap, hn::Mul(far, far_tap));
  }

  /// Sums one plane from each of kLayers layers of nine overlapping tiles.
  template <int kLayers>
  static HWY_INLINE void overlay(const std::array<const float*, 18>& planes, float* to) {
    overlay_rows<kLayers, 0, 0>(planes, 0, tile_start(1), to);
    overlay_rows<kLayers, 0, 1>(planes, tile_start(1), tile_start(0) + kSide, to);
    overlay_rows<kLayers, 1, 1>(planes, tile_start(0) + kSide, tile_start(2), to);
    overlay_rows<kLayers, 1, 2>(planes, tile_start(2), tile_start(1) + kSide, to);
    overlay_rows<kLayers, 2, 2>(planes, tile_start(1) + kSide, kInput, to);
  }

  /// Sums the rows that are covered by tiles kFirst to kLast along y.
  template <int kLayers, int kFirst, int kLast>
  static HWY_INLINE void overlay_rows(const std::array<const float*, 18>& planes, int begin, int end,
                                      float* HWY_RESTRICT to) {
    const Tag d;
    for (int y = begin; y < end; ++y) {
#pragma GCC unroll 16
      for (int x = 0; x < kInputRow; x += kLanes) {
        V sum = hn::Zero(d);
#pragma GCC unroll 3
        for (int tx = 0; tx < 3; ++tx) {
          const int first = x - kLead - tile_start(tx);  // in the tile's row
          if (first <= -kLanes || first >= kSide) continue;
          const auto row_of = [&](int layer, int ty) {
            return planes[9 * layer + 3 * ty + tx] + (y - tile_start(ty)) * kSide + first;
          };
          V column = hn::LoadU(d, row_of(0, kFirst));
          if (kLast != kFirst) column = hn::Add(column, hn::LoadU(d, row_of(0, kLast)));
          if (kLayers == 2) column = hn::Add(column, hn::LoadU(d, row_of(1, kFirst)));
          if (kLayers == 2 && kLast != kFirst) column = hn::Add(column, hn::LoadU(d, row_of(1, kLast)));
          sum = hn::MulAdd(column, hn::LoadU(d, &kInTile[16 + first]), sum);
        }
        hn::Store(sum, d, to + y * kInputRow + x);
      }
    }
  }

  /// Returns whether any tile covers this plane.
  bool assemble_plane(const std::array<const float*, 27>& masses, int z) {
    std::array<const float*, 18> planes{};
    int layers = 0;
    for (int tz = 0; tz < (kDimensions == 3 ? 3 : 1); ++tz) {
      const int plane = kDimensions == 3 ? z - tile_start(tz) : 0;
      if (plane < 0 || plane >= kSide) continue;
      bool any = false;
#pragma GCC unroll 9
      for (int slot = 0; slot < 9; ++slot) {
        const float* const tile = masses[9 * tz + slot];
        planes[9 * layers + slot] = tile == nullptr ? &kEmptyPlane[16] : tile + plane * kSide * kSide;
        any |= tile != nullptr;
      }
      layers += int{any};
    }
    if (layers == 0) {
      std::fill_n(input(z), kInput * kInputRow, 0.0F);
    } else if (layers == 1) {
      overlay<1>(planes, input(z));
    } else {
      overlay<2>(planes, input(z));
    }
    return layers > 0;
  }

  template <int kTap = kWideRadius>
  static HWY_INLINE void add_taps(const float* row, V& narrow, V& wide) {
    const Tag d;
    // One operand comes from a load and one from a shuffle, which uses both kinds of execution port.
    const V pair = hn::Add(hn::LoadU(d, row + kLead + kWideRadius - kTap), load_offset<kTap>(row));
    if (kTap <= kNarrowRadius) narrow = hn::MulAdd(pair, hn::Set(d, kNarrowTaps[kTap]), narrow);
    wide = hn::MulAdd(pair, hn::Set(d, kWideTaps[kTap]), wide);
    if constexpr (kTap > 1) add_taps<kTap - 1>(row, narrow, wide);
  }

  void blur_along_x(const float* plane) {
    const Tag d;
    for (int y = 0; y < kInput; ++y) {
      for (int x = 0; x < kRow; x += kLanes) {
        const float* const row = &plane[y * kInputRow + x];
        V narrow = hn::Mul(load_offset<0>(row), hn::Set(d, kNarrowTaps[0]));
        V wide = hn::Mul(load_offset<0>(row), hn::Set(d, kWideTaps[0]));
        add_taps(row, narrow, wide);
        hn::Store(narrow, d, &narrow_rows_[y * kRow + x]);
        hn::Store(wide, d, &wide_rows_[y * kRow + x]);
      }
    }
  }

  alignas(64) std::array<Floats<kInput * kInputRow>, kDimensions == 3 ? 3 : 1> inputs_;
  alignas(64) Floats<kInput * kRow> narrow_rows_;
  alignas(64) Floats<kInput * kRow> wide_rows_;
  alignas(64) Floats<kInputDepth * kPlane> narrow_planes_;
  alignas(64) Floats<kInputDepth * kPlane> wide_planes_;
  alignas(64) Floats<(kDimensions == 3 ? 25 : 5) * kRow> excess_rows_{};
};

void blur(int dimensions, const std::array<const float*, 27>& masses, BlurredBrick& blurred) {
  if (dimensions == 2) {
    const BrickBlur<2> flat(masses, blurred);
  } else {
    const BrickBlur<3> solid(masses, blurred);
  }
}

void fill_field(int dimensions, const BlurredBrick& blurred, const BlurWeights& weights,
                const float* inherited, float* field) {
  (dimensions == 2 ? BrickBlur<2>::fill : BrickBlur<3>::fill)(blurred, weights, inherited, field);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(blur);
HWY_EXPORT(fill_field);

void blur_brick(int dimensions, const std::array<const float*, 27>& masses, BlurredBrick& blurred) {
  HWY_DYNAMIC_DISPATCH(blur)(dimensions, masses, blurred);
}

void add_blurs(int dimensions, const BlurredBrick& blurred, const BlurWeights& weights,
               const float* inherited, float* field) {
  HWY_DYNAMIC_DISPATCH(fill_field)(dimensions, blurred, weights, inherited, field);
}

}  // namespace sombrero::cpu
#endif
