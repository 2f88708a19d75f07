#include "app/file_actions.h"

#include "engine/table_ending.h"
#include "sombrero/engine/saving.h"

namespace sombrero::app {

std::string FileActions::file_name(std::string_view suffix) const {
  return io::Path(editor_.name()).stem().string().append(suffix);
}

io::Path FileActions::unused_picture_path(std::string_view suffix) const {
  return io::unused_path(picture_folder() / file_name(suffix));
}

void FileActions::open_file(const io::Path& path, const std::string& columns) {
  recovery_.save_now(editor_.view());
  editor_.open_file(path.string(), columns);
}

void FileActions::ask_to_open() {
  dialog_.ask_to_open(preferences_.folder,
                      [this](const io::Path& path) { open_file(path, dialog_.columns()); });
}

void FileActions::ask_to_add_file() {
  dialog_.ask_to_open(preferences_.folder, [this](const io::Path& path) { editor_.add_file(path.string()); });
}

void FileActions::ask_to_save(std::string_view suffix, FileDialog::Chosen chosen) {
  const bool is_picture = suffix.ends_with(".png") || suffix.ends_with(".svg") || suffix.ends_with(".mp4");
  dialog_.ask_to_save(file_name(suffix), is_picture ? preferences_.picture_folder : preferences_.folder,
                      std::move(chosen));
}

void FileActions::ask_to_save_run() {
  ask_to_save("-saved.hdf5", [this](const io::Path& path) {
    format_for_saving(path);  // refuses a wrong ending while the dialog is still open
    runner_.post([&runner = runner_, path, saved_view = editor_.view()](studio::Session& session, Progress&) {
      const io::Notes notes = session.save(path, saved_view);
      runner.notify({fmt::format("Saved {}", path.string())});
      for (const std::string& note : notes) runner.notify({note});
      if (const auto warning = saving_ending_warning(path))
        runner.notify({.text = *warning, .is_warning = true});
    });
  });
}

void FileActions::ask_to_export(std::string_view suffix, FileDialog::Chosen write) {
  ask_to_save(suffix, [this, write = std::move(write)](const io::Path& path) {
    write(path);
    runner_.notify({fmt::format("Saved {}", path.string())});
  });
}

void FileActions::ask_to_export(std::string_view suffix, std::string text) {
  ask_to_export(suffix,
                [this, text = std::move(text), is_table = suffix.ends_with(".csv")](const io::Path& path) {
                  io::write_file(path, text);
                  if (const auto warning = table_ending_warning(path); warning && is_table)
                    runner_.notify({.text = *warning, .is_warning = true});
                });
}

}  // namespace sombrero::app
