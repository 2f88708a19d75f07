#include "modules/sph/gas_neighbours.h"

#include "modules/sph/star_neighbours.glsl.h"

namespace sombrero::gas {

GasNeighbours::GasNeighbours(const Store& state, const Frame& frame)
    : positions_(state.view(kGas).size()),
      max_distance_(static_cast<float>(formulas::kStarReach / frame.length)),
      period_(frame.periodic ? 1 : 0) {
  std::ranges::transform(
      state.view(kGas), positions_.begin(),
      [all = state.view(kPositions)](const GasParticle& particle) { return all[particle.row]; });
  if (!positions_.empty()) tree_.fit(positions_);
}

std::vector<GasNeighbours::Neighbour> GasNeighbours::around(const glm::vec3& star) const {
  constexpr std::size_t kCount = formulas::kStarNeighbours, kWidth = cpu::BoxTree::kWidth;
  const auto offset_of = [&](const glm::vec3& x) { return glm::vec3(nearest_image(x - star, period_)); };
  std::vector<Neighbour> found;
  for (float radius = max_distance_ / (1 << formulas::kSearchHalvings);
       radius <= max_distance_ && found.size() < kCount && !positions_.empty(); radius *= 2) {
    std::vector<std::size_t> boxes = {0};
    for (std::size_t level = tree_.levels.size(); level-- > 0;) {
      for (const std::size_t parent : std::exchange(boxes, {})) {
        const cpu::BoxTree::Siblings& siblings = tree_.levels[level][parent];
        for (std::size_t k = 0; k < kWidth; ++k) {
          const auto of_box = [&](const auto& axes) { return glm::vec3(axes[0][k], axes[1][k], axes[2][k]); };
          if (glm::length(glm::max(glm::abs(offset_of(of_box(siblings.centre))) - of_box(siblings.extent),
                                   0.0F)) < radius)
            boxes.push_back(parent * kWidth + k);
        }
      }
    }
    found.clear();
    for (const std::size_t box : boxes) {
      for (std::uint32_t i = box * kWidth; i < std::min((box + 1) * kWidth, positions_.size()); ++i) {
        if (const glm::vec3 offset = offset_of(positions_[i]); glm::length(offset) < radius)
          found.push_back({i, offset});
      }
    }
  }
  std::ranges::stable_sort(found, {}, [](const Neighbour& one) { return glm::dot(one.offset, one.offset); });
  found.resize(std::min(found.size(), kCount));
  for (Neighbour& one : found)
    one.weight = formulas::neighbour_weight(glm::length(one.offset), glm::length(found.back().offset));
  return found;
}

}  // namespace sombrero::gas
