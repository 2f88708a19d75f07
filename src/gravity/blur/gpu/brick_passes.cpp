#include "gravity/blur/gpu/brick_passes.h"

#include <bit>
#include <cstddef>

#include "compute/gl/context.h"
#include "compute/gl/timing.h"
#include "gravity/blur/softness.h"
#include "gravity/softenings.h"
#include "sombrero/core/errors.h"

namespace sombrero::gpu {
namespace {

constexpr int kBlockBits = 10;    // a group scans 2^10 counters, four per thread
constexpr int kMaxRootBits = 24;  // the root's grid takes at most 64 MiB, half the smallest storage block

static_assert(pyramid::Remainder::kForceTerms == pyramid::Remainder::kPotentialTerms + 2,
              "brick_pairs.comp evaluates the two polynomials together");

/// The layout of `taps` in shaders/gravity/blur/brick_blur.glsl.
std::vector<glm::vec2> padded_taps(int dimensions) {
  const int zeros = dimensions == 3 ? pyramid::tile_side(dimensions) + 2 * pyramid::kGradientRadius - 1 : 0;
  std::vector<glm::vec2> taps(2 * (pyramid::kWideRadius + zeros) + 1, glm::vec2(0));
  for (int k = -pyramid::kWideRadius; k <= pyramid::kWideRadius; ++k)
    taps[taps.size() / 2 + k] = {pyramid::kNarrowTaps[std::abs(k)], pyramid::kWideTaps[std::abs(k)]};
  return taps;
}

/// The offset in PyramidWork of a level's member, from its offset in LevelWork.
std::size_t offset_in_level(int level, std::size_t member) {
  return offsetof(PyramidWork, levels) + level * sizeof(LevelWork) + member;
}

/// `member` is the offset in LevelWork of the group counts.
void run_for_level(gl::Program& program, int level, std::size_t member) {
  program.set("level", level).run_indirect(offset_in_level(level, member));
}

/// Drivers reset a GPU whose submission takes over about a second. A million particles make under a billion
/// close pairs, which even an integrated GPU should sum in a small part of that.
std::size_t slices_for(std::size_t particles) {
  const bool is_discrete = gl::require_device().kind == gl::CardKind::discrete;
  return divide_up<std::size_t>(particles, is_discrete ? 16 << 20 : 1 << 20);
}

[[noreturn]] void throw_blocks_too_small() {
  throw GpuFailure("the storage blocks of {} are too small for blur on so many particles",
                   gl::require_device().renderer);
}

}  // namespace

BrickPasses::BrickPasses(const ForceSetup& setup)
    : setup_(setup),
      rules_(pyramid::refinement_for(setup)),
      nodes_(integer_power(pyramid::tile_side(setup.dimensions), setup.dimensions)),
      // Up to four counters per particle, which saves one round in most scenes.
      root_depth_(std::clamp(static_cast<int>(std::bit_width(setup.count)) + 1, 3, kMaxRootBits) /
                  setup.dimensions),
      slices_(slices_for(setup.count)),
      softness_by_class_(pyramid::softness_by_class(setup)),
      sorted_(GL_RGBA32F, setup.count),
      order_(GL_R32UI, setup.count),
      last_order_(GL_R32UI, setup.count),
      tickets_(GL_RG32UI, setup.count),
      scan_((std::size_t{1} << setup.dimensions * root_depth_) + 1),
      work_(sizeof(PyramidWork)),
      weights_(pyramid::kMaxLevels * sizeof(pyramid::Level)),
      tally_root_(make_stage("gravity/blur/brick_sort.comp", setup, "TALLY_ROOT", "sort: first tally")),
      tally_bricks_(make_stage("gravity/blur/brick_sort.comp", setup, "TALLY_BRICKS", "sort: later tallies")),
      scatter_(make_stage("gravity/blur/brick_sort.comp", setup, "SCATTER", "sort: place")),
      outside_(make_stage("gravity/blur/brick_sort.comp", setup, "OUTSIDE", "outside the root")),
      scan_bricks_(make_program("gravity/blur/brick_scan.comp", setup, "sort: scan")),
      make_root_(make_stage("gravity/blur/brick_refine.comp", setup, "ROOT", "build the pyramid")),
      survey_(make_stage("gravity/blur/brick_refine.comp", setup, "SURVEY", "build the pyramid")),
      split_(make_stage("gravity/blur/brick_refine.comp", setup, "SPLIT", "build the pyramid")),
      open_(make_stage("gravity/blur/brick_refine.comp", setup, "OPEN", "build the pyramid")),
      activate_(make_stage("gravity/blur/brick_refine.comp", setup, "ACTIVATE", "build the pyramid")),
      deposit_(make_program("gravity/blur/brick_deposit.comp", setup, "deposit")),
      gather_(make_program("gravity/blur/brick_gather.comp", setup, "pass mass up")),
      far_(make_program("gravity/blur/brick_far.comp", setup, "far field")),
      field_(make_program("gravity/blur/brick_field.comp", setup, "blur and read",
                          {{"MIXED", softness_by_class_.empty() ? 0 : 1}})),
      pairs_(make_program("gravity/blur/brick_pairs.comp", setup, "close pairs",
                          {{"MIXED", softness_by_class_.empty() ? 0 : 1}})) {
  std::vector<float> softness(softness_by_class_.empty() ? 1 : setup.count);
  for (std::size_t i = 0; i < softness.size() && !softness_by_class_.empty(); ++i)
    softness[i] = softness_by_class_[setup.softenings->class_of[i]];
  softness_ = gl::TexelBuffer(GL_R32UI, softness.size(), softness.data());
  sorted_softness_ = gl::TexelBuffer(GL_R32UI, softness.size());
  scatter_.set("is_mixed", static_cast<int>(!softness_by_class_.empty()));
  for (gl::Program* program : {&tally_root_, &tally_bricks_, &scatter_, &outside_, &field_})
    program->set("count", setup.count);
  // Without heavy bodies the threshold is infinite. 2 is finite, and also above the total mass.
  tally_root_.set("heavy_mass", std::min(setup.lightest_heavy_body, 2.0F));
  set_force_law(outside_, setup.law).set("light_mass", setup.total_mass - setup.heavy_mass);
  for (gl::Program* program : pyramid_programs())
    program->set("brick_cost", rules_.brick_cost).set("slices", slices_);
  for (gl::Program* program : {&make_root_, &survey_, &split_, &open_, &activate_}) {
    program->set("count", setup.count).set("periodic", static_cast<int>(setup.periodic));
    program->set("base_bricks", std::size_t{rules_.base_bricks})
        .set("refines", static_cast<int>(setup.refinement > 0));
  }
  pairs_.set("periodic", static_cast<int>(setup.periodic)).set("power", setup.law.power);
  field_.set("close_pairs", static_cast<int>(setup.close_pairs));
  field_.set("gradient_taps", glm::vec2(pyramid::kGradientTaps[0], pyramid::kGradientTaps[1]));
  field_.set("taps", padded_taps(setup.dimensions));
  field_.set("tolerance", rules_.tolerance).set("particle_mass", rules_.particle_mass);
  // Start small: the first evaluation repeats until the buffers are large enough.
  make_room({.bricks_wanted = 512,
             .counters_wanted = (1U << setup.dimensions * root_depth_) + 1,
             .tiles_wanted = static_cast<std::uint32_t>(512 + setup.count / kDepositJob),
             .fields_wanted = 128});
}

std::array<gl::Program*, 10> BrickPasses::pyramid_programs() {
  return {&make_root_, &survey_, &split_, &open_, &activate_, &deposit_, &gather_, &far_, &field_, &pairs_};
}

void BrickPasses::set_plan(pyramid::Plan plan) {
  far_kernel_.refill(plan.far_kernel.data(), plan.far_kernel.size() * sizeof(Record));
  weights_.write(plan.levels.data(), plan.levels.size() * sizeof(pyramid::Level));
  plan_ = std::move(plan);
  for (gl::Program* program : pyramid_programs())
    program->set("eager_levels", plan_.eager_levels)
        .set("plan_levels", static_cast<int>(plan_.levels.size()));
  tally_root_.set("inverse_side", 1 / plan_.root_side);
  tally_root_.set("inside_limit", setup_.periodic ? 1 : pyramid::kInsideRoot * plan_.root_side);
  field_.set("potential_offset", plan_.potential_offset);
  // The device checks the capacities only for the levels below the root.
  const auto root_images = static_cast<std::uint32_t>(plan_.levels[0].image_count);
  const auto root_tiles = static_cast<std::uint32_t>(1 + setup_.count / kDepositJob) * root_images;
  make_room({.tiles_wanted = root_tiles, .fields_wanted = 1 + root_images});
  if (root_tiles > tile_capacity_) throw_blocks_too_small();
}

bool BrickPasses::make_room(const PyramidStatus& status) {
  const gl::DeviceInfo& device = gl::require_device();
  const std::size_t block = std::min<std::size_t>(device.largest_block, std::size_t{4} * INT32_MAX);
  bool overflowed = false;
  // A buffer that is over four fifths full grows to twice the need, so a growing pyramid seldom allocates.
  const auto fitted = [&](std::size_t capacity, std::size_t wanted, std::size_t limit) {
    const std::size_t grown =
        wanted + wanted / 4 <= capacity ? capacity : std::max(capacity, std::min(2 * wanted, limit));
    overflowed = overflowed || (wanted > capacity && grown > capacity);
    return grown;
  };
  const std::size_t tile_bytes = nodes_ * sizeof(float);
  const std::size_t bricks = fitted(brick_capacity_, status.bricks_wanted,
                                    std::min<std::size_t>(rules_.max_bricks, block / sizeof(Brick)));
  const std::size_t counters = fitted(counter_capacity_, status.counters_wanted,
                                      std::min(block / sizeof(std::uint32_t), device.max_texels));
  const std::size_t tiles = fitted(tile_capacity_, status.tiles_wanted, block / tile_bytes);
  const std::size_t fields = fitted(field_capacity_, status.fields_wanted, device.max_texels / nodes_);
  if (tiles <= setup_.count / kDepositJob) throw_blocks_too_small();

  // A capacity is raised only after its buffer has grown, so a failed allocation cannot lead to writes out of
  // bounds.
  const auto field_jobs = [&](std::size_t capacity) { return capacity + setup_.count / kReadJob + 1; };
  if (bricks > brick_capacity_ || tiles > tile_capacity_) {
    const std::size_t first_pairs_job = bricks + tiles + 2 * field_jobs(bricks);
    jobs_ = gl::Buffer((first_pairs_job + 8 * bricks + setup_.count / kPairsJob + 1) * sizeof(glm::uvec2));
    if (bricks > brick_capacity_) bricks_ = gl::Buffer(bricks * sizeof(Brick));
    if (tiles > tile_capacity_) masses_ = gl::Buffer(tiles * tile_bytes);
    brick_capacity_ = bricks;
    tile_capacity_ = tiles;
    for (gl::Program* program : pyramid_programs()) {
      program->set("brick_capacity", bricks).set("tile_capacity", tiles);
      program->set("first_deposit_job", bricks).set("first_field_job", bricks + tiles);
      program->set("field_jobs_per_level", field_jobs(bricks)).set("first_pairs_job", first_pairs_job);
    }
  }
  if (counters > counter_capacity_) {
    counters_ = gl::TexelBuffer(GL_R32UI, counters);
    open_.set("counter_capacity", counter_capacity_ = counters);
  }
  if (fields > field_capacity_) {
    fields_ = gl::TexelBuffer(GL_RGBA32F, fields * nodes_);
    field_.set("field_capacity", field_capacity_ = fields);
  }
  return overflowed;
}

std::vector<BrickPasses::Round> BrickPasses::rounds_for(int levels) const {
  const int split_levels = std::min(levels, static_cast<int>(plan_.levels.size()) - 1);
  std::vector<Round> rounds = {{0, std::min(root_depth_, split_levels)}};
  for (int level = rounds[0].depth; level < split_levels; level += rounds.back().depth)
    rounds.push_back({level, std::min(kBlockBits / setup_.dimensions, split_levels - level)});
  return rounds;
}

void BrickPasses::bind() {
  counters_.buffer().bind(kCountersBuffer);
  weights_.bind(kWeightsBuffer);
  bricks_.bind(kBricksBuffer);
  work_.bind(kPyramidBuffer);
  jobs_.bind(kJobsBuffer);
  masses_.bind(kMassesBuffer);
  far_kernel_.bind(kFarKernelBuffer);
  sorted_.bind(kSortedImage);
  order_.bind(kOrderImage);
  sorted_.bind_sampler(kSortedImage);
  order_.bind_sampler(kOrderImage);
  last_order_.bind_sampler(kLastOrderSampler);
  softness_.bind_sampler(kSoftnessSampler);
  sorted_softness_.bind(kSortedSoftnessImage);
  sorted_softness_.bind_sampler(kSortedSoftnessImage);
  tickets_.bind(kTicketsImage);
  fields_.bind(kFieldsImage);
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, work_.name());
}

