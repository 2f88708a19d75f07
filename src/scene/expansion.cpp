// Friedmann's equation and the growing modes, in conformal time (dt = a d eta) and units of 1 / H0. With
// y = sqrt(a) it is smooth at the big bang and through turnaround:
//   y'' = (Ok y + 3 OL y^5) / 4,
//   D'' + (a' / a) D' = 3 Om D / 2a,   E'' + (a' / a) E' = 3 Om (E - D^2) / 2a   (Bouchet et al. 1995).

#include "scene/expansion.h"

#include "numerics/quadrature.h"
#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

enum Variable : std::size_t {
  kRootOfScale,
  kRootSlope,
  kAge,
  kConformal,
  kSupercomoving,
  kFirstMode,
  kFirstSlope,
  kSecondMode,
  kSecondSlope
};

constexpr double kMinScale = 1e-4, kMaxScale = 1e6;

}  // namespace

double hubble_rate_of(const Scene& scene) {
  return scene.units == UnitSystem::n_body ? scene.cosmology.hubble_rate.value_or(1)
                                           : 0.1 * scene.cosmology.h();
}

double mass_of_universe(const Scene& scene) {
  return scene.cosmology.omega_matter * 3 * square(hubble_rate_of(scene)) / (8 * kPi * scene.gravity()) *
         std::pow(scene.periodic, 3);
}

double ExpansionFactors::integrate_weight(double from, double to) const {
  return integral(0, 1, 1, [&](double x) { return weight_at(from + x * (to - from)); });
}

Expansion::Expansion(const Scene& scene)
    : matter_(scene.cosmology.omega_matter),
      lambda_(scene.cosmology.lambda()),
      curvature_(1 - matter_ - lambda_),
      rate_(hubble_rate_of(scene)),
      time_unit_(1 / (rate_ * units_of(scene.units).time_unit)) {}

Expansion::State Expansion::slope(const State& state) const {
  const double y = state[kRootOfScale], a = y * y;
  const double friction = 2 * state[kRootSlope] / y, source = 1.5 * matter_ / a;
  return {state[kRootSlope],
          y * (curvature_ + 3 * lambda_ * a * a) / 4,
          a,
          1,
          1 / a,
          state[kFirstSlope],
          source * state[kFirstMode] - friction * state[kFirstSlope],
          state[kSecondSlope],
          source * (state[kSecondMode] - square(state[kFirstMode])) - friction * state[kSecondSlope]};
}

Expansion::State Expansion::advanced(const State& state, double conformal_step) const {
  auto system = first_order_system<std::tuple_size_v<State>>([this](const State& y) { return slope(y); });
  return integrate(Integrator::rk4, system, state, conformal_step);
}

// This always integrates from the big bang, so that the result does not depend on earlier calls.
std::optional<Expansion::State> Expansion::state_where(std::size_t variable, double value) const {
  constexpr double kStep = 0.02;
  constexpr int kMaxSteps = 100'000;
  const double a = 1e-3 * kMinScale * std::min(matter_, 1.0), y = std::sqrt(a);
  const double rise = std::sqrt(matter_ + curvature_ * a) / 2;
  State state = {
      y, rise, a * y / (3 * rise), 0, 0, a, 2 * y * rise, -3.0 / 7 * a * a, -12.0 / 7 * a * y * rise};
  for (int step = 0; step < kMaxSteps; ++step) {
    const double root = state[kRootOfScale];
    if (root * root > kMaxScale || (state[kRootSlope] < 0 && root * root < kMinScale)) break;
    const State next = advanced(state, kStep * root / (2 * std::abs(state[kRootSlope]) + std::sqrt(matter_)));
    if (next[variable] < value) {
      state = next;
      continue;
    }
    double remainder = 0;  // by Newton's method
    State found = state;
    for (int pass = 0; pass < 6; ++pass)
      found = advanced(state, remainder += (value - found[variable]) / slope(found)[variable]);
    return found;
  }
  return std::nullopt;
}

Expansion::Epoch Expansion::epoch_of(const State& state) const {
  const double y = state[kRootOfScale];
  return {state[kAge] * time_unit_,
          y * y,
          std::max(2 * std::abs(state[kRootSlope]), std::sqrt(matter_)) / (y * y * y) / time_unit_,
          {state[kFirstMode], state[kSecondMode]},
          {rate_ * state[kFirstSlope] / state[kFirstMode], rate_ * state[kSecondSlope] / state[kSecondMode]}};
}

// dt / d tau = a s, and dH / dt = -(3 Om / 2a + Ok) / a^2.
HubbleFlow Expansion::flow_of(const State& state, double growth) const {
  const double y = state[kRootOfScale];
  return HubbleFlow{2 * state[kRootSlope] / y, -(1.5 * matter_ / (y * y) + curvature_)}.in_unit(growth /
                                                                                                time_unit_);
}

Expansion::Epoch Expansion::at_scale(double scale_factor) const {
  if (!(scale_factor >= kMinScale && scale_factor < kMaxScale))
    throw InputError(
        "the redshift {:g} is outside those that can be followed, which are above -1 and below {:g}",
        1 / scale_factor - 1, 1 / kMinScale - 1);
  if (const std::optional<State> state = state_where(kRootOfScale, std::sqrt(scale_factor)))
    return epoch_of(*state);
  throw InputError(
      "with cosmology.omega_matter = {:g} and cosmology.omega_lambda = {:g}, no big bang leads to redshift "
      "{:g}",
      matter_, lambda_, redshift_at(scale_factor));
}

Expansion::State Expansion::state_at(double time) const {
  const std::optional<State> state = time > 0 ? state_where(kAge, time / time_unit_) : State();
  if (state && square((*state)[kRootOfScale]) > 0.99 * kMinScale) return *state;
  throw Failure("the universe cannot be followed to the age {:g}, {}", time,
                state ? "which is too near its bang or its crunch"
                      : "by when it has collapsed, or grown a millionfold");
}

Expansion::Epoch Expansion::at_time(double time) const { return epoch_of(state_at(time)); }

ExpansionFactors Expansion::between(double from, double to) const {
  constexpr std::size_t kNodes = ExpansionFactors::kNodes;
  constexpr int kStepsPerNode = 4;
  State state = state_at(from);
  const State last = state_at(to);
  const double first_scale = square(state[kRootOfScale]);
  const double step = (last[kConformal] - state[kConformal]) / (kStepsPerNode * (kNodes - 1));
  ExpansionFactors factors;
  if (step == 0) return factors;
  factors.growth = square(last[kRootOfScale]) / first_scale;
  factors.flows_ = {flow_of(state, 1), flow_of(last, factors.growth)};
  state[kSupercomoving] = 0;
  for (std::size_t k = 0; k < kNodes; ++k) {
    for (int i = 0; k > 0 && i < kStepsPerNode; ++i) state = advanced(state, step);
    factors.nodes_[k] = state[kSupercomoving];
    factors.differences_[k] = square(state[kRootOfScale] / first_scale);
  }
  for (double& node : factors.nodes_) node /= state[kSupercomoving];
  for (std::size_t order = 1; order < kNodes; ++order) {
    for (std::size_t k = kNodes - 1; k >= order; --k)
      factors.differences_[k] = (factors.differences_[k] - factors.differences_[k - 1]) /
                                (factors.nodes_[k] - factors.nodes_[k - order]);
  }
  factors.length = first_scale * state[kSupercomoving] * time_unit_;
  return factors;
}

}  // namespace sombrero
