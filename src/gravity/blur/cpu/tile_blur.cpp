// One level's separable blurs on a block of bricks, and their gradient. With * the convolution along every
// axis in turn, and the taps and weights of gravity/blur/pyramid.h:
//   depth = narrow (kNarrowTaps * mass) + wide (kWideTaps * mass) + sharp mass,   Phi = -depth,
//   a_i = sum over k = 1, 2 of kGradientTaps[k - 1] (depth_(i+k) - depth_(i-k)) / cell, along each axis.
// Each term's mass is the sum over the images, with their factors for that term.

#include "gravity/blur/cpu/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/blur/cpu/tile_blur.cpp"
#include <hwy/foreach_target.h>

#include "gravity/blur/cpu/permute-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

using pyramid::kNarrowRadius;
using pyramid::kNarrowTaps;
using pyramid::kWideRadius;
using pyramid::kWideTaps;

/// Blurs across rows, making kOutputs rows from kOutputs + 2 kRadius. Each row is loaded once, and before its
/// place is written, so `to` may be `from` or precede it by whole rows.
template <int kRadius, int kOutputs, int kStride>
HWY_NOINLINE void blur_rows(const float* from, int width, const float* taps, float* to) {
  const Tag d;
  V tap[kRadius + 1];  // NOLINT(modernize-avoid-c-arrays): std::array drops a vector's attributes
#pragma GCC unroll 6
  for (int k = 0; k <= kRadius; ++k) tap[k] = hn::Set(d, taps[k]);
  for (int x = 0; x < width; x += kLanes) {
    V row[kOutputs + 2 * kRadius];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 10
    for (int in = 0; in < 2 * kRadius; ++in) row[in] = hn::Load(d, from + in * kStride + x);
#pragma GCC unroll 40
    for (int out = 0; out < kOutputs; ++out) {
      row[out + 2 * kRadius] = hn::Load(d, from + (out + 2 * kRadius) * kStride + x);
      const V* const centre = &row[out + kRadius];
      V sum = hn::Mul(*centre, tap[0]);
#pragma GCC unroll 5
      for (int k = 1; k <= kRadius; ++k) sum = hn::MulAdd(hn::Add(centre[-k], centre[k]), tap[k], sum);
      hn::Store(sum, d, to + out * kStride + x);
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

/// The layout of a BlurredBlock. The first brick's tile starts two nodes into the blurred images.
template <int kDimensions>
struct BlockLayout {
  using Shape = TileShape<kDimensions>;
  static constexpr int kSide = Shape::kSide;
  static constexpr int kCells = Shape::kCells;
  static constexpr int kBlurred = kSide + 4;  // nodes along an axis, for one brick
  static constexpr int kMaxBlurred = kDimensions == 3 ? kBlurred + kCells : kBlurred;
  static constexpr int kRow = divide_up(kBlurred, 16) * 16;
  static constexpr int kPlane = kRow * kMaxBlurred;
  /// The sharp image has one more plane on either side, for the excess.
  static constexpr int kSharpStart = kDimensions == 3 ? kPlane : 0;

  /// The zone of BlurredBlock::excess that contains a blurred node. The zones divide wherever the nodes of an
  /// octant, or those around it, begin or end.
  static constexpr int kZones = 9;
  static constexpr auto kZoneOf = [] {
    constexpr int kHalf = kCells / 2;
    std::array<int, kMaxBlurred> zones{};
    for (int node = 0; node < kMaxBlurred; ++node) {
      for (const int start :
           {0, kHalf, kHalf + 1, kCells, kCells + 1, kCells + kHalf, kCells + kHalf + 1, 2 * kCells + 1})
        zones[node] += int{node - 3 >= start};
    }
    return zones;
  }();
};

/// The input is the sum of the overlapping tiles: in 3D it starts at the left tile's second node. Its rows
/// start kLead floats early, so that each tile starts on a multiple of eight. The blurred images start
/// kWideRadius nodes into the input.
template <int kDimensions>
class BlockBlur {
  using Layout = BlockLayout<kDimensions>;
  template <int kCount>
  using Floats = std::array<float, kCount>;
  static constexpr int kSide = Layout::kSide;
  static constexpr int kCells = Layout::kCells;
  static constexpr int kRow = Layout::kRow;
  static constexpr int kPlane = Layout::kPlane;
  static constexpr int kMaxInput = Layout::kMaxBlurred + 2 * kWideRadius;
  static constexpr int kInputRow = kRow + 16;
  static constexpr int kLead = 1;
  /// Input nodes that the narrow blur does not reach.
  static constexpr int kSkip = kWideRadius - kNarrowRadius;
  /// One plane from each of two layers of overlapping tiles.
  using Planes = std::array<std::array<const float*, 12>, 2>;

  /// Where tile t starts along an axis of the input. Tile 1 is the first of the block.
  static constexpr int tile_start(int t) { return kWideRadius + 2 + (t - 1) * kCells; }

  // Whole vectors are read across the ends of a tile's row, and multiplied by this mask to keep only the row.
  static constexpr auto kInTile = [] {
    std::array<float, kSide + 32> mask{};
    for (int i = 0; i < kSide; ++i) mask[16 + i] = 1;
    return mask;
  }();
  static constexpr std::array<float, kSide * kSide + 32> kEmptyPlane{};

 public:
  BlockBlur(BlockShape shape, BlurredBlock& blurred)
      : shape_(shape),
        rows_(Layout::kBlurred + (shape.along_y - 1) * kCells),
        planes_(Layout::kBlurred + (shape.along_z - 1) * kCells),
        blurred_(blurred) {}

  void run(std::span<const BlurSource> sources) {
    clear(blurred_.excess.data(), (kDimensions == 3 ? Layout::kZones : 1) * Layout::kZones * kRow);
    if constexpr (kDimensions == 2) {
      blur_plane(sources, 0, blurred_.sharp.data());
      measure_excess(0);
    } else {
      for (int z = 0; z < planes_ + 2 * kWideRadius; ++z) {
        const int sharp_plane = z - kWideRadius + 1;
        const bool has_sharp = sharp_plane >= 0 && sharp_plane < planes_ + 2;
        blur_plane(sources, z, has_sharp ? &blurred_.sharp[sharp_plane * kPlane] : nullptr);
        if (has_sharp && sharp_plane >= 2) measure_excess(sharp_plane - 2);
      }
      float* const narrow = blurred_.narrow.data();
      float* const wide = blurred_.wide.data();
      blur_across<kWideRadius, kPlane>(shape_.along_z, wide, rows_ * kRow, kWideTaps.data(), wide);
      blur_across<kNarrowRadius, kPlane>(shape_.along_z, narrow + kSkip * kPlane, rows_ * kRow,
                                         kNarrowTaps.data(), narrow);
    }
  }

 private:
  static void clear(float* floats, int count) {
    for (int i = 0; i < count; i += kLanes) hn::Store(hn::Zero(Tag()), Tag(), floats + i);
  }

  template <int kRadius, int kStride>
  static void blur_across(int bricks, const float* from, int width, const float* taps, float* to) {
    if (bricks == 1) return blur_rows<kRadius, Layout::kBlurred, kStride>(from, width, taps, to);
    blur_rows<kRadius, Layout::kMaxBlurred, kStride>(from, width, taps, to);
  }

  /// Blurs one plane of the input along x and y.
  void blur_plane(std::span<const BlurSource> sources, int z, float* sharp) {
    float* const narrow = &blurred_.narrow[z * kPlane];
    float* const wide = &blurred_.wide[z * kPlane];
    float* const ring = rings_[z % 2].data();
    bool any = false;
    for (const BlurSource& source : sources) {
      if (!assemble_plane(source, z)) continue;
      any ? blur_along_x<true>(source.factors) : blur_along_x<false>(source.factors);
      if (sharp != nullptr) {
        any ? keep_sharp<true>(source.factors.sharp, sharp, ring)
            : keep_sharp<false>(source.factors.sharp, sharp, ring);
      }
      any = true;
    }
    if (!any) {
      for (float* const plane : {narrow, wide, ring, sharp})
        clear(plane, plane != nullptr ? rows_ * kRow : 0);
      return;
    }
    blur_across<kWideRadius, kRow>(shape_.along_y, wide_rows_.data(), kRow, kWideTaps.data(), wide);
    if (kDimensions == 3 && (z < kSkip || z >= planes_ + 2 * kWideRadius - kSkip)) return;
    blur_across<kNarrowRadius, kRow>(shape_.along_y, &narrow_rows_[kSkip * kRow], kRow, kNarrowTaps.data(),
                                     narrow);
  }

  /// Loads the input nodes that are kOffset along x from a vector of blurred nodes.
  template <int kOffset>
  static HWY_INLINE V load_offset(const float* row) {
    return load_shifted<kLead + kWideRadius + kOffset>(row);
  }

  template <bool kAdd>
  static HWY_INLINE V scaled_onto(V value, V factor, const float* earlier) {
    return kAdd ? hn::MulAdd(value, factor, hn::Load(Tag(), earlier)) : hn::Mul(value, factor);
  }

  /// Keeps each node's mass, and the sum of its four neighbours in the plane.
  template <bool kAdd>
  void keep_sharp(float factor, float* HWY_RESTRICT sharp, float* HWY_RESTRICT ring) const {
    const Tag d;
    const int rows = rows_;
    for (int x = 0; x < kRow; x += kLanes) {
      const float* row = &input_[kWideRadius * kInputRow + x];
      V before = load_offset<0>(row - kInputRow);
      V centre = load_offset<0>(row);
      for (int at = x; at < rows * kRow; at += kRow, row += kInputRow) {
        const V after = load_offset<0>(row + kInputRow);
        const V around = hn::Add(hn::Add(load_offset<-1>(row), load_offset<1>(row)), hn::Add(before, after));
        hn::Store(scaled_onto<kAdd>(centre, all_lanes(factor), sharp + at), d, sharp + at);
        hn::Store(scaled_onto<kAdd>(around, all_lanes(factor), ring + at), d, ring + at);
        before = centre;
        centre = after;
      }
    }
  }

  void measure_excess(int plane) {
    const Tag d;
    const float* const sharp = &blurred_.sharp[Layout::kSharpStart + plane * kPlane];
    const float* const ring = rings_[kDimensions == 3 ? (plane + kWideRadius) % 2 : 0].data();
    float* const zones = &blurred_.excess[Layout::kZoneOf[plane] * Layout::kZones * kRow];
    const int rows = rows_;
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < kRow; x += kLanes) {
        const int at = y * kRow + x;
        V around = hn::Load(d, ring + at);
        if constexpr (kDimensions == 3)
          around =
              hn::Add(around, hn::Add(hn::Load(d, sharp + at - kPlane), hn::Load(d, sharp + at + kPlane)));
        const V excess =
            hn::Abs(hn::NegMulAdd(around, all_lanes(0.5F / kDimensions), hn::Load(d, sharp + at)));
        float* const largest = zones + Layout::kZoneOf[y] * kRow + x;
        hn::Store(hn::Max(hn::Load(d, largest), excess), d, largest);
      }
    }
  }

  template <int kLayers>
  HWY_INLINE void overlay(const Planes& planes) {
    constexpr int kShared = kSide - kCells;
    const int last = shape_.along_y + 1;
    overlay_rows<kLayers, false>(planes, 0, -tile_start(0), kCells);
    for (int t = 1; t <= last; ++t) {
      overlay_rows<kLayers, true>(planes, t, 0, kShared);
      overlay_rows<kLayers, false>(planes, t, kShared, t < last ? kCells : kShared + 2 + kWideRadius);
    }
  }

  /// Sums the rows `begin` to `end` of tile t along y, and with kOverlap the same rows in the tile before.
  template <int kLayers, bool kOverlap>
  HWY_INLINE void overlay_rows(const Planes& planes, int t, int begin, int end) {
    const Tag d;
    float* HWY_RESTRICT const to = input_.data();
    for (int y = begin; y < end; ++y) {
#pragma GCC unroll 16
      for (int x = 0; x < kInputRow; x += kLanes) {
        V sum = hn::Zero(d);
#pragma GCC unroll 3
        for (int tx = 0; tx < 3; ++tx) {
          const int first = x - kLead - tile_start(tx);  // in the tile's row
          if (first <= -kLanes || first >= kSide) continue;
          const auto row_of = [&](int layer, int back) {
            return planes[layer][3 * (t - back) + tx] + (y + back * kCells) * kSide + first;
          };
          V column = hn::LoadU(d, row_of(0, 0));
          if (kOverlap) column = hn::Add(column, hn::LoadU(d, row_of(0, 1)));
          if (kLayers == 2) column = hn::Add(column, hn::LoadU(d, row_of(1, 0)));
          if (kLayers == 2 && kOverlap) column = hn::Add(column, hn::LoadU(d, row_of(1, 1)));
          sum = hn::MulAdd(column, hn::LoadU(d, &kInTile[16 + first]), sum);
        }
        hn::Store(sum, d, to + (tile_start(t) + y) * kInputRow + x);
      }
    }
  }

  /// Returns whether any tile covers this plane.
  bool assemble_plane(const BlurSource& source, int z) {
    Planes planes;
    int layers = 0;
    const int latest = kDimensions == 3 ? std::min((z - tile_start(0)) / kCells, shape_.along_z + 1) : 0;
    for (int tz = std::max(latest - 1, 0); tz <= latest; ++tz) {
      const int plane = kDimensions == 3 ? z - tile_start(tz) : 0;
      if (plane >= kSide) continue;
      bool any = false;
#pragma GCC unroll 12
      for (int slot = 0; slot < 12; ++slot) {
        const float* const tile = source.tiles[12 * tz + slot];
        planes[layers][slot] = tile == nullptr ? &kEmptyPlane[16] : tile + plane * kSide * kSide;
        any |= tile != nullptr;
      }
      layers += int{any};
    }
    if (layers == 1) overlay<1>(planes);
    if (layers == 2) overlay<2>(planes);
    return layers > 0;
  }

  template <int kTap = kWideRadius>
  static HWY_INLINE void add_taps(const float* row, const V* narrow_taps, const V* wide_taps, V& narrow,
                                  V& wide) {
    // One operand comes from a load and one from a shuffle, which uses both kinds of execution port.
    const V pair = hn::Add(hn::LoadU(Tag(), row + kLead + kWideRadius - kTap), load_offset<kTap>(row));
    if (kTap <= kNarrowRadius) narrow = hn::MulAdd(pair, narrow_taps[kTap], narrow);
    wide = hn::MulAdd(pair, wide_taps[kTap], wide);
    if constexpr (kTap > 1) add_taps<kTap - 1>(row, narrow_taps, wide_taps, narrow, wide);
  }

  template <bool kAdd>
  void blur_along_x(const BlurWeights& factors) {
    const Tag d;
    V narrow_taps[kWideRadius + 1];  // NOLINT(modernize-avoid-c-arrays)
    V wide_taps[kWideRadius + 1];    // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 6
    for (int k = 0; k <= kWideRadius; ++k) {
      narrow_taps[k] = all_lanes(kNarrowTaps[k] * factors.narrow);
      wide_taps[k] = all_lanes(kWideTaps[k] * factors.wide);
    }
    const int rows = rows_ + 2 * kWideRadius;
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < kRow; x += kLanes) {
        const float* const row = &input_[y * kInputRow + x];
        const int at = y * kRow + x;
        V narrow = scaled_onto<kAdd>(load_offset<0>(row), narrow_taps[0], &narrow_rows_[at]);
        V wide = scaled_onto<kAdd>(load_offset<0>(row), wide_taps[0], &wide_rows_[at]);
        add_taps(row, narrow_taps, wide_taps, narrow, wide);
        hn::Store(narrow, d, &narrow_rows_[at]);
        hn::Store(wide, d, &wide_rows_[at]);
      }
    }
  }

  alignas(64) Floats<kMaxInput * kInputRow> input_;  // one plane of one image
  alignas(64) Floats<kMaxInput * kRow> narrow_rows_;
  alignas(64) Floats<kMaxInput * kRow> wide_rows_;
  alignas(64) std::array<Floats<kPlane>, 2> rings_;  // of the last two planes
  BlockShape shape_;
  int rows_;  // of the blurred images
  int planes_;
  BlurredBlock& blurred_;
};

