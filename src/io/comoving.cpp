#include "io/comoving.h"

#include "io/binary_extras.h"
#include "io/file_conventions.h"
#include "io/particle_export.h"
#include "io/tipsy/tipsy_conventions.h"
#include "particles/columns.h"
#include "scene/expansion.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

constexpr std::string_view kStaysStill = "It is evolved without expansion";
constexpr double kGadgetHubbleRate = 0.1;  // in km/s over kpc/h

void scale_lengths(Scene& scene, double factor) {
  scene.periodic *= factor;
  if (scene.softening) *scene.softening *= factor;
  for (std::optional<double>& own : scene.softenings) {
    if (own) *own *= factor;
  }
}

Cosmology completed(Cosmology cosmology, const Scene& scene, const Snapshot& snapshot,
                    std::string_view name) {
  const double matter = carried_value(snapshot, "Omega0").value_or(0);
  if (!cosmology.expands() && !(matter > 0))
    throw InputError("{}: its header gives no Omega0; set cosmology.omega_matter", name);
  if (!cosmology.expands()) cosmology.omega_matter = matter;
  if (!cosmology.omega_lambda && std::abs(cosmology.omega_matter - matter) < 1e-3)
    cosmology.omega_lambda = carried_value(snapshot, "OmegaLambda").value_or(0);
  if (!cosmology.redshift)
    cosmology.redshift = redshift_at(1 / (1 + carried_value(snapshot, "Redshift").value_or(0)));
  if (!cosmology.hubble) cosmology.hubble = carried_value(snapshot, "HubbleParam");
  // Where lengths are over h, any h gives the same run.
  if (!cosmology.hubble && snapshot.extras->scalings.position.h != 0) cosmology.hubble = 1;
  if (!cosmology.hubble_rate && scene.units == UnitSystem::n_body)
    cosmology.hubble_rate = carried_value(snapshot, kHubbleInCodeUnits);
  cosmology.omega_baryon = carried_value(snapshot, "OmegaBaryon").value_or(cosmology.omega_baryon);
  try {
    validate({.cosmology = cosmology});
  } catch (const InputError& error) {
    throw InputError("{}: by its header, {}", name, error.what());
  }
  return cosmology;
}

}  // namespace

std::string note_on_expansion(double redshift) {
  return fmt::format(
      "this is a cosmological snapshot, at redshift {:.4g}. {}, from its positions and velocities as they "
      "are stored; --set cosmology.from_file=true lets it expand",
      redshift, kStaysStill);
}

double hubble_rate_in(const CgsUnits& units, double hubble) {
  return kGadgetHubbleRate * hubble * (units.length / kGadgetUnits.length) /
         (units.velocity / kGadgetUnits.velocity);
}

void take_up_cosmology(std::string_view name, Scene& scene, Snapshot& snapshot, Notes& notes,
                       Notes& warnings) {
  const Cosmology& cosmology = scene.cosmology = completed(scene.cosmology, scene, snapshot, name);
  const double a = 1 / (1 + cosmology.redshift.value_or(0));
  const auto physical = [&](const CosmicScaling& scaling) {
    return std::pow(a, scaling.a) * std::pow(cosmology.hubble.value_or(1), scaling.h);
  };
  const CosmicScalings& scalings = snapshot.extras->scalings;
  const StoredFactors factors{physical({scalings.position.a - 1, scalings.position.h}),
                              std::sqrt(physical(scalings.energy)), physical(scalings.velocity),
                              physical(scalings.mass)};
  factors.apply(snapshot.particles);
  if (scene.periodic == snapshot.extras->box) scene.periodic *= factors.length;
  if (carried_value(snapshot, "w_0") || carried_value(snapshot, "w_a"))
    warnings.push_back(fmt::format("{}: its dark energy changes with time, and is taken as constant", name));
  std::erase_if(notes, [](const std::string& note) { return note.find(kStaysStill) != std::string::npos; });
  notes.push_back(fmt::format(
      "{}: it expands from redshift {:.4g}, with omega_matter = {:g} and omega_lambda = {:g}. Its box is "
      "{:g} with no factor of h, and its velocities are made peculiar",
      name, cosmology.redshift.value_or(0), cosmology.omega_matter, cosmology.lambda(), scene.periodic));
  snapshot.scale_factor = a;
  snapshot.solver = nullptr;
  forget_stored_cosmology(snapshot);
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
  for (double& each : particles.mass) each *= mass;
  scale_optional_column(particles, "u", square(speed));
  scale_optional_column(particles, "density", mass / std::pow(length, 3));
  scale_optional_column(particles, "smoothing_length", length);
}

StoredUniverse::StoredUniverse(FileFormat format, const Scene& expanding, const Snapshot& now)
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
    // The box, G and the critical density are 1, and velocities are the rates of the comoving positions.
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
  if (format != FileFormat::hdf5)
    scale_optional_column(snapshot.particles, "birth_time",
                          natural_time(expanding, 1) * factors.length / factors.speed);
  if (format == FileFormat::tipsy) {
    scene.periodic = 1;
    for (Vec3& x : snapshot.particles.position) x -= glm::floor(x + 0.5);
  }
  snapshot.extras = std::move(extras);
}

void forget_stored_cosmology(Snapshot& snapshot) {
  if (!snapshot.extras) return;
  auto extras = std::make_shared<FileExtras>(*snapshot.extras);
  std::erase_if(extras->header, [](const auto& entry) { return !entry.first.starts_with("Flag_"); });
  if (const auto header = extras->attributes.find("Header"); header != extras->attributes.end()) {
    std::erase_if(header->second, [](const CarriedAttribute& attribute) {
      return attribute.name == "Scale-factor" || attribute.name == "ExpansionFactor";
    });
  }
  // These only describe a column, in the file's units.
  std::erase_if(extras->datasets, [](const CarriedDataset& dataset) { return dataset.pieces.empty(); });
  extras->scalings = {};
  extras->is_comoving = false;
  snapshot.extras = std::move(extras);
}

}  // namespace sombrero::io
