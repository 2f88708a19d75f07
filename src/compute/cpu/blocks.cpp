#include "compute/cpu/blocks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/blocks.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag64 = hn::CappedTag<double, 8>;
using V64 = hn::Vec<Tag64>;
constexpr std::size_t kLanes64 = hn::MaxLanes(Tag64());

HWY_INLINE V64 set64(double value) { return hn::Set(Tag64(), value); }
HWY_INLINE V64 load64(const Numbers& numbers, std::size_t k) { return hn::Load(Tag64(), numbers.data() + k); }
HWY_INLINE void store64(V64 values, Numbers& numbers, std::size_t k) {
  hn::Store(values, Tag64(), numbers.data() + k);
}
HWY_INLINE double sum64(V64 values) { return hn::GetLane(hn::SumOfLanes(Tag64(), values)); }

/// The stored values, before any conversion.
HWY_INLINE void transpose_block(const VectorView& vectors, BlockRows rows, VectorBlock& block) {
  if (vectors.precise != nullptr) {
    for (std::size_t k = 0; k < rows.padded_size(); ++k) {
      const double* const value = vectors.precise + rows[std::min(k, rows.size - 1)] * vectors.stride;
      block.x[k] = value[0];
      block.y[k] = value[1];
      block.z[k] = value[2];
    }
    return;
  }
  const Record* records = vectors.records + rows[0];
  // The next block most likely follows this one, and arrives while this one is worked on.
  const Record* const next = vectors.records + rows[rows.size - 1] + 1;
  std::array<Record, kBlockSize> gathered;
  if (rows.size < rows.padded_size() || !rows.are_consecutive()) {
    for (std::size_t k = 0; k < rows.size; ++k) gathered[k] = vectors.records[rows[k]];
    std::fill(gathered.data() + rows.size, gathered.data() + rows.padded_size(), Record(0));
    records = gathered.data();
  }
  const hn::Rebind<float, Tag64> floats;
  for (std::size_t k = 0; k < rows.padded_size(); k += kLanes64) {
    for (std::size_t line = 0; line < kLanes64; line += 4) hwy::Prefetch(next + k + line);
    hn::Vec<decltype(floats)> x, y, z, w;
    hn::LoadInterleaved4(floats, &records[k].x, x, y, z, w);
    store64(hn::PromoteTo(Tag64(), x), block.x, k);
    store64(hn::PromoteTo(Tag64(), y), block.y, k);
    store64(hn::PromoteTo(Tag64(), z), block.z, k);
  }
}

void load_block(const VectorView& vectors, BlockRows rows, const Vec3& centre, double period,
                VectorBlock& block) {
  transpose_block(vectors, rows, block);
  const std::array axes = {&block.x, &block.y, &block.z};
  for (int axis = 0; axis < 3; ++axis) {
    Numbers& values = *axes[axis];
    const V64 unit = set64(vectors.unit), origin = set64(vectors.origin[axis]), from = set64(centre[axis]);
    for (std::size_t k = 0; k < rows.size; k += kLanes64)
      store64(hn::Sub(hn::MulAdd(unit, load64(values, k), origin), from), values, k);
    for (std::size_t k = 0; period > 0 && k < rows.size; k += kLanes64) {
      const V64 offset = load64(values, k);
      store64(hn::NegMulAdd(set64(period), hn::Round(hn::Div(offset, set64(period))), offset), values, k);
    }
    std::fill(values.data() + rows.size, values.data() + block.padded_size, 0);
  }
}

void project_block(VectorBlock& block, const std::array<Vec3, 3>& given) {
  const std::array<Vec3, 3> axes = given;  // which the stores below cannot alias
  const std::array results = {&block.x, &block.y, &block.z};
  for (std::size_t k = 0; k < block.padded_size; k += kLanes64) {
    const V64 x = load64(block.x, k), y = load64(block.y, k), z = load64(block.z, k);
#pragma GCC unroll 3
    for (int a = 0; a < 3; ++a)
      store64(hn::MulAdd(x, set64(axes[a].x), hn::MulAdd(y, set64(axes[a].y), hn::Mul(z, set64(axes[a].z)))),
              *results[a], k);
  }
}

void square_block(const VectorBlock& block, int axes, Numbers& squares) {
  for (std::size_t k = 0; k < block.padded_size; k += kLanes64) {
    const V64 x = load64(block.x, k), y = load64(block.y, k), z = axes == 3 ? load64(block.z, k) : set64(0);
    store64(hn::MulAdd(x, x, hn::MulAdd(y, y, hn::Mul(z, z))), squares, k);
  }
}

