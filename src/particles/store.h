#pragma once

#include "particles/array_layout.h"
#include "particles/device_array.h"

namespace sombrero {

namespace members {
inline constexpr ArrayMember kPosition{"Positions", kTypeOf<Record>, 0, {.length = 1}};
inline constexpr ArrayMember kVelocity{"Velocities", kTypeOf<Record>, 0, {.speed = 1}};
inline constexpr ArrayMember kAcceleration{"Accelerations", kTypeOf<Record>, 0, {.speed = 1, .time = -1}};
inline constexpr ArrayMember kPosition64{"Positions", kTypeOf<Vec3>, 0, {.length = 1}};
inline constexpr ArrayMember kVelocity64{"Velocities", kTypeOf<Vec3>, 0, {.speed = 1}};
inline constexpr ArrayMember kNextStep{"Steps", kTypeOf<double>, 0, {.time = 1}, 1e-300};
}  // namespace members

/// Every store has these two. The fourth float of a position is the mass.
inline constexpr ArrayOf<Record> kPositions{"", {&members::kPosition, 1}, true};
inline constexpr ArrayOf<Record> kVelocities{"", {&members::kVelocity, 1}, true};
/// Only a saved state has these, and only if they cannot be computed again from the positions.
inline constexpr ArrayOf<Record> kAccelerations{"", {&members::kAcceleration, 1}, true};
/// For steppers that work in float64. The float32 arrays are then rounded copies of these.
inline constexpr ArrayOf<Vec3> kPositions64{"Fine", {&members::kPosition64, 1}};
inline constexpr ArrayOf<Vec3> kVelocities64{"Fine", {&members::kVelocity64, 1}};
/// The step that each particle takes next, for step criteria that depend on the previous step.
inline constexpr ArrayOf<double> kNextSteps{"Fine", {&members::kNextStep, 1}};

/// The whole state of a running simulation: its clock, its columns in the scene's units, and its arrays in
/// the frame's units. A copy shares all the data, and editing copies only the array that is edited. So a step
/// works on a copy, and a step that fails leaves the old state unchanged.
class Store {
 public:
  struct Entry {
    const ArrayLayout* layout;
    Array array;
    /// The unit of the masses in one component's array. The frame's unit is infinite without gravity.
    double mass_unit = 1;

    /// Of an array in main memory.
    [[nodiscard]] std::size_t size() const { return array->host_bytes().size() / layout->stride; }
    [[nodiscard]] std::uint32_t row_of(std::size_t i) const {
      return layout->at<std::uint32_t>(array->host_bytes(), i, layout->members[0]);
    }
  };

  /// Every particle field that no array holds. `position` and `velocity` are empty.
  std::shared_ptr<const Particles> columns;
  // All in the scene's units. Simulation's methods of the same names describe them.
  double time = 0;
  std::int64_t steps = 0;
  double expansion_work = 0;
  double work = 0;
  double massless_work = 0;
  /// Further terms of those two sums, oldest first, that a GPU has yet to send. Each waits for its answer.
  std::vector<std::function<glm::dvec2()>> late_work;

  /// `work` and `massless_work`, with the first `count` late terms.
  [[nodiscard]] glm::dvec2 all_work(std::size_t count = SIZE_MAX) const {
    glm::dvec2 sums(work, massless_work);
    for (std::size_t k = 0; k < std::min(count, late_work.size()); ++k) sums += late_work[k]();
    return sums;
  }
  /// Moves the first `count` late terms into the sums.
  void collect_late_work(std::size_t count) {
    const glm::dvec2 sums = all_work(count);
    work = sums.x;
    massless_work = sums.y;
    late_work.erase(late_work.begin(), late_work.begin() + static_cast<std::ptrdiff_t>(count));
  }

  [[nodiscard]] std::size_t size() const { return columns->size(); }
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  /// Its array is null if the store has none with this layout. It is valid until an array is added or
  /// removed.
  [[nodiscard]] const Entry& entry(const ArrayLayout& layout) const;
  [[nodiscard]] bool has(const ArrayLayout& layout) const { return entry(layout).array != nullptr; }
  [[nodiscard]] const Array& positions() const { return entry(kPositions).array; }
  [[nodiscard]] const Array& velocities() const { return entry(kVelocities).array; }

  /// Empty if the array is missing, or is on a GPU.
  template <class T>
  [[nodiscard]] std::span<const T> view(const ArrayOf<T>& key) const {
    const Array& array = entry(key).array;
    return array ? elements_of<T>(array->host_bytes()) : std::span<T>();
  }
  /// The same for writing. The array is copied first if it is shared.
  template <class T>
  std::span<T> edit(const ArrayOf<T>& key) {
    return elements_of<T>(edit_bytes(key));
  }
  /// Drops all but the first `count` elements of an array that edit() has just returned.
  void shrink(const ArrayLayout& layout, std::size_t count) {
    entry(layout).array->shrink(count * layout.stride);
  }
  /// The columns are copied first if they are shared.
  Particles& edit_columns();

  /// A null array removes the entry. Without a unit of mass, the entry keeps its present one.
  void set(const ArrayLayout& layout, Array array, std::optional<double> mass_unit = {});

  void drop_float64();
  /// Inserts the elements of each of `more`'s arrays before this row. Both stores are in main memory.
  void insert(std::size_t row, const Store& more);
  /// Removes these particles, whose rows are in order. The store is in main memory, and has no array for one
  /// component.
  void remove(std::span<const std::uint32_t> rows);

  /// Multiplies each value in main memory by what it gains when all durations grow by this factor, and all
  /// speeds shrink by it. Arrays that live on the device are left to the caller.
  void scale_durations(double factor);

  /// Sets the fields that one component's array holds. `units` converts from the frame's to the scene's.
  void export_fields(UnitFactors units, Particles& particles) const;
  /// Removes those fields from `columns`, where they would go out of date.
  void remove_exported_fields();
  /// Whether each component's array lists exactly that component's particles, with the same saved values.
  [[nodiscard]] bool agrees_with_fields(UnitFactors units, const Particles& particles) const;

 private:
  std::span<std::byte> edit_bytes(const ArrayLayout& layout);

  std::vector<Entry> entries_;
};

}  // namespace sombrero
