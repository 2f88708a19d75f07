#include "sombrero/app/desk.h"

#include "sombrero/io/user_files.h"

namespace sombrero::app {

SettingRows Desk::scene_rows() const {
  return {settings_of(editor.scene()), settings_of(editor.original()), editor.scene().units};
}

SettingRows Desk::preference_rows() const {
  static Preferences usual;
  return {preferences.settings(), usual.settings(), UnitSystem::n_body};
}

std::string Desk::file_name(std::string_view suffix) const {
  return io::Path(editor.name()).stem().string().append(suffix);
}

void Desk::ask_to_open() {
  dialog.ask_to_open([this](const io::Path& path) { editor.open_file(path); });
}

void Desk::ask_to_export(std::string_view suffix, std::string text) {
  dialog.ask_to_save(file_name(suffix), [this, text = std::move(text)](const io::Path& path) {
    io::save_text(path, text);
    runner.tell({fmt::format("Saved {}", path.string())});
  });
}

}  // namespace sombrero::app
