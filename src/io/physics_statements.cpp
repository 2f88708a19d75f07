#include "io/physics_statements.h"

#include <fmt/ranges.h>

#include "io/particle_checks.h"
#include "io/particle_export.h"
#include "io/signed_text.h"
#include "io/table/table_cells.h"
#include "particles/file_extras.h"
#include "scene/fields.h"
#include "scene/host.h"
#include "scene/missing_field.h"
#include "scene/sun_frame.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

/// The settings that may be stated, by the first word of their keys.
constexpr std::array<std::string_view, 10> kStatedGroups = {
    "sun", "drag", "field", "friction", "coulomb_logarithm", "gas", "potential", "method", "classic", "grid"};

std::string_view group_of(std::string_view key) { return key.substr(0, key.find('.')); }

/// Whether a reader would get other physics without this setting.
bool has_effect(std::string_view key, const Scene& scene, const Snapshot& snapshot, bool has_gas) {
  const std::string_view group = group_of(key);
  if (group == "gas") {
    // Gas with an internal energy is adiabatic by default.
    return has_gas && (scene.gas.model != GasModel::adiabatic || key == "gas.gamma");
  }
  if (group == "friction" || group == "coulomb_logarithm")
    return !snapshot.halos.empty() || !scene.potentials.empty();
  // The other methods all approximate the same force.
  if (group == "method" && scene.method == Method::central) return true;
  if (group == "method" || group == "classic" || group == "grid") return scene.method == Method::blur_classic;
  return std::ranges::count(kStatedGroups, group) > 0;
}

std::string setting_statements(const Scene& scene, const Snapshot& snapshot) {
  Scene given = scene, default_scene;
  given.galaxies.clear();
  given.bodies.clear();
  given.files.clear();
  default_scene.potentials.resize(scene.potentials.size());
  const std::vector<Setting> settings = settings_of(given), defaults = settings_of(default_scene);
  const bool has_gas = std::ranges::count(snapshot.particles.component, Component::gas) > 0;
  std::string text;
  for (std::size_t i = 0; i < settings.size(); ++i) {
    const std::string& key = settings[i].key;
    std::string value = text_of(settings[i]);
    if ((value == text_of(defaults[i]) && !key.ends_with(".kind")) ||
        !has_effect(key, scene, snapshot, has_gas))
      continue;
    // A statement is one line, and only a path may have blanks.
    std::erase_if(value,
                  [&](char c) { return c == '\n' || c == '\r' || (c == ' ' && !key.ends_with(".path")); });
    text += fmt::format("# {} = {}\n", key, value);
  }
  return text;
}

/// The halo's galaxy, mass, scale, position and velocity, and then its table. A body of recoiling potentials
/// has its inertia, its position and velocity, and then the two that the scene states.
std::string halo_statement(const RigidHalo& halo) {
  std::string text = halo.stated ? fmt::format("# recoiling_host = {}", halo.mass)
                                 : fmt::format("# rigid_halo = {},{},{}", halo.galaxy, halo.mass, halo.scale);
  std::vector vectors = {halo.position, halo.velocity};
  if (halo.stated) vectors.insert(vectors.end(), {halo.stated->position, halo.stated->velocity});
  for (const Vec3& vector : vectors) text += fmt::format(",{},{},{}", vector.x, vector.y, vector.z);
  for (const glm::dvec2& entry : halo.table) text += fmt::format(",{},{}", entry.x, entry.y);
  return text + '\n';
}

/// Ids survive the sorting and editing of rows, but identify the galaxies only if each has higher ids than
/// the one before it.
std::string galaxy_statement(const Particles& particles) {
  if (particles.galaxy_count() < 2) return "";
  std::vector<std::int64_t> last_ids(particles.galaxy_count(), std::ranges::min(particles.id) - 1);
  for (std::size_t i = 0; i < particles.size(); ++i)
    last_ids[particles.galaxy[i]] = std::max(last_ids[particles.galaxy[i]], particles.id[i]);
  for (std::size_t galaxy = 1; galaxy < last_ids.size(); ++galaxy)
    last_ids[galaxy] = std::max(last_ids[galaxy], last_ids[galaxy - 1]);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.galaxy[i] > 0 && particles.id[i] <= last_ids[particles.galaxy[i] - 1]) return "";
  }
  return fmt::format("# last_id_of_each_galaxy = {}\n", fmt::join(last_ids, ","));
}

std::vector<double> numbers_in(std::string_view key, std::string_view list) {
  std::vector<double> numbers;
  for (const std::string_view cell : cells_of(list, ',')) {
    if (!is_usable(numbers.emplace_back(parse_number(cell).value_or(NAN))))
      throw InputError("{} must be a list of finite numbers", key);
  }
  return numbers;
}

RigidHalo halo_from(const std::vector<double>& n) {
  constexpr std::size_t kLeading = 9, kCount = kLeading + 2 * std::size_t{RigidHalo::kIntervals + 1};
  if (n.size() != kCount || n[0] < 0 || n[0] >= UINT16_MAX || n[1] < 0 || n[2] <= 0)
    throw InputError("rigid_halo must have {} numbers, with no negative galaxy, mass or scale", kCount);
  RigidHalo halo{.position = {n[3], n[4], n[5]},
                 .velocity = {n[6], n[7], n[8]},
                 .mass = n[1],
                 .scale = n[2],
                 .galaxy = static_cast<std::size_t>(n[0])};
  for (std::size_t k = kLeading; k < kCount; k += 2) halo.table.emplace_back(n[k], n[k + 1]);
  return halo;
}

