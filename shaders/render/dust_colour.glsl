// The Beer-Lambert law, I = I_0 exp(-tau). Dust absorbs more blue than red.
vec3 transmitted(float optical_depth) { return exp(-optical_depth * vec3(0.8, 1.0, 1.2)); }

// The mean and standard deviation of depth along a line of sight, from sums of 1, d and d^2, where d = w - 1.
vec2 depth_range(vec3 moments) {
  vec2 means = moments.yz / max(moments.x, 1e-20);
  return vec2(means.x, sqrt(max(means.y - means.x * means.x, 1e-8)));
}

// Approximates the Gaussian CDF by 1/2 + s / (2 (1 + s^4)^(1/4)), at s standard deviations from the mean.
float fraction_in_front(vec2 range, float depth) {
  float sigmas = (depth - range.x) / range.y;
  float squared = sigmas * sigmas;
  return 0.5 + 0.5 * sigmas * inversesqrt(sqrt(1.0 + squared * squared));
}
