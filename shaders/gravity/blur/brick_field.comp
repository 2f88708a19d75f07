// variants: DIM=2,3 MIXED=0,1
// Each group handles one refined brick, in the downward pass of multilevel summation (Hardy et al. 2016):
//   field = the parent's, through the two-scale relation of brick_gather.comp, + this level's blurs.
// It chooses each octant's treatment as gravity/blur/cpu/pyramid_descent.cpp does. An octant is smooth if
//   (the point mass implied by its excess) * (the error per unit mass) <= tolerance * (its weakest acceleration).
// The brick's particles then interpolate field(x) = sum_n field_n W(x - n), with W their cloud. A brick with very many
// particles leaves the rest to further groups, which run with the next level and repeat the blur. With MIXED
// softenings the blurs are shared, and the rest is done for each of the brick's images in turn.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "gravity/blur/bricks.glsl"
#include "gravity/blur/brick_images.glsl"
#include "gravity/blur/brick_runs.glsl"
#include "gravity/blur/brick_blur.glsl"
#include "gravity/blur/cubic_cloud.glsl"

uniform bool close_pairs;
uniform uint field_capacity;
uniform float potential_offset;
uniform float tolerance;  // this and `particle_mass` are from pyramid::Refinement
uniform float particle_mass;

const float MASS_UNITS = 2.0e9;  // fixed point: the whole mass, which is 1, fills half a uint
// An octant's treatment is a value of pyramid::Pairs, or one of these.
const int LONE = 3;
const int REFINED = 4;
shared uint treatments[5];  // an octant mask for each treatment
shared uint kept_field;
shared uint mixed_octants;  // whose particles do not all coincide
shared uint soft_octants;   // with several particles, of which one is above the smallest softening
shared uint lone_units[OCTANTS];
shared uint nearby_softness[2];  // the least and the most, as in Brick

// The prolongation weights of a child's node on three parent nodes, from node / 2 on.
vec3 prolongation_weights(int node) { return (node & 1) == 0 ? vec3(0.5, 0.5, 0) : vec3(0.125, 0.75, 0.125); }

float next_share = 0.0;  // of the parent's next image, in the one that is being inherited

vec4 parent_field(int node) {
  vec4 field = imageLoad(fields, node);
  return MIXED == 1 && next_share > 0.0 ? mix(field, imageLoad(fields, node + NODES), next_share) : field;
}

vec4 inherited_in_plane(int first, ivec2 in_plane) {
  vec3 along_x = prolongation_weights(in_plane.x);
  vec3 along_y = prolongation_weights(in_plane.y);
  vec4 sum = vec4(0);
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) {
      ivec2 from = min(in_plane / 2 + ivec2(x, y), SIDE / 2 + 1);
      sum += along_x[x] * along_y[y] * parent_field(first + from.y * SIDE + from.x);
    }
  }
  return sum;
}

// Prolongs the parent's field to this brick's nodes. The interpolated function is unchanged.
void inherit(int tid, uint b, int image) {
  SYNC_GROUP;
  if (bricks[b].level == 0) {
    for (int node = tid; node < NODES; node += THREADS) set_field(node, weights[0].images[image].far_blurs * imageLoad(fields, node));
    return;
  }
  if (MIXED == 1) next_share = weights[own_level].images[image].next_share;
  int first = (int(bricks[bricks[b].parent].field) + weights[own_level].images[image].parent) * NODES +
              index_of(octant_bits(bricks[b].octant) * (CELLS / 2), SIDE);
  for (int node = tid; node < SIDE * SIDE; node += THREADS) {
    ivec2 in_plane = ivec2(node % SIDE, node / SIDE);
    vec4 below = inherited_in_plane(first, in_plane);
#if DIM == 2
    set_field(node, below);
#else
    vec4 middle = inherited_in_plane(first + SIDE * SIDE, in_plane);
    for (int p = 0; p < ROLLED(SIDE / 2); ++p) {
      vec4 above = inherited_in_plane(first + (p + 2) * SIDE * SIDE, in_plane);
      set_field(node + 2 * p * SIDE * SIDE, 0.5 * (below + middle));
      set_field(node + (2 * p + 1) * SIDE * SIDE, 0.125 * (below + above) + 0.75 * middle);
      below = middle;
      middle = above;
    }
    set_field(node + (SIDE - 1) * SIDE * SIDE, 0.5 * (below + middle));
#endif
  }
}

