// The analytic potentials. scene/analytic_field.cpp has their equations and sources.
#include "physics/halo_layout.glsl.h"

layout(std430, binding = kFormulasBuffer) restrict readonly buffer Formulas { Formula formulas[]; };
layout(std430, binding = kBodySofteningsBuffer) restrict readonly buffer BodySoftenings { float body_softenings[]; };
uniform uint formula_count;

// ln(1 + x), and that less x / (1 + x). With u = x / (2 + x) they are 2 artanh u and 2 (u^2 / (1 + u) + artanh u - u),
// which keep their digits where log() does not.
vec2 logarithms(float x) {
  if (x > 1.0) return log(1.0 + x) - vec2(0, x / (1.0 + x));
  float u = x / (2.0 + x);
  float rest = 0.0;
  for (int n = 15; n >= 3; n -= 2) rest = (rest + 1.0 / float(n)) * u * u;
  return 2.0 * u * vec2(1.0 + rest, u / (1.0 + u) + rest);
}

// dPhi/dr over r, and Phi, for a unit strength.
vec2 spherical_law(Formula formula, float r2) {
  float a = formula.radius;
  float r = sqrt(r2);
  float x = r2 / (a * a);
  if (formula.kind == kPlummerKind) return inversesqrt(r2 + a * a) * vec2(1.0 / (r2 + a * a), -1);
  if (formula.kind == kHernquistKind) return vec2(1.0 / (r * (r + a)), -1) / (r + a);
  if (formula.kind == kNfwKind) return logarithms(r / a).yx * vec2(1.0 / r2, -1) / r;
  if (formula.kind == kLogarithmicKind) return vec2(1.0 / (r2 + a * a), 0.5 * logarithms(x).x);
  if (formula.kind == kPointKind || x > 20.0) return vec2(1.0 / r2, -1) / r;  // a float misses the mass beyond
  vec2 term = 1.0 / formula.orders;
  vec2 sums = term;
  for (float n = 1.0; term.y > 1e-8 * sums.y; ++n) {
    term *= x / (formula.orders + n);
    sums += term;
  }
  float factor = exp(formula.orders.y * log(x) - x);
  return vec2(factor * sums.x / r2, -formula.gammas.y - factor * (sums.x - sums.y)) / (a * formula.gammas.x);
}

// The gradient of Miyamoto and Nagai's softened distance, and that distance.
vec4 softened_distance(Formula formula, vec3 x) {
  float layer = sqrt(x.z * x.z + formula.height * formula.height);
  float span = length(vec3(x.xy, formula.radius + layer));
  return vec4(vec3(x.xy, x.z * (1.0 + formula.radius / layer)) / span, span);
}

vec4 field_of_formula(Formula formula, vec3 x, float core) {
  if (formula.kind == kDiscKind) {
    vec4 span = softened_distance(formula, x);
    float outer = max(span.w, core);
    float part = span.w / outer;
    return -vec4(span.xyz * part / outer, 1.5 - 0.5 * part * part) / outer;
  }
  if (formula.kind == kBarKind) {
    vec4 sum = softened_distance(formula, x - vec3(formula.tip, 0)) + softened_distance(formula, x + vec3(formula.tip, 0));
    float whole = 2.0 * length(formula.tip);
    float outer = max(sum.w, length(vec2(whole, 2.0 * core)));
    float gradient = 2.0 / ((outer - whole) * (outer + whole) * outer);
    return -vec4(gradient * sum.w * sum.xyz, logarithms(2.0 * whole / (outer - whole)).x / whole + 0.5 * gradient * (outer - sum.w) * (outer + sum.w));
  }
  vec3 squeezed = vec3(x.xy, x.z * formula.squeeze);
  float r2 = dot(x, squeezed);
  float outer2 = max(r2, core * core);
  if (outer2 == 0.0) return vec4(0, 0, 0, formula.kind == kPointKind ? 0.0 : spherical_law(formula, 1e-20 * formula.radius * formula.radius).y);
  vec2 law = spherical_law(formula, outer2);
  return vec4(-law.x * squeezed, law.y - (outer2 > r2 ? 0.5 * law.x * (outer2 - r2) : 0.0));
}

// Acceleration and potential for the body in that row.
vec4 analytic_field(vec3 position, uint row) {
  vec4 sum = vec4(0);
  for (uint k = 0u; k < formula_count; ++k)
    sum += formulas[k].strength * field_of_formula(formulas[k], position - formulas[k].centre.xyz, max(body_softenings[row], formulas[k].least_core));
  return sum;
}
