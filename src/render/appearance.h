#pragma once

#include "render/render_layout.glsl.h"
#include "render/subject.h"

namespace sombrero::render {

inline constexpr int kDefaultSingleStars = 14'000;

/// All the inputs of an Appearance, which is recomputed only when they change.
struct AppearanceInputs {
  AppearanceInputs() = default;
  AppearanceInputs(const Subject& subject, const View& whole_view,
                   int max_single_stars = kDefaultSingleStars);
  bool operator==(const AppearanceInputs&) const = default;

  std::shared_ptr<const Particles> identities;
  std::shared_ptr<const std::vector<float>> ages;
  std::shared_ptr<const std::vector<float>> birth_rates;
  bool gas_is_dusty = false;
  std::shared_ptr<const Paint> paint;
  View view;  // only the settings that matter here, with `resolved` filled in
  bool over_field = false;
  int single_stars = 0;
};

/// How each particle looks, and which particles each pass draws.
struct Appearance {
  explicit Appearance(const AppearanceInputs& inputs);

  std::vector<Style> styles;
  std::vector<std::uint32_t> luminous;
  std::vector<std::uint32_t> dust;
  std::vector<std::uint32_t> single;  // drawn individually, as stars or as plain dots
  double prominence = 0;              // 0 among thousands of stars, 1 among a few bodies
  bool is_uniform = false;            // all the stars have the same age
};

/// The components that have particles, in the order of the enum.
std::vector<Component> components_of(const Particles& particles);

}  // namespace sombrero::render
