#include "app/application.h"

#include <imgui_internal.h>
#include <omp.h>

#include "app/desktop/window.h"
#include "app/hud/close_prompt.h"
#include "app/hud/gallery.h"
#include "app/hud/hud.h"
#include "app/navigation.h"
#include "app/panel/imgui_pen.h"
#include "app/panel/panel.h"
#include "app/panel/race_card.h"
#include "app/panel/tabs.h"
#include "app/script_report.h"
#include "app/share/capture.h"
#include "app/tools.h"
#include "app/viewport.h"
#include "compute/gl/context.h"
#include "io/hdf5/hdf5_trial.h"
#include "platform/display.h"
#include "platform/processes.h"
#include "platform/signals.h"
#include "sombrero/core/setting_text.h"
#include "studio/method_style.h"

namespace sombrero::app {
namespace {

/// The window's title, which shows in the task bar what is running.
std::string title_of(const Status& status) {
  const Scene& scene = status.input.scene;
  const std::string state = status.playing ? "" : fmt::format(", paused at step {}", status.steps);
  return fmt::format("{} - {} particles in {}D, {} on the {}{} - Sombrero", status.input.name,
                     status.subject.identities->size(), scene.dimensions, name_of(scene.method),
                     studio::label_of(status.device), state);
}

void smooth_towards(double& average, double sample) {
  average = average == 0 ? sample : glm::mix(average, sample, 0.15);
}

Quality initial_quality(glm::ivec2 pixels) {
  try {
    return measure_quality(pixels);
  } catch (const GpuFailure&) {
    return Quality::low;  // if the failure persists, the first frame reports it
  }
}

int open_popups() { return ImGui::GetCurrentContext()->OpenPopupStack.Size; }

void report_state(const Status& status, Scene& scene, const FrameBudget& budget) {
  using script_report::add;
  if (!script_report::is_wanted()) return;
  add("title", title_of(status));
  add("steps", status.steps);
  add("time", status.time);
  add("run", status.run);
  add("count", status.subject.identities->size());
  add("playing", status.playing);
  add("busy", !status.caught_up || (!status.playing && status.activity != Status::Activity::idle));
  add("card", gl::require_device().renderer);
  add("compared", status.comparison.size());
  add("swept", status.sweep.size());
  add("drawing seconds", budget.drawing_seconds);
  add("force seconds", status.force_seconds);
  for (const Setting& setting : settings_of(scene)) add(setting.key, text_of(setting));
}

class Application {
 public:
  Application(Window& window, Launch launch, Preferences& preferences,
              const std::vector<std::string>& problems)
      : preferences_(preferences),
        window_(window),
        runner_(
            [this, threads = omp_get_max_threads()] {
              omp_set_num_threads(threads);  // OpenMP's thread count, from --threads, is a per-thread setting
              window_.take_shared_context();
            },
            Window::release_context),
        editor_(runner_, limits_of(Quality::low)),
        budget_{gl::require_device().is_software, initial_quality(window_.pixels())},
        saved_(preferences),
        remembers_size_(!launch.size_given) {
    const std::string& gpu_name = gl::require_device().renderer;
    if (launch.gpu && launch.gpu->renderer != gpu_name)
      throw InputError("--gpu: this display gives its windows {}, not {}; the commands can use either",
                       gpu_name, launch.gpu->renderer);
    window_.set_interface_scale(preferences.interface_scale);
    editor_.set_limits(budget_.limits(preferences_.quality));
    editor_.open(std::move(launch.input), launch.count_given);
    problems_ = problems;
  }

  void run() {
    std::string exit_reason;  // why the window is closing, unless the user closed it
    try {
      show_frames();
      if (platform::was_interrupted()) exit_reason = "interrupted";
    } catch (const GpuFailure& failure) {
      exit_reason = fmt::format("the window cannot go on: {}", failure.what());
      runner_.abandon_gpu();
    }
    save_preferences();
    const bool saves = !exit_reason.empty() && status_.subject.positions;
    if (saves) recovery_.save_now(editor_.shown_view());
    runner_.finish();
    if (!saves && !exit_reason.empty() && !platform::was_interrupted()) throw Failure("{}", exit_reason);
    if (!saves) return recovery_.forget();
    for (const Notice& notice : runner_.take_status().notices) {
      if (notice.is_error && notice.text.starts_with(Recovery::kNoCopy))
        throw Failure("{}, and {}", exit_reason, notice.text);
    }
    throw Failure("{}. The run is in {}, and the next window offers it", exit_reason,
                  recovery_.path().string());
  }

