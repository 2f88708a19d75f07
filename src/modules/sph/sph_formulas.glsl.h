// The equations of SPHENIX (Borrow et al. 2022), for GLSL, for C++ floats and for SIMD lanes. C++ includes
// this file once for each type of number, inside a namespace that defines Real, Real3, Condition and the
// functions below. So it has no include guard, and no formula branches on a Real.
//
// H is a particle's support, q = r / H, and the kernel is W = norm w(q) / H^D. For a pair, the offset is
// d = x_i - x_j, to the nearest image, and v = v_i - v_j.

#ifdef __cplusplus

#define SOMBRERO_INOUT(Type) Type&  // NOLINT(bugprone-macro-parentheses)

#else

#include "modules/sph/gas_layout.glsl.h"
#include "numerics/real.glsl.h"

#define SOMBRERO_INOUT(Type) inout Type

// These two need only three digits, which is enough for the artificial terms.
Real rough_inverse(Real x) { return 1.0 / x; }
Real rough_root(Real x) { return sqrt(x); }

#endif

inline constexpr float kTiny = 1e-30F;
inline constexpr float kLongestStep = 1e30F;
/// Neighbours' steps differ at most by this factor (Saitoh and Makino 2009).
inline constexpr float kStepRatio = 4.0F;

// The kernel. In 3D it is the cubic spline (1 - q)^3 - 4 (1/2 - q)^3, whose terms end at zero, since its
// error is smallest where a flow has stretched the particles' spacing. In 2D, where more neighbours cost
// little and would cause that kernel's pairing instability, it is Wendland's (1 - q)^4 (1 + 4 q) (Dehnen and
// Aly 2012).

inline float kernel_norm(const SphParameters& p) { return (p.dimensions == 3 ? 16.0F : 7.0F) / 3.14159265F; }
inline float slope_factor(const SphParameters& p) { return p.dimensions == 3 ? 3.0F : 20.0F; }
/// w(0).
inline float own_weight(const SphParameters& p) { return p.dimensions == 3 ? 0.5F : 1.0F; }
/// The sum of w that corresponds to 64 neighbours in 3D, and 32 in 2D.
inline float wanted_weight(const SphParameters& p) { return p.dimensions == 3 ? 3.0F : 32.0F / 7.0F; }

struct KernelValue {
  Real w;
  Real slope;  // -dw/dq, divided by slope_factor()
};

inline KernelValue kernel_at(const SphParameters& p, Real r, Real inverse_support) {
  const Real t = max(1.0F - r * inverse_support, Real(0.0F));
  const Real t2 = t * t;
  KernelValue value;
  if (p.dimensions == 3) {
    const Real inner = max(2.0F * t - 1.0F, Real(0.0F));
    value.w = t2 * t - (inner * inner) * (inner * 0.5F);
    value.slope = t2 - inner * inner;
  } else {
    const Real q = r * inverse_support;
    value.w = t2 * t2 * (4.0F * q + 1.0F);
    value.slope = t2 * t * q;
  }
  return value;
}

/// The geometry of a pair. A particle is at the distance sqrt(kTiny) from itself.
struct PairOffset {
  Real3 d;
  Real r;
  Real inverse_r;
};

inline PairOffset pair_offset(const Real3& d) {
  const Real r2 = d.z * d.z + (d.y * d.y + (d.x * d.x + kTiny));
  PairOffset pair;
  pair.d = d;
  pair.inverse_r = inverse_root(r2);
  pair.r = r2 * pair.inverse_r;
  return pair;
}

// Prediction and kicks. `age` is the time since the particle's last forces.

/// No kick removes more than half of the energy.
inline Real heated(Real energy, Real heating, Real duration) {
  return max(energy + heating * duration, energy * 0.5F);
}

/// `since_kick` is the time since the middle of the particle's step, to which its velocity was kicked. The
/// energy is predicted by heated(), over the same time.
inline Real3 predicted_velocity(const Real3& velocity, const Real3& acceleration, Real since_kick) {
  return velocity + acceleration * since_kick;
}

/// The volume's growth is exp(age div v). This is the given power of it, by a series that stays positive.
inline Real volume_growth(Real divergence, Real age, float power) {
  const Real x = clamp(divergence * age, Real(-1.0F), Real(1.0F)) * power;
  return 1.0F + x * (1.0F + 0.5F * x);
}

