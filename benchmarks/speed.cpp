#include <omp.h>

#include "benchmarks.h"
#include "compute/gl/context.h"
#include "engine/methods.h"
#include "render/renderer.h"
#include "sombrero/engine/comparison.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"
#include "studio/observer.h"

namespace sombrero::benchmarks {
namespace {

void score_errors(Scorecard& card, const std::string& name, const Sample& sample, Device device) {
  const Measurement blur = compare_methods(sample.scene, sample.particles, {{{Method::blur, device}}})[0];
  card.at_most(name + ": median error, %", 100 * blur.error_median, 1);
  card.at_most(name + ": 99th percentile, %", 100 * blur.error_p99, 5);
}

/// Direct summation is timed on 65,536 particles and scaled by N^2. The two methods alternate, so both run
/// under the same machine load.
double score_against_direct(Scorecard& card, const std::string& name, Sample (*make)(std::size_t),
                            double target) {
  constexpr std::size_t kForDirect = 65'536;
  Simulation direct = simulation_of(make(kForDirect), Method::direct);
  Simulation blur = simulation_of(make(kMillion), Method::blur);
  double direct_seconds = HUGE_VAL;
  double blur_seconds = HUGE_VAL;
  for (int round = 0; round < 12; ++round) {
    direct_seconds =
        std::min(direct_seconds, direct.time_forces() * square(static_cast<double>(kMillion) / kForDirect));
    blur_seconds = std::min(blur_seconds, fastest(3, [&] { blur.time_forces(); }));
  }
  Scorecard::note(name + ": direct, s (extrapolated)", direct_seconds);
  Scorecard::note(name + ": blur, s", blur_seconds);
  card.at_least(name + ": speed-up", direct_seconds / blur_seconds, target);
  score_errors(card, name, make(kMillion), Device::cpu);
  return blur_seconds;
}

}  // namespace

bool direct_speed() {
  constexpr std::size_t kCount = 32'768;
  Simulation direct = simulation_of(plummer_sample(kCount), Method::direct);
  Sample mixed = plummer_sample(kCount);
  for (std::size_t i = 0; i < kCount; i += 2) mixed.particles.mass[i] *= 2;
  Simulation unequal = simulation_of(mixed, Method::direct);
  double unequal_seconds = HUGE_VAL;
  const int threads = omp_get_max_threads();
  double peak = 0;
  std::array<double, 2> seconds = {HUGE_VAL, HUGE_VAL};
  for (int round = 0; round < 30; ++round) {
    for (const int used : {1, 2}) {
      omp_set_num_threads(used);
      seconds[used - 1] = std::min(seconds[used - 1], direct.time_forces());
    }
    unequal_seconds = std::min(unequal_seconds, unequal.time_forces());
    peak = std::max(peak, measure_fma_peak());
  }
  omp_set_num_threads(threads);
  const double pairs_per_second = square(static_cast<double>(kCount)) / seconds[1];
  Scorecard card;
  Scorecard::note("FMA peak of two threads, GFLOP/s", peak / 1e9);
  Scorecard::note("Pairs a second, as N², billions", pairs_per_second / 1e9);
  card.at_least("Part of the peak at 20 flop a pair, %", 100 * 20 * pairs_per_second / peak, 70);
  Scorecard::note("The same when neighbouring particles differ in mass, %",
                  100 * 20 * pairs_per_second / peak * seconds[1] / unequal_seconds);
  card.at_least("Two threads against one", seconds[0] / seconds[1], 1.8);
  return card.all_met();
}

bool blur_speed() {
  Scorecard card;
  double large_seconds = 0;
  double peak_bytes = 0;
  {
    const MemoryWatch memory;
    Simulation large = simulation_of(plummer_sample(10 * kMillion), Method::blur);
    large_seconds = fastest(5, [&] { large.time_forces(); });
    for (int step = 0; step < 3; ++step) large.step();
    peak_bytes = memory.peak_added();
  }
  const double seconds = score_against_direct(card, "3D, 1M", plummer_sample, 700);
  score_against_direct(card, "2D, 1M", disc_sample, 2500);
  Scorecard::note("3D, 10M: blur, s", large_seconds);
  card.at_most("3D, 10M: time against 1M", large_seconds / seconds, 11);
  card.at_most("3D, 10M: peak bytes a particle while stepping", peak_bytes / (10 * kMillion), 150);
  score_errors(card, "3D, 10M", plummer_sample(10 * kMillion), Device::cpu);
  return card.all_met();
}

bool blur_against_tree() {
  struct Comparison {
    std::int64_t count;
    Method other_method;
    double target;
  };
  Scorecard card;
  Scene scene = io::find_preset("sombrero-3d").value();
  scene.device = Device::cpu;
  for (const auto& [count, other_method, target] : {Comparison{10'000, Method::direct, 3},
                                                    {10'000, Method::tree, 0},
                                                    {60'000, Method::tree, 1},
                                                    {200'000, Method::tree, 1.3},
                                                    {kMillion, Method::tree, 2}}) {
    scene.particles = count;
    const Sample sample{scene, generate(scene).particles};
    Simulation blur = simulation_of(sample, Method::blur);
    Simulation other = simulation_of(sample, other_method);
    glm::dvec2 seconds(HUGE_VAL);
    for (int round = 0; round < 40; ++round)
      seconds = glm::min(seconds, {blur.time_forces(), other.time_forces()});
    const std::string name = fmt::format("{} particles: blur {:.3g} ms, {} {:.3g}", count, 1000 * seconds.x,
                                         name_of(other_method), 1000 * seconds.y);
    target > 0 ? card.at_least(name + ": speed-up", seconds.y / seconds.x, target)
               : Scorecard::note(name + ": speed-up", seconds.y / seconds.x);
    const Measurement errors = compare_methods(scene, sample.particles, {{{Method::blur, Device::cpu}}})[0];
    card.at_most(fmt::format("The same: median error {:.2f}%; 99th percentile, %", 100 * errors.error_median),
                 100 * errors.error_p99, 3);
  }
  const MemoryWatch memory;
  scene.particles = 10 * kMillion;
  Simulation large(scene, generate(scene));
  for (int step = 0; step < 3; ++step) large.step();
  card.at_most("10M particles: peak bytes each, generating and stepping",
               memory.peak_added() / (10 * kMillion), 150);
  return card.all_met();
}

bool generation_speed() {
  Scorecard card;
  for (const char* name : {"sombrero-3d", "milky-way-andromeda", "cosmic-web"}) {
    Scene scene = io::find_preset(name).value();
    scene.particles = kMillion;
    card.at_most(fmt::format("`{}`, 1M particles, s", name), fastest(3, [&] { generate(scene); }), 2);
  }
  return card.all_met();
}

bool drawing_speed() {
  fmt::print("\nRenderer: {}\n", describe_device(Device::gpu));
  const Scorecard card;
  render::Renderer renderer;
  const render::Target screen(1280, 720, {GL_RGBA8});
  // The window's settings without a GPU, and with one.
  for (const auto& [count, coarseness] : {std::pair(30'000, 4), {200'000, 1}}) {
    Scene scene = io::find_preset("sombrero-3d").value();
    scene.particles = count;
    Snapshot start = generate(scene);
    const render::Stage stage = render::stage_for(scene, start.particles);
    Simulation simulation(scene, std::move(start));
    studio::Observer observer(stage);
    observer.refresh(simulation, scene.view, 1);
    const render::Subject subject = observer.subject(simulation);
    const render::Canvas canvas{screen.framebuffer(),
                                screen.width(),
                                screen.height(),
                                coarseness,
                                0,
                                coarseness > 1 ? 4500 : render::kDefaultSingleStars};
    const auto draw = [&] {
      renderer.draw(subject, scene.view, canvas);
      glFinish();
    };
    Scorecard::note(fmt::format("{} particles at 1280x720, smooth light at 1/{} size, ms", count, coarseness),
                    1000 * fastest(10, draw));
  }
  return card.all_met();
}

}  // namespace sombrero::benchmarks
