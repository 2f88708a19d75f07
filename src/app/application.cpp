#include "sombrero/app/application.h"

#include <imgui.h>
#include <omp.h>

#include "sombrero/app/input.h"
#include "sombrero/app/panel.h"
#include "sombrero/app/readouts.h"
#include "sombrero/app/window.h"
#include "sombrero/gl/context.h"

namespace sombrero::app {
namespace {

/// Shows in a task bar what is running.
std::string title_of(const Status& status) {
  const Scene& scene = status.source.scene;
  const std::string state = status.playing ? "" : fmt::format(", paused at step {}", status.steps);
  return fmt::format("{} - {} particles in {}D, {} on the {}{} - Sombrero", status.source.name,
                     status.subject.identities->size(), scene.dimensions, name_of(scene.method),
                     name_of(status.device), state);
}

void smooth_towards(double& average, double sample) {
  average = average == 0 ? sample : glm::mix(average, sample, 0.15);
}

class Application {
 public:
  explicit Application(Launch launch)
      : window_(launch.width, launch.height),
        software_(gl::require_device().is_software),
        runner_(
            [this, threads = omp_get_max_threads()] {
              omp_set_num_threads(threads);  // --threads is a setting of the thread that made it
              window_.take_shared_context();
            },
            Window::release_context),
        editor_(runner_, software_),
        panel_(runner_, editor_) {
    editor_.open(std::move(launch.source), launch.count_given);
  }

  void run() {
    for (Stopwatch frame_clock; window_.begin_frame();
         smooth_towards(times_.frame_seconds, std::exchange(frame_clock, {}).seconds())) {
      const Status status = runner_.take_status(std::chrono::milliseconds(software_ ? 120 : 0));
      if (!status.subject.positions && !status.error.empty()) throw InputError("{}", status.error);
      editor_.follow(status);
      follow_shortcuts(runner_, editor_, status, panel_visible_);
      const float left = panel_visible_ ? Panel::width() : 0;
      if (panel_visible_) panel_.show(status, times_);
      show_messages(status, left);
      navigate(editor_.scene().view, status.subject, left);
      draw(status, left);
      window_.end_frame();
    }
  }

 private:
  void draw(const Status& status, float left) {
    if (!status.subject.positions) {
      glClear(GL_COLOR_BUFFER_BIT);
      return;
    }
    window_.set_title(title_of(status));
    // Until another preset has loaded, the old one keeps its own camera.
    if (status.source.name == editor_.name()) view_ = editor_.scene().view;
    const glm::ivec2 size = window_.pixels();
    const int margin = static_cast<int>(left * ImGui::GetIO().DisplayFramebufferScale.x);
    const Stopwatch watch;
    renderer_.draw(status.subject, view_,
                   {0, size.x, size.y, margin, divide_up(size.y, software_ ? 240 : 1440)});
    // Waiting gives a true time, and frees the positions for the runner's context to write again.
    gl::Fence().wait();
    smooth_towards(times_.drawing_seconds, watch.seconds());
  }

  Window window_;
  bool software_;
  render::Renderer renderer_;
  Runner runner_;
  Editor editor_;
  Panel panel_;
  bool panel_visible_ = true;
  View view_;
  FrameTimes times_;
};

}  // namespace

void run_window(Launch launch) { Application(std::move(launch)).run(); }

}  // namespace sombrero::app
