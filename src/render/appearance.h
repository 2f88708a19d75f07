#pragma once

#include "render/render_layout.glsl.h"
#include "render/subject.h"

namespace sombrero::render {

inline constexpr int kUsualSingleStars = 14'000;

/// All that an Appearance depends on.
struct Outfit {
  Outfit() = default;
  Outfit(const Subject& subject, const View& whole_view, int most_single_stars = kUsualSingleStars);
  bool operator==(const Outfit&) const = default;

  std::shared_ptr<const Identities> identities;
  std::shared_ptr<const std::vector<float>> ages;
  std::shared_ptr<const std::vector<float>> birth_rates;
  bool gas_is_dusty = false;
  std::shared_ptr<const Paint> paint;
  View view;  // without what has no bearing, and with `resolved` filled in
  bool over_field = false;
  int single_stars = 0;
};

/// How each particle looks, and which particles each pass draws.
struct Appearance {
  explicit Appearance(const Outfit& outfit);

  std::vector<Style> styles;
  std::vector<std::uint32_t> luminous;
  std::vector<std::uint32_t> dust;
  std::vector<std::uint32_t> single;  // as stars of their own, or as plain dots
  double prominence = 0;              // 0 among thousands of stars, 1 among a few bodies
  bool is_uniform = false;            // nothing tells the stars' ages apart
};

/// The kinds that occur, in their own order.
std::vector<Component> components_of(const Identities& particles);

}  // namespace sombrero::render
