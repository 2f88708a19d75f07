#include "engine/host_start.h"

#include "engine/file_parts.h"
#include "engine/multipole_fit.h"
#include "particles/file_extras.h"
#include "physics/hosts/host_paths.h"
#include "scene/age.h"
#include "scene/host.h"
#include "scene/host_mass.h"
#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

std::string key_of_potential(const Scene& scene, const AnalyticPotential& potential) {
  return fmt::format("potential.{}", &potential - scene.potentials.data() + 1);
}

/// A hash of all that a fit depends on but the file's contents, so that a saved run never needs the file. It
/// is FNV-1a, since std::hash may differ between builds.
double source_of_fit(const AnalyticPotential& potential, const Scene& scene) {
  std::uint32_t hash = 2166136261U;
  for (const char letter :
       fmt::format("{} {} {}", potential.path, potential.order, static_cast<int>(scene.units)))
    hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return hash;
}

bool lacks_fit(const AnalyticPotential& potential, const Scene& scene) {
  if (potential.kind != PotentialKind::multipole || potential.path.empty()) return false;
  return potential.coefficients.empty() ||
         Multipole::parse(potential.coefficients, false).source != source_of_fit(potential, scene);
}

/// The file's particles and rigid halos, in the scene's units and the file's own coordinates.
Snapshot read_for_multipole(const std::string& path, Source& source) {
  // The body keeps the file from being the scene's only content, whose physics the scene would adopt.
  Source reader{source.name,
                {.units = source.scene.units,
                 .gravitational_constant = source.scene.gravitational_constant,
                 .bodies = {Body()},
                 .files = {{.path = path, .recentre = false}}}};
  reader.scene.cosmology.hubble = source.scene.cosmology.hubble;
  reader.scene.gas.model = GasModel::off;
  Snapshot part = read_file_part(reader.scene.files[0], reader);
  std::ranges::move(reader.files, std::back_inserter(source.files));
  std::ranges::move(reader.notes, std::back_inserter(source.notes));
  std::ranges::move(reader.warnings, std::back_inserter(source.warnings));
  return part;
}

void fit_to_file(AnalyticPotential& potential, Source& source) {
  const Snapshot particles = read_for_multipole(potential.path, source);
  Multipole fit;
  try {
    fit = fit_multipole(particles, source.scene.gravity(), static_cast<int>(potential.order));
  } catch (const InputError& error) {
    throw InputError("{}: {}", potential.path, error.what());
  }
  fit.source = source_of_fit(potential, source.scene);
  potential.coefficients = fit.text();
  source.notes.push_back(
      fmt::format("{}: a mass of {:.4g} about [{:.4g}, {:.4g}, {:.4g}], in {} of the multipole's terms",
                  potential.path, fit.mass, fit.centre.x, fit.centre.y, fit.centre.z, fit.terms.size()));
}

/// One entry for each body, at its stated position and velocity. Its scale is that of its heaviest potential.
std::vector<RigidHalo> recoiling_bodies_of(const Scene& scene) {
  std::vector<RigidHalo> bodies;
  std::vector<double> heaviest;
  for (const AnalyticPotential& potential : scene.potentials) {
    if (!potential.recoil) continue;
    const std::size_t k = body_of(scene, potential, bodies).value_or(bodies.size());
    if (k == bodies.size()) {
      const HostMotion motion = stated_motion(scene, potential);
      bodies.push_back(recoiling_body(motion, motion, 0));
      heaviest.push_back(0);
    }
    const double inertia = inertia_of(potential, scene);
    if (!std::isnormal(inertia))
      throw InputError("{0} has no M200 to recoil with; give {0}.inertia",
                       key_of_potential(scene, potential));
    bodies[k].mass += inertia;
    if (inertia > heaviest[k])
      std::tie(heaviest[k], bodies[k].scale) = std::pair(inertia, fields_of(potential, scene).back().size());
  }
  return bodies;
}

/// Follows the bodies from their common epoch to the time of the start.
void move_from_epoch(const Scene& scene, std::span<RigidHalo> bodies, double time) {
  const auto first = std::ranges::find_if(scene.potentials, &AnalyticPotential::recoil);
  for (const AnalyticPotential& other : scene.potentials) {
    if (other.recoil && other.epoch.value_or(time) != first->epoch.value_or(time)) {
      throw InputError(
          "{}.epoch differs from {}.epoch; hosts that recoil pull each other, so give them one epoch",
          key_of_potential(scene, other), key_of_potential(scene, *first));
    }
  }
  const double epoch = first->epoch.value_or(time);
  if (epoch == time) return;
  const std::vector<HostMotion> motions = host_paths_of(scene, bodies, epoch, time).end();
  for (std::size_t k = 0; k < bodies.size(); ++k)
    std::tie(bodies[k].position, bodies[k].velocity) = std::tie(motions[k].position, motions[k].velocity);
}

