#include "studio/star_ages.h"

#include <map>

#include "engine/simulation_access.h"
#include "render/light/populations.glsl.h"
#include "render/subject.h"
#include "scene/gas_scale.h"
#include "sombrero/core/random.h"

namespace sombrero::studio {
namespace {

using render::kOldAge;

float as_age(double megayears) { return static_cast<float>(render::shown_age(megayears)); }

/// For each disc star, the fraction of that disc's stars that are at smaller radii.
std::vector<float> radial_ranks(Simulation& simulation) {
  const Particles& particles = *simulation.state().columns;
  std::map<std::pair<std::uint16_t, Component>, std::vector<std::uint32_t>> discs;
  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    const Component component = particles.component[i];
    if (component == Component::disc || component == Component::tracer)
      discs[{particles.galaxy[i], component}].push_back(i);
  }
  std::vector<float> ranks(particles.size());
  for (auto& [key, stars] : discs) {
    // Generated discs are ordered from the outside in, also in a resumed run. A file's may be in any order.
    if (key.first >= simulation.scene().galaxies.size()) {
      const std::span<const Record> records = simulation.arrays().read(simulation.state().positions());
      const double box = simulation.frame().periodic ? 1 : 0;
      std::vector<Vec3> positions;
      for (const std::uint32_t i : stars)
        positions.push_back(nearest_image(Vec3(records[i]) - Vec3(records[stars[0]]), box));
      const Vec3 centre = spread_of(positions).centre;
      for (std::size_t k = 0; k < stars.size(); ++k)
        ranks[stars[k]] = static_cast<float>(glm::distance(positions[k], centre));
      std::ranges::sort(stars, std::greater(), [&](std::uint32_t i) { return ranks[i]; });
    }
    for (std::size_t k = 0; k < stars.size(); ++k)
      ranks[stars[k]] = 1 - static_cast<float>(k + 1) / static_cast<float>(stars.size());
  }
  return ranks;
}

/// A default age in Myr. Discs grow from the inside out. If there is no dust to represent young stars, some
/// disc stars are made young. The numbers are chosen for appearance.
double default_age(Component component, double radial_rank, bool has_dust, Random& random) {
  const double rank_squared = square(radial_rank);
  switch (component) {
    case Component::disc:
      if (!has_dust && random.uniform() < 0.07 * radial_rank) return 150 * std::pow(4, random.uniform());
      return kOldAge * std::pow(0.14, rank_squared) * std::exp((0.1 + 0.3 * rank_squared) * random.normal());
    case Component::tracer:
      return kOldAge * std::pow(0.01, radial_rank);
    case Component::gas:
    case Component::dust:  // steady star formation gives about as much light in each decade of age
      return 4 * std::pow(60, random.uniform());
    case Component::star:
      return 2000;
    default:
      return kOldAge;
  }
}

}  // namespace

std::vector<float> star_ages(Simulation& simulation) {
  const Particles& particles = *simulation.state().columns;
  std::vector<float> ages = radial_ranks(simulation);
  const bool has_dust = std::ranges::any_of(particles.component, [&](Component kind) {
    return render::carries_dust(kind, simulation.scene().gas.flows());
  });
  const auto count = std::ssize(ages);
#pragma omp parallel for if (count > 100'000)
  for (std::int64_t i = 0; i < count; ++i) {
    Random random(1, particles.id[i]);
    ages[i] = as_age(default_age(particles.component[i], ages[i], has_dust, random));
  }
  age_born_stars(simulation, ages);
  return ages;
}

void age_born_stars(const Simulation& simulation, std::vector<float>& ages) {
  const UnitSystem units = simulation.scene().units;
  if (units == UnitSystem::n_body) return;
  const std::span<const double> births = simulation.state().columns->optional_column("birth_time");
  for (std::size_t i = 0; i < births.size(); ++i) {
    if (!std::isnan(births[i])) ages[i] = as_age(megayears_in_unit(units) * (simulation.time() - births[i]));
  }
}

std::vector<float> birth_rates(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  const std::shared_ptr<const Particles> particles = simulation.present_columns();
  const std::span<const double> densities = particles->optional_column("density");
  const std::span<const double> energies = particles->optional_column("u");
  std::vector<float> rates(particles->size());
  for (std::size_t i = 0; i < densities.size(); ++i) {
    if (particles->component[i] == Component::gas)
      rates[i] =
          static_cast<float>(birth_rate(scene, densities[i], energies[i]) / megayears_in_unit(scene.units));
  }
  return rates;
}

}  // namespace sombrero::studio
