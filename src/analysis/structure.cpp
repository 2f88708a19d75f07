#include "sombrero/engine/structure.h"

#include <complex>
#include <glm/trigonometric.hpp>

#include "analysis/separate_systems.h"
#include "analysis/weights.h"
#include "scene/analytic_field.h"
#include "scene/particle_softening.h"
#include "sombrero/core/random.h"
#include "sombrero/engine/diagnostics.h"

namespace sombrero {
namespace {

/// A point among these particles. In a box it is their circular mean, which does not depend on where its
/// faces are.
Vec3 anchor_of(const Particles& particles, const std::vector<std::size_t>& rows, double box) {
  if (box == 0) return Vec3(0);
  Vec3 sines(0), cosines(0);
  for (const std::size_t i : rows) {
    sines += glm::sin(2 * kPi / box * particles.position[i]);
    cosines += glm::cos(2 * kPi / box * particles.position[i]);
  }
  return box / (2 * kPi) * glm::atan(sines, cosines);
}

/// The position and velocity of the centre of mass of ever smaller spheres.
std::pair<Vec3, Vec3> densest_centre(const Particles& particles, std::vector<std::size_t> inside,
                                     double box) {
  const std::size_t fewest = std::max<std::size_t>(inside.size() / 16, 100);
  Vec3 centre = anchor_of(particles, inside, box);
  const auto offset_of = [&](std::size_t i) { return nearest_image(particles.position[i] - centre, box); };
  const auto velocity_of = [&](std::size_t i) { return particles.velocity[i]; };
  const auto mean_of = [&](const auto& value_of) {
    glm::dvec4 sum(0);
    for (const std::size_t i : inside) sum += weight_of(particles, i) * glm::dvec4(value_of(i), 1);
    return sum.w > 0 ? Vec3(sum) / sum.w : Vec3(0);
  };
  Vec3 velocity = mean_of(velocity_of);
  while (true) {
    centre += mean_of(offset_of);
    // A black hole's jitter, or the noise of a few stars, would swamp that of the very centre.
    if (inside.size() > 2 * fewest) velocity = mean_of(velocity_of);
    if (inside.size() <= fewest) return {box > 0 ? box * glm::fract(centre / box) : centre, velocity};
    const auto middle = inside.begin() + static_cast<std::ptrdiff_t>(inside.size() / 2);
    std::ranges::nth_element(inside, middle, {}, [&](std::size_t i) {
      const Vec3 offset = offset_of(i);
      return glm::dot(offset, offset);
    });
    inside.erase(middle, inside.end());
  }
}

/// About `most` of these rows, each with the mass that it stands for. A particle is chosen with a probability
/// in proportion to its mass, and one that is heavier than a sampled particle always is.
std::vector<std::pair<std::size_t, double>> sample_by_mass(const Particles& particles,
                                                           const std::vector<std::size_t>& rows,
                                                           std::size_t most) {
  double total = 0;
  for (const std::size_t i : rows) total += particles.mass[i];
  const double share = rows.size() <= most ? 0 : total / static_cast<double>(most);
  std::vector<std::pair<std::size_t, double>> sample;
  Random random(0);
  double gathered = 0;  // since the last choice among the light particles
  std::size_t chosen = 0;
  for (const std::size_t i : rows) {
    const double mass = particles.mass[i];
    if (mass == 0) continue;
    if (mass >= share) {
      sample.emplace_back(i, mass);
      continue;
    }
    gathered += mass;
    if (random.uniform() * gathered <= mass) chosen = i;
    if (gathered >= share) sample.emplace_back(chosen, std::exchange(gathered, 0));
  }
  if (gathered > 0) sample.emplace_back(chosen, gathered);
  return sample;
}

double length_of(const Vec3& x) { return glm::length(x); }

void take_signed_roots(std::vector<double>& squares) {
  for (double& value : squares) value = std::copysign(std::sqrt(std::abs(value)), value);
}

}  // namespace

GalaxyStructure::GalaxyStructure(const Scene& scene, const Snapshot& snapshot, std::size_t galaxy)
    : scene_(scene),
      snapshot_(snapshot),
      galaxy_(galaxy),
      axes_{Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)} {
  const Particles& particles = snapshot.particles;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.galaxy[i] != galaxy) continue;
    all_.push_back(i);
    members_.try_emplace(
        particles.component[i]);  // so that the log's columns do not depend on the choice below
  }
  // A galaxy that the scene built is one galaxy, however far its tails reach.
  if (galaxy >= scene.galaxies.size()) all_ = main_system_of(scene, particles, std::move(all_));
  for (const std::size_t i : all_) members_[particles.component[i]].push_back(i);
  std::tie(centre_, velocity_) = densest_centre(particles, all_, scene.periodic);
  find_spin_axis();
}

