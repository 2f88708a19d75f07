#pragma once

#include <future>

#include "app/panel/file_dialog.h"
#include "app/recovery.h"
#include "app/workspace.h"

namespace sombrero::app {

/// Opening and saving, as the window's buttons and keys ask for them.
class FileActions : private Workspace {
 public:
  FileActions(const Workspace& workspace, Recovery& recovery, FileDialog& dialog)
      : Workspace(workspace), recovery_(recovery), dialog_(dialog) {}

  /// The scene's name with a suffix, to suggest for a file.
  [[nodiscard]] std::string file_name(std::string_view suffix) const;
  /// Pictures and videos have their own folder, so that they are not saved among the user's data files.
  [[nodiscard]] io::Path picture_folder() const {
    return FileDialog::starting_folder(preferences_.picture_folder);
  }
  /// file_name() in picture_folder(), with a number added if that file exists.
  [[nodiscard]] io::Path unused_picture_path(std::string_view suffix) const;

  /// Saves a recovery file first, since a large file can exhaust the memory.
  void open_file(const io::Path& path, const std::string& columns = "", const CatalogueGaps& gaps = {});
  void ask_to_open();
  /// Asks for a particle file to add to the current scene.
  void ask_to_add_file();
  /// Asks for a particle file, and makes that potential its multipole.
  void ask_for_multipole(std::size_t potential);
  void ask_to_save(std::string_view suffix, FileDialog::Chosen chosen);
  void ask_to_save_run();
  void ask_to_save_scene();
  /// Call it once per frame. It tells the editor when a run has finished saving.
  void follow();
  [[nodiscard]] bool is_asking() const { return dialog_.is_open(); }
  [[nodiscard]] bool is_saving() const { return saving_.valid(); }
  /// Asks for a path, calls `write` with it at once, and reports that the file is saved.
  void ask_to_export(std::string_view suffix, FileDialog::Chosen write);
  /// The same for text that is already prepared.
  void ask_to_export(std::string_view suffix, std::string text);

 private:
  Recovery& recovery_;
  FileDialog& dialog_;
  std::future<Editor::State> saving_;  // the state being saved; get() throws if saving failed
};

}  // namespace sombrero::app
