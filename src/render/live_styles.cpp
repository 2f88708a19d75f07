#include "render/live_styles.h"

#include "compute/gl/gpu_arrays.h"
#include "particles/portrait.glsl.h"

namespace sombrero::render {

LiveStyles::LiveStyles(std::size_t count)
    : count_(count),
      host_styles_(GL_R32UI, count * sizeof(Style) / sizeof(std::uint32_t)),
      styles_(GL_R32UI, count * sizeof(Style) / sizeof(std::uint32_t)),
      shades_(GL_R32UI, count),
      parts_(count),
      sum_({"render/live_styles.comp"}, {{"STAGE", "SUM"}}),
      style_({"render/live_styles.comp"}, {{"STAGE", "STYLE"}}) {}

void LiveStyles::set_appearance(const Appearance& appearance, const AppearanceInputs& inputs) {
  host_styles_.buffer().write(appearance.styles.data(), count_ * sizeof(Style));
  const LiveRules& rules = appearance.live;
  const View& view = inputs.view;
  const auto as_vector = [](const LiveRules::Kind& kind) {
    return glm::vec3(kind.counts, kind.is_shown, kind.single_weight);
  };
  for (gl::Program* const program : {&sum_, &style_}) {
    program->set("count", count_).set("part_count", parts_.groups);
    program->set("gas_kind", as_vector(rules.gas)).set("star_kind", as_vector(rules.stars));
    program->set("gas_light_per_mass", rules.gas_light_per_mass).set("youth", view.youth);
    program->set("gas_is_dusty", static_cast<int>(inputs.gas_is_dusty));
  }
  style_.set("star_sharpness", rules.star_sharpness).set("resolved", view.resolved.value_or(0));
  style_.set("host_scale", rules.scale).set("massive_share", rules.massive_share);
  style_.set("fixed_light", rules.fixed_light).set("fixed_weight", rules.fixed_weight);
  style_.set("singles", rules.singles).set("dotted_share", rules.dotted_share);
  style_.set("shows_nebulae", static_cast<int>(rules.shows_nebulae));
  style_.set("tints_stars", static_cast<int>(view.colour != Colouring::galaxy));
  style_.set("dot_colour", glm::vec3(square(population_colour(Component::star))));
  shades_by_portrait_ = is_portrayed(view.colour);
  const PortraitKind shaded = view.colour == Colouring::age ? kBornStar : kGasParticle;
  style_.set("shaded_kind", static_cast<int>(shades_by_portrait_ ? shaded : kOtherParticle));
  portrait_.reset();
}

void LiveStyles::update(const Subject& subject) {
  const bool has_shades = shades_by_portrait_ && subject.shading && subject.shading->parts.size() == count_;
  const std::shared_ptr<const Shading> shading = has_shades ? subject.shading : nullptr;
  if (std::exchange(shading_, shading) != shading && shading) {
    shades_.buffer().write(shading->parts.data(), count_ * sizeof(float));
    const ColourScale& scale = shading->scale;  // which is logarithmic for both quantities
    style_.set("shade_map",
               glm::vec2(glm::dvec2(1, -std::log(scale.low)) / std::log(scale.high / scale.low)));
    portrait_.reset();
  }
  if (std::exchange(portrait_, subject.portrait).lock() == subject.portrait) return;
  gpu::bind_array(subject.portrait, kPortraitImage);
  host_styles_.bind(kHostStylesImage);
  styles_.bind(kLiveStylesImage);
  shades_.bind(kLiveShadesImage);
  parts_.buffer.bind(gpu::kPartsBuffer);
  sum_.run_groups(parts_.groups);
  style_.run_groups(parts_.groups);
  glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
}

}  // namespace sombrero::render
