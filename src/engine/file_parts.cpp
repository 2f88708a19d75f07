#include "engine/file_parts.h"

#include <numeric>

#include "engine/cosmic_start.h"
#include "io/comoving.h"
#include "io/table/sky_catalogue.h"
#include "io/table/unit_names.h"
#include "models/placement.h"
#include "models/sky_place.h"
#include "models/universe.h"
#include "modules/sph/gas_model.h"
#include "particles/columns.h"
#include "particles/file_extras.h"
#include "scene/age.h"
#include "scene/expansion.h"
#include "scene/fields.h"
#include "scene/gas_scale.h"
#include "scene/host.h"
#include "scene/magnitudes.h"
#include "scene/particle_softening.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/particle_file.h"
#include "sombrero/models/generate.h"

namespace sombrero {
namespace {

/// The units in cgs, or empty for values with no physical scale.
std::optional<CgsUnits> cgs_units_of(UnitSystem units, const std::optional<CgsUnits>& stated) {
  if (units == UnitSystem::n_body) return stated;
  return CgsUnits{io::kKiloparsecInCm, io::kSolarMassInGrams * solar_masses_in_unit(units), 1e5};
}

void rescale(Snapshot& part, double length, double mass, double speed) {
  io::StoredFactors{length, speed, speed, mass}.apply(part.particles);
  for (RigidHalo& halo : part.halos) {
    halo.position *= length;
    halo.velocity *= speed;
    halo.mass *= mass;
    halo.scale *= length;
    for (glm::dvec2& entry : halo.table) entry *= square(speed) * glm::dvec2(1 / length, 1);
  }
}

void move_into_position(Snapshot& part, const FilePart& wanted, const Scene& scene) {
  const PhasePoint place = models::place_of(wanted, scene);
  const Totals totals = totals_of(part.particles);
  double mass = totals.mass;
  Vec3 centre = totals.centre_of_mass;
  Vec3 momentum = totals.momentum;
  for (const RigidHalo& halo : part.halos) {
    mass += halo.mass;
    if (mass > 0) centre = glm::mix(centre, halo.position, halo.mass / mass);
    momentum += halo.mass * halo.velocity;
  }
  const Vec3 from = wanted.recentre != false ? centre : Vec3(0);
  const Vec3 bulk_velocity = wanted.recentre != false && mass > 0 ? momentum / mass : Vec3(0);
  const glm::dmat3 rotation =
      models::orientation_of({.inclination = wanted.inclination, .node = wanted.node}, scene.axes());
  const auto move = [&](Vec3& x, Vec3& v) {
    x = place.position + rotation * (x - from);
    v = place.velocity + rotation * (v - bulk_velocity);
  };
  for (std::size_t i = 0; i < part.particles.size(); ++i)
    move(part.particles.position[i], part.particles.velocity[i]);
  for (RigidHalo& halo : part.halos) move(halo.position, halo.velocity);
}

/// Brings one file's particles and physics into the scene.
class PartReader {
 public:
  PartReader(FilePart& wanted, Source& source)
      : wanted_(wanted),
        source_(source),
        scene_(source.scene),
        file_(io::read_stored_particles(io::InputFile(wanted.path), "")),
        file_scene_(file_.scene),
        is_alone_(scene_.files.size() == 1 && scene_.galaxies.empty() && scene_.bodies.empty() &&
                  scene_.cloud.mass == 0) {}

  Snapshot read() {
    source_.files.emplace_back(wanted_.path);
    std::ranges::move(file_.companions, std::back_inserter(source_.files));
    std::ranges::move(file_.notes, std::back_inserter(source_.notes));
    std::ranges::move(file_.warnings, std::back_inserter(source_.warnings));
    if (io::is_stored_catalogue(file_.snapshot)) place_catalogue();
    try {
      keep_file_softenings();
      resolve_expansion();
      convert_units();
      adopt_box();
      adopt_external_forces();
      adopt_gas();
    } catch (const InputError& error) {
      throw InputError("{}: {}", wanted_.path, error.what());
    }
    std::erase_if(file_.snapshot.halos, std::mem_fn(&RigidHalo::is_potential));
    Snapshot part{std::move(file_.snapshot.particles), std::move(file_.snapshot.halos)};
    if (file_.snapshot.extras && file_.snapshot.extras->has_catalogue_ids)
      own_extras(part).has_catalogue_ids = true;
    // The file's stars keep their ages, so birth times are shifted to the scene's time, which starts at 0.
    if (part.particles.optional_columns.contains("birth_time")) {
      for (double& birth : make_optional_column(part.particles, "birth_time")) birth -= file_.snapshot.time;
    }
    convert_fields(part.particles, {.time = length_ / speed_ * units_of(file_scene_.units).time_unit /
                                            units_of(scene_.units).time_unit});
    drop_derived_fields(part.particles);
    move_into_position(part, wanted_, scene_);
    return part;
  }