void BrickPasses::run_queue(gl::Program& program, std::size_t offset) const {
  for (std::size_t slice = 0; slice < slices_; ++slice) {
    program.set("slice", slice).run_indirect(offset);
    if (slices_ > 1) glFlush();  // the watchdog times a whole submission
  }
}

void BrickPasses::run(int levels, std::uint32_t serial) {
  std::swap(order_, last_order_);
  bind();
  {
    const gl::PassProfile::Pass pass("sort: clear");
    work_.clear();
    counters_.buffer().clear();
  }
  for (gl::Program* program : {&tally_root_, &scatter_})
    program->set("has_last_order", static_cast<int>(has_last_order_));
  build_pyramid(levels, serial);
  scatter_.run_threads(setup_.count);
  has_last_order_ = true;
  constexpr std::size_t kGroupsOutside = 64;  // such particles are few, and the groups loop over any number
  if (!setup_.periodic) outside_.run_groups(kGroupsOutside);
  descend(levels);
  if (setup_.close_pairs) run_queue(pairs_, offsetof(PyramidWork, pairs));
}

std::size_t BrickPasses::visits_in(const PyramidStatus& status) const {
  // One counting pass per round, then scattering and interpolation. A round on a spare level runs no groups.
  return (rounds_for(status.level_count).size() + 2) * setup_.count + status.deposited + status.paired;
}

