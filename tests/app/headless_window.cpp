#include "app/headless_window.h"

#include <imgui.h>

#include <future>

#include "app/navigation.h"
#include "compute/gl/context.h"

namespace sombrero::test {

HeadlessWindow::HeadlessWindow()
    : runner(
          [this] {
            gl::require_device();
            renderer_.emplace();
          },
          [this] { renderer_.reset(); }) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {kPane.high.x, kPane.high.y};
  io.Fonts->Build();
  runner.play(false);
}

HeadlessWindow::~HeadlessWindow() { ImGui::DestroyContext(); }

render::Lens HeadlessWindow::lens() const {
  return app::lens_for(status.subject, editor.shown_view(), kPane);
}

void HeadlessWindow::frame() {
  status = runner.take_status(std::chrono::milliseconds(100));
  for (const app::Notice& notice : status.notices) errors_ += notice.is_error ? notice.text + "\n" : "";
  editor.follow(status);
  tools.is_editing() ? history.drop_previews() : history.watch();
  if (!status.subject.positions) return;
  ImGui::NewFrame();
  tools.act({&kPane, 1}, {});
  tools.draw(lens());
  ImGui::EndFrame();
  recorder.film();
  controls_.view = app::fitted_to(kPane, editor.shown_view(), status.subject.stage);
  controls_.aspect = kPane.high.x / kPane.high.y;
  runner.set_controls(controls_);
}

void HeadlessWindow::settle() {
  // The first quiet frame sends the controls, and the second has seen their effect.
  const Stopwatch watch;
  for (int quiet = 0; quiet < 2;) {
    if (watch.seconds() > 300) throw Failure("gave up waiting for the runner");
    frame();
    const bool is_quiet =
        status.caught_up && status.activity == app::Status::Activity::idle && !editor.is_waiting();
    quiet = is_quiet ? quiet + 1 : 0;
  }
}

void HeadlessWindow::drag(render::Point from, render::Point to) {
  ImGuiIO& io = ImGui::GetIO();
  for (const auto& [point, is_down] : {std::pair(from, false), {from, true}, {to, true}, {to, false}}) {
    io.MousePos = {point.x, point.y};
    io.MouseDown[0] = is_down;
    settle();
    if (!controls_.attractor) continue;
    runner.advance(status.input.scene.dt.value_or(1) / 16);
    settle();
  }
}

void HeadlessWindow::with_session(const std::function<void(studio::Session&)>& work) {
  std::packaged_task<void(studio::Session&)> task(work);
  std::future<void> done = task.get_future();
  runner.post([task = std::make_shared<decltype(task)>(std::move(task))](studio::Session& session,
                                                                         Progress&) { (*task)(session); },
              false);
  done.get();
}

Image HeadlessWindow::photograph(int width, int height) {
  Image image;
  with_session([&](studio::Session& session) {
    if (renderer_)
      image = renderer_->photograph(session.report().subject, editor.shown_view(), width, height);
  });
  return image;
}

}  // namespace sombrero::test
