#include "models/galaxy_model.h"

#include <algorithm>

#include "models/star_cluster.h"
#include "particles/columns.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::models {
namespace {

/// A copy of the galaxy without the settings that do not affect its equilibrium.
Galaxy structure_of(Galaxy galaxy, const Scene& scene) {
  if (!hosts_of(galaxy, scene).empty()) return galaxy;
  galaxy.name.clear();
  galaxy.position = Vec3(0);
  galaxy.velocity = Vec3(1);  // so that it never equals a galaxy at rest in a host
  galaxy.inclination = galaxy.node = galaxy.observed_speed = 0;
  galaxy.disc.retrograde = false;
  galaxy.disc.share = galaxy.bulge.share = galaxy.halo.share = galaxy.dust.share = galaxy.gas.share = 1;
  galaxy.tracers.share = galaxy.tracers.share > 0 ? 1 : 0;
  return galaxy;
}

/// Names the keys of the smallest and the largest length that the user set for the galaxy.
std::string extreme_lengths_of(Scene scene, std::size_t index) {
  Scene plain = scene;
  plain.galaxies[index] = Galaxy();
  const std::vector<Setting> given = settings_of(scene);
  const std::vector<Setting> defaults = settings_of(plain);
  std::map<double, std::string> sizes;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const std::string text = text_of(given[i]);
    if (given[i].quantity != Quantity::length || text == text_of(defaults[i])) continue;
    if (const double size = parse_number(text).value_or(0); size > 0)
      sizes[size] = fmt::format("{} = {:g}", given[i].key, size);
  }
  if (sizes.empty()) return "its radii and cutoffs";
  return fmt::format("{} and {}", sizes.size() > 1 ? sizes.begin()->second : "its other sizes",
                     sizes.rbegin()->second);
}

/// The grid must resolve each component's scale, or its softening if that is larger, since softening hides
/// any finer structure.
void require_resolved_parts(const Scene& scene, std::size_t index) {
  const Galaxy& galaxy = scene.galaxies[index];
  const std::vector<Population> populations = populations_of(galaxy, scene);
  const MeridianGrid grid = make_grid(galaxy, populations, scene.axes());
  const auto check = [&](Component component, double scale) {
    if (!(std::max(scale, scene.softening_of(component)) < 4 * grid.node(1))) return;
    throw InputError(
        "galaxy.{}: its {} has a scale of {:.3g}, and the galaxy reaches to {:.3g}. That is too wide a range "
        "to find their equilibrium; bring {} closer together",
        index + 1, name_of(component), scale, grid.node(MeridianGrid::kNodes - 1),
        extreme_lengths_of(scene, index));
  };
  for (const Population& part : populations) check(part.component, part.profile.scale());
  if (galaxy.tracers.share > 0) check(Component::tracer, galaxy.tracers.outer_radius);
}

}  // namespace

std::vector<std::vector<std::size_t>> equivalent_galaxies(const Scene& scene) {
  std::vector<Galaxy> structures;
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t index = 0; index < scene.galaxies.size(); ++index) {
    const Galaxy structure = structure_of(scene.galaxies[index], scene);
    const std::size_t group = std::ranges::find(structures, structure) - structures.begin();
    if (group == groups.size()) {
      structures.push_back(structure);
      groups.emplace_back();
    }
    groups[group].push_back(index);
  }
  return groups;
}

GalaxyModel::GalaxyModel(const Scene& scene, std::size_t index)
    : scene_(scene), galaxy_(scene.galaxies[index]), seed_(scene.seed) {
  require_resolved_parts(scene, index);
  const GalaxyField& first = field_for(Component::disc, scene);
  for (const Population& population : first.populations) {
    const Component component = population.component;
    const GalaxyField& field = field_for(component, scene);
    if (component == Component::gas) {
      gas_.emplace(field, *std::ranges::find(field.populations, component, &Population::component),
                   galaxy_.gas, scene);
      parts_[component] = {nullptr, population.mass, &field};
      continue;
    }
    const bool massless = component == Component::cluster && galaxy_.clusters.mass == 0;
    try {
      parts_[component] = {sampler_of(population, field, scene), massless ? 0 : population.mass, &field};
    } catch (const InputError& error) {
      throw InputError("galaxy.{}.{}.{}", index + 1, name_of(component), error.what());
    }
  }
  if (galaxy_.tracers.share == 0) return;
  const GalaxyField& field = field_for(Component::tracer, scene);
  parts_[Component::tracer] = {tracer_sampler(field, galaxy_.tracers), 0, &field};
}

