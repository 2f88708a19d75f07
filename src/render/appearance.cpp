#include "render/appearance.h"

#include <glm/common.hpp>

#include "render/light/populations.h"
#include "sombrero/core/random.h"

namespace sombrero::render {
namespace {

constexpr std::uint8_t kAlwaysSeen = 128;
constexpr double kMostMarked = 20'000;  // painted particles that stand out, and dots over a field
constexpr std::size_t kToldApart = 8;   // so few bodies get a colour each
constexpr double kClusterIndex = 0.62;  // B - V
constexpr double kNewbornLight = 0.8;   // over that of the disc, as in a late spiral
constexpr double kSettledAge = 2000;    // Myr; a star that is born counts as this old in the total light
constexpr double kNebulaLife = 10;      // Myr
constexpr double kClusterLife = 100;    // Myr
/// Star particles are too few to show the faint young stars between the great clusters, so gas shines for
/// them: this much for each solar mass that it forms in a Myr, which is about what stars give in their first
/// 30 Myr.
constexpr double kLightOfBirths = 1000;
/// As a part of all the light. That of a brighter particle would be smoothed into a blot.
constexpr double kBrightestCluster = 9e-4;
constexpr glm::vec3 kNebulaColour(1, 0.3F, 0.55F);  // hydrogen's red and blue lines

struct Look {
  std::uint8_t standing;
  bool has_age;
  double light_per_mass;  // if it has no age
  double fineness;        // at least
  double singling;        // how likely it is to be drawn as a single star, relative to the others
};

// In the order of Component.
constexpr std::array<Look, kComponentNames.size()> kLooks = {{
    {0, true, 0, 0.75, 1},         // star
    {0, true, 0, 0.12, 1},         // disc
    {0, true, 0, 0, 0.15},         // bulge
    {0, false, 0.006, 0, 0.2},     // halo
    {0, true, 0, 1, 4},            // dust: the stars being born in it
    {255, false, 0, 0, 1e9},       // black hole
    {kAlwaysSeen, true, 0, 0, 2},  // cluster
    {0, true, 0, 1, 1},            // tracer
    {0, false, 0.3, 1, 1},         // gas
}};

const Look& look_of(Component component) { return kLooks[static_cast<std::size_t>(component)]; }

std::uint8_t as_byte(double part) { return static_cast<std::uint8_t>(std::lround(255 * part)); }

/// Most of a star cluster's light comes from stars that a telescope can tell apart; of a galaxy's, none.
double usual_resolution(const Subject& subject) {
  constexpr double kInACluster = 0.8;
  constexpr double kHeaviestStar = 100;  // solar masses
  const auto count = static_cast<double>(std::max<std::size_t>(subject.identities->size(), 1));
  if (subject.frame.periodic) return 0;
  if (subject.units == UnitSystem::n_body)
    return kInACluster * std::clamp(std::log10(20'000 / count), 0.0, 1.0);
  const double solar_masses = subject.frame.mass * (subject.units == UnitSystem::gadget ? 1e10 : 1);
  return solar_masses < kHeaviestStar * count ? kInACluster : 0;
}

/// What each particle gives out, before that is scaled. Hiding anything but the halo leaves the rest as
/// bright as it was.
class Sources {
 public:
  explicit Sources(const Outfit& outfit)
      : outfit_(outfit),
        particles_(*outfit.identities),
        has_gas_(std::ranges::count(particles_.component, Component::gas) > 0),
        has_stars_(
            std::ranges::any_of(particles_.component, [](Component kind) { return look_of(kind).has_age; })) {
    double stars = 0, discs = 0, shining = 0, massless = 0;
    for (std::size_t i = 0; i < particles_.size(); ++i) {
      if (!counts(i)) continue;
      ++counted;
      total_singling += std::min(singling_of(i), 10.0);
      if (is_dust(i)) {
        grains_ += has_birth_rate(i) ? 0 : 1;
      } else if (look_of(particles_.component[i]).standing == 0) {
        const double light = light_by_mass(i, is_born(i) ? std::max(age_of(i), kSettledAge) : age_of(i));
        stars += light;
        discs += particles_.component[i] == Component::disc ? light : 0;
        ++shining;
        massless += particles_.mass[i] == 0 ? 1 : 0;
      }
    }
    // Massless particles shine as brightly as the average one, and the others share the rest.
    const double newborn =
        grains_ > 0 ? kNewbornLight * outfit.view.youth * (discs > 0 ? discs / stars : 0.3) : 0;
    massless_light_ = 1 / (shining * (1 + newborn));
    scale_ = stars > 0 ? (shining - massless) * massless_light_ / stars : 0;
    newborn_light_ = newborn / (1 + newborn) / grains_;
  }

  /// Dark matter that has been taken out keeps its particles, without their mass.
  [[nodiscard]] bool counts(std::size_t i) const {
    if (outfit_.view.colour == Colouring::temperature && has_gas_)
      return particles_.component[i] == Component::gas;
    if (outfit_.view.colour == Colouring::age && has_stars_) return look_of(particles_.component[i]).has_age;
    return particles_.component[i] != Component::halo || (outfit_.view.show_halo && particles_.mass[i] > 0);
  }
  [[nodiscard]] bool is_dust(std::size_t i) const {
    return carries_dust(particles_.component[i], outfit_.gas_is_dusty);
  }
  /// Such gas shines by the stars that it forms. A dust ring forms none, and keeps its painted-on young
  /// stars.
  [[nodiscard]] bool has_birth_rate(std::size_t i) const {
    return outfit_.birth_rates && particles_.component[i] == Component::gas;
  }
  [[nodiscard]] bool is_born(std::size_t i) const {
    return outfit_.birth_rates && particles_.component[i] == Component::star;
  }
  /// How brightly the gas around a star glows, from 0 to 1.
  [[nodiscard]] double nebula_of(std::size_t i) const {
    if (!is_born(i) || outfit_.view.colour != Colouring::population ||
        outfit_.view.style != PictureStyle::photograph)
      return 0;
    return 1 - glm::smoothstep(kNebulaLife / 3, kNebulaLife, age_of(i));
  }

  /// A `youth` below 1 draws the stars outside the dust towards old age.
  [[nodiscard]] double age_of(std::size_t i) const {
    const double age = outfit_.ages && i < outfit_.ages->size() ? (*outfit_.ages)[i] : kOldAge;
    return is_dust(i) || outfit_.view.youth >= 1 ? age
                                                 : kOldAge * std::pow(age / kOldAge, outfit_.view.youth);
  }

  /// Its part of all the light.
  [[nodiscard]] double light_of(std::size_t i) const {
    if (is_dust(i) && !has_birth_rate(i)) return newborn_light_;
    if (is_dust(i))
      return scale_ * outfit_.view.youth * kLightOfBirths * particles_.mass[i] * (*outfit_.birth_rates)[i];
    if (look_of(particles_.component[i]).standing > 0) return 0;
    if (particles_.mass[i] == 0) return massless_light_;
    const double light = scale_ * light_by_mass(i, age_of(i));
    return is_born(i) ? light / (1 + light / kBrightestCluster) : light;
  }

  [[nodiscard]] double singling_of(std::size_t i) const {
    if (is_born(i) && age_of(i) < kClusterLife) return 10;
    if (!is_dust(i)) return look_of(particles_.component[i]).singling;
    const bool is_barren = has_birth_rate(i) && (*outfit_.birth_rates)[i] == 0;
    return is_barren ? 0 : look_of(Component::dust).singling * std::min(outfit_.view.youth, 1.0);
  }

  double counted = 0;
  double total_singling = 0;

 private:
  [[nodiscard]] double light_by_mass(std::size_t i, double age) const {
    const Look& look = look_of(particles_.component[i]);
    return particles_.mass[i] * (look.has_age ? population_aged(age).light_per_mass : look.light_per_mass);
  }

  const Outfit& outfit_;
  const Identities& particles_;
  bool has_gas_, has_stars_;
  double grains_ = 0, scale_ = 0, massless_light_ = 0, newborn_light_ = 0;
};

/// Linear.
glm::vec3 colour_of(const Outfit& outfit, std::size_t i, double age) {
  const Component component = outfit.identities->component[i];
  if (outfit.view.colour == Colouring::galaxy) return square(distinct_colour(outfit.identities->galaxy[i]));
  if (component == Component::star && outfit.identities->size() <= kToldApart)
    return square(distinct_colour(i));
  if (outfit.view.style == PictureStyle::points ||
      !(look_of(component).has_age || carries_dust(component, outfit.gas_is_dusty)))
    return square(population_colour(component));
  // Star clusters have few metals, which leaves them bluer than a galaxy of their age.
  return colour_of_index(
      std::lerp(population_aged(age).colour_index, kClusterIndex, outfit.view.resolved.value_or(0)));
}

}  // namespace

Outfit::Outfit(const Subject& subject, const View& whole_view, int most_single_stars)
    : identities(subject.identities),
      ages(subject.ages),
      birth_rates(subject.birth_rates),
      gas_is_dusty(subject.gas_is_dusty && whole_view.colour == Colouring::population),
      paint(subject.paint),
      view{.show_halo = whole_view.show_halo,
           .show_others = whole_view.show_others,
           .colour = whole_view.colour,
           .style = subject.field ? PictureStyle::points : whole_view.style,
           .youth = whole_view.youth,
           .resolved = whole_view.resolved.value_or(usual_resolution(subject))},
      over_field(subject.field != nullptr),
      single_stars(most_single_stars) {}

Appearance::Appearance(const Outfit& outfit) : styles(outfit.identities->size()) {
  const Identities& particles = *outfit.identities;
  const View& view = outfit.view;
  const Sources sources(outfit);
  prominence = std::clamp(1.25 - 0.3 * std::log10(std::max(sources.counted, 1.0)), 0.0, 1.0);
  const auto has_paint = [](const glm::u8vec4& coat) { return coat.a > 60; };
  const double painted =
      outfit.paint ? static_cast<double>(std::ranges::count_if(*outfit.paint, has_paint)) : 0;
  const double most_single = outfit.single_stars * (1 + 5 * view.resolved.value_or(0));

  const auto count = static_cast<std::int64_t>(particles.size());
  std::vector<std::uint8_t> is_single(particles.size());
#pragma omp parallel for if (count > 100'000)
  for (std::int64_t i = 0; i < count; ++i) {
    const Look& look = look_of(particles.component[i]);
    const double luck = Random(0, i).uniform();
    const double age = sources.age_of(i);
    const glm::u8vec4 coat =
        outfit.paint && i < std::ssize(*outfit.paint) ? (*outfit.paint)[i] : glm::u8vec4(0);
    const double nebula = sources.nebula_of(i);
    const glm::vec3 colour =
        glm::mix(glm::mix(colour_of(outfit, i, age), kNebulaColour, 0.8F * static_cast<float>(nebula)),
                 square(glm::vec3(coat) / 255.0F), static_cast<float>(coat.a) / 255);
    const bool marked = has_paint(coat) && luck * painted < kMostMarked;
    // Old stars have had time to mix, so only the young have fine structure to show.
    const double fineness = std::max(look.fineness, 1 - glm::smoothstep(5.5, 10.0, std::log(age)));
    styles[i] = {
        {as_byte(colour.r), as_byte(colour.g), as_byte(colour.b),
         marked ? std::max(look.standing, kAlwaysSeen) : look.standing},
        static_cast<float>(sources.light_of(i)),
        {coat.a, as_byte(fineness), static_cast<std::uint8_t>(particles.galaxy[i] % kMostGalaxies),
         as_byte(sources.is_dust(i) ? (particles.component[i] == Component::gas ? 0.75 : 1) : nebula / 4)}};
    const bool chosen =
        view.style == PictureStyle::photograph
            ? nebula > 0 || luck * sources.total_singling < most_single * sources.singling_of(i)
            : !outfit.over_field || look.standing == 255 || luck * sources.counted < kMostMarked;
    is_single[i] = static_cast<std::uint8_t>(marked || chosen);
  }

  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    if (!sources.counts(i) || !view.shows(particles.component[i])) continue;
    if (is_single[i] != 0) single.push_back(i);
    if (view.style == PictureStyle::points) continue;
    if (sources.is_dust(i)) dust.push_back(i);
    if (styles[i].light > 0) luminous.push_back(i);
  }
  is_uniform = std::ranges::all_of(luminous, [&](std::uint32_t i) {
    return particles.component[i] == Component::star && sources.age_of(i) == sources.age_of(luminous[0]);
  });
}

std::vector<Component> components_of(const Identities& particles) {
  std::array<bool, kComponentNames.size()> occurs{};
  for (const Component component : particles.component) occurs[static_cast<std::size_t>(component)] = true;
  std::vector<Component> kinds;
  for (std::size_t kind = 0; kind < occurs.size(); ++kind) {
    if (occurs[kind]) kinds.push_back(static_cast<Component>(kind));
  }
  return kinds;
}

}  // namespace sombrero::render
