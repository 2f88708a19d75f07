#include "io/comoving.h"

#include "io/binary_extras.h"
#include "io/file_conventions.h"
#include "io/particle_export.h"
#include "io/tipsy/tipsy_conventions.h"
#include "numerics/bounds.h"
#include "particles/columns.h"
#include "scene/expansion.h"
#include "scene/fields.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

constexpr double kGadgetHubbleRate = 0.1;  // in km/s over kpc/h

void scale_lengths(Scene& scene, double factor) {
  scene.periodic *= factor;
  if (scene.softening) *scene.softening *= factor;
  for (std::optional<double>& own : scene.softenings) {
    if (own) *own *= factor;
  }
}

Cosmology completed_from_header(Cosmology cosmology, const Scene& scene, const Snapshot& snapshot) {
  const double matter = carried_value(snapshot, "Omega0").value_or(0);
  if (!cosmology.expands() && !(matter > 0))
    throw InputError("its header gives no Omega0; set cosmology.omega_matter");
  if (!cosmology.expands()) cosmology.omega_matter = matter;
  if (!cosmology.omega_lambda && scene.periodic > 0 &&
      (carried_value(snapshot, "w_0") || carried_value(snapshot, "w_a"))) {
    throw InputError(
        "its dark energy has w_0 = {:g} and w_a = {:g}, and only a cosmological constant is supported; set "
        "cosmology.omega_lambda to use one in its place, or cosmology.from_file to false",
        carried_value(snapshot, "w_0").value_or(-1), carried_value(snapshot, "w_a").value_or(0));
  }
  if (!cosmology.omega_lambda && std::abs(cosmology.omega_matter - matter) < 1e-3)
    cosmology.omega_lambda = carried_value(snapshot, "OmegaLambda").value_or(0);
  if (!cosmology.redshift)
    cosmology.redshift = redshift_at(1 / (1 + carried_value(snapshot, "Redshift").value_or(0)));
  if (!cosmology.hubble) cosmology.hubble = carried_value(snapshot, "HubbleParam");
  // If lengths are in units of 1/h, every h gives the same run.
  if (!cosmology.hubble && snapshot.extras->scalings.position.h != 0) cosmology.hubble = 1;
  if (!cosmology.hubble_rate && scene.units == UnitSystem::n_body)
    cosmology.hubble_rate = carried_value(snapshot, kHubbleInCodeUnits);
  cosmology.omega_baryon = carried_value(snapshot, "OmegaBaryon").value_or(cosmology.omega_baryon);
  try {
    validate({.cosmology = cosmology});
  } catch (const InputError& error) {
    throw InputError("by its header, {}", error.what());
  }
  return cosmology;
}

/// The side of the periodic box after lengths are multiplied by `factor`. A side that the user gave may be in
/// either the stored or the converted units, and the particles' extent decides which.
double converted_box(double side, const Snapshot& snapshot, double factor) {
  if (side == 0 || side == snapshot.extras->box.x) return side * factor;
  constexpr double kOverhang = 1.05;  // initial conditions are often not wrapped
  const double extent = bounds_of(snapshot.particles.position).longest_side();
  const bool fits_stored = extent < kOverhang * side, fits_converted = factor * extent < kOverhang * side;
  if (!fits_stored && !fits_converted) {
    throw InputError(
        "its particles span {:g} as they are stored, and {:g} with no factor of h, so a periodic box of {:g} "
        "would fold them; give periodic a longer side",
        extent, factor * extent, side);
  }
  return fits_stored && (!fits_converted || factor < 1) ? side * factor : side;
}

/// The universe's age against its scale factor, tabulated since each exact value takes an integration.
class AgeTable {
 public:
  AgeTable(const Scene& scene, double last_scale_factor) {
    constexpr int kRows = 512;
    constexpr double kFirstScaleFactor = 1.5e-4;
    const Expansion expansion(scene);
    for (int row = 0; row <= kRows; ++row) {
      const double a = kFirstScaleFactor *
                       std::pow(last_scale_factor / kFirstScaleFactor, static_cast<double>(row) / kRows);
      logs_.emplace_back(std::log(a), std::log(expansion.at_scale(a).time));
    }
  }

