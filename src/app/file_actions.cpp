#include "app/file_actions.h"

#include "engine/table_ending.h"
#include "sombrero/engine/saving.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::app {

std::string FileActions::file_name(std::string_view suffix) const {
  return io::Path(editor_.name()).stem().string().append(suffix);
}

io::Path FileActions::unused_picture_path(std::string_view suffix) const {
  return io::unused_path(picture_folder() / file_name(suffix));
}

void FileActions::open_file(const io::Path& path, const std::string& columns, const CatalogueGaps& gaps) {
  recovery_.save_now(editor_.view());
  editor_.open_file(path.string(), columns, "", gaps);
}

void FileActions::ask_to_open() {
  dialog_.ask_to_open(preferences_.folder,
                      [this](const io::Path& path) { open_file(path, dialog_.columns(), dialog_.gaps()); });
}

void FileActions::ask_to_add_file() {
  dialog_.ask_to_open(preferences_.folder, [this](const io::Path& path) {
    if (dialog_.gaps() != CatalogueGaps()) editor_.scene().catalogue = dialog_.gaps();
    editor_.add_file(path.string());
  });
}

void FileActions::ask_for_multipole(std::size_t potential) {
  dialog_.ask_to_open(preferences_.folder, [this, potential](const io::Path& path) {
    editor_.make_multipole(potential, path.string());
  });
}

void FileActions::ask_to_save(std::string_view suffix, FileDialog::Chosen chosen) {
  const bool is_picture = suffix.ends_with(".png") || suffix.ends_with(".svg") || suffix.ends_with(".mp4");
  dialog_.ask_to_save(file_name(suffix), is_picture ? preferences_.picture_folder : preferences_.folder,
                      std::move(chosen));
}

void FileActions::ask_to_save_run() {
  ask_to_save("-saved.hdf5", [this](const io::Path& path) {
    format_for_saving(path);  // refuses a wrong extension while the dialog is still open
    const auto saved = std::make_shared<std::promise<Editor::State>>();
    saving_ = saved->get_future();
    runner_.post(
        [&runner = runner_, path, saved, state = editor_.state()](studio::Session& session, Progress&) {
          const io::Notes notes = session.save(path, state.input.scene.view);
          saved->set_value(state);
          runner.notify_saved(path);
          for (const std::string& note : notes) runner.notify({note});
        });
  });
}

void FileActions::ask_to_save_scene() {
  ask_to_export(".toml", [this](const io::Path& path) {
    io::write_file(path, io::scene_to_toml(editor_.scene()));
    editor_.notice_saved(editor_.scene(), false);
  });
}

void FileActions::follow() {
  if (!saving_.valid() || saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  try {
    const Editor::State saved = saving_.get();
    if (saved.run == editor_.state().run) editor_.notice_saved(saved.input.scene, true);
  } catch (const std::future_error&) {
    return;  // the runner has already reported the failure
  }
}

void FileActions::ask_to_export(std::string_view suffix, FileDialog::Chosen write) {
  ask_to_save(suffix, [this, write = std::move(write)](const io::Path& path) {
    write(path);
    runner_.notify_saved(path);
  });
}

void FileActions::ask_to_export(std::string_view suffix, std::string text) {
  ask_to_export(suffix, [text = std::move(text), is_table = suffix.ends_with(".csv")](const io::Path& path) {
    if (is_table) require_table_ending(path);
    io::write_file(path, text);
  });
}

}  // namespace sombrero::app
