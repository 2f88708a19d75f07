#include "io/hdf5/saved_arrays.h"

#include "scene/packed_motion.h"

namespace sombrero::io {
namespace {

constexpr const char* kMassUnit = "UnitMass";

std::string path_of(const ArrayLayout& layout, const ArrayMember& member) {
  return fmt::format("{}{}{}", layout.group, layout.group.empty() ? "" : "/", member.dataset);
}

/// Calls visit(first row, values) for each batch.
template <class T, class Visit>
void read_valid_values(const Hdf5Node& dataset, const ArrayMember& member, std::size_t rows, Visit&& visit) {
  dataset.read_in_batches<T>(rows, [&](std::size_t first, std::span<const T> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      bool is_valid = true;
      if constexpr (std::is_arithmetic_v<T>) {
        is_valid = std::isfinite(values[i]) && values[i] >= member.minimum;
      } else {
        for (int k = 0; k < T::length(); ++k) is_valid = is_valid && std::isfinite(values[i][k]);
      }
      if (!is_valid) dataset.fail(fmt::format("row {} is not finite, or is out of range", first + i));
    }
    visit(first, values);
  });
}

template <class T>
void read_member(const Hdf5Node& dataset, const ArrayLayout& layout, const ArrayMember& member,
                 std::span<std::byte> bytes) {
  read_valid_values<T>(dataset, member, bytes.size() / layout.stride,
                       [&](std::size_t first, std::span<const T> values) {
                         for (std::size_t i = 0; i < values.size(); ++i)
                           layout.at<T>(bytes, first + i, member) = values[i];
                       });
}

template <class T>
void read_packed(const Hdf5Node& dataset, const ArrayLayout& layout, const Snapshot& snapshot,
                 PackedMotion& packed) {
  read_valid_values<T>(
      dataset, layout.members[0], snapshot.particles.size() + snapshot.halos.size(),
      [&](std::size_t /*first*/, std::span<const T> values) { packed.append(layout, values, snapshot); });
}

}  // namespace

void write_arrays(const Hdf5Node& solver, const Store& store) {
  for (const ArrayLayout* const known : array_layouts()) {
    const ArrayLayout& layout = *known;
    const Store::Entry& entry = store.entry(layout);
    if (!entry.array) continue;
    const std::optional<Hdf5Node> group =
        layout.group.empty() ? std::nullopt : solver.require_group(layout.group);
    if (layout.component) group->set(kMassUnit, entry.mass_unit);
    const std::span<std::byte> bytes = entry.array->host_bytes();
    for (const ArrayMember& member : layout.members) {
      const auto write = [&]<class T>(std::type_identity<T>) {
        (group ? *group : solver).add_rows(std::string(member.dataset), entry.size(), [&](std::size_t i) {
          return layout.at<T>(bytes, i, member);
        });
      };
      std::visit(write, member.type);
    }
  }
}

void read_arrays(const Hdf5Node& solver, const Snapshot& snapshot, SolverState& state) {
  const std::size_t max_rows = snapshot.particles.size() + snapshot.halos.size();
  const std::optional<Hdf5Node> fine = solver.find({kPositions64.group})
                                           ? solver.find({path_of(kPositions64, kPositions64.members[0])})
                                           : std::nullopt;
  const auto packed =
      std::make_shared<PackedMotion>(snapshot, state.frame, fine && fine->stored_rows(max_rows) > 0);
  for (const ArrayLayout* const layout : array_layouts()) {
    if (!layout->group.empty() && !solver.find({layout->group})) continue;
    const std::optional<Hdf5Node> first = solver.find({path_of(*layout, layout->members[0])});
    const std::size_t rows = first ? first->stored_rows(max_rows) : 0;
    if (rows == 0 && !layout->component) continue;
    if (first && rows == max_rows && PackedMotion::can_hold(*layout)) {
      (layout->stride == sizeof(Record) ? read_packed<Record> : read_packed<Vec3>)(*first, *layout, snapshot,
                                                                                   *packed);
      continue;
    }
    const double mass_unit = layout->component ? solver.at(layout->group).number(kMassUnit).value_or(0) : 1;
    if (!(mass_unit > 0) || std::isinf(mass_unit))
      solver.at(layout->group).fail("its UnitMass is missing or out of range");
    BigVector<std::byte> bytes(rows * layout->stride, std::byte{0});
    for (const ArrayMember& member : layout->members) {
      const std::string path = path_of(*layout, member);
      if (member.is_optional && !solver.find({path})) continue;
      std::visit(
          [&]<class T>(std::type_identity<T>) { read_member<T>(solver.at(path), *layout, member, bytes); },
          member.type);
    }
    state.store.set(*layout, host_array(std::move(bytes)), mass_unit);
  }
  state.packed = packed;
}

}  // namespace sombrero::io
