#pragma once

// A saved run holds its positions and velocities twice: in the scene's units, and as the solver's arrays. The
// second are almost exactly the first, converted to the frame's units. So a reader keeps only the
// differences, and the arrays are rebuilt, bit for bit, if the run is resumed.

#include "particles/store.h"
#include "scene/frame.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// Whether a value in the frame's units is this one in the scene's. It allows only for float64 rounding,
/// which may differ between builds.
inline bool converts_to(const Vec3& held, const Vec3& origin, double unit, const Vec3& value) {
  // GLM's abs() branches on the sign, which is unpredictable here.
  const auto largest = [](const Vec3& x) {
    return std::max(std::abs(x.x), std::max(std::abs(x.y), std::abs(x.z)));
  };
  const Vec3 scaled = unit * held;
  const double allowed = 1e-14 * (largest(origin) + largest(scaled));
  return std::isfinite(allowed) && largest(origin + scaled - value) <= allowed;
}

class PackedMotion {
 public:
  /// The arrays are for these particles and rigid halos. Every function must be given the same ones.
  PackedMotion(const Snapshot& snapshot, const Frame& frame, bool has_float64);

  static bool can_hold(const ArrayLayout& layout);
  /// Appends elements to an array. T is Record or Vec3, as the layout has it.
  template <class T>
  void append(const ArrayLayout& layout, std::span<const T> elements, const Snapshot& snapshot);

  [[nodiscard]] bool has(const ArrayLayout& layout) const { return arrays_.contains(&layout); }
  /// False if the arrays disagreed with the snapshot, or it has been edited since.
  [[nodiscard]] bool describes(const Snapshot& snapshot) const;
  /// Adds the arrays to a store. They must describe the snapshot.
  void unpack(const Snapshot& snapshot, Store& store) const;

 private:
  /// Differences between the bits of the stored and the converted numbers, for consecutive elements.
  struct Batch {
    std::size_t first, count;
    std::vector<std::int8_t> small = {};                               // for each number of a float64 array
    std::vector<std::pair<std::uint32_t, std::uint64_t>> others = {};  // by the number's index in the batch
  };

  template <class T>
  [[nodiscard]] Array unpack(const ArrayLayout& layout, const Snapshot& snapshot) const;

  Frame frame_;
  std::uint64_t fingerprint_;
  bool has_float64_;
  bool agrees_ = true;
  std::map<const ArrayLayout*, std::vector<Batch>> arrays_;
};

}  // namespace sombrero
