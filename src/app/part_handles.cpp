#include "app/part_handles.h"

#include "app/panel/imgui_pen.h"
#include "app/script_report.h"
#include "render/number_text.h"
#include "render/palette.h"

namespace sombrero::app {
namespace {

// In lines of text. An arrow starts outside the ring, so that both can be grabbed when the part is at rest.
constexpr float kRingRadius = 0.9F, kArrowStart = 1.6F, kTipRadius = 0.35F;

render::Point on_screen(const Vec3& direction, const render::Camera& camera) {
  return {glm::dot(direction, camera.right()), -glm::dot(direction, camera.up())};
}

Vec3 in_scene(render::Point direction, const render::Camera& camera) {
  return double{direction.x} * camera.right() - double{direction.y} * camera.up();
}

void draw_path(ImGuiPen& pen, const render::Lens& lens, const studio::OrbitPredictor::Path& path,
               const render::Colour& colour) {
  constexpr float kShortestLine = 3;  // pixels
  std::optional<render::Point> last;
  for (const Vec3& position : path) {
    const std::optional<render::Point> point = lens.to_pixel(position);
    if (point && last && glm::distance(*point, *last) < kShortestLine) continue;
    if (point && last) pen.line(*last, *point, {glm::vec3(colour), 0.7F}, 1.5F * pen.hairline());
    last = point;
  }
}

}  // namespace

void PartHandles::update_parts() {
  // While a new scene is being built, the handles stay where the user has left them.
  if (held_ || editor_.is_waiting()) return;
  Scene scene = editor_.is_particle_file() ? Scene() : status_.input.scene;
  scene.view = {.best_time = scene.view.best_time, .sun = scene.view.sun};
  if (!std::exchange(are_parts_stale_, false) && scene == listed_) return;
  listed_ = std::move(scene);
  parts_ = studio::movable_parts(listed_);
  predictor_.reset();
  paths_.reset();
}

bool PartHandles::has_parts() {
  update_parts();
  return !parts_.empty();
}

void PartHandles::predict() {
  if (!predictor_) {
    duration_ = predictor_.emplace(listed_, parts_).default_duration(parts_);
    // The speed scale comes from the scene as it was opened, so that arrows keep their scale between drags.
    speed_scale_ = 0;
    for (const studio::MovablePart& part : studio::movable_parts(editor_.original()))
      speed_scale_ = std::max(speed_scale_, glm::length(part.velocity));
    if (speed_scale_ == 0) speed_scale_ = status_.scales.speed;
  }
  if (!paths_) paths_ = predictor_->predict(parts_, duration_);
}

double PartHandles::speed_per_pixel(const render::Lens& lens) const {
  return speed_scale_ / (0.15 * lens.area().size().y);
}

std::optional<PartHandles::Handle> PartHandles::handle_of(const studio::MovablePart& part,
                                                          const render::Lens& lens) const {
  const std::optional<render::Point> centre = lens.to_pixel(part.position);
  if (!centre) return std::nullopt;
  const render::Point arrow = on_screen(part.velocity / speed_per_pixel(lens), lens.camera());
  const render::Point direction = glm::length(arrow) > 0.01F ? glm::normalize(arrow) : render::Point(1, 0);
  return Handle{*centre, *centre + arrow + kArrowStart * ImGui::GetFontSize() * direction};
}

std::optional<PartHandles::Grip> PartHandles::grip_at(render::Point pointer, const render::Lens& lens) const {
  std::optional<Grip> nearest;
  float max_distance = 1.3F * kRingRadius * ImGui::GetFontSize();
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const std::optional<Handle> handle = handle_of(parts_[i], lens);
    if (!handle) continue;
    for (const bool is_arrow : {false, true}) {
      const render::Point offset = (is_arrow ? handle->tip : handle->centre) - pointer;
      if (glm::length(offset) >= max_distance) continue;
      max_distance = glm::length(offset);
      nearest = Grip{i, is_arrow, offset};
    }
  }
  return nearest;
}

