// One level's two separable blurs on one brick, and their gradient.

#include "sombrero/cpu/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sombrero/cpu/tile_blur.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using V = hn::Vec<Tag>;
using pyramid::kNarrowRadius;
using pyramid::kNarrowTaps;
using pyramid::kWideRadius;
using pyramid::kWideTaps;

constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag()));

/// Blurs across rows: kOutputs of them from kOutputs + 2 kRadius, several at a time to reuse each load.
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
      V sum[kGroup];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 5
      for (V& one : sum) one = hn::Zero(d);
#pragma GCC unroll 19
      for (int in = 0; in < kGroup + 2 * kRadius; ++in) {
        const V value = hn::Load(d, from + (first + in) * stride + x);
#pragma GCC unroll 7
        for (int out = 0; out < kGroup; ++out) {
          const int distance = in - kRadius > out ? in - kRadius - out : out + kRadius - in;
          if (distance <= kRadius) sum[out] = hn::MulAdd(value, tap[distance], sum[out]);
        }
      }
#pragma GCC unroll 7
      for (int out = 0; out < kGroup; ++out) hn::Store(sum[out], d, to + (first + out) * stride + x);
    }
  }
}

/// The source is the 3^D tiles laid over each other: in 3D it starts at the left tile's second node.
/// The blurred images start kWideRadius nodes into it, and the brick's own tile two nodes into them.
template <int kDimensions>
class BrickBlur {
  using Shape = TileShape<kDimensions>;
  template <int kCount>
  using Floats = std::array<float, kCount>;
  static constexpr int kSide = Shape::kSide;
  static constexpr int kBlurred = kSide + 4;
  static constexpr int kSource = kBlurred + 2 * kWideRadius;
  static constexpr int kRow = divide_up(kBlurred, 16) * 16;
  static constexpr int kSourceRow = kRow + 16;
  static constexpr int kPlane = kRow * kBlurred;
  static constexpr int kSourceDepth = kDimensions == 3 ? kSource : 1;
  static constexpr int kDepth = kDimensions == 3 ? kBlurred : 1;
  static constexpr int kSkip =
      kWideRadius - kNarrowRadius;  // source nodes that the narrow blur does not reach

  /// Where tile t (0, 1, 2) starts along an axis of the source.
  static constexpr int tile_start(int t) { return kWideRadius + 2 + (t - 1) * Shape::kCells; }

  // Whole vectors are read across the ends of a tile's row, and multiplied by this to keep the row alone.
  static constexpr auto kInTile = [] {
    std::array<float, kSide + 32> mask{};
    for (int i = 0; i < kSide; ++i) mask[16 + i] = 1;
    return mask;
  }();
  static constexpr std::array<float, kSide * kSide + 32> kEmptyPlane{};

  /// Of BlurredBrick::excess, for a blurred node.
  static constexpr int zone_of(int node) {
    const int corner = node - 3;
    return int{corner >= 0} + int{corner >= Shape::kCells / 2} + int{corner > Shape::kCells / 2} +
           int{corner > Shape::kCells};
  }