/// Reads one brick's part of a BlurredBlock.
template <int kDimensions>
class BrickField {
  using Layout = BlockLayout<kDimensions>;
  using Shape = TileShape<kDimensions>;
  static constexpr int kSide = Layout::kSide;
  static constexpr int kCells = Layout::kCells;
  static constexpr int kHalf = kCells / 2;
  static constexpr int kRow = Layout::kRow;
  static constexpr int kDepthPlane = kRow * Layout::kBlurred;

  /// The first and last of some nodes along an axis.
  struct Nodes {
    int first;
    int last;
  };

 public:
  static std::array<Excess, 8> excess(const BlurredBrick& blurred) {
    std::array<Excess, 8> found{};
    for (int octant = 0; octant < 1 << kDimensions; octant += 2) {
      for (const bool around : {false, true}) {
        const Nodes y = excess_nodes((octant >> 1) & 1, around, blurred.member & 1);
        const Nodes z = kDimensions == 3 ? excess_nodes(octant >> 2, around, blurred.member >> 1) : Nodes{};
        const std::array<float, 2> halves = largest_excess(blurred.block, y, z, around);
        for (int half = 0; half < 2; ++half)
          (around ? found[octant + half].around : found[octant + half].inside) = halves[half];
      }
    }
    return found;
  }

