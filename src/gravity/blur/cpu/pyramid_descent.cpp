#include "gravity/blur/cpu/pyramid_descent.h"

#include <numeric>
#include <utility>

#include "compute/cpu/work_stealing.h"

namespace sombrero::cpu {
namespace {

/// The weights that turn the field for one kind of octant into the field for another. If `from` is empty, the
/// field has nothing from this level yet.
BlurWeights weights_between(const pyramid::Level& level, const pyramid::Image& image,
                            std::optional<pyramid::Pairs> from, pyramid::Pairs to) {
  const auto sharp = [&](std::optional<pyramid::Pairs> kind) {
    return kind == pyramid::kNone ? level.sharp : 0;
  };
  return {image.narrow * (level.extra_weight[to] + (from ? -level.extra_weight[*from] : level.narrow)),
          from ? 0 : image.wide * level.wide, image.sharp * (sharp(to) - sharp(from))};
}

/// The kind that most of a brick's octants are likely to be. Starting with its field saves a pass.
pyramid::Pairs likeliest_kind(const pyramid::Level& level, const Brick& brick) {
  if (level.remainders[pyramid::kFull].softening2 > 1) return pyramid::kNone;
  return brick.refined_octants == 0 ? pyramid::kShort : pyramid::kFull;
}

}  // namespace

void PyramidDescent::prepare_level(int level) {
  const std::span<Brick> bricks = images_.brick_pyramid().bricks();
  const IndexRange range = images_.brick_pyramid().level(level);
  const int dimensions = images_.setup().dimensions;
  field_offsets_.resize(bricks.size());
  blocks_.clear();
  std::size_t kept_floats = 0;
  std::array<std::int32_t, 8> siblings{};  // by octant
  siblings.fill(kNoBrick);
  for (std::size_t b = range.begin; b < range.end; ++b) {
    Brick& brick = bricks[b];
    brick.refined = level == 0 || has_octant(bricks[brick.parent].refined_octants, brick.octant);
    if (!brick.refined) brick.refined_octants = 0;
    field_offsets_[b] = kept_floats;
    if (brick.refined_octants != 0) kept_floats += brick.image_count() * field_tile_floats(dimensions);
    if (brick.refined) siblings[dimensions == 3 ? brick.octant : 0] = static_cast<std::int32_t>(b);
    if (dimensions == 3 && b + 1 < range.end && bricks[b + 1].parent == brick.parent) continue;
    for (int x = 0; x < 2; ++x) {
      BrickBlock block = {siblings[x], siblings[x + 2], siblings[x + 4], siblings[x + 6]};
      if (std::ranges::max(block) == kNoBrick) continue;
      if (block[0] == kNoBrick && block[1] == kNoBrick) block = {block[2], block[3], kNoBrick, kNoBrick};
      if (block[0] == kNoBrick && block[2] == kNoBrick) block = {block[1], kNoBrick, block[3], kNoBrick};
      blocks_.push_back(block);
    }
    siblings.fill(kNoBrick);
  }
  resize_scratch(fields_[level % 2], kept_floats);
}

void PyramidDescent::run(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) {
  BrickPyramid& brick_pyramid = images_.brick_pyramid();
  unresolved_level_ = -1;
  for (int level = 0; level < brick_pyramid.level_count(); ++level) {
    prepare_level(level);
    const float inverse_cell = images_.plan().levels[level].inverse_cell;
    std::atomic<bool> resolved = true;
    parallel_for_each({0, blocks_.size()}, [&](std::size_t k) {
      BlurredBlock blurred;
      images_.blur(blocks_[k], level, blurred);
      for (int member = 0; member < 4; ++member) {
        const std::int32_t b = blocks_[k][member];
        if (b != kNoBrick && !solve_brick(forces, level, b, {blurred, member, inverse_cell}))
          resolved = false;
      }
    });
    if (!images_.setup().close_pairs) {
      if (!resolved || !fields_[level % 2].empty()) unresolved_level_ = resolved ? -1 : level;
    } else if (!resolved && unresolved_level_ < 0) {
      unresolved_level_ = level;
    }
    progress.report(0.4 + 0.3 * (level + 1) / static_cast<double>(images_.plan().levels.size()));
    if (level + 1 == brick_pyramid.level_count() && level + 1 >= images_.plan().eager_levels)
      images_.deposit_deeper(bodies);
  }
}

bool PyramidDescent::solve_brick(std::span<Record> forces, int level, std::size_t index,
                                 const BlurredBrick& blurred) {
  const int dimensions = images_.setup().dimensions;
  const pyramid::Plan& plan = images_.plan();
  const pyramid::Level& weights = plan.levels[level];
  Brick& brick = images_.brick_pyramid().bricks()[index];
  const float* const parent_fields =
      level == 0 ? nullptr : &fields_[(level - 1) % 2][field_offsets_[brick.parent]];
  const pyramid::Pairs first_kind = likeliest_kind(weights, brick);
  // The last level is not split into octants, and in the root rounding may carry a particle across a border.
  const int always_read = level == 0 || level + 1 == std::ssize(plan.levels) ? kAllOctants : 0;
  int occupied = always_read;
  for (int o = 0; o < 8; ++o) occupied |= int{brick.count(o) > 0} << o;

  std::optional<Readers> readers;
  for (int k = 0; k < weights.image_count; ++k) {
    if (!brick.has_image(k)) continue;
    const pyramid::Image& image = weights.images[k];
    const auto convert = [&](std::optional<pyramid::Pairs> from, pyramid::Pairs to, int octants,
                             const float* before, float* after) {
      if (before == after && image.wide == 0) return;
      add_blurs(dimensions, blurred, weights_between(weights, image, from, to), octants | always_read, before,
                after);
    };
    // Children inherit the field for full pairs.
    float* const kept =
        brick.refined_octants == 0
            ? nullptr
            : &fields_[level % 2][field_offsets_[index] + brick.rank_of(k) * field_tile_floats(dimensions)];
    FieldTile tile;
    float* field = kept != nullptr && first_kind == pyramid::kFull ? kept : tile.data();
    images_.inherit(brick, level, k, parent_fields, field);
    convert({}, first_kind, occupied, field, field);
    if (!readers) readers = choose_treatments(brick, level, blurred, field);
    if (brick.refined_octants != 0 && field != kept)
      convert(first_kind, pyramid::kFull, brick.refined_octants, field, kept);
    if (forces.empty()) continue;

    int unread = readers->by_kind[0] | readers->by_kind[1] | readers->by_kind[2];
    pyramid::Pairs applied = first_kind;
    for (int turn = 0; turn < 3; ++turn) {
      const auto kind = static_cast<pyramid::Pairs>((first_kind + turn) % 3);
      if (readers->by_kind[kind] == 0) continue;
      if (kind != applied) {
        convert(std::exchange(applied, kind), kind, unread, field, tile.data());
        field = tile.data();
      }
      images_.for_particles(brick, readers->by_kind[kind], level, k, [&](const BrickParticles& particles) {
        read_field(dimensions, particles, field, image.self_potential[kind], plan.potential_offset,
                   forces.data());
      });
      unread &= ~readers->by_kind[kind];
    }
  }
  if (!readers) return true;  // the root is empty
  for (int o = 0; o < 8 && !forces.empty(); ++o) {
    if (has_octant(readers->lone_points, o)) add_coincident_potential(forces, level, brick.particle_range(o));
  }
  return readers->resolved;
}

PyramidDescent::Readers PyramidDescent::choose_treatments(Brick& brick, int level,
                                                          const BlurredBrick& blurred,
                                                          const float* field) const {
  const int dimensions = images_.setup().dimensions;
  const BrickPyramid& brick_pyramid = images_.brick_pyramid();
  const pyramid::Level& weights = images_.plan().levels[level];
  std::uint64_t nearby_images = brick.images;
  for (const std::int32_t neighbour : brick.neighbour) {
    if (neighbour != kNoBrick && (nearby_images & 1) == 0)
      nearby_images |= brick_pyramid.bricks()[neighbour].images;
  }
  const pyramid::Image& image = weights.images[std::countr_zero(nearby_images)];
  const bool is_finest = level + 1 == std::ssize(images_.plan().levels) || image.sharp == 0;
  const std::array<Excess, 8> excess = excess_by_octant(dimensions, blurred);

  Readers readers;
  for (int o = 0; o < 8; ++o) {
    if (brick.count(o) == 0 || (brick_pyramid.is_above_base(level) && has_octant(brick.refined_octants, o)))
      continue;
    if (brick_pyramid.active_count(brick, o) == 0) continue;
    const Treatment treatment =
        is_finest ? Treatment::smooth
                  : choose_treatment(brick, level, o, image,
                                     {excess[o].inside / image.sharp, excess[o].around / image.sharp},
                                     least_acceleration(dimensions, field, o));
    if (treatment == Treatment::refined) continue;
    brick.refined_octants &= ~(1 << o);
    readers.resolved = readers.resolved && treatment != Treatment::unresolved;
    if (treatment == Treatment::lone_point) {
      readers.lone_points |= 1 << o;
    } else {
      readers.by_kind[treatment == Treatment::full_pairs
                          ? pyramid::kFull
                          : (treatment == Treatment::short_pairs ? pyramid::kShort : pyramid::kNone)] |= 1
                                                                                                         << o;
    }
  }
  brick.paired_octants = {readers.by_kind[pyramid::kFull], readers.by_kind[pyramid::kShort]};
  readers.by_kind[pyramid::kFull] |= readers.lone_points;
  return readers;
}

PyramidDescent::Treatment PyramidDescent::choose_treatment(const Brick& brick, int level, int octant,
                                                           const pyramid::Image& image, const Excess& excess,
                                                           float weakest) const {
  const ForceSetup& setup = images_.setup();
  const pyramid::Refinement& rules = images_.brick_pyramid().rules();
  const pyramid::Level& weights = images_.plan().levels[level];

  // At worst, a node's mass excess is a single point mass, whose close pairs a smooth octant would leave out.
  // The octant is smooth if mass * missed <= tolerance * weakest. pyramid_rules.glsl.h has the constants.
  const float inside =
      excess.inside > 0 ? std::max(pyramid::kPointMassPerExcess * excess.inside, rules.particle_mass) : 0;
  const float around = pyramid::kPointMassPerExcess * excess.around;
  const float allowed = rules.tolerance * weakest;
  if (std::max(inside * image.missed_inside, around * image.missed_outside) <= allowed)
    return Treatment::smooth;
  if (is_lone_point(brick, octant)) return Treatment::lone_point;

  const bool refinable = has_octant(brick.refined_octants, octant);
  if (!setup.close_pairs) return refinable ? Treatment::refined : Treatment::unresolved;
  const auto count = static_cast<float>(brick.count(octant));
  const float cost = (images_.brick_pyramid().active_count(brick, octant) + pyramid::kListCost) *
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

bool PyramidDescent::is_lone_point(const Brick& brick, int octant) const {
  if (brick.nearby[octant] != brick.count(octant)) return false;
  const SortedBodies& sorted = images_.brick_pyramid().sorted();
  const IndexRange particle_range = brick.particle_range(octant);
  for (std::size_t i = particle_range.begin + 1; i < particle_range.end; ++i) {
    if (sorted.position(i) != sorted.position(particle_range.begin)) return false;
    if (!sorted.softness.empty() && sorted.softness[i - 1] + sorted.softness[i] > 0) return false;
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
