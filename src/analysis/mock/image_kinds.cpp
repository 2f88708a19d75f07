#include "analysis/mock/image_kinds.h"

#include <fmt/ranges.h>

#include "analysis/mock/stellar_light.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

/// Only galactic gas has a star formation rate. Otherwise the young stars show where it was.
std::vector<ImageKind> all_image_kinds(const Scene& scene) {
  using enum ImageKind::Matter;
  using enum ImageKind::Weight;
  using enum ImageKind::Form;
  constexpr std::size_t kVisual = 2;
  static_assert(kBands[kVisual].name == "V");
  std::vector<ImageKind> kinds;
  for (std::size_t band = 0; band < kBands.size(); ++band) {
    const std::string_view name = kBands[band].name;
    kinds.push_back({name, "starlight, without dust", "Jy pixel-1", stars, light, sum,
                     name == "B" || name == "V" || name == "K", band});
  }
  const bool has_rates = scene.gas.model == GasModel::galactic;
  // clang-format off
  kinds.insert(kinds.end(), {
      {"stellar_mass", "surface density", "solMass pc-2", stars, mass, sum, true},
      {"stellar_velocity", "mean, weighted by V light", "km s-1", stars, light, velocity, true, kVisual},
      {"stellar_dispersion", "weighted by V light", "km s-1", stars, light, dispersion, true, kVisual},
      {"stellar_counts", "star particles, not smoothed", "count", stars, mass, counts, true},
      {"stellar_cube", "V light in each channel", "Jy pixel-1", stars, light, cube, false, kVisual},
      {"gas", "surface density", "solMass pc-2", gas, mass, sum, true},
      {"gas_velocity", "mean, weighted by mass", "km s-1", gas, mass, velocity, true},
      {"gas_dispersion", "with the thermal motion", "km s-1", gas, mass, dispersion, true},
      {"gas_counts", "gas particles, not smoothed", "count", gas, mass, counts, true},
      {"sfr", "star formation rate", "solMass yr-1 kpc-2", has_rates ? gas : stars, star_formation, sum, true},
      {"gas_cube", "surface density for each km/s", "solMass pc-2 km-1 s", gas, mass, cube, true},
      {"hi_cube", "the 21 cm line, optically thin", "Jy/beam", gas, atomic_line, cube, false}});
  // clang-format on
  return kinds;
}

/// What the particles lack for this image, if anything.
std::optional<std::string_view> lack_for(const ImageKind& kind, const Scene& scene,
                                         const Particles& particles) {
  const bool is_of_gas = kind.matter == ImageKind::Matter::gas;
  if (kind.weight == ImageKind::Weight::star_formation && !is_of_gas &&
      particles.optional_column("birth_time").empty())
    return "galactic gas, or stars with birth times";
  for (std::size_t row = 0; row < particles.size(); ++row) {
    if (is_observed_as(kind.matter, scene.view, particles, row)) return std::nullopt;
  }
  return is_of_gas ? "gas that the view shows" : "stars with mass that the view shows";
}

}  // namespace

bool is_observed_as(ImageKind::Matter matter, const View& view, const Particles& particles, std::size_t row) {
  const Component component = particles.component[row];
  const bool is_dark =
      component == Component::halo || component == Component::black_hole || component == Component::dust;
  return !is_dark && (component == Component::gas) == (matter == ImageKind::Matter::gas) &&
         particles.mass[row] > 0 && view.shows(component);
}

std::vector<ImageKind> choose_images(std::string_view list, const Scene& scene, const Particles& particles) {
  std::vector<ImageKind> kinds = all_image_kinds(scene);
  if (trim(list) == "auto") {
    std::erase_if(kinds,
                  [&](const ImageKind& kind) { return !kind.is_usual || lack_for(kind, scene, particles); });
    if (kinds.empty())
      throw InputError("there is nothing to observe: the view shows no stars or gas with mass");
    return kinds;
  }
  std::vector<ImageKind> chosen;
  for (std::size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
    end = std::min(list.find(',', start), list.size());
    const std::string_view name = trim(list.substr(start, end - start));
    const auto kind = std::ranges::find(kinds, name, &ImageKind::name);
    if (kind == kinds.end()) {
      std::vector<std::string_view> names(kinds.size());
      std::ranges::transform(kinds, names.begin(), &ImageKind::name);
      throw InputError("images: there is no '{}'; choose from {}", name, fmt::join(names, ", "));
    }
    if (const auto lack = lack_for(*kind, scene, particles))
      throw InputError("images: {} needs {}", name, *lack);
    if (std::ranges::count(chosen, *kind) == 0) chosen.push_back(*kind);
  }
  return chosen;
}

}  // namespace sombrero
