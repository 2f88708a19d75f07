#pragma once

#include "sombrero/core/vectors.h"
#include "support/process.h"

namespace sombrero::test {

/// Reads the width and height from the header of a PNG file's contents.
inline glm::ivec2 png_size(const std::string& bytes) {
  const auto number_at = [&](std::size_t at) {
    return static_cast<unsigned char>(bytes.at(at + 2)) << 8 | static_cast<unsigned char>(bytes.at(at + 3));
  };
  return bytes.substr(1, 3) == "PNG" ? glm::ivec2(number_at(16), number_at(20)) : glm::ivec2(0);
}

/// "width,height,frames", as ffmpeg decodes it.
inline std::string video_shape(const std::string& path) {
  const std::string out = Process({"ffprobe", "-v", "error", "-count_frames", "-show_entries",
                                   "stream=width,height,nb_read_frames", "-of", "csv=p=0", "file:" + path})
                              .wait()
                              .out;
  return out.substr(0, out.find('\n'));
}

}  // namespace sombrero::test