// Finds octants whose particles coincide. Only those with no other particles nearby are tested, and most fail at once.
void find_lone_points(int tid, uint b) {
  for (int o = 0; o < ROLLED(OCTANTS); ++o) {
    if (bricks[b].nearby[o] != count_in(b, o) || count_in(b, o) == 0u) continue;
    vec3 first = texelFetch(sorted_bodies, int(bricks[b].bounds[o])).xyz;
    float mass = 0.0;
    bool same = true;
    for (uint k = bricks[b].bounds[o] + uint(tid); k < bricks[b].bounds[o + 1] && same; k += GROUP_SIZE) {
      vec4 body = texelFetch(sorted_bodies, int(k));
      same = body.xyz == first;
      if (MIXED == 1 && same && count_in(b, o) > 1u && softness_at(int(k)) > 0.0) atomicOr(soft_octants, 1u << o);
      mass += body.w;
    }
    if (!same) atomicOr(mixed_octants, 1u << o);
    atomicAdd(lone_units[o], uint(mass * MASS_UNITS + 0.5));
  }
}

float largest_excess(ivec3 first, int zones) {
  uint found = 0u;
  for (int i = 0; i < ROLLED(zones * zones * (DIM == 3 ? zones : 1)); ++i)
    found = max(found, excess[index_of(node_at(i, zones) + ivec3(first.xy, DIM == 3 ? first.z : 0), 5)]);
  return uintBitsToFloat(found);
}

float least_acceleration(int octant) {
  const int ACROSS = CELLS / 4 + 1;
  ivec3 first = octant_bits(octant) * (CELLS / 2) + ivec3(1, 1, DIM == 3 ? 1 : 0);
  float least = 3e38;
  for (int i = 0; i < ROLLED(ACROSS * ACROSS * (DIM == 3 ? ACROSS : 1)); ++i) {
    vec3 acceleration = abs(field_at(index_of(first + 2 * node_at(i, ACROSS), SIDE)).xyz);
    float unit = max(max(acceleration.x, acceleration.y), max(acceleration.z, 1e-30));  // its square may not fit a float
    least = min(least, unit * length(acceleration / unit));
  }
  return least;
}

// Whether the next level has been built, and there are enough mass tiles for all its bricks that may be activated.
bool can_descend() {
  if (own_level + 1 >= status.level_count) return false;
  if (own_level + 1 < eager_levels) return true;
  uint needed = status.tiles_used + uint(weights[own_level + 1].image_count) *
                (min(levels[own_level].children, uint(OCTANTS) * levels[own_level].active_bricks) + count / kDepositJob);
  atomicMax(status.tiles_wanted, needed);
  return needed <= tile_capacity;
}

float cost_of(uint b, int o) { return (float(count_in(b, o)) + kListCost) * float(bricks[b].nearby[o]) / brick_cost; }

int treatment_without_children(uint b, int o) {
  if (close_pairs && (cost_of(b, o) <= 1.0 || bricks[b].nearby[o] <= kMaxNeighbours)) return kFull;
  atomicOr(status.unresolved_levels[own_level / 32], 1u << own_level % 32);
  return kNone;
}

int choose_treatment(uint b, int o) {
  bool refinable = has(refinable_octants(b), o);
  if (refinable && levels[own_level].above_base != 0u) return REFINED;
  // The least soft image nearby misses the most. The excess is in units of its factor.
  int image = nearby_images.x;
  if (MIXED == 1 && (image >= nearby_images.y || weights[own_level].images[image].sharp == 0.0)) return kNone;
  float to_mass = MIXED == 1 ? 1.0 / weights[own_level].images[image].narrow : 1.0;
  float excess_inside = to_mass * largest_excess(octant_bits(o) + 1, 2);
  float inside = excess_inside > 0.0 ? max(kPointMassPerExcess * excess_inside, particle_mass) : 0.0;
  float around = kPointMassPerExcess * to_mass * largest_excess(octant_bits(o), 4);
  float allowed = tolerance * least_acceleration(o);
  vec2 missed = vec2(weights[own_level].images[image].missed_inside, weights[own_level].images[image].missed_outside);
  if (own_level + 1 == plan_levels || max(inside * missed.x, around * missed.y) <= allowed)
    return kNone;
  if (bricks[b].nearby[o] == count_in(b, o) && !has(mixed_octants, o)) {
    if (MIXED == 0 || !has(soft_octants, o)) return LONE;
    // On finer levels, the rounding of their own field would swamp that of the rest.
    if (close_pairs && count_in(b, o) <= kMaxNeighbours) return kFull;
  }
  if (close_pairs) {
    float cost = cost_of(b, o);
    if (cost * kShortCost <= 1.0 && max(inside, around) * weights[own_level].missed_beyond <= kShortTolerance * allowed)
      return kShort;
    float per_cell = float(count_in(b, o)) / float(DIM == 3 ? 64 : 256);
    if (cost <= kRegularCost && per_cell >= kRegularFilling && excess_inside < kRegularExcess * particle_mass * sqrt(per_cell))
      return kFull;
  }
  return refinable ? REFINED : treatment_without_children(b, o);
}

