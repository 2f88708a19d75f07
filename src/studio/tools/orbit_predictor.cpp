#include "studio/tools/orbit_predictor.h"

#include "models/rigid_sphere.h"

namespace sombrero::studio {
namespace {

constexpr int kRatioNodes = 48;
constexpr double kRatioRange = 9;  // in ln(r), inward from the pair's `max_distance`

}  // namespace

OrbitPredictor::OrbitPredictor(const Scene& scene, std::span<const MovablePart> parts)
    : scene_(scene), potentials_(scene_, {}) {
  if (!scene.files.empty()) return;
  std::vector<models::RigidSphere> spheres;
  for (const MovablePart& part : parts) {
    spheres.emplace_back(part.kind == MovablePart::Kind::galaxy
                             ? scene.galaxies[part.index]
                             : Galaxy{.black_hole_mass = scene.bodies[part.index].mass},
                         scene);
  }
  if (scene.cloud.mass > 0) {
    // A Plummer sphere with the half-mass radius of a uniform ball.
    const Bulge cloud{
        .mass = scene.cloud.mass, .profile = BulgeProfile::plummer, .radius = 0.3 * scene.cloud.size};
    spheres.emplace_back(Galaxy{.bulge = cloud}, scene);
  }
  for (models::RigidSphere& sphere : spheres) {
    masses_.push_back(sphere.mass);
    if (sphere.mass == 0) sphere.mass = sphere.point = 1;  // a test particle, for the ratios
  }
  for (std::size_t i = 0; i < spheres.size(); ++i) {
    for (std::size_t j = i + 1; j < spheres.size(); ++j) {
      Pair& pair = pairs_.emplace_back(Pair{i, j});
      if (spheres[i].parts.empty() && spheres[j].parts.empty()) continue;
      pair.max_distance = 30 * std::max(spheres[i].size, spheres[j].size);
      pair.ratios.resize(kRatioNodes + 1);
#pragma omp parallel for
      for (int k = 0; k <= kRatioNodes; ++k) {
        const double r = pair.max_distance * std::exp(-kRatioRange * k / kRatioNodes);
        const double point_mass_force =
            scene.gravity() * spheres[i].mass * spheres[j].mass * r * scene.law().force_factor(r * r);
        pair.ratios[k] =
            point_mass_force > 0 ? force_between(spheres[i], spheres[j], r, scene) / point_mass_force : 0;
      }
    }
  }
}

std::vector<Vec3> OrbitPredictor::accelerations(std::span<const MovablePart> parts, double time) const {
  std::vector<Vec3> result(masses_.size(), Vec3(0));
  for (const Pair& pair : pairs_) {
    const Vec3 second = pair.second < parts.size() ? parts[pair.second].position : Vec3(0);
    const Vec3 offset = nearest_image(second - parts[pair.first].position, scene_.periodic);
    const double r = glm::length(offset);
    if (!(r > 0)) continue;
    double strength = scene_.gravity() * scene_.law().force_factor(r * r);
    if (!pair.ratios.empty()) {
      const double node =
          std::clamp(std::log(pair.max_distance / r) * kRatioNodes / kRatioRange, 0.0, kRatioNodes - 1e-9);
      const auto below = static_cast<std::size_t>(node);
      strength *= std::lerp(pair.ratios[below], pair.ratios[below + 1], glm::fract(node));
    }
    result[pair.first] += strength * masses_[pair.second] * offset;
    result[pair.second] -= strength * masses_[pair.first] * offset;
  }
  result.resize(parts.size(), Vec3(0));
  for (std::size_t i = 0; i < parts.size(); ++i) result[i] += Vec3(potentials_.at(parts[i].position, time));
  return result;
}

double OrbitPredictor::default_duration(std::span<const MovablePart> parts) const {
  if (scene_.age > 0) return scene_.age;
  if (scene_.view.best_time > 0) return 1.5 * scene_.view.best_time;
  double size = 0, strongest = 0;
  for (const MovablePart& part : parts)
    size = std::max(size, glm::distance(part.position, parts[0].position));
  if (parts.size() == 1) size = glm::length(parts[0].position);
  for (const Vec3& acceleration : accelerations(parts, 0))
    strongest = std::max(strongest, glm::length(acceleration));
  const double period = 2 * kPi * std::sqrt(size / strongest) / units_of(scene_.units).time_unit;
  return std::isnormal(period) ? period : 300 * scene_.dt.value_or(1);
}

// Kick-drift-kick leapfrog. The step is a small fraction of the time scale on which any acceleration changes.
std::vector<OrbitPredictor::Path> OrbitPredictor::predict(std::span<const MovablePart> parts,
                                                          double duration) const {
  constexpr int kMaxSteps = 20'000, kMinSteps = 500;
  constexpr double kChangePerStep = 0.02;
  if (!scene_.files.empty()) return {};
  const double unit = units_of(scene_.units).time_unit, end = duration * unit, longest = end / kMinSteps;
  const double direction = scene_.age > 0 ? -1 : scene_.direction();  // today's places lead into the past
  std::vector<MovablePart> state(parts.begin(), parts.end());
  std::vector<Path> paths;
  for (const MovablePart& part : parts) paths.push_back({part.position});
  std::vector<Vec3> acceleration = accelerations(state, 0);
  double time = 0, length = longest / 1000;
  for (int step = 0; step < kMaxSteps && time < end && length > 0; ++step) {
    length = std::min(length, end - time);
    time += length;
    const double dt = direction * length, decay = std::exp(-scene_.drag * dt / unit);
    for (std::size_t i = 0; i < state.size(); ++i) {
      state[i].velocity += dt / 2 * acceleration[i];
      state[i].position += dt * state[i].velocity;
    }
    const std::vector<Vec3> before =
        std::exchange(acceleration, accelerations(state, direction * time / unit));
    double change = 0, strongest = 0;
    for (std::size_t i = 0; i < state.size(); ++i) {
      if (!std::isfinite(glm::length(acceleration[i]))) return paths;
      state[i].velocity = decay * (state[i].velocity + dt / 2 * acceleration[i]);
      paths[i].push_back(state[i].position);
      change = std::max(change, glm::distance(acceleration[i], before[i]));
      strongest = std::max(strongest, glm::length(acceleration[i]));
    }
    const double growth = change > 0 ? std::clamp(kChangePerStep * strongest / change, 0.5, 1.2) : 1.2;
    length = std::min(growth * length, longest);
  }
  return paths;
}

}  // namespace sombrero::studio