 private:
  std::vector<Panel::Tab> tabs() {
    return {
        {"Run", [this] { run_tab_.show(); }},
        {"Scene", [this] { scene_tab_.show(); }},
        {"View", [this] { show_view_tab(editor_, preferences_, status_.components, visible_.full_screen); }},
        {"Lab", [this] { lab_tab_.show(); }},
        {"Plots", [this] { plots_tab_.show(); }},
        {"Tools", [this] { tools_.show_tab(); }},
        {"Share", [this] { capture_.show_tab(); }}};
  }

  void show_frames() {
    const auto must_close = [this](bool is_asked) {
      if (is_asked) close_prompt_.request();
      return platform::was_interrupted() || close_prompt_.may_close();
    };
    for (Stopwatch frame_clock; window_.begin_frame(is_idle(), must_close);
         smooth_towards(budget_.frame_seconds, std::exchange(frame_clock, {}).seconds())) {
      take_status();
      show();
      send_controls();
      script_report::add("input waiting", window_.has_input_waiting());
      window_.end_frame();
      window_.set_full_screen(visible_.full_screen);
      visible_.full_screen = window_.is_full_screen();
      script_report::add("full screen", visible_.full_screen);
      script_report::end_frame();
      if (!ImGui::IsAnyItemActive()) save_preferences();
    }
  }

  [[nodiscard]] bool is_idle() const {
    return !status_.playing && status_.caught_up && status_.activity_seconds < 0.5 && !tools_.is_moving() &&
           !capture_.is_recording() && !fast_forward_.is_on();
  }

  void take_status() {
    status_ = runner_.take_status(std::chrono::milliseconds(budget_.software_renderer ? 120 : 0));
    if (!status_.subject.positions && !status_.error.empty()) throw InputError("{}", status_.error);
    if (editor_.follow(status_)) {
      hud_.clear();
      for (const std::string& note : status_.input.notes) runner_.notify({.text = note, .run = status_.run});
      for (const std::string& problem : std::exchange(problems_, {})) runner_.notify({problem, true});
    }
    ImGui::IsAnyItemActive() || tools_.is_editing() ? history_.drop_previews() : history_.watch();
    files_.follow();
    if (capture_.is_recording()) fast_forward_.stop();
    fast_forward_.go_on();
    const std::vector<std::string> dropped = window_.take_dropped_files();
    if (!dropped.empty()) files_.open_file(std::ranges::min(dropped));
    if (status_.subject.positions && !capture_.is_recording())
      recovery_.autosave(status_, editor_.shown_view());
  }

  void show() {
    const bool escape = window_.commands().escape;
    const int popups = open_popups();
    const bool shortcuts_enabled =
        !ImGui::GetIO().WantTextInput && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    const studio::Steering steering = window_.steering();
    controls_.measured_galaxy.reset();
    controls_.measurements.clear();
    if (visible_.panel) panel_.show(capture_.is_recording(), visible_.shortcuts);
    const render::Rect area{{visible_.panel ? Panel::width() : 0, 0}, from_imgui(ImGui::GetIO().DisplaySize)};
    const render::Rect clear = hud_.show(area, capture_.is_recording());
    show_race_card(runner_, status_, charts_, clear);
    charts_.show_large(clear);
    gallery_.show();
    close_prompt_.show(escape);
    dialog_.show(escape);
    if (window_.commands().full_screen) visible_.full_screen = !visible_.full_screen;
    // Without keyboard navigation ImGui leaves a list open on Esc, and the next click would pick from it.
    if (escape && popups > 0 && open_popups() == popups) ImGui::ClosePopupToLevel(popups - 1, true);
    if (!status_.subject.positions) return Viewport::clear(area.high.x);

    if (shortcuts_enabled) handle_shortcuts(escape);
    panes_ = Viewport::panes_of(area, status_);
    tools_.act(panes_, shortcuts_enabled && !ImGui::GetIO().KeyCtrl ? steering : studio::Steering());
    capture_.recorder().film();
    smooth_towards(budget_.drawing_seconds,
                   viewport_.draw(status_, editor_.shown_view(), budget_.limits(preferences_.quality), panes_,
                                  clear.high.y));
    tools_.draw(lens_for(status_.subject, editor_.shown_view(), panes_.front()));
    window_.set_title(title_of(status_));
    report_state(status_, editor_.scene(), budget_);
  }