void BrickPasses::tally_on_root(int depth) {
  tally_root_.set("depth", depth).run_threads(setup_.count);
  // The last counter is for the particles outside the root.
  scan_.run(counters_, (std::size_t{1} << setup_.dimensions * depth) + 1);
  bind();  // the scan has used some of the image units
}

void BrickPasses::tally_on_bricks(const Round& round, const Round& last) {
  tally_bricks_.set("depth", round.depth).set("inverse_side", std::ldexp(1 / plan_.root_side, round.level));
  tally_bricks_.set("last_level", last.level).set("last_depth", last.depth);
  run_for_level(tally_bricks_, round.level, offsetof(LevelWork, per_particle));
  scan_bricks_.set("block_size", std::size_t{1} << setup_.dimensions * round.depth);
  run_for_level(scan_bricks_, round.level, offsetof(LevelWork, group_per_brick));
}

void BrickPasses::build_pyramid(int levels, std::uint32_t serial) {
  const std::vector<Round> rounds = rounds_for(levels);
  tally_on_root(rounds[0].depth);
  make_root_.set("serial", std::size_t{serial}).set("levels_in_round", rounds[0].depth).run_groups(1);
  std::size_t next = 1;
  for (int level = 0; level < levels; ++level) {
    if (next < rounds.size() && rounds[next].level == level) {
      tally_on_bricks(rounds[next], rounds[next - 1]);
      ++next;
    }
    run_for_level(survey_, level, offsetof(LevelWork, per_octant));
    if (level + 1 == std::ssize(plan_.levels)) break;
    const int left = rounds[next - 1].level + rounds[next - 1].depth - level;
    for (gl::Program* program : {&split_, &open_}) {
      program->set("levels_in_round", left).set("is_last", static_cast<int>(level + 1 == levels));
      program->set("next_depth", left == 1 && next < rounds.size() ? rounds[next].depth : 0);
    }
    run_for_level(split_, level, offsetof(LevelWork, per_octant));
    open_.set("level", level).run_groups(1);
  }
}

void BrickPasses::deposit(int first_level, int end_level) {
  if (first_level == 0) {
    activate_.set("level", 0).run_threads(brick_capacity_);
  } else {
    run_for_level(activate_, first_level, offsetof(LevelWork, per_octant));
  }
  run_queue(deposit_.set("level", first_level), offset_in_level(first_level, offsetof(LevelWork, deposits)));
  for (int level = end_level - 1; level >= first_level; --level)
    run_queue(gather_.set("level", level), offset_in_level(level, offsetof(LevelWork, gathers)));
}

void BrickPasses::descend(int levels) {
  deposit(0, std::min(levels, plan_.eager_levels));
  far_.run_groups(nodes_);
  // One extra level runs the remaining jobs of the last level's dense bricks.
  for (int level = 0; level <= levels; ++level) {
    if (level >= plan_.eager_levels && level < levels) deposit(level, level + 1);
    run_queue(field_.set("level", level), offset_in_level(level, offsetof(LevelWork, fields)));
  }
}

}  // namespace sombrero::gpu