inline Real allowed_support(const SphParameters& p, Real support) {
  return clamp(support, Real(p.min_support), Real(p.max_support));
}

inline Real predicted_support(const SphParameters& p, Real support, Real divergence, Real age) {
  return allowed_support(p, support * volume_growth(divergence, age, 1.0F / float(p.dimensions)));
}

inline Real predicted_density(Real density, Real divergence, Real age) {
  return density * volume_growth(divergence, age, -1.0F);
}

// The equation of state.

inline Real pressure_over_density(const SphParameters& p, Real energy, Real density, Real support) {
  return max((p.gamma - 1.0F) * energy, p.jeans_factor * density * (support * support));
}

inline Real sound_speed_of(const SphParameters& p, Real p_over_rho) {
  return rough_root((p.is_isothermal != 0 ? 1.0F : p.gamma) * p_over_rho + kTiny);
}

// The density. Each support is set so that the sum of w over the neighbours is wanted_weight(). With
// s = -q dw/dq,
//   density      rho = norm H^-D sum m w
//   correction   g = (sum m s - D sum m w) / sum s,   so that SPHENIX's f_ij is 1 - g / m_j
//   div v = sum m s v.d / r^2 / sum m w,   and the curl likewise.

/// Each sum starts at zero, and runs over the neighbours within the support and the particle itself. The sums
/// with s lack the factor slope_factor() / H.
struct DensitySums {
  Real weight;  // only of the neighbours at a nonzero distance
  Real slope;
  Real mass_weight;
  Real mass_slope;
  Real divergence;
  Real3 curl;
};

inline void add_density_terms(const SphParameters& p, SOMBRERO_INOUT(DensitySums) sums, Real inverse_support,
                              const PairOffset& pair, const Real3& v, Real mass) {
  const KernelValue kernel = kernel_at(p, pair.r, inverse_support);
  const Real mass_slope = mass * kernel.slope;
  const Real gradient = mass_slope * pair.inverse_r;
  // Particles at one point would shrink each other's supports to nothing.
  sums.weight = pick(pair.r > 2e-15F, sums.weight + kernel.w, sums.weight);
  sums.slope = sums.slope + kernel.slope * pair.r;
  sums.mass_weight = sums.mass_weight + mass * kernel.w;
  sums.mass_slope = sums.mass_slope + mass_slope * pair.r;
  sums.divergence = sums.divergence + gradient * dot(v, pair.d);
  sums.curl = sums.curl + cross(v, pair.d) * gradient;
}

inline DensitySums add_density_pair(const SphParameters& p, DensitySums sums, Real inverse_support,
                                    const Real3& d, const Real3& v, Real mass) {
  add_density_terms(p, sums, inverse_support, pair_offset(d), v, mass);
  return sums;
}

/// Newton's method for one support, safeguarded by a bracket.
struct SupportSolver {
  Real support;  // at which the sums are taken
  Real below;
  Real above;
  Real change;  // the remaining change of its logarithm, after convergence
  Condition is_at_limit;
  Condition has_converged;
};

inline constexpr int kMaxSupportTries = 100;

inline SupportSolver start_support(Real support) {
  SupportSolver solver;
  solver.support = support;
  solver.below = Real(0.0F);
  solver.above = Real(1e30F);
  solver.change = Real(0.0F);
  solver.is_at_limit = Condition(false);
  solver.has_converged = Condition(false);
  return solver;
}

/// Takes the sums at `solver.support`. A solver that has converged is returned unchanged.
inline SupportSolver improve_support(const SphParameters& p, SupportSolver solver, const DensitySums& sums,
                                     bool is_last_try) {
  const float near_enough = 0.015F;  // so that the last step can be taken to first order
  const Real support = solver.support;
  const Real total = sums.weight + own_weight(p);
  const Real shortfall = wanted_weight(p) - total;
  const Real slope = max(sums.slope * slope_factor(p) / support, Real(1e-3F));
  const Condition is_small = shortfall > 0.0F;
  const Condition is_near = abs(shortfall) <= near_enough * slope;
  solver.is_at_limit = (is_small && support >= p.max_support) || (!is_small && support <= p.min_support);
  solver.change = pick(is_near && !solver.is_at_limit, shortfall / slope, Real(0.0F));
  solver.has_converged = is_near || solver.is_at_limit || Condition(is_last_try);
  solver.below = pick(is_small, support, solver.below);
  solver.above = pick(is_small, solver.above, support);
  // The weight is nearly a power of the support, so the step is taken in their logarithms, with
  // ln y ~ (y - 1) / sqrt(y) and exp x ~ (2 + x) / (2 - x).
  const Real x = clamp(shortfall / slope * sqrt(total / wanted_weight(p)), Real(-0.667F), Real(0.3F));
  const Real next = support * (2.0F + x) / (2.0F - x);
  const Real bracketed =
      pick(next > solver.below && next < solver.above, next, sqrt(solver.below) * sqrt(solver.above));
  solver.support = pick(solver.has_converged, support, allowed_support(p, bracketed));
  return solver;
}

