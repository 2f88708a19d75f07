// Mass deposition and field interpolation, with the cubic B-spline cloud (Hockney and Eastwood 1981). With W
// the product over the axes of B(offset in cells), and n a node:
//   mass_n = sum_j m_j W(x_j - n),   field(x) = sum_n field_n W(x - n).
// Both use the same kernel, so that on each level the forces between two particles are equal and opposite.

#include <algorithm>

#include "gravity/blur/cpu/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/blur/cpu/tile_clouds.cpp"
#include <hwy/foreach_target.h>

#include "compute/cpu/quad-inl.h"
#include "gravity/blur/cpu/permute-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

/// Consecutive particles of one brick. Whole vectors may be read across the end of each column.
struct Run {
  std::array<const float*, 4> columns;  // x, y, z, mass
  std::size_t count;
  float inverse_side;
  bool in_root;

  Run(const BrickParticles& particles, IndexRange range)
      : columns(), count(range.size()), inverse_side(particles.inverse_side), in_root(particles.in_root) {
    for (int k = 0; k < 4; ++k) columns[k] = particles.bodies.columns[k].data() + range.begin;
  }
};

/// Copies of those among some particles that have a share of an image.
struct Selection {
  static constexpr std::size_t kCapacity = 2048;

  alignas(64) std::array<std::array<float, kCapacity + kLanes>, 4> columns;
  // These two are only for reading the field.
  alignas(64) std::array<float, kCapacity + kLanes> share;  // negative if this is the particle's second image
  alignas(64) std::array<std::int32_t, kCapacity + kLanes> offset;  // from the start of the range

  /// With kDeposit, the masses are multiplied by the shares.
  template <bool kDeposit>
  HWY_INLINE Run select(const BrickParticles& particles, IndexRange range) {
    const Tag d;
    const hn::RebindToSigned<Tag> integers;
    const pyramid::Image image = *particles.image;
    const V rise = all_lanes(1 / (image.softness - image.softness_below));
    const V fall = all_lanes(1 / (image.softness_above - image.softness));
    const float* const softness = particles.bodies.softness.data() + range.begin;
    Run run(particles, range);
    std::size_t count = 0;
    for (std::size_t i = 0; i < run.count; i += kLanes) {
      const V own = hn::LoadU(d, softness + i);
      const V shares = hn::Min(hn::Mul(hn::Sub(own, all_lanes(image.softness_below)), rise),
                               hn::Mul(hn::Sub(all_lanes(image.softness_above), own), fall));
      const auto kept =
          hn::And(hn::Gt(shares, hn::Zero(d)), hn::FirstN(d, std::min<std::size_t>(run.count - i, kLanes)));
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) {
        const V values = hn::LoadU(d, run.columns[k] + i);
        hn::StoreU(compress(kDeposit && k == 3 ? hn::Mul(values, shares) : values, kept), d,
                   &columns[k][count]);
      }
      if constexpr (!kDeposit) {
        const V marked = hn::IfThenElse(hn::Lt(own, all_lanes(image.softness)), hn::Neg(shares), shares);
        hn::StoreU(compress(marked, kept), d, &share[count]);
        const V offsets = hn::Add(hn::Iota(d, 0), all_lanes(static_cast<float>(static_cast<int>(i))));
        hn::StoreU(hn::ConvertTo(integers, compress(offsets, kept)), integers, &offset[count]);
      }
      count += hn::CountTrue(d, kept);
    }
    for (int k = 0; k < 4; ++k) {
      hn::StoreU(hn::Zero(d), d, &columns[k][count]);
      run.columns[k] = columns[k].data();
    }
    run.count = count;
    return run;
  }
};

/// The four weights of a cloud as cubics in the position t within the cell, in 16 lanes. A lane holds the
/// weight of node (lane / kLanesPerNode) % 4.
template <int kLanesPerNode>
HWY_INLINE V cloud_in_lanes(float t) {
  static constexpr auto kTerms = [] {
    constexpr std::array<std::array<float, 4>, 4> kSixths = {
        {{-1, 3, -3, 1}, {3, -6, 3, 0}, {-3, 0, 3, 0}, {1, 4, 1, 0}}};  // highest power first, by node
    std::array<std::array<float, 16>, 4> terms{};
    for (int i = 0; i < 64; ++i) terms[i / 16][i % 16] = kSixths[i / 16][i % 16 / kLanesPerNode % 4] / 6;
    return terms;
  }();
  V sum = load_lanes(kTerms[0]);
#pragma GCC unroll 3
  for (int k = 1; k < 4; ++k) sum = hn::MulAdd(sum, all_lanes(t), load_lanes(kTerms[k]));
  return sum;
}

