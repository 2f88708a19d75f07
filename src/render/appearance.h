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
  bool has_portrait = false;
  bool gas_is_dusty = false;
  std::shared_ptr<const Paint> paint;
  View view;  // only the settings that matter here, with `resolved` filled in
  bool over_field = false;
  int single_stars = 0;
  UnitSystem units = UnitSystem::n_body;
};

/// What the GPU needs to style the live rows, which are the gas and the born stars of a subject's portrait.
struct LiveRules {
  struct Kind {
    bool counts = false;  // in the totals of light and of single stars
    bool is_shown = false;
    double single_weight = 0;
  };
  Kind gas, stars;
  double gas_light_per_mass = 0;  // unless it is dusty
  double star_sharpness = 0;      // the least
  double scale = 0;               // from a luminosity to a fraction of the total light, in the host's styles
  double massive_share = 0;       // of the total light, that the particles with mass emit
  double fixed_light = 0;         // the total luminosity of the other rows
  double fixed_weight = 0;        // and their total weight as single stars
  double singles = 0;             // the number of single stars in a photograph
  double dotted_share = 0;        // the fraction of the rows that a picture of points shows
  bool shows_nebulae = false;
};

/// How each particle looks, and which particles each pass draws.
struct Appearance {
  explicit Appearance(const AppearanceInputs& inputs);

  std::vector<Style> styles;
  std::vector<std::uint32_t> luminous;
  std::vector<std::uint32_t> dust;
  std::vector<std::uint32_t> single;  // drawn individually, as stars or as plain dots
  LiveRules live;                     // each list has every live row that it may need
  double prominence = 0;              // 0 among thousands of stars, 1 among a few bodies
  bool is_uniform = false;            // all the stars have the same age
};

/// The components that have particles, in the order of the enum.
std::vector<Component> components_of(const Particles& particles);

}  // namespace sombrero::render
