// The analytic potentials, for GLSL, for C++ doubles and for SIMD lanes. C++ includes this file once for each
// type of number, inside a namespace that defines Real, Real2, Real3, Real4, Condition and their functions.
// So it has no include guard, and a formula chooses with pick() and never branches on a Real. The members of
// a Formula are the same in all lanes.
//
// Each function takes the offset x from the centre, along the host's own axes, and returns the acceleration
// in xyz and the potential in w, for unit strength. The mass within `core` of the centre acts as a uniform
// sphere: there the potential is linear in r^2, so the force is continuous. The spherical models are from
// Binney and Tremaine (2008), with r^2 = x^2 + (y / b)^2 + (z / c)^2 for the axis ratios b and c.

/// The gradient of r^2 / 2.
inline Real3 squeezed(const Formula& f, Real3 x) { return Real3(x.x, x.y * f.squeeze_y, x.z * f.squeeze); }

/// The r^2 at which to evaluate a spherical model. It is never within the core, and never zero.
inline Real cored_radius2(const Formula& f, Real3 x, Real core) {
  const Real r2 = max(dot(x, squeezed(f, x)), core * core);
  return pick(r2 == 0.0, (kNegligibleRatio * f.radius) * (kNegligibleRatio * f.radius), r2);
}

/// The field of a spherical model, given its (dPhi/dr) / r and Phi at cored_radius2().
inline Real4 spheroid(const Formula& f, Real3 x, Real core, Real2 law) {
  const Real r2 = dot(x, squeezed(f, x));
  const Condition is_on_cusp = max(r2, core * core) == 0.0;
  const Real potential = pick(r2 < core * core, law.y - 0.5 * law.x * (core * core - r2), law.y);
  return Real4(squeezed(f, x) * pick(is_on_cusp, 0.0, -law.x),
               pick(is_on_cusp && !is_finite(potential), 0.0, potential));
}

/// (dPhi/dr) / r and Phi for Phi = -1 / r.
inline Real2 inverse_square_law(Real r2) {
  const Real inverse = inverse_root(r2);
  return Real2(inverse * inverse * inverse, -inverse);
}

/// Phi = -1 / r. A body exactly on an unsoftened point mass gets zero acceleration and potential.
inline Real4 point(const Formula& f, Real3 x, Real core) {
  const Real4 field = spheroid(f, x, core, inverse_square_law(cored_radius2(f, x, core)));
  return Real4(Real3(field), pick(dot(x, x) == 0.0 && core == 0.0, 0.0, field.w));
}

/// Phi = -1 / sqrt(r^2 + a^2).
inline Real4 plummer(const Formula& f, Real3 x, Real core) {
  return spheroid(f, x, core, inverse_square_law(cored_radius2(f, x, core) + f.radius * f.radius));
}

/// Phi = -1 / (r + a).
inline Real4 hernquist(const Formula& f, Real3 x, Real core) {
  const Real r = sqrt(cored_radius2(f, x, core));
  const Real depth = 1.0 / (r + f.radius);
  return spheroid(f, x, core, Real2(depth * depth / r, -depth));
}

/// Phi = -ln(1 + r / a) / r.
inline Real4 nfw(const Formula& f, Real3 x, Real core) {
  const Real r2 = cored_radius2(f, x, core);
  const Real inverse = inverse_root(r2);
  const Real2 logs = logarithms(r2 * inverse * (1.0 / f.radius));
  return spheroid(f, x, core, Real2(logs.y * inverse * inverse * inverse, -logs.x * inverse));
}

/// Phi = ln(1 + r^2 / a^2) / 2, which is zero at the centre in any unit of length.
inline Real4 logarithmic(const Formula& f, Real3 x, Real core) {
  const Real r2 = cored_radius2(f, x, core);
  const Real a2 = f.radius * f.radius;
  return spheroid(f, x, core, Real2(1.0 / (r2 + a2), 0.5 * logarithms(r2 / a2).x));
}

/// rho ~ r^-slope exp(-s), where s = r^2 / a^2. With p = (3 - slope) / 2, q = p - 1/2, and g_p = gamma(p, s)
/// / s^p for the lower incomplete gamma function,
///   M(<r) = s^p g_p / Gamma(p),   Phi = -(Gamma(q) + s^q (g_p - g_q)) / (a Gamma(p)).
/// The table gives g_p and g_p - g_q, times (s + c)^q / Gamma(p), as polynomials in u = s / (s + c). They
/// need no look-up by radius, which is slow in SIMD lanes.
inline Real4 power_law(const Formula& f, Real3 x, Real core) {
  const Real r2 = cored_radius2(f, x, core);
  const Real2 outer = inverse_square_law(r2);
  const Condition is_inside = r2 < kPowerLawReach * f.radius * f.radius;
  if (!in_any_lane(is_inside)) return spheroid(f, x, core, outer);
  const Real u = r2 / (r2 + kPowerLawShift * f.radius * f.radius);
  const Real z = u * (2.0 * (kPowerLawReach + kPowerLawShift) / kPowerLawReach) - 1.0;
  Real2 odd = Real2(0.0, 0.0), even = Real2(0.0, 0.0);  // two sums, so that neither waits for the other
  for (int n = 0; n < kPowerLawTerms; n += 2) {
    odd = odd * (z * z) + table_entry(f.table, n);
    even = even * (z * z) + table_entry(f.table, n + 1);
  }
  const Real2 g = (odd * z + even) * (pow(u, f.exponent) * (1.0 / f.radius));
  return spheroid(f, x, core,
                  Real2(pick(is_inside, g.x * outer.y * outer.y, outer.x),
                        pick(is_inside, -f.central_depth / f.radius - g.y, outer.y)));
}

