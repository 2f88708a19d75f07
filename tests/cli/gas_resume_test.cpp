// Saved runs with gas in an expanding box.

#include "support/commands.h"
#include "support/hdf5_editor.h"

namespace sombrero::test {
namespace {

class CosmicGasRun : public Commands {
 protected:
  void succeed(const std::string& line) const { std::ignore = report(line); }

  const std::string box = "run lcdm --particles 250 --periodic 3000 --set gas.model=adiabatic ";
};

TEST_F(CosmicGasRun, ResumesExactlyAndWithoutTheDatasetThatEarlierReleasesLack) {
  succeed(box + "--steps 2 --output @whole.csv");
  succeed(box + "--steps 1 --output @part.hdf5");
  succeed("run @part.hdf5 --steps 1 --output @resumed.csv");
  EXPECT_TRUE(text_of("whole.csv") == text_of("resumed.csv"));
  Hdf5Editor(scratch.path("part.hdf5")).remove("Sombrero/Solver/Gas/ViscousVirials");
  succeed("run @part.hdf5 --steps 1");
}

}  // namespace
}  // namespace sombrero::test
