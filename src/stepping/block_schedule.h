#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace sombrero {

/// How far the substeps of an interval have come, as a fraction of it.
class Substeps {
 public:
  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] bool has_ended() const { return now_ == 1; }

 protected:
  double now_ = 0;
};

/// Divides an interval into block steps (Hayli 1967; McMillan 1986). A particle at level k takes 2^k equal
/// steps, and may move to a shallower level only where that level's steps end. Times are fractions of the
/// interval, which float64 holds exactly.
class BlockSchedule : public Substeps {
 public:
  static constexpr int kMaxLevel = 52;

  BlockSchedule() = default;
  BlockSchedule(std::size_t count, double length, int deepest) { restart(count, length, deepest); }
  /// Starts another interval, with every particle active. With `deepest` at 0, the steps are fixed.
  void restart(std::size_t count, double length, int deepest);

  /// The particles whose steps end now.
  [[nodiscard]] std::span<const std::uint32_t> active() const { return std::span(order_).first(active_); }
  [[nodiscard]] bool is_active(std::uint32_t i) const { return levels_[i] >= shallowest_; }
  /// The steps of this level, and of all deeper ones, end now.
  [[nodiscard]] int shallowest_active() const { return shallowest_; }
  /// Valid until a particle chooses its step or is woken.
  [[nodiscard]] std::span<const std::uint32_t> at_level(int level) const {
    return std::span(order_).first(ends_[level]).subspan(ends_[level + 1]);
  }
  /// All the particles, by falling level. Valid as at_level() is.
  [[nodiscard]] std::span<const std::uint32_t> deepest_first() const { return order_; }
  [[nodiscard]] int level_of(std::uint32_t i) const { return levels_[i]; }
  /// Negative if the interval's length is.
  [[nodiscard]] double step_of(std::uint32_t i) const { return steps_[levels_[i]]; }
  /// The time since the particle's present step began, which is 0 if a step has just ended.
  [[nodiscard]] double time_into_step(std::uint32_t i) const {
    const double steps = std::ldexp(now_, levels_[i]);
    return (steps - std::floor(steps)) * step_of(i);
  }
  [[nodiscard]] double shortest_step() const { return std::abs(steps_.back()); }

  /// Gives an active particle the longest step that may start now and is within `wanted`, or else the
  /// shortest step.
  void choose(std::uint32_t i, double wanted) {
    // Halving a float64 lowers its bit pattern by 2^52, so the level follows exactly, without a search.
    constexpr std::int64_t kHalving = std::int64_t{1} << 52;
    const auto bits = [](double step) { return std::bit_cast<std::int64_t>(std::abs(step)); };
    const std::int64_t level = (bits(steps_[0]) - bits(wanted) + kHalving - 1) / kHalving;
    levels_[i] =
        static_cast<std::uint8_t>(std::clamp<std::int64_t>(level, shallowest_, std::ssize(steps_) - 1));
  }
  /// When the particle's step ends. The active particles must have chosen their steps.
  [[nodiscard]] double end_of(std::uint32_t i) const {
    return std::ldexp(std::floor(std::ldexp(now_, levels_[i])) + 1, -levels_[i]);
  }
  /// Moves an inactive particle to a level within `wanted`. Its step then ends with that level's next step.
  void wake(std::uint32_t i, double wanted);
  /// Advances to the next time at which a step ends.
  void advance();

 private:
  struct Waking {
    std::uint32_t particle;
    int from, to;
  };

  void sort_active();
  void move_woken();

  std::vector<double> steps_;  // by level
  std::vector<std::uint8_t> levels_;
  std::vector<std::uint32_t> order_;  // deepest first, so the active particles are at the front
  std::array<std::uint32_t, kMaxLevel + 2> ends_{};  // of each level in `order_`
  std::vector<std::uint32_t> positions_;             // of each particle in `order_`; empty until one is woken
  std::vector<Waking> woken_;
  std::vector<std::uint32_t> scratch_;
  std::size_t active_ = 0;
  int shallowest_ = 0;  // of the levels whose steps end now
};

}  // namespace sombrero
