#pragma once

#include <array>
#include <cmath>

#include "sombrero/core/scene.h"

namespace sombrero {

/// The Hubble constant, as a speed over a length in the scene's units.
double hubble_rate_of(const Scene& scene);
/// The mass that omega_matter gives the box.
double mass_of_universe(const Scene& scene);
/// One Mpc/h in the scene's unit of length.
inline double megaparsec_over_h(const Scene& scene) { return 100 / hubble_rate_of(scene); }

/// The result is rounded, so that the present day has a redshift of exactly 0.
inline double redshift_at(double scale_factor) {
  return std::round((1 / scale_factor - 1) * 1e12) / 1e12 + 0.0;
}

/// The Hubble flow in the supercomoving variables below. Two points that are x apart separate at `rate` times
/// x, in addition to the difference of their velocities w.
struct HubbleFlow {
  double rate = 0;    // H dt / d tau
  double change = 0;  // (dH / dt) (dt / d tau)^2

  /// Converts to a unit of time that is `unit` times the present one.
  [[nodiscard]] HubbleFlow in_unit(double unit) const { return {rate * unit, change * unit * unit}; }
};

/// The kick and drift factors of one step, in the supercomoving variables of Martel and Shapiro (1998). With
/// s = a / a0, where a0 is the scale factor at the start of the step,
///   w = s v,   d tau = dt / (a0 s^2),   dx / d tau = w,   dw / d tau = (a / a0^2) g(x).
/// So a drift is a straight line, pressure keeps its usual form, and only gravity gains a weight. The mean
/// weight over a kick gives the exact factors of Quinn et al. (1997). The default value is for static space.
class ExpansionFactors {
 public:
  double length = 0;  // in tau, and the scene's unit of time
  double growth = 1;  // s at the end

  /// The weight of gravity, at that fraction of the step.
  [[nodiscard]] double weight_at(double fraction) const {
    if (length == 0) return 1;
    double weight = differences_.back();
    for (std::size_t k = kNodes - 1; k-- > 0;) weight = differences_[k] + (fraction - nodes_[k]) * weight;
    return weight;
  }
  [[nodiscard]] double mean_weight(double from, double to) const {
    return length == 0 ? 1 : integrate_weight(from, to);
  }
  /// Linear interpolation is accurate enough, since only artificial viscosity and conduction use it.
  [[nodiscard]] HubbleFlow flow_at(double fraction) const {
    return {std::lerp(flows_[0].rate, flows_[1].rate, fraction),
            std::lerp(flows_[0].change, flows_[1].change, fraction)};
  }

 private:
  friend class Expansion;
  static constexpr std::size_t kNodes = 7;

  [[nodiscard]] double integrate_weight(double from, double to) const;

  std::array<double, kNodes> nodes_{}, differences_{};  // the weight, as a polynomial in Newton's form
  std::array<HubbleFlow, 2> flows_{};                   // at the start and the end
};

/// A universe of matter, curvature and a cosmological constant. Times are ages, in the scene's unit.
class Expansion {
 public:
  struct Epoch {
    double time = 0;
    double scale_factor = 1;
    /// The greater of the expansion rate and the free-fall rate.
    double rate = 0;
    /// The growing modes of first and second order. At early times, the first equals the scale factor.
    std::array<double, 2> growth{};
    /// The peculiar velocity of each mode, per unit of displacement.
    std::array<double, 2> speed{};
  };

  explicit Expansion(const Scene& scene);

  /// The first epoch with that scale factor. Throws InputError if the universe never reaches it.
  [[nodiscard]] Epoch at_scale(double scale_factor) const;
  /// Throws Failure too near the big bang or a big crunch, or too far in the future.
  [[nodiscard]] Epoch at_time(double time) const;
  /// The scale factor must change by no more than a few tens of percent between the two times.
  [[nodiscard]] ExpansionFactors between(double from, double to) const;
  /// At the start of a step that begins at this time.
  [[nodiscard]] HubbleFlow flow_at(double time) const { return flow_of(state_at(time), 1); }
  /// The linear growth from that scale factor to the present day.
  [[nodiscard]] double growth_from(double scale_factor) const {
    return at_scale(1).growth[0] / at_scale(scale_factor).growth[0];
  }

 private:
  using State = std::array<double, 9>;

  [[nodiscard]] State slope(const State& state) const;
  [[nodiscard]] State advanced(const State& state, double conformal_step) const;
  [[nodiscard]] std::optional<State> state_where(std::size_t variable, double value) const;
  [[nodiscard]] State state_at(double time) const;
  [[nodiscard]] Epoch epoch_of(const State& state) const;
  [[nodiscard]] HubbleFlow flow_of(const State& state, double growth) const;

  double matter_, lambda_, curvature_;
  double rate_;       // as hubble_rate_of()
  double time_unit_;  // 1 / H0 in the scene's unit of time
};

}  // namespace sombrero