// Position and velocity change in the plane of the picture, and keep their line-of-sight components.
void PartHandles::drag(const Grip& grip, render::Point to, const render::Lens& lens) {
  studio::MovablePart& part = parts_[grip.part];
  const std::optional<Handle> handle = handle_of(part, lens);
  if (!handle || glm::distance(to, grip.is_arrow ? handle->tip : handle->centre) < 0.5F) return;
  const render::Camera& camera = lens.camera();
  if (grip.is_arrow) {
    const float length = glm::distance(to, handle->centre), start = kArrowStart * ImGui::GetFontSize();
    const render::Point arrow =
        length > start ? (to - handle->centre) * (1 - start / length) : render::Point(0);
    part.velocity = speed_per_pixel(lens) * in_scene(arrow, camera) +
                    glm::dot(part.velocity, camera.towards_eye()) * camera.towards_eye();
  } else {
    part.position += lens.depth_of(part.position) * lens.pixel() * in_scene(to - handle->centre, camera);
  }
  // The camera's axes have rounding errors, which would show in the Scene tab.
  for (const auto& [vector, scale] :
       {std::pair(&part.position, camera.radius()), {&part.velocity, speed_scale_}}) {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs((*vector)[axis]) < 1e-9 * scale) (*vector)[axis] = 0;
    }
  }
  studio::place_part(editor_.scene(), part);
  paths_.reset();
  has_moved_ = true;
}

void PartHandles::act(const render::Lens& lens, bool is_clicked) {
  update_parts();
  predict();
  const render::Point pointer = from_imgui(ImGui::GetMousePos());
  // The editor may already hold another scene, whose parts are not yet listed.
  const bool is_listed = editor_.scene().galaxies.size() == listed_.galaxies.size() &&
                         editor_.scene().bodies.size() == listed_.bodies.size() &&
                         editor_.scene().files.size() == listed_.files.size();
  if (is_clicked && is_listed) {
    held_ = grip_at(pointer, lens);
    lens_at_click_.emplace(lens);
  }
  if (!held_) return;
  if (is_clicked) runner_.play(false);
  if (is_listed && ImGui::IsMousePosValid()) drag(*held_, pointer + held_->offset, *lens_at_click_);
  if (!is_listed || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) return release();
  if (has_moved_) editor_.tweak(status_.subject.stage, false);
}

void PartHandles::release() {
  held_.reset();
  if (!std::exchange(has_moved_, false)) return;
  editor_.tweak(status_.subject.stage, true);
  are_parts_stale_ = true;
}

void PartHandles::draw(ImGuiPen& pen, const render::Lens& lens) {
  predict();
  const bool is_pointing = ImGui::IsMousePosValid() && !ImGui::GetIO().WantCaptureMouse;
  const std::optional<Grip> hot =
      held_ || !is_pointing ? held_ : grip_at(from_imgui(ImGui::GetMousePos()), lens);
  const float em = pen.em();
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const studio::MovablePart& part = parts_[i];
    const render::Colour colour = render::distinct_colour(i);
    if (paths_ && i < paths_->size()) {
      draw_path(pen, lens, (*paths_)[i], colour);
      script_report::add("orbit", (*paths_)[i].size());
    }
    const std::optional<Handle> handle = handle_of(part, lens);
    if (!handle) continue;
    const bool is_hot = hot && hot->part == i;
    const render::Point direction = glm::normalize(handle->tip - handle->centre);
    pen.ring(handle->centre, kRingRadius * em, is_hot && !hot->is_arrow ? render::kInk : colour);
    pen.arrow(handle->centre + kRingRadius * em * direction, handle->tip, colour, 2 * pen.hairline());
    pen.ring(handle->tip, kTipRadius * em, is_hot && hot->is_arrow ? render::kInk : colour);
    const std::string speed = render::measure_text(glm::length(part.velocity), status_.units().velocity);
    const float side = direction.y > 0 ? -1 : 1;  // away from the arrow
    pen.tag(handle->centre + render::Point(0, 1.9F * side * em), {0.5F, 0.5F},
            is_hot ? fmt::format("{}, {}", part.name, speed) : part.name, colour);
    for (const auto& [name, point] : {std::pair("ring", handle->centre), {"arrow", handle->tip}}) {
      if (lens.area().contains(point))
        script_report::add(fmt::format("@{} {}", name, i + 1),
                           fmt::format("{:.0f} {:.0f}", point.x, point.y));
    }
  }
}

}  // namespace sombrero::app
