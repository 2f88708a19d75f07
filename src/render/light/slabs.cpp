#include "render/light/slabs.h"

#include <algorithm>
#include <glm/geometric.hpp>

#include "numerics/quantile.h"
#include "render/render_layout.glsl.h"

namespace sombrero::render {
namespace {

/// Projected points (x / w, y / w, w), sorted nearest first.
using ProjectedPoints = std::span<const Vec3>;

/// The centre of a clump in the picture, and the radius that holds most of it.
std::pair<glm::dvec2, double> bounding_circle(ProjectedPoints clump) {
  glm::dvec2 centre(0);
  for (const Vec3& projected : clump) centre += glm::dvec2(projected) / static_cast<double>(clump.size());
  std::vector<double> distances;
  for (const Vec3& projected : clump) distances.push_back(glm::distance(glm::dvec2(projected), centre));
  return {centre, quantile(distances, 0.85)};
}

/// The number of points in front of the widest gap in depth. Returns 0 if that gap is no emptier than the
/// outskirts of a single galaxy.
std::size_t count_before_gap(ProjectedPoints all) {
  constexpr double kMinGap = 0.16;  // as a fraction of the depth range; a bulge's wings reach half of this
  const std::size_t ends = std::max<std::size_t>(all.size() / 14, 6);
  const std::size_t outliers = std::max<std::size_t>(all.size() / 50, 4);
  if (all.size() < 4 * ends) return 0;
  std::size_t before = 0;
  double widest = kMinGap * (all[all.size() - ends].z - all[ends].z);
  for (std::size_t first = ends; first + outliers + ends < all.size(); ++first) {
    if (all[first + outliers].z - all[first].z <= widest) continue;
    widest = all[first + outliers].z - all[first].z;
    for (before = first; all[before].z < all[first].z + widest / 2;) ++before;
  }
  return before;
}

bool overlap(ProjectedPoints front, ProjectedPoints back) {
  const auto [front_centre, front_radius] = bounding_circle(front);
  const auto [back_centre, back_radius] = bounding_circle(back);
  return glm::distance(front_centre, back_centre) < front_radius + back_radius;
}

}  // namespace

std::vector<Slab> slabs_of(std::span<const Vec3> positions, const glm::dmat4& to_clip) {
  std::vector<Vec3> projected;
  for (const Vec3& position : positions) {
    const glm::dvec4 clip = to_clip * glm::dvec4(position, 1);
    if (clip.w > Slab().nearest) projected.emplace_back(clip.x / clip.w, clip.y / clip.w, clip.w);
  }
  std::ranges::sort(projected, {}, [](const Vec3& point) { return point.z; });

  std::vector<ProjectedPoints> clumps = {projected};
  for (std::size_t k = 0; k < clumps.size() && clumps.size() < kMaxSlabs;) {
    const ProjectedPoints all = clumps[k];
    if (const std::size_t before = count_before_gap(all); before > 0) {
      clumps[k] = all.subspan(before);
      clumps.insert(clumps.begin() + static_cast<std::ptrdiff_t>(k) + 1, all.first(before));
    } else {
      ++k;
    }
  }

  // Each slab costs a whole pyramid, so a clump starts one only if it hides something in the slab behind.
  std::vector<Slab> slabs(1);
  for (auto first = clumps.begin(), next = first + 1; next != clumps.end(); ++next) {
    if (std::none_of(first, next, [&](ProjectedPoints back) { return overlap(*next, back); })) continue;
    slabs.back().nearest = static_cast<float>((next->back().z + (next - 1)->front().z) / 2);
    slabs.push_back({.farthest = slabs.back().nearest});
    first = next;
  }
  return slabs;
}

}  // namespace sombrero::render
