#pragma once

// Describes the arrays of a Store, so that saving, exporting and rescaling are each written once for all.

#include <span>
#include <string_view>
#include <variant>

#include "particles/unit_powers.h"
#include "sombrero/core/particles.h"

namespace sombrero {

/// A derived field is computed from a particle's neighbours, so it is out of date once the particles move.
enum class FieldRole { saved, derived };

template <class T>
inline constexpr std::type_identity<T> kTypeOf{};

/// One named value within each element of an array. Values are in the frame's units.
struct ArrayMember {
  template <class... T>
  using OneOf = std::variant<std::type_identity<T>...>;

  std::string_view dataset;  // its name in a saved run
  OneOf<std::uint32_t, float, glm::vec3, Record, double, Vec3> type;
  std::size_t offset = 0;  // in bytes
  UnitPowers units = {};
  double minimum = -HUGE_VAL;
  /// The particle field that users see it as, if any. "mass" is a copy, which must agree with the column.
  std::string_view field = {};
  FieldRole role = FieldRole::saved;
  /// Whether older saved runs lack it. It then reads as zero.
  bool is_optional = false;
};

struct ArrayLayout {
  std::string_view group;  // of its datasets, within a saved run's solver
  std::size_t stride;      // the size of an element, in bytes
  std::span<const ArrayMember> members;
  /// An array of Records that lives on the simulation's device. All others live in main memory.
  bool is_on_device = false;
  /// Without this, an array has an element for each particle, and then one for each free host. With it, the
  /// array has an element for each particle of this component, in any order, and the first member is the row.
  std::optional<Component> component = {};

  /// A member of element i, in an array's bytes.
  template <class T>
  [[nodiscard]] T& at(std::span<std::byte> bytes, std::size_t i, const ArrayMember& member) const {
    return *reinterpret_cast<T*>(&bytes[i * stride + member.offset]);
  }
};

/// The key of an array whose elements have the type T.
template <class T>
struct ArrayOf : ArrayLayout {
  constexpr ArrayOf(std::string_view in_group, std::span<const ArrayMember> all, bool on_device = false,
                    std::optional<Component> of_component = {})
      : ArrayLayout{in_group, sizeof(T), all, on_device, of_component} {}
};

}  // namespace sombrero
