#include "app/panel/file_dialog.h"

#include <imgui.h>

#include <algorithm>
#include <tuple>

#include "app/panel/setting_widget.h"
#include "app/panel/widgets.h"
#include "app/script_report.h"
#include "io/scene/user_files.h"
#include "platform/user_folders.h"
#include "scene/setting_section.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::app {

namespace fs = std::filesystem;

namespace {

struct FileKind {
  const char* name;
  std::string_view extensions;  // each between spaces; empty for any
};

// Particle files are recognised by their contents and often have no extension, so the first kind lists every
// file.
constexpr std::array<FileKind, 7> kFileKinds = {{
    {"All files", ""},
    {"Scenes", " .toml "},
    {"Saved runs and HDF5", " .hdf5 .h5 .hdf "},
    {"GADGET and TIPSY", " .gadget .dat .tipsy .std .bin "},
    {"Tables and arrays", " .csv .tsv .txt .ecsv .dat .npy "},
    {"Pictures and maps", " .png .svg .fits "},
    {"Videos", " .mp4 .mkv .mov .webm .gif "},
}};

bool has_extension(const FileKind& kind, const std::string& name) {
  return kind.extensions.find(fmt::format(" {} ", io::ending_of(name))) != std::string_view::npos;
}

}  // namespace

std::vector<FileDialog::Place> FileDialog::standard_places() {
  std::error_code error;
  std::vector<Place> places = {{"Home", platform::home_folder().value_or("")}};
  for (const io::Path& folder : platform::personal_folders())
    places.push_back({folder.filename().string(), folder});
  places.push_back({"Working folder", fs::current_path(error)});
  places.push_back({"Your presets", io::data_folder() / "presets"});
  std::erase_if(places, [&](const Place& place) { return !fs::is_directory(place.folder, error); });
  for (const io::Path& root : platform::root_folders())
    places.push_back({root == "/" ? "Computer" : root.string(), root});
  return places;
}

io::Path FileDialog::starting_folder(const std::string& folder) {
  std::error_code error;
  return fs::is_directory(folder, error) ? io::Path(folder) : fs::current_path(error);
}

void FileDialog::ask(std::string verb, const std::string& name, std::string& folder, Chosen chosen) {
  last_folder_ = &folder;
  columns_.clear();
  gaps_ = {};
  shows_gaps_ = false;
  verb_ = std::move(verb);
  chosen_ = std::move(chosen);
  extension_ = io::Path(name).extension().string();
  places_ = standard_places();
  const auto* const kind =
      std::ranges::find_if(kFileKinds, [&](const FileKind& one) { return has_extension(one, name); });
  kind_ = kind == kFileKinds.end() ? 0 : kind - kFileKinds.begin();
  enter(starting_folder(folder));
  name_ = name.empty() ? "" : io::unused_path(folder_ / name).filename().string();
}

void FileDialog::enter(const io::Path& folder) {
  std::error_code error;
  folder_ = fs::weakly_canonical(folder, error);
  entries_.clear();
  filter_.clear();
  new_folder_.reset();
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
  const bool saving = !extension_.empty();
  if (name_.empty()) {
    problem_ = saving ? "Type a name." : "Click a file, or type its name.";
    return false;
  }
  if (fs::is_directory(path, error)) {
    enter(path);
    name_.clear();
    return false;
  }
  if (saving && !path.has_extension()) path += extension_;
  if (saving ? fs::exists(path, error) && std::exchange(may_replace_, path) != path
             : !fs::exists(path, error)) {
    problem_ = fmt::format(fmt::runtime(saving ? "{} exists. Save again to replace it." : "There is no {}."),
                           path.filename().string());
    return false;
  }
  return run_action(path);
}

bool FileDialog::run_action(const io::Path& path) {
  try {
    chosen_(path);
  } catch (const std::exception& failure) {
    problem_ = message_of(failure);
    return false;
  }
  *last_folder_ = path.parent_path().string();
  return true;
}

std::vector<Setting> FileDialog::settings_of_gaps(CatalogueGaps& gaps) {
  std::vector<Setting> settings;
  describe_catalogue({settings, "catalogue.", Effect::regenerates}, gaps);
  return settings;
}

void FileDialog::show_columns() {
  begin_row("Columns");
  text_input("##columns", columns_);
  script_report::add_item("Columns");
  tooltip(
      "Only for a table whose header is missing or wrong: the order of its columns, such as "
      "x,y,z,vx,vy,vz,mass");
  checkbox("Gaps in a catalogue", shows_gaps_, "What to do with stars that lack a distance or a velocity");
  if (!shows_gaps_) return;
  CatalogueGaps usual;
  SettingRows(settings_of_gaps(gaps_), settings_of_gaps(usual), UnitSystem::galactic)
      .show_table("catalogue.");
}