void GalaxyStructure::find_spin_axis() {
  const Particles& particles = snapshot_.particles;
  const double reach = 2 * visible_radius();
  glm::dvec4 drift(0);
  Vec3 moment(0);
  Vec3 spin(0);
  for (const std::size_t i : disc()) {
    const Vec3 offset = offset_of(i);
    if (glm::length(offset) > reach) continue;
    const double weight = weight_of(particles, i);
    drift += weight * glm::dvec4(particles.velocity[i], 1);
    moment += weight * offset;
    spin += weight * glm::cross(offset, particles.velocity[i]);
  }
  if (drift.w > 0) spin = (spin - glm::cross(moment, Vec3(drift) / drift.w)) / drift.w;
  if (glm::length(spin) == 0) return;
  axes_[2] = glm::normalize(spin);
  axes_[0] = glm::normalize(glm::cross(std::abs(axes_[2].y) < 0.9 ? Vec3(0, 1, 0) : Vec3(1, 0, 0), axes_[2]));
  axes_[1] = glm::cross(axes_[2], axes_[0]);
}

Vec3 GalaxyStructure::offset_of(std::size_t i) const {
  return nearest_image(snapshot_.particles.position[i] - centre_, scene_.periodic);
}

std::vector<AnalyticField> GalaxyStructure::central_hosts() const {
  std::vector<AnalyticField> hosts = analytic_fields(scene_);
  const double size = hosts.empty() ? 0 : visible_radius();
  std::erase_if(
      hosts, [&](const AnalyticField& host) { return glm::distance(host.shape().position, centre_) > size; });
  return hosts;
}

Vec3 GalaxyStructure::local(std::size_t i) const {
  const Vec3 offset = offset_of(i);
  return {glm::dot(offset, axes_[0]), glm::dot(offset, axes_[1]), glm::dot(offset, axes_[2])};
}

Vec3 GalaxyStructure::local_velocity(std::size_t i) const {
  const Vec3 relative = snapshot_.particles.velocity[i] - velocity_;
  return {glm::dot(relative, axes_[0]), glm::dot(relative, axes_[1]), glm::dot(relative, axes_[2])};
}

const std::vector<std::size_t>& GalaxyStructure::disc() const {
  for (const Component component : {Component::disc, Component::tracer}) {
    if (members_.contains(component) && !members_.at(component).empty()) return members_.at(component);
  }
  return all_;
}

double GalaxyStructure::median_of(const std::vector<std::size_t>& members,
                                  double (*measure)(const Vec3&)) const {
  std::vector<glm::dvec2> samples;
  samples.reserve(members.size());
  for (const std::size_t i : members)
    samples.emplace_back(measure(local(i)), weight_of(snapshot_.particles, i));
  return weighted_quantile(samples, 0.5);
}

double GalaxyStructure::half_mass_radius(Component component) const {
  return members_.contains(component) ? median_of(members_.at(component), length_of) : 0;
}

double GalaxyStructure::disc_thickness() const {
  return median_of(disc(), [](const Vec3& x) { return std::abs(x.z); });
}

double GalaxyStructure::visible_radius() const { return median_of(disc(), length_of); }

