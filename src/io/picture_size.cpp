#include "io/picture_size.h"

#include "platform/memory.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {

void check_picture_size(std::int64_t width, std::int64_t height, bool is_video, std::string_view setting) {
  constexpr double kMaxVideoPixels = 2.6e8;  // ffmpeg takes no larger frame
  constexpr double kBytesPerPixel = 6;       // the picture, and room for its PNG
  const double pixels = static_cast<double>(width) * static_cast<double>(height);
  const double max_pixels_in_memory = static_cast<double>(platform::memory_limit()) / kBytesPerPixel;
  if (is_video && pixels > kMaxVideoPixels) {
    throw InputError("{}: {}x{} is {:.0f} million pixels, and a video's limit is {:.0f} million", setting,
                     width, height, pixels / 1e6, kMaxVideoPixels / 1e6);
  }
  if (pixels > max_pixels_in_memory) {
    throw InputError("{}: {}x{} is {:.0f} million pixels, and there is memory for {:.0f} million", setting,
                     width, height, pixels / 1e6, max_pixels_in_memory / 1e6);
  }
}

}  // namespace sombrero::io
