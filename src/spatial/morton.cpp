#include "spatial/morton.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/morton.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Words = hn::RebindToUnsigned<Floats>;
using Word = hn::Vec<Words>;

template <int kShift>
HWY_INLINE Word spread_step(Word bits, std::uint32_t keep) {
  return hn::And(hn::Or(bits, hn::ShiftLeft<kShift>(bits)), hn::Set(Words(), keep));
}

/// Moves bit b to b * dimensions.
HWY_INLINE Word spread_bits(Word bits, int dimensions) {
  if (dimensions == 2) {
    bits = spread_step<4>(spread_step<8>(bits, 0x00FF00FF), 0x0F0F0F0F);
    return spread_step<1>(spread_step<2>(bits, 0x33333333), 0x55555555);
  }
  bits = spread_step<8>(spread_step<16>(bits, 0x030000FF), 0x0300F00F);
  return spread_step<2>(spread_step<4>(bits, 0x030C30C3), 0x09249249);
}

HWY_INLINE Word axis_bits(const MortonWindow& window, hn::Vec<Floats> x) {
  const Floats d;
  const std::uint32_t cells = 1U << window.levels;
  // Every factor is a power of two, so this is exact at any depth.
  const auto in_parents = hn::Mul(x, hn::Set(d, window.inverse_parent_side));
  const auto per_parent = hn::Set(d, static_cast<float>(cells));
  const auto within =
      hn::NegMulAdd(hn::Floor(in_parents), per_parent, hn::Floor(hn::Mul(in_parents, per_parent)));
  const Word cell = hn::Add(hn::BitCast(Words(), hn::ConvertTo(hn::RebindToSigned<Floats>(), within)),
                            hn::Set(Words(), window.is_centred ? cells / 2 : 0));
  return spread_bits(hn::And(cell, hn::Set(Words(), cells - 1)), window.dimensions);
}

void morton_keys(const MortonWindow& window, const Record* bodies, KeyedIndex* items, std::size_t count) {
  constexpr std::size_t kBatch = 128;
  alignas(64) std::array<Record, kBatch> batch{};
  alignas(64) std::array<std::uint32_t, kBatch> keys{};
  for (std::size_t begin = 0; begin < count; begin += kBatch) {
    const std::size_t size = std::min(kBatch, count - begin);
    for (std::size_t i = 0; i < size; ++i) batch[i] = bodies[items[begin + i].index];
    for (std::size_t i = 0; i < size; i += hn::Lanes(Floats())) {
      hn::Vec<Floats> x;
      hn::Vec<Floats> y;
      hn::Vec<Floats> z;
      hn::Vec<Floats> mass;
      hn::LoadInterleaved4(Floats(), &batch[i].x, x, y, z, mass);
      Word key = hn::Or(axis_bits(window, x), hn::ShiftLeft<1>(axis_bits(window, y)));
      if (window.dimensions == 3) key = hn::Or(key, hn::ShiftLeft<2>(axis_bits(window, z)));
      hn::Store(key, Words(), &keys[i]);
    }
    for (std::size_t i = 0; i < size; ++i) items[begin + i].key = keys[i];
  }
}

void keys_in_cube(const MortonCube& cube, const Record* bodies, std::size_t first, KeyedIndex* items,
                  std::size_t count) {
  const Floats d;
  constexpr std::size_t kLanes = hn::MaxLanes(d);
  const auto cells = static_cast<float>(1U << cube.levels);
  const auto bits_along = [&](int axis, hn::Vec<Floats> x) HWY_ATTR {
    const auto in_cells = hn::Mul(hn::Sub(x, hn::Set(d, cube.low[axis])), hn::Set(d, cells / cube.side));
    const auto cell = hn::ConvertTo(hn::RebindToSigned<Floats>(), hn::Min(in_cells, hn::Set(d, cells - 1)));
    return spread_bits(hn::BitCast(Words(), cell), cube.dimensions);
  };
  const auto assign = [&](const Record* from, std::size_t index, KeyedIndex* to) HWY_ATTR {
    hn::Vec<Floats> x;
    hn::Vec<Floats> y;
    hn::Vec<Floats> z;
    hn::Vec<Floats> mass;
    hn::LoadInterleaved4(d, &from->x, x, y, z, mass);
    Word key = hn::Or(bits_along(0, x), hn::ShiftLeft<1>(bits_along(1, y)));
    if (cube.dimensions == 3) key = hn::Or(key, hn::ShiftLeft<2>(bits_along(2, z)));
    hn::StoreInterleaved2(key, hn::Iota(Words(), index), Words(), &to->key);
  };
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) assign(&bodies[first + i], first + i, &items[i]);
  if (i == count) return;
  std::array<Record, kLanes> last_bodies{};
  std::array<KeyedIndex, kLanes> last_items{};
  std::copy_n(&bodies[first + i], count - i, last_bodies.begin());
  assign(last_bodies.data(), first + i, last_items.data());
  std::copy_n(last_items.begin(), count - i, &items[i]);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(morton_keys);
HWY_EXPORT(keys_in_cube);

void assign_morton_keys(const MortonCube& cube, std::span<const Record> bodies, std::size_t first,
                        std::span<KeyedIndex> items) {
  HWY_DYNAMIC_DISPATCH(keys_in_cube)(cube, bodies.data(), first, items.data(), items.size());
}

void assign_morton_keys(const MortonWindow& window, std::span<const Record> bodies,
                        std::span<KeyedIndex> items) {
  constexpr std::size_t kChunk = 8192;
#pragma omp parallel for if (items.size() > kChunk)
  for (std::size_t begin = 0; begin < items.size(); begin += kChunk) {
    HWY_DYNAMIC_DISPATCH(morton_keys)
    (window, bodies.data(), &items[begin], std::min(kChunk, items.size() - begin));
  }
}

}  // namespace sombrero::cpu
#endif