  /// The adiabatic index of the file's gas, if it has any.
  [[nodiscard]] std::optional<double> gamma() const { return gamma_; }

 private:
  void note(std::string_view text) { source_.notes.push_back(fmt::format("{}: {}", wanted_.path, text)); }

  /// A catalogue stays where it is observed, unless the scene gives it another place.
  void place_catalogue() {
    io::place_catalogue(scene_, models::stated_galactic_centre(scene_), wanted_.path, file_.snapshot,
                        source_.notes);
    if (!wanted_.recentre && wanted_.position == Vec3(0) && wanted_.velocity == Vec3(0) &&
        wanted_.sky == SkyPoint())
      wanted_.recentre = false;
  }

  void keep_file_softenings() {
    Particles& particles = file_.snapshot.particles;
    const ParticleSoftenings stated(file_scene_, particles);
    std::vector<double> lengths(particles.size());
    for (std::size_t i = 0; i < lengths.size(); ++i) lengths[i] = stated(i) > 0 ? stated(i) : NAN;
    particles.optional_columns.erase(std::string(kSofteningColumn));
    if (std::ranges::any_of(lengths, [](double length) { return length > 0; }))
      make_optional_column(particles, kSofteningColumn) = std::move(lengths);
  }

  /// Particles from a cosmological run stay comoving if the scene expands or will expand. Otherwise they are
  /// converted to physical coordinates.
  void resolve_expansion() {
    Snapshot& snapshot = file_.snapshot;
    if (!scene_.cosmology.expands() && !is_alone_ && scene_.periodic == 0) file_scene_.periodic = 0;
    Scene checked = file_scene_;
    if (scene_.gravitational_constant) checked.gravitational_constant = scene_.gravitational_constant;
    if (scene_.periodic > 0) checked.periodic = 0;
    require_usable_space(checked, snapshot);
    if (file_scene_.cosmology.from_file && snapshot.extras && snapshot.extras->is_comoving) {
      if (scene_.cosmology.expands()) {
        file_scene_.cosmology = {scene_.cosmology.omega_matter, scene_.cosmology.omega_lambda};
        if (!carried_value(snapshot, "HubbleParam")) file_scene_.cosmology.hubble = scene_.cosmology.hubble;
      }
      note(remove_a_and_h_factors(file_scene_, snapshot));
    } else if (file_scene_.cosmology.expands()) {
      const bool stays_comoving = file_scene_.periodic > 0;
      resolve_cosmology(file_scene_, snapshot);
      if (!stays_comoving) make_physical(file_scene_, snapshot);
    }
  }

  void convert_units() {
    const std::optional<CgsUnits> from = cgs_units_of(file_scene_.units, file_.snapshot.stated_units);
    const std::optional<CgsUnits> to = cgs_units_of(scene_.units, std::nullopt);
    if (from && to) {
      const bool is_over_h = file_.snapshot.extras && file_.snapshot.extras->is_over_unknown_h;
      if (is_over_h && !scene_.cosmology.hubble)
        throw InputError("its lengths and masses are over h; set cosmology.hubble");
      const double hubble = is_over_h ? scene_.cosmology.h() : 1;
      length_ = from->length / to->length / hubble;
      speed_ = from->velocity / to->velocity;
      return rescale(file_.snapshot, length_, from->mass / to->mass / hubble, speed_);
    }
    if (file_scene_.gravity() == 0 ||
        std::abs(file_scene_.gravity() - scene_.gravity()) <= 1e-3 * scene_.gravity())
      return;
    const bool states_gravity =
        from || file_scene_.gravitational_constant || file_.format != io::FileFormat::table;
    if (states_gravity && !scene_.gravitational_constant) {
      throw InputError(
          "it has G = {:g} and the scene {:g}, and {} has no physical units to convert by; set the scene's "
          "units to suit it, or set G to take its numbers as they are",
          file_scene_.gravity(), scene_.gravity(), from ? "the scene" : "the file");
    }
    note("its numbers are taken to be in the scene's units");
  }