  static void fill(const BlurredBrick& blurred, const BlurWeights& weights, int octants,
                   const float* inherited, float* field) {
    const Nodes y = nodes_read(octants & 0x33, octants & 0xCC);
    const Nodes z = kDimensions == 3 ? nodes_read(octants & 0x0F, octants & 0xF0) : Nodes{};
    // Minus the potential. Spare lanes read past the end of a row.
    alignas(64) std::array<float, std::size_t{kDimensions == 3 ? Layout::kBlurred : 1} * kDepthPlane + 16>
        depth;
    constexpr int kMargin = kDimensions == 3 ? 2 : 0;
    for (int plane = z.first; plane <= z.last + 2 * kMargin; ++plane) {
      const int inset = plane < z.first + kMargin || plane > z.last + kMargin ? 2 : 0;
      const int first_row = y.first + inset;
      const int start = (plane + (blurred.member >> 1) * kCells) * Layout::kPlane +
                        (first_row + (blurred.member & 1) * kCells) * kRow;
      weigh(blurred.block, weights, start, (y.last + 5 - inset - first_row) * kRow,
            &depth[plane * kDepthPlane + first_row * kRow]);
    }
    const V near_tap = all_lanes(pyramid::kGradientTaps[0] * blurred.inverse_cell);
    const V far_tap = all_lanes(pyramid::kGradientTaps[1] * blurred.inverse_cell);
    for (int plane = z.first; plane <= z.last; ++plane) {
      for (int row = y.first; row <= y.last; ++row) {
        const int at = (plane * kSide + row) * Shape::kFieldRow;
        add_row(&depth[(plane + kMargin) * kDepthPlane + (row + 2) * kRow], near_tap, far_tap, inherited + at,
                field + at);
      }
    }
  }

