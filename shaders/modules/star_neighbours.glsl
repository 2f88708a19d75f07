// The gas around stars, at the end of an interval. A work group takes kBoxWidth rows, and finds the neighbours of those
// that need them one after another. Each thread then holds one neighbour.
#include "modules/gas_walk.glsl"
#include "modules/sph/star_neighbours.glsl.h"
#include "compute/group_sum.glsl"

#if kStarNeighbours != THREADS
#error Each thread holds one neighbour
#endif

uniform float max_distance;
uniform float interval_length;

float time_since(float fraction) { return interval_length * (1.0 - fraction); }

const float TOO_FAR = 1e30;

shared uint due_rows;
shared float nearest_distances[THREADS], offered_distances[THREADS];  // squared
shared uint nearest_slots[THREADS];
shared bool is_offered;

// Returns a bit for each thread for which the condition holds.
uint threads_where(bool condition) {
  if (gl_LocalInvocationIndex == 0u) due_rows = 0u;
  SYNC_GROUP;
  if (condition) atomicOr(due_rows, 1u << gl_LocalInvocationIndex);
  SYNC_GROUP;
  return due_rows;
}

vec3 offset_of(uint slot, vec3 star) {
  return nearest_image(position_on(path_at(kStartPlane, slot), path_at(kVelocityPlane, slot)) - star);
}

// Merges a leaf into the sorted list of the nearest. Each entry's place is the number of entries that come before it.
void offer_leaf(uint slot, vec3 star, float radius) {
  uint lane = gl_LocalInvocationIndex;
  SYNC_GROUP;
  if (lane == 0u) is_offered = false;
  vec3 offset = offset_of(slot, star);
  float offered = dot(offset, offset);
  if (!(offered < min(radius * radius, nearest_distances[THREADS - 1])) || mass_in(slot) == 0.0) offered = TOO_FAR;
  offered_distances[lane] = offered;
  SYNC_GROUP;
  if (offered < TOO_FAR) is_offered = true;
  SYNC_GROUP;
  float kept = nearest_distances[lane];
  uint kept_slot = nearest_slots[lane], kept_place = lane, offered_place = 0u;
  for (uint k = is_offered ? 0u : GROUP_SIZE; k < GROUP_SIZE; ++k) {
    float other = offered_distances[k];
    kept_place += uint(other < kept);
    offered_place += uint(nearest_distances[k] <= offered) + uint(other < offered || (other == offered && k < lane));
  }
  SYNC_GROUP;
  if (kept_place < GROUP_SIZE) {
    nearest_distances[kept_place] = kept;
    nearest_slots[kept_place] = kept_slot;
  }
  if (offered < TOO_FAR && offered_place < GROUP_SIZE) {
    nearest_distances[offered_place] = offered;
    nearest_slots[offered_place] = slot;
  }
  SYNC_GROUP;
  if (lane == 0u) spheres[0].w = min(radius, sqrt(nearest_distances[THREADS - 1]));
}

struct StarNeighbour {
  uint slot;
  vec3 offset;   // from the star
  float weight;  // 0 in the threads that are left over
};

StarNeighbour neighbour_of(vec3 star) {
  uint lane = gl_LocalInvocationIndex;
  bool is_complete = false;
  for (int halvings = kSearchHalvings; halvings >= 0 && !is_complete; --halvings) {
    float radius = max_distance / float(1 << halvings);
    SYNC_GROUP;
    nearest_distances[lane] = TOO_FAR;
    nearest_slots[lane] = 0u;
    if (lane == 0u) {
      spheres[0] = vec4(star, radius);
      searching = 1u;
    }
    begin_walk(false);
    for (uint slot; next_slot(slot);) offer_leaf(slot, star, radius);
    is_complete = nearest_distances[THREADS - 1] < TOO_FAR;
  }
  float farthest = 0.0;
  for (uint k = 0u; k < GROUP_SIZE; ++k) farthest = nearest_distances[k] < TOO_FAR ? nearest_distances[k] : farthest;
  float own = nearest_distances[lane];
  if (own == TOO_FAR) return StarNeighbour(0u, vec3(0), 0.0);
  return StarNeighbour(nearest_slots[lane], offset_of(nearest_slots[lane], star), neighbour_weight(sqrt(own), sqrt(farthest)));
}
