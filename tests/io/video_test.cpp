#include "io/media/video.h"

#include <gmock/gmock.h>

#include <sstream>

#include "support/pictures.h"
#include "support/process.h"

namespace sombrero::test {
namespace {

/// `frames` of one colour, with a pixel that changes.
void film_colour(const std::string& path, int frames_a_second, int frames, const std::string& colour) {
  constexpr int kSide = 32;
  io::VideoWriter video(path, kSide, kSide, frames_a_second);
  Image image{kSide, kSide};
  for (int i = 0; i < kSide * kSide; ++i) image.rgb.insert(image.rgb.end(), colour.begin(), colour.end());
  for (int frame = 0; frame < frames; ++frame) {
    image.rgb[0] = static_cast<std::uint8_t>(frame);
    video.add(image);
  }
  video.finish();
}

std::string probe_video(const std::string& path, const std::string& entries) {
  return Process({"ffprobe", "-v", "error", "-show_entries", entries, "-of", "csv=p=0", path}).wait().out;
}

TEST(Video, AGifLastsAsLongAtAnyFrameRate) {
  const Scratch scratch;
  const std::string path = scratch.path("a.gif");
  for (const int rate : {7, 30, 60, 240}) {
    SCOPED_TRACE(rate);
    film_colour(path, rate, rate, "abc");
    std::istringstream delays(probe_video(path, "packet=duration"));
    int hundredths = 0;
    for (int delay = 0; delays >> delay; hundredths += delay) EXPECT_GE(delay, 2);
    EXPECT_NEAR(hundredths, 100, 2);
  }
  film_colour(path, 240, 1, "abc");
  EXPECT_NE(probe_video(path, "packet=duration"), "");
}

TEST(Video, IsConvertedAndTaggedAsBt709) {
  const Scratch scratch;
  for (const char* name : {"a.mp4", "a.mkv", "a.mov", "a.webm"}) {
    SCOPED_TRACE(name);
    const std::string path = scratch.path(name);
    film_colour(path, 30, 2, {0, '\xFF', 0});
    EXPECT_THAT(probe_video(path, "stream=color_range,color_space,color_transfer,color_primaries"),
                testing::StartsWith("tv,bt709,bt709,bt709"));
    const std::string planes =
        Process({"ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-"}).wait().out;
    // Green's luma is 0.7152 of the range from 16 to 235. By BT.601 it would be 145.
    EXPECT_NEAR(static_cast<unsigned char>(planes.at(32 * 20 + 20)), 16 + 0.7152 * 219, 2);
  }
}

TEST(Video, CanBePlayedUnderAVisibleNameBeforeItIsFinished) {
  for (const std::string ending : {".mp4", ".mkv"}) {
    const Scratch scratch;
    io::VideoWriter video(scratch.path("a" + ending), 32, 32, 10);
    for (int frame = 0; frame < 400; ++frame)
      video.add(
          {32, 32, std::vector<std::uint8_t>(std::size_t{3} * 32 * 32, static_cast<std::uint8_t>(frame))});
    EXPECT_TRUE(
        eventually([&] { return video_shape(scratch.path("a-unfinished" + ending)).starts_with("32,32,"); }));
    video.finish();
    EXPECT_EQ(video_shape(scratch.path("a" + ending)), "32,32,400");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path("")), {}), 1);
  }
}

}  // namespace
}  // namespace sombrero::test
