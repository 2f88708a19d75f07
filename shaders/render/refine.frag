// variants: FILTER=FOUR_TAPS,ROUND
#include "render/four_taps.glsl"
#include "render/refine.glsl"

in vec2 uv;
layout(location = 0) out vec4 refined[3];

// The footprint of four taps would be visible in the faintest light. The coarsest levels, which supply that
// light, therefore use the kernel 1 / (1 + r^2)^3, truncated at a circle.
vec4 upsample(sampler2D image, vec2 uv) {
#if FILTER == ROUND
  const int RADIUS = 3;
  ivec2 size = textureSize(image, 0);
  vec2 point = uv * vec2(size) - 0.5;
  vec4 sum = vec4(0);
  float total = 0.0;
  for (int k = 0; k < 4 * RADIUS * RADIUS; ++k) {
    ivec2 texel = ivec2(floor(point)) + ivec2(k % (2 * RADIUS), k / (2 * RADIUS)) + 1 - RADIUS;
    float r2 = dot(vec2(texel) - point, vec2(texel) - point);
    float weight = max(1.0 - r2 / float(RADIUS * RADIUS), 0.0) / pow(1.0 + 0.5 * r2, 3.0);
    sum += weight * texelFetch(image, clamp(texel, ivec2(0), size - 1), 0);
    total += weight;
  }
  return sum / total;
#else
  return mean_around(image, uv, 0.75);
#endif
}

void main() {
  Glow glow = refine(uv);
  refined = vec4[](glow.smooth_light, glow.sharp_light, glow.depths);
}
