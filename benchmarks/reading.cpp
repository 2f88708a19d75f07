#include <unistd.h>

#include "benchmarks.h"
#include "sombrero/core/random.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"

namespace sombrero::benchmarks {
namespace {

/// The worst case for every format: full-precision values, individual masses, and interleaved components,
/// whose order a saved run must restore.
Simulation mixed_run(std::size_t count) {
  Sample sample = plummer_sample(count);
  Random random(2);
  for (std::size_t i = 0; i < count; ++i) {
    sample.particles.mass[i] *= random.uniform(0.5, 1.5);
    sample.particles.velocity[i] = random.direction(3);
    sample.particles.component[i] = i % 2 == 0 ? Component::disc : Component::halo;
  }
  sample.scene.method = Method::central;
  return {sample.scene, Snapshot{std::move(sample.particles)}};
}

struct Reading {
  double seconds = HUGE_VAL;
  double memory_ratio = 0;  // peak memory divided by the size of the particle data
};

/// The best of three times, reading from the operating system's file cache.
Reading write_and_read(Simulation& run, std::string_view ending) {
  constexpr double kOwnBytes =
      2 * sizeof(Vec3) + sizeof(double) + sizeof(std::int64_t) + sizeof(Component) + sizeof(std::uint16_t);
  const io::Path path =
      std::filesystem::temp_directory_path() / fmt::format("sombrero-reading-{}.{}", getpid(), ending);
  save_run(path, run, {});
  Reading result;
  for (int repeat = 0; repeat < 3; ++repeat) {
    const MemoryWatch memory;
    const Stopwatch watch;
    const Source source = open_source(path);
    result.seconds = std::min(result.seconds, watch.seconds());
    result.memory_ratio =
        std::max(result.memory_ratio, memory.peak_added() / (kOwnBytes * static_cast<double>(run.size())));
  }
  for (const io::Path& file : io::files_written(path, format_for_saving(path))) std::filesystem::remove(file);
  return result;
}

/// The best of three times to read a catalogue in Gaia's columns, and place it about the Sun.
double catalogue_seconds(std::size_t count) {
  const io::Path path =
      std::filesystem::temp_directory_path() / fmt::format("sombrero-gaia-{}.csv", getpid());
  std::string text = "source_id,ra,dec,parallax,pmra,pmdec,radial_velocity\n";
  Random random(3);
  for (std::size_t i = 0; i < count; ++i) {
    text += fmt::format("{},{},{},{},{},{},{}\n", (std::int64_t{1} << 62) + i, random.uniform(0, 360),
                        random.uniform(-90, 90), random.uniform(0.1, 5), random.normal(), random.normal(),
                        30 * random.normal());
  }
  io::write_file(path, text);
  double seconds = HUGE_VAL;
  for (int repeat = 0; repeat < 3; ++repeat) {
    const Stopwatch watch;
    const io::ParticleFile file = io::read_particles(io::InputFile(path));
    seconds = std::min(seconds, watch.seconds());
  }
  std::filesystem::remove(path);
  return seconds;
}

}  // namespace

bool reading_speed() {
  Scorecard card;
  const auto measure = [&](Simulation& run, std::string_view ending, std::optional<double> target) {
    const Reading reading = write_and_read(run, ending);
    const std::string what = fmt::format("{}M particles from .{}", run.size() / 1'000'000, ending);
    if (target) {
      card.at_most(what + ", seconds", reading.seconds, *target);
    } else {
      Scorecard::note(what + ", seconds", reading.seconds);
    }
    card.at_most(what + ", peak memory over their own", reading.memory_ratio, ending == "hdf5" ? 1.3 : 2);
  };
  Simulation small = mixed_run(1'000'000);
  measure(small, "csv", 1);
  measure(small, "hdf5", std::nullopt);
  card.at_most("1M rows of a Gaia catalogue, seconds", catalogue_seconds(1'000'000), 1);
  Simulation large = mixed_run(10'000'000);
  measure(large, "hdf5", 3);
  measure(large, "gadget", std::nullopt);
  measure(large, "tipsy", std::nullopt);
  return card.all_met();
}

}  // namespace sombrero::benchmarks
