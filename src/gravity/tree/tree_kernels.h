#pragma once

// The tree method's SIMD kernels, which build and evaluate the interaction lists of one target cell. In the
// kernels' equations G = 1, P is the force power, s^2 = d.d + softening^2 at an offset d, and a unit mass has
// the potential phi(s) = s^(1 - P) / (1 - P), or ln s for P = 1. A cell has mass M and second moments Q.

#include <algorithm>

#include "gravity/tree/taylor.h"
#include "gravity/tree/tree_cells.h"
#include "sombrero/core/force_law.h"

namespace sombrero::cpu {

/// A cell's index. In a periodic box it is shifted left, and the low two bits per axis hold the image's
/// offset plus one.
using Source = std::uint32_t;

/// A growable list with padding after its end, so that whole SIMD vectors can be read and written there.
template <class T>
class PaddedList {
 public:
  static constexpr std::size_t kPadding = 16;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] const T* data() const { return items_.data(); }
  [[nodiscard]] std::span<const T> items() const { return {items_.data(), size_}; }
  void clear() { size_ = 0; }

  /// Returns the list's end, with room for `count` more items and the padding. Call end_at() after writing.
  T* room_for(std::size_t count) {
    if (size_ + count + kPadding > items_.size()) items_.resize(2 * (size_ + count) + kPadding);
    return items_.data() + size_;
  }
  void end_at(const T* end) { size_ = end - items_.data(); }
  void assign(std::span<const T> others) {
    clear();
    end_at(std::ranges::copy(others, room_for(others.size())).out);
  }

  /// Fills the padding, before a kernel reads it.
  void pad(const T& filler) { std::fill_n(room_for(0), kPadding, filler); }

 private:
  std::vector<T> items_;
  std::size_t size_ = 0;
};

using SourceList = PaddedList<Source>;

struct TreeLaw {
  static constexpr int kImageBits = 6;

  const Forest* forest;
  ForceLaw law;      // from common_law()
  float softening2;  // its safe_softening2()
  float min_r2;      // safe_softening2() for unsoftened images: all but the nearest
  int image_bits;    // 0 in open space

  [[nodiscard]] bool softenings_differ() const { return !forest->spreads.empty(); }
  /// Whether a cell's siblings, or other trees' cells, may lie within it.
  [[nodiscard]] bool cells_overlap() const { return forest->trees.size() > 1 || softenings_differ(); }
  [[nodiscard]] bool periodic() const { return image_bits > 0; }
  [[nodiscard]] const Cell& cell_of(Source source) const { return forest->cells[source >> image_bits]; }
  [[nodiscard]] static glm::vec3 shift_of(Source source) {
    return glm::vec3(source & 3, (source >> 2) & 3, (source >> 4) & 3) - 1.0F;
  }
};

/// The radius of a target whose particles lie at one point.
inline constexpr float kPointRadius = 1e-30F;

struct Target : Domain {
  glm::vec3 extent;     // half the side of its box along each axis
  bool is_group;        // a group cannot defer sources to children
  float allowed_error;  // in the acceleration, from any one source
};

/// A target's sources, classified by how each acts on it.
struct InteractionLists {
  SourceList far;       // added to the target's local expansion
  SourceList parents;   // too large, so they are opened
  SourceList opened;    // their children, to be classified next
  SourceList deferred;  // deferred to the target's children

  // The sources that are evaluated at each particle of a group.
  SourceList multipoles;
  SourceList points;  // cells whose quadrupoles are negligible
  SourceList near;    // leaves, whose particles are summed directly
};

struct AccelerationEstimate {
  glm::vec3 total;
  float strongest;  // the largest component from any one source
};

/// Estimates the acceleration at the target's centre, treating the sources as point masses.
AccelerationEstimate estimate_acceleration(const TreeLaw& law, const Target& target, SourceList& sources);

/// Adds each source that has mass to one of the lists. `parents` must be empty.
void classify_sources(const TreeLaw& law, const Target& target, SourceList& sources, InteractionLists& lists);

void add_to_expansion(const TreeLaw& law, SourceList& sources, Expansion& expansion);

/// The sources that act on a group as point masses.
struct PointSources {
  PaddedList<Record> records;
  PaddedList<float> softenings2;  // of their pairs with the group's particles
};

/// Writes the forces on some particles of a group, at their origins. `members` counts from the group's first.
/// The forces come from the expansion, from the `multipoles`, `points` and `near` lists, and from the group
/// itself. The argument `points` is scratch space.
void find_group_forces(const TreeLaw& law, const Cell& group, IndexRange members, const Target& target,
                       const Expansion& expansion, const InteractionLists& lists, PointSources& points,
                       std::span<Record> forces);

}  // namespace sombrero::cpu
