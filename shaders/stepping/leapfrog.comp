// variants: STAGE=BEGIN,OPEN,WAKE,PUSH,DRIFT,CUSPS,CLOSE MODULE=0,1
// The kick-drift-kick leapfrog on block steps (Quinn et al. 1997; Springel 2005). For a particle with step h:
//   v += a h / 2,   x += v h,   v += a(x) h / 2.
//   BEGIN   starts every path from the store's arrays
//   OPEN    chooses the active particles' levels, and gives them the opening kick
//   WAKE    moves the particles that a module has woken to deeper levels, and takes back part of their kicks
//   PUSH    puts both kinds on the stack, once advance_clock.comp has made room
//   DRIFT   writes every particle's present position, in a whole substep
//   CUSPS   finds the hosts' density cusps, if they move
//   CLOSE   moves the active particles to the ends of their paths, and gives them the closing kick
// A position is the sum of two floats, so that small drifts do not round away. MODULE adds a module's forces.
#include "compute/threads.glsl"
#include "compute/periodic.glsl"
#include "numerics/step_formulas.glsl.h"
#include "physics/wake.glsl"
#include "stepping/schedule.glsl"

layout(binding = kStartsImage, rgba32f) uniform restrict imageBuffer starts;
layout(binding = kDriftsImage, rgba32f) uniform restrict imageBuffer drifts;
layout(binding = kGravityImage, rgba32f) uniform restrict imageBuffer gravity;
// What rounding has taken from the start, and in w the next step along an orbit, or 0 before the first.
layout(binding = kRemaindersImage, rgba32f) uniform restrict imageBuffer remainders;
layout(binding = kModuleForcesSampler) uniform samplerBuffer module_forces;
layout(binding = kRowSofteningsSampler) uniform usamplerBuffer row_softenings;
// Two texels each: the centre and the least core radius, and then the velocity and the free host that it is on, or -1.
layout(binding = kCuspsSampler) uniform samplerBuffer cusps;

uniform uint count;  // of the particles, without the free hosts
uniform bool periodic;
uniform bool has_remainders;
uniform bool has_row_softenings;
uniform float softening;
uniform float accuracy;
uniform float orbit_angle;  // 0 if no particle may follow its orbit
uniform int cusp_count;
uniform int deepest;
uniform float drag;

vec4 module_force_on(int row) { return MODULE == 1 ? texelFetch(module_forces, row) : vec4(0, 0, 0, 1e30); }

float softening_of(int row) {
  return has_row_softenings && row < int(count) ? uintBitsToFloat(texelFetch(row_softenings, row).x) : softening;
}

bool follows_orbit(int row, float mass) {
  return orbit_angle > 0.0 && (mass == 0.0 || softening_of(row) == 0.0);
}

// A kick that starts at the time `from`, and lasts for `span`. Gauss's rule gives the mean weight of gravity.
vec3 kicked(vec3 velocity, vec3 by_gravity, int row, float from, float span) {
  float middle = from + 0.5 * span;
  float side = 0.38729833 * span;
  float central = weight_at(middle);
  float weight = central + (weight_at(middle - side) + weight_at(middle + side) - 2.0 * central) * (5.0 / 18.0);
  vec3 acceleration = weight * by_gravity + module_force_on(row).xyz;
  return velocity + kick_duration(drag, span * clock.duration) * (acceleration - drag * velocity);
}

// Moves a start and its remainder along the path to the present time, with Knuth's two-sum.
void move(inout vec4 start, inout vec4 remainder, vec4 drift) {
  precise vec3 term = drift.xyz * time_since(drift.w) + remainder.xyz;
  precise vec3 sum = start.xyz + term;
  precise vec3 from_term = sum - start.xyz;
  precise vec3 lost = (start.xyz - (sum - from_term)) + (term - from_term);
  start.xyz = periodic ? within_box(sum) : sum;
  remainder.xyz = lost;
}

#if STAGE == BEGIN

layout(binding = kGivenPositionsSampler) uniform samplerBuffer given_positions;
layout(binding = kGivenVelocitiesSampler) uniform samplerBuffer given_velocities;
layout(binding = kGivenRemaindersSampler) uniform samplerBuffer given_remainders;
layout(binding = kForcesImage, rgba32f) uniform restrict readonly imageBuffer forces;
layout(binding = kStackImage, r32ui) uniform restrict writeonly uimageBuffer stack;

