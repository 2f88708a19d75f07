#include "sombrero/render/vertices.h"

namespace sombrero::render {
namespace {

struct TrailVertex {
  glm::vec3 position;
  std::array<std::uint8_t, 4> tint;
};

const void* byte_offset(std::size_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr): OpenGL's convention
}

GLuint new_vertex_array() {
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  return name;
}

template <class T>
gl::Buffer buffer_of(const std::vector<T>& items) {
  return gl::Buffer(items.size() * sizeof(T), items.data(), GL_STATIC_DRAW);
}

}  // namespace

Vertices::Vertices() : particles_(new_vertex_array()), trail_vertices_(new_vertex_array()) {}

void Vertices::update(const Subject& subject, const View& view, int single_stars) {
  const Outfit outfit{
      subject.identities, subject.shading, subject.paint,
      View{.show_halo = view.show_halo, .show_others = view.show_others, .colour = view.colour},
      single_stars};
  const bool redressed = outfit != outfit_;
  if (redressed) dress(outfit);
  if (redressed || subject.trails != laid_) lay_trails(subject);
  bind_positions(subject);
}

void Vertices::dress(const Outfit& outfit) {
  Appearance appearance(*outfit.identities, outfit.view, outfit.shading.get(), outfit.paint.get(),
                        outfit.single_stars);
  const auto list = [](const std::vector<std::uint32_t>& indices) {
    return IndexList{buffer_of(indices), static_cast<GLsizei>(indices.size())};
  };
  style_buffer_ = buffer_of(appearance.styles);
  lists_ = {list(appearance.luminous), list(appearance.dust), list(appearance.sparkling)};
  styles_ = std::move(appearance.styles);
  prominence_ = appearance.prominence;
  outfit_ = outfit;
}

void Vertices::bind_positions(const Subject& subject) {
  const std::span<const Record> records = subject.positions->host_records();
  if (!records.empty() && uploaded_.lock() != subject.positions) {
    if (host_positions_.size() != records.size_bytes())
      host_positions_ = gl::Buffer(records.size_bytes(), nullptr, GL_STREAM_DRAW);
    host_positions_.write(records.data(), records.size_bytes());
    uploaded_ = subject.positions;
  }
  glBindVertexArray(particles_.get());
  glBindBuffer(GL_ARRAY_BUFFER, records.empty() ? subject.positions->gl_buffer() : host_positions_.name());
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(Record), nullptr);
  glBindBuffer(GL_ARRAY_BUFFER, style_buffer_.name());
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Style), nullptr);
  glVertexAttribPointer(2, 1, GL_FLOAT, GL_FALSE, sizeof(Style), byte_offset(offsetof(Style, light)));
  glVertexAttribPointer(3, 1, GL_FLOAT, GL_FALSE, sizeof(Style), byte_offset(offsetof(Style, shade)));
  for (const GLuint attribute : {0, 1, 2, 3}) glEnableVertexAttribArray(attribute);
}

void Vertices::lay_trails(const Subject& subject) {
  laid_ = subject.trails;
  trail_count_ = 0;
  if (!laid_) return;
  const auto& moments = laid_->moments;
  const float brightest = glm::mix(110.0F, 255.0F, static_cast<float>(prominence_));
  std::vector<TrailVertex> ends;
  for (std::size_t k = 0; k < laid_->particles.size(); ++k) {
    const auto end_at = [&](std::size_t moment) {
      TrailVertex end{((*moments[moment])[k] - subject.stage.centre) / subject.stage.radius,
                      styles_[laid_->particles[k]].tint};
      end.tint[3] = static_cast<std::uint8_t>(brightest * static_cast<float>(moment) /
                                              static_cast<float>(moments.size() - 1));
      return end;
    };
    for (std::size_t moment = 1; moment < moments.size(); ++moment) {
      const Vec3 stride = (*moments[moment])[k] - (*moments[moment - 1])[k];
      if (nearest_image(stride, subject.box_side()) == stride)
        ends.insert(ends.end(), {end_at(moment - 1), end_at(moment)});
    }
  }
  trail_buffer_ = buffer_of(ends);
  trail_count_ = static_cast<GLsizei>(ends.size());
  glBindVertexArray(trail_vertices_.get());
  glBindBuffer(GL_ARRAY_BUFFER, trail_buffer_.name());
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(TrailVertex), nullptr);
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(TrailVertex),
                        byte_offset(offsetof(TrailVertex, tint)));
  for (const GLuint attribute : {0, 1}) glEnableVertexAttribArray(attribute);
}

void Vertices::draw(const gl::Program& program, Pass pass) const {
  if (count(pass) == 0) return;
  program.use();
  glEnable(GL_BLEND);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, lists_[static_cast<std::size_t>(pass)].buffer.name());
  glDrawElements(GL_POINTS, count(pass), GL_UNSIGNED_INT, nullptr);
  glDisable(GL_BLEND);
}

void Vertices::draw_trails(const gl::Program& program) const {
  if (trail_count_ == 0) return;
  program.use();
  glEnable(GL_BLEND);
  glBindVertexArray(trail_vertices_.get());
  glDrawArrays(GL_LINES, 0, trail_count_);
  glBindVertexArray(particles_.get());
  glDisable(GL_BLEND);
}

}  // namespace sombrero::render
