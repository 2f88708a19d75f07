#pragma once

// What the binary writers share.

#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// For each of `groups`, the indices of the particles that `group_of` puts in it, in increasing order.
std::vector<std::vector<std::uint32_t>> group_particles(const std::vector<Component>& components, int groups,
                                                        int (*group_of)(Component));

/// Under WriteOptions::stars_together, the component whose type this one is written as.
constexpr Component with_stars_together(Component component) {
  const bool is_stellar =
      component == Component::disc || component == Component::bulge || component == Component::tracer;
  return is_stellar ? Component::star : component;
}

/// Other programs need unique ids. If any id repeats, the particles are renumbered from 1.
class UniqueIds {
 public:
  UniqueIds(const Particles& particles, Notes& notes);

  [[nodiscard]] bool are_renumbered() const { return renumbered_; }
  [[nodiscard]] std::uint64_t operator[](std::size_t i) const { return renumbered_ ? i + 1 : ids_[i]; }

 private:
  const std::vector<std::int64_t>& ids_;
  bool renumbered_ = false;
};

/// The factor for the masses that gives the same accelerations with the format's fixed G.
double mass_factor_for(double format_gravity, std::string_view format, const Scene& scene, Notes& notes);

/// The time in units of length over velocity, which is how these formats keep it.
inline double natural_time(const Scene& scene, double time) { return time * units_of(scene.units).time_unit; }

/// Whether float32 holds the value without overflow or underflow.
bool fits_float(double value);

/// The bytes per number: 4, or 8 if the values are beyond float32's range, or so far from the origin that
/// float32 would lose their detail.
std::size_t width_for(const std::vector<Vec3>& values);

}  // namespace sombrero::io
