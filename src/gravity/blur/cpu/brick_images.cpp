#include "gravity/blur/cpu/brick_images.h"

#include "compute/cpu/work_stealing.h"

namespace sombrero::cpu {

BrickImages::BrickImages(const ForceSetup& setup)
    : setup_(setup), pyramid_(setup), mass_floats_(mass_tile_floats(setup.dimensions)) {}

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

void BrickImages::gather_masses(int level) {
  constexpr std::uint32_t kMinParticlesToRestrict = 64;  // fewer particles are faster to deposit again
  const IndexRange range = pyramid_.level(level);
  resize_scratch(masses_[level], range.size() * mass_floats_);
  parallel_for_each(range, [&](std::size_t b) {
    const Brick& brick = pyramid_.bricks()[b];
    float* const mass = &masses_[level][(b - range.begin) * mass_floats_ + kMargin];
    std::fill_n(mass - kMargin, mass_floats_, 0.0F);
    int restricted = 0;
    for (int o = 0; o < 8; ++o) {
      if (brick.child[o] == kNoBrick || brick.count(o) < kMinParticlesToRestrict) continue;
      restrict_mass(setup_.dimensions, mass_of(level + 1, brick.child[o]), o, mass);
      restricted |= 1 << o;
    }
    for_particles(brick, ~restricted, level, [&](const BrickParticles& particles) {
      deposit_particles(setup_.dimensions, particles, mass);
    });
  });
}

void BrickImages::inherit(const Brick& brick, const float* parent_field, float* field) const {
  if (parent_field == nullptr) {
    far_field(setup_.dimensions, mass_of(0, 0), plan_.far_kernel.data(), field);
  } else {
    prolong_field(setup_.dimensions, parent_field, brick.octant, field);
  }
}

void BrickImages::blur(const Brick& brick, int level, BlurredBrick& blurred) const {
  std::array<const float*, 27> masses{};
  for (std::size_t slot = 0; slot < masses.size(); ++slot) {
    if (brick.neighbour[slot] != kNoBrick) masses[slot] = mass_of(level, brick.neighbour[slot]);
  }
  blur_brick(setup_.dimensions, masses, blurred);
}

Record BrickImages::field_outside(const Vec3& x) const {
  const double r2 = glm::dot(x, x);
  return (setup_.total_mass - setup_.heavy_mass) *
         glm::dvec4(-x * setup_.law.force_factor(r2), setup_.law.potential(r2));
}

}  // namespace sombrero::cpu