 private:
  /// The blurred nodes of one half of a brick, or those and the nodes around them.
  static constexpr Nodes excess_nodes(int half, bool around, int brick) {
    const int corner = 3 + brick * kCells;
    if (!around) return {corner + half * kHalf, corner + (half + 1) * kHalf};
    return {corner - 3 * (1 - half), corner + kCells + 3 * half};
  }

  /// For the two halves along x.
  static HWY_INLINE std::array<float, 2> largest_excess(const BlurredBlock& block, Nodes y, Nodes z,
                                                        bool around) {
    const Tag d;
    V halves[2] = {hn::Zero(d), hn::Zero(d)};  // NOLINT(modernize-avoid-c-arrays)
    for (int x = 0; x < kRow; x += kLanes) {
      V largest = hn::Zero(d);
      for (int k = Layout::kZoneOf[z.first]; k <= Layout::kZoneOf[z.last]; ++k) {
        for (int j = Layout::kZoneOf[y.first]; j <= Layout::kZoneOf[y.last]; ++j)
          largest = hn::Max(largest, hn::Load(d, &block.excess[(k * Layout::kZones + j) * kRow + x]));
      }
      const V nodes = hn::Iota(d, static_cast<float>(x));
#pragma GCC unroll 2
      for (int half = 0; half < 2; ++half) {
        const Nodes wanted = excess_nodes(half, around, 0);
        const auto counts = hn::And(hn::Ge(nodes, all_lanes(static_cast<float>(wanted.first))),
                                    hn::Le(nodes, all_lanes(static_cast<float>(wanted.last))));
        halves[half] = hn::Max(halves[half], hn::IfThenElseZero(counts, largest));
      }
    }
    return {hn::GetLane(hn::MaxOfLanes(d, halves[0])), hn::GetLane(hn::MaxOfLanes(d, halves[1]))};
  }

