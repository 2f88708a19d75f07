#include "app/script_report.h"

#include <imgui.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

namespace sombrero::app::script_report {
namespace {

const char* const kPath = std::getenv("SOMBRERO_REPORT");
std::string lines;
std::int64_t frames = 0;

}  // namespace

bool is_wanted() { return kPath != nullptr; }

void add_text(std::string_view name, std::string_view value) {
  std::string line = fmt::format("{}\t{}", name, value);
  std::ranges::replace(line, '\n', '|');
  lines += line + '\n';
}

void add_item(std::string_view name) {
  // a window has no position until after its first frame
  if (!is_wanted() || ImGui::IsWindowAppearing()) return;
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const ImVec2 middle((low.x + high.x) / 2, (low.y + high.y) / 2);
  if (ImGui::IsRectVisible(middle, middle))
    add_text(fmt::format("@{}", name), fmt::format("{:.0f} {:.0f}", middle.x, middle.y));
}

void end_frame() {
  if (!is_wanted()) return;
  add("frame", ++frames);
  // An atomic rename, so that a reader never sees a partial file. It is not synced to disk, which would cost
  // frames.
  const std::string temporary = std::string(kPath) + ".new";
  std::ofstream(temporary) << std::exchange(lines, {});
  std::error_code ignored;
  std::filesystem::rename(temporary, kPath, ignored);
}

}  // namespace sombrero::app::script_report
