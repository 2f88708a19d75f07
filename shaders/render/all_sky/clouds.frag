// A tile of fractal noise with a mean of 1/2: octaves of value noise, displaced by more of the same so that they
// form filaments.
#include "render/hash.glsl"

in vec2 uv;
layout(location = 0) out vec4 noise;

// Four channels from -1/2 to 1/2, which repeat after a unit of `point`.
vec4 octave(vec2 point, uint cells) {
  vec2 scaled = fract(point) * float(cells);
  vec2 blend = smoothstep(0.0, 1.0, fract(scaled));
  vec4 sum = vec4(-0.5);
  for (uint corner = 0u; corner < 4u; ++corner) {
    uvec2 side = uvec2(corner & 1u, corner >> 1);
    uvec2 cell = (uvec2(scaled) + side) % cells;
    vec2 weights = mix(1.0 - blend, blend, vec2(side));
    sum += weights.x * weights.y * hash4((cells * 1024u + cell.y) * 1024u + cell.x);
  }
  return sum;
}

void main() {
  vec2 point = uv + 0.035 * octave(uv, 9u).xy + 0.014 * octave(uv, 23u).xy + 0.005 * octave(uv, 57u).xy;
  noise = vec4(0.5);
  float amplitude = 0.3;
  for (uint cells = 13u; cells < 300u; cells = 2u * cells - 1u) {
    noise += amplitude * octave(point, cells);
    amplitude *= 0.72;
  }
}