  /// The tile's nodes that particles in its lower or upper half read.
  static Nodes nodes_read(int lower, int upper) {
    return {lower != 0 ? 0 : kHalf, upper != 0 ? kSide - 1 : kHalf + 2};
  }

  static HWY_INLINE void weigh(const BlurredBlock& block, const BlurWeights weights, int start, int count,
                               float* HWY_RESTRICT depth) {
    const Tag d;
    // An image that has no weight is replaced by one that is being read anyway.
    const float* const narrow = &block.narrow[start];
    const float* const wide = weights.wide != 0 ? &block.wide[start] : narrow;
    const float* const sharp = weights.sharp != 0 ? &block.sharp[Layout::kSharpStart + start] : narrow;
    for (int i = 0; i < count; i += kLanes) {
      V sum = hn::Mul(hn::Load(d, wide + i), all_lanes(weights.wide));
      sum = hn::MulAdd(hn::Load(d, narrow + i), all_lanes(weights.narrow), sum);
      hn::Store(hn::MulAdd(hn::Load(d, sharp + i), all_lanes(weights.sharp), sum), d, depth + i);
    }
  }

  static HWY_INLINE V derivative(const float* centre, int stride, V near_tap, V far_tap) {
    const Tag d;
    const V near = hn::Sub(hn::LoadU(d, centre + stride), hn::LoadU(d, centre - stride));
    const V far = hn::Sub(hn::LoadU(d, centre + 2 * stride), hn::LoadU(d, centre - 2 * stride));
    return hn::MulAdd(near, near_tap, hn::Mul(far, far_tap));
  }

