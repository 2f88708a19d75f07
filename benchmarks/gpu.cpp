#include "benchmarks.h"
#include "compute/gl/context.h"
#include "engine/methods.h"
#include "sombrero/engine/comparison.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"
#include "studio/frame_timing.h"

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
std::string score_blur(Scorecard& card, std::size_t count, double softening, std::optional<double> target) {
  Sample sample = plummer_sample(count);
  sample.scene.softening = softening;
  sample.scene.dt = 0.001;  // the sample starts at rest, and must not collapse while it is timed
  Simulation blur = simulation_of(std::move(sample), Method::blur, Device::gpu);
  const studio::WorkTime step = studio::time_steps(blur, kBudget);
  const std::string name = fmt::format("Blur, {} particles, softening {}", count, softening);
  if (target) {
    card.at_most(name + ": ms a step", 1000 * step.seconds, *target);
  } else {
    Scorecard::note(name + ": ms a step", 1000 * step.seconds);
  }
  return passes_of(name, step);
}

}  // namespace

bool gpu_speed() {
  fmt::print("\nGPU: {}\n", gl::require_device().driver());
  const std::size_t million = gl::require_device().is_software ? 10'000 : kMillion;
  if (million != kMillion)
    fmt::print("Small counts only, to show that the shaders run. These are not a GPU's figures.\n");
  Scorecard card;
  for (const std::size_t count : {million / 100, million / 10, million}) {
    Simulation direct = simulation_of(plummer_sample(count), Method::direct, Device::gpu);
    const double rate = square(static_cast<double>(count)) / fastest(4, [&] { direct.time_forces(); });
    const std::string name = fmt::format("Direct, {} particles: pairs a second", count);
    count == million ? card.at_least(name, rate, 2e12) : Scorecard::note(name, rate);
  }
  std::string passes = score_blur(card, million / 10, 0.05, std::nullopt);
  passes += score_blur(card, million, 0.05, std::nullopt);
  passes += score_blur(card, 10 * million, 0.05, 10);
  passes += score_blur(card, 10 * million, 0, std::nullopt);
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
  fmt::print("{}", score_blur(card, 100 * kMillion, 0.05, 100));
  return card.all_met();
}

}  // namespace sombrero::benchmarks
