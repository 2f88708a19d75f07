// variants: DIM=2,3 STAGE=CLEAR,DEPOSIT,MIX,BLUR,GRADIENT,READ
// blur-classic, a particle-mesh method (Hockney and Eastwood 1981); gravity/classic/classic_plan.h has its kernel.
// With W a particle's cloud and n a cell:
//   CLEAR, DEPOSIT   mass_n = sum_j m_j W(x_j - n)
//   MIX              image = (1 - memory) mass + memory last_image
//   BLUR             image_n = sum_k taps_|k| image_(n+k), along one axis
//   GRADIENT         Phi = -depth image,   a_n = -[8 (Phi_(n+1) - Phi_(n-1)) - (Phi_(n+2) - Phi_(n-2))] / (12 cell)
//   READ             field(x) = sum_n field_n W(x - n)
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "gravity/classic/classic_layout.glsl.h"
#include "gravity/classic/cloud.glsl"

#if DIM == 2
#define IMAGE image2D
#define COUNTS uimage2D
#define TEXEL ivec2
#else
#define IMAGE image3D
#define COUNTS uimage3D
#define TEXEL ivec3
#endif

layout(binding = kDepositImage, r32ui) uniform restrict COUNTS deposit;
layout(binding = kInputImage, r32f) uniform restrict readonly IMAGE source;
layout(binding = kOutputImage, r32f) uniform restrict writeonly IMAGE target;
layout(binding = kGradientImage, rgba32f) uniform restrict IMAGE field;
layout(std430, binding = kTapsBuffer) restrict readonly buffer Taps { float taps[]; };

const float UNITS = 4.0e9;  // fixed point: the whole mass, which is 1, just fits a uint
uniform int side;
uniform bool periodic;
uniform float inverse_cell;
uniform float memory;
uniform bool has_previous_image;
uniform int axis;
uniform int radius;
uniform float depth;
uniform float self_potential;

// Wraps or clamps a cell, which may be at most three sides outside the image.
TEXEL wrap_or_clamp(ivec3 cell) { return TEXEL(periodic ? (cell + 3 * side) % side : clamp(cell, 0, side - 1)); }

bool find_cloud(vec3 position, out Cloud cloud) {
  vec3 coordinate = position * inverse_cell + 0.5 * float(side);
  cloud = cloud_at(coordinate, side);
  return periodic || (all(greaterThanEqual(coordinate, vec3(1))) && all(lessThan(coordinate, vec3(side - 1))));
}

float value_at(ivec3 cell) { return imageLoad(source, wrap_or_clamp(cell)).x; }

void main() {
  int i = int(thread_index());
#if STAGE == DEPOSIT || STAGE == READ
  if (i >= int(count)) return;
  vec4 body = body_at(uint(i));
  Cloud cloud;
  bool covered = find_cloud(body.xyz, cloud);
#else
  if (i >= side * side * (DIM == 3 ? side : 1)) return;
  ivec3 cell = ivec3(i % side, i / side % side, i / side / side);
#endif

#if STAGE == CLEAR
  imageStore(deposit, TEXEL(cell), uvec4(0));
#elif STAGE == DEPOSIT
  if (!covered) return;
  float dither = fract(float(i & 0xFFFF) * 0.618034);  // by the golden ratio, so light particles round without bias
  FOR_CLOUD(x, y, z) {
    uint share = uint(body.w * UNITS * CLOUD_WEIGHT(cloud, x, y, z) + dither);
    imageAtomicAdd(deposit, wrap_or_clamp(cloud.cell + ivec3(x, y, z) - 1), share);
  }
#elif STAGE == MIX
  float fresh = float(imageLoad(deposit, TEXEL(cell)).x) / UNITS;
  imageStore(target, TEXEL(cell), vec4(mix(fresh, has_previous_image ? value_at(cell) : 0.0, memory)));
#elif STAGE == BLUR
  ivec3 along = ivec3(equal(ivec3(axis), ivec3(0, 1, 2)));
  int last = periodic ? radius : min(radius, side - 1 - cell[axis]);
  float sum = 0.0;
  for (int k = periodic ? -radius : max(-radius, -cell[axis]); k <= last; ++k) {
    sum += taps[abs(k)] * value_at(cell + k * along);
  }
  imageStore(target, TEXEL(cell), vec4(sum));
#elif STAGE == GRADIENT
  vec4 value = vec4(0, 0, 0, -value_at(cell));
  for (int k = 0; k < DIM; ++k) {
    ivec3 along = ivec3(equal(ivec3(k), ivec3(0, 1, 2)));
    float near = value_at(cell + along) - value_at(cell - along);
    float far = value_at(cell + 2 * along) - value_at(cell - 2 * along);
    value[k] = (8.0 * near - far) * inverse_cell / 12.0;
  }
  imageStore(field, TEXEL(cell), depth * value);
#else
  vec4 sum = vec4(0, 0, 0, -body.w * self_potential);
  FOR_CLOUD(x, y, z) sum += CLOUD_WEIGHT(cloud, x, y, z) * imageLoad(field, wrap_or_clamp(cloud.cell + ivec3(x, y, z) - 1));
  set_force(uint(i), covered ? sum : vec4(0));
#endif
}
