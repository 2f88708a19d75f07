#pragma once

#include "app/fast_forward.h"
#include "app/file_actions.h"
#include "compute/gl/handles.h"
#include "io/scene/catalogue.h"

namespace sombrero::app {

/// The gallery of presets, shown as thumbnails in groups.
class Gallery : private Workspace {
 public:
  Gallery(const Workspace& workspace, FileActions& files, FastForward& fast_forward)
      : Workspace(workspace), files_(files), fast_forward_(fast_forward) {}

  void open() { is_wanted_ = true; }
  /// Call it once per frame.
  void show();

 private:
  struct Tile {
    io::CatalogueEntry entry;
    std::string caption;
    std::string best_moment;  // with its unit; empty when that is the start
    io::Path file;            // empty unless it is a user's preset
    gl::Handle<GLuint, gl::destroy_texture> thumbnail;
  };

  static Tile tile_for(io::CatalogueEntry entry, const Scene& scene);
  void list_presets();
  /// The tiles that have every word of the search in their title, name, group or caption.
  [[nodiscard]] std::vector<const Tile*> matching_tiles() const;
  /// Returns the tile under the pointer, or null.
  const Tile* show_groups(const std::vector<const Tile*>& tiles);
  /// Returns whether the pointer is over the tile.
  bool show_tile(const Tile& tile, float width);
  void choose(const Tile& tile, bool at_best_moment);

  FileActions& files_;
  FastForward& fast_forward_;

  bool is_wanted_ = false;
  std::string search_;
  std::vector<Tile> tiles_;  // filled only while the gallery is open
};

}  // namespace sombrero::app
