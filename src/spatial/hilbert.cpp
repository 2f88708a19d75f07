// Each digit of a Morton key is an octant. A small state machine converts it to its rank along the Hilbert
// curve. The state is the corner at which the curve enters the parent cell and the axis along which it leaves
// (Hamilton 2006).

#include "spatial/hilbert.h"

#include <array>
#include <bit>

#include "spatial/morton.h"

namespace sombrero::cpu {
namespace {

constexpr unsigned kBitsAtOnce = 6;
constexpr std::size_t kMinRunToSort = 12;

/// Maps a state and six bits of a Morton key to the next state (high bits) and six bits of the Hilbert key.
using Automaton = std::array<std::uint16_t, (24 << kBitsAtOnce)>;

constexpr Automaton automaton_for(unsigned axes) {
  const unsigned corners = 1U << axes;
  const auto rotated = [&](unsigned bits, unsigned by) {
    return (bits * (corners + 1) >> by % axes) % corners;
  };
  Automaton table{};
  for (unsigned entry = 0; entry < (corners * axes << kBitsAtOnce); ++entry) {
    unsigned corner = (entry >> kBitsAtOnce) % corners;
    unsigned axis = (entry >> kBitsAtOnce) / corners;
    unsigned digits = 0;
    for (unsigned shift = kBitsAtOnce; shift > 0;) {
      shift -= axes;
      const unsigned gray = rotated((entry >> shift) % corners ^ corner, axis + 1);
      const unsigned rank = gray ^ gray >> 1 ^ gray >> 2;
      const unsigned even = rank == 0 ? 0 : (rank - 1) / 2 * 2;
      corner ^= rotated(even ^ even >> 1, axes - (axis + 1) % axes);
      axis = (axis + 1 + (rank == 0 ? 0 : std::countr_one((rank - 1) | 1U))) % axes;
      digits = digits << axes | rank;
    }
    table[entry] = static_cast<std::uint16_t>((axis * corners + corner) << kBitsAtOnce | digits);
  }
  return table;
}

constexpr std::array<Automaton, 2> kAutomata = {automaton_for(2), automaton_for(3)};

std::uint32_t hilbert_key(std::uint32_t morton, const Automaton& automaton) {
  constexpr unsigned kDigits = (1U << kBitsAtOnce) - 1;
  std::uint32_t key = 0;
  for (unsigned shift = MortonWindow::kKeyBits, entry = 0; shift > 0;) {
    shift -= kBitsAtOnce;
    entry = automaton[(entry & ~kDigits) | (morton >> shift & kDigits)];
    key = key << kBitsAtOnce | (entry & kDigits);
  }
  return key;
}

}  // namespace

// Sorts within the points' bounding cube, and recurses wherever many points share a key.
void sort_along_hilbert_curve(std::span<const Record> points, int dimensions, std::span<KeyedIndex> items,
                              std::span<KeyedIndex> scratch) {
  constexpr std::size_t kChunk = 4096;
  if (points.empty()) return;
  Record low = points[0];
  Record high = low;
  for (const Record& point : points) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  const auto side = static_cast<float>(largest_coordinate(high - low));
  const MortonCube cube{dimensions, low, std::max(side, 1e-30F), MortonWindow::kKeyBits / dimensions};
#pragma omp parallel for if (points.size() > kRecordsWorthThreads)
  for (std::size_t first = 0; first < points.size(); first += kChunk) {
    const std::span<KeyedIndex> chunk = items.subspan(first, std::min(kChunk, points.size() - first));
    assign_morton_keys(cube, points, first, chunk);
    for (KeyedIndex& item : chunk) item.key = hilbert_key(item.key, kAutomata[dimensions - 2]);
  }
  radix_sort(items, scratch, MortonWindow::kKeyBits);

  for (std::size_t first = 0, end = 0; first < items.size(); first = end) {
    while (end < items.size() && items[end].key == items[first].key) ++end;
    if (end - first < kMinRunToSort || end - first == items.size()) continue;
    const std::span<KeyedIndex> run = items.subspan(first, end - first);
    const std::vector<KeyedIndex> before(run.begin(), run.end());
    std::vector<Record> clump(run.size());
    for (std::size_t k = 0; k < run.size(); ++k) clump[k] = points[run[k].index];
    sort_along_hilbert_curve(clump, dimensions, run, scratch.first(run.size()));
    for (KeyedIndex& item : run) item = before[item.index];
  }
}

}  // namespace sombrero::cpu