 public:
  BrickBlur(const std::array<const float*, 27>& masses, BlurredBrick& blurred) {
    for (int z = 0; z < kSourceDepth; ++z) {
      if constexpr (kDimensions == 3) fetch_plane(masses, z + 2);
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
      blur_along_x(source(z));
      blur_rows<kWideRadius, kBlurred, kRow>(wide_rows_.data(), kRow, kWideTaps.data(), wide);
      if (kDimensions == 3 && (z < kSkip || z >= kSource - kSkip)) continue;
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
    const V near_tap = hn::Set(d, pyramid::kSlopeTaps[0] * weights.inverse_cell);
    const V far_tap = hn::Set(d, pyramid::kSlopeTaps[1] * weights.inverse_cell);
    for (int row = 0; row < kSide * Shape::kDepth; ++row) {
      const int z = kDimensions == 3 ? row / kSide + 2 : 0;
      alignas(64) std::array<float, std::size_t{4} * kRow> records;
      for (int x = 0; x < kSide; x += kLanes) {
        const float* const centre = &depth[z * kPlane + (row % kSide + 2) * kRow + 2 + x];
        hn::StoreInterleaved4(slope(centre, 1, near_tap, far_tap), slope(centre, kRow, near_tap, far_tap),
                              kDimensions == 3 ? slope(centre, kPlane, near_tap, far_tap) : hn::Zero(d),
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
  float* source(int z) { return sources_[z % sources_.size()].data(); }

  void measure_excess(int z) {
    const Tag d;
    float* const rows = &excess_rows_[kDimensions == 3 ? 5 * zone_of(z - kWideRadius) * kRow : 0];
    for (int y = 0; y < kBlurred; ++y) {
      for (int x = 0; x < kBlurred; x += kLanes) {
        const int at = (kWideRadius + y) * kSourceRow + kWideRadius + x;
        const float* const centre = source(z) + at;
        V around = hn::Add(hn::Add(hn::LoadU(d, centre - 1), hn::LoadU(d, centre + 1)),
                           hn::Add(hn::LoadU(d, centre - kSourceRow), hn::LoadU(d, centre + kSourceRow)));
        if constexpr (kDimensions == 3)
          around =
              hn::Add(around, hn::Add(hn::LoadU(d, source(z - 1) + at), hn::LoadU(d, source(z + 1) + at)));
        const V excess = hn::Abs(hn::NegMulAdd(around, hn::Set(d, 0.5F / kDimensions), hn::LoadU(d, centre)));
        float* const largest = rows + zone_of(y) * kRow + x;
        hn::Store(hn::Max(hn::Load(d, largest), excess), d, largest);
      }
    }
  }

  static HWY_INLINE V slope(const float* centre, int stride, V near_tap, V far_tap) {
    const Tag d;
    const V near = hn::Sub(hn::LoadU(d, centre + stride), hn::LoadU(d, centre - stride));
    const V far = hn::Sub(hn::LoadU(d, centre + 2 * stride), hn::LoadU(d, centre - 2 * stride));
    return hn::MulAdd(near, near_tap, hn::Mul(far, far_tap));
  }

  /// Adds some rows of three tiles that follow each other along x to the source plane.
  static HWY_INLINE void add_rows(const std::array<const float*, 3>& tiles, int rows, float* to) {
    const Tag d;
    for (int row = 0; row < rows; ++row) {
#pragma GCC unroll 16
      for (int x = 0; x < kSource; x += kLanes) {
        V sum = hn::Load(d, to + row * kSourceRow + x);
#pragma GCC unroll 3
        for (int t = 0; t < 3; ++t) {
          const int first = x - tile_start(t);  // in the tile's row
          if (first <= -kLanes || first >= kSide) continue;
          sum = hn::MulAdd(hn::LoadU(d, tiles[t] + row * kSide + first), hn::LoadU(d, &kInTile[16 + first]),
                           sum);
        }
        hn::Store(sum, d, to + row * kSourceRow + x);
      }
    }
  }

  /// The tiles lie all over memory, so each plane's are fetched while those before are blurred.
  static HWY_INLINE void fetch_plane(const std::array<const float*, 27>& masses, int z) {
    for (int slot = 0; slot < 27; ++slot) {
      const int plane = z - tile_start(slot / 9);
      if (masses[slot] == nullptr || plane < 0 || plane >= kSide) continue;
#pragma GCC unroll 8
      for (int i = 0; i < kSide * kSide; i += 16)
        __builtin_prefetch(masses[slot] + plane * kSide * kSide + i, 0, 3);
    }
  }

  /// Returns whether any tile reaches this plane.
  bool assemble_plane(const std::array<const float*, 27>& masses, int z) {
    float* const to = source(z);
#pragma GCC unroll 50
    for (int i = 0; i < kSource * kSourceRow; i += kLanes) hn::Store(hn::Zero(Tag()), Tag(), to + i);
    bool any = false;
    for (int tz = 0; tz < (kDimensions == 3 ? 3 : 1); ++tz) {
      const int plane = kDimensions == 3 ? z - tile_start(tz) : 0;
      if (plane < 0 || plane >= kSide) continue;
      for (int ty = 0; ty < 3; ++ty) {
        const int first = std::max(tile_start(ty), 0);
        const int rows = std::min(tile_start(ty) + kSide, kSource) - first;
        const int offset = (plane * kSide + first - tile_start(ty)) * kSide;
        const float* const* const tiles = &masses[9 * tz + 3 * ty];
        if (tiles[0] == nullptr && tiles[1] == nullptr && tiles[2] == nullptr) continue;
        const auto start = [&](int t) { return tiles[t] == nullptr ? &kEmptyPlane[16] : tiles[t] + offset; };
        add_rows({start(0), start(1), start(2)}, rows, to + first * kSourceRow);
        any = true;
      }
    }
    return any;
  }

  void blur_along_x(const float* plane) {
    const Tag d;
    for (int y = 0; y < kSource; ++y) {
      for (int x = 0; x < kRow; x += kLanes) {
        const float* const centre = &plane[y * kSourceRow + kWideRadius + x];
        V narrow = hn::Mul(hn::LoadU(d, centre), hn::Set(d, kNarrowTaps[0]));
        V wide = hn::Mul(hn::LoadU(d, centre), hn::Set(d, kWideTaps[0]));
#pragma GCC unroll 6
        for (int k = 1; k <= kWideRadius; ++k) {
          const V pair = hn::Add(hn::LoadU(d, centre - k), hn::LoadU(d, centre + k));
          if (k <= kNarrowRadius) narrow = hn::MulAdd(pair, hn::Set(d, kNarrowTaps[k]), narrow);
          wide = hn::MulAdd(pair, hn::Set(d, kWideTaps[k]), wide);
        }
        hn::Store(narrow, d, &narrow_rows_[y * kRow + x]);
        hn::Store(wide, d, &wide_rows_[y * kRow + x]);
      }
    }
  }

  alignas(64) std::array<Floats<kSource * kSourceRow>, kDimensions == 3 ? 3 : 1> sources_;
  alignas(64) Floats<kSource * kRow> narrow_rows_;
  alignas(64) Floats<kSource * kRow> wide_rows_;
  alignas(64) Floats<kSourceDepth * kPlane> narrow_planes_;
  alignas(64) Floats<kSourceDepth * kPlane> wide_planes_;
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
