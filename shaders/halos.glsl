// The rigid halos, whose records follow the particles'. core/rigid_halo.h describes the table.
const int INTERVALS = 1024;
struct Halo {
  float scale;
  float mass;
  vec2 table[INTERVALS + 1];
};
layout(std430, binding = 3) restrict readonly buffer Halos { Halo halos[]; };
uniform uint halo_count;
uniform vec3 field;
uniform bool periodic;

// Acceleration and potential.
vec4 field_of_halo(uint halo, vec3 centre, vec3 position) {
  vec3 offset = centre - position;
  if (periodic) offset -= round(offset);
  float r = length(offset);
  float place = r / (r + halos[halo].scale) * float(INTERVALS);
  int index = clamp(int(place), 0, INTERVALS - 1);
  vec2 value = mix(halos[halo].table[index], halos[halo].table[index + 1], place - float(index));
  return vec4(r > 0.0 ? offset * (value.x / r) : vec3(0), value.y);
}
