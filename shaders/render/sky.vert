// Foreground stars and distant galaxies, generated from a hash of the vertex index. They scroll as the camera
// turns, and repeat after a full turn.
#include "render/crop.glsl"
#include "render/hash.glsl"

uniform vec2 turn;          // the azimuth and elevation, in degrees
uniform vec2 roll;          // the cosine and sine of the camera's roll
uniform float aspect;       // the picture's width over its height
uniform float pixel_scale;  // 1 in a picture 720 pixels high
flat out vec3 glow;
flat out vec3 shape;  // xy: the direction in which a galaxy is flattened; z: the sharpness of the core

void main() {
  vec4 random = hash4(uint(gl_VertexID));
  vec4 random2 = hash4(uint(gl_VertexID) + 0x10000000u);
  vec2 repeats = vec2(max(8.0 / aspect, 1.0), 8.0);
  vec2 point = fract(random.xy + (turn.x * round(repeats * roll) + turn.y * repeats * vec2(-roll.y, roll.x)) / 360.0);
  gl_Position = cropped(vec4(2.0 * point - 1.0, 0, 1));

  float flux = min(pow(random.z, -0.8), 250.0);  // counts rise towards the faint end
  float diameter = 2.6 + 1.9 * sqrt(flux - 1.0);
  glow = mix(vec3(0.68, 0.8, 1), vec3(1, 0.78, 0.55), random.w) * 0.11 * pow(flux, 0.85);
  shape = vec3(0, 0, 0.6 * (flux - 1.0));
  if (random2.x < 0.035) {
    diameter = 6.0 + 16.0 * pow(random2.y, 4.0);
    glow = mix(vec3(0.85, 0.88, 1), vec3(1, 0.8, 0.6), sqrt(random.w)) * (0.16 + 0.3 * random2.y);
    shape = vec3(2.8 * random2.z * vec2(cos(6.2831853 * random2.w), sin(6.2831853 * random2.w)), 6);
  }
  diameter *= pixel_scale;
  gl_PointSize = max(diameter, 2.0);
  glow *= diameter * diameter / (gl_PointSize * gl_PointSize);
}
