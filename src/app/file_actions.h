#pragma once

#include <future>

#include "app/editor.h"
#include "app/panel/file_dialog.h"
#include "app/preferences.h"
#include "app/recovery.h"

namespace sombrero::app {

/// Opening and saving, as the window's buttons and keys ask for them.
class FileActions {
 public:
  FileActions(Runner& runner, Editor& editor, Recovery& recovery, FileDialog& dialog,
              Preferences& preferences)
      : runner_(runner), editor_(editor), recovery_(recovery), dialog_(dialog), preferences_(preferences) {}

  /// The scene's name with a suffix, to suggest for a file.
  [[nodiscard]] std::string file_name(std::string_view suffix) const;
  /// Pictures and videos have a folder of their own, so that they stay out of other people's data.
  [[nodiscard]] io::Path picture_folder() const {
    return FileDialog::starting_folder(preferences_.picture_folder);
  }
  /// That name in that folder, numbered if it is taken.
  [[nodiscard]] io::Path unused_picture_path(std::string_view suffix) const;

  /// Saves for recovery first, since a large file can exhaust the memory.
  void open_file(const io::Path& path, const std::string& columns = "");
  void ask_to_open();
  /// As a part of the present scene.
  void ask_to_add_file();
  void ask_to_save(std::string_view suffix, FileDialog::Chosen chosen);
  void ask_to_save_run();
  void ask_to_save_scene();
  /// Once a frame: tells the editor of a run that has been saved.
  void follow();
  [[nodiscard]] bool is_asking() const { return dialog_.is_open(); }
  [[nodiscard]] bool is_saving() const { return saving_.valid(); }
  /// Asks where, has `write` write the file there and then, and says that it is saved.
  void ask_to_export(std::string_view suffix, FileDialog::Chosen write);
  /// The same for a text as it is now.
  void ask_to_export(std::string_view suffix, std::string text);

 private:
  Runner& runner_;
  Editor& editor_;
  Recovery& recovery_;
  FileDialog& dialog_;
  Preferences& preferences_;
  std::future<Editor::State> saving_;  // what is being saved; it throws if that failed
};

}  // namespace sombrero::app
