#include "analysis/order_statistics.h"

#include <algorithm>
#include <numeric>

#include "sombrero/engine/diagnostics.h"

namespace sombrero {
namespace {

/// The rank at which the running total of the weights reaches `wanted`, by bisection. weigh(low, middle,
/// high) returns the weight of the ranks from low to middle, given that those from low to high are known.
template <class Weigh>
std::size_t rank_at_weight(std::size_t count, double wanted, Weigh&& weigh) {
  std::size_t low = 0;
  for (std::size_t high = count; high - low > 1;) {
    const std::size_t middle = low + (high - low) / 2;
    const double below = weigh(low, middle, high);
    if (below < wanted) {
      wanted -= below;
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

double total_weight_of(std::span<const glm::dvec2> samples) {
  return std::accumulate(samples.begin(), samples.end(), 0.0,
                         [](double sum, const glm::dvec2& sample) { return sum + sample.y; });
}

/// Reorders the (value, weight) pairs, of which there is at least one.
double value_at_weight(std::span<glm::dvec2> samples, double wanted) {
  const auto weigh = [&](std::size_t low, std::size_t middle, std::size_t high) {
    std::nth_element(samples.data() + low, samples.data() + middle, samples.data() + high,
                     [](const glm::dvec2& a, const glm::dvec2& b) { return a.x < b.x; });
    return total_weight_of(samples.subspan(low, middle - low));
  };
  return samples[rank_at_weight(samples.size(), wanted, weigh)].x;
}

/// The value at which the running total of the weights reaches each target, which is a fraction of the whole
/// if `are_fractions`.
template <class WeightOf>
std::vector<double> values_at_weights(std::span<const double> values, WeightOf weight_of,
                                      std::span<const double> targets, bool are_fractions) {
  const ValueBins bin_of(values);
  const auto weigh_chunk = [&](IndexRange range) {
    std::vector<double> sums(bin_of.size());
    for (std::size_t i = range.begin; i < range.end; ++i) sums[bin_of(values[i])] += weight_of(i);
    return sums;
  };
  std::vector<double> below(bin_of.size() + 1);  // the weight of all earlier bins
  for (const std::vector<double>& sums :
       cpu::map_chunks(values.size(), weigh_chunk, cpu::kValuesPerHistogram))
    std::transform(sums.begin(), sums.end(), below.begin() + 1, below.begin() + 1, std::plus());
  std::partial_sum(below.begin(), below.end(), below.begin());

  std::vector<double> results;
  for (const double target : targets) {
    const double wanted = are_fractions ? target * below.back() : target;
    const std::size_t bin = std::lower_bound(below.begin() + 1, below.end() - 1, wanted) - below.begin() - 1;
    const auto [low, high] = bin_of.range_of(bin);
    std::vector<glm::dvec2> samples;
    for (const std::uint32_t i : indices_between(values, low, high))
      samples.emplace_back(values[i], weight_of(i));
    results.push_back(samples.empty() ? 0 : value_at_weight(samples, wanted - below[bin]));
  }
  return results;
}

std::vector<double> values_at_ranks(std::span<const double> values, std::span<const std::size_t> ranks) {
  std::vector<double> counts;
  counts.reserve(ranks.size());
  for (const std::size_t rank : ranks) counts.push_back(static_cast<double>(rank + 1));
  return values_at_weights(
      values, [](std::size_t) { return 1.0; }, counts, false);
}

/// With equal weights a quantile often falls exactly between two values, and rounding decides between them.
/// These sums round as those of weighted_quantile() do, so that both make the same choice.
std::vector<std::size_t> ranks_among_equals(std::size_t count, double weight, std::span<const double> parts) {
  // Each bisection of the count leaves one of two lengths, so one pass gives all the sums that can be needed.
  std::map<std::size_t, double> sums = {{count, 0}};
  for (std::size_t length = count / 2; length > 0; length /= 2) sums[length] = sums[length + 1] = 0;
  sums[1] = 0;
  double sum = 0;
  std::size_t added = 0;
  for (auto& [length, result] : sums) {
    for (; added < length; ++added) sum += weight;
    result = sum;
  }
  std::vector<std::size_t> ranks;
  for (const double part : parts) {
    ranks.push_back(rank_at_weight(
        count, part * sums.at(count),
        [&](std::size_t low, std::size_t middle, std::size_t) { return sums.at(middle - low); }));
  }
  return ranks;
}

}  // namespace

ValueBins::ValueBins(std::span<const double> values) {
  constexpr std::size_t kSampled = 128, kMostBins = 1024, kValuesPerBin = 16;
  std::vector<double> sample;
  for (std::size_t i = 0; i < values.size(); i += divide_up(values.size(), kSampled)) {
    if (values[i] > 0) sample.push_back(values[i]);
  }
  if (sample.size() < 2) return;
  // The lowest may be a body at the very centre, many decades below the rest.
  std::nth_element(sample.begin(), sample.begin() + 1, sample.end());
  low_ = std::bit_cast<std::int64_t>(sample[1]);
  high_ = std::bit_cast<std::int64_t>(std::ranges::max(sample));
  while (size() > std::min(values.size() / kValuesPerBin + 1, kMostBins)) ++shift_;
}

std::pair<double, double> ValueBins::range_of(std::size_t bin) const {
  const std::int64_t first = low_ + (static_cast<std::int64_t>(bin) << shift_);
  return {bin == 0 ? 0 : std::bit_cast<double>(first),
          bin + 1 == size() ? HUGE_VAL : std::bit_cast<double>(first + (std::int64_t{1} << shift_) - 1)};
}

std::vector<std::uint32_t> indices_between(std::span<const double> values, double low, double high) {
  return cpu::collect_indices(values.size(), [&](IndexRange range, std::uint32_t* chosen) {
    return cpu::choose_between(values, range, low, high, chosen);
  });
}

double weighted_quantile(std::vector<glm::dvec2>& samples, double part) {
  return samples.empty() ? 0 : value_at_weight(samples, part * total_weight_of(samples));
}

double value_at_rank(std::span<const double> values, std::size_t rank) {
  return values_at_ranks(values, {&rank, 1})[0];
}

std::vector<double> weighted_quantiles(std::span<const double> values, const Weights& weights,
                                       std::span<const double> parts) {
  constexpr std::size_t kFewestForHistogram = 1024;
  if (values.size() < kFewestForHistogram) {
    std::vector<glm::dvec2> samples(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) samples[i] = {values[i], weights[i]};
    std::vector<double> results;
    for (const double part : parts) results.push_back(weighted_quantile(samples, part));
    return results;
  }
  const double first = weights[0];
  const std::vector<int> differ = cpu::map_chunks(values.size(), [&](IndexRange range) {
    for (std::size_t i = range.begin; i < range.end; ++i) {
      if (weights[i] != first) return 1;
    }
    return 0;
  });
  if (std::ranges::max(differ) == 0)
    return values_at_ranks(values, ranks_among_equals(values.size(), first, parts));
  return values_at_weights(
      values, [weights](std::size_t i) { return weights[i]; }, parts, true);
}

std::vector<std::uint32_t> indices_of_lowest(std::span<const double> values, std::size_t count) {
  if (count == 0) return {};
  const double highest = value_at_rank(values, count - 1);
  std::vector<std::uint32_t> chosen = indices_between(values, 0, highest);
  if (chosen.size() > count) {
    auto places = static_cast<std::ptrdiff_t>(count) -
                  std::ranges::count_if(chosen, [&](std::uint32_t i) { return values[i] < highest; });
    std::erase_if(chosen, [&](std::uint32_t i) { return values[i] == highest && places-- <= 0; });
  }
  return chosen;
}

}  // namespace sombrero