  // Values beyond the table are clamped to its ends, and NaN is passed through.
  [[nodiscard]] double age_at(double scale_factor) const { return look_up(scale_factor, 0); }
  [[nodiscard]] double scale_factor_at(double age) const { return look_up(age, 1); }

 private:
  [[nodiscard]] double look_up(double value, int column) const {
    if (std::isnan(value)) return value;
    const double key =
        std::clamp(std::log(std::max(value, 1e-300)), logs_.front()[column], logs_.back()[column]);
    const auto above = std::ranges::upper_bound(logs_.begin() + 1, logs_.end() - 1, key, {},
                                                [&](const glm::dvec2& row) { return row[column]; });
    const glm::dvec2 low = above[-1], high = above[0];
    return std::exp(glm::mix(low, high, (key - low[column]) / (high[column] - low[column]))[1 - column]);
  }

  std::vector<glm::dvec2> logs_;
};

}  // namespace

std::string note_on_expansion(double redshift) {
  return fmt::format("this is a cosmological snapshot, at redshift {:.4g}", redshift);
}

void drop_factors_of_h(Snapshot& snapshot) {
  CosmicScalings& scalings = own_extras(snapshot).scalings;
  scalings.position.h = scalings.mass.h = 0;
}

double hubble_rate_in(const CgsUnits& units, double hubble) {
  return kGadgetHubbleRate * hubble * (units.length / kGadgetUnits.length) /
         (units.velocity / kGadgetUnits.velocity);
}

void apply_header_cosmology(Scene& scene, Snapshot& snapshot) {
  const Cosmology cosmology = completed_from_header(scene.cosmology, scene, snapshot);
  const double a = 1 / (1 + cosmology.redshift.value_or(0));
  const auto physical = [&](const CosmicScaling& scaling) {
    return std::pow(a, scaling.a) * std::pow(cosmology.hubble.value_or(1), scaling.h);
  };
  const CosmicScalings& scalings = snapshot.extras->scalings;
  const StoredFactors factors{physical({scalings.position.a - 1, scalings.position.h}),
                              std::sqrt(physical(scalings.energy)), physical(scalings.velocity),
                              physical(scalings.mass)};
  scene.periodic = converted_box(scene.periodic, snapshot, factors.length);
  scene.cosmology = cosmology;
  factors.apply(snapshot.particles);
  snapshot.scale_factor = a;
  snapshot.solver = nullptr;
  forget_stored_cosmology(snapshot);
}

void convert_birth_times(const Scene& scene, Snapshot& snapshot, bool are_scale_factors) {
  Particles& particles = snapshot.particles;
  if (particles.optional_column("birth_time").empty()) {
    for (const char* name : {"StellarFormationTime", "GFM_StellarFormationTime", "BirthScaleFactors"}) {
      const CarriedValues births(name, scene, snapshot, 1);
      // Wind particles, and the stars of initial conditions, have negative formation times.
      for (std::size_t i = 0; i < particles.size() && !births.empty(); ++i) {
        if (births[i] > 0) make_optional_column(particles, "birth_time")[i] = births[i];
      }
    }
    are_scale_factors = true;
  }
  if (!are_scale_factors || particles.optional_column("birth_time").empty()) return;
  const AgeTable ages(scene, snapshot.scale_factor);
  for (double& birth : make_optional_column(particles, "birth_time")) birth = ages.age_at(birth);
}

StoredFactors StoredFactors::of_gadget(const Scene& scene, const Snapshot& snapshot) {
  const bool has_own_units = scene.units == UnitSystem::n_body && snapshot.stated_units;
  const double speed = has_own_units ? snapshot.stated_units->velocity / kGadgetUnits.velocity : 1;
  const double length = speed * hubble_rate_of(scene) / kGadgetHubbleRate;
  return {length, speed, speed / std::sqrt(snapshot.scale_factor),
          scene.gravity() * length * square(speed) / kGadgetGravity};
}

