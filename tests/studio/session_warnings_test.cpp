#include "sombrero/engine/loading.h"
#include "studio/session.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> warnings_after(int steps, studio::Session& session) {
  for (int step = 0; step < steps; ++step) session.step(Progress::unwatched());
  session.observe(false, Progress::unwatched());
  return session.report().warnings;
}

using SessionWarningsOn = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(SessionWarningsOn);

TEST_P(SessionWarningsOn, DriftShowsAndIsSavedButToolsAndEditsCauseNone) {
  Scene scene = preset("figure-eight", 3);
  scene.device = GetParam();
  studio::Session session({"eight", scene}, Progress::unwatched());
  EXPECT_THAT(warnings_after(5, session), IsEmpty());
  session.set_controls({.attractor = Attractor{{3, 0, 0}, 1, 3}});
  EXPECT_THAT(warnings_after(5, session), IsEmpty());
  session.set_controls({});
  EXPECT_THAT(warnings_after(5, session), IsEmpty());
  session.throw_in({Projectile::Kind::mass, 1, 1, {9, 0, 0}, {0, 3, 0}}, false, Progress::unwatched());
  EXPECT_THAT(warnings_after(5, session), IsEmpty());

  scene.integrator = Integrator::euler;
  studio::Session drifting({"eight", scene}, Progress::unwatched());
  EXPECT_THAT(warnings_after(60, drifting), ElementsAre(HasSubstr("energy has drifted by +")));
  const Scratch scratch;
  drifting.save(scratch.path("run.hdf5"), View());
  studio::Session resumed(open_source(scratch.path("run.hdf5")), Progress::unwatched());
  EXPECT_THAT(warnings_after(1, resumed), ElementsAre(HasSubstr("between times 0 and 0.61")));
  scene.integrator = Integrator::leapfrog;
  drifting.reconfigure(scene);
  EXPECT_THAT(warnings_after(5, drifting), IsEmpty());
}

TEST(SessionWarnings, InaccurateForcesWarnUntilTheyAreFixed) {
  Scene scene = preset("plummer", 500);
  scene.device = Device::cpu;
  scene.close_pairs = false;
  scene.refinement = 0;
  scene.grid = 8;
  studio::Session session({"ball", scene}, Progress::unwatched());
  EXPECT_THAT(warnings_after(1, session), testing::Contains(HasSubstr("off the exact sum")));
  scene.method = Method::direct;
  session.reconfigure(scene);
  EXPECT_THAT(warnings_after(1, session), IsEmpty());
}

TEST(SessionWarnings, InputWarningsShowOnceAcrossRestarts) {
  const Scratch scratch;
  Source input = open_source(scratch.write("dust.csv", "mass,x,y,z\n0,1,0,0\n0,2,0,0\n"));
  input.warnings = {"from the reader"};
  for (int restart = 0; restart < 2; ++restart) {
    studio::Session session(input, Progress::unwatched());
    EXPECT_THAT(warnings_after(restart, session), ElementsAre("from the reader", HasSubstr("mass is zero")));
    input = session.input();
  }
}

}  // namespace
}  // namespace sombrero::test