  template <int kShift>
  static constexpr auto kShifted = by_lane<int>([](int lane) { return (lane + kShift) & 15; });
  /// Two components of eight nodes in turn, and then all four components of four nodes.
  template <int kFirst>
  static constexpr auto kPairs = by_lane<int>([](int lane) {
    return std::min(kFirst + lane / 2, kSide - 1) + 2 + lane % 2 * 16;
  });
  template <int kFirst>
  static constexpr auto kRecords = by_lane<int>([](int lane) {
    return 2 * (kFirst + lane / 4) + lane % 2 + lane % 4 / 2 * 16;
  });

  /// `depth` is a row of blurred nodes, and the other two are rows of field tiles.
  static HWY_INLINE void add_row(const float* depth, V near_tap, V far_tap, const float* inherited,
                                 float* field) {
    const Tag d;
    if constexpr (kCanPermute && kDimensions == 3) {
      const V centre = hn::Load(d, depth);
      const V near = hn::Sub(permute(centre, centre, kShifted<1>), permute(centre, centre, kShifted<-1>));
      const V far = hn::Sub(permute(centre, centre, kShifted<2>), permute(centre, centre, kShifted<-2>));
      const V x = hn::MulAdd(near, near_tap, hn::Mul(far, far_tap));
      const V y = derivative(depth, kRow, near_tap, far_tap);
      const V z = derivative(depth, kDepthPlane, near_tap, far_tap);
      const V potential = hn::Neg(centre);
      const V xy = permute(x, y, kPairs<0>);
      const V zw = permute(z, potential, kPairs<0>);
      const V last = permute(permute(x, y, kPairs<8>), permute(z, potential, kPairs<8>), kRecords<0>);
      hn::Store(hn::Add(permute(xy, zw, kRecords<0>), hn::Load(d, inherited)), d, field);
      hn::Store(hn::Add(permute(xy, zw, kRecords<4>), hn::Load(d, inherited + 16)), d, field + 16);
      hn::Store(hn::Add(last, hn::Load(d, inherited + 32)), d, field + 32);
    } else {
      alignas(64) std::array<float, std::size_t{4} * kRow> records;
      for (int x = 0; x < kSide; x += kLanes) {
        const float* const centre = depth + 2 + x;
        hn::StoreInterleaved4(
            derivative(centre, 1, near_tap, far_tap), derivative(centre, kRow, near_tap, far_tap),
            kDimensions == 3 ? derivative(centre, kDepthPlane, near_tap, far_tap) : hn::Zero(d),
            hn::Neg(hn::LoadU(d, centre)), d, &records[4 * x]);
      }
      for (int i = 0; i < std::min(Shape::kFieldRow, 4 * divide_up(kSide, kLanes) * kLanes); i += kLanes)
        hn::Store(hn::Add(hn::Load(d, &records[i]), hn::Load(d, inherited + i)), d, field + i);
    }
  }
};

