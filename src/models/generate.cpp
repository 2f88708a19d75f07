#include "sombrero/models/generate.h"

#include <algorithm>

#include "models/allotment.h"
#include "models/cloud.h"
#include "models/galaxy_model.h"
#include "models/model_softening.h"
#include "models/placement.h"
#include "models/sky_place.h"
#include "models/sprayed_galaxy.h"
#include "models/star_cluster.h"
#include "models/universe.h"
#include "particles/columns.h"
#include "scene/magnitudes.h"
#include "scene/particle_softening.h"
#include "scene/sprayed_streams.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

using namespace models;

void add_galaxy(const GalaxyModel& model, std::size_t index, const Placement& placement,
                const std::vector<Allotment>& parts, Snapshot& snapshot, Workload& workload) {
  Particles& particles = snapshot.particles;
  for (const Allotment& part : parts) {
    if (part.galaxy != index) continue;
    model.draw(part, particles, workload);
#pragma omp parallel for
    for (std::size_t i = part.range.begin; i < part.range.end; ++i) {
      particles.position[i] = placement.position + placement.orientation * particles.position[i];
      particles.velocity[i] = placement.velocity + placement.orientation * particles.velocity[i];
    }
  }
  if (const std::optional<RigidHalo>& rigid = model.rigid_halo()) {
    RigidHalo& halo = snapshot.halos.emplace_back(*rigid);
    halo.position = placement.position;
    halo.velocity = placement.velocity;
    halo.galaxy = index;
  }
}

Snapshot generate_parts(const Scene& scene, Progress& progress) {
  const std::vector<Allotment> parts = allot_particles(scene);
  const std::vector<Placement> placements = place_galaxies(scene);
  require_memory_for(parts.back().range.end);

  Snapshot snapshot;
  Particles& particles = snapshot.particles;
  particles.resize(parts.back().range.end);
  const std::vector<std::vector<std::size_t>> groups = equivalent_galaxies(scene);
  const std::vector<double> softenings =
      scene.fits_softenings() ? model_softenings(scene, parts) : std::vector<double>();
  for (std::size_t k = 0; k < softenings.size(); ++k) {
    std::ranges::fill(std::span(make_optional_column(particles, kSofteningColumn))
                          .subspan(parts[k].range.begin, parts[k].range.size()),
                      softenings[k]);
  }
  Workload workload(groups.size() * Workload::kModel + particles.size(), progress);
  for (const std::vector<std::size_t>& group : groups) {
    Scene softened = softenings.empty() ? scene : with_softenings_of(group.front(), scene, parts, softenings);
    if (is_star_cluster(scene.galaxies[group.front()]))  // it is modelled as a bulge
      softened.softenings[static_cast<std::size_t>(Component::bulge)] =
          softened.softening_of(Component::star);
    const GalaxyModel model(softened, group.front());
    workload.advance(Workload::kModel);
    for (const std::size_t index : group)
      add_galaxy(model, index, placements[index], parts, snapshot, workload);
  }
  for (const Allotment& part : parts) {
    if (part.kind == Allotment::Kind::cloud) fill_cloud(scene, part.range, particles, workload);
    for (std::size_t i = part.range.begin; i < part.range.end; ++i) {
      particles.component[i] = part.component;
      particles.galaxy[i] = static_cast<std::uint16_t>(part.galaxy);
      if (part.kind != Allotment::Kind::bodies) continue;
      const Body& body = scene.bodies[i - part.range.begin];
      particles.mass[i] = body.mass;
      const PhasePoint place = place_of(body, scene);
      particles.position[i] = place.position;
      particles.velocity[i] = place.velocity;
      if (body.black_hole) particles.component[i] = Component::black_hole;
      if (body.radius > 0) make_optional_column(particles, "radius")[i] = body.radius;
    }
  }
  for (std::size_t g = 0; g < scene.galaxies.size(); ++g) {
    if (is_sprayed(scene.galaxies[g]))
      make_progenitor(scene, g, placements[g].position, placements[g].velocity, snapshot);
  }
  std::ranges::sort(snapshot.halos, {}, &RigidHalo::galaxy);
  if (scene.dimensions == 2) snapshot.flatten();
  require_usable_start(scene, snapshot);
  return snapshot;
}

}  // namespace

Snapshot generate(const Scene& scene, Progress& progress) {
  if (!scene.cosmology.spectrum.empty())
    throw InputError("cosmology.spectrum names a file, which start_of() reads and generate() does not");
  if (scene.cosmology.has_spectrum())
    return generate_universe(
        scene, [&] { return LinearSpectrum(scene.cosmology, {}); }, progress);
  validate(scene);
  require_usable_magnitudes(scene);
  require_usable_sky_places(scene);
  return generate_parts(scene_to_spray(scene), progress);
}

}  // namespace sombrero
