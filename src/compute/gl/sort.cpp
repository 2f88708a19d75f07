#include "compute/gl/sort.h"

#include "compute/gl/sort_layout.glsl.h"
#include "compute/gl/timing.h"
#include "sombrero/core/vectors.h"

namespace sombrero::gpu {
namespace {

static_assert(1 << kDigitBits == gl::kGroupThreads);

std::size_t blocks_for(std::size_t items) { return divide_up(items, gl::kGroupSize * kItemsPerThread); }

}  // namespace

Scan::Scan(std::size_t capacity)
    : sum_({"compute/scan.comp"}, {{"STAGE", "SUM"}}), scan_({"compute/scan.comp"}, {{"STAGE", "SCAN"}}) {
  sum_.label("scan");
  scan_.label("scan");
  for (std::size_t count = blocks_for(capacity); count > 1; count = blocks_for(count))
    totals_.emplace_back(GL_R32UI, count);
}

void Scan::run(const gl::TexelBuffer& terms, std::size_t count, std::size_t depth) {
  const std::size_t blocks = blocks_for(count);
  const auto run_stage = [&](gl::Program& stage) {
    terms.bind(kTermsImage);
    (blocks > 1 ? totals_[depth] : terms).bind(kTotalsImage);  // a single block reads no total
    stage.set("count", count).run_groups(blocks);
  };
  if (blocks > 1) {
    run_stage(sum_);
    run(totals_[depth], blocks, depth + 1);
  }
  run_stage(scan_);
}

RadixSort::RadixSort(std::size_t capacity)
    : counts_(GL_R32UI, blocks_for(capacity) << kDigitBits),
      scan_(blocks_for(capacity) << kDigitBits),
      count_({"compute/radix_sort.comp"}, {{"STAGE", "COUNT"}}),
      scatter_({"compute/radix_sort.comp"}, {{"STAGE", "SCATTER"}}) {
  count_.label("radix sort");
  scatter_.label("radix sort");
  for (gl::TexelBuffer& keys : keys_) keys = gl::TexelBuffer(GL_R32UI, capacity);
  for (gl::TexelBuffer& values : values_) values = gl::TexelBuffer(GL_R32UI, capacity);
}

void RadixSort::run(std::size_t count, int bits) {
  const std::size_t blocks = blocks_for(count);
  for (int shift = 0; shift < bits; shift += kDigitBits) {
    const auto run_stage = [&](gl::Program& stage) {
      counts_.bind(kCountsImage);
      keys_[0].bind(kKeysImage);
      stage.set("count", count).set("blocks", blocks).set("shift", shift).run_groups(blocks);
      gl::PassProfile::note_visits(count);
    };
    run_stage(count_);
    scan_.run(counts_, blocks << kDigitBits);
    values_[0].bind(kValuesImage);
    keys_[1].bind(kSortedKeysImage);
    values_[1].bind(kSortedValuesImage);
    run_stage(scatter_);
    std::swap(keys_[0], keys_[1]);
    std::swap(values_[0], values_[1]);
  }
}

}  // namespace sombrero::gpu
