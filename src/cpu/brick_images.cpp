#include "sombrero/cpu/brick_images.h"

namespace sombrero::cpu {

BrickImages::BrickImages(const ForceSetup& setup)
    : setup_(setup), tree_(setup), mass_floats_(mass_tile_floats(setup.dimensions)) {}

void BrickImages::deposit(std::span<const Record> bodies, Progress& progress) {
  const double root_side = pyramid::root_side_for(setup_, tree_.survey(bodies));
  if (plan_.levels.empty() || root_side != plan_.root_side) plan_ = pyramid::make_plan(setup_, root_side);
  tree_.build(bodies, plan_);
  progress.report(0.2);

  resize_scratch(masses_, tree_.bricks().size() * mass_floats_);
  for (int level = tree_.level_count() - 1; level >= 0; --level) gather_masses(bodies, level);
  progress.report(0.4);
}

void BrickImages::gather_masses(std::span<const Record> bodies, int level) {
  const IndexRange range = tree_.level(level);
#pragma omp parallel for schedule(dynamic, batch_for(range))
  for (std::size_t b = range.begin; b < range.end; ++b) {
    const Brick& brick = tree_.bricks()[b];
    float* const mass = &masses_[b * mass_floats_ + kMargin];
    std::fill_n(mass - kMargin, mass_floats_, 0.0F);
    for_particles(bodies, brick, brick.kept_octants, level, [&](const BrickParticles& particles) {
      deposit_particles(setup_.dimensions, particles, mass);
    });
    for (int o = 0; o < 8; ++o) {
      if (brick.child[o] != kNoBrick) restrict_mass(setup_.dimensions, mass_of(brick.child[o]), o, mass);
    }
  }
}

void BrickImages::inherit(const Brick& brick, const float* parent_field, float* field) const {
  if (parent_field == nullptr) {
    far_field(setup_.dimensions, mass_of(0), plan_.far_kernel.data(), field);
  } else {
    prolong_field(setup_.dimensions, parent_field, brick.octant, field);
  }
}

void BrickImages::blur(const Brick& brick, int level, const float* inherited,
                       std::span<const FieldRequest> requests) const {
  std::array<const float*, 27> masses{};
  for (std::size_t slot = 0; slot < masses.size(); ++slot) {
    if (brick.neighbour[slot] != kNoBrick) masses[slot] = mass_of(brick.neighbour[slot]);
  }
  blur_brick(setup_.dimensions, masses, plan_.levels[level], inherited, requests);
}

Record BrickImages::field_outside(const Vec3& x) const {
  const double r2 = glm::dot(x, x);
  return setup_.total_mass * glm::dvec4(-x * setup_.law.pull(r2), setup_.law.potential(r2));
}

}  // namespace sombrero::cpu
