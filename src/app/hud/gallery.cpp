#include "app/hud/gallery.h"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "app/panel/imgui_pen.h"
#include "app/panel/widgets.h"
#include "app/script_report.h"
#include "io/media/png_reader.h"
#include "io/scene/user_files.h"
#include "platform/embedded.h"
#include "render/number_text.h"
#include "scene/age.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::app {
namespace {

constexpr float kTileAspect = 9.0F / 16;

/// Returns an empty handle if the preset has no thumbnail.
gl::Handle<GLuint, gl::destroy_texture> thumbnail_of(const std::string& preset) {
  const std::span<const EmbeddedFile> files = embedded_thumbnails();
  const auto file = std::ranges::find(files, fmt::format("thumbnails/{}.png", preset), &EmbeddedFile::name);
  if (file == files.end()) return {};
  const Image image = io::decode_png(file->text);
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, image.width, image.height, 0, GL_RGB, GL_UNSIGNED_BYTE,
               image.rgb.data());
  glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
  return gl::Handle<GLuint, gl::destroy_texture>(texture);
}

float tile_height(float width) { return std::round(kTileAspect * width + 1.4F * ImGui::GetFontSize()); }

}  // namespace

Gallery::Tile Gallery::tile_for(io::CatalogueEntry entry, const Scene& scene) {
  const double best = scene.view.best_time;
  return {std::move(entry), scene.description,
          best > time_of_start(scene) ? render::measure_text(best, units_of(scene.units).time, 4) : ""};
}

void Gallery::list_presets() {
  tiles_.clear();
  search_.clear();
  for (const io::CatalogueEntry& entry : io::preset_catalogue())
    tiles_.emplace_back(tile_for(entry, io::find_preset(entry.name).value_or(Scene()))).thumbnail =
        thumbnail_of(entry.name);
  for (const std::string& name : io::saved_preset_names()) {
    const io::Path file = io::find_saved_preset(name).value_or(name);
    const io::CatalogueEntry entry{name, "Your presets", name};
    try {
      tiles_.push_back(tile_for(entry, io::parse_scene(io::read_text_file(file), file.string())));
    } catch (const InputError& error) {
      tiles_.push_back({entry, error.what()});
    }
    tiles_.back().file = file;
  }
}

void Gallery::choose(const Tile& tile, bool at_best_moment) {
  fast_forward_.stop();
  tile.file.empty() ? editor_.open_preset(tile.entry.name) : editor_.open_file(tile.file.string());
  if (at_best_moment) fast_forward_.start();
  ImGui::CloseCurrentPopup();
}

bool Gallery::show_tile(const Tile& tile, float width) {
  const float em = ImGui::GetFontSize();
  const render::Point corner = from_imgui(ImGui::GetCursorScreenPos());
  const render::Rect whole{corner, corner + render::Point(width, tile_height(width))};
  const render::Rect picture{corner, corner + glm::round(width * render::Point(1, kTileAspect))};
  const bool is_hovered = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                          whole.contains(from_imgui(ImGui::GetMousePos()));
  const bool is_open = editor_.name() == (tile.file.empty() ? tile.entry.name : tile.file.string());
  ImDrawList* const list = ImGui::GetWindowDrawList();
  {
    ImGuiPen pen(list, whole);
    pen.fill(picture, {0.13F, 0.145F, 0.19F, 1});
    if (const std::uintptr_t texture = tile.thumbnail.get()) {
      // A pointer in older versions of ImGui, and a number in newer ones.
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      list->AddImage((ImTextureID)texture, to_imgui(picture.low), to_imgui(picture.high));
    } else {
      pen.label(picture.centre(), {0.5F, 0.5F}, tile.file.empty() ? "Preset" : "Your preset",
                render::kFaintInk);
    }
    pen.label({corner.x, picture.high.y + 0.2F * em}, {0, 0}, tile.entry.title,
              is_open || is_hovered ? render::kAccent : render::kInk);
  }
  list->AddRect(to_imgui(picture.low), to_imgui(picture.high),
                ImGui::GetColorU32(is_hovered ? ImGuiCol_CheckMark : ImGuiCol_Border));

  ImGui::PushID(&tile);
  // When two ImGui items overlap, the first one gets the click.
  if (is_hovered && !tile.best_moment.empty()) {
    ImGui::SetCursorScreenPos({corner.x + 0.3F * em, picture.high.y - ImGui::GetFrameHeight() - 0.3F * em});
    if (button("Go to the best moment", "", 0)) choose(tile, true);
    ImGui::SetCursorScreenPos(to_imgui(corner));
  }
  if (ImGui::InvisibleButton("tile", to_imgui(whole.size()))) choose(tile, false);
  script_report::add_item(tile.entry.name);
  ImGui::PopID();
  return is_hovered;
}

