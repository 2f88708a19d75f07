// variants: NEWTONIAN=0,1 PERIODIC=0,1
// The accelerations of the active particles, from the moving tree (Barnes and Hut 1986). With f = s^-2n, n = (P + 1) / 2
// and s^2 = d.d + softening^2, a node of mass m and second moments Q, at the offset d, gives
//   a = m f [d - n (d tr Q + 2 Q d) / s^2 + 2 n (n + 1) (d.Q d) d / s^4].
// In a periodic box the far images are added, as those of a point mass. That is too coarse for a wide node, which instead
// acts as six point masses with the same second moments, at d +- sqrt(3) L_k for the columns of Q's Cholesky factor L.
//
// A whole group walks for one particle, so that a few active particles still give many threads work. In each round it
// takes eight nodes from its stack, and each thread tests one child.
#include "gravity/tree/gpu/tree_layout.glsl.h"
#define THREADS kWalkThreads
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "gravity/far_images.glsl"
#include "gravity/force_law.glsl"
#include "gravity/tree/moving_tree.glsl"

layout(binding = kNodesSampler) uniform samplerBuffer nodes;
uniform uint slice_begin;
uniform int root_level;
uniform float tolerance;
uniform int point_masses;  // 6. A uniform keeps that loop from being unrolled, which would take too many registers

const uint WIDTH = uint(kTreeWidth);
// A node is opened if its radius, as a fraction of its softened distance, is above the first of these. Down to the second
// it is opened if its force times the cube of that fraction exceeds `tolerance` times the target's last acceleration
// (Springel 2005). The second bounds the work for a target on which the forces cancel.
const float WIDEST_ANGLE = 0.55;
const float NARROWEST_ANGLE = 0.22;
// It is also opened if its particles' softenings change the squared distance by more than this fraction.
const float SOFTENING_TOLERANCE = 0.1;
const float WIDE_NODE = 0.04;  // of the box
const int INDEX_BITS = 28;  // an entry of the stack holds a node's level, and below it the node's index

// It stays sorted with the lowest level on top, so it holds at most one round's children of each level.
shared uint stack[GROUP_SIZE * uint(kTreeLevels)];
shared uint opening[2][2];  // a bit for each thread that opens its child, for even and odd rounds
shared vec3 sums[GROUP_SIZE];

vec4 node_texel(uint node, int which) { return texelFetch(nodes, int(node) * kTexelsPerNode + which); }

float force_factor(float softened) {
#if NEWTONIAN
  float inverse = inversesqrt(softened);
  return inverse * inverse * inverse;
#else
  return force_law(softened - softening2).x;
#endif
}

vec3 by_far_images(vec3 offset) {
#if PERIODIC
  return far_images(offset).xyz;
#else
  return vec3(0);
#endif
}

vec3 by_unit_mass(vec3 offset, float softened) {
  offset = nearest_image(offset);
  return force_factor(dot(offset, offset) + softened) * offset + by_far_images(offset);
}

// A target has its position, and in w its own part of the squared softening.
vec3 by_particle(vec4 target, uint row) {
  vec4 body = body_now(row);
  return body.w * by_unit_mass(body.xyz - target.xyz, target.w + half_softening2_of(row));
}

// Q may be singular, so each entry of the factor is held to what the diagonal allows.
vec3 by_six_masses(vec3 d, Symmetric q, float softened) {
  vec3 limit = sqrt(max(q.diagonal, 0.0));
  vec3 first = clamp(vec3(q.diagonal.x, q.rest.xz) / max(limit.x, 1e-12), -limit, limit);
  limit = sqrt(max(q.diagonal - first * first, 0.0));
  vec3 second = vec3(0, limit.y, clamp((q.rest.y - first.y * first.z) / max(limit.y, 1e-12), -limit.z, limit.z));
  vec3 third = vec3(0, 0, sqrt(max(limit.z * limit.z - second.z * second.z, 0.0)));
  vec3 sum = vec3(0);
  for (int k = 0; k < point_masses; ++k)
    sum += by_unit_mass(d + (k % 2 == 0 ? sqrt(3.0) : -sqrt(3.0)) * (k < 2 ? first : (k < 4 ? second : third)), softened);
  return sum / 6.0;
}

