#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// Stored in files and read by shaders: append, never reorder.
enum class Component : std::uint8_t { star, disc, bulge, halo, dust, black_hole, cluster, tracer, gas };
inline constexpr std::array<std::string_view, 9> kComponentNames = {
    "star", "disc", "bulge", "halo", "dust", "black-hole", "cluster", "tracer", "gas"};

inline std::string_view name_of(Component component) {
  return kComponentNames[static_cast<std::size_t>(component)];
}
std::optional<Component> component_named(std::string_view name);

/// Particles in the scene's units and coordinates. All columns have the same length. A particle is identified
/// by its id, and the rows may be in any order.
struct Particles {
  std::vector<std::int64_t> id;
  std::vector<double> mass;
  std::vector<Component> component;
  std::vector<std::uint16_t> galaxy;
  std::vector<Vec3> position;
  std::vector<Vec3> velocity;
  /// More columns by name, such as "metallicity". NaN means that a particle has no value. A column that is
  /// not as long as the others is dropped.
  std::map<std::string, std::vector<double>, std::less<>> optional_columns = {};

  [[nodiscard]] std::size_t size() const { return mass.size(); }
  /// One more than the highest galaxy number, or 0 if there are no particles.
  [[nodiscard]] std::size_t galaxy_count() const;
  /// Empty if there is no such column.
  [[nodiscard]] std::span<const double> optional_column(std::string_view name) const;

  /// New particles are massless stars at the origin, with their row as their id.
  void resize(std::size_t count);
  void reserve(std::size_t count);
  void add(double particle_mass, const Vec3& x, const Vec3& v, Component kind = Component::star);

  /// A copy of these rows of every column, in this order.
  [[nodiscard]] Particles select(std::span<const std::size_t> rows) const;
  /// The same in place, which needs memory for only one more column.
  void permute(std::span<const std::size_t> rows);
  /// Appends every column of `more` unchanged, including its ids.
  void append(const Particles& more);
};

struct Totals {
  double mass = 0;
  double kinetic_energy = 0;
  Vec3 centre_of_mass{0};  // the mean position when nothing has mass
  Vec3 momentum{0};
  Vec3 angular_momentum{0};  // about the origin
};

Totals totals_of(const Particles& particles);

/// Throws InputError if a simulation of this many particles cannot fit in memory.
void require_memory_for(std::uint64_t particle_count);

}  // namespace sombrero
