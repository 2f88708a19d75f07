#include <gtest/gtest.h>

#include "compute/gl/context.h"
#include "spy/gl_spy.h"
#include "support/process.h"

namespace {

/// Fails any test during which the OpenGL driver reported an error.
class DriverWatch : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override {
    errors_ = sombrero::gl::reported_errors();
#ifdef SOMBRERO_HAS_GL_SPY
    gl_spy::restart_shuffling();
#endif
  }
  void OnTestEnd(const testing::TestInfo& /*test*/) override {
    EXPECT_EQ(sombrero::gl::reported_errors(), errors_) << "OpenGL reported errors";
  }
  int errors_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
  // The user's presets and settings must neither affect the tests nor be changed by them.
  const sombrero::test::Scratch home;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"})
    setenv(variable, home.path("").c_str(), 1);
  // OpenMP has already read this. Programs that the tests start should use their own default, as they do for
  // a user.
  unsetenv("GOMP_SPINCOUNT");
  setenv("GL_SPY_STRICT", "1", 0);
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new DriverWatch);
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
