#include "compute/gl/sort.h"

#include <numeric>
#include <random>

#include "compute/gl/context.h"
#include "spatial/gpu_curve_sort.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

std::vector<std::uint32_t> words_of(const gl::TexelBuffer& texels, std::size_t count) {
  std::vector<std::uint32_t> words(count);
  texels.buffer().read(words.data(), count * sizeof(std::uint32_t));
  return words;
}

TEST(SortingWithGpu, AScanIsTheExclusivePrefixSum) {
  gl::require_device();
  constexpr std::size_t kThreeStages = 2048 * 2048 + 5;
  gpu::Scan scan(kThreeStages);
  for (const std::size_t count : {std::size_t{1}, std::size_t{2048}, std::size_t{2049}, kThreeStages}) {
    std::vector<std::uint32_t> terms(count);
    for (std::size_t i = 0; i < count; ++i) terms[i] = (i + 1) * 2654435761U % 7;
    const gl::TexelBuffer texels(GL_R32UI, count, terms.data());
    scan.run(texels, count);
    std::exclusive_scan(terms.begin(), terms.end(), terms.begin(), 0U);
    EXPECT_TRUE(words_of(texels, count) == terms) << count;
  }
}

TEST(SortingWithGpu, ARadixSortIsStable) {
  gl::require_device();
  gpu::RadixSort sort(20'000);
  std::mt19937 random(4);
  for (const auto& [count, bits] : {std::pair<std::size_t, int>(1, 8), {300, 3}, {20'000, 10}, {4097, 32}}) {
    std::vector<std::uint32_t> keys(count), order(count);
    for (std::uint32_t& key : keys) key = random() >> (32 - bits);
    std::iota(order.begin(), order.end(), 0);
    sort.keys().buffer().write(keys.data(), count * sizeof(std::uint32_t));
    sort.values().buffer().write(order.data(), count * sizeof(std::uint32_t));
    sort.run(count, bits);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return keys[i]; });
    EXPECT_TRUE(words_of(sort.values(), count) == order) << count;
    EXPECT_TRUE(std::ranges::is_sorted(words_of(sort.keys(), count)));
  }
}

TEST(SortingWithGpu, AHilbertCurveStepsFromEachCellToANeighbour) {
  gl::require_device();
  for (const int dimensions : {2, 3}) {
    for (const float spacing : {1.0F / 16, 1.0F / 32768}) {
      std::vector<Record> points = {{0, 0, 0, -1}};
      for (int i = 0; i < 1 << 4 * dimensions; ++i) {
        const glm::vec3 cell(i % 16, i / 16 % 16, i / 256);
        points.emplace_back((cell + 0.5F) * spacing - 0.5F, 1);
      }
      gpu::CurveSort curve(points.size(), dimensions, true);
      const gl::TexelBuffer texels(GL_RGBA32F, points.size(), points.data());
      const std::vector<std::uint32_t> order = words_of(curve.sort(texels, points.size()), points.size());
      EXPECT_EQ(order.back(), 0U);
      for (std::size_t k = 2; k < order.size(); ++k)
        ASSERT_EQ(glm::distance(points[order[k - 1]], points[order[k - 2]]), spacing)
            << dimensions << " " << k;
    }
  }
}

}  // namespace
}  // namespace sombrero::test