void main() {
  if (thread_index() >= clock.rows) return;
  int row = int(thread_index());
  imageStore(starts, row, texelFetch(given_positions, row));
  imageStore(drifts, row, vec4(texelFetch(given_velocities, row).xyz, 0));
  imageStore(gravity, row, vec4(imageLoad(forces, row).xyz, 0));
  imageStore(remainders, row, has_remainders ? texelFetch(given_remainders, row) : vec4(0));
  imageStore(stack, row, uvec4(row));
#if MODULE
  wake_words[row] = kNoRow;
#endif
}

#elif STAGE == DRIFT

layout(binding = kBodiesImage, rgba32f) uniform restrict writeonly imageBuffer positions;

void main() {
  if (thread_index() >= clock.rows) return;
  int row = int(thread_index());
  vec4 start = imageLoad(starts, row);
  vec4 remainder = imageLoad(remainders, row);
  move(start, remainder, imageLoad(drifts, row));
  imageStore(positions, row, start);
}

#elif STAGE == CUSPS

layout(binding = kBodiesImage, rgba32f) uniform restrict writeonly imageBuffer present_cusps;
uniform float start_time;  // of the interval. The given centres are those at time 0

void main() {
  int k = int(thread_index());
  if (k >= cusp_count) return;
  vec4 centre = texelFetch(cusps, 2 * k);
  vec4 velocity = texelFetch(cusps, 2 * k + 1);
  float elapsed = start_time + clock.duration * clock.now;
  if (velocity.w >= 0.0) {
    int row = int(count) + int(velocity.w);
    centre.xyz = imageLoad(starts, row).xyz;
    velocity = imageLoad(drifts, row);
    elapsed = time_since(velocity.w);
  }
  imageStore(present_cusps, 2 * k, centre + vec4(velocity.xyz * elapsed, 0));
  imageStore(present_cusps, 2 * k + 1, velocity);
}

#elif STAGE == CLOSE

layout(binding = kForcesImage, rgba32f) uniform restrict readonly imageBuffer forces;

void main() {
  if (active_row(thread_index()) == kNoRow) return;
  int row = int(active_row(thread_index()));
  vec4 start = imageLoad(starts, row);
  vec4 remainder = imageLoad(remainders, row);
  vec4 drift = imageLoad(drifts, row);
  vec3 found = imageLoad(forces, row).xyz;
  move(start, remainder, drift);
  if (follows_orbit(row, start.w)) {
    vec3 before = imageLoad(gravity, row).xyz;
    remainder.w = next_orbit_step(orbit_angle, abs(time_since(drift.w)), start.xyz, drift.xyz, before, found);
    for (int k = 0; k < cusp_count; ++k) {
      vec4 cusp = texelFetch(cusps, 2 * k);
      vec3 velocity = drift.xyz - texelFetch(cusps, 2 * k + 1).xyz;
      float limit = step_near_cusp(distance(start.xyz, cusp.xyz), max(softening_of(row), cusp.w), velocity);
      if (limit < remainder.w) remainder.w = limit;
    }
  }
  float half_step = 0.5 * (clock.now - drift.w);
  vec3 velocity = kicked(drift.xyz, found, row, clock.now - half_step, half_step);
#if MODULE
  if (diverged != 0u) velocity = vec3(uintBitsToFloat(0x7F800000u));
#endif
  imageStore(starts, row, start);
  imageStore(remainders, row, remainder);
  imageStore(gravity, row, vec4(found, clock.now));
  // The last drifts become the store's velocities, whose w is 0.
  imageStore(drifts, row, vec4(velocity, clock.now < 1.0 ? clock.now : 0.0));
}

#else

layout(binding = kTicketsInLevelImage, r32ui) uniform restrict uimageBuffer tickets;
layout(binding = kStackPlacesImage, r32ui) uniform restrict uimageBuffer stack_places;
layout(binding = kKicksImage, rg32ui) uniform restrict uimageBuffer kicks;
layout(binding = kStackImage, r32ui) uniform restrict writeonly uimageBuffer stack;

#if STAGE == PUSH

