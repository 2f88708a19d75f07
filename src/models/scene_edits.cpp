#include "models/scene_edits.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/population.h"
#include "models/sky_place.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::models {
namespace {

constexpr std::array<HaloMeasure, 3> kHaloMeasures = {&Halo::mass, &Halo::speed, &Halo::virial_mass};

double to_four_figures(double value) { return parse_number(fmt::format("{:.4g}", value)).value_or(0); }

/// The same halo, specified by its mass and its scale radius.
Halo by_mass(Halo halo, const Scene& scene) {
  const double mass = halo_mass(halo, scene);
  if (halo.virial_mass > 0) {
    const double radius = virial_radius(halo, scene);
    halo.radius = to_four_figures(radius / halo.concentration);
    halo.cutoff = halo.cutoff.value_or(to_four_figures(kCutoffInVirialRadii * radius));
  }
  halo.mass = mass;
  halo.speed = halo.virial_mass = 0;
  return halo;
}

/// The virial mass of a halo that is specified by its mass. As in halo_mass(), the density is that of the
/// halo without a cutoff.
double virial_mass_of(const Halo& halo, const Scene& scene) {
  Halo trial = halo;
  trial.virial_mass = halo.mass;
  Halo untruncated = halo;
  untruncated.cutoff = 100 * std::max(virial_radius(trial, scene), halo.radius);
  const RadialProfile whole = profile_of(untruncated);
  const double total = halo.mass * whole.raw_mass() / profile_of(halo).raw_mass();
  // The virial radius goes as the cube root of the mass, so fixed-point iteration converges.
  for (int pass = 0; pass < 60; ++pass)
    trial.virial_mass = total * whole.fraction_within(virial_radius(trial, scene));
  return trial.virial_mass;
}

/// v^2 = G M(<r) / r^(P - 1).
double mass_for_peak_speed(const Halo& halo, const Scene& scene) {
  constexpr int kRadii = 400;
  const RadialProfile profile = profile_of(halo);
  double peak = 0;
  for (int k = 0; k < kRadii; ++k) {
    const double r =
        profile.edge() * std::pow(0.1 * profile.scale() / profile.edge(), static_cast<double>(k) / kRadii);
    peak = std::max(peak, profile.fraction_within(r) / std::pow(r, scene.power - 1));
  }
  return square(halo.speed) / (scene.gravity() * peak);
}

void reconcile(const Halo& before, Halo& halo, const Scene& scene) {
  const auto is_given = [&](HaloMeasure measure) { return halo.*measure > 0; };
  const auto is_new = [&](HaloMeasure measure) {
    return is_given(measure) && halo.*measure != before.*measure;
  };
  if (std::ranges::count_if(kHaloMeasures, is_given) > 1 &&
      std::ranges::count_if(kHaloMeasures, is_new) == 1) {
    const HaloMeasure measure = *std::ranges::find_if(kHaloMeasures, is_new);
    const Halo edited = halo;
    set_measure(halo, measure, std::exchange(halo.*measure, 0), scene);
    for (double Halo::*const size : {&Halo::radius, &Halo::concentration}) {
      if (edited.*size != before.*size) halo.*size = edited.*size;
    }
  }
  const bool has_left_logarithmic =
      before.profile == HaloProfile::logarithmic && halo.profile != HaloProfile::logarithmic;
  if (has_left_logarithmic && halo.speed > 0 && std::ranges::count_if(kHaloMeasures, is_given) == 1 &&
      scene.gravity() > 0) {
    halo.mass = to_four_figures(mass_for_peak_speed(halo, scene));
    halo.speed = 0;
  }
}

}  // namespace

double measure_of(const Halo& halo, HaloMeasure measure, const Scene& scene) {
  if (halo.*measure > 0 || !is_present(halo)) return halo.*measure;
  Halo plain = by_mass(halo, scene);
  if (measure == &Halo::mass) return to_four_figures(plain.mass);
  if (measure == &Halo::virial_mass)
    return scene.has_virial_radii() ? to_four_figures(virial_mass_of(plain, scene)) : 0;
  if (halo.profile != HaloProfile::logarithmic) return 0;
  plain.speed = 1;  // the mass is proportional to the speed squared
  return to_four_figures(std::sqrt(plain.mass / halo_mass(plain, scene)));
}

void set_measure(Halo& halo, HaloMeasure measure, double value, const Scene& scene) {
  const bool was_virial = halo.virial_mass > 0;
  const bool is_virial = measure == &Halo::virial_mass && value > 0;
  if (was_virial && !is_virial && scene.has_virial_radii()) halo = by_mass(halo, scene);
  const bool was_present = is_present(halo);
  for (const HaloMeasure other : kHaloMeasures) halo.*other = 0;
  halo.*measure = value;
  if (is_virial && !was_virial && was_present && scene.has_virial_radii())
    halo.concentration = std::clamp(to_four_figures(virial_radius(halo, scene) / halo.radius), 1.0, 100.0);
}

void reconcile_edit(const Scene& before, Scene& edited) {
  if (edited.softening != before.softening && before.own_softenings) edited.own_softenings = false;
  reconcile_sky_places(before, edited);
  if (before.galaxies.size() != edited.galaxies.size()) return;
  for (std::size_t g = 0; g < edited.galaxies.size(); ++g)
    reconcile(before.galaxies[g].halo, edited.galaxies[g].halo, edited);
}

}  // namespace sombrero::models