glm::dvec4 sum_block(const VectorBlock& block, const Numbers& weights) {
  V64 x = set64(0), y = x, z = x, total = x;
  for (std::size_t k = 0; k < block.padded_size; k += kLanes64) {
    const V64 weight = load64(weights, k);
    x = hn::MulAdd(weight, load64(block.x, k), x);
    y = hn::MulAdd(weight, load64(block.y, k), y);
    z = hn::MulAdd(weight, load64(block.z, k), z);
    total = hn::Add(weight, total);
  }
  return {sum64(x), sum64(y), sum64(z), sum64(total)};
}

glm::dvec4 sum_block_products(const VectorBlock& a, const VectorBlock& b, const Numbers& weights) {
  V64 x = set64(0), y = x, z = x, dot = x;
  for (std::size_t k = 0; k < a.padded_size; k += kLanes64) {
    const V64 weight = load64(weights, k), ax = load64(a.x, k), ay = load64(a.y, k), az = load64(a.z, k),
              bx = load64(b.x, k), by = load64(b.y, k), bz = load64(b.z, k);
    x = hn::MulAdd(weight, hn::NegMulAdd(az, by, hn::Mul(ay, bz)), x);
    y = hn::MulAdd(weight, hn::NegMulAdd(ax, bz, hn::Mul(az, bx)), y);
    z = hn::MulAdd(weight, hn::NegMulAdd(ay, bx, hn::Mul(ax, by)), z);
    dot = hn::MulAdd(weight, hn::MulAdd(ax, bx, hn::MulAdd(ay, by, hn::Mul(az, bz))), dot);
  }
  return {sum64(x), sum64(y), sum64(z), sum64(dot)};
}

void invert_roots(Numbers& values, std::size_t count) {
  std::fill(values.data() + count, values.data() + divide_up(count, kLanes64) * kLanes64, 1);
  for (std::size_t k = 0; k < count; k += kLanes64)
    store64(hn::Div(set64(1), hn::Sqrt(load64(values, k))), values, k);
}

std::size_t choose_values(std::span<const double> values, IndexRange range, double low, double high,
                          std::uint32_t* chosen) {
  std::size_t count = 0, i = range.begin;
#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86
  const hn::Rebind<std::uint32_t, Tag64> indices;
  for (; i + kLanes64 <= range.end; i += kLanes64) {
    const V64 value = hn::LoadU(Tag64(), values.data() + i);
    const auto is_between = hn::And(hn::Ge(value, set64(low)), hn::Le(value, set64(high)));
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(Tag64(), is_between, bits.data());
    const auto all = hn::Add(hn::Iota(indices, 0), hn::Set(indices, static_cast<std::uint32_t>(i)));
    hn::StoreU(hn::Compress(all, hn::LoadMaskBits(indices, bits.data())), indices, chosen + count);
    count += hn::CountTrue(Tag64(), is_between);
  }
#endif
  for (; i < range.end; ++i) {
    chosen[count] = static_cast<std::uint32_t>(i);
    count += static_cast<std::size_t>(values[i] >= low) & static_cast<std::size_t>(values[i] <= high);
  }
  return count;
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(load_block);
HWY_EXPORT(project_block);
HWY_EXPORT(square_block);
HWY_EXPORT(sum_block);
HWY_EXPORT(sum_block_products);
HWY_EXPORT(invert_roots);
HWY_EXPORT(choose_values);

void take_inverse_roots(Numbers& values, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(invert_roots)(values, count);
}

std::size_t choose_between(std::span<const double> values, IndexRange range, double low, double high,
                           std::uint32_t* chosen) {
  return HWY_DYNAMIC_DISPATCH(choose_values)(values, range, low, high, chosen);
}

VectorBlock::VectorBlock(const VectorView& vectors, BlockRows rows, const Vec3& centre, double period)
    : padded_size(rows.padded_size()) {
  HWY_DYNAMIC_DISPATCH(load_block)(vectors, rows, centre, period, *this);
}

void VectorBlock::project_onto(const std::array<Vec3, 3>& axes) {
  HWY_DYNAMIC_DISPATCH(project_block)(*this, axes);
}

Numbers VectorBlock::squared_lengths(int axes) const {
  Numbers squares;
  HWY_DYNAMIC_DISPATCH(square_block)(*this, axes, squares);
  return squares;
}

glm::dvec4 VectorBlock::sum(const Numbers& weights) const {
  return HWY_DYNAMIC_DISPATCH(sum_block)(*this, weights);
}

glm::dvec4 VectorBlock::sum_products(const VectorBlock& other, const Numbers& weights) const {
  return HWY_DYNAMIC_DISPATCH(sum_block_products)(*this, other, weights);
}

}  // namespace sombrero::cpu
#endif
