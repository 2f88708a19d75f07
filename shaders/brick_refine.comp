// variants: DIM=2,3 STAGE=0,1,2,3
// 0 plants the root. Then, once a level's particles are counted: 1 links its bricks and finds crowded octants,
// 2 makes their children, and 3, in one thread, opens the next level if they fit.
#include "threads.glsl"
#include "bricks.glsl"

uniform bool periodic;
uniform bool is_finest;
uniform uint particle_groups;
uniform uint base_bricks;
uniform uint crowd;
uniform uint grainy_crowd;
uniform float grainy_limit;
uniform uint brick_capacity;
uniform uint field_capacity;

// The slot of the parent's neighbour, and the octant of it, that is this octant's neighbour in `slot`.
ivec2 hop(int octant, int slot) {
  ivec3 place = octant_bits(octant) + ivec3(slot % 3, slot / 3 % 3, slot / 9) + 1;
  if (DIM == 2) place.z = 0;
  ivec3 brick = place >> 1;
  ivec3 bits = place & 1;
  return ivec2(brick.x + 3 * brick.y + 9 * brick.z, bits.x + 2 * bits.y + 4 * bits.z);
}

bool has(uint octants, int octant) { return ((octants >> octant) & 1u) != 0u; }

uvec4 folded(uint groups) {
  uint rows = (groups + 32767u) / 32768u;
  return uvec4((groups + rows - 1u) / rows, rows, 1, 0);
}

void open_level(int index, uint begin, uint end) {
  levels[index].per_particle = folded(particle_groups);
  levels[index].per_brick = folded((end - begin + GROUP_SIZE - 1u) / GROUP_SIZE);
  levels[index].group_per_brick = folded(end - begin);
  levels[index].begin = begin;
  levels[index].end = end;
  level_count = index + 1;
}

void make_brick(uint index, int parent, int octant, uint begin, uint total, bool refined) {
  bricks[index].begin = begin;
  bricks[index].total = total;
  bricks[index].parent = parent;
  bricks[index].octant = octant;
  bricks[index].refined = refined ? 1u : 0u;
  bricks[index].heavy_octants = 0u;
  for (int o = 0; o < 8; ++o) bricks[index].counts[o] = 0u;
}

void link_neighbours(uint b) {
  int parent = bricks[b].parent;
  for (int slot = 0; slot < SLOTS; ++slot) {
    int found = periodic || slot == SLOTS / 2 ? 0 : NO_BRICK;
    if (level > 0) {
      ivec2 to = hop(bricks[b].octant, slot);
      int uncle = bricks[parent].neighbour[to.x];
      found = uncle == NO_BRICK ? NO_BRICK : bricks[uncle].child[to.y];
    }
    bricks[b].neighbour[slot] = found;
  }
}

void find_crowded_octants(uint b) {
  uint nearby = 0u;
  for (int slot = 0; slot < SLOTS; ++slot) {
    int other = bricks[b].neighbour[slot];
    if (other != NO_BRICK) nearby += bricks[other].total;
  }
  uint pull = level == 0 ? 0u : max(nearby, bricks[bricks[b].parent].pull) / 4u;
  bricks[b].pull = pull;
  uint candidates = 0u;
  uint crowded = 0u;
  for (int o = 0; o < OCTANTS && bricks[b].refined != 0u && nearby >= 2u && !is_finest; ++o) {
    if (bricks[b].counts[o] == 0u) continue;
    candidates |= 1u << o;
    uint sum = 0u;
    for (int slot = 0; slot < SLOTS && sum < crowd; ++slot) {
      ivec2 to = hop(o, slot);
      int other = bricks[b].neighbour[to.x];
      if (other != NO_BRICK) sum += has(bricks[other].heavy_octants, to.y) ? crowd : bricks[other].counts[to.y];
    }
    bool grainy = sum >= grainy_crowd && float(pull) * float(pull) <= grainy_limit * float(sum);
    if (sum >= crowd || grainy) crowded |= 1u << o;
  }
  bricks[b].candidate_octants = candidates;
  bricks[b].crowded_octants = crowded;
  if (candidates != 0u) atomicAdd(levels[level].candidates, uint(bitCount(candidates)));
}

uint refined_octants(int b, bool in_base) { return in_base ? bricks[b].candidate_octants : bricks[b].crowded_octants; }

uint kept_octants(uint b, bool in_base) {
  uint kept = 0u;
  for (int o = 0; o < OCTANTS; ++o) {
    for (int slot = 0; slot < SLOTS && bricks[b].counts[o] > 0u && !has(kept, o); ++slot) {
      ivec2 to = hop(o, slot);
      int other = bricks[b].neighbour[to.x];
      if (other != NO_BRICK && has(refined_octants(other, in_base), to.y)) kept |= 1u << o;
    }
  }
  return kept;
}

// Gives these octants consecutive places from `next` on, and returns the place after them.
uint place_octants(uint b, uint octants, uint next) {
  for (int o = 0; o < OCTANTS; ++o) {
    if (!has(octants, o)) continue;
    bricks[b].cursors[o] = next;
    next += bricks[b].counts[o];
  }
  return next;
}

void make_children(uint b) {
  bool in_base = true;
  for (int above = 0; above <= level; ++above) in_base = in_base && levels[above].candidates <= base_bricks;
  uint refined = refined_octants(int(b), in_base);
  uint kept = kept_octants(b, in_base);

  uint begin = bricks[b].begin;
  uint after_depositors = place_octants(b, ~kept, begin);
  uint after_readers = place_octants(b, kept & ~refined, after_depositors);
  place_octants(b, refined, after_readers);
  bricks[b].depositors = after_depositors - begin;
  bricks[b].readers = after_readers - begin;
  bricks[b].field = refined != 0u ? int(atomicAdd(fields_wanted, 1u)) : NO_BRICK;

  uint next = levels[level].end + (kept != 0u ? atomicAdd(levels[level].children, uint(bitCount(kept))) : 0u);
  for (int o = 0; o < 8; ++o) {
    bool made = has(kept, o) && next < brick_capacity;
    bricks[b].child[o] = made ? int(next) : NO_BRICK;
    if (made) make_brick(next++, int(b), o, bricks[b].cursors[o], bricks[b].counts[o], has(refined, o));
  }
}

void main() {
#if STAGE == 0
  if (thread_index() != 0u) return;
  make_brick(0u, NO_BRICK, 0, 0u, 0u, true);
  open_level(0, 0u, 1u);
  fields_wanted = 1u;
#elif STAGE == 3
  if (thread_index() != 0u || level + 1 != level_count) return;
  uint begin = levels[level].end;
  bricks_wanted = begin + levels[level].children;
  if (bricks_wanted > begin && bricks_wanted <= brick_capacity && fields_wanted <= field_capacity) {
    open_level(level + 1, begin, bricks_wanted);
  }
#else
  uint b = levels[level].begin + thread_index();
  if (b >= levels[level].end) return;
#if STAGE == 1
  for (int o = 0; o < OCTANTS && level == 0; ++o) bricks[0].total += bricks[0].counts[o];
  link_neighbours(b);
  find_crowded_octants(b);
#else
  make_children(b);
#endif
#endif
}
