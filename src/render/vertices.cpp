#include "render/vertices.h"

namespace sombrero::render {
namespace {

struct TrailVertex {
  glm::vec3 position;
  std::array<std::uint8_t, 4> tint;
};

/// Reads an attribute from the bound array buffer. Bytes become fractions of 255.
void set_attribute(GLuint attribute, GLint size, GLenum type, GLsizei stride, std::size_t offset = 0) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL's convention
  const auto* const start = reinterpret_cast<const void*>(offset);
  glVertexAttribPointer(attribute, size, type, type == GL_FLOAT ? GL_FALSE : GL_TRUE, stride, start);
  glEnableVertexAttribArray(attribute);
}

template <class T>
void refill(gl::Buffer& buffer, const std::vector<T>& items) {
  buffer.refill(items.data(), items.size() * sizeof(T));
}

}  // namespace

Vertices::Vertices()
    : particles_(gl::new_name(glGenVertexArrays)),
      trail_vertices_(gl::new_name(glGenVertexArrays)),
      no_attributes_(gl::new_name(glGenVertexArrays)) {}

void Vertices::update(const Subject& subject, const AppearanceInputs& inputs) {
  const bool appearance_changed = inputs != inputs_;
  if (appearance_changed) upload_appearance(inputs);
  if (appearance_changed || subject.trails != uploaded_trails_) upload_trails(subject);
  if (live_) live_->update(subject);
  bind_attributes(subject);
}

void Vertices::upload_appearance(const AppearanceInputs& inputs) {
  Appearance appearance(inputs);
  if (inputs.has_portrait) {
    if (!live_ || live_->size() != appearance.styles.size()) live_.emplace(appearance.styles.size());
    live_->set_appearance(appearance, inputs);
  } else {
    live_.reset();
    refill(style_buffer_, appearance.styles);
  }
  IndexList* list = lists_.data();
  for (const std::vector<std::uint32_t>* indices :
       {&appearance.luminous, &appearance.dust, &appearance.single}) {
    refill(list->buffer, *indices);
    list++->count = static_cast<GLsizei>(indices->size());
  }
  styles_ = std::move(appearance.styles);
  prominence_ = appearance.prominence;
  is_uniform_ = appearance.is_uniform;
  inputs_ = inputs;
}

GLuint Vertices::Mirror::name_of(const Array& array) {
  const std::span<const Record> records = array->host_records();
  if (records.empty()) return array->gl_buffer();
  if (std::exchange(copied_, array).lock() != array) copy_.refill(records.data(), records.size_bytes());
  return copy_.name();
}

void Vertices::bind_attributes(const Subject& subject) {
  records_ = subject.identities->size();
  position_buffer_ = positions_.name_of(subject.positions);
  has_velocities_ = subject.velocities != nullptr;
  const bool has_shades = subject.shading && subject.shading->parts.size() == records_;
  if (has_shades && shaded_by_ != subject.shading) refill(shade_buffer_, subject.shading->parts);
  shaded_by_ = has_shades ? subject.shading : nullptr;
  const gl::Buffer& shades = live_ && live_->shades() != nullptr ? *live_->shades() : shade_buffer_;
  // Without a quantity any buffer that is long enough will do, since the shaders ignore it.
  quantity_buffer_ = subject.velocities ? velocities_.name_of(subject.velocities)
                                        : (has_shades ? shades.name() : drawn_styles().name());

  glBindVertexArray(particles_.get());
  glBindBuffer(GL_ARRAY_BUFFER, position_buffer_);
  set_attribute(kBodyAttribute, 4, GL_FLOAT, sizeof(Record));
  glBindBuffer(GL_ARRAY_BUFFER, drawn_styles().name());
  set_attribute(kTintAttribute, 4, GL_UNSIGNED_BYTE, sizeof(Style));
  set_attribute(kLightAttribute, 1, GL_FLOAT, sizeof(Style), offsetof(Style, light));
  set_attribute(kTraitsAttribute, 4, GL_UNSIGNED_BYTE, sizeof(Style), offsetof(Style, traits));
  glBindBuffer(GL_ARRAY_BUFFER, quantity_buffer_);
  set_attribute(kQuantityAttribute, subject.velocities ? 4 : 1, GL_FLOAT, 0);
}

void Vertices::bind_storage(Pass pass) const {
  if (count(pass) == 0) return;
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, kBodiesBuffer, position_buffer_, 0,
                    static_cast<GLsizeiptr>(largest_buffer()));
  drawn_styles().bind(kStylesBuffer);
  lists_[static_cast<std::size_t>(pass)].buffer.bind(kLuminousBuffer);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kQuantitiesBuffer, quantity_buffer_);
}

void Vertices::upload_trails(const Subject& subject) {
  uploaded_trails_ = subject.trails;
  trail_count_ = 0;
  if (!uploaded_trails_) return;
  const auto& samples = uploaded_trails_->positions;
  const float brightest = glm::mix(110.0F, 255.0F, static_cast<float>(prominence_));
  std::vector<TrailVertex> ends;
  for (std::size_t k = 0; k < uploaded_trails_->particles.size(); ++k) {
    std::array<std::uint8_t, 4> tint = styles_[uploaded_trails_->particles[k]].tint;
    if (subject.shading && k < uploaded_trails_->shades.size()) {
      const Colour colour = subject.shading->scale.colour_at(uploaded_trails_->shades[k]);
      const glm::u8vec4 linear(255.0F * colour * colour + 0.5F);
      tint = {linear.r, linear.g, linear.b};
    }
    const auto end_at = [&](std::size_t sample) {
      TrailVertex end{((*samples[sample])[k] - subject.stage.centre) / subject.stage.radius, tint};
      end.tint[3] = static_cast<std::uint8_t>(brightest * static_cast<float>(sample) /
                                              static_cast<float>(samples.size() - 1));
      return end;
    };
    for (std::size_t sample = 1; sample < samples.size(); ++sample) {
      const Vec3 stride = (*samples[sample])[k] - (*samples[sample - 1])[k];
      if (nearest_image(stride, subject.box_side()) == stride)
        ends.insert(ends.end(), {end_at(sample - 1), end_at(sample)});
    }
  }
  if (ends.empty()) return;
  refill(trail_buffer_, ends);
  trail_count_ = static_cast<GLsizei>(ends.size());
  glBindVertexArray(trail_vertices_.get());
  glBindBuffer(GL_ARRAY_BUFFER, trail_buffer_.name());
  set_attribute(kTrailPositionAttribute, 3, GL_FLOAT, sizeof(TrailVertex));
  set_attribute(kTrailTintAttribute, 4, GL_UNSIGNED_BYTE, sizeof(TrailVertex), offsetof(TrailVertex, tint));
}

void Vertices::draw(const gl::Program& program, Pass pass) const {
  if (count(pass) == 0) return;
  program.use();
  glEnable(GL_BLEND);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, lists_[static_cast<std::size_t>(pass)].buffer.name());
  glDrawElements(GL_POINTS, count(pass), GL_UNSIGNED_INT, nullptr);
  glDisable(GL_BLEND);
}

void Vertices::draw_arrays(const gl::Program& program, const VertexArray& array, GLenum mode,
                           GLsizei count) const {
  if (count == 0) return;
  program.use();
  glEnable(GL_BLEND);
  glBindVertexArray(array.get());
  glDrawArrays(mode, 0, count);
  glBindVertexArray(particles_.get());
  glDisable(GL_BLEND);
}

}  // namespace sombrero::render