/// Miyamoto and Nagai's softened distance is D, where D^2 = R^2 + (a + sqrt(z^2 + b^2))^2. Returns the
/// gradient of D^2 / 2, and D^2.
inline Real4 softened_distance2(const Formula& f, Real3 x) {
  const Real layer2 = x.z * x.z + f.height * f.height;
  const Real per_layer = inverse_root(layer2);
  const Real depth = f.radius + layer2 * per_layer;
  return Real4(Real3(x.x, x.y, x.z * (1.0 + f.radius * per_layer)), x.x * x.x + x.y * x.y + depth * depth);
}

/// Phi = -1 / D (Miyamoto and Nagai 1975).
inline Real4 miyamoto_nagai(const Formula& f, Real3 x, Real core) {
  const Real4 d = softened_distance2(f, x);
  const Real cored2 = max(d.w, core * core);
  const Real2 law = inverse_square_law(cored2);
  return Real4(Real3(d) * -law.x, law.y - 0.5 * law.x * (cored2 - d.w));
}

/// A thin rod of length L with Miyamoto-Nagai softening (Long and Murali 1992). With S the sum of the
/// softened distances to its ends, Phi = -(2 / L) artanh(L / S). The core is the spheroid S^2 < L^2 + 4
/// core^2.
inline Real4 bar(const Formula& f, Real3 x, Real core) {
  const Real3 tip = Real3(f.half_length, 0.0, 0.0);
  const Real4 head = softened_distance2(f, x - tip), tail = softened_distance2(f, x + tip);
  const Real per_head = inverse_root(head.w), per_tail = inverse_root(tail.w);
  const Real sum = head.w * per_head + tail.w * per_tail;
  const Real3 gradient = Real3(head) * per_head + Real3(tail) * per_tail;
  const Real whole = 2.0 * f.half_length;
  const Real cored = max(sum, sqrt(whole * whole + 4.0 * core * core));
  const Real slope = 2.0 / ((cored - whole) * (cored + whole) * cored);  // (dPhi/dS) / S
  return Real4(gradient * (-slope * sum), -logarithms(2.0 * whole / (cored - whole)).x / whole -
                                              0.5 * slope * (cored - sum) * (cored + sum));
}

/// The function that `f.kind` names.
inline Real4 along_own_axes(const Formula& f, Real3 x, Real core) {
  int row = kFirstPotential - 1;
#define SOMBRERO_EVALUATE(function, has_cusp, keys) \
  if (f.kind == ++row) return function(f, x, core);
  SOMBRERO_POTENTIALS(SOMBRERO_EVALUATE)
#undef SOMBRERO_EVALUATE
  return Real4(Real3(0.0, 0.0, 0.0), 0.0);
}

/// The fraction of its strength that a host has. It follows a quintic whose first two derivatives vanish at
/// both ends.
inline Real growth(const Formula& f, Real time) {
  if (f.growth_rate == 0.0) return 1.0;
  const Real u = min(max((time - f.growth_start) * f.growth_rate, 0.0), 1.0);
  return f.growth_from + (1.0 - f.growth_from) * (u * u * u * (10.0 + u * (6.0 * u - 15.0)));
}

/// A host's own x and y axes.
struct OwnAxes {
  Real3 first, second;
};

inline OwnAxes own_axes(const Formula& f, Real time) {
  OwnAxes axes = {Real3(f.axis), Real3(glm::cross(f.pole, f.axis))};
  if (f.pattern_speed != 0.0) {
    const Real2 phase = cosine_and_sine(f.pattern_speed * time);
    const Real3 first = axes.first * phase.x + axes.second * phase.y;
    axes.second = axes.second * phase.x - axes.first * phase.y;
    axes.first = first;
  }
  return axes;
}

inline Real3 to_own_axes(const Formula& f, OwnAxes axes, Real3 x) {
  return Real3(dot(x, axes.first), dot(x, axes.second), dot(x, Real3(f.pole)));
}

inline Real4 from_own_axes(const Formula& f, OwnAxes axes, Real4 field) {
  return Real4(axes.first * field.x + axes.second * field.y + Real3(f.pole) * field.z, field.w);
}

/// The field of any analytic potential at a time, along the frame's axes.
inline Real4 analytic_potential(const Formula& f, Real3 x, Real softening, Real time) {
  OwnAxes axes = {x, x};
  if (f.is_turned != 0) {
    axes = own_axes(f, time);
    x = to_own_axes(f, axes, x);
  }
  const Real4 field = along_own_axes(f, x, max(softening, f.least_core)) * (f.strength * growth(f, time));
  return f.is_turned != 0 ? from_own_axes(f, axes, field) : field;
}
