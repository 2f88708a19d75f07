#include "sombrero/render/appearance.h"

#include "sombrero/core/random.h"

namespace sombrero::render {
namespace {

constexpr double kSparkling = 14'000;

struct Look {
  std::array<std::uint8_t, 4> tint;
  double light_per_mass;
  double sparkle;  // how likely it is to be drawn as a single star, relative to the others
};

// In the order of Component. Old stars are warm; young ones are blue, and bright for their mass.
constexpr std::array<Look, kComponentNames.size()> kLooks = {{
    {{190, 200, 255, 0}, 1, 1},      // star
    {{135, 175, 255, 0}, 2.5, 1},    // disc
    {{255, 200, 135, 0}, 1, 0.3},    // bulge
    {{120, 70, 200, 0}, 0.04, 0.2},  // halo
    {{255, 170, 130, 0}, 0, 0.5},    // dust: the stars being born in it
    {{255, 235, 200, 255}, 0, 1e9},  // black hole
    {{255, 225, 180, 255}, 0, 6},    // cluster
    {{135, 175, 255, 0}, 0, 1},      // tracer
    {{255, 120, 110, 0}, 1, 1},      // gas
}};

}  // namespace

Appearance::Appearance(const Identities& particles, bool show_halo) : styles(particles.size()) {
  const auto look_of = [&](std::size_t i) -> const Look& {
    return kLooks[static_cast<std::size_t>(particles.component[i])];
  };
  const auto is_massless = [&](std::size_t i) { return particles.mass[i] == 0 && look_of(i).tint[3] == 0; };
  double total_light = 0;
  double total_sparkle = 0;
  std::size_t massless = 0;
  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    if (particles.component[i] == Component::halo && !show_halo) continue;
    total_sparkle += std::min(look_of(i).sparkle, 10.0);
    if (particles.component[i] == Component::dust) {
      dust.push_back(i);
    } else if (is_massless(i) || look_of(i).light_per_mass > 0) {
      luminous.push_back(i);
      total_light += particles.mass[i] * look_of(i).light_per_mass;
      massless += is_massless(i) ? 1 : 0;
    }
  }

  // Massless particles shine as brightly as the average one, and the others share the rest by mass.
  const double mean_light = 1 / static_cast<double>(std::max<std::size_t>(luminous.size(), 1));
  const double rest = 1 - mean_light * static_cast<double>(massless);
  Random random(0);
  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    const Look& look = look_of(i);
    double light = total_light > 0 ? rest * particles.mass[i] * look.light_per_mass / total_light : 0;
    if (is_massless(i)) light = mean_light;
    if (particles.component[i] == Component::dust) light = 1 / static_cast<double>(dust.size());
    styles[i] = {look.tint, static_cast<float>(light)};
    const bool hidden = particles.component[i] == Component::halo && !show_halo;
    if (!hidden && random.uniform() * total_sparkle < kSparkling * look.sparkle) sparkling.push_back(i);
  }
}

}  // namespace sombrero::render
