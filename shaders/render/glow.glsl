// A texel of the light pyramid. Old stars' light is smoothed widely, and young stars' light is kept sharp.
struct Glow {
  vec4 smooth_light;  // red, green, blue, and the number of particles
  vec4 sharp_light;
  vec4 depths;  // the green channel of both, times 1, d and d^2, where d = w - 1
};
