// Tests of GPU failures, by fault injection.

#include "numerics/quantile.h"
#include "sombrero/engine/loading.h"
#include "spy/gl_spy.h"
#include "support/commands.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

class SpiedCommands : public Commands {
 protected:
  [[nodiscard]] Outcome run_with(const std::vector<std::string>& settings, const std::string& line) const {
    std::vector<std::string> before = {"env", "-C", scratch.path(""),
                                       "XDG_STATE_HOME=" + scratch.path("state"),
                                       std::string("LD_PRELOAD=") + gl_spy::path()};
    before.insert(before.end(), settings.begin(), settings.end());
    return Process(words(line, before)).wait();
  }
  [[nodiscard]] Snapshot saved(const std::string& name) const {
    return *open_source(scratch.path(name)).particles;
  }
};

struct Injection {
  std::string fault;
  std::string cause;
};

class FailingGpu : public SpiedCommands, public testing::WithParamInterface<Injection> {};

TEST_P(FailingGpu, EndsARunWithItsCauseAndTheLastGoodState) {
  for (const std::string method : {"direct", "blur"}) {
    SCOPED_TRACE(method);
    const std::string start = "run plummer --particles 300 --method " + method;
    const Outcome outcome =
        run_with({"GL_SPY_FAULT=" + GetParam().fault + ":700"},
                 start + " --device gpu --steps 1e5 --checkpoint @kept.hdf5 --checkpoint-every 2");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(GetParam().cause), HasSubstr("last good state is in")));
    const Snapshot kept = saved("kept.hdf5");
    ASSERT_GT(kept.time, 0);
    ASSERT_EQ(run(fmt::format("{} --device cpu --until {} --output @sound.hdf5", start, kept.time)).status,
              0);
    const Snapshot reference = saved("sound.hdf5");
    std::vector<double> errors;
    for (std::size_t i = 0; i < reference.particles.size(); ++i)
      errors.push_back(glm::distance(kept.particles.position[i], reference.particles.position[i]));
    EXPECT_LT(quantile(errors, 0.9), 0.003);
  }
}

TEST_P(FailingGpu, NeverReportsSuccess) {
  for (const std::string line :
       {"forces plummer --particles 300 --device gpu --output @a.csv",
        "bench plummer --counts 300 --device gpu", "run plummer --particles 300 --device gpu --steps 0",
        "render plummer --particles 300 --device cpu --size 64x64 --output @a.png"}) {
    const Outcome outcome = run_with({"GL_SPY_FAULT=" + GetParam().fault + ":1"}, line);
    EXPECT_EQ(outcome.status, 1) << line;
    EXPECT_THAT(outcome.err, HasSubstr(GetParam().cause)) << line;
  }
  EXPECT_FALSE(std::filesystem::exists(scratch.path("a.csv")) ||
               std::filesystem::exists(scratch.path("a.png")));
}

INSTANTIATE_TEST_SUITE_P(WithGpu, FailingGpu,
                         testing::Values(Injection{"drop", "stopped running"},
                                         Injection{"reset", "was reset"},
                                         Injection{"hang", "stopped answering"},
                                         Injection{"error", "OpenGL error 0x502"}),
                         [](const auto& test) { return test.param.fault; });

using SpiedCommandsWithGpu = SpiedCommands;

TEST_F(SpiedCommandsWithGpu, AnyAllocationMayFail) {
  int rescued = 0;
  int first_refused = 1;
  for (; first_refused < 100; first_refused += 2) {
    const Outcome outcome = run_with({fmt::format("GL_SPY_FAULT=memory:{}", first_refused)},
                                     "run plummer --particles 300 --device gpu --steps 3");
    if (outcome.status == 0) break;
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("the GPU has no room"));
    rescued += outcome.err.find("last good state is in plummer-interrupted") != std::string::npos ? 1 : 0;
  }
  EXPECT_THAT(first_refused, testing::AllOf(testing::Gt(10), testing::Lt(100)));
  EXPECT_GT(rescued, 0);
}

TEST_F(SpiedCommandsWithGpu, AutoTimesANewDriverOnceAndRemembers) {
  const std::string line = "forces plummer --particles 2000 --method direct";
  EXPECT_THAT(run_with({"GL_SPY_RENDERER=Card A"}, line).err,
              testing::ContainsRegex("auto took .*Card A.* ms against"));
  EXPECT_THAT(run_with({"GL_SPY_RENDERER=Card A"}, line).err, HasSubstr("as timed before"));
  EXPECT_THAT(run_with({"GL_SPY_RENDERER=Card B"}, line).err, HasSubstr("ms against"));
}

