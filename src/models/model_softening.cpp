// A component's softening is the median distance between nearest neighbours in the region that holds its
// inner quarter. For N particles at random in a volume V that distance d has (4 pi / 3) d^3 N / V = ln 2, and
// in an area A it has pi d^2 N / A = ln 2. For a Plummer sphere this is near the length that minimises the
// force error (Dehnen 2001).

#include "models/model_softening.h"

#include "models/population.h"
#include "models/star_cluster.h"
#include "numerics/rounding.h"
#include "scene/particle_softening.h"

namespace sombrero::models {
namespace {

constexpr double kInnerFraction = 0.25;

double spacing_in_volume(double volume, double count) {
  return std::cbrt(std::numbers::ln2 * volume / (4 * kPi / 3 * count));
}

double spacing_in_area(double area, double count) {
  return std::sqrt(std::numbers::ln2 * area / (kPi * count));
}

double spacing_of(const Population& population, int dimensions, double count) {
  const double radius = population.profile.radius_enclosing(kInnerFraction);
  const double area = kPi * square(radius);
  const double in_plane = spacing_in_area(area, kInnerFraction * count);
  if (dimensions == 2) return in_plane;
  // A sech^2 layer has the mean density of a uniform one that is three scale heights thick.
  const double depth =
      population.is_disc() ? 3 * population.height : 4.0 / 3 * radius * population.axis_ratio;
  return std::max(in_plane, spacing_in_volume(area * depth, kInnerFraction * count));
}

double cloud_spacing(const Scene& scene, double count) {
  const bool is_ball = scene.cloud.shape == CloudShape::ball;
  const double size = scene.periodic > 0 && !is_ball ? scene.periodic : scene.cloud.size;
  return scene.dimensions == 2 ? spacing_in_area((is_ball ? kPi / 4 : 1) * square(size), count)
                               : spacing_in_volume((is_ball ? kPi / 6 : 1) * std::pow(size, 3), count);
}

/// Each allotment's spacing. NaN if it has no density profile, or its particles are individual bodies.
std::vector<double> spacings_of(const Scene& scene, const std::vector<Allotment>& parts) {
  std::vector<double> spacings(parts.size(), NAN);
  std::vector<Population> populations;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const Allotment& part = parts[k];
    const auto count = static_cast<double>(part.range.size());
    if (part.kind == Allotment::Kind::cloud) spacings[k] = cloud_spacing(scene, count);
    if (part.kind != Allotment::Kind::galaxy) continue;
    const Galaxy& galaxy = scene.galaxies[part.galaxy];
    if (k == 0 || parts[k - 1].galaxy != part.galaxy) populations = populations_of(galaxy, scene);
    const auto population = std::ranges::find(populations, part.component, &Population::component);
    if (population != populations.end() && part.component != Component::cluster)
      spacings[k] = spacing_of(*population, scene.axes(), count);
  }
  return spacings;
}

/// Whether the part is a star cluster's stars, or the black hole among them.
bool is_in_star_cluster(const Scene& scene, const Allotment& part) {
  return part.kind == Allotment::Kind::galaxy && is_star_cluster(scene.galaxies[part.galaxy]) &&
         (part.component == Component::star || part.component == Component::black_hole);
}

}  // namespace

std::vector<double> model_softenings(const Scene& scene, const std::vector<Allotment>& parts) {
  std::vector<double> lengths = spacings_of(scene, parts);
  if (scene.collisional == true || (scene.integrator == Integrator::hermite && !scene.softening))
    return std::vector<double>(parts.size(), 0);
  const auto is_resolved = [&](std::size_t k) {
    return lengths[k] > 0 && parts[k].range.size() >= kMinParticlesForSpacing;
  };
  std::map<std::size_t, double> smallest;  // by galaxy
  double smallest_of_all = NAN;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    if (!is_resolved(k)) continue;
    double& in_galaxy = smallest.try_emplace(parts[k].galaxy, lengths[k]).first->second;
    in_galaxy = std::min(in_galaxy, lengths[k]);
    smallest_of_all = std::fmin(smallest_of_all, in_galaxy);
  }

  std::map<double, std::size_t> counts;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const Allotment& part = parts[k];
    double& length = lengths[k];
    if (part.kind == Allotment::Kind::bodies || is_in_star_cluster(scene, part)) continue;
    if (!is_resolved(k))
      length = smallest.contains(part.galaxy) ? smallest[part.galaxy] : std::fmin(length, smallest_of_all);
    // Tracers around a black hole, or in a rigid halo, set the only scale that their galaxy has.
    if (std::isnan(length) && scene.galaxies[part.galaxy].tracers.share > 0)
      length = 0.1 * scene.galaxies[part.galaxy].tracers.inner_radius;
    if (!(length > 0)) continue;
    if (scene.periodic > 0) length = std::min(length, 0.95 * kMaxSofteningOverBox * scene.periodic);
    length = two_digits(length);
    if (std::isnormal(length)) counts[length] += part.range.size();
  }
  constexpr std::size_t kMaxClasses = 3;
  const std::map<double, double> merged = merge_softenings(counts, kMergedSofteningRatio, kMaxClasses);
  for (double& length : lengths) length = std::isnormal(length) ? merged.at(length) : NAN;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    if (is_in_star_cluster(scene, parts[k])) lengths[k] = 0;
  }
  return lengths;
}

Scene with_softenings_of(std::size_t galaxy, Scene scene, const std::vector<Allotment>& parts,
                         std::span<const double> lengths) {
  scene.softening.reset();
  for (std::size_t k = 0; k < parts.size(); ++k) {
    if (parts[k].galaxy != galaxy || std::isnan(lengths[k])) continue;
    std::optional<double>& softening = scene.softenings[static_cast<std::size_t>(parts[k].component)];
    softening = softening.value_or(lengths[k]);
    scene.softening = std::min(scene.softening.value_or(HUGE_VAL), lengths[k]);
  }
  return scene;
}

}  // namespace sombrero::models
