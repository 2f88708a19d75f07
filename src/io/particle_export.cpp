#include "io/particle_export.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/frame.h"

namespace sombrero::io {

std::vector<std::vector<std::uint32_t>> group_particles(const std::vector<Component>& components, int groups,
                                                        int (*group_of)(Component)) {
  std::vector<std::vector<std::uint32_t>> members(groups);
  for (std::uint32_t i = 0; i < components.size(); ++i) members[group_of(components[i])].push_back(i);
  return members;
}

UniqueIds::UniqueIds(const Particles& particles, Notes& notes) : ids_(particles.id) {
  if (std::ranges::adjacent_find(ids_, std::greater_equal()) == ids_.end()) return;
  std::vector<std::int64_t> sorted = ids_;
  std::ranges::sort(sorted);
  const auto repeated = std::ranges::adjacent_find(sorted);
  renumbered_ = repeated != sorted.end();
  if (renumbered_)
    notes.push_back(fmt::format("the id {} repeats, so the file numbers the particles from 1", *repeated));
}

double mass_factor_for(double format_gravity, std::string_view format, const Scene& scene, Notes& notes) {
  if (scene.gravity() == 0) return 1;
  const double factor = scene.gravity() / format_gravity;
  if (factor != 1) {
    notes.push_back(fmt::format("{} cannot store G, so masses are multiplied by {:.7g} to suit its G = {}",
                                format, factor, format_gravity));
  }
  return factor;
}

bool fits_float(double value) { return value == 0 || (std::abs(value) > 2e-38 && std::abs(value) < 3e38); }

std::size_t width_for(const std::vector<Vec3>& values) {
  constexpr double kMaxCentreOffset = 100;  // in median radii
  double largest = 0;
  for (const Vec3& value : values) largest = std::max(largest, largest_coordinate(value));
  const Spread spread = spread_of(values);
  const bool fits = fits_float(largest) && fits_float(1e-7 * spread.median_radius) &&
                    largest_coordinate(spread.centre) <= kMaxCentreOffset * spread.median_radius;
  return fits ? 4 : 8;
}

}  // namespace sombrero::io