void StoredFactors::apply(Particles& particles) const {
  for (Vec3& x : particles.position) x *= length;
  for (Vec3& v : particles.velocity) v *= velocity;
  convert_fields(particles, {length, mass, speed});
}

StoredCosmologicalRun::StoredCosmologicalRun(FileFormat format, const Scene& expanding, const Snapshot& now)
    : scene(expanding),
      snapshot{now.particles, {}, now.scale_factor},
      factors(StoredFactors::of_gadget(expanding, now)) {
  const Cosmology& cosmology = expanding.cosmology;
  const double a = now.scale_factor,
               hubble = cosmology.hubble.value_or(expanding.units == UnitSystem::n_body ? 1 : cosmology.h());
  auto extras = std::make_shared<FileExtras>(now.extras ? *now.extras : FileExtras());
  if (extras->time) extras->time = extras->time == now.time ? a : -a;
  for (const auto& [key, value] : {std::pair("Redshift", redshift_at(a)),
                                   {"Omega0", cosmology.omega_matter},
                                   {"OmegaLambda", cosmology.lambda()},
                                   {"HubbleParam", hubble}})
    extras->header[key] = {value};
  if (format != FileFormat::gadget)
    extras->header["OmegaBaryon"] = {std::min(cosmology.omega_baryon, cosmology.omega_matter)};
  extras->scalings = kGadgetScalings;
  extras->is_comoving = true;
  scene.cosmology = {};
  scene.units = UnitSystem::gadget;
  scene.gravitational_constant.reset();
  if (format == FileFormat::tipsy) {
    // The box, G and the critical density are 1, and velocities are time derivatives of the comoving
    // positions.
    const double rate = std::sqrt(8 * kPi / 3), box = expanding.periodic * factors.length;
    const double speed = box * kGadgetHubbleRate / rate, mass = box * square(speed) / kGadgetGravity;
    factors = {1 / expanding.periodic, factors.speed / speed, factors.speed / speed / a, factors.mass / mass};
    snapshot.stated_units = {kGadgetUnits.length * box / hubble, kGadgetUnits.mass * mass / hubble,
                             kGadgetUnits.velocity * speed};
    extras->header[std::string(kHubbleInCodeUnits)] = {rate};
    scene.units = UnitSystem::n_body;
  }
  factors.apply(snapshot.particles);
  scale_lengths(scene, factors.length);
  if (format == FileFormat::gadget && !now.particles.optional_column("birth_time").empty()) {
    const AgeTable ages(expanding, a);
    for (double& birth : make_optional_column(snapshot.particles, "birth_time"))
      birth = ages.scale_factor_at(birth);
  }
  if (format == FileFormat::tipsy) {
    scale_optional_column(snapshot.particles, "birth_time",
                          natural_time(expanding, 1) * factors.length / factors.speed);
    scene.periodic = 1;
    for (Vec3& x : snapshot.particles.position) x -= glm::floor(x + 0.5);
  }
  snapshot.extras = std::move(extras);
}

void forget_stored_cosmology(Snapshot& snapshot) {
  if (!snapshot.extras) return;
  FileExtras& extras = own_extras(snapshot);
  std::erase_if(extras.header, [](const auto& entry) { return !entry.first.starts_with("Flag_"); });
  if (const auto header = extras.attributes.find("Header"); header != extras.attributes.end()) {
    std::erase_if(header->second, [](const CarriedAttribute& attribute) {
      return attribute.name == "Scale-factor" || attribute.name == "ExpansionFactor";
    });
  }
  // A dataset without values only describes a column, in the file's units.
  std::erase_if(extras.datasets, [](const CarriedDataset& dataset) { return dataset.pieces.empty(); });
  extras.scalings = {};
  extras.is_comoving = false;
}

}  // namespace sombrero::io
