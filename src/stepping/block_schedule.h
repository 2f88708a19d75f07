#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace sombrero {

/// The softening that the criterion sqrt(2 eta softening / a) takes, in the frame's units. With none, it is a
/// small part of the system's size.
inline double length_for_steps(double softening) { return softening > 0 ? softening : 1e-3; }

/// Parts one step into blocks (Hayli 1967; McMillan 1986). A particle at level k takes 2^k equal steps, and
/// may move to a shallower level only where that level's steps end. Times are parts of the whole step, which
/// float64 holds exactly.
class BlockSchedule {
 public:
  static constexpr int kMostLevels = 52;

  /// At first all are active.
  BlockSchedule(std::size_t count, double length, int deepest);

  /// Those whose steps end now.
  [[nodiscard]] std::span<const std::uint32_t> active() const { return std::span(order_).first(active_); }
  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] bool has_ended() const { return now_ == 1; }
  [[nodiscard]] int level_of(std::uint32_t row) const { return levels_[row]; }
  /// Negative if the whole step is.
  [[nodiscard]] double step_of(std::uint32_t row) const { return steps_[levels_[row]]; }
  /// How long ago its present step began; 0 if one has just ended.
  [[nodiscard]] double time_into_step(std::uint32_t row) const {
    const double steps = std::ldexp(now_, levels_[row]);
    return (steps - std::floor(steps)) * step_of(row);
  }
  [[nodiscard]] double shortest_step() const { return std::abs(steps_.back()); }

  /// Gives an active particle the longest step that is allowed now and is within `wanted`, or else the
  /// shortest.
  void choose(std::uint32_t row, double wanted) {
    std::size_t level = shallowest_;
    while (level + 1 < steps_.size() && std::abs(steps_[level]) > wanted) ++level;
    levels_[row] = static_cast<std::uint8_t>(level);
  }
  /// When its step ends, once those that are active have chosen theirs.
  [[nodiscard]] double end_of(std::uint32_t row) const {
    return std::ldexp(std::floor(std::ldexp(now_, levels_[row])) + 1, -levels_[row]);
  }
  /// Moves one that is in the middle of its step to a level within `wanted`, whose next end is then its own.
  void wake(std::uint32_t row, double wanted) {
    for (; levels_[row] + 1U < steps_.size() && std::abs(step_of(row)) > wanted; ++levels_[row])
      has_woken_ = true;
  }
  /// Goes on to the next time at which a step ends.
  void advance();

 private:
  std::vector<double> steps_;  // by level
  std::vector<std::uint8_t> levels_;
  std::vector<std::uint32_t> order_;  // deepest first, so the active always lead
  std::vector<std::uint32_t> scratch_;
  std::size_t active_;
  int shallowest_ = 0;  // of the levels whose steps end now
  double now_ = 0;
  bool has_woken_ = false;
};

}  // namespace sombrero
