// ForceLaw, of core/force_law.h, with Plummer (1911) softening. For s^2 = r^2 + softening^2 and power P, a unit mass
// at offset d gives   a = d s^-(P+1),   Phi = s^(1-P) / (1 - P), or ln s for P = 1.
uniform float softening2;
uniform float power;

// Returns s^-(P+1) and Phi.
vec2 force_law(float r2) {
  float softened = r2 + softening2;
  float force_factor = pow(softened, -0.5 * (power + 1.0));
  return vec2(force_factor, power == 1.0 ? 0.5 * log(softened) : softened * force_factor / (1.0 - power));
}
