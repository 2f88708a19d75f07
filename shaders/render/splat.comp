// Does the work of light.vert without the rasteriser, whose float32 blending is slow: adds each particle's
// light to its pixel's sums. The sums are stored as three consecutive RGBA images.
#ifdef GL_NV_shader_atomic_float
#extension GL_NV_shader_atomic_float : require
#else
#define atomicAdd(sum, term) (sum += (term))  // only for validators: Splat is not used without the extension
#endif
#include "compute/threads.glsl"
#include "render/render_layout.glsl.h"
#include "render/starlight.glsl"

layout(std430, binding = kBodiesBuffer) restrict readonly buffer Bodies { vec4 bodies[]; };
layout(std430, binding = kStylesBuffer) restrict readonly buffer Styles { Style styles[]; };
layout(std430, binding = kLuminousBuffer) restrict readonly buffer Indices { uint indices[]; };
layout(std430, binding = kQuantitiesBuffer) restrict readonly buffer Quantities { float quantities[]; };
layout(std430, binding = kPixelSumsBuffer) restrict buffer Sums { float sums[]; };
uniform uint count;
uniform bool by_velocity;
uniform int width;
uniform int height;

void main() {
  if (thread_index() >= count) return;
  uint i = indices[thread_index()];
  vec3 value = vec3(0);
  vec4 traits = unpackUnorm4x8(styles[i].traits);
  if (shaded || traits.w > 0.5)
    value = by_velocity ? vec3(quantities[4u * i], quantities[4u * i + 1u], quantities[4u * i + 2u]) : vec3(quantities[i], 0, 0);
  vec4 clip;
  Glow glow = emitted_light(i, bodies[i].xyz, unpackUnorm4x8(styles[i].tint).rgb, styles[i].light, traits, value, clip);
  vec2 point = uv_of(clip) * vec2(width, height);
  if (!(all(greaterThanEqual(point, vec2(0))) && all(lessThan(point, vec2(width, height))))) return;
  int first = 4 * (int(point.y) * width + int(point.x));
  int image = 4 * width * height;
  for (int k = 0; k < 4 && glow.smooth_light.a > 0.0; ++k) atomicAdd(sums[first + k], glow.smooth_light[k]);
  for (int k = 0; k < 4 && glow.sharp_light.a > 0.0; ++k) atomicAdd(sums[first + image + k], glow.sharp_light[k]);
  for (int k = 0; k < 3; ++k) atomicAdd(sums[first + 2 * image + k], glow.depths[k]);
}
