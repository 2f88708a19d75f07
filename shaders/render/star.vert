// Single stars on top of the smooth light. Their number is fixed, so they do not brighten with N. Sizes and
// brightnesses only set the look, and come from a hash of the particle's index unless its mass gives them.
#include "render/attributes.glsl"
#include "render/crop.glsl"
#include "render/discs.glsl"
#include "render/dust_colour.glsl"
#include "render/hash.glsl"
#include "render/shade.glsl"

layout(binding = kDustSampler) uniform sampler2D dust[kMaxSlabs];
uniform int slabs;  // the number of slabs that have dust
uniform vec2 slab_depths[kMaxSlabs];
uniform float opacity;
uniform float pixel_scale;  // 1 in a picture 720 pixels high
uniform float prominence;   // 0 among thousands of stars, 1 among a few bodies
uniform float resolved;     // the fraction of the light that these stars carry
uniform float gain;
uniform bool natural;       // whether colours are natural, not false colour
flat out vec3 glow;
flat out float halo;  // 0 for a plain spot, and 1 for a sharp core in a wide glare

// Returns the optical depth in front of a point, the total optical depth of its slab, and the giant clouds'
// weight.
vec3 dust_at(vec4 clip) {
  vec3 depths = vec3(0);
  vec2 uv = uv_of(clip);
  // GLSL 3.30 can index a sampler array only with a constant.
  vec4 of_slabs[kMaxSlabs] = vec4[](textureLod(dust[0], uv, 0.0), textureLod(dust[1], uv, 0.0), textureLod(dust[2], uv, 0.0),
                                     textureLod(dust[3], uv, 0.0));
  for (int k = 0; k < slabs; ++k) {
    vec4 moments = of_slabs[k];
    depths.x += moments.x * fraction_in_front(depth_range(moments.xyz), clip.w - 1.0);
    if (clip.w > slab_depths[k].x && clip.w <= slab_depths[k].y) depths.yz = moments.xw;
  }
  return depths;
}

// As in an old cluster: the brightest are orange giants, some a little fainter are blue, and the rest near white.
vec3 cluster_star_colour(vec4 random) {
  if (random.x > 0.9 && random.x < 0.985 && random.y < 0.4) return vec3(0.42, 0.62, 1);
  return mix(vec3(0.92, 0.95, 1), vec3(1, 0.62, 0.3), smoothstep(0.85, 1.05, random.x + 0.1 * random.y - 0.05));
}

void main() {
  gl_Position = HIDDEN;
  gl_PointSize = 1.0;
  if (is_left_out()) return;
  vec4 random = hash4(uint(gl_VertexID));
  gl_Position = project(body.xyz);
  vec3 colour = sqrt(tint.rgb);
  float rare = pow(random.x, mix(24.0, 4.0, pow(traits.y, 8.0)));  // most are faint, and a few bright
  float size = 0.35 * rare;
  float brightness = mix(0.012, 0.04, traits.y) + mix(0.04, 0.3, traits.y) * rare;

  bool is_newborn = slabs > 0 && traits.w > 0.5;  // a knot of new stars, or their nebula
  if (is_newborn) gl_Position = project(young_star_position(body.xyz, grain_at(body.xyz, quantity, traits), random.w));
  vec3 gas = dust_at(gl_Position);
  if (is_newborn) {
    rare = min(pow(random.x, 10.0) * 0.6 * birth_rate(gas.y, gas.z), 1.0);
    size = 0.55 * rare;
    brightness = 0.03 + 0.62 * rare;
    if (traits.x == 0.0 && gas.z > 1.0 && random.y < 0.35) {
      colour = vec3(1, 0.42, 0.62);
      size = 1.3 * rare;
    }
  }
  float nebula = traits.w < 0.5 ? 4.0 * traits.w : 0.0;
  size = max(size, nebula * mix(0.3, 1.3, random.y * random.y));
  brightness = max(brightness, nebula * mix(0.2, 0.6, random.y));
  if (is_true_star()) {
    size = 0.2 + 4.0 * traits.z * traits.z;
    brightness = 0.3 + 2.0 * traits.z;
  } else if (resolved > 0.0) {
    rare = pow(random.x, 60.0);
    size = mix(size, 0.8 * rare, resolved);
    brightness = mix(brightness, 0.07 + 0.85 * pow(random.x, 5.0) + 0.9 * rare, resolved);
    if (traits.x == 0.0 && natural && prominence < 0.9) colour = mix(colour, cluster_star_colour(random), min(1.25 * resolved, 1.0));
  }
  // Clusters and painted stars always show, and black holes stand out.
  float emphasis = tint.a > 0.9 ? 1.2 : tint.a * (traits.x > 0.0 ? 0.3 + random.x : 0.1 + 0.7 * random.x * random.x);
  size = max(max(size, emphasis), prominence);
  brightness = max(brightness, 0.7 * max(emphasis, prominence));

  halo = smoothstep(0.6, 1.0, prominence);
  float diameter = (2.6 + 2.8 * size + 52.0 * halo) * pixel_scale;
  gl_PointSize = max(diameter, 2.0);
  if (shaded) colour = mix(ramp_at(shade_of(quantity)), colour, traits.x);
  glow = colour * (gain * brightness * diameter * diameter / (gl_PointSize * gl_PointSize));
  glow *= transmitted(0.6 * opacity * gas.x);
  gl_Position = cropped(gl_Position);
}
