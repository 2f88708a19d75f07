// A work group walks the gas's tree depth first, for up to kBoxWidth spheres at once. Each thread tests one child of a
// box against all the spheres, so the order of the walk, and of every sum, is fixed. Every thread of the group must call
// these functions together.
#include "modules/gas_tree.glsl"

const uint NO_SLOT = 0xFFFFFFFFu;

shared vec4 spheres[kBoxWidth];      // centre and radius
shared uint searching;               // a bit for each sphere that takes part
shared uint reached[kMaxBoxLevels];  // a bit for each child of the box that is open on each level

// The walk's state is the same in all threads.
int walk_level;
uint walk_parent;
bool walk_descends;
bool walk_is_mutual;
uint leaves_left;
int walk_cost = 0;  // the boxes and leaves that all walks have opened

// With `is_mutual`, it also finds the particles whose own supports reach a sphere's centre.
void begin_walk(bool is_mutual) {
  walk_level = top_level();
  walk_parent = 0u;
  walk_descends = true;
  walk_is_mutual = is_mutual;
  leaves_left = 0u;
}

bool is_reached(GasBox box) {
  vec3 centre = 0.5 * (box.low + box.high);
  vec3 extent = max(box.high - centre, centre - box.low);
  float reach = walk_is_mutual ? uintBitsToFloat(box.reach_bits) : 0.0;
  bool is_near = false;
  for (uint left = is_empty(box) ? 0u : searching; left != 0u && !is_near; left &= left - 1u) {
    vec4 sphere = spheres[findLSB(left)];
    vec3 gap = max(abs(nearest_image(sphere.xyz - centre)) - extent, 0.0);
    float radius = max(sphere.w, reach);
    is_near = dot(gap, gap) < radius * radius;
  }
  return is_near;
}

uint reached_children() {
  uint lane = gl_LocalInvocationIndex;
  uint index = walk_parent * WIDTH + lane;
  SYNC_GROUP;
  if (lane == 0u) reached[walk_level] = 0u;
  SYNC_GROUP;
  if (lane < WIDTH && index < boxes_in(walk_level)) {
    if (is_reached(box_at(first_box_of(walk_level) + index))) atomicOr(reached[walk_level], 1u << lane);
  }
  SYNC_GROUP;
  ++walk_cost;
  return reached[walk_level];
}

// Gives each thread a slot from the next leaves that a sphere reaches, or NO_SLOT. Returns false when none are left.
bool next_slot(out uint slot) {
  while (leaves_left == 0u && (walk_descends || walk_level < top_level())) {
    uint children;
    if (walk_descends) {
      children = reached_children();
    } else {
      children = reached[++walk_level] & (~1u << (walk_parent % WIDTH));
      walk_parent /= WIDTH;
    }
    walk_descends = walk_level > 0 && children != 0u;
    if (walk_level == 0) leaves_left = children;
    if (walk_descends) {
      walk_parent = walk_parent * WIDTH + uint(findLSB(children));
      --walk_level;
    }
  }
  slot = NO_SLOT;
  if (leaves_left == 0u) return false;
  const uint LEAVES_AT_ONCE = GROUP_SIZE / WIDTH;
  uint first = uint(findLSB(leaves_left)) & ~(LEAVES_AT_ONCE - 1u);
  if (((leaves_left >> (first + gl_LocalInvocationIndex / WIDTH)) & 1u) != 0u)
    slot = (walk_parent * WIDTH + first) * WIDTH + gl_LocalInvocationIndex;
  leaves_left &= ~(((1u << LEAVES_AT_ONCE) - 1u) << first);
  ++walk_cost;
  return true;
}
