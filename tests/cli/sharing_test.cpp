// Videos and charts from the command line.

#include <csignal>
#include <nlohmann/json.hpp>

#include "sombrero/io/files.h"
#include "support/pictures.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

class Sharing : public testing::Test {
 protected:
  std::vector<std::string> render_words(std::vector<std::string> words,
                                        const std::string& path_variable = "") {
    words.insert(words.begin(), {sombrero_path(), "render", "sombrero-3d", "--particles", "500", "--method",
                                 "central", "--size", "65x37", "--json"});
    if (!path_variable.empty()) words.insert(words.begin(), "PATH=" + path_variable);
    words.insert(words.begin(), {"env", "-C", scratch.path("")});
    return words;
  }
  Outcome render(const std::vector<std::string>& words, const std::string& path_variable = "") {
    return Process(render_words(words, path_variable)).wait();
  }
  [[nodiscard]] std::ptrdiff_t file_count() const {
    return std::distance(std::filesystem::directory_iterator(scratch.path("")), {});
  }

  Scratch scratch;
};

TEST_F(Sharing, AVideoHasAFrameForEachStretchOfTimeWhateverItsName) {
  const std::string name = "-i a:b $(touch x); %03d.mp4";
  const Outcome outcome = render({"--output=" + name, "--until", "5", "--frame-time", "1"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NEAR(nlohmann::json::parse(outcome.out)["time"].get<double>(), 5, 1e-9);
  EXPECT_EQ(video_shape(scratch.path(name)), "66,38,6");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Sharing, WithoutFfmpegTheFramesArePngFilesAndTheCameraOrbits) {
  for (const char* folder : {"x-frames", "x-frames-2"}) {
    const Outcome outcome = render({"--output", "x.mp4", "--steps", "0", "--fps", "1", "--orbit", "360"},
                                   scratch.path("nothing"));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("ffmpeg is not installed"));
    EXPECT_EQ(nlohmann::json::parse(outcome.out)["output"], folder);
  }
  const std::string first = io::read_file(scratch.path("x-frames/00000.png"));
  EXPECT_EQ(png_size(first), glm::ivec2(65, 37));
  EXPECT_NE(io::read_file(scratch.path("x-frames/00007.png")), first);
}

TEST_F(Sharing, AFailingFfmpegIsQuotedAndTheOldVideoStays) {
  std::filesystem::permissions(scratch.write("ffmpeg", "#!/bin/sh\necho no encoder >&2\nexit 1\n"),
                               std::filesystem::perms::owner_all);
  const std::string old = scratch.write("x.mp4", "old");
  const Outcome outcome = render({"--output", "x.mp4", "--steps", "50"}, scratch.path(""));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("no encoder"));
  EXPECT_EQ(io::read_file(old), "old");
  EXPECT_EQ(file_count(), 2);
}

TEST_F(Sharing, AnInterruptedVideoKeepsItsFrames) {
  for (const auto& [steps, activity] : {std::pair("1e9", "running"), {"0", "drawing"}}) {
    const std::string name = fmt::format("{}.mp4", activity);
    Process program(render_words({"--output", name, "--steps", steps, "--orbit", "90", "--fps", "240",
                                  "--set", "view.field=potential"}));
    ASSERT_TRUE(
        eventually([&, word = activity] { return program.peek().err.find(word) != std::string::npos; }));
    program.signal(SIGINT);
    EXPECT_THAT(program.wait().err, HasSubstr("frames so far are in " + name));
    EXPECT_THAT(video_shape(scratch.path(name)), testing::StartsWith("66,38,"));
  }
}

TEST_F(Sharing, ADamagedFileInASeriesKeepsTheFramesBeforeIt) {
  for (const char* name : {"s_1.csv", "s_2.csv"})
    (void)scratch.write(name, "mass,x,y,z\n1,-1,0,0\n1,1,0,0\n");
  (void)scratch.write("s_3.csv", "mass,x,y,z\n1,-1,0,0\n1,one,0,0\n");
  const Outcome outcome = Process({sombrero_path(), "render", scratch.path("s_1.csv"), "--size", "64x64",
                                   "--output", scratch.path("x.mp4")})
                              .wait();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("s_3.csv:3"), HasSubstr("The 2 frames so far")));
  EXPECT_EQ(video_shape(scratch.path("x.mp4")), "64,64,2");
}

TEST_F(Sharing, ASeriesRendersAFrameAFileWhateverOrderItsRowsAreIn) {
  std::filesystem::create_directory(scratch.path("out"));
  (void)scratch.write("out/s_8.csv", "id,component,mass,x,y,z\n1,disc,1,-1,0,0\n2,bulge,1,1,0,0\n");
  (void)scratch.write("out/s_9.csv", "id,component,mass,x,y,z\n2,bulge,1,1,0,0\n1,disc,1,-1,0,0\n");
  (void)scratch.write("out/s_10.csv",
                      "id,component,mass,x,y,z\n1,disc,1,-1,0,0\n2,bulge,1,1,0,0\n3,disc,1,0,0,0\n");
  const Outcome outcome = Process({"env", "PATH=", sombrero_path(), "render", scratch.path("out"), "--size",
                                   "64x64", "--output", scratch.path("x.mp4")})
                              .wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto frame = [&](int number) {
    return io::read_file(scratch.path(fmt::format("x-frames/{:05}.png", number)));
  };
  EXPECT_EQ(frame(0), frame(1));
  EXPECT_NE(frame(1), frame(2));
}

TEST_F(Sharing, BenchPlotsASweepAndWritesItsNumbers) {
  const auto bench = [&](const std::string& plot) {
    return Process({sombrero_path(), "bench", "plummer", "--particles", "1000", "--methods", "direct,central",
                    "--plot", scratch.path(plot), "--output", scratch.path("b.csv")})
        .wait();
  };
  ASSERT_EQ(bench("b.svg").status, 0);
  EXPECT_THAT(io::read_file(scratch.path("b.svg")),
              testing::AllOf(HasSubstr(">central, cpu<"), HasSubstr(">particles<")));
  EXPECT_THAT(io::read_file(scratch.path("b.csv")),
              testing::AllOf(HasSubstr("direct,cpu,200,"), HasSubstr("central,cpu,1000,")));
  ASSERT_EQ(bench("b.png").status, 0);
  EXPECT_EQ(png_size(io::read_file(scratch.path("b.png"))), glm::ivec2(1000, 640));
  EXPECT_EQ(bench("b.jpg").status, 2);
}

}  // namespace
}  // namespace sombrero::test
