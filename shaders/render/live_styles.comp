// variants: STAGE=SUM,STYLE
// Styles the gas and the born stars of a portrait, as render/appearance.cpp does on the host. SUM adds up their
// luminosities and their weights as single stars. STYLE also scales the other rows' light, to keep the total.
#include "compute/partial_sums.glsl"
#include "numerics/random.glsl.h"
#include "particles/portrait.glsl.h"
#include "render/light/populations.glsl.h"
#include "render/render_layout.glsl.h"

layout(binding = kPortraitImage, rgba32f) uniform restrict readonly imageBuffer portrait;
layout(binding = kHostStylesImage, r32ui) uniform restrict readonly uimageBuffer host_styles;
layout(binding = kLiveStylesImage, r32ui) uniform restrict writeonly uimageBuffer styles;
layout(binding = kLiveShadesImage, r32ui) uniform restrict writeonly uimageBuffer shades;
uniform uint count;
// The members of LiveRules. A kind has `counts`, `is_shown` and `single_weight`.
uniform vec3 gas_kind;
uniform vec3 star_kind;
uniform float gas_light_per_mass;
uniform float star_sharpness;
uniform float host_scale;
uniform float massive_share;
uniform float fixed_light;
uniform float fixed_weight;
uniform float singles;
uniform float dotted_share;
uniform bool shows_nebulae;

uniform bool gas_is_dusty;
uniform float youth;
uniform float resolved;
uniform bool tints_stars;  // otherwise they keep their galaxy's colour
uniform vec3 dot_colour;   // of stars, in a picture of points
uniform int shaded_kind;   // gas by its temperature, or born stars by their age
uniform vec2 shade_map;    // slope and offset, from the logarithm of that value to the colour scale

float age_of(vec4 record) { return shifted_age(shown_age(record.y), youth); }
bool is_gas(vec4 record) { return int(record.w) == kGasParticle; }

float single_weight_of(vec4 record) {
  if (!is_gas(record)) return cluster_weight(age_of(record), star_kind.z);
  return gas_is_dusty && record.y == 0.0 ? 0.0 : gas_kind.z;
}

#if STAGE == SUM

void main() {
  Sum sum = ZERO_SUM;
  for (uint i = thread_index(); i < count; i += part_count * GROUP_SIZE) {
    vec4 record = imageLoad(portrait, int(i));
    if (int(record.w) == kOtherParticle) continue;
    float light_per_mass = gas_is_dusty ? 0.0 : gas_light_per_mass;
    if (!is_gas(record)) light_per_mass = population_aged(max(age_of(record), kSettledAge)).light_per_mass;
    sum = plus(sum, (is_gas(record) ? gas_kind.x : star_kind.x) * vec4(record.x * light_per_mass, single_weight_of(record), 0, 0));
  }
  store_part(0u, sum);
}

#else

Style live_style(uint i, vec4 record, Style style, float scale, float total_weight) {
  vec4 tint = unpackUnorm4x8(style.tint), traits = unpackUnorm4x8(style.traits);
  float nebula = 0.0;
  if (is_gas(record)) {
    style.light = scale * record.x * (gas_is_dusty ? youth * kLightPerFormationRate * record.y : gas_light_per_mass);
  } else {
    float age = age_of(record);
    nebula = shows_nebulae ? nebula_of_age(age) : 0.0;
    vec3 colour = dotted_share > 0.0 ? dot_colour : with_nebula(colour_of_age(age, resolved), nebula);
    if (tints_stars) tint.rgb = mix(colour, tint.rgb, traits.x);
    if (record.x > 0.0) style.light = cluster_light(scale * record.x * population_aged(age).light_per_mass);
    traits.y = max(star_sharpness, sharpness_of_age(age));
    traits.w = nebula / 4.0;
  }
  float draw = first_uniform(uvec2(0), uvec2(i, 0));
  bool is_single = tint.a > 0.0 || nebula > 0.0 || draw < dotted_share || draw * total_weight < singles * single_weight_of(record);
  bool is_shown = (is_gas(record) ? gas_kind.y : star_kind.y) > 0.0;
  if (!is_single || !is_shown) tint.a = float(kLeftOut) / 255.0;
  return Style(packUnorm4x8(tint), is_shown ? style.light : 0.0, packUnorm4x8(traits));
}

void main() {
  vec2 totals = rounded(sum_of_parts(0u)).xy + vec2(fixed_light, fixed_weight);
  float scale = totals.x > 0.0 ? massive_share / totals.x : 0.0;
  for (uint i = thread_index(); i < count; i += part_count * GROUP_SIZE) {
    vec4 record = imageLoad(portrait, int(i));
    int word = 3 * int(i);
    Style style = Style(imageLoad(host_styles, word).x, uintBitsToFloat(imageLoad(host_styles, word + 1).x), imageLoad(host_styles, word + 2).x);
    if (int(record.w) != kOtherParticle) {
      style = live_style(i, record, style, scale, totals.y);
      float value = is_gas(record) ? record.z : shown_age(record.y);
      float shade = value > 0.0 ? clamp(shade_map.x * log(value) + shade_map.y, 0.0, 1.0) : 0.0;
      if (int(record.w) == shaded_kind) imageStore(shades, int(i), uvec4(floatBitsToUint(shade)));
    } else if (record.x > 0.0 && host_scale > 0.0 && unpackUnorm4x8(style.traits).w < 0.5) {
      style.light *= scale / host_scale;
    }
    imageStore(styles, word, uvec4(style.tint));
    imageStore(styles, word + 1, uvec4(floatBitsToUint(style.light)));
    imageStore(styles, word + 2, uvec4(style.traits));
  }
}

#endif