/// The B-spline weights of a batch of particles, computed one SIMD vector at a time.
/// With kFractions, it keeps the position within the cell along x and y, in place of the weights along x.
template <int kDimensions, bool kFractions = false>
struct Clouds {
  static constexpr int kBatch = 128;

  alignas(64) std::array<float, kBatch> mass;
  alignas(64) std::array<std::int32_t, kBatch> corner;               // offset of the first node, in floats
  alignas(64) std::array<float, std::size_t{4} * kBatch> x_weights;  // four per particle
  alignas(64) std::array<std::array<std::array<float, kBatch>, 4>, 2> weight;  // y and z
  alignas(64) std::array<std::array<float, kBatch>, 2> fraction;
  int count = 0;

  /// `strides` are the distances, in floats, between neighbouring nodes along each axis.
  HWY_INLINE void load(const Run& particles, std::size_t begin, const std::array<float, 3>& strides) {
    const Tag d;
    count = static_cast<int>(std::min<std::size_t>(kBatch, particles.count - begin));
    for (int i = 0; i < count; i += kLanes) {
      hn::Store(hn::LoadU(d, &particles.columns[3][begin + i]), d, &mass[i]);
      V offset = hn::Zero(d);
#pragma GCC unroll 3
      for (int axis = 0; axis < kDimensions; ++axis) {
        const V in_cells = position_in_brick(particles, hn::LoadU(d, &particles.columns[axis][begin + i]));
        const V cell = hn::Min(hn::Floor(in_cells), hn::Set(d, TileShape<kDimensions>::kCells - 1));
        offset = hn::MulAdd(cell, hn::Set(d, strides[axis]), offset);
        const V right = hn::Sub(in_cells, cell);
        const V left = hn::Sub(hn::Set(d, 1), right);
        const V first = outer_weight(left);
        const V second = inner_weight(right);
        const V third = inner_weight(left);
        const V fourth = outer_weight(right);
        if (kFractions && axis < 2) hn::Store(right, d, &fraction[axis][i]);
        if (axis == 0) {
          if (!kFractions) hn::StoreInterleaved4(first, second, third, fourth, d, &x_weights[4 * i]);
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
  static HWY_INLINE V position_in_brick(const Run& particles, V x) {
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
void deposit_on(const Run& particles, float* mass) {
  constexpr int kSide = TileShape<kDimensions>::kSide;
  constexpr int kRows = kDimensions == 3 ? 16 : 4;
  Clouds<kDimensions> clouds;
  for (std::size_t begin = 0; begin < particles.count; begin += clouds.count) {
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
void deposit_strided(const Run& particles, float* mass) {
  constexpr int kSide = TileShape<3>::kSide;
  constexpr int kStreams = 4;
  Clouds<3> clouds;
  for (std::size_t begin = 0; begin < particles.count; begin += clouds.count) {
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
void deposit_by_cells(const Run& particles, float* mass) {
  constexpr int kCells = TileShape<2>::kCells;
  alignas(64) std::array<Quad, std::size_t{4} * kCells * kCells> rows{};
  Clouds<2> clouds;
  for (std::size_t begin = 0; begin < particles.count; begin += clouds.count) {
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

/// For a dense 3D brick, with kCanPermute. Each cell has a vector of its 4 x 4 nodes in every plane, so a
/// particle updates four aligned vectors. The overlaps between cells are summed at the end.
class PatchDeposit {
  static constexpr int kCells = TileShape<3>::kCells;
  static constexpr int kSide = TileShape<3>::kSide;
  static constexpr int kPlane = 16 * kCells * kCells + 16;  // padded, so that planes use different cache sets
  using Shifts = std::array<std::array<int, 16>, 4>;

 public:
  static void add(const Run& particles, float* mass) {
    const Tag d;
    alignas(64) std::array<float, std::size_t{kSide} * kPlane> patches;
#pragma GCC unroll 5
    for (int i = 0; i < kSide * kPlane; i += kLanes) hn::Store(hn::Zero(d), d, &patches[i]);
    Clouds<3, true> clouds;
    for (std::size_t begin = 0; begin < particles.count; begin += clouds.count) {
      clouds.load(particles, begin, {16, 16 * kCells, kPlane});
      const int count = clouds.count;
      for (int i = 0; i < count; ++i) {
        const V along_x = hn::Mul(cloud_in_lanes<1>(clouds.fraction[0][i]), all_lanes(clouds.mass[i]));
        const V patch = hn::Mul(along_x, cloud_in_lanes<4>(clouds.fraction[1][i]));
        float* const corner = &patches[clouds.corner[i]];
#pragma GCC unroll 4
        for (int z = 0; z < 4; ++z) {
          float* const nodes = corner + z * kPlane;
          hn::Store(hn::MulAdd(patch, all_lanes(clouds.weight[1][z][i]), hn::Load(d, nodes)), d, nodes);
        }
      }
    }
    // The tile replaces the patches from the start, and stays behind the plane that is being read.
    for (int z = 0; z < kSide; ++z) merge_plane(&patches[z * kPlane], &patches[z * kSide * kSide]);
    constexpr int kNodes = TileShape<3>::kNodes;
    hn::StoreU(hn::Zero(d), d, &patches[kNodes]);
    for (int i = 0; i < kNodes; i += kLanes)
      hn::StoreU(hn::Add(hn::LoadU(d, mass + i), hn::Load(d, &patches[i])), d, mass + i);
  }

 private:
  /// Sums the patches of eight cells in a line, each one node beyond the last, into three of four nodes each.
  static HWY_INLINE void merge_line(const V* cells, const Shifts& shifts, V* first, int stride) {
    const V zero = hn::Zero(Tag());
    V sums[3] = {cells[0], cells[4], zero};  // NOLINT(modernize-avoid-c-arrays): a vector has attributes
#pragma GCC unroll 3
    for (int k = 1; k < 4; ++k) {
      sums[0] = hn::Add(sums[0], permute(zero, cells[k], shifts[k]));
      sums[1] = hn::Add(sums[1], permute(cells[k], cells[k + 4], shifts[k]));
      sums[2] = hn::Add(sums[2], permute(cells[k + 4], zero, shifts[k]));
    }
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) first[k * stride] = sums[k];
  }

  /// For each k, the indices that move a patch k nodes along an axis, and fill it from the patch before.
  static constexpr Shifts shifts_along(int axis) {
    Shifts shifts{};
    for (int i = 0; i < 64; ++i) {
      const int k = i / 16;
      const int lane = i % 16;
      shifts[k][lane] = axis == 1 ? 16 + lane - 4 * k : lane - k + (lane % 4 < k ? 4 : 16);
    }
    return shifts;
  }

  /// Writes a plane of a mass tile, and a few floats past its end.
  static HWY_INLINE void merge_plane(const float* patches, float* plane) {
    static constexpr Shifts kAlongX = shifts_along(0);
    static constexpr Shifts kAlongY = shifts_along(1);
    // One row from two patches side by side, and then from a third.
    static constexpr auto kRows = [] {
      std::array<Shifts, 2> rows{};
      for (int i = 0; i < 64; ++i) {
        const int lane = i % 16;
        const int node = i / 16 * 4 + lane % 4;
        rows[0][i / 16][lane] = lane < 4 ? node : 16 + node;
        rows[1][i / 16][lane] = lane < 8 ? lane : 16 + node;
      }
      return rows;
    }();
    const Tag d;
    V strips[3 * kCells];  // NOLINT(modernize-avoid-c-arrays)
    for (int x = 0; x < kCells; ++x) {
      V cells[kCells];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 8
      for (int y = 0; y < kCells; ++y) cells[y] = hn::Load(d, patches + 16 * (y * kCells + x));
      merge_line(cells, kAlongY, &strips[x], kCells);
    }
#pragma GCC unroll 3
    for (int strip = 0; strip < 3; ++strip) {
      V parts[3];  // NOLINT(modernize-avoid-c-arrays)
      merge_line(&strips[strip * kCells], kAlongX, parts, 1);
#pragma GCC unroll 4
      for (int y = 0; y < 4; ++y) {
        const V row = permute(permute(parts[0], parts[1], kRows[0][y]), parts[2], kRows[1][y]);
        if (4 * strip + y < kSide) hn::StoreU(row, d, plane + (4 * strip + y) * kSide);
      }
    }
  }
};

template <int kDimensions>
void deposit_run(const Run& particles, float* mass) {
  constexpr std::size_t kMinParticlesByCell = 1024;
  if (kDimensions == 2 && particles.count >= kMinParticlesByCell) return deposit_by_cells(particles, mass);
  if constexpr (kDimensions == 3 && kCanPermute) {
    constexpr std::size_t kMinParticlesByPatch = 128;
    return particles.count < kMinParticlesByPatch ? deposit_strided(particles, mass)
                                                  : PatchDeposit::add(particles, mass);
  } else {
    constexpr std::size_t kMinParticlesByRun = 2048;  // four particles per cell
    if (kDimensions == 3 && particles.count < kMinParticlesByRun) return deposit_strided(particles, mass);
    deposit_on<kDimensions>(particles, mass);
  }
}

template <class Visit>
HWY_INLINE void in_parts(IndexRange range, std::size_t size, Visit&& visit) {
  for (std::size_t begin = range.begin; begin < range.end; begin += size)
    visit(IndexRange{begin, std::min(begin + size, range.end)});
}

template <int kDimensions>
void deposit_part(const BrickParticles& particles, IndexRange range, float* mass) {
  if (particles.image == nullptr) return deposit_run<kDimensions>(Run(particles, range), mass);
  Selection selection;
  in_parts(range, Selection::kCapacity, [&](IndexRange part) HWY_ATTR {
    deposit_run<kDimensions>(selection.select<true>(particles, part), mass);
  });
}

template <int kDimensions>
void deposit_all(const BrickParticles& particles, float* mass) {
  using Shape = TileShape<kDimensions>;
  // Long sums are split into parts, to limit rounding error.
  constexpr std::size_t kPart = 8192;
  if (particles.particle_range.size() <= kPart)
    return deposit_part<kDimensions>(particles, particles.particle_range, mass);
  in_parts(particles.particle_range, kPart, [&](IndexRange part) HWY_ATTR {
    std::array<float, Shape::kNodes + Shape::kMassMargin> sum{};
    deposit_part<kDimensions>(particles, part, sum.data());
    for (int i = 0; i < Shape::kNodes; ++i) mass[i] += sum[i];
  });
}

/// Four nodes along x are 16 floats. Sums one vector of them over the cloud's rows along y and z.
template <int kDimensions>
HWY_INLINE V sum_rows(const Clouds<kDimensions, kCanPermute>& clouds, int i, const float* corner) {
  constexpr int kRow = TileShape<kDimensions>::kFieldRow;
  constexpr int kPlane = kRow * TileShape<kDimensions>::kSide;
  const Tag d;
  V total = hn::Zero(d);
#pragma GCC unroll 4
  for (int z = 0; z < (kDimensions == 3 ? 4 : 1); ++z) {
    V in_plane = hn::Zero(d);
#pragma GCC unroll 4
    for (int y = 0; y < 4; ++y)
      in_plane = hn::MulAdd(hn::LoadU(d, corner + z * kPlane + y * kRow), all_lanes(clouds.weight[0][y][i]),
                            in_plane);
    total = kDimensions == 3 ? hn::MulAdd(in_plane, all_lanes(clouds.weight[1][z][i]), total) : in_plane;
  }
  return total;
}

/// The field at particle i of a batch.
template <int kDimensions>
HWY_INLINE Quad interpolate(const Clouds<kDimensions, kCanPermute>& clouds, int i, const float* field) {
  const float* const corner = field + clouds.corner[i];
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const V nodes = hn::Mul(sum_rows(clouds, i, corner), cloud_in_lanes<4>(clouds.fraction[0][i]));
  const hn::Half<Tag> half;
  const auto pairs = hn::Add(hn::LowerHalf(half, nodes), hn::UpperHalf(half, nodes));
  const hn::Half<hn::Half<Tag>> quarter;
  return hn::Add(hn::LowerHalf(quarter, pairs), hn::UpperHalf(quarter, pairs)).raw;
#else
  alignas(64) std::array<float, 16> nodes;
#pragma GCC unroll 4
  for (int lane = 0; lane < 16; lane += kLanes)
    hn::Store(sum_rows(clouds, i, corner + lane), Tag(), &nodes[lane]);
  Quad sum{};
#pragma GCC unroll 4
  for (int x = 0; x < 4; ++x) sum += load_quad(&nodes[4 * x]) * clouds.x_weights[4 * i + x];
  return sum;
#endif
}

/// Calls take(i, value) for each particle of the run.
template <int kDimensions, class Take>
HWY_INLINE void read_run(const Run& particles, const float* field, float self, float offset, Take&& take) {
  constexpr int kRow = TileShape<kDimensions>::kFieldRow;
  Clouds<kDimensions, kCanPermute> clouds;
  for (std::size_t begin = 0; begin < particles.count; begin += clouds.count) {
    clouds.load(particles, begin, {4, kRow, kRow * TileShape<kDimensions>::kSide});
    const int count = clouds.count;
    for (int i = 0; i < count; ++i) {
      const Quad constant = Quad{0, 0, 0, offset} - Quad{0, 0, 0, self} * clouds.mass[i];
      take(begin + i, interpolate<kDimensions>(clouds, i, field) + constant);
    }
  }
}

template <int kDimensions>
void read_from(const BrickParticles& particles, const float* field, float self, float offset,
               Record* forces) {
  const KeyedIndex* const order = particles.bodies.order.data();
  const std::size_t last = particles.bodies.order.size() - 1;
  // The forces are in the particles' original order, so each is prefetched well ahead.
  const auto prefetch_after = [=](std::size_t sorted) {
    __builtin_prefetch(&forces[order[std::min(sorted + 64, last)].index], 1, 2);
  };
  if (particles.image == nullptr) {
    const std::size_t first = particles.particle_range.begin;
    return read_run<kDimensions>(Run(particles, particles.particle_range), field, self, offset,
                                 [=](std::size_t i, Quad value) HWY_ATTR {
                                   prefetch_after(first + i);
                                   store_quad(value, &forces[order[first + i].index].x);
                                 });
  }
  static constexpr std::array<float, 4> kNothing{};
  Selection selection;
  in_parts(particles.particle_range, Selection::kCapacity, [&](IndexRange part) HWY_ATTR {
    read_run<kDimensions>(selection.select<false>(particles, part), field, self, offset,
                          [=, &selection](std::size_t i, Quad value) HWY_ATTR {
                            const std::size_t sorted = part.begin + selection.offset[i];
                            prefetch_after(sorted);
                            float* const force = &forces[order[sorted].index].x;
                            const float share = selection.share[i];
                            const Quad earlier = load_quad(share < 0 ? force : kNothing.data());
                            store_quad(earlier + value * std::abs(share), force);
                          });
  });
}

std::uint64_t find_images(const SortedBodies& bodies, IndexRange range, const pyramid::Level& level) {
  const Tag d;
  std::uint64_t found = 0;
  for (int k = 0; k < level.image_count; ++k) {
    const V below = all_lanes(level.images[k].softness_below);
    const V above = all_lanes(level.images[k].softness_above);
    for (std::size_t i = range.begin; i < range.end; i += kLanes) {
      const V softness = hn::LoadU(d, &bodies.softness[i]);
      const auto in_range = hn::FirstN(d, std::min<std::size_t>(range.end - i, kLanes));
      if (hn::AllFalse(d, hn::And(hn::And(hn::Gt(softness, below), hn::Lt(softness, above)), in_range)))
        continue;
      found |= std::uint64_t{1} << k;
      break;
    }
  }
  return found;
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
HWY_EXPORT(find_images);

std::uint64_t images_among(const SortedBodies& bodies, IndexRange particle_range,
                           const pyramid::Level& level) {
  return HWY_DYNAMIC_DISPATCH(find_images)(bodies, particle_range, level);
}

void deposit_particles(int dimensions, const BrickParticles& particles, float* mass) {
  HWY_DYNAMIC_DISPATCH(deposit)(dimensions, particles, mass);
}

void read_field(int dimensions, const BrickParticles& particles, const float* field, float self, float offset,
                Record* forces) {
  HWY_DYNAMIC_DISPATCH(read)(dimensions, particles, field, self, offset, forces);
}

}  // namespace sombrero::cpu
#endif
