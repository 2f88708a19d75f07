#include "render/appearance.h"

#include <glm/common.hpp>

#include "render/light/populations.glsl.h"
#include "scene/individual_stars.h"
#include "sombrero/core/random.h"

namespace sombrero::render {
namespace {

constexpr std::uint8_t kAlwaysVisible = 128;
constexpr double kMaxHighlighted =
    20'000;  // limit on highlighted painted particles, and on dots over a field
constexpr std::size_t kMaxDistinctColours = 8;  // up to this many bodies get a colour each
constexpr double kYoungStarLight = 0.8;         // relative to the disc's light, as in a late-type spiral

struct ComponentStyle {
  std::uint8_t emphasis;
  bool has_age;
  double light_per_mass;  // for components without an age
  double sharpness;       // the minimum for the component
  double single_weight;   // relative probability of being drawn as a single star
};

// In the order of Component.
constexpr std::array<ComponentStyle, kComponentNames.size()> kComponentStyles = {{
    {0, true, 0, 0.75, 1},            // star
    {0, true, 0, 0.12, 1},            // disc
    {0, true, 0, 0, 0.15},            // bulge
    {0, false, 0.006, 0, 0.2},        // halo
    {0, true, 0, 1, 4},               // dust: the stars forming in it
    {255, false, 0, 0, 1e9},          // black hole
    {kAlwaysVisible, true, 0, 0, 2},  // cluster
    {0, true, 0, 1, 1},               // tracer
    {0, false, 0.3, 1, 1},            // gas
}};

const ComponentStyle& style_of(Component component) {
  return kComponentStyles[static_cast<std::size_t>(component)];
}

std::uint8_t as_byte(double fraction) { return static_cast<std::uint8_t>(std::lround(255 * fraction)); }

/// The default fraction of the light in resolved stars: most of it for a star cluster, and none for a galaxy.
double default_resolved_fraction(const Subject& subject) {
  constexpr double kInACluster = 0.8;
  constexpr double kHeaviestStar = 100;  // solar masses
  const auto count = static_cast<double>(std::max<std::size_t>(subject.identities->size(), 1));
  if (subject.frame.periodic) return 0;
  if (subject.units == UnitSystem::n_body)
    return kInACluster * std::clamp(std::log10(20'000 / count), 0.0, 1.0);
  const double solar_masses = subject.frame.mass * (subject.units == UnitSystem::gadget ? 1e10 : 1);
  return solar_masses < kHeaviestStar * count ? kInACluster : 0;
}

/// The luminosity of each particle, before exposure. Hiding any component but the halo leaves the brightness
/// of the others unchanged.
class Luminosities {
 public:
  explicit Luminosities(const AppearanceInputs& inputs)
      : inputs_(inputs),
        particles_(*inputs.identities),
        births_(particles_.optional_column("birth_time")),
        has_gas_(std::ranges::count(particles_.component, Component::gas) > 0),
        has_stars_(std::ranges::any_of(particles_.component,
                                       [](Component kind) { return style_of(kind).has_age; })) {
    double stars = 0, discs = 0, emitters = 0, massless = 0;
    for (std::size_t i = 0; i < particles_.size(); ++i) {
      if (!counts(i)) continue;
      ++counted;
      const double weight = std::min(single_weight_of(i), 10.0);
      total_single_weight += weight;
      fixed_weight_ += is_live(i) ? 0 : weight;
      if (is_dust(i)) {
        grains_ += has_birth_rate(i) ? 0 : 1;
      } else if (style_of(particles_.component[i]).emphasis == 0) {
        const double light =
            light_by_mass(i, is_formed_star(i) ? std::max(age_of(i), kSettledAge) : age_of(i));
        stars += light;
        fixed_light_ += is_live(i) ? 0 : light;
        discs += particles_.component[i] == Component::disc ? light : 0;
        ++emitters;
        massless += particles_.mass[i] == 0 ? 1 : 0;
      }
    }
    // Massless particles shine as brightly as the average one, and the others share the rest.
    const double newborn =
        grains_ > 0 ? kYoungStarLight * inputs.view.youth * (discs > 0 ? discs / stars : 0.3) : 0;
    massless_light_ = 1 / (emitters * (1 + newborn));
    massive_share_ = emitters > 0 ? (emitters - massless) * massless_light_ : 1;
    scale_ = stars > 0 ? massive_share_ / stars : 0;
    newborn_light_ = newborn / (1 + newborn) / grains_;
  }

  /// Whether a particle takes part in the picture. Removed dark matter keeps its particles, with zero mass.
  [[nodiscard]] bool counts(std::size_t i) const {
    const Component kind = particles_.component[i];
    return counts_any(kind) && (kind != Component::halo || particles_.mass[i] > 0);
  }
  [[nodiscard]] bool counts_any(Component kind) const {
    if (inputs_.view.colour == Colouring::temperature && has_gas_) return kind == Component::gas;
    if (inputs_.view.colour == Colouring::age && has_stars_) return style_of(kind).has_age;
    return kind != Component::halo || inputs_.view.show_halo;
  }
  /// Whether the GPU sets its style, from the subject's portrait.
  [[nodiscard]] bool is_live(std::size_t i) const {
    const Component kind = particles_.component[i];
    return inputs_.has_portrait && (kind == Component::gas || (kind == Component::star && !births_.empty() &&
                                                               std::isfinite(births_[i])));
  }
  [[nodiscard]] bool is_dust(std::size_t i) const {
    return carries_dust(particles_.component[i], inputs_.gas_is_dusty);
  }
  /// Star-forming gas emits the light of the stars that it forms. A dust ring forms no stars, and has a fixed
  /// share of young starlight instead.
  [[nodiscard]] bool has_birth_rate(std::size_t i) const {
    return inputs_.birth_rates && particles_.component[i] == Component::gas;
  }
  [[nodiscard]] bool is_formed_star(std::size_t i) const {
    return inputs_.birth_rates && particles_.component[i] == Component::star;
  }
  /// How brightly the gas around a star glows, from 0 to 1.
  [[nodiscard]] double nebula_of(std::size_t i) const {
    return is_formed_star(i) && shows_nebulae() ? nebula_of_age(age_of(i)) : 0;
  }
  [[nodiscard]] bool shows_nebulae() const {
    return inputs_.view.colour == Colouring::population && inputs_.view.style == PictureStyle::photograph;
  }

  /// The age in Myr. A `youth` below 1 shifts the stars outside the dust towards old age.
  [[nodiscard]] double age_of(std::size_t i) const {
    const double age = inputs_.ages && i < inputs_.ages->size() ? (*inputs_.ages)[i] : kOldAge;
    return is_dust(i) ? age : shifted_age(age, inputs_.view.youth);
  }

  /// The particle's fraction of the total light.
  [[nodiscard]] double light_of(std::size_t i) const {
    if (is_dust(i) && !has_birth_rate(i)) return newborn_light_;
    if (is_dust(i))
      return scale_ * inputs_.view.youth * kLightPerFormationRate * particles_.mass[i] *
             (*inputs_.birth_rates)[i];
    if (style_of(particles_.component[i]).emphasis > 0) return 0;
    if (particles_.mass[i] == 0) return massless_light_;
    const double light = scale_ * light_by_mass(i, age_of(i));
    return is_formed_star(i) ? cluster_light(light) : light;
  }

  [[nodiscard]] double single_weight_of(std::size_t i) const {
    if (is_formed_star(i)) return cluster_weight(age_of(i), style_of(Component::star).single_weight);
    if (!is_dust(i)) return style_of(particles_.component[i]).single_weight;
    const bool forms_no_stars = has_birth_rate(i) && (*inputs_.birth_rates)[i] == 0;
    return forms_no_stars ? 0 : dust_weight();
  }

  [[nodiscard]] LiveRules live_rules(double max_single) const {
    const View& view = inputs_.view;
    const bool is_photograph = view.style == PictureStyle::photograph;
    const auto kind_of = [&](Component kind) {
      return LiveRules::Kind{counts_any(kind), counts_any(kind) && view.shows(kind),
                             style_of(kind).single_weight};
    };
    LiveRules rules{kind_of(Component::gas),
                    kind_of(Component::star),
                    style_of(Component::gas).light_per_mass,
                    style_of(Component::star).sharpness,
                    scale_,
                    massive_share_,
                    fixed_light_,
                    fixed_weight_};
    if (inputs_.gas_is_dusty) rules.gas.single_weight = dust_weight();
    rules.singles = is_photograph ? max_single : 0;
    rules.dotted_share = is_photograph ? 0 : (inputs_.over_field ? kMaxHighlighted / counted : 2);
    rules.shows_nebulae = shows_nebulae();
    return rules;
  }

  double counted = 0;
  double total_single_weight = 0;

 private:
  [[nodiscard]] double dust_weight() const {
    return style_of(Component::dust).single_weight * std::min(inputs_.view.youth, 1.0);
  }
  [[nodiscard]] double light_by_mass(std::size_t i, double age) const {
    const ComponentStyle& defaults = style_of(particles_.component[i]);
    return particles_.mass[i] *
           (defaults.has_age ? population_aged(age).light_per_mass : defaults.light_per_mass);
  }

  const AppearanceInputs& inputs_;
  const Particles& particles_;
  std::span<const double> births_;
  bool has_gas_, has_stars_;
  double grains_ = 0, scale_ = 0, massless_light_ = 0, newborn_light_ = 0;
  double massive_share_ = 0, fixed_light_ = 0, fixed_weight_ = 0;  // as in LiveRules
};

/// Returns linear RGB.
glm::vec3 colour_of(const AppearanceInputs& inputs, std::size_t i, double age) {
  const Component component = inputs.identities->component[i];
  if (inputs.view.colour == Colouring::galaxy) return square(distinct_colour(inputs.identities->galaxy[i]));
  if (component == Component::star && inputs.identities->size() <= kMaxDistinctColours)
    return square(distinct_colour(i));
  if (inputs.view.style == PictureStyle::points ||
      !(style_of(component).has_age || carries_dust(component, inputs.gas_is_dusty)))
    return square(population_colour(component));
  return colour_of_age(age, inputs.view.resolved.value_or(0));
}

/// Gives a star the colour of its mass, and a brightness that is linear in its magnitude, from 0.001 to
/// 100,000 solar luminosities. Remnants are faint and white.
void style_true_star(const IndividualStars& stars, std::size_t row, Colouring colouring, Style& style) {
  const bool shines = !stars.is_remnant(row);
  const double luminosity = shines ? stellar::main_sequence_luminosity(stars.mass(row)) : 1e-3;
  style.tint[3] = kTrueStar;
  style.traits[2] = as_byte(std::clamp((std::log10(luminosity) + 3) / 8, 0.0, 1.0));
  if (colouring != Colouring::population) return;
  const Vec3 colour =
      shines ? colour_of_index(stellar::main_sequence_colour_index(stars.mass(row))) : Vec3(1);
  for (int channel = 0; channel < 3; ++channel) style.tint[channel] = as_byte(colour[channel]);
}

}  // namespace

AppearanceInputs::AppearanceInputs(const Subject& subject, const View& whole_view, int max_single_stars)
    : identities(subject.identities),
      ages(subject.ages),
      birth_rates(subject.birth_rates),
      has_portrait(subject.portrait != nullptr),
      gas_is_dusty(subject.gas_is_dusty && whole_view.colour == Colouring::population),
      paint(subject.paint),
      view{.show_halo = whole_view.show_halo,
           .show_others = whole_view.show_others,
           .colour = whole_view.colour,
           .style = subject.field ? PictureStyle::points : whole_view.style,
           .youth = whole_view.youth,
           .resolved = whole_view.resolved.value_or(default_resolved_fraction(subject))},
      over_field(subject.field != nullptr),
      single_stars(max_single_stars),
      units(subject.units) {}

Appearance::Appearance(const AppearanceInputs& inputs) : styles(inputs.identities->size()) {
  const Particles& particles = *inputs.identities;
  const View& view = inputs.view;
  const Luminosities luminosities(inputs);
  const IndividualStars stars(particles, inputs.units);
  prominence = std::clamp(1.25 - 0.3 * std::log10(std::max(luminosities.counted, 1.0)), 0.0, 1.0);
  const auto has_paint = [](const glm::u8vec4& paint) { return paint.a > 60; };
  const double painted =
      inputs.paint ? static_cast<double>(std::ranges::count_if(*inputs.paint, has_paint)) : 0;
  const double max_single = inputs.single_stars * (1 + 5 * view.resolved.value_or(0));
  live = luminosities.live_rules(max_single);

  const auto count = static_cast<std::int64_t>(particles.size());
  std::vector<std::uint8_t> is_single(particles.size());
#pragma omp parallel for if (count > 100'000)
  for (std::int64_t i = 0; i < count; ++i) {
    const ComponentStyle& defaults = style_of(particles.component[i]);
    const double draw = Random(0, i).uniform();
    const double age = luminosities.age_of(i);
    const glm::u8vec4 paint =
        inputs.paint && i < std::ssize(*inputs.paint) ? (*inputs.paint)[i] : glm::u8vec4(0);
    const double nebula = luminosities.nebula_of(i);
    const glm::vec3 colour = glm::mix(glm::vec3(with_nebula(colour_of(inputs, i, age), nebula)),
                                      square(glm::vec3(paint) / 255.0F), static_cast<float>(paint.a) / 255);
    const bool highlighted = has_paint(paint) && draw * painted < kMaxHighlighted;
    const double sharpness = std::max(defaults.sharpness, sharpness_of_age(age));
    styles[i] = {{as_byte(colour.r), as_byte(colour.g), as_byte(colour.b),
                  highlighted ? std::max(defaults.emphasis, kAlwaysVisible) : defaults.emphasis},
                 static_cast<float>(luminosities.light_of(i)),
                 {paint.a, as_byte(sharpness), static_cast<std::uint8_t>(particles.galaxy[i] % kMaxDustDiscs),
                  as_byte(luminosities.is_dust(i) ? (particles.component[i] == Component::gas ? 0.75 : 1)
                                                  : nebula / 4)}};
    if (view.style == PictureStyle::photograph && paint.a == 0 && stars.is_single_star(i))
      style_true_star(stars, i, view.colour, styles[i]);
    const bool chosen =
        view.style == PictureStyle::photograph
            ? nebula > 0 ||
                  draw * luminosities.total_single_weight < max_single * luminosities.single_weight_of(i)
            : !inputs.over_field || defaults.emphasis == 255 || draw * luminosities.counted < kMaxHighlighted;
    is_single[i] = static_cast<std::uint8_t>(highlighted || chosen);
  }

  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    const bool is_shown = luminosities.counts(i) && view.shows(particles.component[i]);
    const bool may_show = luminosities.is_live(i) && (live.gas.is_shown || live.stars.is_shown);
    if (!is_shown && !may_show) continue;
    if (is_single[i] != 0 || may_show) single.push_back(i);
    if (view.style == PictureStyle::points) continue;
    if (luminosities.is_dust(i) && is_shown) dust.push_back(i);
    if (styles[i].light > 0 || may_show) luminous.push_back(i);
  }
  is_uniform = std::ranges::all_of(luminous, [&](std::uint32_t i) {
    return particles.component[i] == Component::star &&
           luminosities.age_of(i) == luminosities.age_of(luminous[0]);
  });
}

std::vector<Component> components_of(const Particles& particles) {
  std::array<bool, kComponentNames.size()> occurs{};
  for (const Component component : particles.component) occurs[static_cast<std::size_t>(component)] = true;
  std::vector<Component> kinds;
  for (std::size_t kind = 0; kind < occurs.size(); ++kind) {
    if (occurs[kind]) kinds.push_back(static_cast<Component>(kind));
  }
  return kinds;
}

}  // namespace sombrero::render
