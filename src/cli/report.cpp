#include <fmt/ranges.h>

#include <map>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/common.h"
#include "cli/progress_line.h"
#include "compute/gl/context.h"
#include "engine/gas_check.h"
#include "engine/methods.h"
#include "sombrero/engine/comparison.h"
#include "studio/card_targets.h"

namespace sombrero::cli {
namespace {

constexpr std::array<std::int64_t, 4> kReportCounts = {10'000, 100'000, 1'000'000, 10'000'000};
constexpr studio::PictureSize kFullHd{{1920, 1080}};

std::string passes_table(const std::string& title, const studio::WorkTime& time) {
  std::string text =
      fmt::format("\n### {}: {:.3g} ms\n\n| Pass | Runs | ms |\n|---|---|---|\n", title, 1000 * time.seconds);
  for (const studio::PassTime& pass : time.passes)
    text += fmt::format("| {} | {:.3g} | {:.3g} |\n", pass.label, pass.runs, 1000 * pass.seconds);
  return text;
}

/// Measures increasing particle counts. Each kind of work stops once ten times as many would take too long.
class MachineReport {
 public:
  MachineReport(Source input, const gl::DeviceInfo* gpu) : input_(std::move(input)), gpu_(gpu) {}

  void measure(std::int64_t count) {
    Source input = input_;
    input.scene.particles = count;
    input.scene.method = Method::blur;
    input.scene.device = Device::cpu;
    const Snapshot start = start_of(input);
    if (start.particles.size() == std::exchange(last_count_, start.particles.size())) return;
    try {
      measure_forces(input.scene, start.particles);
      if (gpu_ != nullptr) measure_frames(input.scene, start);
    } catch (const GpuFailure& failure) {
      faults_.push_back(fmt::format("With {} particles {}", last_count_, failure.what()));
      gpu_ = nullptr;
    }
  }

  void check_gas() try {
    if (gpu_ == nullptr) return;
    if (const double error = gas_disagreement(Scene()); error > kMaxGasDisagreement)
      faults_.push_back(fmt::format("gas on the GPU is off by {:.2g} at the 90th percentile", error));
  } catch (const Failure& failure) {
    faults_.push_back(fmt::format("With gas {}", failure.what()));
  }

  void measure_targets(const studio::CardCase& wanted) try {
    if (gpu_ == nullptr) return;
    const studio::CardResult result = studio::measure_card_case(wanted);
    const bool has_run = result.particles > 0;
    targets_ += fmt::format("| {} | {} | {} | {} | {} | {} | {} |\n", wanted.name, wanted.particles,
                            wanted.unit(), wanted.target ? fmt::format("{:g}", *wanted.target) : "",
                            has_run ? fmt::format("{}", result.particles) : "",
                            has_run ? fmt::format("{:.3g}", result.figure) : "",
                            result.remark.empty()
                                ? ""
                                : fmt::format("{}: {}", has_run ? "Scaled down" : "Skipped", result.remark));
  } catch (const Failure& failure) {
    faults_.push_back(fmt::format("In the case of {}, {}", wanted.name, failure.what()));
    if (dynamic_cast<const GpuFailure*>(&failure) != nullptr) gpu_ = nullptr;
  }

  [[nodiscard]] std::string markdown() const {
    std::string text = fmt::format(
        "\n## Forces\n\nOne evaluation of `{}`. Errors are against a float64 sum; * is scaled by N² from a "
        "sample.\n\n"
        "| Method | Device | Particles | ms | Median error | 99th percentile "
        "|\n|---|---|---|---|---|---|\n{}",
        io::Path(input_.name).filename().string(), forces_);
    if (!targets_.empty()) {
      text +=
          "\n## Large runs\n\nWhole steps on the GPU. The targets are for a card of the H100's class, at "
          "full size.\n\n"
          "| Case | Full size | Figure | Target | Particles | Measured | Remark "
          "|\n|---|---|---|---|---|---|---|\n" +
          targets_;
    }
    if (!frames_.empty()) {
      text += fmt::format(
          "\n## Steps and drawing\n\nA whole step of blur on the GPU, and a picture of {}x{}. Work that "
          "would take too long here is left out.\n\n| Particles | Step, ms | Drawing, ms | Frames a second "
          "with both "
          "|\n|---|---|---|---|\n{}",
          kFullHd.pixels.x, kFullHd.pixels.y, frames_);
    }
    for (const auto& [kind, table] : passes_) text += table;
    const std::vector<std::string> remarks = gl::driver_performance_warnings();
    if (!remarks.empty())
      text += fmt::format("\n## What the driver said\n\n```\n{}\n```\n", fmt::join(remarks, "\n"));
    return text + (faults_.empty() ? "\nNo fault was found.\n"
                                   : fmt::format("\n## Faults\n\n- {}\n", fmt::join(faults_, "\n- ")));
  }

  [[nodiscard]] const std::vector<std::string>& faults() const { return faults_; }

 private:
  /// Whether work of this kind, at its last cost for each particle, still fits.
  [[nodiscard]] bool fits(const std::string& kind, double seconds) const {
    const auto last = seconds_a_particle_.find(kind);
    return last == seconds_a_particle_.end() || last->second * static_cast<double>(last_count_) < seconds;
  }
  void note_cost(const std::string& kind, double seconds) {
    seconds_a_particle_[kind] = seconds / static_cast<double>(last_count_);
  }
  static std::string kind_of(const Contender& contender) {
    return fmt::format("{} | {}", name_of(contender.method), name_of(contender.device));
  }