struct DensityResult {
  Real support;
  Real density;
  Real correction;
  Real divergence;
  Real curl;  // its magnitude
};

inline DensityResult finish_density(const SphParameters& p, const SupportSolver& solver,
                                    const DensitySums& sums) {
  const float axes = float(p.dimensions);
  const Real inverse = 1.0F / solver.support;
  const Real factor = slope_factor(p) * inverse;
  const Real excess = factor * sums.mass_slope - axes * sums.mass_weight;
  DensityResult result;
  result.support = solver.support * (1.0F + solver.change);
  result.density = kernel_norm(p) * (sums.mass_weight + solver.change * excess) * (inverse * inverse) *
                   (p.dimensions == 3 ? inverse : Real(1.0F));
  // Where the weight hardly changes with the support, the correction would grow without bound.
  result.correction = pick(solver.is_at_limit, Real(0.0F),
                           excess / max(factor * sums.slope, Real(0.2F * axes * wanted_weight(p))));
  const Real per_mass = factor / sums.mass_weight;
  const Real3 curl = sums.curl * per_mass;
  result.divergence = sums.divergence * per_mass;
  result.curl = sqrt(dot(curl, curl));
  return result;
}

// The switches of the viscosity. Their v includes the Hubble flow. The sound speed c is the predicted one.

/// Viscosity rises at once where the flow is converging ever faster, and then decays (Cullen and Dehnen
/// 2010):
///   alpha = 2 S / (S + c^2),   S = h^2 max(-d(div v)/dt, 0),   where h is half the support.
/// SWIFT takes the whole support, which here makes Sod's tube and Evrard's collapse less accurate
/// (docs/gas.md). `step` is the length of the step that has just ended, and is zero at the start of a run.
inline Real switched_viscosity(const SphParameters& p, const DensityResult& now, Real viscosity,
                               Real old_divergence, Real sound_speed, Real step) {
  const float decay_rate = 0.05F;  // in the time that sound takes to cross the support
  const Real crossing_rate = sound_speed / now.support;
  // The second term comes from the supercomoving unit of time, which grows as a^2.
  const Real rise = (now.divergence - old_divergence) / step - 2.0F * p.hubble_rate * now.divergence +
                    3.0F * p.hubble_change;
  const Real wanted = pick(now.divergence + 3.0F * p.hubble_rate < 0.0F && rise < 0.0F,
                           2.0F * rise / (rise - 4.0F * crossing_rate * crossing_rate), Real(0.0F));
  const Real decay = decay_rate * step * crossing_rate;
  return pick(step > 0.0F, max(wanted, (viscosity + decay * wanted) / (1.0F + decay)), viscosity);
}

/// Balsara's switch, B = |div v| / (|div v| + |curl v| + 1e-4 c / h).
inline Real compression_of(const SphParameters& p, const DensityResult& now, Real sound_speed) {
  const Real divergence = abs(now.divergence + 3.0F * p.hubble_rate);
  return divergence / (divergence + now.curl + 2e-4F * sound_speed / now.support + kTiny);
}

// The forces. With A = P / rho^2, and the kernel's gradient -G d, where G = -(dW/dr) / r:
//   dv_i/dt =  sum [(m_j - g_i) A_i G_i + m_j (1 - g_j / m_i) A_j G_j + m_j Pi G] d
//   du_i/dt = -sum [(m_j - g_i) A_i G_i v.d + m_j Pi G s r / 2]  +  sum m_j w (u_j - u_i) r 2 G / rho
// G and rho with no index are the pair's means, and s = v.d / r + Hubble r is the speed at which it
// separates. With mu = min(s, 0), and the pair's means of alpha and of B, viscosity and conduction are
//   Pi = -alpha B (c_i + c_j - 3 mu) mu / (2 rho),   w = alpha_D (sqrt(|P_i - P_j| / rho) + |s|) / 2.
// SWIFT also multiplies these two by the factors 1 - g / m. Here they are left out, since beside a much
// lighter particle they are negative, and would destroy entropy. Every term is symmetric in the pair, so in
// static space momentum and energy are conserved to rounding.

