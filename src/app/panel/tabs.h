#pragma once

// The panel's tabs that have little state. The classes Tools and Capture draw their own tabs.

#include <map>

#include "app/file_actions.h"
#include "app/frame_budget.h"
#include "app/panel/chart_viewer.h"
#include "app/panel/rows.h"
#include "app/tools.h"
#include "compute/gl/context.h"

namespace sombrero::app {

/// The first tab: exact or blur, the particles, the comparison, and sliders that suit the scene.
class RunTab : private Workspace {
 public:
  RunTab(const Workspace& workspace, FrameBudget& budget, Tools& tools)
      : Workspace(workspace), budget_(budget), tools_(tools) {}
  void show();

 private:
  void show_gravity();
  void show_particles();
  void show_tweaks();
  void show_galaxy_choice();
  void show_timings();
  void show_advanced();
  /// Each of these returns whether it changed the scene.
  bool show_boundary(SettingRows& rows);
  bool show_other_blur();
  bool show_classic_faults();

  FrameBudget& budget_;
  Tools& tools_;
  std::size_t galaxy_ = 0;  // the galaxy whose sliders are shown
};

class SceneTab : private Workspace {
 public:
  SceneTab(const Workspace& workspace, FileActions& files) : Workspace(workspace), files_(files) {}
  void show();

 private:
  void show_saving();

  FileActions& files_;
  std::string preset_name_;
};

/// `components` are those that the scene has.
void show_view_tab(Editor& editor, Preferences& preferences, const std::vector<Component>& components,
                   bool& full_screen);

class LabTab : private Workspace {
 public:
  LabTab(const Workspace& workspace, FileActions& files, ChartViewer& charts)
      : Workspace(workspace), files_(files), charts_(charts) {}
  void show();

 private:
  enum class Section { none, comparison, sweep, split };

  /// A header that closes the other sections when it opens, so that the open section fits the window.
  bool begin_section(const std::string& label, Section section);
  [[nodiscard]] std::vector<Contender> contenders() const;
  /// A button that starts a measurement, or stops the one that is running.
  bool start_or_stop(const std::string& label, const std::string& help);
  void show_contenders();
  void show_comparison();
  void show_sweep();
  void show_split();
  void offer_other_universe();

  FileActions& files_;
  ChartViewer& charts_;
  bool software_renderer_ = gl::require_device().is_software;
  Section section_ = Section::comparison;
  std::map<Method, bool> chosen_ = {{Method::direct, true}, {Method::blur, true}, {Method::tree, true}};
  bool on_cpu_ = true;
  bool on_gpu_ = !software_renderer_ && gl::find_device() != nullptr;
  std::int64_t largest_count_ = 200'000;
  studio::Variant variant_;
  studio::Universe universe_;
};

class PlotsTab : private Workspace {
 public:
  PlotsTab(const Workspace& workspace, ChartViewer& charts, studio::Controls& controls, Tools& tools)
      : Workspace(workspace), charts_(charts), controls_(controls), tools_(tools) {}
  void show();

 private:
  void show_plot(const analysis::Measurement& measurement, const analysis::Plot& plot);
  void show_halo_list();
  void show_dark_halo_switch();

  ChartViewer& charts_;
  studio::Controls& controls_;
  Tools& tools_;
  std::int64_t galaxy_ = 1;
};

}  // namespace sombrero::app
