#include "sombrero/cpu/pyramid_descent.h"

#include <numeric>

namespace sombrero::cpu {

void PyramidDescent::run(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) {
  BrickTree& tree = images_.tree();
  unresolved_level_ = -1;
  for (int level = 0; level < tree.level_count(); ++level) {
    const IndexRange range = tree.level(level);
    field_offsets_.resize(tree.bricks().size());
    std::size_t kept_floats = 0;
    for (std::size_t b = range.begin; b < range.end; ++b) {
      Brick& brick = tree.bricks()[b];
      brick.refined = level == 0 || has_octant(tree.bricks()[brick.parent].refined_octants, brick.octant);
      if (!brick.refined) brick.refined_octants = 0;
      field_offsets_[b] = kept_floats;
      if (brick.refined_octants != 0) kept_floats += field_tile_floats(images_.setup().dimensions);
    }
    resize_scratch(fields_[level % 2], kept_floats);
    bool resolved = true;
#pragma omp parallel for schedule(dynamic, BrickImages::batch_for(range)) reduction(&& : resolved) if (range.size() > 1)
    for (std::size_t b = range.begin; b < range.end; ++b) {
      if (tree.bricks()[b].refined) resolved = solve_brick(forces, level, b) && resolved;
    }
    if (!images_.setup().close_pairs) {
      if (!resolved || kept_floats > 0) unresolved_level_ = resolved ? -1 : level;
    } else if (!resolved && unresolved_level_ < 0) {
      unresolved_level_ = level;
    }
    progress.report(0.4 + 0.3 * (level + 1) / static_cast<double>(images_.plan().levels.size()));
    if (level + 1 == tree.level_count() && level + 1 >= images_.plan().eager_levels)
      images_.deposit_deeper(bodies);
  }
}

bool PyramidDescent::solve_brick(std::span<Record> forces, int level, std::size_t index) {
  const ForceSetup& setup = images_.setup();
  const pyramid::Plan& plan = images_.plan();
  BrickTree& tree = images_.tree();
  Brick& brick = tree.bricks()[index];
  const pyramid::Level& weights = plan.levels[level];

  FieldTile tile;
  BlurredBrick blurred;
  float* const field = brick.refined_octants != 0 ? &fields_[level % 2][field_offsets_[index]] : tile.data();
  images_.inherit(brick, level == 0 ? nullptr : &fields_[(level - 1) % 2][field_offsets_[brick.parent]],
                  field);
  images_.blur(brick, level, blurred);
  add_blurs(setup.dimensions, blurred, {weights.narrow, weights.wide, weights.inverse_cell}, field, field);

  const auto octant_cells =
      static_cast<float>(integer_power(pyramid::brick_cells(setup.dimensions) / 2, setup.dimensions));
  bool resolved = true;
  int smooth_octants = 0;
  int lone_octants = 0;
  for (int o = 0; o < 8; ++o) {
    if (brick.count(o) == 0 || (tree.is_above_base(level) && has_octant(brick.refined_octants, o))) continue;
    const auto count = static_cast<float>(brick.count(o));
    const float cost =
        (count + pyramid::kListCost) * static_cast<float>(brick.nearby[o]) / tree.rules().brick_cost;
    const Excess excess = excess_of(blurred, o);
    const bool is_regular =
        setup.close_pairs && cost <= pyramid::kRegularCost && count >= octant_cells / 4 &&
        excess.inside < pyramid::kRegularExcess * tree.rules().grain * std::sqrt(count / octant_cells);
    if (level + 1 == std::ssize(plan.levels) || is_smooth(excess, field, level, o)) {
      smooth_octants |= 1 << o;
    } else if (is_lone_point(brick, o)) {
      lone_octants |= 1 << o;
    } else if (has_octant(brick.refined_octants, o) && !is_regular) {
      continue;
    } else if (setup.close_pairs &&
               (cost <= 1 || is_regular || brick.nearby[o] <= pyramid::kMostNeighbours)) {
      brick.paired_octants |= 1 << o;
    } else {
      smooth_octants |= 1 << o;
      resolved = false;
    }
  }
  brick.refined_octants &= ~(smooth_octants | lone_octants | brick.paired_octants);
  if (forces.empty()) return resolved;

  const auto read = [&](int octants, const float* from, float self_potential) {
    images_.for_particles(brick, octants, level, [&](const BrickParticles& particles) {
      read_field(setup.dimensions, particles, from, self_potential, plan.potential_offset, forces.data());
    });
  };
  read(brick.paired_octants | lone_octants, field, weights.self_potential);
  for (int o = 0; o < 8; ++o) {
    if (has_octant(lone_octants, o)) add_own_potential(forces, level, brick.places(o));
  }
  if (smooth_octants != 0) {
    add_blurs(setup.dimensions, blurred, {weights.last_narrow - weights.narrow, 0, weights.inverse_cell},
              field, tile.data());
    read(smooth_octants, tile.data(), weights.last_self_potential);
  }
  return resolved;
}

// At worst, a node's excess of mass is one point. Smooth octants leave out that point's close pull.
bool PyramidDescent::is_smooth(const Excess& excess, const float* field, int level, int octant) const {
  const pyramid::Refinement& rules = images_.tree().rules();
  const pyramid::Level& weights = images_.plan().levels[level];
  const float inside =
      excess.inside > 0 ? std::max(pyramid::kPointMassPerExcess * excess.inside, rules.grain) : 0;
  const float missed = std::max(inside * weights.missed_inside,
                                pyramid::kPointMassPerExcess * excess.around * weights.missed_outside);
  return missed <= rules.tolerance * weakest_pull(images_.setup().dimensions, field, octant);
}

PyramidDescent::Excess PyramidDescent::excess_of(const BlurredBrick& blurred, int octant) const {
  const glm::ivec3 half(octant & 1, (octant >> 1) & 1, octant >> 2);
  const auto largest = [&](const glm::ivec3& first, int zones) {
    const bool flat = images_.setup().dimensions == 2;
    float found = 0;
    for (int z = flat ? 0 : first.z; z < (flat ? 1 : first.z + zones); ++z) {
      for (int y = first.y; y < first.y + zones; ++y) {
        for (int x = first.x; x < first.x + zones; ++x) found = std::max(found, blurred.excess[z][y][x]);
      }
    }
    return found;
  };
  return {largest(half + 1, 2), largest(half, 4)};
}

bool PyramidDescent::is_lone_point(const Brick& brick, int octant) const {
  if (brick.nearby[octant] != brick.count(octant)) return false;
  const SortedBodies& sorted = images_.tree().sorted();
  const IndexRange places = brick.places(octant);
  for (std::size_t i = places.begin + 1; i < places.end; ++i) {
    if (sorted.position(i) != sorted.position(places.begin)) return false;
  }
  return true;
}

void PyramidDescent::add_own_potential(std::span<Record> forces, int level, IndexRange places) const {
  const SortedBodies& sorted = images_.tree().sorted();
  const float* const masses = sorted.columns[3].data();
  const double total = std::accumulate(masses + places.begin, masses + places.end, 0.0);
  for (std::size_t i = places.begin; i < places.end; ++i) {
    forces[sorted.order[i].index].w +=
        static_cast<float>(total - masses[i]) * images_.plan().levels[level].remainder.at_zero;
  }
}

}  // namespace sombrero::cpu
