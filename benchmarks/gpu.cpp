#include "benchmarks.h"
#include "compute/gl/context.h"
#include "engine/methods.h"
#include "sombrero/engine/comparison.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"
#include "studio/card_targets.h"

namespace sombrero::benchmarks {
namespace {

constexpr double kBudget = 1;  // seconds for each timing

std::string passes_of(const std::string& title, const studio::WorkTime& time) {
  std::string text = fmt::format("\n{}, ms:", title);
  for (const studio::PassTime& pass : time.passes)
    text += fmt::format(" {} {:.3f};", pass.label, 1000 * pass.seconds);
  return text + "\n";
}

/// Returns the times of the passes, as text.
std::string time_blur(std::size_t count, double softening) {
  Sample sample = plummer_sample(count);
  sample.scene.softening = softening;
  sample.scene.dt = 0.001;  // the sample starts at rest, and must not collapse while it is timed
  Simulation blur = simulation_of(std::move(sample), Method::blur, Device::gpu);
  const studio::WorkTime step = studio::time_steps(blur, kBudget);
  const std::string name = fmt::format("Blur, {} particles, softening {}", count, softening);
  Scorecard::note(name + ": ms a step", 1000 * step.seconds);
  return passes_of(name, step);
}

/// A case that ran with fewer particles, or not at all, has missed its target.
std::string score_case(Scorecard& card, const studio::CardCase& wanted) {
  const studio::CardResult result = studio::measure_card_case(wanted);
  const std::string name = fmt::format("{}, {} particles", wanted.name, result.particles);
  const std::string figure = fmt::format("{}: {}", name, wanted.unit());
  if (!result.remark.empty())
    card.at_least(fmt::format("{}: particles ({})", wanted.name, result.remark),
                  static_cast<double>(result.particles), static_cast<double>(wanted.particles));
  if (result.particles == 0) return "";
  if (!wanted.target || !result.remark.empty()) {
    Scorecard::note(figure, result.figure);
  } else if (wanted.figure == studio::CardCase::Figure::milliseconds) {
    card.at_most(figure, result.figure, *wanted.target);
  } else {
    card.at_least(figure, result.figure, *wanted.target);
  }
  return passes_of(name, result.time);
}

}  // namespace

bool gpu_speed() {
  fmt::print("\nGPU: {}\n", gl::require_device().driver());
  const std::size_t million = gl::require_device().is_software ? 10'000 : kMillion;
  if (million != kMillion)
    fmt::print("Small counts only, to show that the shaders run. These are not a GPU's figures.\n");
  Scorecard card;
  for (const std::size_t count : {million / 100, million / 10}) {
    Simulation direct = simulation_of(plummer_sample(count), Method::direct, Device::gpu);
    const double rate = square(static_cast<double>(count)) / fastest(4, [&] { direct.time_forces(); });
    Scorecard::note(fmt::format("Direct, {} particles: pairs a second", count), rate);
  }
  std::string passes = time_blur(million / 10, 0.05);
  passes += time_blur(million, 0.05);
  passes += time_blur(10 * million, 0);
  for (const studio::CardCase& wanted : studio::card_cases()) {
    if (&wanted != &studio::card_cases().back()) passes += score_case(card, wanted);
  }
  const Sample sample = plummer_sample(10 * million);
  const std::vector<Contender> both = {{Method::blur, Device::cpu}, {Method::blur, Device::gpu}};
  for (const Measurement& blur : compare_methods(sample.scene, sample.particles, both)) {
    const std::string name =
        fmt::format("Blur, {} particles, on the {}", blur.particles, name_of(blur.device));
    card.at_most(name + ": median error, %", 100 * blur.error_median, 1);
    card.at_most(name + ": 99th percentile, %", 100 * blur.error_p99, 5);
  }

  Scene scene = io::find_preset("sombrero-3d").value();
  scene.particles = static_cast<std::int64_t>(million);
  scene.device = Device::gpu;
  Snapshot start = generate(scene);
  const render::Stage stage = render::stage_for(scene, start.particles);
  Simulation galaxy(scene, std::move(start));
  const studio::WorkTime frame = studio::time_drawing(galaxy, stage, {{1920, 1080}}, kBudget, true);
  card.at_least(fmt::format("Stepping and drawing {} particles at 1920x1080: frames a second", million),
                1 / frame.seconds, 120);
  fmt::print("{}{}", passes, passes_of("Stepping and drawing", frame));
  return card.all_met();
}

bool large_gpu_speed() {
  fmt::print("\nGPU: {}\n", gl::require_device().driver());
  Scorecard card;
  fmt::print("{}", score_case(card, studio::card_cases().back()));
  return card.all_met();
}

}  // namespace sombrero::benchmarks