  void handle_shortcuts(bool escape) {
    if (escape) {
      hud_.stop_waiting();
      if (!charts_.close()) runner_.dismiss_race();
      tools_.deselect();
      visible_.shortcuts = false;
    }
    if (window_.commands().undo && !capture_.is_recording()) history_.undo();
    if (window_.commands().redo && !capture_.is_recording()) history_.redo();
    for (const ImWchar letter : ImGui::GetIO().InputQueueCharacters) {
      const int key = letter < 128 ? std::tolower(letter) : 0;
      if (key >= '1' && key < '1' + Tools::kTools) tools_.choose(static_cast<Tools::Tool>(key - '1'));
      if (key == ' ' && !capture_.is_recording()) runner_.play(!status_.playing);
      if (key == '.' && !capture_.is_recording()) runner_.step_once();
      if (key == 'r') editor_.restart();
      if (key == 'g') gallery_.open();
      if (key == 'b' && fast_forward_.has_goal() && !capture_.is_recording()) fast_forward_.start();
      if (key == 'c') {
        charts_.close();
        runner_.race();
      }
      if (key == 'v') editor_.view() = editor_.original().view;
      if (key == 'f') tools_.toggle_following();
      if (key == 'o') files_.ask_to_open();
      if (key == 'p') capture_.take_quick_picture();
      if (key == 'h') visible_.panel = !visible_.panel;
      if (key == '?') visible_.shortcuts = !visible_.shortcuts;
    }
  }

  void send_controls() {
    if (!panes_.empty()) {
      controls_.view = fitted_to(panes_.front(), editor_.shown_view(), status_.subject.stage);
      // Wide enough for a screenshot too.
      controls_.aspect =
          std::max(panes_.front().size().x / panes_.front().size().y, panes_.size() == 1 ? 16.0F / 9 : 0);
    }
    controls_.timeline_bytes = static_cast<std::size_t>(preferences_.timeline_mib) << 20;
    controls_.drawing_seconds = budget_.drawing_seconds;
    runner_.set_controls(controls_);
    runner_.set_steps_per_frame(budget_.steps_per_frame(status_));
  }

  void save_preferences() {
    window_.set_interface_scale(preferences_.interface_scale);
    if (remembers_size_ && !window_.is_full_screen() && since_saving_.seconds() > 1) {
      preferences_.window_width = std::max(window_.size().x, 320);
      preferences_.window_height = std::max(window_.size().y, 240);
    }
    if (preferences_ == saved_) return;
    saved_ = preferences_;
    since_saving_ = {};
    runner_.attempt([&] { preferences_.save(); });
  }

  Preferences& preferences_;
  Window& window_;
  Viewport viewport_;
  io::Hdf5Trials trials_{{platform::own_program(), [this] { runner_.stop_if_cancelled(); }}};
  Runner runner_;
  Editor editor_;
  FrameBudget budget_;
  Status status_;              // the runner's status for this frame
  studio::Controls controls_;  // sent to the runner at the end of the frame
  Visibility visible_;

  Workspace workspace_{runner_, editor_, status_, preferences_};
  Recovery recovery_{runner_};
  UndoHistory history_{workspace_};
  FastForward fast_forward_{workspace_};
  FileDialog dialog_;
  FileActions files_{workspace_, recovery_, dialog_};
  ClosePrompt close_prompt_{editor_, files_};
  Gallery gallery_{workspace_, files_, fast_forward_};
  Tools tools_{workspace_, controls_, history_};
  Capture capture_{workspace_, files_, budget_};
  Hud hud_{workspace_, recovery_, visible_, history_, fast_forward_};
  ChartViewer charts_{files_};
  RunTab run_tab_{workspace_, budget_, tools_};
  SceneTab scene_tab_{workspace_, files_};
  LabTab lab_tab_{workspace_, files_, charts_};
  PlotsTab plots_tab_{workspace_, charts_, controls_, tools_};
  Panel panel_{workspace_, history_, [this] { gallery_.open(); }, tabs()};

  std::vector<render::Rect> panes_;
  Preferences saved_;
  bool remembers_size_;
  Stopwatch since_saving_;
  std::vector<std::string> problems_;  // errors in the settings file, shown once the scene has opened
};

/// Opens it on the card that the user asked for, or else on the faster of two if the display allows that.
std::unique_ptr<Window> open_window(const Launch& launch) {
  const bool is_chosen = launch.gpu || platform::are_windows_offloaded();
  if (const std::optional<gl::DeviceInfo> gpu = is_chosen ? launch.gpu : gl::faster_of_two_cards()) {
    platform::offload_windows_to({gpu->has_nvidia_driver, gpu->is_software, gpu->drm_node});
    try {
      return std::make_unique<Window>(launch.width, launch.height);
    } catch (const Failure&) {
      if (is_chosen) throw;
      platform::stop_offloading_windows();
    }
  }
  return std::make_unique<Window>(launch.width, launch.height);
}

}  // namespace

void run_window(Launch launch) {
  platform::catch_interrupts({});
  Preferences preferences;
  const std::vector<std::string> problems = preferences.load();
  if (!launch.size_given) {
    launch.width = static_cast<int>(preferences.window_width);
    launch.height = static_cast<int>(preferences.window_height);
  }
  const std::unique_ptr<Window> window = open_window(launch);
  Application(*window, std::move(launch), preferences, problems).run();
}

}  // namespace sombrero::app
