#include "app/hud/close_prompt.h"

#include <imgui.h>

#include "app/panel/widgets.h"
#include "app/script_report.h"

namespace sombrero::app {

void ClosePrompt::show(bool escape) {
  if (!is_requested_ || may_close() || files_.is_asking() || files_.is_saving()) return;
  if (!begin_dialog("Close Sombrero?", {30, 0})) return;
  const bool needs_run = editor_.has_unsaved_run() || editor_.is_particle_file();
  const std::string question = needs_run
                                   ? "This run has changes that are not saved. Closing would lose them."
                                   : "This scene has edits that are not saved. Closing would lose them.";
  remark(question, render::kInk);
  script_report::add("closing", question);
  const bool saves = button(needs_run ? "Save the run..." : "Save the scene...", "The window then closes", 3);
  ImGui::SameLine();
  discards_ = button("Don't save", "", 3);
  ImGui::SameLine();
  is_requested_ = !button("Keep working", "Esc", 3) && !escape;
  if (saves) needs_run ? files_.ask_to_save_run() : files_.ask_to_save_scene();
  if (saves || discards_ || !is_requested_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace sombrero::app
