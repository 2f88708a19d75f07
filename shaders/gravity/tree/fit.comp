// variants: PERIODIC=0,1 STAGE=INVERT,MARK,LEAVES,NODES
// Fits the moving tree's nodes at the present time, one level in each dispatch. For children of mass m, at offsets x and
// with velocities u from their common centre of mass, the moments are the mass-weighted means
//   Q0 = <Q0' + x x>,   Q1 = <Q1' + x u + u x>,   Q2 = <Q2' + u u>.
//   INVERT          finds each row's place in the sorted order
//   MARK            lists the leaves whose particles have just been kicked
//   LEAVES, NODES   fit all the nodes of a level, or else the listed ones, whose parents they then list
#include "compute/threads.glsl"
#include "gravity/tree/moving_tree.glsl"

layout(binding = kNodesImage, rgba32f) uniform restrict imageBuffer nodes;
layout(binding = kTreePlacesImage, r32ui) uniform restrict writeonly uimageBuffer places;
layout(std430, binding = kRefitListsBuffer) restrict buffer Lists { uvec4 lists[kTreeLevels]; };
// For each node: whether it is listed, and an entry of its level's list.
layout(std430, binding = kRefitNodesBuffer) restrict buffer Entries { uvec2 entries[]; };
uniform uint count;
uniform int level;
uniform bool fits_all;

const uint WIDTH = uint(kTreeWidth);

vec4 node_texel(uint node, int which) { return imageLoad(nodes, int(node) * kTexelsPerNode + which); }
void set_texel(uint node, int which, vec4 value) { imageStore(nodes, int(node) * kTexelsPerNode + which, value); }

// The root is always opened, so it is never fitted.
void list_parent_of(uint member) {
  uint first = first_node_of(count, level + 1);
  if (members_of_level(count, level + 1) == 1u || atomicExchange(entries[first + member / WIDTH].x, 1u) != 0u) return;
  uint k;
  APPEND(lists[level + 1], k);
  entries[first + k].y = member / WIDTH;
}

// A child at the present time. Its bounds are as in a node's texel.
struct Child {
  vec4 body;
  vec3 velocity;
  vec4 bounds;
  float age;
};

Child child_at(uint member) {
#if STAGE == LEAVES
  uint row = row_at(member);
  return Child(body_now(row), drift_of(row).xyz, vec4(0, 0, half_softening2_of(row), 0), 0.0);
#else
  uint node = first_node_of(count, level - 1) + member;
  vec4 velocity = node_texel(node, VELOCITY);
  vec4 bounds = node_texel(node, BOUNDS);
  float age = time_since(velocity.w);
  bounds.x += bounds.y * abs(age);
  return Child(node_texel(node, CENTRE) + vec4(velocity.xyz * age, 0), velocity.xyz, bounds, age);
#endif
}

Symmetric product(vec3 a, vec3 b) { return Symmetric(a * b, 0.5 * (a * b.yzx + b * a.yzx)); }

void fit(uint index) {
  uint begin = index * WIDTH;
  uint end = min(begin + WIDTH, members_of_level(count, level - 1));
  // Offsets are taken from the first child with mass, which keeps their digits, and one image of each child.
  vec3 origin = vec3(0);
  vec4 centre = vec4(0);
  vec4 velocity = vec4(0);  // and the mean of h
  for (uint member = begin; member < end; ++member) {
    Child child = child_at(member);
    if (child.body.w == 0.0) continue;
    if (centre.w == 0.0) origin = child.body.xyz;
    centre.w += child.body.w;
    float share = child.body.w / centre.w;
    centre.xyz += share * (nearest_image(child.body.xyz - origin) - centre.xyz);
    velocity += share * (vec4(child.velocity, child.bounds.z) - velocity);
  }

  vec4 bounds = vec4(0, 0, velocity.w, 0);
  Symmetric q0 = Symmetric(vec3(0), vec3(0));
  Symmetric q1 = q0;
  Symmetric q2 = q0;
  for (uint member = begin; member < end; ++member) {
    Child child = child_at(member);
    if (child.body.w == 0.0) continue;
    float share = child.body.w / centre.w;
    vec3 x = nearest_image(child.body.xyz - origin) - centre.xyz;
    vec3 u = child.velocity - velocity.xyz;
    bounds.xyw = max(bounds.xyw, child.bounds.xyw + vec3(length(x), length(u), abs(child.bounds.z - velocity.w)));
    q0 = plus(q0, share, product(x, x));
    q1 = plus(q1, 2.0 * share, product(x, u));
    q2 = plus(q2, share, product(u, u));
#if STAGE == NODES
    Symmetric own0, own1, own2;
    read_moments(first_node_of(count, level - 1) + member, own0, own1, own2);
    q0 = plus(q0, share, plus(own0, child.age, plus(own1, child.age, own2)));
    q1 = plus(q1, share, plus(own1, 2.0 * child.age, own2));
    q2 = plus(q2, share, own2);
#endif
  }

  uint node = first_node_of(count, level) + index;
  set_texel(node, CENTRE, centre + vec4(origin, 0));
  set_texel(node, VELOCITY, vec4(velocity.xyz, clock.now));
  set_texel(node, BOUNDS, bounds);
  set_texel(node, MOMENTS, vec4(q0.diagonal, q2.rest.x));
  set_texel(node, MOMENTS + 1, vec4(q0.rest, q2.rest.y));
  set_texel(node, MOMENTS + 2, vec4(q1.diagonal, q2.rest.z));
  set_texel(node, MOMENTS + 3, vec4(q1.rest, 0));
  set_texel(node, MOMENTS + 4, vec4(q2.diagonal, 0));
  entries[node].x = 0u;
}

void main() {
  uint k = thread_index();
#if STAGE == INVERT
  if (k < count) imageStore(places, int(row_at(k)), uvec4(k));
#elif STAGE == MARK
  float duration;
  uint row = opened_row(k, duration);
  if (row < count) list_parent_of(place_of(row));
#else
  if (k >= (fits_all ? members_of_level(count, level) : lists[level].w)) return;
  uint index = fits_all ? k : entries[first_node_of(count, level) + k].y;
  fit(index);
  if (!fits_all) list_parent_of(index);
#endif
}
