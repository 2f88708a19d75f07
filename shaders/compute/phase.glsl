const float TWO_PI = 6.28318530718;

// The cosine and sine of an angle. GLSL sets no bound on the errors of its own, which may reach 5e-4. This sums their
// Taylor series for the angle from the nearest multiple of pi, where the first term left out is under 6e-8.
vec2 phase_of_turns(float turns) {
  float half_turns = 2.0 * turns;
  float nearest = round(half_turns);
  float angle = 0.5 * TWO_PI * (half_turns - nearest);
  float square = angle * angle;
  vec2 series = vec2(1.0 - square / 132.0, 1);
  for (int n = 10; n > 0; n -= 2) series = 1.0 - series * square * (1.0 / vec2(n * (n - 1), n * (n + 1)));
  return series * vec2(1, angle) * (1.0 - 4.0 * fract(0.5 * nearest));
}
