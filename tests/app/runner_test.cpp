#include "app/editor.h"
#include "models/population.h"
#include "sombrero/engine/diagnostics.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

class EditedScene : public testing::Test {
 protected:
  bool reaches(const std::function<bool()>& condition) {
    return eventually([&] {
      status = runner.take_status();
      editor.follow(status);
      return status.settled && status.subject.positions && condition();
    });
  }

  app::Runner runner{[] {}, [] {}};
  app::Editor editor{runner, app::limits_of(app::Quality::low)};
  app::Status status;
};

TEST_F(EditedScene, AChangeCancelsASlowStepAndKeepsTheState) {
  Scene scene = preset("sombrero-2d", 2'000'000);
  scene.method = Method::direct;  // minutes a step
  editor.open({"big", scene}, true);
  ASSERT_TRUE(
      reaches([&] { return status.activity == app::Status::Activity::stepping && status.progress > 0; }));
  const auto particles = status.subject.identities;
  editor.scene().method = Method::central;
  editor.commit();
  ASSERT_TRUE(reaches([&] { return status.steps > 0; }));
  EXPECT_EQ(status.subject.identities, particles);
}

TEST_F(EditedScene, AnAddedGalaxyFallsInWhileThePictureStaysOnThePair) {
  runner.play(false);
  editor.open({"hat", preset("sombrero-3d", 2000)});
  ASSERT_TRUE(reaches([] { return true; }));
  editor.add_galaxy(std::nullopt, status.subject.stage);
  ASSERT_TRUE(reaches([&] { return status.input.scene.galaxies.size() == 2; }));
  const Galaxy& added = status.input.scene.galaxies[1];
  const Galaxy& host = status.input.scene.galaxies[0];
  EXPECT_NEAR(glm::distance(added.velocity, host.velocity) / host.observed_speed, 0.55, 0.1);
  // The host's rigid halo is most of the mass.
  const double newcomer = models::total_mass(added, status.input.scene);
  const double share = newcomer / (newcomer + models::total_mass(host, status.input.scene));
  EXPECT_LT(share, 0.25);
  EXPECT_LT(glm::distance(status.subject.stage.centre, share * added.position), 0.1);
  Simulation simulation = start_simulation(status.input.scene);
  EXPECT_LT(glm::length(diagnose(simulation).momentum), 0.01 * added.halo.mass * glm::length(added.velocity));
}

TEST_F(EditedScene, OnlyStructuralEditsRestart) {
  runner.play(false);
  editor.open({"small", preset("collapse", 500)});
  runner.step_once();
  ASSERT_TRUE(reaches([&] { return status.steps == 1; }));
  editor.scene().softening = 0.3;
  editor.scene().view.exposure = 3;
  editor.commit();
  ASSERT_TRUE(reaches([&] { return status.input.scene.softening == 0.3; }));
  EXPECT_EQ(status.steps, 1);
  editor.scene().cloud.mass = 2;
  editor.commit();
  ASSERT_TRUE(reaches([&] { return status.input.scene.cloud.mass == 2; }));
  EXPECT_EQ(status.steps, 0);
  EXPECT_EQ(editor.scene().view.exposure, 3);
}

TEST_F(EditedScene, ARefusedEditIsUndoneAndLosesNothing) {
  editor.open({"small", preset("collapse", 500)});
  ASSERT_TRUE(reaches([&] { return status.steps > 2; }));
  editor.scene().cloud.mass = 0;
  editor.commit();
  ASSERT_TRUE(reaches([&] { return !status.error.empty(); }));
  EXPECT_EQ(editor.scene().cloud.mass, 1);
  EXPECT_GT(status.steps, 2);
}

TEST_F(EditedScene, ARefusedSceneLeavesTheOldOneToResetTo) {
  editor.open({"small", preset("collapse", 500)});
  ASSERT_TRUE(reaches([&] { return status.steps > 0; }));
  editor.scene().view.exposure = 3;
  editor.open({"empty", Scene()});
  ASSERT_TRUE(reaches([&] { return !status.error.empty(); }));
  EXPECT_EQ(editor.name(), "small");
  EXPECT_EQ(editor.original().cloud.mass, 1);
  EXPECT_EQ(editor.scene().view.exposure, 3);
}

TEST_F(EditedScene, WithoutAGpuPresetsAreLighterAndCompareGivesBothMethods) {
  editor.open({"flat", preset("sombrero-2d", 100'000)});
  runner.compare({});
  ASSERT_TRUE(reaches([&] { return status.comparison.size() == 2; }));
  EXPECT_TRUE(editor.is_limited());
  EXPECT_LT(status.comparison[1].particles, 100'000U);
  EXPECT_EQ(status.comparison[0].method, Method::direct);
  EXPECT_LT(status.comparison[1].error_median, 0.02);
}

}  // namespace
}  // namespace sombrero::test
