#pragma once

// The field of a multipole expansion, for C++ and GLSL (Binney and Tremaine 2008, section 2.4):
//   Phi = sum over l and m of Phi_lm(r) Y_lm(n),   n = x / r.
// Y_lm is Q_lm(n.z) times the real part of (n.x + i n.y)^m, or for a negative m the imaginary part of the
// power |m|. Q_lm is the associated Legendre function over sin^m, scaled so that Q_mm = 1. In this form
// nothing is singular on the axis.
//
// The table is for unit mass, with `radius`, its first node, as the unit of length. It holds
//   (intervals, terms), (their width in ln r, the power of r to which the mass within the first node grows),
// and then each term, in order of |m| and then of l, with the monopole first:
//   (l, m), (Phi_lm at the first node, and at the last), and three entries for each interval.
// Those three are the coefficients of a quintic in the fraction of the interval, from the constant upwards.

#include "numerics/host_parameters.glsl.h"

namespace sombrero::formulas {

inline constexpr int kMultipoleHeader = 2;

/// The state of the recurrence in l, with the derivatives by n.z.
struct Legendre {
  Real value, slope, before, slope_before;
};

/// From degree l - 1 to degree l.
inline Legendre next_legendre(Legendre q, int l, int m, Real z) {
  const Real gain = Real(2 * l - 1) / Real(l - m), loss = Real(l + m - 1) / Real(l - m);
  Legendre next = q;
  next.value = gain * z * q.value - loss * q.before;
  next.slope = gain * (q.value + z * q.slope) - loss * q.slope_before;
  next.before = q.value;
  next.slope_before = q.slope;
  return next;
}

/// Phi_lm and its derivative by ln r, for the term that starts at that entry. Beyond the nodes, every term
/// but the inner monopole is a solution of Laplace's equation.
inline Real2 radial_term(Table table, int first, int l, Real log_r) {
  const Real intervals = table_entry(table, 0).x, width = table_entry(table, 1).x;
  const Real position = log_r / width;
  if (!(position < intervals)) {
    const Real outer = table_entry(table, first + 1).y * std::exp(Real(-l - 1) * (log_r - intervals * width));
    return Real2(outer, Real(-l - 1) * outer);
  }
  if (position < 0.0) {
    const Real edge = table_entry(table, first + 1).x;
    if (l > 0) return Real2(1, Real(l)) * (edge * std::exp(Real(l) * log_r));
    const Real power = table_entry(table, 1).y - 1.0, mass = table_entry(table, first + 2).y / width;
    const Real slope = mass * std::exp(power * log_r);
    return Real2(edge + (slope - mass) / power, slope);
  }
  const int interval = int(position);
  const Real t = position - Real(interval);
  const Real2 low = table_entry(table, first + 2 + 3 * interval);
  const Real2 middle = table_entry(table, first + 3 + 3 * interval);
  const Real2 high = table_entry(table, first + 4 + 3 * interval);
  return Real2(
      low.x + t * (low.y + t * (middle.x + t * (middle.y + t * (high.x + t * high.y)))),
      (low.y + t * (2.0 * middle.x + t * (3.0 * middle.y + t * (4.0 * high.x + t * 5.0 * high.y)))) / width);
}

/// (dPhi/dr) / r and Phi of the monopole.
inline Real2 monopole_law(const Formula& f, Real r2) {
  const Real2 term = radial_term(f.table, kMultipoleHeader, 0, 0.5 * std::log(r2 / (f.radius * f.radius)));
  return Real2(term.y / r2, term.x) / f.radius;
}

/// The acceleration and the potential of all the other terms.
inline Real4 higher_multipoles(const Formula& f, Real3 x) {
  const int stride = 2 + 3 * int(table_entry(f.table, 0).x), terms = int(table_entry(f.table, 0).y);
  const Real r = std::max(glm::length(x), kNegligibleRatio * f.radius), log_r = std::log(r / f.radius);
  const Real3 n = x / r;
  Real potential = 0.0, radial = 0.0;
  Real3 gradient = Real3(0);  // by the components of n
  Real2 power = Real2(1, 0), power_before = Real2(0);
  Legendre q;
  q.value = 1.0;
  q.slope = q.before = q.slope_before = 0.0;
  int l = 0, m = 0;
  for (int term = 1; term < terms; ++term) {
    const int first = kMultipoleHeader + term * stride;
    const Real2 wanted = table_entry(f.table, first);
    while (Real(m) < std::abs(wanted.y)) {
      power_before = power;
      power = Real2(power.x * n.x - power.y * n.y, power.x * n.y + power.y * n.x);
      l = ++m;
      q.value = 1.0;
      q.slope = q.before = q.slope_before = 0.0;
    }
    while (Real(l) < wanted.x) q = next_legendre(q, ++l, m, n.z);
    const Real2 value = radial_term(f.table, first, l, log_r);
    const Real wave = wanted.y < 0.0 ? power.y : power.x;
    const Real2 wave_gradient = Real(m) * (wanted.y < 0.0 ? Real2(power_before.y, power_before.x)
                                                          : Real2(power_before.x, -power_before.y));
    potential += value.x * q.value * wave;
    radial += value.y * q.value * wave;
    gradient += value.x * Real3(q.value * wave_gradient, q.slope * wave);
  }
  return Real4((n * (glm::dot(n, gradient) - radial) - gradient) / r, potential) / f.radius;
}

}  // namespace sombrero::formulas
