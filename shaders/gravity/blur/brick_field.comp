// variants: DIM=2,3
// Each group handles one refined brick, in the downward pass of multilevel summation (Hardy et al. 2016):
//   field = the parent's, through the two-scale relation of brick_gather.comp, + this level's blurs.
// It chooses each octant's treatment as gravity/blur/cpu/pyramid_descent.cpp does. An octant is smooth if
//   (the point mass implied by its excess) * (the error per unit mass) <= tolerance * (its weakest acceleration).
// The brick's particles then interpolate field(x) = sum_n field_n W(x - n), with W their cloud. A brick with very many
// particles leaves the rest to further groups, which run with the next level and repeat the blur.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "gravity/blur/bricks.glsl"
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
shared uint lone_units[OCTANTS];

// The prolongation weights of a child's node on three parent nodes, from node / 2 on.
vec3 prolongation_weights(int node) { return (node & 1) == 0 ? vec3(0.5, 0.5, 0) : vec3(0.125, 0.75, 0.125); }

vec4 inherited_in_plane(int first, ivec2 in_plane) {
  vec3 along_x = prolongation_weights(in_plane.x);
  vec3 along_y = prolongation_weights(in_plane.y);
  vec4 sum = vec4(0);
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) {
      ivec2 from = min(in_plane / 2 + ivec2(x, y), SIDE / 2 + 1);
      sum += along_x[x] * along_y[y] * imageLoad(fields, first + from.y * SIDE + from.x);
    }
  }
  return sum;
}

// Prolongs the parent's field to this brick's nodes. The interpolated function is unchanged.
void inherit(int tid, uint b) {
  SYNC_GROUP;
  if (bricks[b].level == 0) {
    for (int node = tid; node < NODES; node += THREADS) set_field(node, imageLoad(fields, node));
    return;
  }
  int first = int(bricks[bricks[b].parent].field) * NODES + index_of(octant_bits(bricks[b].octant) * (CELLS / 2), SIDE);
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
  if (level + 1 >= status.level_count) return false;
  if (level + 1 < eager_levels) return true;
  uint needed = status.tiles_used + min(levels[level].children, uint(OCTANTS) * levels[level].active_bricks) + count / kDepositJob;
  atomicMax(status.tiles_wanted, needed);
  return needed <= tile_capacity;
}

float cost_of(uint b, int o) { return (float(count_in(b, o)) + kListCost) * float(bricks[b].nearby[o]) / brick_cost; }

int treatment_without_children(uint b, int o) {
  if (close_pairs && (cost_of(b, o) <= 1.0 || bricks[b].nearby[o] <= kMaxNeighbours)) return kFull;
  atomicOr(status.unresolved_levels[level / 32], 1u << level % 32);
  return kNone;
}

int choose_treatment(uint b, int o) {
  bool refinable = has(refinable_octants(b), o);
  if (refinable && levels[level].above_base != 0u) return REFINED;
  float excess_inside = largest_excess(octant_bits(o) + 1, 2);
  float inside = excess_inside > 0.0 ? max(kPointMassPerExcess * excess_inside, particle_mass) : 0.0;
  float around = kPointMassPerExcess * largest_excess(octant_bits(o), 4);
  float allowed = tolerance * least_acceleration(o);
  vec2 missed = vec2(weights[level].images[0].missed_inside, weights[level].images[0].missed_outside);
  if (level + 1 == plan_levels || max(inside * missed.x, around * missed.y) <= allowed)
    return kNone;
  if (bricks[b].nearby[o] == count_in(b, o) && !has(mixed_octants, o)) return LONE;
  if (close_pairs) {
    float cost = cost_of(b, o);
    if (cost * kShortCost <= 1.0 && max(inside, around) * weights[level].missed_beyond <= kShortTolerance * allowed)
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
    ENQUEUE(levels[level + 1].fields, 1u, first);
    jobs[field_jobs_of(level + 1) + first] = uvec2(bricks[b].child[o], 0);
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

void decide(int tid, uint b) {
  bool decides = tid < OCTANTS && count_in(b, min(tid, OCTANTS - 1)) > 0u;
  int treatment = decides ? choose_treatment(b, tid) : kNone;
  if (treatment == REFINED) atomicOr(treatments[REFINED], 1u << tid);
  SYNC_GROUP;
  if (tid == 0)
    kept_field = treatments[REFINED] != 0u && can_descend() ? atomicAdd(status.fields_wanted, 1u) : field_capacity;
  SYNC_GROUP;
  if (decides)
    apply_treatment(b, tid, treatment == REFINED && kept_field >= field_capacity ? treatment_without_children(b, tid) : treatment);
  for (int node = tid; node < NODES && kept_field < field_capacity; node += THREADS)
    imageStore(fields, int(kept_field) * NODES + node, field_at(node));
  SYNC_GROUP;
  if (tid != 0) return;
  bricks[b].field = kept_field;
  uint readers = 0u;
  for (int kind = 0; kind < 4; ++kind) bricks[b].readers[kind] = treatments[kind];
  for (int kind = 0; kind < ROLLED(3); ++kind) readers = max(readers, count_in_octants(b, readers_of(kind)));
  if (readers <= kReadJob) return;
  uint more = divide_up(readers, kReadJob) - 1u;
  uint first;
  ENQUEUE(levels[level + 1].fields, more, first);
  for (uint part = 0u; part < more; ++part) jobs[field_jobs_of(level + 1) + first + part] = uvec2(b, part + 1u);
}

void read_field(uvec2 job, uint octants, float self_potential) {
  int own_level = bricks[job.x].level;
  float inverse_cell = weights[own_level].inverse_cell;
  uint end = min((job.y + 1u) * kReadJob, begin_run(job.x, octants));
  for (uint n = job.y * kReadJob + gl_LocalInvocationIndex; n < end; n += GROUP_SIZE) {
    int sorted_index = sorted_index_of(n);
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
    set_force(index, sum);
  }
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
  if (tid == 0) mixed_octants = 0u;
  SYNC_GROUP;
  if (job.y == 0u) find_lone_points(tid, b);
  if (DIM == 3) inherit(tid, b);  // while registers are free
  blur_mass(tid);
  if (DIM == 2) inherit(tid, b);

  // Each kind of octant has its own weight on the narrow blur. Children inherit the field for full pairs. A brick that
  // cannot have children mostly uses short pairs, so it starts with those.
  int own_level = bricks[b].level;
  int first_kind = refinable_octants(b) == 0u ? kShort : kFull;
  vec2 added = vec2(0);
  for (int turn = 0; turn < 3; ++turn) {
    int kind = turn == 2 ? kNone : first_kind ^ turn;
    if (turn > 0 && readers_of(kind) == 0u) continue;
    vec2 wanted = vec2(weights[own_level].narrow + weights[own_level].extra_weight[kind], weights[own_level].wide);
    // This equals `tid`. The compiler cannot know that, so it does not hoist hundreds of addresses out of the loop and
    // spill registers.
    int opaque_tid = tid + int(treatments[kind] >> 8);
    vec2 change = wanted - added;
    if (kind == kNone) {
      mix_in_sharp(opaque_tid, change.x, weights[own_level].sharp);
      change = vec2(1, 0);
    }
    add_blurs(opaque_tid, change, weights[own_level].inverse_cell);
    added = wanted;
    for (int k = 0; k < OWNED; ++k) blurs[k].y = 0.0;  // the wide blur is added only once, which frees its registers
    if (turn == 0 && job.y == 0u) decide(opaque_tid, b);
    read_field(job, readers_of(kind), weights[own_level].images[0].self_potential[kind]);
  }
}