TEST_F(SpiedCommandsWithGpu, AutoAvoidsADriverThatIsWrongOrFails) {
  const std::string line = "run plummer --particles 2000 --steps 1";
  const Outcome failing = run_with({"GL_SPY_RENDERER=Card A", "GL_SPY_FAULT=drop:1"}, line);
  EXPECT_THAT(failing.err, HasSubstr("auto took the CPU, since Card A failed"));
  const Outcome wrong = run_with({"GL_SPY_RENDERER=Card A", "GL_SPY_FAULT=wrong:1"}, line);
  const Outcome later = run_with({"GL_SPY_RENDERER=Card A"}, line + " --method direct");
  for (const Outcome& outcome : {wrong, later})
    EXPECT_THAT(outcome.err, HasSubstr("forces of Card A disagree"));
  for (const Outcome& outcome : {failing, wrong, later}) EXPECT_THAT(outcome.out, HasSubstr("on the cpu"));
}

TEST_F(SpiedCommandsWithGpu, TheAutomaticMethodAvoidsADriverThatIsWrongOrFails) {
  const std::string line = "run plummer --particles 2000 --steps 1 --method auto";
  for (const std::string fault : {"GL_SPY_REJECT=find_lone_points", "GL_SPY_FAULT=drop:1"}) {
    const Outcome failing = run_with({"GL_SPY_RENDERER=Card A", fault}, line);
    EXPECT_EQ(failing.status, 0) << failing.err;
  }
  const Outcome wrong = run_with({"GL_SPY_RENDERER=Card B", "GL_SPY_FAULT=wrong:1"}, line);
  EXPECT_THAT(wrong.out, HasSubstr("on the cpu"));
  EXPECT_THAT(run_with({"GL_SPY_RENDERER=Card B"}, "run plummer --particles 2000 --steps 1").err,
              HasSubstr("forces of Card B disagree"));
}

TEST_F(SpiedCommandsWithGpu, PointsDrawThePictureIfTheSplatShaderIsRejected) {
  const std::string draw = "render plummer --particles 12000 --device cpu --size 64x64 --output @";
  const Outcome rejected = run_with({"GL_SPY_REJECT=GL_NV_shader_atomic_float"}, draw + "a.png");
  EXPECT_EQ(rejected.status, 0) << rejected.err;
  EXPECT_GT(text_of("a.png").size(), 1000U);
}

TEST_F(SpiedCommandsWithGpu, ASceneThatDoesNotFitInVideoMemoryIsRefusedOrLeftToTheCpu) {
  const std::vector<std::string> small = {"GL_SPY_RENDERER=Card A", "GL_SPY_MEMORY=2"};
  const std::string line = "run plummer --particles 40000 --method central --steps 3";
  const Outcome forced = run_with(small, line + " --device gpu");
  EXPECT_EQ(forced.status, 1);
  EXPECT_THAT(forced.err, HasSubstr("the GPU has no room"));
  const Outcome automatic = run_with(small, line);
  EXPECT_THAT(automatic.out, HasSubstr("on the cpu"));
  EXPECT_THAT(automatic.err, testing::Not(HasSubstr("failed")));
  EXPECT_EQ(run_with({"GL_SPY_MEMORY=10"}, line + " --device gpu").status, 0);
}

TEST_F(SpiedCommands, TheDiscreteCardIsTheDefault) {
  for (const auto& [slow, fast] : std::vector<std::pair<std::string, std::string>>{
           {"Mesa Intel(R) Xe Graphics (TGL GT2)", "NVIDIA GeForce RTX 3050 Laptop GPU"},
           {"Mesa Intel(R) Arc(tm) Graphics (MTL)", "Mesa Intel(R) Arc(tm) A370M Graphics (DG2)"},
           {"AMD Radeon 780M (radeonsi, phoenix, LLVM 19.1.7)", "AMD Radeon RX 7600S (radeonsi, navi33)"},
           {"AMD Radeon Graphics (renoir, LLVM 15.0.6)", "AMD Radeon Graphics (navi21, LLVM 15.0.6)"}}) {
    EXPECT_THAT(
        run_with({fmt::format("GL_SPY_CARDS={};{}", slow, fast)}, "forces @pair.csv --device gpu").out,
        HasSubstr(fast));
  }
}