// Returns false if the node must be opened.
bool add_node(vec4 target, float allowed_error, uint node, bool holds_target, inout vec3 sum) {
  vec4 centre = node_texel(node, CENTRE);
  if (centre.w == 0.0) return true;
  vec4 velocity = node_texel(node, VELOCITY);
  vec4 bounds = node_texel(node, BOUNDS);
  float age = time_since(velocity.w);
  float radius = bounds.x + bounds.y * abs(age);
  vec3 d = nearest_image(centre.xyz + velocity.xyz * age - target.xyz);
  float softened = dot(d, d) + target.w + bounds.z;
  float angle2 = radius * radius / softened;
  float factor = centre.w * force_factor(softened);
  bool is_too_wide = angle2 > WIDEST_ANGLE * WIDEST_ANGLE ||
                     (angle2 > NARROWEST_ANGLE * NARROWEST_ANGLE && factor * radius * angle2 > allowed_error);
  // No comparison holds for a NaN, so a state that is no longer finite opens few nodes.
  if (holds_target || is_too_wide || bounds.w > SOFTENING_TOLERANCE * softened) return false;

  Symmetric q0, q1, q2;
  read_moments(node, q0, q1, q2);
  Symmetric q = plus(q0, age, plus(q1, age, q2));
  if (PERIODIC == 1 && radius > WIDE_NODE) {
    sum += centre.w * by_six_masses(d, q, target.w + bounds.z);
    return true;
  }
  float n = 0.5 * (power + 1.0);
  vec3 qd = (q.diagonal * d + q.rest * d.yzx + q.rest.zxy * d.zxy) / softened;
  float along = 1.0 + n * (2.0 * (n + 1.0) * dot(d, qd) - dot(q.diagonal, vec3(1))) / softened;
  sum += factor * (along * d - 2.0 * n * qd) + centre.w * by_far_images(d);
  return true;
}

void main() {
  uint tid = gl_LocalInvocationIndex;
  uint row = active_row(slice_begin + gl_WorkGroupID.x);
  if (row >= count) return;
  vec4 target = vec4(body_now(row).xyz, softening2 + half_softening2_of(row));
  uint place = place_of(row);
  float allowed_error = tolerance * length(gravity_of(row).xyz);
  if (tid == 0u) stack[0] = uint(root_level) << INDEX_BITS;
  if (tid < 2u) opening[0][tid] = 0u;
  SYNC_GROUP;

  vec3 sum = vec3(0);
  uint own_bit = 1u << tid % 32u;
  for (uint height = 1u, side = 0u; height > 0u; side ^= 1u) {
    uint taken = min(height, GROUP_SIZE / WIDTH);
    height -= taken;
    uint parent = stack[height + min(tid / WIDTH, taken - 1u)];
    int level = int(parent >> INDEX_BITS) - 1;
    uint child = (parent & ((1u << INDEX_BITS) - 1u)) * WIDTH + tid % WIDTH;
    bool opens = false;
    if (tid / WIDTH < taken && child < members_of_level(count, level)) {
      bool holds_target = child == place >> 3 * level;
      if (level > 0) {
        opens = !add_node(target, allowed_error, first_node_of(count, level) + child, holds_target, sum);
      } else if (!holds_target) {
        sum += by_particle(target, row_at(child));
      }
    }
    if (opens) atomicOr(opening[side][tid / 32u], own_bit);
    SYNC_GROUP;
    uvec2 opened = uvec2(opening[side][0], opening[side][1]);
    ivec2 earlier = bitCount(opened & (tid < 32u ? uvec2(own_bit - 1u, 0) : uvec2(~0u, own_bit - 1u)));
    if (opens) stack[height + uint(earlier.x + earlier.y)] = uint(level) << INDEX_BITS | child;
    if (tid < 2u) opening[side ^ 1u][tid] = 0u;
    height += uint(bitCount(opened.x) + bitCount(opened.y));
    SYNC_GROUP;
  }

  sums[tid] = sum;
  for (uint stride = GROUP_SIZE / 2u; stride > 0u; stride /= 2u) {
    SYNC_GROUP;
    if (tid < stride) sums[tid] += sums[tid + stride];
  }
  if (tid == 0u) set_force(row, vec4(sums[0], 0));
}
