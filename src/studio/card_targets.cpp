#include "studio/card_targets.h"

#include "compute/gl/context.h"
#include "platform/big_vector.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/loading.h"

namespace sombrero::studio {
namespace {

CardResult run_card_case(const CardCase& wanted, std::int64_t count, double budget) {
  using enum CardCase::Figure;
  Source source = open_source(wanted.preset);
  for (const auto& [key, value] : wanted.settings) assign(source.scene, key, value);
  source.scene.particles = count;
  source.scene.device = Device::gpu;
  Snapshot start = start_of(source);
  if (wanted.is_all_gas) {
    std::ranges::fill(start.particles.component, Component::gas);
    source.scene.gas.model = GasModel::adiabatic;
  }
  const render::Stage stage = wanted.figure == frames
                                  ? render::stage_for(source.scene, start.particles, start.halos)
                                  : render::Stage();
  Simulation simulation(source.scene, std::move(start));
  CardResult result{simulation.size()};
  result.time = wanted.figure == frames ? time_drawing(simulation, stage, {{1920, 1080}}, budget, true)
                                        : time_steps(simulation, budget);
  const double work = wanted.figure == pairs            ? square(static_cast<double>(simulation.size()))
                      : wanted.figure == particle_steps ? result.time.particle_steps
                                                        : 1;
  result.figure = wanted.figure == milliseconds ? 1000 * result.time.seconds : work / result.time.seconds;
  return result;
}

}  // namespace

std::string_view CardCase::unit() const {
  constexpr std::array<std::string_view, 4> kUnits = {"ms a step", "pairs a second",
                                                      "particle-steps a second", "frames a second"};
  return kUnits.at(static_cast<std::size_t>(figure));
}

const std::vector<CardCase>& card_cases() {
  using enum CardCase::Figure;
  // clang-format off
  static const std::vector<CardCase> kAll = {
      {"direct", "plummer", {{"method", "direct"}, {"stepping", "fixed"}}, 1'000'000, pairs, 2e12},
      {"blur with individual steps", "sombrero-3d",
       {{"method", "blur"}, {"stepping", "individual"}, {"softening", "0.01"}, {"dt", "0.8"}},
       1'000'000, particle_steps, std::nullopt},
      {"spiral-gas, stepped and drawn at 1920x1080", "spiral-gas", {}, 1'000'000, frames, 60},
      {"blur", "plummer", {{"method", "blur"}, {"stepping", "fixed"}}, 10'000'000, milliseconds, 10},
      {"gas with gravity", "collapse",
       {{"method", "blur"}, {"stepping", "individual"}, {"softening", "0.01"}, {"dt", "0.001"},
        {"gas.sound_speed", "0.18"}},
       10'000'000, particle_steps, 1e8, true},
      {"blur", "plummer", {{"method", "blur"}, {"stepping", "fixed"}}, 100'000'000, milliseconds, 100},
  };
  // clang-format on
  return kAll;
}

CardResult measure_card_case(const CardCase& wanted, std::int64_t most_particles) {
  constexpr double kLongestStep = 3;             // seconds
  constexpr std::int64_t kBytesAParticle = 300;  // in main memory, for all the copies that exist at once
  constexpr std::int64_t kMostScaledDown = 10'000'000;
  const bool is_software = gl::require_device().is_software;
  const std::int64_t largest =
      std::min(is_software ? wanted.particles / 1000 : wanted.particles, most_particles);
  CardResult result;
  if (largest < wanted.particles) {
    result.remark = is_software ? "this is a software renderer" : "fewer particles were asked for";
    // A smaller case of the same kind has been run already.
    if (wanted.particles > kMostScaledDown) return result;
  }
  const bool is_brief = largest < wanted.particles;
  for (std::int64_t count = is_software || largest <= 10'000 ? largest : largest / 100;;
       count = std::min(10 * count, largest)) {
    std::string obstacle;
    const double growth =
        result.particles == 0 ? 0 : static_cast<double>(count) / static_cast<double>(result.particles);
    if (static_cast<std::size_t>(count * kBytesAParticle) > usable_memory()) {
      obstacle = "main memory is too small";
    } else if (result.time.seconds * (wanted.figure == CardCase::Figure::pairs ? square(growth) : growth) >
               kLongestStep) {
      obstacle = "a step would take too long";
    } else {
      try {
        CardResult next = run_card_case(wanted, count, is_brief ? 0 : 0.5);
        next.remark = result.remark;
        result = std::move(next);
      } catch (const InputError& refusal) {
        obstacle = refusal.what();
      } catch (const GpuFailure& failure) {
        // Where fewer particles ran, the likely cause is a lack of video memory.
        if (result.particles == 0) throw;
        obstacle = failure.what();
      }
    }
    if (!obstacle.empty()) result.remark = fmt::format("with {} particles, {}", count, obstacle);
    if (!obstacle.empty() || count + 100 > largest) return result;
  }
}

}  // namespace sombrero::studio