std::vector<const Gallery::Tile*> Gallery::matching_tiles() const {
  std::vector<const Tile*> found;
  for (const Tile& tile : tiles_) {
    const std::string text = lower_case(
        fmt::format("{} {} {} {}", tile.entry.title, tile.entry.name, tile.entry.group, tile.caption));
    std::istringstream words(lower_case(search_));
    if (std::all_of(std::istream_iterator<std::string>(words), {},
                    [&](const std::string& word) { return text.find(word) != std::string::npos; }))
      found.push_back(&tile);
  }
  return found;
}

// Each group starts a row, with its name in a column at the left.
const Gallery::Tile* Gallery::show_groups(const std::vector<const Tile*>& tiles) {
  const float em = ImGui::GetFontSize(), gap = std::round(0.5F * em), margin = std::round(5.6F * em);
  const float room = ImGui::GetWindowSize().x - ImGui::GetStyle().ScrollbarSize - margin + gap;
  const int columns = std::clamp(static_cast<int>(room / (10.4F * em + gap)), 1, 7);
  const float width = std::max(std::floor(room / static_cast<float>(columns) - gap), 1.0F);
  const render::Point origin = from_imgui(ImGui::GetCursorPos());
  const Tile* hovered = nullptr;
  glm::ivec2 cell(0, -1);
  std::string_view group;
  for (const Tile* tile : tiles) {
    const bool starts_group = std::exchange(group, tile->entry.group) != tile->entry.group;
    cell = starts_group || cell.x + 1 == columns ? glm::ivec2(0, cell.y + 1) : cell + glm::ivec2(1, 0);
    const render::Point corner =
        origin + render::Point(cell) * (render::Point(width, tile_height(width)) + gap);
    if (starts_group) {
      ImGui::SetCursorPos(to_imgui(corner));
      ImGui::PushTextWrapPos(margin - gap / 2);
      ImGui::TextColored(to_imgui(render::kAccent), "%s", std::string(group).c_str());
      ImGui::PopTextWrapPos();
      script_report::add("group", group);
    }
    ImGui::SetCursorPos({corner.x + margin, corner.y});
    if (show_tile(*tile, width)) hovered = tile;
  }
  if (tiles.empty()) remark("No scene has all those words.");
  return hovered;
}

void Gallery::show() {
  if (std::exchange(is_wanted_, false) && runner_.attempt([&] { list_presets(); }))
    ImGui::OpenPopup("gallery");
  const float em = ImGui::GetFontSize();
  const render::Point screen = from_imgui(ImGui::GetIO().DisplaySize);
  if (!ImGui::IsPopupOpen("gallery")) return tiles_.clear();
  // Modal and over everything, so that no click reaches a control that it hides.
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(to_imgui(screen));
  if (!ImGui::BeginPopupModal("gallery", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove))
    return;
  if (button("Back", "Keeps the present scene (Esc)", 0)) ImGui::CloseCurrentPopup();
  ImGui::SameLine();
  if (button("Open a file...", "A scene, a particle file or a saved run (O)", 0)) {
    files_.ask_to_open();
    ImGui::CloseCurrentPopup();
  }
  ImGui::SameLine();
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(14 * em);
  const bool is_entered = text_input("##search", search_, ImGuiInputTextFlags_EnterReturnsTrue, "Search");
  script_report::add_item("search");
  ImGui::SameLine(0, 1.5F * em);
  ImGui::TextDisabled("Click a scene to open it. Undo brings back the present one.");

  const std::vector<const Tile*> tiles = matching_tiles();
  if (is_entered && !search_.empty() && !tiles.empty()) choose(*tiles.front(), false);
  ImGui::BeginChild("tiles", {0, -2.8F * em});
  const Tile* const described = show_groups(tiles);
  ImGui::EndChild();
  ImGui::Separator();
  if (described != nullptr) {
    remark(described->caption, render::kInk);
    script_report::add("caption", described->caption);
    const std::string& best = described->best_moment;
    remark(fmt::format("Its name in commands is {}.{}", described->entry.name,
                       best.empty() ? "" : fmt::format(" It is at its best at t = {}.", best)));
  } else {
    remark("Point at a scene to read about it.");
  }
  ImGui::EndPopup();
}

}  // namespace sombrero::app