void apply_treatment(uint b, int o, int treatment) {
  uint first;
  if (treatment == REFINED) {
    bricks[bricks[b].child[o]].reached = 1u;
    ENQUEUE(levels[own_level + 1].fields, 1u, first);
    jobs[field_jobs_of(own_level + 1) + first] = uvec2(bricks[b].child[o], 0);
  } else if (treatment == kFull || treatment == kShort) {
    uint parts = divide_up(count_in(b, o), uint(kPairsJob));
    atomicAdd(status.paired, count_in(b, o));
    ENQUEUE(pairs, parts, first);
    for (uint part = 0u; part < parts; ++part)
      jobs[first_pairs_job + first + part] = uvec2(b, 16u * part + uint(8 * treatment + o));
  }
  bricks[b].lone_mass[o] = float(lone_units[o]) / MASS_UNITS;
  atomicOr(treatments[treatment], 1u << o);
}

uint readers_of(int kind) { return treatments[kind] | (kind == kFull ? treatments[LONE] : 0u); }

void decide(int tid, uint b, ivec2 images) {
  bool decides = tid < OCTANTS && count_in(b, min(tid, OCTANTS - 1)) > 0u;
  int treatment = decides ? choose_treatment(b, tid) : kNone;
  if (treatment == REFINED) atomicOr(treatments[REFINED], 1u << tid);
  SYNC_GROUP;
  if (tid == 0) {
    uint tiles = uint(images.y - images.x);
    uint start = treatments[REFINED] != 0u && can_descend() ? atomicAdd(status.fields_wanted, tiles) : field_capacity;
    kept_field = start + tiles <= field_capacity ? start : field_capacity;
  }
  SYNC_GROUP;
  if (decides)
    apply_treatment(b, tid, treatment == REFINED && kept_field >= field_capacity ? treatment_without_children(b, tid) : treatment);
  SYNC_GROUP;
  if (tid != 0) return;
  bricks[b].field = kept_field - uint(images.x);
  uint readers = 0u;
  for (int kind = 0; kind < 4; ++kind) bricks[b].readers[kind] = treatments[kind];
  for (int kind = 0; kind < ROLLED(3); ++kind) readers = max(readers, count_in_octants(b, readers_of(kind)));
  if (readers <= kReadJob) return;
  uint more = divide_up(readers, kReadJob) - 1u;
  uint first;
  ENQUEUE(levels[own_level + 1].fields, more, first);
  for (uint part = 0u; part < more; ++part) jobs[field_jobs_of(own_level + 1) + first + part] = uvec2(b, part + 1u);
}

void read_field(uvec2 job, uint octants, int image, float self_potential) {
  float inverse_cell = weights[own_level].inverse_cell;
  uint end = min((job.y + 1u) * kReadJob, begin_run(job.x, octants));
  for (uint n = job.y * kReadJob + gl_LocalInvocationIndex; n < end; n += GROUP_SIZE) {
    int sorted_index = sorted_index_of(n);
    float share = 1.0;
    bool is_first_share = true;
    if (MIXED == 1 && weights[own_level].image_count > 1) {
      share = share_of(own_level, image, softness_at(sorted_index));
      is_first_share = softness_at(sorted_index) >= weights[own_level].images[image].softness;
      if (softness_at(sorted_index) <= weights[own_level].images[image].softness_below ||
          softness_at(sorted_index) >= weights[own_level].images[image].softness_above)
        continue;
    }
    vec4 body = texelFetch(sorted_bodies, sorted_index);
    uint index = texelFetch(order, sorted_index).x;
    Cloud cloud = cloud_in_brick(body.xyz, own_level, inverse_cell);
    int corner = index_of(cloud.cell, SIDE);
    vec4 sum = vec4(0);
    for (int z = 0; z < ROLLED(CLOUD_DEPTH); ++z) {
      for (int y = 0; y < ROLLED(4); ++y) {
        vec4 shares = cloud.along_x * (cloud.along_y.x * cloud.along_z.x);
        int row = corner + y * SIDE;
        sum += shares.x * field_at(row) + shares.y * field_at(row + 1);
        if (always_zero == 0) sum += shares.z * field_at(row + 2) + shares.w * field_at(row + 3);  // eight loads at a time
        cloud.along_y = cloud.along_y.yzwx;
      }
      corner += SIDE * SIDE;
      cloud.along_z = cloud.along_z.yzwx;
    }
    sum.w += potential_offset - body.w * self_potential;
    int octant = treatments[LONE] != 0u ? octant_in_run(n) : 0;
    if (has(treatments[LONE], octant) && count_in(job.x, octant) > 1u) {
      float mass = job.y == 0u ? float(lone_units[octant]) / MASS_UNITS : bricks[job.x].lone_mass[octant];
      sum.w += (mass - body.w) * weights[own_level].remainders[kFull].at_zero;
    }
    // The same thread takes both of a particle's shares.
    sum *= share;
    if (!is_first_share) sum += force_at(index);
    set_force(index, sum);
  }
}