/// One particle of a pair, predicted to the present time.
struct PairSide {
  Real3 velocity;
  Real mass;
  Real inverse_support;
  Real pressure_term;  // A
  Real density;
  Real sound_speed;
  Real energy;
  Real correction;
  Real viscosity;
  Real compression;
  Real conduction;
  Real wanted_step;
};

/// These run over the particles within either's support. The particle itself may be included, any number of
/// times. The sums start at zero, and `shortest_step` at kLongestStep.
struct ForceSums {
  Real3 acceleration;
  Real heating;
  Real viscous_virial;  // sum m_j Pi G r^2 / 2, which only expanding space needs
  Real curvature;       // the Laplacian of the energy
  Real signal_speed;    // the greatest of any pair
  Real max_viscosity;   // of any neighbour
  Real shortest_step;   // that a neighbour wants
};

// add_force_pair() is composed of the following parts, so that the CPU can reorder them.

/// What one particle contributes to all of its pairs.
struct SideFactors {
  Real gradient_scale;  // H^-(D + 1)
  Real inverse_mass;
  Real corrected_term;    // g A
  Real scaled_viscosity;  // -alpha / 8
  Real pressure;
  Real weighted_conduction;  // P alpha
};

inline SideFactors side_factors(const SphParameters& p, const PairSide& side) {
  const Real inverse2 = side.inverse_support * side.inverse_support;
  SideFactors factors;
  factors.gradient_scale = inverse2 * (p.dimensions == 3 ? inverse2 : side.inverse_support);
  factors.inverse_mass = 1.0F / side.mass;
  factors.corrected_term = side.correction * side.pressure_term;
  factors.scaled_viscosity = -0.125F * side.viscosity;
  factors.pressure = side.pressure_term * side.density * side.density;
  factors.weighted_conduction = factors.pressure * side.conduction;
  return factors;
}

/// Each G lacks the factors that finish_forces() applies.
struct PairTerms {
  Real g_i;
  Real g_j;
  Real separating;       // v.d
  Real speed;            // s
  Real inverse_density;  // 1 / (2 rho)
  Real volume;           // m_j G / rho, which is zero beyond both supports
};

inline PairTerms pair_terms(const SphParameters& p, const PairOffset& pair, const PairSide& own,
                            const SideFactors& own_factors, const PairSide& other,
                            const SideFactors& other_factors) {
  PairTerms terms;
  // In this order, since a particle's own 1 / r is huge and its slope is zero.
  terms.g_i = kernel_at(p, pair.r, own.inverse_support).slope * own_factors.gradient_scale * pair.inverse_r;
  terms.g_j =
      kernel_at(p, pair.r, other.inverse_support).slope * other_factors.gradient_scale * pair.inverse_r;
  terms.separating = dot(own.velocity - other.velocity, pair.d);
  terms.speed = terms.separating * pair.inverse_r;
  if (p.hubble_rate != 0.0F) terms.speed = terms.speed + p.hubble_rate * pair.r;
  terms.inverse_density = rough_inverse(own.density + other.density);
  terms.volume = other.mass * terms.inverse_density * (terms.g_i + terms.g_j);
  return terms;
}