/// Undoes the scaling of masses to the format's G, and of times to length over velocity.
void restore_units(double stored_gravity, ParticleFile& file) {
  Snapshot& snapshot = file.snapshot;
  const double gravity = file.scene.gravity();
  const double factor = gravity > 0 && stored_gravity > 0 ? stored_gravity / gravity : 1;
  convert_fields(snapshot.particles, {.mass = factor, .time = 1 / natural_time(file.scene, 1)});
  relabel_time(snapshot, snapshot.time / natural_time(file.scene, 1));
  if (file.scene.units != UnitSystem::n_body) snapshot.stated_units.reset();
  if (snapshot.stated_units) snapshot.stated_units->mass /= factor;
  check_values(snapshot.particles, {0, snapshot.particles.size()}, "in its units");
}

}  // namespace

std::string physics_statements(const Scene& scene, const Snapshot& snapshot) {
  std::string text = setting_statements(scene, snapshot);
  if (scene.external) {
    std::string name = scene.external->name();
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter <= ' '; }, '_');
    text += fmt::format("# external_field = {}\n", name);
  }
  if (!snapshot.halos.empty() || galaxy_of_sun(scene.view.sun)) text += galaxy_statement(snapshot.particles);
  for (const RigidHalo& halo : snapshot.halos) text += halo_statement(halo);
  return text;
}

std::string scalings_statement(const Scene& scene, const Snapshot& snapshot) {
  if (!scene.cosmology.from_file || !snapshot.extras || !snapshot.extras->is_comoving) return "";
  const auto& [position, velocity, mass, energy] = snapshot.extras->scalings;
  return fmt::format("# powers_of_a_and_h = {},{},{},{},{},{},{},{}\n", position.a, position.h, velocity.a,
                     velocity.h, mass.a, mass.h, energy.a, energy.h);
}

bool StatedPhysics::take(std::string_view key, std::string_view value, ParticleFile& file) {
  if (key == "rigid_halo") {
    file.snapshot.halos.push_back(halo_from(numbers_in(key, value)));
  } else if (key == "recoiling_host") {
    const std::vector<double> n = numbers_in(key, value);
    if (n.size() != 13 || n[0] <= 0)
      throw InputError("{} must have 13 numbers, and start with a mass above 0", key);
    const auto motion_at = [&](std::size_t k) {
      return HostMotion{{n[k], n[k + 1], n[k + 2]}, {n[k + 3], n[k + 4], n[k + 5]}};
    };
    file.snapshot.halos.push_back(recoiling_body(motion_at(7), motion_at(1), n[0]));
  } else if (key == "powers_of_a_and_h") {
    const std::vector<double> n = numbers_in(key, value);
    if (n.size() != 8) throw InputError("{} must have two each for position, velocity, mass and energy", key);
    FileExtras& extras = own_extras(file.snapshot);
    extras.scalings = {{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}, {n[6], n[7]}};
    extras.is_comoving = true;
  } else if (key == "last_id_of_each_galaxy") {
    last_ids_ = numbers_in(key, value);
    if (last_ids_.size() >= UINT16_MAX || !std::ranges::is_sorted(last_ids_))
      throw InputError("{} must rise, and list fewer than {} galaxies", key, UINT16_MAX);
  } else if (key == "external_field") {
    file.scene.external = missing_field(std::string(value));
  } else if (std::ranges::count(kStatedGroups, group_of(key)) > 0) {
    assign(file.scene, key, value);
  } else {
    return false;
  }
  return true;
}

void StatedPhysics::label_galaxies(Particles& particles) const {
  if (last_ids_.empty()) return;
  for (std::size_t i = 0; i < particles.size(); ++i)
    particles.galaxy[i] = static_cast<std::uint16_t>(
        std::ranges::lower_bound(last_ids_, static_cast<double>(particles.id[i])) - last_ids_.begin());
}

void write_physics_file(const Path& snapshot_path, const Scene& scene, const Snapshot& snapshot,
                        Notes& notes) {
  const Path path = physics_path(snapshot_path);
  const std::string statements = physics_statements(scene, snapshot);
  if (statements.empty() && scene.dimensions == 3 && scene.power == 2 && scene.gravity() != 0) {
    if (std::error_code ignored; is_unedited(path)) std::filesystem::remove(path, ignored);
    return;
  }
  write_file(path, signed_text(fmt::format("# particles = {}\n# units = {}\n# G = {}\n# dimensions = {}\n"
                                           "# power = {}\n{}",
                                           snapshot.particles.size(),
                                           kUnitSystemNames[static_cast<std::size_t>(scene.units)],
                                           scene.gravity(), scene.dimensions, scene.power, statements),
                               '#'));
  notes.push_back(
      fmt::format("{} holds the physics that this format cannot, so keep it beside the snapshot. Other "
                  "programs ignore it",
                  path.string()));
}

void read_physics_file(const Path& snapshot_path, ParticleFile& file) {
  const Path path = physics_path(snapshot_path);
  if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) return;
  LineReader lines{InputFile(path)};
  const double stored_gravity = file.scene.gravity();
  StatedPhysics stated;
  try {
    while (const std::optional<std::string_view> line = lines.next()) {
      const std::size_t equals = line->find('=');
      if (!line->starts_with('#') || equals == std::string_view::npos) continue;
      const std::string_view key = trim(line->substr(1, equals - 1)), value = trim(line->substr(equals + 1));
      if (key != "particles") {
        if (!stated.take(key, value, file)) assign(file.scene, key, value);
      } else if (parse_number(value) != static_cast<double>(file.snapshot.particles.size())) {
        throw InputError("it is for {} particles, and the snapshot has {}; remove it, or correct that count",
                         value, file.snapshot.particles.size());
      }
    }
    restore_units(stored_gravity, file);
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
  stated.label_galaxies(file.snapshot.particles);
  file.companions.push_back(path);
  file.notes.push_back(path.string() + ": it gives the units, G and other physics, in place of any assumed");
}

}  // namespace sombrero::io
