#include "compute/cpu/image_blur.h"

#include <algorithm>
#include <vector>

#include "sombrero/core/vectors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/image_blur.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Tag>
HWY_INLINE int mix_from(Tag d, int x, std::span<const float* const> rows, const float* weights, int length,
                        float* to) {
  const int lanes = static_cast<int>(hn::Lanes(d));
  for (; x + lanes <= length; x += lanes) {
    auto sum = hn::Zero(d);
    for (std::size_t k = 0; k < rows.size(); ++k)
      sum = hn::MulAdd(hn::LoadU(d, rows[k] + x), hn::Set(d, weights[k]), sum);
    hn::StoreU(sum, d, to + x);
  }
  return x;
}

void mix_rows(std::span<const float* const> rows, const float* weights, int length, float* to) {
  const int done = mix_from(hn::ScalableTag<float>(), 0, rows, weights, length, to);
  mix_from(hn::CappedTag<float, 1>(), done, rows, weights, length, to);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(mix_rows);

void blur_axis(const ImageShape& shape, int axis, std::span<const float> taps, const float* from, float* to) {
  const int side = shape.side;
  const int radius = static_cast<int>(taps.size()) - 1;
  const auto wrapped = [side](int i) { return (i % side + side) % side; };
  const auto exists = [&](int i) { return shape.periodic || (i >= 0 && i < side); };
#pragma omp parallel
  {
    std::vector<float> padded(side + 2 * radius);
    std::vector<const float*> rows;
    std::vector<float> weights;
#pragma omp for
    for (int row = 0; row < integer_power(side, shape.dimensions - 1); ++row) {
      const std::ptrdiff_t start = static_cast<std::ptrdiff_t>(row) * side;
      const int coordinate = axis == 1 ? row % side : row / side;
      if (axis == 0) {
        std::copy_n(from + start, side, &padded[radius]);
        for (int i = 0; i < radius && shape.periodic; ++i) {
          padded[i] = from[start + wrapped(i - radius)];
          padded[radius + side + i] = from[start + wrapped(i)];
        }
      }
      rows.clear();
      weights.clear();
      for (int k = -radius; k <= radius; ++k) {
        if (axis != 0 && !exists(coordinate + k)) continue;
        const std::ptrdiff_t rows_away = wrapped(coordinate + k) - coordinate;
        rows.push_back(axis == 0 ? &padded[radius + k]
                                 : from + start + rows_away * integer_power(side, axis));
        weights.push_back(taps[std::abs(k)]);
      }
      HWY_DYNAMIC_DISPATCH(mix_rows)(rows, weights.data(), side, to + start);
    }
  }
}

}  // namespace sombrero::cpu
#endif
