// Test particles in hosts, by the scheme of numerics/nystrom_formulas.glsl.h, with one orbit in each thread. A dispatch
// tries a bounded number of steps, and is repeated until every orbit has reached the end of the interval. Each orbit
// first tries the whole interval as one step, so nothing is kept from one interval to the next.
#include "compute/threads.glsl"
#include "stepping/rkn8_layout.glsl.h"

layout(binding = kStartPositionsSampler) uniform samplerBuffer start_positions;
layout(binding = kStartVelocitiesSampler) uniform samplerBuffer start_velocities;
layout(binding = kBodiesImage, rgba32f) uniform restrict imageBuffer positions;
layout(binding = kOrbitVelocitiesImage, rgba32f) uniform restrict imageBuffer velocities;
// The ticks that are left, as a high and a low part that floats hold exactly, and those of the next step.
layout(binding = kOrbitClocksImage, rgba32f) uniform restrict imageBuffer clocks;
layout(std430, binding = kOrbitCountsBuffer) restrict buffer Counts { OrbitCounts counts; };
uniform uint count;
uniform uint serial;
uniform bool is_first;
uniform bool adapts;
uniform int most_steps;
uniform float duration;
uniform float step_tolerance;
uniform float reach2;  // the squared distance of the farthest host's centre

vec4 body_at(uint row) { return texelFetch(start_positions, int(row)); }
#include "physics/hosts.glsl"

struct OrbitField {
  uint row;
};

vec3 acceleration_in(OrbitField field, vec3 position, float elapsed) {
  vec3 sum = vec3(0);
  // The stages leave no registers for a multipole, so the scene has none.
  for (uint host = 0u; host < host_count; ++host) {
    Formula formula = formulas[host];
    vec3 offset = position - centre_after(host, elapsed);
    sum += formula.kind == kUniformField ? formula.axis : analytic_potential(formula, offset, softening_in(host, field.row), elapsed).xyz;
  }
  return sum;
}

#include "numerics/nystrom_tableau.glsl.h"
#include "numerics/nystrom_formulas.glsl.h"

const float RESOLUTION = 6e-8;  // relative to a position
const int TICKS = 1 << 30;      // in the interval. Time is counted in them, so that no rounding adds up

void main() {
  int row = int(thread_index());
  if (row == 0) counts.serial = serial;
  if (row >= int(count)) return;
  vec4 clock = is_first ? vec4(TICKS >> 15, 0, TICKS, 0) : imageLoad(clocks, row);
  int left = (int(clock.x) << 15) + int(clock.y);
  if (left == 0) return;
  float tick = duration / float(TICKS), next = clock.z;
  OrbitField field = OrbitField(uint(row));
  OrbitPoint now;
  now.position = (is_first ? body_at(field.row) : imageLoad(positions, row)).xyz;
  now.velocity = (is_first ? texelFetch(start_velocities, row) : imageLoad(velocities, row)).xyz;
  now.acceleration = acceleration_in(field, now.position, tick * float(TICKS - left));
  int steps = 0;
  for (; steps < most_steps && left > 0; ++steps) {
    int ticks = min(left, int(min(next, float(TICKS))));
    NystromTrial trial = nystrom_step(field, now, tick * float(TICKS - left), tick * float(ticks), step_tolerance,
                                      RESOLUTION * RESOLUTION * (dot(now.position, now.position) + reach2));
    float error2 = is_finite(trial.error2) ? trial.error2 : 1e30;
    next = float(ticks) * nystrom_step_ratio(error2);
    if (error2 <= 1.0 || !adapts) {
      now = trial.end;
      left -= ticks;
    }
    if (left > 0 && next < 1.0) {
      now.velocity.x = uintBitsToFloat(0x7F800000u);  // which the check of the step then finds
      left = 0;
    }
  }
  imageStore(positions, row, vec4(now.position, body_at(field.row).w));
  imageStore(velocities, row, vec4(now.velocity, 0));
  imageStore(clocks, row, vec4(left >> 15, left & 0x7FFF, next, 0));
  if (left > 0) atomicOr(counts.unfinished, 1u);
  atomicAdd(counts.steps, uint(steps));
}
