// variants: DIM=2,3 STAGE=ROOT,SURVEY,SPLIT,OPEN,ACTIVATE
// Builds every brick that may be needed, from the counts alone. An octant of n particles, with `nearby` in it and those
// that touch it, is costly if (n + kListCost) nearby > brick_cost, as pyramid::Refinement says.
//   ROOT     makes the root
//   SURVEY   for each level, one thread per octant: links the bricks and finds the costly octants
//   SPLIT    makes their children
//   OPEN     in one thread, opens the next level if they fit
//   ACTIVATE later, gives tiles and jobs to the bricks whose mass is needed
#include "compute/threads.glsl"
#include "gravity/blur/bricks.glsl"

uniform bool periodic;
uniform bool refines;
uniform bool is_last;  // whether this is the last level launched
uniform uint count;
uniform uint serial;
uniform uint base_bricks;
uniform uint counter_capacity;
uniform int levels_in_round;  // levels that the counters distinguish below a brick of this level
uniform int next_depth;       // of the round that starts at the next level, if one does

uvec4 folded(uint groups) {
  uint rows = divide_up(groups, GROUPS_PER_ROW);
  return uvec4(divide_up(groups, rows), rows, 1, 0);
}

void open_level(int index, uint begin, uint end) {
  levels[index].per_octant = folded(divide_up((end - begin) * uint(OCTANTS), GROUP_SIZE));
  levels[index].per_particle = folded(divide_up(count, GROUP_SIZE));
  levels[index].group_per_brick = folded(end - begin);
  levels[index].begin = begin;
  levels[index].end = end;
  status.level_count = index + 1;
}

// If its sorting round has no levels left, a brick holds all its particles in its first octant until the next round.
void make_brick(uint b, int parent, int octant, int of_level, uvec2 range, uint first_counter, int levels_left) {
  bricks[b].bounds[0] = range.x;
  for (int o = 1; o <= 8; ++o) {
    bool is_split = o < OCTANTS && levels_left > 0;
    bricks[b].bounds[o] = is_split ? counters[first_counter + (uint(o) << DIM * (levels_left - 1))] : range.y;
    bricks[b].nearby[o - 1] = 0u;
    bricks[b].child[o - 1] = NO_BRICK;
  }
  bricks[b].parent = parent;
  bricks[b].octant = octant;
  bricks[b].level = of_level;
  bricks[b].first_counter = first_counter;
  bricks[b].reached = 0u;
  bricks[b].least_softness = 0xFFFFFFFFu;
  bricks[b].most_softness = 0u;
  bricks[b].populated_octants = bricks[b].costly_octants = bricks[b].kept_octants = 0u;
}

int find_neighbour(uint b, int slot) {
  if (level == 0) return periodic || slot == SLOTS / 2 ? 0 : NO_BRICK;
  ivec2 to = locate_neighbour(bricks[b].octant, slot);
  int parent_neighbour = bricks[bricks[b].parent].neighbour[to.x];
  return parent_neighbour == NO_BRICK ? NO_BRICK : bricks[parent_neighbour].child[to.y];
}

// An octant touches 2^DIM bricks: its own, and those on its sides.
int slot_beside(int octant, int corner) {
  ivec3 coordinate = octant_bits(octant) + octant_bits(corner);
  return index_of(DIM == 3 ? coordinate : ivec3(coordinate.xy, 0), 3);
}

// The mask of octants that it touches in one of those bricks: along each axis, both halves of its own brick, or the
// near half of another.
uint touching(int octant, int corner) {
  const uint LOW_HALF[3] = uint[](0x55u, 0x33u, 0x0Fu);
  uint octants = (1u << OCTANTS) - 1u;
  for (int axis = 0; axis < DIM; ++axis) {
    int side = octant_bits(octant)[axis] + octant_bits(corner)[axis];
    if (side != 1) octants &= side == 0 ? ~LOW_HALF[axis] : LOW_HALF[axis];
  }
  return octants;
}

void survey(uint b, int o) {
  uint nearby = 0u;
  for (int corner = 0; corner < OCTANTS; ++corner) {
    int other = find_neighbour(b, slot_beside(o, corner));
    bricks[b].neighbour[slot_beside(o, corner)] = other;  // other octants' threads write the same value
    if (other != NO_BRICK) nearby += count_in_octants(uint(other), touching(o, corner));
  }
  if (bricks[b].refined == 0u || count_in(b, o) == 0u || level + 1 == plan_levels) return;
  bricks[b].nearby[o] = nearby;
  if (refines && (float(count_in(b, o)) + kListCost) * float(nearby) > brick_cost) atomicOr(bricks[b].costly_octants, 1u << o);
  if (nearby > 1u) {
    atomicOr(bricks[b].populated_octants, 1u << o);
    if (base_bricks > 0u) atomicAdd(levels[level].candidates, 1u);
  }
}

bool is_above_base() {
  return base_bricks > 0u && levels[level].candidates <= base_bricks && (level == 0 || levels[level - 1].above_base != 0u);
}