void blur(int dimensions, BlockShape shape, std::span<const BlurSource> sources, BlurredBlock& blurred) {
  dimensions == 2 ? BlockBlur<2>(shape, blurred).run(sources) : BlockBlur<3>(shape, blurred).run(sources);
}

std::array<Excess, 8> find_excess(int dimensions, const BlurredBrick& blurred) {
  return dimensions == 2 ? BrickField<2>::excess(blurred) : BrickField<3>::excess(blurred);
}

void fill_field(int dimensions, const BlurredBrick& blurred, const BlurWeights& weights, int octants,
                const float* inherited, float* field) {
  (dimensions == 2 ? BrickField<2>::fill : BrickField<3>::fill)(blurred, weights, octants, inherited, field);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(blur);
HWY_EXPORT(find_excess);
HWY_EXPORT(fill_field);

void blur_block(int dimensions, BlockShape shape, std::span<const BlurSource> sources,
                BlurredBlock& blurred) {
  HWY_DYNAMIC_DISPATCH(blur)(dimensions, shape, sources, blurred);
}

std::array<Excess, 8> excess_by_octant(int dimensions, const BlurredBrick& blurred) {
  return HWY_DYNAMIC_DISPATCH(find_excess)(dimensions, blurred);
}

void add_blurs(int dimensions, const BlurredBrick& blurred, const BlurWeights& weights, int octants,
               const float* inherited, float* field) {
  HWY_DYNAMIC_DISPATCH(fill_field)(dimensions, blurred, weights, octants, inherited, field);
}

}  // namespace sombrero::cpu
#endif
