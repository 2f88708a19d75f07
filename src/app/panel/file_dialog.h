#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sombrero/core/settings.h"
#include "sombrero/io/files.h"

namespace sombrero::app {

/// A modal file chooser.
class FileDialog {
 public:
  using Chosen = std::function<void(const io::Path&)>;

  /// Returns `folder` if it exists, or else the working folder.
  static io::Path starting_folder(const std::string& folder);

  // Each dialog starts in `folder`, and stores the folder of the chosen file there.
  void ask_to_open(std::string& folder, Chosen chosen) { ask("Open", "", folder, std::move(chosen)); }
  /// A name without an extension gets the extension of `name`. Replacing a file takes a second click.
  void ask_to_save(const std::string& name, std::string& folder, Chosen chosen) {
    ask("Save", name, folder, std::move(chosen));
  }
  /// The order of a table's columns, as the user typed it in the last Open dialog.
  [[nodiscard]] const std::string& columns() const { return columns_; }
  /// Likewise for the rows of a catalogue that lack a value.
  [[nodiscard]] const CatalogueGaps& gaps() const { return gaps_; }

  [[nodiscard]] bool is_open() const { return chosen_ != nullptr; }
  /// Call it once per frame. If the chosen action throws, the dialog stays open and shows the error.
  void show(bool escape);

 private:
  struct Entry {
    bool is_file;
    std::string name;
  };

  struct Place {
    std::string name;
    io::Path folder;
  };

  static std::vector<Place> standard_places();
  void ask(std::string verb, const std::string& name, std::string& folder, Chosen chosen);
  void enter(const io::Path& folder);
  /// Returns whether the dialog is done.
  bool accept();
  bool run_action(const io::Path& path);
  static std::vector<Setting> settings_of_gaps(CatalogueGaps& gaps);
  void show_columns();
  void show_places(float height);
  /// The filter and the kind of file, or the box for a new folder's name.
  void show_filter();
  void make_folder(const std::string& name);
  [[nodiscard]] bool passes_filter(const Entry& entry) const;
  /// Returns whether an entry was double-clicked.
  bool show_entries(float height);

  std::string* last_folder_ = nullptr;
  std::string verb_;
  Chosen chosen_;
  io::Path folder_;
  std::vector<Place> places_;
  std::vector<Entry> entries_;
  std::string filter_;
  std::size_t kind_ = 0;                   // which kind of file to list
  std::optional<std::string> new_folder_;  // the new folder's name, while it is being typed
  bool focuses_new_folder_ = false;
  std::string name_;
  std::string columns_;
  CatalogueGaps gaps_;
  bool shows_gaps_ = false;
  std::string extension_;  // empty when opening
  std::string problem_;
  io::Path may_replace_;
};

}  // namespace sombrero::app
