#include "gravity/blur/cpu/brick_images.h"

#include "compute/cpu/work_stealing.h"
#include "gravity/blur/softness.h"

namespace sombrero::cpu {

BrickImages::BrickImages(const ForceSetup& setup)
    : setup_(pyramid::with_smallest_softening(setup)),
      pyramid_(setup_),
      mass_floats_(mass_tile_floats(setup.dimensions)) {}

void BrickImages::deposit(std::span<const Record> bodies, Progress& progress) {
  const double root_side = pyramid::root_side_for(setup_, pyramid_.survey(bodies));
  if (plan_.levels.empty() || root_side != plan_.root_side) plan_ = pyramid::make_plan(setup_, root_side);
  pyramid_.build(bodies, plan_);
  progress.report(0.2);

  for (int level = pyramid_.level_count() - 1; level >= 0; --level) gather_masses(level);
  progress.report(0.4);
}

void BrickImages::deposit_deeper(std::span<const Record> bodies) {
  if (pyramid_.grow(bodies, plan_)) gather_masses(pyramid_.level_count() - 1);
}

void BrickImages::allot_tiles(int level) {
  const pyramid::Level& weights = plan_.levels[level];
  const IndexRange range = pyramid_.level(level);
  const std::span<Brick> bricks = pyramid_.bricks().subspan(range.begin, range.size());
  if (weights.image_count > 1) {
    parallel_for_each({0, bricks.size()}, [&](std::size_t b) {
      bricks[b].images = images_among(pyramid_.sorted(), {bricks[b].bounds[0], bricks[b].bounds[8]}, weights);
    });
  }
  std::uint32_t tiles = 0;
  for (Brick& brick : bricks) {
    brick.first_tile = tiles;
    if (weights.image_count == 1) brick.images = 1;
    tiles += brick.image_count();
  }
  resize_scratch(masses_[level], tiles * mass_floats_);
}

void BrickImages::gather_masses(int level) {
  allot_tiles(level);
  const pyramid::Level& weights = plan_.levels[level];
  parallel_for_each(pyramid_.level(level), [&](std::size_t b) {
    const Brick& brick = pyramid_.bricks()[b];
    for (int image = 0; image < weights.image_count; ++image) {
      // An image that this level does not blur may still be restricted to the one before.
      const bool is_needed = weights.images[image].wide > 0 || level < plan_.eager_levels;
      if (brick.has_image(image) && is_needed) gather_image(brick, level, image);
    }
  });
}

void BrickImages::gather_image(const Brick& brick, int level, int image) {
  constexpr std::uint32_t kMinParticlesToRestrict = 32;  // fewer particles are faster to deposit again
  float* const mass = &masses_[level][tile_offset(brick, image)];
  std::fill_n(mass - kMargin, mass_floats_, 0.0F);
  int restricted = 0;
  for (int o = 0; o < 8; ++o) {
    if (brick.child[o] == kNoBrick || brick.count(o) < kMinParticlesToRestrict) continue;
    const Brick& child = pyramid_.bricks()[brick.child[o]];
    const pyramid::Level& finer = plan_.levels[level + 1];
    for (int from = 0; from < finer.image_count; ++from) {
      const pyramid::Image& source = finer.images[from];
      const float share = source.parent == image ? 1 - source.next_share
                                                 : (source.parent + 1 == image ? source.next_share : 0);
      if (share > 0 && child.has_image(from))
        restrict_mass(setup_.dimensions, mass_of(level + 1, child, from), o, share, mass);
    }
    restricted |= 1 << o;
  }
  for_particles(brick, ~restricted, level, image, [&](const BrickParticles& particles) {
    deposit_particles(setup_.dimensions, particles, mass);
  });
}

void BrickImages::inherit(const Brick& brick, int level, int image, const float* parent_fields,
                          float* field) const {
  const pyramid::Level& weights = plan_.levels[level];
  const pyramid::Image& own = weights.images[image];
  if (level > 0) {
    const std::ptrdiff_t tile = pyramid_.bricks()[brick.parent].rank_of(own.parent);
    return prolong_field(setup_.dimensions, parent_fields + tile * field_tile_floats(setup_.dimensions),
                         own.next_share, brick.octant, field);
  }
  std::vector<float> mass(mass_floats_ - kMargin);
  for (int source = 0; source < weights.image_count; ++source) {
    if (!brick.has_image(source)) continue;
    const float* const tile = mass_of(0, brick, source);
    const float factor = own.far_blurs * weights.images[source].far_blurs;
    for (std::size_t i = 0; i < mass.size(); ++i) mass[i] += factor * tile[i];
  }
  far_field(setup_.dimensions, setup_.periodic, mass.data(), plan_.far_kernel.data(), field);
}

void BrickImages::blur(const BrickBlock& block, int level, BlurredBlock& blurred) const {
  const std::span<const Brick> bricks = pyramid_.bricks();
  std::array<const Brick*, std::tuple_size_v<decltype(BlurSource::tiles)>> around{};
  BlockShape shape;
  for (int member = 0; member < 4; ++member) {
    if (block[member] == kNoBrick) continue;
    shape = {std::max(shape.along_y, member % 2 + 1), member / 2 + 1};
    for (int slot = 0; slot < integer_power(3, setup_.dimensions); ++slot) {
      const int neighbour = bricks[block[member]].neighbour[slot];
      if (neighbour != kNoBrick)
        around[slot % 9 + 3 * (member % 2) + 12 * (slot / 9 + member / 2)] = &bricks[neighbour];
    }
  }
  const pyramid::Level& weights = plan_.levels[level];
  std::array<BlurSource, pyramid::kMaxImages> sources;
  std::size_t count = 0;
  for (int image = 0; image < weights.image_count && weights.images[image].wide > 0; ++image) {
    BlurSource& source = sources[count++];
    source.factors = {weights.images[image].narrow, weights.images[image].wide, weights.images[image].sharp};
    for (std::size_t k = 0; k < around.size(); ++k) {
      const bool has_tile = around[k] != nullptr && around[k]->has_image(image);
      source.tiles[k] = has_tile ? mass_of(level, *around[k], image) : nullptr;
    }
  }
  blur_block(setup_.dimensions, shape, std::span(sources).first(count), blurred);
}

Record BrickImages::field_outside(const Vec3& x) const {
  const double r2 = glm::dot(x, x);
  return (setup_.total_mass - setup_.heavy_mass) *
         glm::dvec4(-x * setup_.law.force_factor(r2), setup_.law.potential(r2));
}

}  // namespace sombrero::cpu