/// In a run that is under way, a body keeps its motion. One whose position or velocity has been edited starts
/// again from those values, and one that has only begun to recoil starts from where it was.
void continue_bodies(const Scene& scene, std::span<RigidHalo> bodies, std::span<const RigidHalo> earlier,
                     double time) {
  const bool has_edited = std::ranges::any_of(earlier, [&](const RigidHalo& old) {
    return std::ranges::count(bodies, old.stated, &RigidHalo::stated) == 0;
  });
  for (const AnalyticPotential& potential : scene.potentials) {
    const std::optional<std::size_t> k = body_of(scene, potential, bodies);
    if (!k) continue;
    const HostMotion motion = (has_edited || !potential.epoch) && !body_of(scene, potential, earlier)
                                  ? stated_motion(scene, potential)
                                  : host_motion(scene, potential, earlier, time);
    std::tie(bodies[*k].position, bodies[*k].velocity) = std::tie(motion.position, motion.velocity);
  }
}

}  // namespace

void fit_multipoles(Source& source) {
  for (AnalyticPotential& potential : source.scene.potentials) {
    try {
      if (potential.kind != PotentialKind::multipole) potential.coefficients.clear();
      if (!lacks_fit(potential, source.scene)) continue;
      potential.path = std::filesystem::absolute(potential.path).lexically_normal().string();
      if (lacks_fit(potential, source.scene)) fit_to_file(potential, source);
    } catch (const InputError& error) {
      throw InputError("{}.path: {}", key_of_potential(source.scene, potential), error.what());
    }
  }
}

void start_clock(Source& source, Snapshot& start, bool is_generated, double age) {
  Scene& scene = source.scene;
  if (!scene.start_time && !(is_generated && age > 0)) return;
  const double shift = time_of_start(scene) + age - start.time;
  for (AnalyticPotential& potential : scene.potentials) {
    if (std::ranges::count(source.file_potentials, potential) > 0) shift_clock(potential, shift, scene.units);
  }
  // Generated stars have their ages at the start, and a file's have them today.
  if (is_generated) set_clock(start, time_of_start(scene));
  (is_generated ? relabel_time : set_clock)(start, time_of_start(scene) + age);
}

void attach_hosts(Scene& scene, Snapshot& snapshot) {
  for (const AnalyticPotential& potential : scene.potentials)
    check_potential(potential, key_of_potential(scene, potential), scene);
  if (std::ranges::any_of(scene.potentials,
                          [&](const AnalyticPotential& one) { return lacks_fit(one, scene); })) {
    Source source{.scene = scene};
    fit_multipoles(source);
    scene.potentials = std::move(source.scene.potentials);
  }
  for (AnalyticPotential& potential : scene.potentials) {
    // A body that recoils keeps its own state, and so needs no epoch.
    if (potential.moves() && !potential.recoil && !potential.epoch) potential.epoch = snapshot.time;
  }
  std::vector<RigidHalo> bodies = recoiling_bodies_of(scene), earlier;
  std::ranges::copy_if(snapshot.halos, std::back_inserter(earlier), &RigidHalo::is_potential);
  if (!earlier.empty()) {
    continue_bodies(scene, bodies, earlier, snapshot.time);
  } else if (!bodies.empty()) {
    move_from_epoch(scene, bodies, snapshot.time);
  }
  std::erase_if(snapshot.halos, std::mem_fn(&RigidHalo::is_potential));
  std::ranges::move(bodies, std::back_inserter(snapshot.halos));
}

void carry_host_galaxies(const Scene& scene, Snapshot& start) {
  Particles& particles = start.particles;
  for (std::size_t galaxy = 0; galaxy < scene.galaxies.size(); ++galaxy) {
    const std::vector<AnalyticPotential> own = potentials_of(scene.galaxies[galaxy], scene);
    const auto host =
        std::ranges::find_if(own, [](const AnalyticPotential& one) { return one.recoil && one.epoch; });
    if (host == own.end()) continue;
    const HostMotion built = host_motion(scene, *host, {}, start.time),
                     now = host_motion(scene, *host, start.halos, start.time);
    const auto carry = [&](Vec3& position, Vec3& velocity) {
      position += now.position - built.position;
      velocity += now.velocity - built.velocity;
    };
    for (std::size_t i = 0; i < particles.size(); ++i) {
      if (particles.galaxy[i] == galaxy) carry(particles.position[i], particles.velocity[i]);
    }
    for (RigidHalo& halo : start.halos) {
      if (halo.galaxy == galaxy) carry(halo.position, halo.velocity);
    }
  }
}

Scene with_resolved_hosts(Scene edited, const Scene& running) {
  if (running.potentials.size() != edited.potentials.size()) return edited;
  for (std::size_t k = 0; k < edited.potentials.size(); ++k) {
    const AnalyticPotential& old = running.potentials[k];
    AnalyticPotential& potential = edited.potentials[k];
    if (!potential.epoch && potential.moves()) potential.epoch = old.epoch;
    if (potential.coefficients.empty() && potential.kind == old.kind)
      potential.coefficients = old.coefficients;
  }
  return edited;
}

}  // namespace sombrero
