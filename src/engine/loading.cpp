#include "sombrero/engine/loading.h"

#include "engine/cosmic_start.h"
#include "engine/file_parts.h"
#include "engine/fitting.h"
#include "engine/host_start.h"
#include "engine/rewinding.h"
#include "engine/series.h"
#include "engine/step_check.h"
#include "io/scene/user_files.h"
#include "io/table/sky_catalogue.h"
#include "models/scene_warnings.h"
#include "models/sky_place.h"
#include "modules/sph/gas_model.h"
#include "scene/combinations.h"
#include "scene/encounter_settings.h"
#include "scene/fields.h"
#include "scene/host.h"
#include "scene/individual_stars.h"
#include "scene/magnitudes.h"
#include "scene/solver_state.h"
#include "scene/test_particles.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/particle_file.h"
#include "sombrero/io/scene_file.h"

namespace sombrero {
namespace {

/// Dark matter is hidden when there are stars to see, unless it is the structure that fills a box.
bool shows_halo(const io::ParticleFile& file) {
  const Particles& particles = file.snapshot.particles;
  const auto dark = static_cast<std::size_t>(std::ranges::count(particles.component, Component::halo));
  return file.format == io::FileFormat::table || file.scene.periodic > 0 ||
         50 * (particles.size() - dark) <= dark;
}

Source open_particle_file(const std::string& name, const io::InputFile& input, std::string_view columns) {
  io::ParticleFile file = io::read_stored_particles(input, columns);
  const std::size_t count = file.snapshot.particles.size();
  file.scene.particles = static_cast<std::int64_t>(count);
  if (!file.has_whole_scene) {
    if (file.scene.method == Scene().method) file.scene.method = usual_method_for(count);
    file.scene.view.show_halo = shows_halo(file);
  }
  if (!file.snapshot.solver) file.scene.age = 0;  // its particles have been rewound already
  file.companions.insert(file.companions.begin(), input.name());
  return {name,
          file.scene,
          std::make_shared<Snapshot>(std::move(file.snapshot)),
          file.notes,
          file.companions,
          file.warnings,
          file.scene.potentials};
}

/// The file that `name` stands for.
io::Path locate(const std::string& name) {
  std::error_code missing;
  if (std::filesystem::is_directory(name, missing)) return series_of(name).front();
  const io::Path path = name;
  for (const io::Path& candidate : {path, io::Path(name + ".0"), io::Path(name + ".0.hdf5"),
                                    io::Path(path).replace_extension(".0" + path.extension().string())}) {
    if (std::filesystem::exists(candidate, missing) && (candidate == path || io::part_count(candidate) > 0))
      return candidate;
  }
  if (const std::optional<io::Path> saved = io::find_saved_preset(name)) return *saved;
  const std::vector<std::string> presets = io::preset_names();
  const std::vector<std::string_view> names(presets.begin(), presets.end());
  throw InputError(
      "'{}' is neither a file nor a preset; the nearest preset is {}, and `sombrero presets` lists them all",
      name, nearest_word(name, names));
}

/// Checks the fitted step against the forces on all particles. For large counts, this waits until the run
/// starts.
void try_fitted_step(Scene& scene, const Snapshot& start, Progress& progress) {
  constexpr std::size_t kMaxParticles = 200'000;
  const std::size_t count = start.particles.size();
  if (count > kMaxParticles || scene.stepping == Stepping::individual || scene.gas.flows() ||
      scene.cosmology.expands())
    return;
  Scene cheaper = scene;
  cheaper.device = Device::cpu;
  if (scene.method == Method::direct && usual_method_for(count) != Method::direct)
    cheaper.method = Method::tree;
  try {
    Simulation trial(cheaper, {start.particles, start.halos, start.time});
    shorten_fitted_step(trial, progress);
    scene.dt = trial.scene().dt;
  } catch (const InputError&) {
    // Particles that cannot be simulated can still be described and converted.
  }
}

bool has_mass(const Snapshot& start) {
  return std::ranges::any_of(start.particles.mass, [](double mass) { return mass > 0; }) ||
         std::ranges::any_of(start.halos, [](const RigidHalo& halo) { return halo.mass > 0; });
}

/// Resolves gas.model, completes the thermal energies, and adds notes on what was assumed to the source.
void prepare_gas(Source& source, Snapshot& start) {
  Scene& scene = source.scene;
  const auto named = [&](std::string_view text) { return fmt::format("{}: {}", source.name, text); };
  if (gas::resolve_model(scene, start)) {
    source.notes.push_back(
        named(fmt::format("its gas is adiabatic, with gamma = {:.4g}; gas.model = off makes it collisionless",
                          scene.gas.gamma)));
  } else if (scene.gas.model == GasModel::automatic && gas::has_gas(start.particles)) {
    source.notes.push_back(named(
        "its gas has no thermal energy, and so no pressure; gas.sound_speed or gas.model gives it one"));
  }
  if (!scene.gas.flows()) return;
  try {
    require_compatible(scene, !start.halos.empty());
    if (const std::optional<std::string> warning = gas::complete_energies(scene, start))
      source.warnings.push_back(named(*warning));
  } catch (const InputError& error) {
    throw InputError("{}", named(error.what()));
  }
}

Snapshot start_from_file(Source& source) {
  Scene& scene = source.scene;
  auto available = static_cast<std::int64_t>(source.particles->particles.size());
  if (scene.particles > available) {
    throw InputError("{} has {} particles, so {} cannot be taken from it", source.name, available,
                     scene.particles);
  }
  if (scene.particles < available && scene.mass_loss != false &&
      IndividualStars(source.particles->particles, scene.units).has_single_stars()) {
    throw InputError(
        "{}: fewer particles would be heavier stars, with shorter lives; keep all {}, or set mass_loss to "
        "false",
        source.name, available);
  }
  const std::shared_ptr<Snapshot> file = std::exchange(source.particles, nullptr);
  Snapshot start = file.use_count() == 1 ? std::move(*file) : *file;
  if (io::is_stored_catalogue(start)) {
    io::place_catalogue(scene, io::galactic_centre_for_catalogue(scene, start), source.name, start,
                        source.notes);
    available = std::ssize(start.particles);
    scene.particles = std::min(scene.particles, available);
  }
  if (scene.particles < available) start.particles = thinned(start.particles, scene.particles);
  if (scene.dimensions == 2 && start.flatten()) source.notes.emplace_back("in 2D, z and vz are dropped");
  if (scene.particles < available) drop_derived_fields(start.particles);
  prepare_gas(source, start);
  // Blur is not the default for so few particles, so the user chose it. Hermite would override that choice.
  if (scene.integrator == Integrator::automatic && scene.method == Method::blur &&
      usual_method_for(available) != Method::blur && !suits_rkn8(scene, start))
    scene.integrator = Integrator::leapfrog;
  return start;
}

void start_universe(Source& source, Snapshot& start, bool generated) {
  Cosmology& cosmology = source.scene.cosmology;
  if (!cosmology.expands()) return;
  if (generated && cosmology.has_spectrum()) {
    cosmology.hubble = cosmology.h();
    if (std::ssize(start.particles) != source.scene.particles)
      source.notes.push_back(fmt::format("a cubic lattice holds {} of the {} particles",
                                         start.particles.size(), source.scene.particles));
    if (!cosmology.spectrum.empty() && cosmology.sigma8 > 0)
      source.notes.push_back(fmt::format("{} is scaled to cosmology.sigma8 = {:g}; 0 keeps its own strength",
                                         cosmology.spectrum, cosmology.sigma8));
  }
  if (start.solver && start.scale_factor > 0 && start.solver->scene.cosmology.redshift != cosmology.redshift)
    source.warnings.push_back(fmt::format(
        "{}: a saved run goes on from its own redshift, whatever cosmology.redshift is", source.name));
  const Cosmology given = cosmology;
  try {
    resolve_cosmology(source.scene, start);
  } catch (const InputError& error) {
    throw InputError("{}: {}", source.name, error.what());
  }
  if (cosmology.hubble != given.hubble)
    source.notes.push_back(
        fmt::format("cosmology.hubble = {:.4g}, fitted to the particles' mass", cosmology.h()));
}

}  // namespace

Source open_source(const std::string& name, std::string_view columns) {
  constexpr std::size_t kMaxUnnamedSceneBytes = 1 << 20;
  if (std::optional<Scene> preset = io::find_preset(name)) return {name, std::move(*preset)};
  const io::InputFile input(locate(name));
  const bool is_named_scene = io::ending_of(input.name()) == ".toml";
  if (io::format_of(input) == io::FileFormat::table &&
      (is_named_scene || input.size() <= kMaxUnnamedSceneBytes)) {
    const std::string text = io::plain_text(input.read(0, input.size()), input.name());
    if (is_named_scene || io::is_scene_text(text)) {
      Scene scene = io::parse_scene(text, name);
      const auto make_absolute = [&](std::string& path) {
        if (!path.empty())
          path = std::filesystem::absolute(io::Path(input.name()).parent_path() / path).string();
      };
      for (FilePart& part : scene.files) make_absolute(part.path);
      for (AnalyticPotential& potential : scene.potentials) make_absolute(potential.path);
      make_absolute(scene.cosmology.spectrum);
      return {.name = name, .scene = std::move(scene), .files = {input.name()}};
    }
  }
  return open_particle_file(name, input, columns);
}

Snapshot start_of(Source& source, Progress& progress) try {
  adopt_cosmology(source);
  Scene& scene = source.scene;
  const bool generated = !source.particles;
  // The most common softening is refitted with the others, unless a saved run is being resumed.
  if (scene.own_softenings && (generated || !source.particles->solver)) scene.softening.reset();
  const Scene given = scene;
  Snapshot start;
  try {
    require_usable_magnitudes(scene);
    require_compatible(scene, false);
    resolve_stepping(scene);
    fit_multipoles(source);
    if (generated) models::require_usable_sky_places(scene);
    if (generated) start = assemble(scene, read_file_parts(source), progress);
  } catch (const InputError& error) {
    throw InputError("{}: {}", source.name, error.what());
  }
  if (generated) prepare_gas(source, start);
  if (!generated) start = start_from_file(source);
  start_universe(source, start, generated);
  const bool rewinds = needs_rewinding(source, start);
  start_clock(source, start, generated, rewinds ? scene.age : 0);
  attach_hosts(scene, start);
  if (generated) carry_host_galaxies(scene, start);
  fit_to_particles(scene, start, progress);
  // The usual methods suit galaxies: the exact sum is too slow for a large cluster, and blur is too rough.
  const Method usual = generated ? Scene().method : usual_method_for(start.particles.size());
  if (scene.integrator == Integrator::hybrid && scene.softening == 0 && !scene.own_softenings &&
      !scene.method_is_stated.value && given.method == usual)
    scene.method = method_for_real_stars(start.particles.size());
  if (generated) {
    require_solvers_range(given, scene, start);
    for (std::string& note : models::notes_about_stars(scene, start.particles))
      source.notes.push_back(std::move(note));
    for (std::string& warning : models::warnings_about(scene)) source.warnings.push_back(std::move(warning));
  }
  if (scene.integrator == Integrator::hermite && given.method != Method::direct &&
      given.method != Scene().method)
    source.notes.push_back(
        fmt::format("hermite sums the exact forces, so the method is direct, not {}", name_of(given.method)));
  if (!given.dt) try_fitted_step(scene, start, progress);
  if (rewinds) rewind_by_age(source, start, generated, progress);
  if (!has_mass(start) && !host_centre(scene)) {
    source.warnings.push_back(fmt::format("{}: the total mass is zero, so no particle attracts another; {}",
                                          source.name,
                                          generated ? "give something a mass" : "check the file's masses"));
  }
  return start;
} catch (const std::exception&) {
  rethrow_naming_extreme(source.scene);
}

}  // namespace sombrero
