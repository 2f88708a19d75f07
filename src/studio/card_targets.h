#pragma once

// The runs by which a graphics card is judged, with their targets for a card of the H100's class.

#include <optional>

#include "studio/frame_timing.h"

namespace sombrero::studio {

struct CardCase {
  enum class Figure { milliseconds, pairs, particle_steps, frames };

  std::string name;
  std::string preset;
  std::vector<std::pair<std::string, std::string>> settings;  // that differ from the preset's
  std::int64_t particles;
  Figure figure;
  std::optional<double> target;  // an upper bound on milliseconds, and else a lower bound
  bool is_all_gas = false;       // whether the preset's particles are turned into adiabatic gas

  [[nodiscard]] std::string_view unit() const;
};

/// In rising order of memory, so that a card that runs out of it has given the other figures.
const std::vector<CardCase>& card_cases();

struct CardResult {
  std::size_t particles = 0;  // 0 if the case was skipped
  double figure = 0;
  WorkTime time = {};
  std::string remark = {};  // why it was skipped or scaled down; empty at full size
};

/// Runs the case with ever more particles, while they fit the machine and a step stays short. A software
/// renderer gets a thousandth of them.
CardResult measure_card_case(const CardCase& wanted, std::int64_t most_particles = INT64_MAX);

}  // namespace sombrero::studio