uint octants_to_refine(int b) { return is_above_base() ? bricks[b].populated_octants : bricks[b].costly_octants; }

void make_child(uint b, int o) {
  bool kept = false;
  for (int corner = 0; corner < OCTANTS; ++corner) {
    int other = bricks[b].neighbour[slot_beside(o, corner)];
    kept = kept || (other != NO_BRICK && (octants_to_refine(other) & touching(o, corner)) != 0u);
  }
  if (!kept || count_in(b, o) == 0u) return;
  uint number = atomicAdd(levels[level].children, 1u);
  uint child = levels[level].end + number;
  if (child >= brick_capacity || is_last) return;
  uint first_counter = levels_in_round > 1 ? bricks[b].first_counter + (uint(o) << DIM * (levels_in_round - 1))
                                           : status.counters_wanted + (number << DIM * next_depth);
  make_brick(child, int(b), o, level + 1, uvec2(bricks[b].bounds[o], bricks[b].bounds[o + 1]), first_counter, levels_in_round - 1);
  bricks[child].refined = has(octants_to_refine(int(b)), o) ? 1u : 0u;
  bricks[b].child[o] = int(child);
  atomicOr(bricks[b].kept_octants, 1u << o);
}

// Each brick takes a tile for each image, and so does each further deposit job, on any of the levels.
uint tiles_down_to_next_level() {
  uint tiles = (levels[level].children + count / kDepositJob) * uint(weights[level + 1].image_count);
  for (int k = 0; k <= level; ++k) tiles += (levels[k].end - levels[k].begin) * uint(weights[k].image_count);
  return tiles;
}

void open_next_level() {
  levels[level].above_base = is_above_base() ? 1u : 0u;
  uint children = levels[level].children;
  if (children == 0u) return;
  status.bricks_wanted = levels[level].end + children;
  if (level + 1 < eager_levels) status.tiles_wanted = tiles_down_to_next_level();
  levels[level + 1].first_counter = status.counters_wanted;
  if (next_depth > 0) status.counters_wanted += children << DIM * next_depth;
  if (!is_last && status.bricks_wanted <= brick_capacity && status.tiles_wanted <= tile_capacity && status.counters_wanted <= counter_capacity)
    open_level(level + 1, levels[level].end, status.bricks_wanted);
}

void activate(uint b) {
  int own_level = bricks[b].level;
  uint wanted = level == 0 ? 1u : 0u;
  for (int slot = 0; slot < SLOTS && level > 0; ++slot) {
    int other = bricks[b].neighbour[slot];
    wanted |= bricks[other == NO_BRICK ? int(b) : other].reached;
  }
  if (wanted == 0u) return;
  uint octants = deposited_octants(b);
  uint particles = count_in_octants(b, octants);
  uint parts = divide_up(particles, kDepositJob);
  bricks[b].parts = parts;
  bricks[b].tile = atomicAdd(status.tiles_used, max(parts, 1u) * uint(weights[own_level].image_count));
  atomicAdd(levels[own_level].active_bricks, 1u);
  uint first;
  if (parts > 0u) {
    atomicAdd(status.deposited, particles);
    ENQUEUE(levels[level].deposits, parts, first);
    for (uint part = 0u; part < parts; ++part) jobs[first_deposit_job + first + part] = uvec2(b, part);
  }
  if (parts != 1u || octants != ALL_OCTANTS) {
    ENQUEUE(levels[own_level].gathers, 1u, first);
    jobs[levels[own_level].begin + first] = uvec2(b, 0);
  }
}

void main() {
#if STAGE == ROOT
  if (thread_index() != 0u) return;
  status.serial = serial;
  status.counters_wanted = (1u << DIM * levels_in_round) + 1u;
  make_brick(0u, NO_BRICK, 0, 0, uvec2(0, counters[status.counters_wanted - 1u]), 0u, levels_in_round);
  bricks[0].refined = 1u;
  open_level(0, 0u, 1u);
  status.bricks_wanted = status.fields_wanted = 1u;
  status.tiles_wanted = (1u + count / kDepositJob) * uint(weights[0].image_count);
  uint first;
  ENQUEUE(levels[0].fields, 1u, first);
  jobs[field_jobs_of(0)] = uvec2(0);
#elif STAGE == OPEN
  if (thread_index() == 0u && level + 1 == status.level_count) open_next_level();
#elif STAGE == ACTIVATE
  // For level 0 this takes all the eager levels at once.
  uint b = levels[level].begin + thread_index();
  if (b < levels[level == 0 ? min(eager_levels, status.level_count) - 1 : level].end) activate(b);
#else
  uint b = levels[level].begin + thread_index() / uint(OCTANTS);
  if (b >= levels[level].end) return;
#if STAGE == SURVEY
  survey(b, int(thread_index() % uint(OCTANTS)));
#else
  make_child(b, int(thread_index() % uint(OCTANTS)));
#endif
#endif
}
