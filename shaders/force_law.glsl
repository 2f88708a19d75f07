uniform float softening2;
uniform float power;

// The pull over the offset, and the potential, of a unit mass at squared distance r2.
vec2 force_law(float r2) {
  float softened = r2 + softening2;
  float pull = pow(softened, -0.5 * (power + 1.0));
  return vec2(pull, power == 1.0 ? 0.5 * log(softened) : softened * pull / (1.0 - power));
}