double GalaxyStructure::bar_strength() const {
  const double reach2 = square(1.5 * visible_radius());
  std::complex<double> harmonic = 0;
  double total = 0, noise = 0;
  for (const std::size_t i : disc()) {
    const Vec3 x = local(i);
    const std::complex<double> in_plane(x.x, x.y);
    if (std::norm(in_plane) == 0 || std::norm(in_plane) > reach2) continue;
    harmonic += weight_of(snapshot_.particles, i) * in_plane * in_plane / std::norm(in_plane);
    total += weight_of(snapshot_.particles, i);
    noise += square(weight_of(snapshot_.particles, i));
  }
  // Without each particle's product with itself, the squared amplitude is unbiased.
  const double pairs = square(total) - noise;
  return pairs > 0 ? std::sqrt(std::clamp((std::norm(harmonic) - noise) / pairs, 0.0, 1.0)) : 0;
}

std::map<Component, std::vector<double>> GalaxyStructure::rotation_curves(
    const std::vector<double>& radii) const {
  constexpr std::size_t kSources = 10'000;  // of each component, which bounds the cost
  constexpr int kAzimuths = 16;
  const auto direction = [](int k) {
    return Vec3(std::cos(2 * kPi * k / kAzimuths), std::sin(2 * kPi * k / kAzimuths), 0);
  };
  std::map<Component, std::vector<double>> curves;  // squared speeds, until the end
  for (const auto& [component, members] : members_) {
    const double softening =
        members.empty() ? 0 : softening_of(scene_, snapshot_.particles, members[members.size() / 2]);
    std::vector<glm::dvec4> sources;
    for (const auto& [i, mass] : sample_by_mass(snapshot_.particles, members, kSources))
      sources.emplace_back(local(i), scene_.gravity() * mass);
    std::vector<double>& curve = curves[component] = std::vector<double>(radii.size());
#pragma omp parallel for
    for (std::size_t r = 0; r < radii.size(); ++r) {
      // A little more softening keeps one nearby particle from dominating the force.
      const ForceLaw law{std::max(softening, 0.03 * radii[r]), scene_.power};
      for (int k = 0; k < kAzimuths; ++k) {
        const Vec3 probe = radii[r] * direction(k);
        for (const glm::dvec4& source : sources) {
          const Vec3 offset = probe - Vec3(source);
          curve[r] +=
              source.w * law.force_factor(glm::dot(offset, offset)) * glm::dot(offset, probe) / kAzimuths;
        }
      }
    }
  }
  for (const RigidHalo& halo : snapshot_.halos) {
    if (halo.galaxy != galaxy_) continue;
    curves[Component::halo].resize(radii.size());
    for (std::size_t r = 0; r < radii.size(); ++r)
      curves[Component::halo][r] += radii[r] * halo.at(radii[r]).x;
  }
  // Whether or not one is central now, so that the log's columns do not come and go.
  if (!scene_.potentials.empty()) curves[Component::halo].resize(radii.size());
  for (const AnalyticField& host : central_hosts()) {
    for (std::size_t r = 0; r < radii.size(); ++r) {
      for (int k = 0; k < kAzimuths && radii[r] > 0; ++k) {
        const Vec3 probe = radii[r] * (direction(k).x * axes_[0] + direction(k).y * axes_[1]);
        curves[Component::halo][r] -=
            glm::dot(Vec3(host.at(host.shape().position + probe, snapshot_.time)), probe) / kAzimuths;
      }
    }
  }
  for (auto& [component, curve] : curves) take_signed_roots(curve);
  return curves;
}

std::vector<double> total_rotation_curve(const std::map<Component, std::vector<double>>& curves,
                                         std::size_t radii) {
  std::vector<double> total(radii);
  for (const auto& [component, speeds] : curves) {
    for (std::size_t r = 0; r < radii; ++r) total[r] += speeds[r] * std::abs(speeds[r]);
  }
  take_signed_roots(total);
  return total;
}

}  // namespace sombrero
