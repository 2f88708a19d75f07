#include "engine/file_parts.h"

#include <numeric>

#include "engine/cosmic_start.h"
#include "io/table/unit_names.h"
#include "models/placement.h"
#include "models/universe.h"
#include "particles/columns.h"
#include "scene/magnitudes.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/particle_file.h"
#include "sombrero/models/generate.h"

namespace sombrero {
namespace {

/// Empty for numbers with no physical scale.
std::optional<CgsUnits> scale_of(UnitSystem units, const std::optional<CgsUnits>& stated) {
  if (units == UnitSystem::n_body) return stated;
  return CgsUnits{io::kKiloparsecInCm, io::kSolarMassInGrams * (units == UnitSystem::gadget ? 1e10 : 1), 1e5};
}

void rescale(Snapshot& part, double length, double mass, double speed) {
  for (Vec3& x : part.particles.position) x *= length;
  for (Vec3& v : part.particles.velocity) v *= speed;
  for (double& each : part.particles.mass) each *= mass;
  scale_optional_column(part.particles, "u", square(speed));
  for (RigidHalo& halo : part.halos) {
    halo.position *= length;
    halo.velocity *= speed;
    halo.mass *= mass;
    halo.scale *= length;
    for (glm::dvec2& entry : halo.table) entry *= square(speed) * glm::dvec2(1 / length, 1);
  }
}

void place(Snapshot& part, const FilePart& wanted, int dimensions) {
  const Totals totals = totals_of(part.particles);
  double mass = totals.mass;
  Vec3 centre = totals.centre_of_mass;
  Vec3 momentum = totals.momentum;
  for (const RigidHalo& halo : part.halos) {
    mass += halo.mass;
    if (mass > 0) centre = glm::mix(centre, halo.position, halo.mass / mass);
    momentum += halo.mass * halo.velocity;
  }
  const Vec3 from = wanted.recentre ? centre : Vec3(0);
  const Vec3 drift = wanted.recentre && mass > 0 ? momentum / mass : Vec3(0);
  const glm::dmat3 turn =
      models::orientation_of({.inclination = wanted.inclination, .node = wanted.node}, dimensions);
  const auto move = [&](Vec3& x, Vec3& v) {
    x = wanted.position + turn * (x - from);
    v = wanted.velocity + turn * (v - drift);
  };
  for (std::size_t i = 0; i < part.particles.size(); ++i)
    move(part.particles.position[i], part.particles.velocity[i]);
  for (RigidHalo& halo : part.halos) move(halo.position, halo.velocity);
}

Snapshot read_part(const FilePart& wanted, Source& source) {
  const Scene& scene = source.scene;
  io::ParticleFile file = io::read_particles(io::InputFile(wanted.path), "");
  source.files.emplace_back(wanted.path);
  std::ranges::move(file.companions, std::back_inserter(source.files));
  std::ranges::move(file.notes, std::back_inserter(source.notes));
  std::ranges::move(file.warnings, std::back_inserter(source.warnings));
  Snapshot part{std::move(file.snapshot.particles), std::move(file.snapshot.halos)};
  const std::optional<CgsUnits> from = scale_of(file.scene.units, file.snapshot.stated_units);
  const std::optional<CgsUnits> to = scale_of(scene.units, std::nullopt);
  if (from && to) {
    rescale(part, from->length / to->length, from->mass / to->mass, from->velocity / to->velocity);
  } else if (std::abs(file.scene.gravity() - scene.gravity()) > 1e-3 * scene.gravity()) {
    source.warnings.push_back(
        fmt::format("{}: its numbers are taken as they are, though it {} G = {:g} and the scene has {:g}; "
                    "check that they are in the "
                    "scene's units",
                    wanted.path, from ? "has" : "states no units, so that it would have",
                    file.scene.gravity(), scene.gravity()));
  }
  // Its stars keep their ages on the scene's clock, which starts at 0.
  if (part.particles.optional_columns.contains("birth_time")) {
    const double unit = (from && to ? from->length / to->length * to->velocity / from->velocity : 1) *
                        units_of(file.scene.units).time_unit / units_of(scene.units).time_unit;
    for (double& birth : make_optional_column(part.particles, "birth_time"))
      birth = unit * (birth - file.snapshot.time);
  }
  drop_measured_columns(part.particles);
  place(part, wanted, scene.axes());
  return part;
}

/// Galaxies and ids are numbered on from those that are there.
void append(Snapshot& whole, Snapshot part, std::size_t first_galaxy) {
  Particles& particles = part.particles;
  if (particles.size() == 0) return;
  if (first_galaxy + std::ranges::max(particles.galaxy) >= UINT16_MAX)
    throw InputError("with its files the scene has more than {} galaxies", UINT16_MAX);
  std::iota(particles.id.begin(), particles.id.end(), std::ssize(whole.particles));
  for (std::uint16_t& galaxy : particles.galaxy) galaxy += first_galaxy;
  for (RigidHalo& halo : part.halos) whole.halos.emplace_back(std::move(halo)).galaxy += first_galaxy;
  require_memory_for(whole.particles.size() + particles.size());
  whole.particles.append(particles);
}

}  // namespace

std::vector<Snapshot> read_file_parts(Source& source) {
  std::vector<Snapshot> parts;
  for (const FilePart& wanted : source.scene.files) {
    const std::string key = fmt::format("file.{}.path", parts.size() + 1);
    if (wanted.path.empty()) throw InputError("{} is empty; name a particle file", key);
    try {
      parts.push_back(read_part(wanted, source));
    } catch (const InputError& error) {
      throw InputError("{}: {}", key, error.what());
    }
  }
  return parts;
}

Snapshot assemble(const Scene& scene, std::span<const Snapshot> parts, Progress& progress) {
  if (!scene.cosmology.spectrum.empty())
    return models::generate_universe(
        scene, [&] { return linear_spectrum_of(scene); }, progress);
  if (parts.empty() || scene.cosmology.has_spectrum()) return generate(scene, progress);
  validate(scene);
  const bool generates = !scene.galaxies.empty() || !scene.bodies.empty() || scene.cloud.mass > 0;
  Snapshot whole = generates ? generate(scene, progress) : Snapshot();
  for (const Snapshot& part : parts) {
    const std::size_t taken = whole.particles.size() > 0 ? whole.particles.galaxy.back() + 1 : 0;
    append(whole, part, std::max(taken, scene.galaxies.size()));
  }
  if (scene.dimensions == 2) whole.flatten();
  require_usable_start(scene, whole);
  return whole;
}

}  // namespace sombrero
