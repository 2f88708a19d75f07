#include "sombrero/engine/loading.h"

#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/fitting.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/io/table.h"
#include "sombrero/models/generate.h"

namespace sombrero {
namespace {

Source open_particle_file(const std::string& name, std::string_view columns) {
  constexpr std::size_t kMostForDirect = 20'000;
  io::ParticleFile file = io::parse_table(io::read_text_file(name), name, columns);
  const std::size_t count = file.snapshot.particles.size();
  file.scene.particles = static_cast<std::int64_t>(count);
  file.scene.method = count <= kMostForDirect ? Method::direct : Method::blur;
  file.scene.view.show_halo = true;
  return {name, file.scene, std::make_shared<Snapshot>(std::move(file.snapshot)), file.notes};
}

Snapshot start_from_file(Source& source) {
  const Scene& scene = source.scene;
  const auto available = static_cast<std::int64_t>(source.particles->particles.size());
  if (scene.particles > available) {
    throw InputError("{} has {} particles, so {} cannot be taken from it", source.name, available,
                     scene.particles);
  }
  const std::shared_ptr<Snapshot> file = std::exchange(source.particles, nullptr);
  Snapshot start = file.use_count() == 1 ? std::move(*file) : *file;
  if (scene.particles < available) start.particles = thinned(start.particles, scene.particles);
  if (scene.dimensions == 2 && start.flatten()) source.notes.emplace_back("in 2D, z and vz are dropped");
  return start;
}

}  // namespace

Source open_source(const std::string& name, std::string_view columns) {
  std::error_code error;
  if (std::optional<Scene> preset = io::find_preset(name)) return {name, std::move(*preset)};
  if (!std::filesystem::exists(name, error)) {
    const std::vector<std::string> presets = io::preset_names();
    const std::vector<std::string_view> names(presets.begin(), presets.end());
    throw InputError(
        "'{}' is neither a file nor a preset; the nearest preset is {}, and `sombrero presets` lists them "
        "all",
        name, nearest_word(name, names));
  }
  if (name.ends_with(".toml") || name.ends_with(".TOML"))
    return {name, io::parse_scene(io::read_text_file(name), name)};
  return open_particle_file(name, columns);
}

Snapshot start_of(Source& source, Progress& progress) {
  Scene& scene = source.scene;
  const bool generated = !source.particles;
  const bool fits_softening = !scene.softening;
  Snapshot start;
  try {
    start = generated ? generate(scene, progress) : Snapshot();
  } catch (const InputError& error) {
    throw InputError("{}: {}", source.name, error.what());
  }
  if (!generated) start = start_from_file(source);
  fit_to_particles(scene, start);
  // Velocities balance the softened potential, which was not known the first time.
  if (generated && fits_softening && !scene.galaxies.empty()) start = generate(scene, progress);
  return start;
}

}  // namespace sombrero