const int NO_KIND = -1;

// Turns an image's field for one kind of octant, or the inherited field, into that for another. Each kind has its own
// weight on the narrow blur.
void convert_field(int tid, int image, int from, int to) {
  vec3 change = vec3(weights[own_level].extra_weight[to], 0, to == kNone ? weights[own_level].sharp : 0.0);
  change.xy += from == NO_KIND ? vec2(weights[own_level].narrow, weights[own_level].wide)
                               : vec2(-weights[own_level].extra_weight[max(from, 0)], 0);
  if (MIXED == 1) {
    change *= vec3(weights[own_level].images[image].narrow, weights[own_level].images[image].wide,
                   weights[own_level].images[image].sharp);
  }
  add_blurs(tid, change, weights[own_level].inverse_cell);
  // With one image the wide blur is added only once, which frees its registers.
  for (int k = 0; k < OWNED && MIXED == 0; ++k) blurs[k].y = 0.0;
}

// Adds zero to each. The compiler cannot know that, so it does not hoist hundreds of addresses out of a loop and spill
// registers.
void hide_from_compiler(inout int tid, inout uvec2 job) {
  uint zero = treatments[REFINED] >> 8;
  tid += int(zero);
  job += zero;
  own_level += int(zero);
}

void main() {
  if (job_index() >= levels[level].fields.size) return;
  uvec2 job = jobs[field_jobs_of(level) + job_index()];
  uint b = job.x;
  int tid = int(gl_LocalInvocationIndex);
  if (tid < SLOTS) {
    int other = bricks[b].neighbour[tid];
    tiles[tid] = other == NO_BRICK ? NO_BRICK : int(bricks[other].tile) * NODES;
  }
  if (tid < excess.length()) excess[tid] = 0u;
  if (tid < OCTANTS) lone_units[tid] = 0u;
  if (tid < 5) treatments[tid] = job.y == 0u || tid == REFINED ? 0u : bricks[b].readers[min(tid, LONE)];
  if (tid == 0) mixed_octants = soft_octants = 0u;
  if (MIXED == 1 && tid < 2) nearby_softness[tid] = tid == 0 ? 0xFFFFFFFFu : 0u;
  SYNC_GROUP;
  own_level = bricks[b].level;
  ivec2 images = ivec2(0, 1);
#if MIXED
  if (tid < SLOTS && tiles[tid] != NO_BRICK) {
    atomicMin(nearby_softness[0], bricks[bricks[b].neighbour[tid]].least_softness);
    atomicMax(nearby_softness[1], bricks[bricks[b].neighbour[tid]].most_softness);
  }
  SYNC_GROUP;
  images = images_of(b);
  nearby_images = images_between(own_level, nearby_softness[0], nearby_softness[1]);
  while (nearby_images.y > nearby_images.x && weights[own_level].images[nearby_images.y - 1].wide == 0.0) --nearby_images.y;
#endif
  if (job.y == 0u) find_lone_points(tid, b);
  if (MIXED == 1 && images.x == images.y) return;  // the root is empty
  const bool INHERITS_FIRST = DIM == 3;  // while registers are free
  if (INHERITS_FIRST) inherit(tid, b, images.x);
  blur_mass(tid);
  if (!INHERITS_FIRST) inherit(tid, b, images.x);

  // Children inherit the field for full pairs. A brick that cannot have children mostly uses short pairs, so it starts
  // with those. The first image's field decides the treatments.
  int first_kind = refinable_octants(b) == 0u ? kShort : kFull;
  for (int k = 0; k < OWNED; ++k) unblurred[k] = 0.0;
  hide_from_compiler(tid, job);
  convert_field(tid, images.x, NO_KIND, first_kind);
  if (job.y == 0u) decide(tid, job.x, images);
  if (readers_of(kNone) != 0u) fetch_unblurred_mass(tid);
  for (int image = images.x; image < images.y; ++image) {
    int last_kind = MIXED == 0 || image == images.x ? first_kind : NO_KIND;
    hide_from_compiler(tid, job);
    if (MIXED == 1 && image > images.x) inherit(tid, job.x, image);
    for (int turn = 0; turn < ROLLED(3); ++turn) {
      hide_from_compiler(tid, job);
      int kind = turn == 2 ? kNone : first_kind ^ turn;
      if (turn > 0 && readers_of(kind) == 0u) continue;
      if (kind != last_kind) convert_field(tid, image, last_kind, kind);
      last_kind = kind;
      for (int node = tid; turn == 0 && job.y == 0u && kept_field < field_capacity && node < NODES; node += THREADS)
        imageStore(fields, (int(kept_field) + image - images.x) * NODES + node, field_at(node));
      read_field(job, readers_of(kind), image, weights[own_level].images[image].self_potential[kind]);
    }
  }
}