void main() {
  int k = int(thread_index());
  uint row = thread_index() < clock.opened.w ? imageLoad(kicks, k).x : kNoRow;
  if (row == kNoRow || schedule.status.overflowed != 0u) return;
  uint ticket = imageLoad(tickets, k).x;
  uint place = schedule.first[ticket >> RANK_BITS] + (ticket & ((1u << RANK_BITS) - 1u));
  imageStore(stack, int(place), uvec4(row));
#if MODULE
  imageStore(stack_places, int(row), uvec4(place));
#endif
}

#else

// The shallowest level whose step is within `wanted`. Halving a float lowers its bit pattern by 2^23.
int level_for(float wanted) {
  int lowered = floatBitsToInt(abs(clock.duration)) - floatBitsToInt(abs(wanted));
  return clamp((lowered + (1 << 23) - 1) >> 23, 0, deepest);
}

float end_of_level(int level) { return fraction_of(next_end(schedule.status.tick, level)); }

// Each of the two returns the row's level, or -1 if it keeps its place, and sets the span of its kick.

int open_step(int row, out float span) {
  vec3 velocity = imageLoad(drifts, row).xyz;
  vec3 found = imageLoad(gravity, row).xyz;
  float acceleration2 = clock.weight * clock.weight * dot(found, found);
  float limit = min(module_force_on(row).w, abs(clock.duration));
  float wanted = step_for_acceleration(accuracy, softening_of(row), acceleration2, limit);
  if (follows_orbit(row, imageLoad(starts, row).w) && is_finite(acceleration2)) {
    wanted = imageLoad(remainders, row).w;
    if (wanted == 0.0) wanted = first_orbit_step(orbit_angle, velocity, found);
  }
  int level = max(level_for(wanted), schedule.shallowest);
  float end = end_of_level(level);
  span = 0.5 * (end - clock.now);
  imageStore(drifts, row, vec4(kicked(velocity, found, row, clock.now, span), clock.now));
  imageStore(gravity, row, vec4(found, end));
  return level;
}

// Only the active levels are on top of the stack, so a woken row joins one of those, and leaves a gap below.
int wake_step(int row, out float span) {
  int level = level_for(uintBitsToFloat(wake_words[row]));
  wake_words[row] = kNoRow;
  vec4 opening = imageLoad(gravity, row);
  span = 0.0;
  if (end_of_level(level) >= opening.w) return -1;
  level = max(level, schedule.shallowest);
  float end = end_of_level(level);
  span = 0.5 * (end - opening.w);
  vec4 drift = imageLoad(drifts, row);
  imageStore(drifts, row, vec4(kicked(drift.xyz, opening.xyz, row, 0.5 * (drift.w + opening.w), span), drift.w));
  imageStore(gravity, row, vec4(opening.xyz, end));
  imageStore(stack, int(imageLoad(stack_places, row).x), uvec4(kNoRow));
  return level;
}

shared uint joining[kLevelCount];

void main() {
  uint tid = gl_LocalInvocationIndex;
  uint k = thread_index();
  if (tid < uint(kLevelCount)) joining[tid] = 0u;
  SYNC_GROUP;
  float span = 0.0;
  int level = -1;
#if STAGE == OPEN
  bool is_listed = k < clock.due.w;
  uint row = active_row(k);
  if (row != kNoRow) level = open_step(int(row), span);
#else
  bool is_listed = k < woken.w;
  uint row = is_listed ? wake_words[clock.rows + k] : kNoRow;
  if (is_listed) level = wake_step(int(row), span);
  k += clock.due.w;
#endif
  uint rank = level >= 0 ? atomicAdd(joining[level], 1u) : 0u;
  SYNC_GROUP;
  if (tid < uint(kLevelCount) && joining[tid] > 0u) {
    if (STAGE == OPEN) atomicAdd(schedule.status.steps, joining[tid]);
    joining[tid] = atomicAdd(schedule.joining[tid], joining[tid]);
  }
  SYNC_GROUP;
  if (is_listed) imageStore(kicks, int(k), uvec4(level >= 0 ? row : kNoRow, floatBitsToUint(span * clock.duration), 0, 0));
  if (level >= 0) imageStore(tickets, int(k), uvec4(uint(level) << RANK_BITS | (joining[level] + rank)));
}

#endif
#endif