inline void add_pressure(const SphParameters& p, SOMBRERO_INOUT(ForceSums) sums, const PairOffset& pair,
                         const PairTerms& terms, const PairSide& own, const SideFactors& own_factors,
                         const PairSide& other, const SideFactors& other_factors) {
  const Real mu = min(terms.speed, Real(0.0F));
  const Real signal = own.sound_speed + other.sound_speed - 3.0F * mu;
  const Real switches =
      (own_factors.scaled_viscosity + other_factors.scaled_viscosity) * (own.compression + other.compression);
  const Real viscous = switches * terms.volume * (mu * signal);
  const Real own_term = (other.mass * own.pressure_term - own_factors.corrected_term) * terms.g_i;
  const Real other_term =
      (1.0F - other.correction * own_factors.inverse_mass) * (other.mass * other.pressure_term);
  sums.acceleration = sums.acceleration + pair.d * (other_term * terms.g_j + (own_term + viscous));
  sums.heating = sums.heating - (viscous * 0.5F + own_term) * terms.separating;
  if (p.hubble_rate != 0.0F) sums.viscous_virial = sums.viscous_virial + viscous * (pair.r * pair.r);

  // Using the greater sound speed for both keeps a pair that exchanges much energy on the same step.
  const Condition touches = terms.volume > 0.0F;
  sums.signal_speed = pick(touches, max(sums.signal_speed, signal + abs(own.sound_speed - other.sound_speed)),
                           sums.signal_speed);
  sums.shortest_step = pick(touches, min(sums.shortest_step, other.wanted_step), sums.shortest_step);
}

inline void add_conduction(SOMBRERO_INOUT(ForceSums) sums, const PairOffset& pair, const PairTerms& terms,
                           const PairSide& own, const SideFactors& own_factors, const PairSide& other,
                           const SideFactors& other_factors) {
  const Real alpha = (own_factors.weighted_conduction + other_factors.weighted_conduction) *
                     rough_inverse(own_factors.pressure + kTiny + other_factors.pressure);
  const Real imbalance = abs(own_factors.pressure - other_factors.pressure) * (2.0F * terms.inverse_density);
  const Real flux = (other.energy - own.energy) * terms.volume;
  sums.heating = sums.heating + alpha * flux * pair.r * (rough_root(imbalance + kTiny) + abs(terms.speed));
  sums.curvature = sums.curvature + flux;
  sums.max_viscosity =
      pick(terms.volume > 0.0F, max(sums.max_viscosity, other.viscosity), sums.max_viscosity);
}

inline ForceSums add_force_pair(const SphParameters& p, ForceSums sums, const PairSide& own,
                                const PairSide& other, const Real3& d) {
  const SideFactors own_factors = side_factors(p, own);
  const SideFactors other_factors = side_factors(p, other);
  const PairOffset pair = pair_offset(d);
  const PairTerms terms = pair_terms(p, pair, own, own_factors, other, other_factors);
  add_pressure(p, sums, pair, terms, own, own_factors, other, other_factors);
  if (p.conducts != 0) add_conduction(sums, pair, terms, own, own_factors, other, other_factors);
  return sums;
}

/// Applies the factors that all pairs share. The functions below take its result.
inline ForceSums finish_forces(const SphParameters& p, ForceSums sums) {
  const float factor = kernel_norm(p) * slope_factor(p);
  sums.acceleration = sums.acceleration * Real(factor);
  sums.viscous_virial = sums.viscous_virial * (0.5F * factor);
  sums.heating =
      p.is_isothermal != 0 ? Real(0.0F) : sums.heating * factor - p.hubble_rate * sums.viscous_virial;
  sums.curvature = sums.curvature * (2.0F * factor);
  return sums;
}

/// Conduction grows on the cold side of a jump in energy, decays in a sound crossing time, and is limited
/// near shocks:
///   d alpha / dt = H laplacian(u) / sqrt(u) - alpha v_sig / H,   alpha <= 1 - the neighbours' viscosity / 2.
inline Real switched_conduction(const SphParameters& p, const ForceSums& sums, Real conduction, Real support,
                                Real energy, Real step) {
  if (p.conducts == 0) return conduction;
  const Real growth = support * sums.curvature / sqrt(energy + kTiny);
  const Real alpha = (conduction + step * growth) / (1.0F + step * sums.signal_speed / support);
  return max(min(alpha, 1.0F - 0.5F * sums.max_viscosity), Real(0.0F));
}

/// Neither a signal, nor expansion, nor the acceleration may cross more than a fraction of the support. The
/// caller must also lower each neighbour's wanted step to kStepRatio times the result.
inline Real wanted_step_of(const SphParameters& p, const ForceSums& sums, Real support, Real divergence) {
  const Real by_acceleration = sqrt(sqrt(dot(sums.acceleration, sums.acceleration)) / support);
  const Real rate = 0.5F * max(max(sums.signal_speed / support, abs(divergence)), by_acceleration);
  return min(p.courant / max(rate, Real(1.0F / kLongestStep)), kStepRatio * sums.shortest_step);
}