bool FileDialog::passes_filter(const Entry& entry) const {
  if (entry.name == "..") return true;
  return lower_case(entry.name).find(lower_case(trim(filter_))) != std::string::npos &&
         (!entry.is_file || kind_ == 0 || has_extension(kFileKinds[kind_], entry.name));
}

void FileDialog::make_folder(const std::string& name) {
  std::error_code error;
  if (name.empty() || io::Path(name).has_parent_path()) {
    problem_ = "Type a name for the folder, without a slash.";
  } else if (fs::create_directory(folder_ / name, error); error) {
    problem_ = fmt::format("{} cannot be made: {}", name, error.message());
  } else {
    enter(folder_ / name);
  }
}

void FileDialog::show_filter() {
  const float third = ImGui::GetContentRegionAvail().x / 3;
  if (new_folder_) {
    std::string name = *new_folder_;
    if (std::exchange(focuses_new_folder_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(2 * third);
    bool is_done =
        text_input("##folder", name, ImGuiInputTextFlags_EnterReturnsTrue, "The new folder's name");
    script_report::add_item("folder name");
    new_folder_ = name;
    ImGui::SameLine();
    is_done = button("Create", "", 0) || is_done;
    ImGui::SameLine();
    if (button("Back", "", 0)) new_folder_.reset();
    if (is_done) make_folder(std::string(trim(name)));
    return;
  }
  ImGui::SetNextItemWidth(third);
  text_input("##filter", filter_, 0, "Filter by name");
  script_report::add_item("filter");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(third);
  if (ImGui::BeginCombo("##kind", kFileKinds[kind_].name)) {
    for (std::size_t i = 0; i < kFileKinds.size(); ++i) {
      if (selectable(kFileKinds[i].name, i == kind_)) kind_ = i;
      if (i > 0) tooltip(std::string(trim(kFileKinds[i].extensions)));
    }
    ImGui::EndCombo();
  } else {
    script_report::add_item("file kind");
  }
  ImGui::SameLine();
  if (button("New folder", "", 0)) {
    new_folder_ = "";
    focuses_new_folder_ = true;
  }
}

void FileDialog::show_places(float height) {
  ImGui::BeginChild("places", {9 * ImGui::GetFontSize(), height}, true);
  for (const Place& place : places_) {
    if (selectable(place.name, place.folder == folder_)) enter(place.folder);
    tooltip(place.folder.string());
  }
  ImGui::EndChild();
}

bool FileDialog::show_entries(float height) {
  std::vector<const Entry*> listed;
  for (const Entry& entry : entries_) {
    if (passes_filter(entry)) listed.push_back(&entry);
  }
  std::optional<Entry> clicked;
  bool double_clicked = false;
  ImGui::BeginChild("entries", {0, height}, true);
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(listed.size()));
  while (visible.Step()) {
    for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
      const Entry& entry = *listed[i];
      if (selectable(entry.is_file ? entry.name : entry.name + "/", entry.name == name_)) clicked = entry;
      double_clicked = double_clicked || (entry.name == name_ && ImGui::IsItemHovered() &&
                                          ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left));
    }
  }
  ImGui::EndChild();
  if (clicked && clicked->is_file) name_ = clicked->name;
  if (clicked && !clicked->is_file) enter(folder_ / clicked->name);
  return double_clicked;
}

void FileDialog::show(bool escape) {
  if (!chosen_) return;
  if (!begin_dialog(verb_ + " a file###dialog", {46, 32})) return;
  remark(folder_.string());
  script_report::add("folder", folder_.string());
  show_filter();
  const std::size_t rows = extension_.empty() ? 4 + (shows_gaps_ ? settings_of_gaps(gaps_).size() : 0) : 2;
  const float height = -static_cast<float>(rows) * ImGui::GetFrameHeightWithSpacing() -
                       2 * ImGui::GetTextLineHeightWithSpacing();
  show_places(height);
  ImGui::SameLine();
  bool accepted = show_entries(height);
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  accepted =
      text_input("##name", name_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll,
                 "File name") ||
      accepted;
  script_report::add_item("file name");
  const bool opening = extension_.empty();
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
  if (cancelled || (accepted && accept()) || (takes_folder && run_action(folder_))) {
    chosen_ = nullptr;
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace sombrero::app
