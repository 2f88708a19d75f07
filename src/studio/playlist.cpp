#include "studio/playlist.h"

#include <numeric>

#include "engine/cosmic_start.h"
#include "engine/fitting.h"
#include "engine/series.h"
#include "io/table/sky_catalogue.h"
#include "sombrero/core/errors.h"

namespace sombrero::studio {
namespace {

void order_by_id(Particles& particles) {
  if (std::ranges::is_sorted(particles.id)) return;
  std::vector<std::size_t> order(particles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t i) { return std::pair(particles.galaxy[i], particles.id[i]); });
  particles.permute(order);
}

}  // namespace

Playlist::Playlist(const Source& input) {
  if (!input.particles || input.files.empty()) return;
  opened_count = std::ssize(input.particles->particles);
  keeps_stored_numbers = has_own_cosmology(input);
  files = series_of(input.files.front());
  if (files.size() < 2) files.clear();
  std::error_code missing;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (std::filesystem::equivalent(files[i], input.files.front(), missing)) opened = i;
  }
}

Snapshot Playlist::read(std::size_t index, const Scene& scene, std::vector<std::string>* warnings) const {
  Source input = open_source(files.at(index).string());
  if (!input.particles) throw InputError("{} is a scene, not a snapshot", input.name);
  if (warnings != nullptr) *warnings = input.warnings;
  input.scene.cosmology.from_file = !keeps_stored_numbers && has_own_cosmology(input);
  if (scene.cosmology.expands() && has_own_cosmology(input)) {
    input.scene.cosmology = scene.cosmology;
    input.scene.cosmology.redshift.reset();
    adopt_cosmology(input);
  }
  Snapshot snapshot = std::move(*input.particles);
  if (io::is_stored_catalogue(snapshot))
    io::place_catalogue(scene, io::galactic_centre_for_catalogue(scene, snapshot), input.name, snapshot,
                        input.notes);
  resolve_cosmology(input.scene, snapshot);
  order_by_id(snapshot.particles);
  if (scene.particles < std::min<std::int64_t>(opened_count, std::ssize(snapshot.particles)))
    snapshot.particles = thinned(snapshot.particles, scene.particles);
  return snapshot;
}

}  // namespace sombrero::studio
