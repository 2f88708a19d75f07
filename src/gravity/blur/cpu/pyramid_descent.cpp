#include "gravity/blur/cpu/pyramid_descent.h"

#include <numeric>

#include "compute/cpu/work_stealing.h"

namespace sombrero::cpu {

void PyramidDescent::run(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) {
  BrickPyramid& brick_pyramid = images_.brick_pyramid();
  unresolved_level_ = -1;
  for (int level = 0; level < brick_pyramid.level_count(); ++level) {
    const IndexRange range = brick_pyramid.level(level);
    field_offsets_.resize(brick_pyramid.bricks().size());
    std::size_t kept_floats = 0;
    for (std::size_t b = range.begin; b < range.end; ++b) {
      Brick& brick = brick_pyramid.bricks()[b];
      brick.refined =
          level == 0 || has_octant(brick_pyramid.bricks()[brick.parent].refined_octants, brick.octant);
      if (!brick.refined) brick.refined_octants = 0;
      field_offsets_[b] = kept_floats;
      if (brick.refined_octants != 0) kept_floats += field_tile_floats(images_.setup().dimensions);
    }
    resize_scratch(fields_[level % 2], kept_floats);
    std::atomic<bool> resolved = true;
    parallel_for_each(range, [&](std::size_t b) {
      if (brick_pyramid.bricks()[b].refined && !solve_brick(forces, level, b)) resolved = false;
    });
    if (!images_.setup().close_pairs) {
      if (!resolved || kept_floats > 0) unresolved_level_ = resolved ? -1 : level;
    } else if (!resolved && unresolved_level_ < 0) {
      unresolved_level_ = level;
    }
    progress.report(0.4 + 0.3 * (level + 1) / static_cast<double>(images_.plan().levels.size()));
    if (level + 1 == brick_pyramid.level_count() && level + 1 >= images_.plan().eager_levels)
      images_.deposit_deeper(bodies);
  }
}

bool PyramidDescent::solve_brick(std::span<Record> forces, int level, std::size_t index) {
  const ForceSetup& setup = images_.setup();
  const pyramid::Plan& plan = images_.plan();
  BrickPyramid& brick_pyramid = images_.brick_pyramid();
  Brick& brick = brick_pyramid.bricks()[index];
  const pyramid::Level& weights = plan.levels[level];

  FieldTile tile;
  BlurredBrick blurred;
  float* const field = brick.refined_octants != 0 ? &fields_[level % 2][field_offsets_[index]] : tile.data();
  images_.inherit(brick, level == 0 ? nullptr : &fields_[(level - 1) % 2][field_offsets_[brick.parent]],
                  field);
  images_.blur(brick, level, blurred);
  // A brick that cannot have children mostly uses short pairs, so start with the field for that case.
  float applied_weight = brick.refined_octants == 0 ? weights.extra_weight[pyramid::kShort] : 0;
  add_blurs(setup.dimensions, blurred, {weights.narrow + applied_weight, weights.wide, weights.inverse_cell},
            field, field);

  bool resolved = true;
  std::array<std::uint8_t, 3> readers{};  // by pyramid::Pairs
  int lone_octants = 0;
  for (int o = 0; o < 8; ++o) {
    if (brick.count(o) == 0 || (brick_pyramid.is_above_base(level) && has_octant(brick.refined_octants, o)))
      continue;
    if (brick_pyramid.effective_targets(brick, o) == 0) continue;
    const Treatment treatment = choose_treatment(brick, level, o, excess_of(blurred, o),
                                                 least_acceleration(setup.dimensions, field, o));
    if (treatment == Treatment::refined) continue;
    brick.refined_octants &= ~(1 << o);
    resolved = resolved && treatment != Treatment::unresolved;
    if (treatment == Treatment::lone_point) {
      lone_octants |= 1 << o;
    } else {
      readers[treatment == Treatment::full_pairs
                  ? pyramid::kFull
                  : (treatment == Treatment::short_pairs ? pyramid::kShort : pyramid::kNone)] |= 1 << o;
    }
  }
  brick.paired_octants = {readers[pyramid::kFull], readers[pyramid::kShort]};
  if (forces.empty()) return resolved;

  readers[pyramid::kFull] |= lone_octants;
  const float* read_from = field;
  const pyramid::Pairs current_kind = applied_weight == 0 ? pyramid::kFull : pyramid::kShort;
  for (const pyramid::Pairs kind :
       {current_kind, applied_weight == 0 ? pyramid::kShort : pyramid::kFull, pyramid::kNone}) {
    if (readers[kind] == 0) continue;
    if (weights.extra_weight[kind] != applied_weight) {
      add_blurs(setup.dimensions, blurred,
                {weights.extra_weight[kind] - applied_weight, 0, weights.inverse_cell}, read_from,
                tile.data());
      read_from = tile.data();
      applied_weight = weights.extra_weight[kind];
    }
    images_.for_particles(brick, readers[kind], level, [&](const BrickParticles& particles) {
      read_field(setup.dimensions, particles, read_from, weights.self_potential[kind], plan.potential_offset,
                 forces.data());
    });
  }
  for (int o = 0; o < 8; ++o) {
    if (has_octant(lone_octants, o)) add_coincident_potential(forces, level, brick.particle_range(o));
  }
  return resolved;
}

PyramidDescent::Treatment PyramidDescent::choose_treatment(const Brick& brick, int level, int octant,
                                                           const Excess& excess, float weakest) const {
  const ForceSetup& setup = images_.setup();
  const pyramid::Refinement& rules = images_.brick_pyramid().rules();
  const pyramid::Level& weights = images_.plan().levels[level];

  // At worst, a node's mass excess is a single point mass, whose close pairs a smooth octant would leave out.
  // The octant is smooth if mass * missed <= tolerance * weakest. pyramid_rules.glsl.h has the constants.
  const float inside =
      excess.inside > 0 ? std::max(pyramid::kPointMassPerExcess * excess.inside, rules.particle_mass) : 0;
  const float around = pyramid::kPointMassPerExcess * excess.around;
  const float allowed = rules.tolerance * weakest;
  if (level + 1 == std::ssize(images_.plan().levels) ||
      std::max(inside * weights.missed_inside, around * weights.missed_outside) <= allowed)
    return Treatment::smooth;
  if (is_lone_point(brick, octant)) return Treatment::lone_point;

  const bool refinable = has_octant(brick.refined_octants, octant);
  if (!setup.close_pairs) return refinable ? Treatment::refined : Treatment::unresolved;
  const auto count = static_cast<float>(brick.count(octant));
  const float cost = (images_.brick_pyramid().effective_targets(brick, octant) + pyramid::kListCost) *
                     static_cast<float>(brick.nearby[octant]) / rules.brick_cost;
  if (cost * pyramid::kShortCost <= 1 &&
      std::max(inside, around) * weights.missed_beyond <= pyramid::kShortTolerance * allowed)
    return Treatment::short_pairs;
  const float per_cell =
      count / static_cast<float>(integer_power(pyramid::brick_cells(setup.dimensions) / 2, setup.dimensions));
  if (cost <= pyramid::kRegularCost && per_cell >= pyramid::kRegularFilling &&
      excess.inside < pyramid::kRegularExcess * rules.particle_mass * std::sqrt(per_cell))
    return Treatment::full_pairs;
  if (refinable) return Treatment::refined;
  return cost <= 1 || brick.nearby[octant] <= pyramid::kMaxNeighbours ? Treatment::full_pairs
                                                                      : Treatment::unresolved;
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
  const SortedBodies& sorted = images_.brick_pyramid().sorted();
  const IndexRange particle_range = brick.particle_range(octant);
  for (std::size_t i = particle_range.begin + 1; i < particle_range.end; ++i) {
    if (sorted.position(i) != sorted.position(particle_range.begin)) return false;
  }
  return true;
}

void PyramidDescent::add_coincident_potential(std::span<Record> forces, int level,
                                              IndexRange particle_range) const {
  const SortedBodies& sorted = images_.brick_pyramid().sorted();
  const float* const masses = sorted.columns[3].data();
  const double total = std::accumulate(masses + particle_range.begin, masses + particle_range.end, 0.0);
  for (std::size_t i = particle_range.begin; i < particle_range.end; ++i) {
    forces[sorted.order[i].index].w += static_cast<float>(total - masses[i]) *
                                       images_.plan().levels[level].remainders[pyramid::kFull].at_zero;
  }
}

}  // namespace sombrero::cpu
