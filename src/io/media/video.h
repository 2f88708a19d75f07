#pragma once

#include <optional>

#include "platform/processes.h"
#include "sombrero/core/image.h"
#include "sombrero/core/vectors.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// Whether the name ends in .mp4, .mkv, .mov, .webm or .gif.
bool is_video_name(const Path& path);

/// Encodes frames of one size with the ffmpeg program. The file is written atomically, by finish().
/// Until then the frames are in NAME-unfinished.EXT beside it, which can be played after a crash.
/// Without ffmpeg, the frames go as numbered PNG files into a new folder beside it.
class VideoWriter {
 public:
  /// Throws InputError if the file cannot be created.
  VideoWriter(const Path& path, int width, int height, int frames_a_second);
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;
  /// Without finish(), the frames are discarded.
  ~VideoWriter();

  /// The video, or the folder of frames.
  [[nodiscard]] const Path& destination() const { return destination_; }
  [[nodiscard]] bool writes_frames() const { return writes_frames_; }
  [[nodiscard]] glm::ivec2 size() const { return size_; }
  [[nodiscard]] int frames() const { return frames_; }

  // Both throw Failure, with ffmpeg's own message.
  void add(const Image& frame);
  /// Unless `overwrite` is set, renames an earlier video of that name, and returns a note about it.
  Notes finish(bool overwrite = false);

 private:
  [[noreturn]] void fail();

  Path destination_;
  glm::ivec2 size_;
  Path unfinished_;  // empty unless ffmpeg is recording
  bool writes_frames_ = false;
  int frames_ = 0;
  std::optional<platform::ChildProcess> ffmpeg_;
};

}  // namespace sombrero::io
