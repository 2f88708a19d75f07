#include "app/panel/file_dialog.h"

#include <imgui.h>

#include <algorithm>
#include <tuple>

#include "app/panel/widgets.h"
#include "app/script_report.h"
#include "platform/user_folders.h"
#include "sombrero/core/errors.h"

namespace sombrero::app {

namespace fs = std::filesystem;

io::Path FileDialog::starting_folder(const std::string& folder) {
  std::error_code error;
  return fs::is_directory(folder, error) ? io::Path(folder) : fs::current_path(error);
}

void FileDialog::ask(std::string verb, const std::string& name, std::string& folder, Chosen chosen) {
  last_folder_ = &folder;
  columns_.clear();
  verb_ = std::move(verb);
  chosen_ = std::move(chosen);
  ending_ = io::Path(name).extension().string();
  enter(starting_folder(folder));
  name_ = name.empty() ? "" : io::unused_path(folder_ / name).filename().string();
}

void FileDialog::enter(const io::Path& folder) {
  std::error_code error;
  folder_ = fs::weakly_canonical(folder, error);
  entries_.clear();
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code unreadable;
    const std::string name = entry->path().filename().string();
    if (!name.starts_with('.')) entries_.push_back({!entry->is_directory(unreadable), name});
  }
  std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::tie(entry.is_file, entry.name); });
  entries_.insert(entries_.begin(), {false, ".."});
  problem_ = error ? fmt::format("This folder cannot be read: {}", error.message()) : "";
  may_replace_.clear();
}

bool FileDialog::accept() {
  const std::optional<io::Path> home = platform::home_folder();
  io::Path path = name_.starts_with("~/") && home ? *home / name_.substr(2) : folder_ / name_;
  std::error_code error;
  const bool saving = !ending_.empty();
  if (name_.empty()) {
    problem_ = saving ? "Type a name." : "Click a file, or type its name.";
    return false;
  }
  if (fs::is_directory(path, error)) {
    enter(path);
    name_.clear();
    return false;
  }
  if (saving && !path.has_extension()) path += ending_;
  if (saving ? fs::exists(path, error) && std::exchange(may_replace_, path) != path
             : !fs::exists(path, error)) {
    problem_ = fmt::format(fmt::runtime(saving ? "{} exists. Save again to replace it." : "There is no {}."),
                           path.filename().string());
    return false;
  }
  return hand_over(path);
}

bool FileDialog::hand_over(const io::Path& path) {
  try {
    chosen_(path);
  } catch (const std::exception& failure) {
    problem_ = message_of(failure);
    return false;
  }
  *last_folder_ = path.parent_path().string();
  return true;
}

void FileDialog::show_columns() {
  begin_row("Columns");
  text_input("##columns", columns_);
  script_report::add_item("Columns");
  tooltip(
      "Only for a table whose header is missing or wrong: the order of its columns, such as "
      "x,y,z,vx,vy,vz,mass");
}

bool FileDialog::show_entries() {
  std::optional<Entry> clicked;
  bool twice = false;
  ImGui::BeginChild("entries",
                    {0, (ending_.empty() ? -3.0F : -2.0F) * ImGui::GetFrameHeightWithSpacing() -
                            2 * ImGui::GetTextLineHeightWithSpacing()},
                    true);
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(entries_.size()));
  while (visible.Step()) {
    for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
      const Entry& entry = entries_[i];
      if (selectable(entry.is_file ? entry.name : entry.name + "/", entry.name == name_)) clicked = entry;
      twice = twice || (entry.name == name_ && ImGui::IsItemHovered() &&
                        ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left));
    }
  }
  ImGui::EndChild();
  if (clicked && clicked->is_file) name_ = clicked->name;
  if (clicked && !clicked->is_file) enter(folder_ / clicked->name);
  return twice;
}

void FileDialog::show(bool escape) {
  if (!chosen_) return;
  const std::string title = verb_ + " a file###dialog";
  if (!ImGui::IsPopupOpen(title.c_str())) ImGui::OpenPopup(title.c_str());
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(
      {std::min(38 * ImGui::GetFontSize(), screen.x), std::min(28 * ImGui::GetFontSize(), screen.y)});
  if (!ImGui::BeginPopupModal(title.c_str(), nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
    return;
  remark(folder_.string());
  bool accepted = show_entries();
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  accepted =
      text_input("##name", name_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll) ||
      accepted;
  script_report::add_item("file name");
  const bool opening = ending_.empty();
  if (opening) show_columns();
  const int buttons = opening ? 3 : 2;
  accepted = button(verb_ + "###accept", "", buttons) || accepted;
  ImGui::SameLine();
  const bool takes_folder =
      opening && button("Play this folder", "Shows its numbered snapshots in turn", buttons);
  if (opening) ImGui::SameLine();
  const bool cancelled = button("Cancel", "", buttons) || escape;
  remark(problem_, render::kAccent);
  script_report::add("dialog", problem_);
  if (cancelled || (accepted && accept()) || (takes_folder && hand_over(folder_))) {
    chosen_ = nullptr;
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace sombrero::app
