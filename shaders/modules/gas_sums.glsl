// Sums over neighbours. A work group takes one leaf, and each thread sums for one of its particles. The threads load a
// nearby leaf together, one particle each, and each then adds those that it touches from shared memory.
//
// A lone particle beside a galaxy may have a great part of it as neighbours. A group whose walk grows too long leaves its
// particles to the variant WIDE, in which each has a large group to itself, and each thread adds up some neighbours.
//
// The shader first defines the types Neighbour and Sums, the variable `sums`, and the functions below.
#include "modules/gas_queues.glsl"
#include "modules/gas_walk.glsl"

layout(binding = kWordsImage, r32ui) uniform restrict uimageBuffer words;
uniform uint slice_start;  // in the queue of active leaves

Neighbour neighbour_at(uint slot, Path path, vec3 position);
void add_neighbour(Neighbour other);
Sums merged(Sums a, Sums b);

// With every pair touching, this many leaves keep a thread within the 65,535 loop iterations that llvmpipe allows.
const int LONGEST_WALK = 512;

#if WIDE
shared Sums thread_sums[THREADS];
#else
shared Neighbour staged[THREADS];
shared uint touched[THREADS];  // for each particle, a bit for each staged neighbour
#endif

// `wide_queue` lists the slots for the variant WIDE.
bool has_no_work(int wide_queue) { return WIDE != 0 && is_past_queue(wide_queue); }

uint own_slot() {
#if WIDE
  return imageLoad(words, texel_of(kWidePlane, group_index())).x;
#else
  return entries[first_active_entry() + slice_start + group_index()] * WIDTH + gl_LocalInvocationIndex;
#endif
}

// Whether this thread is the one that writes its particle's results.
bool is_owner() { return WIDE == 0 || gl_LocalInvocationIndex == 0u; }

void leave_to_wide_pass(int wide_queue, uint slot) { imageStore(words, texel_of(kWidePlane, extend_queue(wide_queue, 1u)), uvec4(slot)); }

// Returns whether any thread takes part.
bool set_spheres(bool takes_part, vec3 centre, float radius) {
  uint lane = gl_LocalInvocationIndex;
  SYNC_GROUP;
  if (lane == 0u) searching = 0u;
#if !WIDE
  touched[lane] = 0u;
#endif
  SYNC_GROUP;
  if (takes_part && is_owner()) {
    spheres[lane] = vec4(centre, radius);
    atomicOr(searching, 1u << lane);
  }
  SYNC_GROUP;
  return searching != 0u;
}

// A bit for each sphere that holds the point, or whose centre is within `reach` of it.
uint spheres_near(vec3 position, float reach) {
  uint found = 0u;
  for (uint left = searching; left != 0u; left &= left - 1u) {
    int k = findLSB(left);
    vec4 sphere = spheres[k];
    vec3 offset = nearest_image(sphere.xyz - position);
    float radius = max(sphere.w, reach);
    found |= uint(dot(offset, offset) < radius * radius) << k;
  }
  return found;
}

// Adds each sphere's neighbours to its thread's sums. Returns false if the walk was too long.
bool sum_neighbours(bool is_mutual) {
  uint lane = gl_LocalInvocationIndex;
  begin_walk(is_mutual);
  for (uint slot; (WIDE != 0 || walk_cost < LONGEST_WALK) && next_slot(slot);) {
    uint near = 0u;
    Path path;
    vec3 position;
    if (slot != NO_SLOT) {
      path = path_of(slot);
      position = position_on(path.start, path.velocity);
      if (is_gas(path)) near = spheres_near(position, is_mutual ? path.velocity.w : 0.0);
    }
#if WIDE
    if (near != 0u) add_neighbour(neighbour_at(slot, path, position));
#else
    SYNC_GROUP;
    if (near != 0u) staged[lane] = neighbour_at(slot, path, position);
    for (; near != 0u; near &= near - 1u) atomicOr(touched[findLSB(near)], 1u << lane);
    SYNC_GROUP;
    for (uint left = touched[lane]; left != 0u; left &= left - 1u) add_neighbour(staged[findLSB(left)]);
    touched[lane] = 0u;
#endif
  }
#if WIDE
  thread_sums[lane] = sums;
  for (uint stride = GROUP_SIZE / 2u; stride > 0u; stride /= 2u) {
    SYNC_GROUP;
    if (lane < stride) thread_sums[lane] = merged(thread_sums[lane], thread_sums[lane + stride]);
  }
  SYNC_GROUP;
  sums = thread_sums[0];
#endif
  return WIDE != 0 || walk_cost < LONGEST_WALK;
}