  /// Adopts the file's periodic box and cosmology, where the scene has none.
  void adopt_box() {
    const double box = length_ * file_scene_.periodic;
    if (is_alone_ && file_scene_.dimensions == 2) scene_.dimensions = 2;
    if (scene_.periodic == 0) scene_.periodic = box;
    if (box > 1.001 * scene_.periodic)
      throw InputError("its periodic box is {:.7g} in the scene's units, so periodic = {:g} would fold it",
                       box, scene_.periodic);
    if (!file_scene_.cosmology.expands()) return;
    Cosmology& cosmology = scene_.cosmology;
    if (!cosmology.expands()) {
      cosmology.omega_matter = file_scene_.cosmology.omega_matter;
      if (!cosmology.omega_lambda) cosmology.omega_lambda = file_scene_.cosmology.omega_lambda;
    }
    const double rate = hubble_rate_of(file_scene_) * speed_ / length_;
    if (scene_.units == UnitSystem::n_body) {
      cosmology.hubble_rate = cosmology.hubble_rate.value_or(rate);
    } else {
      cosmology.hubble = cosmology.hubble.value_or(10 * rate);
    }
    const double redshift = redshift_at(file_.snapshot.scale_factor);
    cosmology.redshift = cosmology.redshift.value_or(redshift);
    if (std::abs((1 + cosmology.redshift.value_or(0)) / (1 + redshift) - 1) > 0.01)
      throw InputError("it is at redshift {:g}, and the scene at {:g}; change cosmology.redshift", redshift,
                       cosmology.redshift.value_or(0));
  }

  /// A file that is the scene's only content keeps the external forces that it was run with. Otherwise the
  /// scene supplies them.
  void adopt_external_forces() {
    if (is_alone_ && file_scene_.gravity() == 0 && !scene_.gravitational_constant)
      scene_.gravitational_constant = 0;
    if (is_alone_ && scene_.power == Scene().power) scene_.power = file_scene_.power;
    if (file_scene_.potentials.empty() && !file_scene_.external && file_scene_.field == Vec3(0) &&
        file_scene_.drag == 0)
      return;
    if (!scene_.potentials.empty() || scene_.external || scene_.field != Vec3(0) || scene_.drag > 0) return;
    if (!is_alone_) return note("the potentials, fields and drag that it moved in are no part of this scene");
    if (file_scene_.external)
      throw InputError(
          "it needs the external field {}, which no file can hold; give the scene a field or a potential, or "
          "convert the file with --without-external",
          file_scene_.external->name());
    if (file_scene_.units != scene_.units || length_ != 1)
      throw InputError("its potentials, fields or drag are in {} units; set the scene's units to those",
                       kUnitSystemNames[static_cast<std::size_t>(file_scene_.units)]);
    for (AnalyticPotential& potential : file_scene_.potentials) {
      const HostMotion now = host_motion(file_scene_, potential, file_.snapshot.halos, file_.snapshot.time);
      if (potential.moves())
        std::tie(potential.position, potential.velocity, potential.recentre) =
            std::tuple(now.position, now.velocity, potential.kind == PotentialKind::multipole);
      potential.epoch.reset();
      shift_clock(potential, time_of_places(scene_) - file_.snapshot.time, scene_.units);
    }
    std::tie(scene_.potentials, scene_.field, scene_.drag, scene_.friction) =
        std::tie(file_scene_.potentials, file_scene_.field, file_scene_.drag, file_scene_.friction);
    if (!scene_.coulomb_logarithm) scene_.coulomb_logarithm = file_scene_.coulomb_logarithm;
    wanted_.recentre = false;
    note("it keeps its potentials, fields and drag, and its place in them");
  }