  void measure_forces(const Scene& scene, const Particles& particles) {
    constexpr double kLongestDirect = 0.7;
    std::vector<Contender> contenders;
    for (const Device device : {Device::cpu, Device::gpu}) {
      for (const Method method : {Method::direct, Method::tree, Method::blur}) {
        const bool is_possible = device == Device::cpu || (gpu_ != nullptr && runs_on(method, device));
        const bool is_wanted = method == Method::direct
                                   ? particles.size() <= 1'000'000 && fits(kind_of({method, device}), 30)
                                   : fits(kind_of({method, device}), 2.5);
        if (is_possible && is_wanted) contenders.push_back({method, device});
      }
    }
    compare_methods(
        scene, particles, contenders, Progress::unwatched(), kLongestDirect, [&](const Measurement& result) {
          note_cost(kind_of(result.contender()), result.seconds);
          forces_ +=
              fmt::format("| {} | {} | {:.4g}{} | {:.1e} | {:.1e} |\n", kind_of(result.contender()),
                          result.particles, 1000 * result.seconds, result.extrapolated_from > 0 ? "*" : "",
                          result.error_median, result.error_p99);
          // A scene that is hard for a method gives large errors on the CPU too.
          if (result.device == Device::cpu) cpu_errors_[result.method] = result.error_p99;
          const double allowed =
              std::max(result.method == Method::direct ? 1e-3 : 0.05, 2 * cpu_errors_[result.method]);
          if (result.device == Device::gpu && !(result.error_p99 <= allowed)) {
            faults_.push_back(
                fmt::format("{} on the GPU is off by {:.2g} at the 99th percentile with {} particles",
                            name_of(result.method), result.error_p99, result.particles));
          }
        });
  }

  void measure_frames(Scene scene, const Snapshot& start) {
    constexpr double kBudget = 0.7;
    const bool steps = fits(kind_of({Method::blur, Device::gpu}), 1.5);
    if (!fits("drawing", 4)) return;
    scene.device = steps ? Device::gpu : Device::cpu;
    const render::Stage stage = render::stage_for(scene, start.particles, start.halos);
    Simulation simulation(scene, start);
    const studio::WorkTime drawing = studio::time_drawing(simulation, stage, kFullHd, kBudget);
    note_cost("drawing", drawing.seconds);
    passes_["picture"] = passes_table(fmt::format("Drawing {} particles", last_count_), drawing);
    if (!steps) {
      frames_ += fmt::format("| {} | | {:.3g} | |\n", last_count_, 1000 * drawing.seconds);
      return;
    }
    const studio::WorkTime step = studio::time_steps(simulation, kBudget);
    passes_["blur"] = passes_table(fmt::format("A step of blur with {} particles", last_count_), step);
    const double both = studio::time_drawing(simulation, stage, kFullHd, kBudget, true).seconds;
    frames_ += fmt::format("| {} | {:.3g} | {:.3g} | {:.3g} |\n", last_count_, 1000 * step.seconds,
                           1000 * drawing.seconds, 1 / both);
    if (last_count_ > 100'000 || !fits(kind_of({Method::direct, Device::gpu}), 0.5)) return;
    scene.method = Method::direct;
    simulation.reconfigure(scene);
    passes_["direct"] = passes_table(fmt::format("A step of direct with {} particles", last_count_),
                                     studio::time_steps(simulation, kBudget));
  }

  Source input_;
  const gl::DeviceInfo* gpu_;
  std::size_t last_count_ = 0;
  std::map<std::string, double> seconds_a_particle_;
  std::map<Method, double> cpu_errors_;
  std::string forces_, frames_;
  std::map<std::string, std::string> passes_;  // each kind's, for the most particles that it reached
  std::string targets_;
  std::vector<std::string> faults_;
};

}  // namespace

void write_report(const Options& options, Json& json, std::string& text) {
  if (io::ending_of(options.report) != ".md") require_table_ending(options.report, ".md");
  require_writable(options, options.report, "--report");
  const gl::DeviceInfo* const gpu = gl::find_device();
  std::string markdown = fmt::format("# Sombrero {}\n\n| | |\n|---|---|\n| CPU | {} |\n| GPU | {} |\n",
                                     SOMBRERO_VERSION, describe_device(Device::cpu),
                                     gpu != nullptr ? describe_device(Device::gpu) : "none with OpenGL 4.3");
  if (gpu != nullptr) {
    markdown +=
        fmt::format("| Driver | OpenGL {} |\n| Limits | Storage blocks of {} MiB, arrays of {} particles |\n",
                    gpu->version, gpu->largest_block >> 20, gpu->max_texels);
  }
  const Source input = open_scene(options);
  io::require_not_input(input.files, options.report, "--report");
  MachineReport report(input, gpu);
  const std::vector<std::int64_t> counts =
      options.counts.empty() ? std::vector(kReportCounts.begin(), kReportCounts.end()) : options.counts;
  const auto cases =
      options.counts.empty() ? std::span(studio::card_cases()) : std::span<const studio::CardCase>();
  ProgressLine line("measuring this machine", std::ssize(counts) + std::ssize(cases));
  for (const std::int64_t count : counts) {
    constexpr std::size_t kBytesAParticle = 500;  // for all the copies that exist at once
    if (count * kBytesAParticle < usable_memory()) report.measure(count);
    line.finish_part();
  }
  for (const studio::CardCase& wanted : cases) {
    report.measure_targets(wanted);
    line.finish_part();
  }
  report.check_gas();
  line.end();
  io::write_file(options.report, markdown + report.markdown());
  if (!report.faults().empty()) throw Failure("{}. The report is in {}", report.faults()[0], options.report);
  json = {{"report", options.report}};
  text = fmt::format("wrote {}\n", options.report);
}

}  // namespace sombrero::cli
