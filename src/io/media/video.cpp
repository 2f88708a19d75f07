#include "io/media/video.h"

#include <algorithm>
#include <array>
#include <utility>

#include "io/safekeeping/earlier_files.h"
#include "platform/text.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/png.h"

namespace sombrero::io {
namespace {

/// The prefix stops ffmpeg from reading a file name as an option or a network address.
std::string as_url(const Path& path) { return "file:" + path.string(); }

std::string container_of(const std::string& ending) {
  return ending == ".mkv" ? "matroska" : ending.substr(1);
}

/// These formats put their index last, so a truncated file cannot be played unless it is fragmented.
bool is_fragmented(const std::string& ending) { return ending == ".mp4" || ending == ".mov"; }

std::vector<std::string> ffmpeg_arguments(const std::string& ending, const Path& output, int width,
                                          int height, int frames_a_second) {
  std::vector<std::string> arguments = {"ffmpeg",
                                        "-nostdin",
                                        "-y",
                                        "-loglevel",
                                        "error",
                                        "-f",
                                        "rawvideo",
                                        "-pixel_format",
                                        "rgb24",
                                        "-video_size",
                                        fmt::format("{}x{}", width, height),
                                        "-framerate",
                                        std::to_string(frames_a_second),
                                        "-i",
                                        "pipe:0"};
  if (ending == ".gif") {
    // A GIF's delays are in hundredths of a second, and players stretch a delay of under 2 to 10.
    constexpr int kFastestGif = 50;
    arguments.insert(
        arguments.end(),
        {"-vf", fmt::format("fps={}:eof_action=pass,split[a][b];[a]palettegen[p];[b][p]paletteuse",
                            std::min(frames_a_second, kFastestGif))});
  } else {
    // Players need 4:2:0 chroma, which needs even sides. They guess an untagged video's colour space from its
    // size, while ffmpeg converts by BT.601. The filter tags it for newer ffmpeg, and options for older.
    constexpr const char* kFilters =
        "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,"
        "format=yuv420p,setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
    arguments.insert(arguments.end(), {"-vf", kFilters, "-colorspace", "bt709", "-color_primaries", "bt709",
                                       "-color_trc", "bt709", "-color_range", "tv", "-crf", "18"});
  }
  if (is_fragmented(ending))
    arguments.insert(arguments.end(), {"-movflags", "+delay_moov", "-frag_duration", "1000000"});
  arguments.insert(arguments.end(), {"-flush_packets", "1", "-f", container_of(ending), as_url(output)});
  return arguments;
}

}  // namespace

bool is_video_name(const Path& path) {
  constexpr std::array<std::string_view, 5> kEndings = {".mp4", ".mkv", ".mov", ".webm", ".gif"};
  return std::ranges::count(kEndings, ending_of(path)) > 0;
}

VideoWriter::VideoWriter(const Path& path, int width, int height, int frames_a_second)
    : destination_(path), size_(width, height) {
  if (!is_video_name(path))
    throw InputError("{}: a video's name ends in .mp4, .mkv, .mov, .webm or .gif", path.string());
  if (OutputFile(path).draft().empty())
    throw InputError("{}: a video cannot go to a pipe or a device", path.string());
  constexpr std::size_t kLongestStem = 200;  // bytes, so that the longer name still fits
  unfinished_ = unused_path(Path(path).replace_filename(fmt::format(
      "{}-unfinished{}", cut_short(path.stem().string(), kLongestStem), path.extension().string())));
  // The recording gets the permissions of the file that it will replace, which may be private.
  write_file(unfinished_, "");
  std::error_code is_new;
  const std::filesystem::file_status replaced = std::filesystem::status(path, is_new);
  if (!is_new) std::filesystem::permissions(unfinished_, replaced.permissions(), is_new);
  if (ffmpeg_.emplace(ffmpeg_arguments(ending_of(path), unfinished_, width, height, frames_a_second))
          .is_started())
    return;
  std::filesystem::remove(std::exchange(unfinished_, {}));
  writes_frames_ = true;
  destination_ = unused_path(Path(path).replace_filename(path.stem().string() + "-frames"));
  std::filesystem::create_directory(destination_);
}

VideoWriter::~VideoWriter() {
  ffmpeg_.reset();
  if (std::error_code gone; !unfinished_.empty()) std::filesystem::remove(unfinished_, gone);
}

void VideoWriter::fail() {
  ffmpeg_->wait();
  const std::string output = ffmpeg_->output(600);
  throw Failure("ffmpeg could not write {}: {}", destination_.string(),
                output.empty() ? "it stopped without a reason" : trim(output));
}

void VideoWriter::add(const Image& frame) {
  if (writes_frames()) {
    save_png(destination_ / fmt::format("{:05}.png", frames_), frame);
  } else if (!ffmpeg_->write(frame.rgb)) {
    fail();
  }
  ++frames_;
}

Notes VideoWriter::finish(bool overwrite) {
  if (unfinished_.empty()) return {};
  // Some versions report a full disk, and still exit with 0.
  const auto wait_for_ffmpeg = [&] {
    if (!ffmpeg_->wait() || !ffmpeg_->output(1).empty()) fail();
  };
  wait_for_ffmpeg();
  const Path recorded = std::exchange(unfinished_, {});
  Notes notes;
  try {
    OutputFile file(destination_);
    const std::string ending = ending_of(destination_);
    if (is_fragmented(ending)) {
      // Not every player can seek in fragments. Remuxing copies the stream without encoding it again.
      ffmpeg_.emplace(std::vector<std::string>{"ffmpeg", "-nostdin", "-y", "-loglevel", "error", "-i",
                                               as_url(recorded), "-c", "copy", "-f", container_of(ending),
                                               as_url(file.draft())});
      wait_for_ffmpeg();
    } else {
      std::filesystem::copy_file(recorded, file.draft(), std::filesystem::copy_options::overwrite_existing);
    }
    notes = keeping_earlier({destination_}, overwrite, [&] {
      file.commit();
      return Notes();
    });
  } catch (const std::exception& error) {
    throw Failure("{}. The frames are in {}", message_of(error), recorded.string());
  }
  std::filesystem::remove(recorded);
  return notes;
}

}  // namespace sombrero::io