const GalaxyField& GalaxyModel::field_for(Component component, const Scene& scene) {
  return fields_.try_emplace(scene.softening_of(component), galaxy_, scene, component).first->second;
}

Sampler GalaxyModel::sampler_of(const Population& population, const GalaxyField& field,
                                const Scene& scene) const {
  const Bulge& bulge = galaxy_.bulge;
  const Halo& halo = galaxy_.halo;
  if (population.component == Component::disc)
    return disc_sampler(field, population, galaxy_.disc.toomre_q, scene);
  if (population.is_disc()) return disc_sampler(field, population, std::nullopt, scene);
  if (population.component == Component::bulge)
    return spheroid_sampler(field, population, bulge.rotation, {bulge.anisotropy, bulge.anisotropy_radius});
  if (population.component != Component::halo) return spheroid_sampler(field, population, 0);

  const Anisotropy anisotropy{halo.anisotropy, halo.anisotropy_radius};
  Sampler non_rotating = spheroid_sampler(field, population, 0, anisotropy);
  if (halo.spin == 0) return non_rotating;
  if (scene.power != 2) throw InputError("spin is defined for power = 2 only");
  const double radius = halo.virial_mass > 0 ? virial_radius(halo, scene) : population.profile.edge() / 2;
  return spheroid_sampler(field, population,
                          rotation_for_spin(non_rotating, population, radius, halo.spin, scene.gravity()),
                          anisotropy);
}

// A quiet start: radii are stratified, and particles with mass come in mirror pairs, so that the centre of
// mass and the momentum are right without shifting the cusp.
void GalaxyModel::draw(const Allotment& part, Particles& particles, Workload& workload) const {
  const IndexRange range = part.range;
  if (part.component == Component::black_hole) {
    particles.mass[range.begin] = galaxy_.black_hole_mass;
    return;
  }
  if (part.component == Component::star) {
    const Part& bulge = parts_.at(Component::bulge);
    return draw_star_cluster(scene_, part, bulge.sampler, *bulge.field, particles, workload);
  }
  const Part& source = parts_.at(part.component);
  std::optional<DensityWave> wave;
  if (DensityWave::is_wanted(galaxy_, part.component))
    wave.emplace(*source.field, galaxy_, part.component, seed_);
  const std::size_t copies = source.mass > 0 ? 2 : 1;
  const std::size_t draws = divide_up(range.size(), copies);
  const GasDiscModel* const gas = part.component == Component::gas && gas_ ? &*gas_ : nullptr;
  const std::span<double> energies =
      gas != nullptr ? make_optional_column(particles, "u") : std::span<double>();
  workload.draw(draws, copies, [&](std::size_t draw) {
    const std::size_t first = range.begin + copies * draw;
    Random random(seed_, first);
    // Outermost first, so that an unpaired last particle is near the centre.
    const double fraction = 1 - (static_cast<double>(draw) + random.uniform()) / static_cast<double>(draws);
    const auto [orbit, energy] = gas != nullptr ? gas->at(draw, fraction, random)
                                                : GasDiscModel::Parcel{source.sampler(fraction, random), 0};
    for (std::size_t i = first; i < std::min(first + copies, range.end); ++i) {
      const double side = i == first ? 1 : -1;
      particles.mass[i] = source.mass / static_cast<double>(range.size());
      Orbit copy{side * orbit.position, side * orbit.velocity};
      if (wave) copy = wave->applied_to(copy);  // after mirroring, which would double an odd number of arms
      particles.position[i] = copy.position;
      particles.velocity[i] = copy.velocity;
      if (gas != nullptr) energies[i] = energy;
    }
  });
}

}  // namespace sombrero::models