TEST_F(SpiedCommands, OnlyTheCardThatCudaShowsIsOpened) {
  const auto opened = [&](std::vector<std::string> settings, const std::string& line) {
    settings.insert(settings.begin(), {"-u", "CUDA_VISIBLE_DEVICES", "GL_SPY_VERBOSE=1",
                                       "GL_SPY_CARDS=NVIDIA A;NVIDIA B;NVIDIA C"});
    settings.insert(settings.begin(), "env");
    const std::string log = run_with(settings, line).err;
    std::string cards;
    for (const char card : {'A', 'B', 'C'}) {
      if (log.find(std::string("opened NVIDIA ") + card) != std::string::npos) cards += card;
    }
    return cards;
  };
  const std::string forces = "forces @pair.csv --device gpu";
  EXPECT_EQ(opened({}, forces), "A");
  EXPECT_EQ(opened({}, "devices"), "ABC");
  EXPECT_EQ(opened({"CUDA_VISIBLE_DEVICES=2,1"}, forces), "C");
  EXPECT_EQ(opened({"CUDA_VISIBLE_DEVICES=2,1"}, "devices"), "BC");
  EXPECT_EQ(opened({"CUDA_VISIBLE_DEVICES=GPU-1"}, "devices"), "B");
  EXPECT_EQ(opened({"CUDA_VISIBLE_DEVICES=1", "GL_SPY_NO_CUDA=1"}, "devices"), "B");
  EXPECT_EQ(opened({"CUDA_VISIBLE_DEVICES="}, "devices"), "");
  EXPECT_EQ(opened({"CUDA_VISIBLE_DEVICES=-1"}, "devices"), "");
}

TEST_F(SpiedCommandsWithGpu, TheReportNamesTheCardAndFailsOnlyIfItIsWrong) {
  const std::string line = "bench --counts 2000 --report @report.md";
  const std::string card = report("devices")["gpus"][0]["name"];
  EXPECT_EQ(run_with({}, line).status, 0);
  for (const std::string& part :
       {card, std::string("| blur | gpu | 2000 |"), std::string("| close pairs |"), std::string("No fault")})
    EXPECT_THAT(text_of("report.md"), HasSubstr(part));
  EXPECT_EQ(run_with({"GL_SPY_FAULT=wrong:1"}, line).status, 1);
  EXPECT_THAT(text_of("report.md"), HasSubstr("direct on the GPU is off by"));
}

TEST_F(SpiedCommandsWithGpu, AGpuIsPickedByNumberOrName) {
  const std::string card = report("devices")["gpus"][0]["name"];
  const std::string line = "forces @pair.csv --device gpu --gpu ";
  EXPECT_THAT(report(line + "0")["device_name"].get<std::string>(), HasSubstr(card));
  if (report("devices")["gpus"].size() == 1) {
    EXPECT_THAT(run(line + card.substr(0, card.find(' '))).out, HasSubstr(card));
  }
  for (const char* none : {"9", "abacus"}) {
    const Outcome outcome = run(line + none);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("--gpu"), HasSubstr("0 is " + card)));
  }
}

// Only Mesa honours these settings, so this test is not in a suite that runs on any GPU.
TEST_F(SpiedCommands, PlainOpenGl43IsEnough) {
  const std::vector<std::string> plain = {
      "MESA_GL_VERSION_OVERRIDE=4.3", "MESA_GLSL_VERSION_OVERRIDE=430",
      "MESA_EXTENSION_OVERRIDE=-GL_NV_shader_atomic_float -GL_ARB_gpu_shader_fp64 -GL_ARB_robustness"};
  const Outcome outcome = run_with(plain, "bench --counts 2000 --report @report.md");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(text_of("report.md"), testing::AllOf(HasSubstr("OpenGL 4.3 "), HasSubstr("| blur | gpu |")));
}

TEST_F(SpiedCommands, OlderOpenGlDrawsTheSameAndLeavesPhysicsToTheCpu) {
  const std::string draw =
      "render sombrero-3d --particles 3000 --steps 2 --set view.trails=2 --size 160x90 --output @";
  ASSERT_EQ(run_with({"MESA_EXTENSION_OVERRIDE=-GL_NV_shader_atomic_float"}, draw + "new.png").status, 0);
  for (const std::string version : {"4.1", "3.3"}) {
    const std::vector<std::string> older = older_opengl(version);
    const Outcome drawn = run_with(older, draw + "old.png");
    EXPECT_THAT(drawn.err, testing::Not(HasSubstr("error")));
    EXPECT_TRUE(text_of("old.png") == text_of("new.png")) << version;
    EXPECT_THAT(run_with(older, "devices").out, HasSubstr("not usable"));
    EXPECT_THAT(run_with(older, "forces @pair.csv --device gpu").err, HasSubstr("need OpenGL 4.3"));
  }
}

}  // namespace
}  // namespace sombrero::test
