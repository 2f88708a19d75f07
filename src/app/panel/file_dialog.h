#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sombrero/io/files.h"

namespace sombrero::app {

/// A modal file chooser.
class FileDialog {
 public:
  using Chosen = std::function<void(const io::Path&)>;

  /// Where a dialog that last ended in `folder` starts: there, or else in the working folder.
  static io::Path starting_folder(const std::string& folder);

  // Each starts in `folder`, and keeps that up to date.
  void ask_to_open(std::string& folder, Chosen chosen) { ask("Open", "", folder, std::move(chosen)); }
  /// A name without an ending gets that of `name`. Replacing a file takes a second click.
  void ask_to_save(const std::string& name, std::string& folder, Chosen chosen) {
    ask("Save", name, folder, std::move(chosen));
  }
  /// What the user gave as the order of a table's columns, in the last dialog for opening.
  [[nodiscard]] const std::string& columns() const { return columns_; }

  [[nodiscard]] bool is_open() const { return chosen_ != nullptr; }
  /// Once a frame. If the chosen action throws, the dialog stays open and says why.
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

  static std::vector<Place> usual_places();
  void ask(std::string verb, const std::string& name, std::string& folder, Chosen chosen);
  void enter(const io::Path& folder);
  /// Returns whether the dialog is done.
  bool accept();
  bool hand_over(const io::Path& path);
  void show_columns();
  void show_places(float height);
  /// The filter and the kind of file, or the box for a new folder's name.
  void show_filter();
  void make_folder(const std::string& name);
  [[nodiscard]] bool passes_filter(const Entry& entry) const;
  /// Returns whether an entry was chosen outright.
  bool show_entries(float height);

  std::string* last_folder_ = nullptr;
  std::string verb_;
  Chosen chosen_;
  io::Path folder_;
  std::vector<Place> places_;
  std::vector<Entry> entries_;
  std::string filter_;
  std::size_t kind_ = 0;                   // of the files to list
  std::optional<std::string> new_folder_;  // its name, while that is being typed
  bool focuses_new_folder_ = false;
  std::string name_;
  std::string columns_;
  std::string ending_;  // empty when opening
  std::string problem_;
  io::Path may_replace_;
};

}  // namespace sombrero::app
