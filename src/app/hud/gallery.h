#pragma once

#include "app/fast_forward.h"
#include "app/file_actions.h"
#include "compute/gl/handles.h"
#include "io/scene/catalogue.h"

namespace sombrero::app {

/// The presets as pictures in groups, to choose from.
class Gallery {
 public:
  Gallery(Runner& runner, Editor& editor, FileActions& files, FastForward& fast_forward)
      : runner_(runner), editor_(editor), files_(files), fast_forward_(fast_forward) {}

  void open() { is_wanted_ = true; }
  /// Once a frame.
  void show();

 private:
  struct Tile {
    io::CatalogueEntry entry;
    std::string caption;
    std::string best_moment;  // with its unit; empty when that is the start
    io::Path file;            // of a user's preset
    gl::Handle<GLuint, gl::destroy_texture> thumbnail;
  };

  static Tile tile_for(io::CatalogueEntry entry, const Scene& scene);
  void list_presets();
  /// Those that have every word of the search in their title, name, group or caption.
  [[nodiscard]] std::vector<const Tile*> matching_tiles() const;
  /// Returns the one that the pointer is on, or null.
  const Tile* show_groups(const std::vector<const Tile*>& tiles);
  /// Returns whether the pointer is on it.
  bool show_tile(const Tile& tile, float width);
  void choose(const Tile& tile, bool at_best_moment);

  Runner& runner_;
  Editor& editor_;
  FileActions& files_;
  FastForward& fast_forward_;

  bool is_wanted_ = false;
  std::string search_;
  std::vector<Tile> tiles_;  // only while it is open
};

}  // namespace sombrero::app
