#pragma once

#include "app/quality.h"
#include "sombrero/core/settings.h"

namespace sombrero::app {

/// What the window remembers between runs, in settings.toml in the user's configuration folder.
struct Preferences {
  Quality quality = Quality::automatic;
  double interface_scale = 1;
  std::int64_t window_width = 1280, window_height = 720;
  bool hint_seen = false;
  std::int64_t timeline_mib = 256;
  std::int64_t picture_width = 1920, picture_height = 1080;
  std::int64_t video_width = 1280, video_height = 720;
  std::int64_t video_fps = 30;
  Quality video_quality = Quality::automatic;  // automatic means the window's quality
  std::string folder, picture_folder;

  std::vector<Setting> settings();
  /// Returns a message for each invalid entry in the file.
  std::vector<std::string> load();
  void save();
  bool operator==(const Preferences&) const = default;
};

}  // namespace sombrero::app
