#include "engine/cosmic_start.h"

#include <numeric>

#include "io/comoving.h"
#include "io/table/spectrum_table.h"
#include "scene/expansion.h"

namespace sombrero {
namespace {

double share_of_universe(const Scene& scene, const Identities& particles) {
  return std::accumulate(particles.mass.begin(), particles.mass.end(), 0.0) / mass_of_universe(scene);
}

void fit_hubble_constant(Scene& scene, const Snapshot& start) {
  Cosmology& cosmology = scene.cosmology;
  const bool has_units = scene.units != UnitSystem::n_body;
  if (has_units ? cosmology.hubble : cosmology.hubble_rate) return;
  if (!has_units && cosmology.hubble && start.stated_units) {
    cosmology.hubble_rate = io::hubble_rate_in(*start.stated_units, *cosmology.hubble);
    return;
  }
  const double rate = hubble_rate_of(scene) * std::sqrt(share_of_universe(scene, start.particles));
  if (has_units ? !(rate >= 1e-3 && rate <= 10) : !std::isnormal(rate))
    throw InputError("the particles' mass implies no usable Hubble constant in this box; set cosmology.{}",
                     has_units ? "hubble" : "hubble_rate");
  (has_units ? cosmology.hubble : cosmology.hubble_rate) = has_units ? 10 * rate : rate;
}

}  // namespace

bool has_own_cosmology(const Source& source) {
  return source.particles && source.particles->extras && source.particles->extras->is_comoving;
}

void adopt_cosmology(Source& source) {
  Scene& scene = source.scene;
  if (!scene.cosmology.expands() && !scene.cosmology.from_file) return;
  if (!has_own_cosmology(source)) {
    if (scene.cosmology.expands()) return;
    throw InputError(
        "{}: it is no cosmological snapshot, which cosmology.from_file needs; set cosmology.omega_matter and "
        "cosmology.redshift instead",
        source.name);
  }
  if (source.particles.use_count() > 1) source.particles = std::make_shared<Snapshot>(*source.particles);
  io::take_up_cosmology(source.name, scene, *source.particles, source.notes, source.warnings);
}

void settle_cosmology(Scene& scene, Snapshot& start) {
  const Cosmology& cosmology = scene.cosmology;
  if (!cosmology.expands()) return;
  if (start.scale_factor == 0 && !cosmology.redshift)
    throw InputError("these particles state no redshift; set cosmology.redshift");
  if (start.scale_factor == 0) start.scale_factor = 1 / (1 + *cosmology.redshift);
  fit_hubble_constant(scene, start);
  const Expansion expansion(scene);
  std::ignore = expansion.at_scale(1);  // or the densities would be those of no day at all
  try {
    if (std::abs(expansion.at_time(start.time).scale_factor / start.scale_factor - 1) < 1e-10) return;
  } catch (const Failure&) {
    // Its time is no age of this universe.
  }
  const double age = expansion.at_scale(start.scale_factor).time;
  if (start.particles.optional_columns.contains("birth_time")) {
    for (double& birth : start.particles.optional_columns["birth_time"]) birth += age - start.time;
  }
  if (start.extras && start.extras->time == start.time) {
    auto extras = std::make_shared<FileExtras>(*start.extras);
    extras->time = age;
    start.extras = std::move(extras);
  }
  start.time = age;
}

double age_at_redshift(const Scene& scene, double redshift) {
  if (!scene.cosmology.expands())
    throw InputError("space does not expand here, so it has no redshift; set cosmology.omega_matter");
  return Expansion(scene).at_scale(1 / (1 + redshift)).time;
}

std::optional<std::string> density_warning(const Scene& scene, const Identities& particles) {
  const double share = share_of_universe(scene, particles);
  if (std::abs(share - 1) < 0.01) return std::nullopt;
  return fmt::format(
      "the particles have {:.4g} times the mass that cosmology.omega_matter = {:g} gives the box, so "
      "structure will grow too {}; check it, cosmology.{}, periodic and the masses",
      share, scene.cosmology.omega_matter, share > 1 ? "fast" : "slowly",
      scene.units == UnitSystem::n_body ? "hubble_rate" : "hubble");
}

models::LinearSpectrum linear_spectrum_of(const Scene& scene) {
  const Cosmology& cosmology = scene.cosmology;
  try {
    return {cosmology,
            cosmology.spectrum.empty() ? std::vector<glm::dvec2>() : io::read_spectrum(cosmology.spectrum)};
  } catch (const InputError& error) {
    throw InputError("{}{}", cosmology.spectrum.empty() ? "" : "cosmology.spectrum: ", error.what());
  }
}

}  // namespace sombrero
