// Adding parts to the Editor's scene, and removing them.

#include "app/editor.h"
#include "models/population.h"
#include "models/sky_place.h"
#include "scene/host.h"
#include "scene/host_mass.h"
#include "studio/tools/movable_parts.h"

namespace sombrero::app {
namespace {

double mass_of(const Galaxy& galaxy) { return galaxy.disc.mass + galaxy.bulge.mass + galaxy.black_hole_mass; }

/// The visible mass of the scene's first part, to scale new ones by.
double typical_mass(const Scene& scene) {
  const double mass = scene.galaxies.empty() ? scene.cloud.mass : mass_of(scene.galaxies[0]);
  return mass > 0 ? mass : (scene.units == UnitSystem::galactic ? 5e10 : 1);
}

/// The enclosed mass of the scene's cloud and galaxies, taken as concentric.
double mass_inside(const Scene& scene, double distance) {
  double mass = scene.cloud.mass;
  for (const Galaxy& galaxy : scene.galaxies) mass += models::mass_within(galaxy, scene, distance);
  return mass;
}

/// The angular speed of a circular orbit about this mass.
double angular_speed(const Scene& scene, double mass, double distance) {
  return std::sqrt(scene.gravity() * mass * scene.law().force_factor(square(distance)));
}

/// What keeps a new part from falling straight into a host: the velocity of the galaxy that the camera
/// follows, or else that of a circular orbit about the first host.
Vec3 velocity_in_host(const Scene& scene, const Vec3& position) {
  if (scene.potentials.empty()) return Vec3(0);
  if (scene.view.follow > 0 && scene.view.follow <= std::ssize(scene.galaxies))
    return models::place_of(scene.galaxies[scene.view.follow - 1], scene).velocity;
  const AnalyticPotential& host = scene.potentials[0];
  if (host.kind == PotentialKind::multipole && host.coefficients.empty()) return Vec3(0);
  const HostMotion motion = stated_motion(scene, host);
  const Vec3 offset = position - motion.position, sideways = glm::cross(Vec3(0, 0, 1), offset);
  const double distance = glm::length(offset);
  const Vec3 circular =
      std::sqrt(enclosed_mass(fields_of(host, scene), distance) / distance) * glm::normalize(sideways);
  return motion.velocity + (std::isfinite(glm::length(circular)) ? circular : Vec3(0));
}

/// Starts the new galaxy at half the circular speed about `centre`, so that it spirals in. The others recoil,
/// so that the merger stays in the picture.
void launch(Galaxy& added, Scene& scene, const Vec3& centre) {
  const Vec3 offset = added.position - centre;
  const double distance = glm::length(offset);
  const double inside = mass_inside(scene, distance) + models::mass_within(added, scene, distance);
  double others = scene.cloud.mass;
  for (const Galaxy& other : scene.galaxies) others += models::total_mass(other, scene);
  const Vec3 relative = 0.5 * angular_speed(scene, inside, distance) * Vec3(-offset.y, offset.x, 0);
  const double added_mass = models::total_mass(added, scene);
  const Vec3 recoil = added_mass > 0 ? -relative * (added_mass / (added_mass + others)) : Vec3(0);
  for (Galaxy& other : scene.galaxies) {
    if (other.sky.distance == 0) other.velocity += recoil;  // an observed motion stays as it is
  }
  added.velocity = relative + recoil + velocity_in_host(scene, added.position);
}

/// Rounded to a hundredth of the scale or less, which removes the noise of a centre of mass.
Vec3 rounded(const Vec3& vector, double scale) {
  const double step = std::pow(10, std::floor(std::log10(scale)) - 2);
  return std::isnormal(step) ? glm::round(vector / step) * step + 0.0 : vector;  // adding 0 turns -0 into 0
}

/// A late-type spiral of about this visible mass and scale length. Dust carries the young stars of its arms.
Galaxy spiral_of(double mass, double length) {
  return {.inclination = 50,
          .disc = {.mass = 0.9 * mass,
                   .scale_length = length,
                   .height = 0.1 * length,
                   .toomre_q = 2,
                   .share = 0.5},
          .bulge = {.mass = 0.1 * mass,
                    .profile = BulgeProfile::plummer,
                    .radius = 0.25 * length,
                    .cutoff = 1.5 * length,
                    .share = 0.05},
          .halo = {.mode = HaloMode::rigid,
                   .profile = HaloProfile::logarithmic,
                   .mass = 10 * mass,
                   .radius = 1.5 * length,
                   .cutoff = 7 * length},
          .dust = {.mass = 0.001 * mass,
                   .radius = 1.8 * length,
                   .width = 1.2 * length,
                   .height = 0.05 * length,
                   .share = 0.3},
          .arms = {.strength = 1.3, .pitch = 17}};
}

/// The point on a circle in the picture that is farthest from every part.
Vec3 free_position(const Scene& scene, const render::Stage& stage) {
  constexpr int kCandidates = 24;
  const std::vector<studio::MovablePart> parts = studio::movable_parts(scene);
  const render::Camera camera(scene.view, stage, scene.axes());
  Vec3 best(0);
  double widest = -1;
  for (int k = 0; k < kCandidates; ++k) {
    const double angle = 2 * kPi * k / kCandidates + kPi / 4;
    const Vec3 position =
        camera.target() +
        0.7 * camera.radius() * (std::cos(angle) * camera.right() + std::sin(angle) * camera.up());
    double gap = HUGE_VAL;
    for (const studio::MovablePart& part : parts) gap = std::min(gap, glm::distance(position, part.position));
    if (gap > widest) std::tie(widest, best) = std::pair(gap, position);
  }
  return rounded(best, stage.radius);
}

template <class Part>
void erase_at(std::size_t index, std::vector<Part>& edited, std::vector<Part>& original) {
  for (std::vector<Part>* list : {&edited, &original}) {
    if (index < list->size()) list->erase(list->begin() + static_cast<std::ptrdiff_t>(index));
  }
}

}  // namespace

void Editor::add_galaxy(std::optional<std::size_t> like, const render::Stage& stage) {
  std::vector<Galaxy>& galaxies = scene().galaxies;
  const double mass = typical_mass(scene());
  const double size =
      galaxies.empty() ? stage.radius / 6 : std::min(galaxies[0].disc.scale_length, stage.radius / 4);
  Galaxy added = like ? galaxies[*like] : spiral_of(0.15 * mass, size);
  if (!like) {
    if (scene().dimensions == 2 || std::abs(view().elevation) > 45) added.inclination = 20;
    added.node = view().azimuth;
    if (scene().integrator == Integrator::hermite || scene().cosmology.expands())
      added.halo.mode = HaloMode::live;
    view().youth = std::max(view().youth, View().youth);  // or its arms would be as yellow as an old disc
  }
  added.sky = {};
  added.name = like && !added.name.empty() ? added.name + " again" : "";
  double rightmost = stage.centre.x;
  for (const Galaxy& other : galaxies) rightmost = std::max(rightmost, other.position.x);
  added.position = Vec3(rightmost, stage.centre.y, stage.centre.z) +
                   (scene().orbit.pericentre > 0 ? Vec3(0, 2 * stage.radius, 0) : Vec3(10 * size, 0, 0));
  added.position = rounded(added.position, size);
  launch(added, scene(), rounded(stage.centre, size));
  context_.stage.reset();
  galaxies.push_back(added);
  original_.galaxies.resize(galaxies.size(), added);
  // The old framing would leave it out of the picture.
  scene().view.radius =
      std::max(scene().view.radius.value_or(0), 0.8 * glm::distance(added.position, stage.centre) + 3 * size);
  scene().view.offset = Vec3(0);
  restart();
}

void Editor::remove_galaxy(std::size_t index) {
  erase_at(index, scene().galaxies, original_.galaxies);
  if (scene().galaxies.size() < 2) scene().orbit = original_.orbit = {};
  context_.stage.reset();
  restart();
}

void Editor::add_body(const render::Stage& stage) {
  const double mass = scene().bodies.empty() ? 0.01 * typical_mass(scene()) : scene().bodies.back().mass;
  const Vec3 position = free_position(scene(), stage);
  // The body starts on a circular orbit about the others, so that it does not fall straight into them.
  const double distance = glm::distance(position, stage.centre);
  double inside = mass_inside(scene(), distance);
  for (const Body& body : scene().bodies) inside += body.mass;
  const double speed = distance * angular_speed(scene(), inside, distance);
  const Vec3 sideways = glm::cross(Vec3(0, 0, 1), position - stage.centre);
  const bool orbits = glm::length(sideways) > 0 && std::isnormal(speed);
  const Vec3 velocity =
      velocity_in_host(scene(), position) + (orbits ? speed * glm::normalize(sideways) : Vec3(0));
  scene().bodies.push_back({mass, position, orbits ? rounded(velocity, speed) : velocity});
  context_.stage = stage;
  original_.bodies.resize(scene().bodies.size(), scene().bodies.back());
  restart();
}

void Editor::remove_body(std::size_t index) {
  erase_at(index, scene().bodies, original_.bodies);
  restart();
}

void Editor::add_file(const std::string& path) {
  scene().files.push_back({path});
  context_.stage.reset();
  original_.files.resize(scene().files.size(), scene().files.back());
  restart();
}

void Editor::remove_file(std::size_t index) {
  erase_at(index, scene().files, original_.files);
  restart();
}

void Editor::add_potential(const render::Stage& stage) {
  scene().potentials.push_back(
      {.kind = PotentialKind::plummer, .position = rounded(stage.centre, stage.radius)});
  original_.potentials.resize(scene().potentials.size());
  fit_potential(scene().potentials.size() - 1, stage);
  commit();
}

void Editor::remove_potential(std::size_t index) {
  erase_at(index, scene().potentials, original_.potentials);
  commit();
}

void Editor::make_multipole(std::size_t index, const std::string& path) {
  if (index >= scene().potentials.size()) return;
  scene().potentials[index] = {.kind = PotentialKind::multipole, .path = path};
  commit();
}

void Editor::fit_potential(std::size_t index, const render::Stage& stage) {
  AnalyticPotential& potential = scene().potentials[index];
  const auto takes = [&](std::string_view name) {
    return std::ranges::count(parameters_of(potential.kind), name) > 0;
  };
  const double mass = potential.mass > 0 ? potential.mass : 0.2 * typical_mass(scene());
  const double size = stage.radius / 4;
  const double speed = std::sqrt(scene().gravity() * mass / size);
  potential = {.kind = potential.kind,
               .position = potential.position,
               .velocity = potential.velocity,
               .epoch = potential.epoch,
               .recoil = potential.recoil,
               .inertia = potential.inertia,
               .growth_time = potential.growth_time,
               .growth_start = potential.growth_start,
               .growth_from = potential.growth_from};
  if (takes("mass")) potential.mass = mass;
  if (takes("speed")) potential.speed = speed;
  if (takes("radius")) potential.radius = takes("length") ? size / 4 : size;
  if (takes("height")) potential.height = size / 10;
  if (takes("length")) potential.length = size;
  if (potential.kind == PotentialKind::bar) potential.pattern_speed = speed / size;
  if (index < original_.potentials.size()) original_.potentials[index] = potential;
}

}  // namespace sombrero::app
