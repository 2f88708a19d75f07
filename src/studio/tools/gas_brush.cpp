#include "studio/tools/gas_brush.h"

#include "engine/simulation_access.h"
#include "particles/columns.h"
#include "scene/gas_scale.h"
#include "sombrero/core/random.h"

namespace sombrero::studio {
namespace {

constexpr double kDabFraction = 0.002;  // particles per dab, as a fraction of the scene's initial count
constexpr double kMinDab = 40;          // enough particles for SPH to give a pressure
// A new particle takes its depth and velocity from this many neighbours in the picture.
constexpr std::size_t kNeighbours = 12;

/// The mean mass of the existing gas particles. Without gas, it is scaled from the mass of all but dark
/// matter.
double particle_mass_for(const Particles& particles, double dab) {
  glm::dvec2 gas(0), others(0);  // a mass and a count
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.component[i] != Component::halo && particles.mass[i] > 0)
      (particles.component[i] == Component::gas ? gas : others) += glm::dvec2(particles.mass[i], 1);
  }
  if (gas.y > 0) return gas.x / gas.y;
  return (others.y > 0 ? others.x : std::max(std::ranges::max(particles.mass), 1e-30)) * kDabFraction / dab;
}

}  // namespace

Particles gas_along(const Stroke& stroke, Simulation& simulation, const render::Subject& subject,
                    const View& view, const render::Lens& lens) {
  const Scene& scene = simulation.scene();
  const double dab = std::max(kDabFraction * static_cast<double>(scene.particles), kMinDab);
  const double dabs = stroke.starts ? 1 : glm::distance(stroke.from, stroke.to) / (2 * stroke.radius);
  std::vector<std::pair<render::Point, std::uint32_t>> under;
  const std::span<const Record> positions = simulation.arrays().read(subject.positions);
  const std::span<const Record> velocities = simulation.arrays().read(simulation.state().velocities());
  for (std::uint32_t i = 0; i < simulation.size(); ++i) {
    const std::optional<render::Point> point = lens.to_pixel(subject.display_position(positions[i]));
    if (point && view.shows(subject.identities->component[i]) && stroke.distance_to(*point) < stroke.radius)
      under.emplace_back(*point, i);
  }

  Particles gas;
  const double mass = particle_mass_for(*subject.identities, dab);
  const Vec3 line_of_sight = lens.camera().towards_eye();
  Random random(scene.seed, simulation.size());
  for (auto left = static_cast<int>(dab * dabs + random.uniform()); left > 0; --left) {
    const Vec3 scatter = 0.4 * stroke.radius * Vec3{random.normal(), random.normal(), random.normal()};
    const render::Point point =
        glm::mix(stroke.from, stroke.to, static_cast<float>(random.uniform())) + render::Point(scatter);
    Vec3 position = lens.unproject(point), velocity(0);
    if (under.size() >= kNeighbours) {
      std::ranges::nth_element(under, under.begin() + kNeighbours - 1, {},
                               [&](const auto& one) { return glm::distance(one.first, point); });
      Vec3 middle(0);
      for (const auto& [at, i] : std::span(under).first(kNeighbours)) {
        middle += subject.display_position(positions[i]) / double{kNeighbours};
        velocity += subject.frame.speed * Vec3(velocities[i]) / double{kNeighbours};
      }
      position = middle + (position - lens.unproject(lens.to_pixel(middle).value_or(point)));
    }
    gas.add(mass, position + 0.3 * scatter.z * lens.pixel() * line_of_sight, velocity, Component::gas);
  }
  std::ranges::fill(make_optional_column(gas, "u"),
                    default_thermal_energy(scene).value_or(square(0.1 * subject.frame.speed)));
  return gas;
}

}  // namespace sombrero::studio
