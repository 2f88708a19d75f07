#pragma once

#include "compute/gl/program.h"
#include "render/live_styles.h"

namespace sombrero::render {

/// A subject's particles and trails on the GPU. Each buffer is uploaded again only when it changes.
class Vertices {
 public:
  enum class Pass { light, dust, single };

  Vertices();

  void update(const Subject& subject, const AppearanceInputs& inputs);

  [[nodiscard]] int count(Pass pass) const { return lists_[static_cast<std::size_t>(pass)].count; }
  [[nodiscard]] double prominence() const { return prominence_; }
  [[nodiscard]] bool is_uniform() const { return is_uniform_; }
  [[nodiscard]] double resolved() const { return inputs_.view.resolved.value_or(0); }
  /// The fraction of the light that is smooth. A scene of a few bodies is drawn as points, without any.
  [[nodiscard]] double unresolved() const {
    return (1 - resolved()) * std::min(1.0, 2 * square(1 - prominence_));
  }
  [[nodiscard]] bool has_velocities() const { return has_velocities_; }
  /// All the drawing functions blend with the target's contents.
  void draw(const gl::Program& program, Pass pass) const;
  /// Draws points that have no attributes, only gl_VertexID.
  void draw_attributeless(const gl::Program& program, int points) const {
    draw_arrays(program, no_attributes_, GL_POINTS, points);
  }
  /// Binds the buffers of splat.comp: positions, styles, the pass's indices, and velocities or the shaded
  /// quantity.
  void bind_storage(Pass pass) const;
  [[nodiscard]] std::size_t largest_buffer() const { return records_ * sizeof(Record); }
  /// Trail positions are relative to the stage: its centre is the origin, and its radius is the unit.
  void draw_trails(const gl::Program& program) const {
    draw_arrays(program, trail_vertices_, GL_LINES, trail_count_);
  }

 private:
  using VertexArray = gl::Handle<GLuint, gl::destroy_vertex_array>;
  struct IndexList {
    gl::Buffer buffer;
    GLsizei count = 0;
  };

  /// Gives the OpenGL buffer of a solver's array, uploading a copy if the array is in main memory.
  class Mirror {
   public:
    GLuint name_of(const Array& array);

   private:
    std::weak_ptr<DeviceArray> copied_;
    gl::Buffer copy_;
  };

  [[nodiscard]] const gl::Buffer& drawn_styles() const { return live_ ? live_->styles() : style_buffer_; }
  void upload_appearance(const AppearanceInputs& inputs);
  void bind_attributes(const Subject& subject);
  void upload_trails(const Subject& subject);
  void draw_arrays(const gl::Program& program, const VertexArray& array, GLenum mode, GLsizei count) const;

  VertexArray particles_, trail_vertices_, no_attributes_;
  AppearanceInputs inputs_;
  std::vector<Style> styles_;
  gl::Buffer style_buffer_;
  std::optional<LiveStyles> live_;  // in its place, if the subject has a portrait
  std::array<IndexList, 3> lists_;
  double prominence_ = 0;
  bool is_uniform_ = false;
  bool has_velocities_ = false;
  std::size_t records_ = 0;
  Mirror positions_, velocities_;
  GLuint position_buffer_ = 0, quantity_buffer_ = 0;
  std::shared_ptr<const Shading> shaded_by_;
  gl::Buffer shade_buffer_;
  std::shared_ptr<const Trails> uploaded_trails_;
  gl::Buffer trail_buffer_;
  GLsizei trail_count_ = 0;
};

}  // namespace sombrero::render
