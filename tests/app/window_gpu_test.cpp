// The real window's choice of GPU, and what it does when that fails.

#include "app/real_window.h"
#include "sombrero/engine/loading.h"
#include "spy/gl_spy.h"

namespace sombrero::test {
namespace {

class WindowOnFailingGpu : public RealWindow {
 protected:
  void launch_until(const std::string& fault) {
    environment = {std::string("LD_PRELOAD=") + gl_spy::path(), "GL_SPY_FAULT=" + fault + ":400"};
    launch({"plummer", "--particles", "1500", "--method", "direct", "--device", "gpu", "--size", "1000x720"});
  }
};

TEST_F(WindowOnFailingGpu, FallsBackToTheCpuAndSaysSo) {
  launch_until("drop");
  EXPECT_TRUE(shows("error", "Going on on the CPU"));
  EXPECT_TRUE(shows("title", "direct on the cpu"));
  const double steps = number("steps");
  EXPECT_TRUE(eventually([&] { return number("steps") > steps + 5; }));
  EXPECT_EQ(text("device"), "cpu");
  EXPECT_GT(brightness(kCentre, 40), 60);
}

TEST_F(WindowOnFailingGpu, SavesForRecoveryWhenItsOwnContextIsLost) {
  launch_until("reset-all");
  const Outcome outcome = wait_for_exit();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err,
              testing::AllOf(testing::HasSubstr("was reset"), testing::HasSubstr("next window offers it")));
  const std::filesystem::directory_iterator kept(scratch.path("STATE/sombrero"));
  EXPECT_EQ(open_source(io::Path(kept->path()).replace_extension(".hdf5")).particles->particles.size(),
            1500U);
}

class WindowOnALaptop : public RealWindow {
 protected:
  std::string card_with(const Words& settings) {
    environment = {std::string("LD_PRELOAD=") + gl_spy::path(), "GL_SPY_CARDS=Intel UHD Graphics;NVIDIA RTX"};
    environment.insert(environment.end(), settings.begin(), settings.end());
    launch({"plummer", "--particles", "300", "--size", "1000x720"});
    const std::string card = text("card");
    return card.substr(0, card.find(','));
  }
};

TEST_F(WindowOnALaptop, TakesTheDiscreteCard) { EXPECT_EQ(card_with({}), "NVIDIA RTX"); }

TEST_F(WindowOnALaptop, KeepsTheUsersOwnChoice) {
  EXPECT_EQ(card_with({"DRI_PRIME=0"}), "Intel UHD Graphics");
}

TEST_F(WindowOnALaptop, OpensOnADisplayThatCannotOffload) {
  EXPECT_EQ(card_with({"GL_SPY_NO_OFFLOAD=1"}), "Intel UHD Graphics");
}

TEST_F(RealWindow, OpensOnOpenGl33WithPhysicsOnTheCpu) {
  environment = older_opengl("3.3");
  open("sombrero-3d");
  play(2);
  EXPECT_TRUE(shows("title", "on the cpu"));
  EXPECT_GT(brightness(kCentre, 40), 60);
  click({"Advanced", "device", "gpu"});
  EXPECT_TRUE(shows("error", "need OpenGL 4.3"));
  play(2);
  EXPECT_TRUE(shows("title", "on the cpu"));
}

}  // namespace
}  // namespace sombrero::test
