#pragma once

#include <array>
#include <cmath>

#include "sombrero/core/scene.h"

namespace sombrero {

/// Hubble's constant, as a speed over a length in the scene's units.
double hubble_rate_of(const Scene& scene);
/// The mass that omega_matter gives the box.
double mass_of_universe(const Scene& scene);
/// One Mpc/h in the scene's unit of length.
inline double megaparsec_over_h(const Scene& scene) { return 100 / hubble_rate_of(scene); }

/// Rounded, so that today reads 0.
inline double redshift_at(double scale_factor) {
  return std::round((1 / scale_factor - 1) * 1e12) / 1e12 + 0.0;
}

/// The expansion as gas feels it, in the supercomoving variables below. Two points that are x apart move
/// apart at `rate` times x, in addition to the difference of their w.
struct HubbleFlow {
  double rate = 0;    // H dt / d tau
  double change = 0;  // (dH / dt) (dt / d tau)^2

  /// With another unit of time, which is `unit` of the present ones.
  [[nodiscard]] HubbleFlow in_unit(double unit) const { return {rate * unit, change * unit * unit}; }
};

/// One step in the supercomoving variables of Martel and Shapiro (1998). With s = a / a0 from its start,
///   w = s v,   d tau = dt / (a0 s^2),   dx / d tau = w,   dw / d tau = (a / a0^2) g(x),
/// so a drift is a straight line, pressure keeps its usual form, and only gravity gains a weight. Its mean
/// over a kick gives the exact factors of Quinn et al. (1997). The default is for space that stands still.
class Stretch {
 public:
  double length = 0;  // in tau, and the scene's unit of time
  double growth = 1;  // s at the end

  /// Gravity's weight, at that part of the length.
  [[nodiscard]] double weight_at(double part) const {
    if (length == 0) return 1;
    double weight = differences_.back();
    for (std::size_t k = kNodes - 1; k-- > 0;) weight = differences_[k] + (part - parts_[k]) * weight;
    return weight;
  }
  [[nodiscard]] double mean_weight(double from, double to) const {
    return length == 0 ? 1 : integrate_weight(from, to);
  }
  /// Linear interpolation is accurate enough, since only the gas's artificial terms use it.
  [[nodiscard]] HubbleFlow flow_at(double part) const {
    return {std::lerp(flows_[0].rate, flows_[1].rate, part),
            std::lerp(flows_[0].change, flows_[1].change, part)};
  }

 private:
  friend class Expansion;
  static constexpr std::size_t kNodes = 7;

  [[nodiscard]] double integrate_weight(double from, double to) const;

  std::array<double, kNodes> parts_{}, differences_{};  // Newton's form of the polynomial through them
  std::array<HubbleFlow, 2> flows_{};                   // at the start and the end
};

/// A universe of matter, curvature and a cosmological constant. Times are ages, in the scene's unit.
class Expansion {
 public:
  struct Epoch {
    double time = 0;
    double scale_factor = 1;
    /// The quicker of expansion and free fall, for each unit of time.
    double pace = 0;
    /// The growing modes of first and second order. Early on, the first is the scale factor.
    std::array<double, 2> growth{};
    /// The peculiar velocity that each gives for a unit of displacement.
    std::array<double, 2> speed{};
  };

  explicit Expansion(const Scene& scene);

  /// The first time that it has that size. Throws InputError if it never does.
  [[nodiscard]] Epoch at_scale(double scale_factor) const;
  /// Throws Failure too near a bang or a crunch, or too far in the future.
  [[nodiscard]] Epoch at_time(double time) const;
  /// For times over which the scale factor changes by some tenths at most.
  [[nodiscard]] Stretch between(double from, double to) const;
  /// At the start of a step that begins at this time.
  [[nodiscard]] HubbleFlow flow_at(double time) const { return flow_of(state_at(time), 1); }
  /// The linear growth since that size, until today.
  [[nodiscard]] double growth_from(double scale_factor) const {
    return at_scale(1).growth[0] / at_scale(scale_factor).growth[0];
  }

 private:
  using State = std::array<double, 9>;

  [[nodiscard]] State slope(const State& state) const;
  [[nodiscard]] State advanced(const State& state, double conformal_step) const;
  [[nodiscard]] std::optional<State> where(std::size_t variable, double value) const;
  [[nodiscard]] State state_at(double time) const;
  [[nodiscard]] Epoch epoch_of(const State& state) const;
  [[nodiscard]] HubbleFlow flow_of(const State& state, double growth) const;

  double matter_, lambda_, curvature_;
  double rate_;       // as hubble_rate_of()
  double time_unit_;  // 1 / H0 in the scene's unit of time
};

}  // namespace sombrero
