#include "app/tools.h"

#include "app/navigation.h"
#include "app/panel/imgui_pen.h"
#include "render/number_text.h"

namespace sombrero::app {
namespace {

constexpr double kMaxFrameSeconds =
    0.5;  // seconds; keeps the camera and the brush from jumping after a stall

double frame_seconds() { return std::min<double>(ImGui::GetIO().DeltaTime, kMaxFrameSeconds); }

}  // namespace

void Tools::deselect() {
  choose(Tool::look);
  following_ = false;
  if (status_.tracked) runner_.post([](studio::Session& session, Progress&) { session.release(); }, false);
}

void Tools::choose(Tool tool) {
  if (tool != Tool::look && editor_.view().from_sun != SunView::off)
    return runner_.notify(
        {.text =
             "The view from the Sun has no depth to work at; turn it off in the View tab to use this tool",
         .run = status_.run});
  if (tool == Tool::move && !can_move())
    return runner_.notify(
        {.text = "There is nothing to move: add a galaxy, a body or a potential in the Scene tab",
         .run = status_.run});
  handles_.release();
  pressed_.reset();
  tool_ = tool;
  if (tool != Tool::move) return;
  runner_.play(false);
  if (status_.steps > 0) editor_.restart();
}

Projectile Tools::projectile(const render::Lens& lens, render::Point from, render::Point to) const {
  const render::Subject& subject = status_.subject;
  const Vec3 plane(1, 1, subject.dimensions == 3 ? 1 : 0);
  // A drag of half the picture's height throws at twice the speed of a typical orbit.
  return {tool_ == Tool::pilot ? Projectile::Kind::mass : options_.projectile,
          options_.mass * status_.scales.mass, 0.5 * subject.stage.radius * std::cbrt(options_.mass),
          plane * lens.unproject(from),
          plane * (lens.unproject(to) - lens.unproject(from)) *
              (2 * status_.scales.speed / lens.camera().radius())};
}

// Strokes are sent only when the runner is free, so they never pile up behind a slow step.
void Tools::paint(const render::Lens& lens, render::Point point, double pressure, bool ends_stroke) {
  if (!brush_at_) {
    brush_at_ = point;
    stroke_starts_ = true;
  }
  if ((status_.caught_up || ends_stroke) && (stroke_starts_ || point != *brush_at_)) {
    const studio::Stroke stroke{
        *brush_at_,
        point,
        static_cast<float>(options_.brush * (0.5 + 0.5 * pressure)) * lens.area().size().y,
        static_cast<float>(pressure),
        render::distinct_colour(options_.colour),
        options_.wet,
        std::exchange(stroke_starts_, false)};
    const auto apply = tool_ == Tool::gas ? &studio::Session::add_gas : &studio::Session::paint;
    runner_.post(
        [stroke, lens, apply](studio::Session& session, Progress&) { (session.*apply)(stroke, lens); },
        false);
    brush_at_ = point;
  }
  if (ends_stroke) brush_at_.reset();
}

void Tools::fly_to(const Vec3& position, double radius) {
  const render::Stage& stage = status_.subject.stage;
  following_ = false;
  editor_.view().from_sun = SunView::off;
  fly_camera_.head_for(nearest_image(position - stage.centre, status_.subject.box_side()),
                       stage.limit(radius));
}

void Tools::use_tool(const render::Lens& lens, render::Point pointer) {
  const bool released = !ImGui::IsMouseDown(ImGuiMouseButton_Left);
  const render::Point start = pressed_.value_or(pointer);
  const float em = ImGui::GetFontSize();
  if (tool_ == Tool::attract || tool_ == Tool::repel) {
    controls_.attractor = {lens.unproject(pointer), options_.reach * lens.area().size().y * lens.pixel(),
                           options_.strength * status_.scales.speed, tool_ == Tool::repel};
  } else if (tool_ == Tool::gas || (tool_ == Tool::paint && !options_.automatic)) {
    paint(lens, pointer, 1, released);
  } else if (tool_ == Tool::look && released &&
             ImGui::GetIO().MouseDragMaxDistanceSqr[0] < square(0.3F * em)) {
    runner_.post(
        [lens, pointer, em](studio::Session& session, Progress&) { session.pick(lens, pointer, em); }, false);
  } else if ((tool_ == Tool::throw_in || tool_ == Tool::pilot) && released) {
    const bool piloted = tool_ == Tool::pilot;
    history_.before_tool();
    runner_.post(
        [thrown = projectile(lens, start, pointer), piloted](studio::Session& session, Progress& progress) {
          session.throw_in(thrown, piloted, progress);
        });
  }
  if (released) pressed_.reset();
}

void Tools::steer(const studio::Steering& steering) {
  const render::Subject& subject = status_.subject;
  const std::optional<studio::Tracked>& tracked = status_.tracked;
  const bool piloting = tracked && tracked->piloted;
  controls_.thrust = studio::direction_of(
      steering.move, render::Camera(editor_.view(), subject.stage, subject.dimensions), subject.dimensions);
  fly_camera_.fly(editor_.view(), subject.stage, subject.dimensions,
                  {piloting ? Vec3(0) : steering.move, steering.turn}, frame_seconds());
  if (!tracked || (!piloting && steering.move != Vec3(0))) following_ = false;
  if (!following_ || !tracked) return;
  View& view = editor_.view();
  if (subject.is_seen_from_sun(view)) {
    const glm::dvec2 angles = render::SkyLens(subject.vantage->sun, view, {}).angles_to(tracked->place);
    view.longitude = angles.x;
    view.latitude = angles.y;
  } else {
    view.offset = tracked->place - subject.stage.centre;
  }
}

void Tools::act(std::span<const render::Rect> panes, const studio::Steering& steering) {
  const ImGuiIO& io = ImGui::GetIO();
  const render::Point pointer = from_imgui(io.MousePos);
  const bool in_picture = !io.WantCaptureMouse && ImGui::IsMousePosValid();
  if (!pressed_) pane_ = panes.back().contains(pointer) ? panes.size() - 1 : 0;
  const render::Rect& pane = panes[std::min(pane_, panes.size() - 1)];
  if (tool_ != Tool::look && editor_.view().from_sun != SunView::off) choose(Tool::look);
  if (tool_ == Tool::move && !can_move()) choose(Tool::look);
  const bool is_clicked = in_picture && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !io.KeyShift;
  if (tool_ == Tool::move) {
    handles_.act(lens_for(status_.subject, editor_.view(), pane), is_clicked);
  } else if (is_clicked) {
    pressed_ = pointer;
    if (tool_ != Tool::look && tool_ != Tool::throw_in && tool_ != Tool::pilot) history_.before_tool();
    if (tool_ == Tool::gas) editor_.enable_hydrodynamics();
  }
  const bool left_is_free = tool_ == Tool::look || (tool_ == Tool::move && !handles_.is_held());
  if (in_picture && navigate(editor_.view(), status_.subject, pane, left_is_free)) following_ = false;
  steer(io.WantTextInput ? studio::Steering() : steering);

  const render::Lens lens = lens_for(status_.subject, editor_.view(), pane);
  controls_.attractor.reset();
  if (pressed_ && ImGui::IsMousePosValid()) use_tool(lens, pointer);
  if (tool_ == Tool::paint && options_.automatic) {
    auto_brush_.advance(frame_seconds());
    const render::Lens first = lens_for(status_.subject, editor_.view(), panes.front());
    paint(first,
          first.area().centre() + 0.42F * first.area().size().y * render::Point(auto_brush_.position()),
          auto_brush_.pressure(), false);
  } else if (!pressed_) {
    brush_at_.reset();
  }
}

void Tools::draw(const render::Lens& lens) {
  const render::Rect& pane = lens.area();
  const render::Point pointer = from_imgui(ImGui::GetMousePos());
  const bool pointing = ImGui::IsMousePosValid() && (pressed_ || !ImGui::GetIO().WantCaptureMouse);
  ImGuiPen pen(ImGui::GetBackgroundDrawList(), {pane.low, from_imgui(ImGui::GetIO().DisplaySize)});
  if (tool_ != Tool::look)
    pen.tag({pane.centre().x, pane.high.y - 3 * pen.em()}, {0.5F, 1}, instructions(), render::kInk);

  if (tool_ == Tool::move) {
    handles_.draw(pen, lens);
  } else if (tool_ == Tool::paint && (brush_at_ || pointing)) {
    pen.ring(options_.automatic ? brush_at_.value_or(pointer) : pointer,
             static_cast<float>(options_.brush) * pane.size().y, render::distinct_colour(options_.colour));
  } else if (tool_ == Tool::gas && pointing) {
    pen.ring(pointer, static_cast<float>(options_.brush) * pane.size().y,
             render::population_colour(Component::gas));
  } else if ((tool_ == Tool::attract || tool_ == Tool::repel) && pointing) {
    pen.ring(pointer, static_cast<float>(options_.reach) * pane.size().y,
             pressed_ ? render::kAccent : render::kFaintInk);
  } else if ((tool_ == Tool::throw_in || tool_ == Tool::pilot) && pressed_ && pointing) {
    const Projectile thrown = projectile(lens, *pressed_, pointer);
    pen.ring(*pressed_,
             thrown.kind == Projectile::Kind::galaxy ? static_cast<float>(thrown.radius / lens.pixel())
                                                     : 0.5F * pen.em(),
             render::kAccent);
    pen.arrow(*pressed_, pointer, render::kAccent, 1.5F * pen.hairline());
    pen.tag(pointer + pen.em(), {0, 0},
            render::measure_text(glm::length(thrown.velocity), status_.units().velocity), render::kInk);
  }

  const std::optional<studio::Tracked>& tracked = status_.tracked;
  if (!tracked) return;
  const std::optional<render::Point> point = lens.to_pixel(tracked->place);
  if (point && pane.contains(*point)) pen.ring(*point, 0.7F * pen.em(), render::kAccent);
  show_card(*tracked, pane);
}

}  // namespace sombrero::app
