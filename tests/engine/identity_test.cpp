// A particle is identified by its id, so the order of the rows changes no result beyond rounding.

#include <numeric>

#include "sombrero/engine/loading.h"
#include "sombrero/io/particle_file.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

/// Interleaves the galaxies.
std::vector<std::size_t> scattered_rows(std::size_t count) {
  std::vector<std::size_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, [](std::size_t row) { return row % 7; });
  return rows;
}

void expect_same_run_in_any_order(const Scene& scene, double tolerance) {
  Source source{"the scene", scene};
  Snapshot start = start_of(source);
  Simulation ordered(source.scene, start);
  const std::vector<std::size_t> rows = scattered_rows(start.particles.size());
  start.particles.permute(rows);
  Simulation scattered(source.scene, start);
  for (int step = 0; step < 3; ++step) ordered.step(), scattered.step();
  const Particles expected = ordered.snapshot().particles.select(rows),
                  found = scattered.snapshot().particles;
  EXPECT_EQ(found.id, start.particles.id);
  EXPECT_EQ(found.galaxy, start.particles.galaxy);
  EXPECT_EQ(found.component, expected.component);
  if (scene.gas.model == GasModel::galactic) {
    EXPECT_NE(found.component, start.particles.component) << "stars have formed";
  }
  double worst = 0;
  for (std::size_t i = 0; i < found.size(); ++i)
    worst = std::max(worst, glm::distance(found.velocity[i], expected.velocity[i]));
  EXPECT_LT(worst, tolerance) << "km/s";
}

using RowOrder = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(RowOrder);

TEST_P(RowOrder, DoesNotSplitAGalaxyForTheCentralMethod) {
  Scene scene = preset("antennae", 600);
  scene.method = Method::central;
  scene.device = GetParam();
  expect_same_run_in_any_order(scene, 1e-3);
}

TEST(RowOrderOnTheCpu, DoesNotChangeWhichGasFormsStars) {
  Scene scene = preset("spiral-gas", 1500);
  scene.method = Method::direct;
  scene.gas.threshold = 1e-3;
  scene.gas.efficiency = 1;
  expect_same_run_in_any_order(scene, 0.5);
}

TEST(RowOrderOnTheCpu, SurvivesEveryFormatThatHoldsGalaxies) {
  Source source{"the scene", preset("antennae", 200)};
  source.scene.galaxies[0].halo.mode = HaloMode::rigid;  // a table then holds the galaxies too
  Snapshot start = start_of(source);
  start.particles.permute(scattered_rows(start.particles.size()));
  const Scratch scratch;
  for (const auto& [name, format] :
       {std::pair("a.csv", io::FileFormat::table), {"a.hdf5", io::FileFormat::hdf5}}) {
    io::write_particles(scratch.path(name), format, source.scene, start);
    const Particles read = open_source(scratch.path(name)).particles->particles;
    EXPECT_EQ(read.id, start.particles.id) << name;
    EXPECT_EQ(read.galaxy, start.particles.galaxy) << name;
  }
}

}  // namespace
}  // namespace sombrero::test
