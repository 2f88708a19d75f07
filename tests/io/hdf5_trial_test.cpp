#include "io/hdf5/hdf5_trial.h"

#include "support/damaged_hdf5.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

TEST(Hdf5Trials, ReportACrashAsBadInputAndForwardOtherErrors) {
  const Scratch scratch;
  write_plain_hdf5(scratch.path("good"));
  write_crashing_hdf5(scratch.path("bad"));
  Hdf5Editor(scratch.path("empty")).attribute("Header", "Time", {0});
  const io::Hdf5Trials trials({.program = sombrero_path(), .patience = 120});
  EXPECT_EQ(read_path(scratch.path("good")).snapshot.particles.size(), 2U);
  EXPECT_EQ(io::part_count(scratch.path("good")), 1);
  EXPECT_THAT([&] { read_path(scratch.path("bad")); }, throws_input_error("bad: "));
  EXPECT_EQ(io::part_count(scratch.path("bad")), 0);
  EXPECT_THAT([&] { read_path(scratch.path("empty")); }, throws_input_error("empty: it holds no particles"));
  EXPECT_EQ(Process({sombrero_path(), "info", scratch.path("bad")}).wait().status, 2);
}

TEST(Hdf5Trials, TimeOutOnAFileThatHangsTheLibrary) {
  const Scratch scratch;
  write_hanging_hdf5(scratch.path("stuck"));
  const io::Hdf5Trials trials({.program = sombrero_path(), .patience = 0.2});
  EXPECT_THAT([&] { read_path(scratch.path("stuck")); },
              throws_input_error("stuck: it seems damaged: the HDF5 library had not read it"));
}

}  // namespace
}  // namespace sombrero::test
