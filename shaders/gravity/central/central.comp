// variants: STAGE=SUM,ACCELERATE INTERLEAVED=0,1
// One galaxy as one mass at its centre of mass. SUM finds M = sum_j m_j and M X = sum_j m_j x_j, and ACCELERATE adds
//   a_i = M d (d.d + softening^2)^-(P+1)/2,   d = X - x_i,
// with particle i taken out of its own galaxy's M and X. With several softenings, the centre's squared softening is
// the mean over that mass.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "compute/partial_sums.glsl"
#include "gravity/force_law.glsl"

uniform uint galaxy_begin;
uniform uint galaxy_end;
uniform uint galaxy_number;
uniform bool is_first;
uniform bool periodic;
uniform bool mixed;
layout(binding = kFirstOwnImage, r32ui) uniform restrict readonly uimageBuffer half_softening2;
layout(binding = kSecondOwnImage, r32ui) uniform restrict readonly uimageBuffer galaxy_of;

// With INTERLEAVED, other galaxies' rows may lie between galaxy_begin and galaxy_end.
bool is_in_galaxy(uint i) {
  return i >= galaxy_begin && i < galaxy_end && (INTERLEAVED == 0 || imageLoad(galaxy_of, int(i)).x == galaxy_number);
}

float half_softening2_of(uint i) { return mixed ? uintBitsToFloat(imageLoad(half_softening2, int(i)).x) : 0.0; }

vec4 weighted_softening2_of(uint i) {
  precise float weighted_softening2 = body_at(i).w * half_softening2_of(i);
  return vec4(weighted_softening2);
}

vec4 moment_of(vec4 body) {
  precise vec4 moment = vec4(body.xyz, 1) * body.w;  // must round the same when added and when subtracted
  return moment;
}

void main() {
  uint stride = part_count * GROUP_SIZE;
#if STAGE == SUM
  Sum sum = ZERO_SUM;
  for (uint i = galaxy_begin + thread_index(); i < galaxy_end; i += stride)
    if (is_in_galaxy(i)) sum = plus(sum, moment_of(body_at(i)));
  store_part(0u, sum);
  sum = ZERO_SUM;
  for (uint i = galaxy_begin + thread_index(); mixed && i < galaxy_end; i += stride)
    if (is_in_galaxy(i)) sum = plus(sum, weighted_softening2_of(i));
  store_part(1u, sum);
#else
  Sum whole = sum_of_parts(0u);
  Sum total_softening2 = sum_of_parts(1u);
  for (uint i = thread_index(); i < count; i += stride) {
    vec4 body = body_at(i);
    bool is_member = is_in_galaxy(i);
    vec4 source = rounded(is_member ? plus(whole, -moment_of(body)) : whole);
    vec4 force = is_first ? vec4(0) : force_at(i);
    if (source.w > 1e-12 * whole.high.w) {  // a smaller mass is only the rounding error of a 14-digit sum
      vec3 offset = source.xyz / source.w - body.xyz;
      if (periodic) offset -= round(offset);
      float weighted_softening2 = rounded(is_member ? plus(total_softening2, -weighted_softening2_of(i)) : total_softening2).x;
      vec2 law = force_law(dot(offset, offset) + half_softening2_of(i) + max(weighted_softening2, 0.0) / source.w);
      force += source.w * vec4(offset * law.x, law.y);
    }
    set_force(i, force);
  }
#endif
}