  void adopt_gas() {
    if (!gas::has_gas(file_.snapshot.particles)) return;
    Gas& gas = scene_.gas;
    gamma_ = file_scene_.gas.gamma;
    if (gas.gamma == Gas().gamma) gas.gamma = file_scene_.gas.gamma;
    if (gas.model != GasModel::automatic) return;
    if (!gas.sound_speed && !gas::resolve_model(file_scene_, file_.snapshot))
      gas::require_known_energies(file_scene_, file_.snapshot);
    if (!file_scene_.gas.flows() && !is_alone_) return;
    gas.model = file_scene_.gas.model;
    // The scene's own settings stay, if it has any.
    if (gas != Gas{gas.model, gas.gamma}) return;
    const double gamma = gas.gamma;
    gas = file_scene_.gas;
    gas.gamma = gamma;
    if (gas.sound_speed) *gas.sound_speed *= speed_;
  }

  FilePart& wanted_;
  Source& source_;
  Scene& scene_;
  io::ParticleFile file_;
  Scene& file_scene_;
  bool is_alone_;
  std::optional<double> gamma_;
  double length_ = 1, speed_ = 1;  // the file's units in the scene's
};

/// A catalogue's ids name real stars, so they are kept unless one is taken.
bool keeps_its_ids(const Snapshot& part, const Particles& others) {
  constexpr std::int64_t kHighestId = 9'000'000'000'000'000'000;  // leaves room to number later parts
  if (!part.extras || !part.extras->has_catalogue_ids) return false;
  std::vector<std::int64_t> ids = part.particles.id;
  std::ranges::sort(ids);
  return ids.back() <= kHighestId && std::ranges::none_of(others.id, [&](std::int64_t id) {
           return std::ranges::binary_search(ids, id);
         });
}

/// Appends a part, numbering its galaxies and ids after the existing ones.
void append(Snapshot& combined, Snapshot part, std::size_t first_galaxy) {
  Particles& particles = part.particles;
  if (particles.size() == 0) return;
  if (first_galaxy + std::ranges::max(particles.galaxy) >= UINT16_MAX)
    throw InputError("with its files the scene has more than {} galaxies", UINT16_MAX);
  if (!keeps_its_ids(part, combined.particles)) {
    const std::vector<std::int64_t>& taken = combined.particles.id;
    std::iota(particles.id.begin(), particles.id.end(), taken.empty() ? 0 : std::ranges::max(taken) + 1);
  }
  for (std::uint16_t& galaxy : particles.galaxy) galaxy += first_galaxy;
  for (RigidHalo& halo : part.halos) combined.halos.emplace_back(std::move(halo)).galaxy += first_galaxy;
  require_memory_for(combined.particles.size() + particles.size());
  combined.particles.append(particles);
}

}  // namespace

Snapshot read_file_part(FilePart& wanted, Source& source) { return PartReader(wanted, source).read(); }

std::vector<Snapshot> read_file_parts(Source& source) {
  std::vector<Snapshot> parts;
  const bool takes_gamma = source.scene.gas.gamma == Gas().gamma && source.scene.gas.model != GasModel::off;
  std::optional<double> gamma;
  for (FilePart& wanted : source.scene.files) {
    const std::string key = fmt::format("file.{}.path", parts.size() + 1);
    if (wanted.path.empty()) throw InputError("{} is empty; name a particle file", key);
    try {
      PartReader reader(wanted, source);
      parts.push_back(reader.read());
      if (!gamma) gamma = reader.gamma();
      if (takes_gamma && reader.gamma() && reader.gamma() != gamma)
        throw InputError("its gas has another adiabatic index than an earlier file's; set gas.gamma for all");
    } catch (const InputError& error) {
      throw InputError("{}: {}", key, error.what());
    }
  }
  return parts;
}

Snapshot assemble(const Scene& scene, std::span<const Snapshot> parts, Progress& progress) {
  if (scene.cosmology.has_spectrum())
    return models::generate_universe(
        scene, [&] { return linear_spectrum_of(scene); }, progress);
  if (parts.empty()) return generate(scene, progress);
  validate(scene);
  const bool generates = !scene.galaxies.empty() || !scene.bodies.empty() || scene.cloud.mass > 0;
  Snapshot combined = generates ? generate(scene, progress) : Snapshot();
  for (const Snapshot& part : parts) {
    const std::size_t taken = combined.particles.size() > 0 ? combined.particles.galaxy_count() : 0;
    append(combined, part, std::max(taken, scene.galaxies.size()));
  }
  if (scene.dimensions == 2) combined.flatten();
  require_usable_start(scene, combined);
  return combined;
}

}  // namespace sombrero
