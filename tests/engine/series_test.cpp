#include "engine/series.h"

#include "engine/fitting.h"
#include "sombrero/engine/loading.h"
#include "support/hdf5_editor.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

using Names = std::vector<std::string>;

class Series : public testing::Test {
 protected:
  void add(const Names& names, io::FileFormat format = io::FileFormat::hdf5, double parts = 1) const {
    for (const std::string& name : names) {
      std::filesystem::create_directories(io::Path(scratch.path(name)).parent_path());
      io::write_particles(scratch.path(name), format, {}, Snapshot{on_x_axis({1}, {1})});
      if (parts > 1)
        Hdf5Editor(scratch.path(name)).attribute("Header", "NumFilesPerSnapshot", {parts}).remove("Sombrero");
    }
  }
  [[nodiscard]] Names series(const std::string& name) const {
    Names names;
    for (const io::Path& path : series_of(scratch.path(name)))
      names.push_back(path.lexically_relative(scratch.path("")));
    return names;
  }

  Scratch scratch;
};

TEST_F(Series, IsSortedByNumberAndLeavesOthersOut) {
  const Names run = {"run2_snap_8.hdf5", "run2_snap_009.hdf5", "run2_snap_1000.hdf5"};
  add(run);
  add({"run3_snap_001.hdf5", "run2_snap_001.h5", "last.hdf5"});
  for (int frame = 0; frame < 5; ++frame)
    std::ignore = scratch.write(fmt::format("log_{}.txt", frame), "text");
  EXPECT_EQ(series(run[1]), run);
  EXPECT_EQ(series(""), run);
  EXPECT_EQ(series("last.hdf5"), Names{"last.hdf5"});
  EXPECT_EQ(open_source(scratch.path("")).files.at(0), scratch.path(run[0]));
}

TEST_F(Series, ANumberAtTheEndIsAPartOnlyIfTheHeaderSaysSo) {
  add({"galaxy.0", "galaxy.1", "tipsy.000064", "tipsy.000128"}, io::FileFormat::tipsy);
  add({"snap_000.0", "snap_000.1", "snap_001.0", "snap_001.1", "ics.0.hdf5", "ics.1.hdf5"},
      io::FileFormat::hdf5, 2);
  EXPECT_EQ(series("galaxy.1"), Names({"galaxy.0", "galaxy.1"}));
  EXPECT_EQ(series("tipsy.000128"), Names({"tipsy.000064", "tipsy.000128"}));
  EXPECT_EQ(series("snap_001.1"), Names({"snap_000.0", "snap_001.0"}));
  EXPECT_EQ(series("ics.1.hdf5"), Names{"ics.1.hdf5"});
  for (const char* whole : {"snap_001", "ics", "ics.hdf5"})
    EXPECT_EQ(open_source(scratch.path(whole)).scene.particles, 2);
}

TEST_F(Series, SnapshotsMayLieInFoldersOfTheirOwn) {
  const Names firsts = {"snapshot_027_z000p101/snap_027_z000p101.0.hdf5",
                        "snapshot_028_z000p000/snap_028_z000p000.0.hdf5"};
  add(firsts, io::FileFormat::hdf5, 2);
  add({"snapshot_028_z000p000/snap_028_z000p000.1.hdf5"}, io::FileFormat::hdf5, 2);
  EXPECT_EQ(series(firsts[1]), firsts);
  EXPECT_EQ(series(""), firsts);
}

TEST_F(Series, AFolderWithoutASeriesIsRefused) {
  std::ignore = scratch.write("frame_001.png", "");
  EXPECT_THAT([&] { series_of(scratch.path("")); }, throws_input_error("no numbered snapshots"));
}

TEST(Opening, DarkMatterIsShownOnlyWhenThereIsLittleElse) {
  const Scratch scratch;
  Snapshot snapshot{on_x_axis({1, 2}, {1, 1})};
  for (const Component other : {Component::halo, Component::disc}) {
    snapshot.particles.component = {Component::halo, other};
    io::write_particles(scratch.path("snap"), io::FileFormat::gadget, {}, snapshot);
    EXPECT_EQ(open_source(scratch.path("snap")).scene.view.show_halo, other == Component::halo);
  }
}

TEST(Opening, FittingALargeFileFromASampleMatchesFittingItWhole) {
  const Snapshot snapshot{plummer_ball(600'000)};
  Source source{.scene = {.units = UnitSystem::n_body, .particles = 600'000},
                .particles = std::make_shared<Snapshot>(snapshot)};
  // An eighth as many particles are fitted without sampling. Their spacing is twice as large.
  Scene fewer = source.scene;
  Snapshot eighth{plummer_ball(75'000)};
  fit_to_particles(fewer, eighth);
  start_of(source);
  // Each is a quantile of a few probes, so they differ by chance.
  EXPECT_NEAR(2 * source.scene.law().softening / fewer.law().softening, 1, 0.3);
  EXPECT_NEAR(std::sqrt(2) * source.scene.dt.value_or(0) / fewer.dt.value_or(0), 1, 0.3);
}

TEST(Opening, ASceneFileIsAlsoRecognisedByItsContent) {
  const Scratch scratch;
  EXPECT_EQ(open_source(scratch.write("scene.toml.txt", "\xEF\xBB\xBFseed = 4\r\n")).scene.seed, 4);
}

}  // namespace
}  // namespace sombrero::test
