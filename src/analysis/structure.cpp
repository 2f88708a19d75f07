#include "sombrero/engine/structure.h"

#include "analysis/galaxy_members.h"
#include "gravity/direct/ring_sum.h"
#include "scene/particle_softening.h"
#include "sombrero/core/random.h"

namespace sombrero {
namespace {

struct MassSample {
  std::vector<std::uint32_t> rows;
  std::vector<double> masses;  // that each stands for

  void add(std::uint32_t row, double mass) {
    rows.push_back(row);
    masses.push_back(mass);
  }
};

/// About `most` of these rows. A particle is chosen with a probability
/// in proportion to its mass, and one that is heavier than a sampled particle always is.
MassSample sample_by_mass(const Particles& particles, std::span<const std::uint32_t> rows, std::size_t most) {
  double total = 0;
  for (const std::size_t i : rows) total += particles.mass[i];
  const double share = rows.size() <= most ? 0 : total / static_cast<double>(most);
  MassSample sample;
  Random random(0);
  double gathered = 0;  // since the last choice among the light particles
  std::uint32_t chosen = 0;
  for (const std::uint32_t i : rows) {
    const double mass = particles.mass[i];
    if (mass == 0) continue;
    if (mass >= share) {
      sample.add(i, mass);
      continue;
    }
    gathered += mass;
    // This is arithmetic, since a branch would often be mispredicted.
    chosen += static_cast<std::uint32_t>(random.uniform() * gathered <= mass) * (i - chosen);
    if (gathered >= share) sample.add(chosen, std::exchange(gathered, 0));
  }
  if (gathered > 0) sample.add(chosen, gathered);
  return sample;
}

void take_signed_roots(std::vector<double>& squares) {
  for (double& value : squares) value = std::copysign(std::sqrt(std::abs(value)), value);
}

}  // namespace

GalaxyStructure::GalaxyStructure(const Scene& scene, const Snapshot& snapshot, std::size_t galaxy)
    : GalaxyStructure(scene, ParticleView::of(snapshot), galaxy) {}

GalaxyStructure::GalaxyStructure(const Scene& scene, const ParticleView& particles, std::size_t galaxy)
    : members_(std::make_shared<const Members>(scene, particles, galaxy)) {}

const Vec3& GalaxyStructure::centre() const { return members_->centre; }
const Vec3& GalaxyStructure::velocity() const { return members_->velocity; }
const std::array<Vec3, 3>& GalaxyStructure::axes() const { return members_->axes; }
double GalaxyStructure::visible_radius() const { return members_->visible_radius; }

double GalaxyStructure::half_mass_radius(Component component) const {
  const auto found = members_->components.find(component);
  if (found == members_->components.end() || found->second.size() == 0) return 0;
  const Members::Group& group = found->second;
  const bool is_disc =
      group.rows.data() == members_->disc.rows.data() && group.size() == members_->disc.size();
  return is_disc ? visible_radius() : std::sqrt(members_->median(group, group.radii2));
}

double GalaxyStructure::disc_thickness() const {
  const Members& galaxy = *members_;
  BigVector<double> heights(galaxy.disc.size());
  cpu::map_blocks(galaxy.disc.rows.data(), heights, [&](cpu::BlockRows rows) {
    const cpu::VectorBlock positions = galaxy.local(rows);
    cpu::Numbers above;
#pragma omp simd
    for (std::size_t k = 0; k < rows.size; ++k) above[k] = std::abs(positions.z[k]);
    return above;
  });
  return galaxy.median(galaxy.disc, heights);
}

double GalaxyStructure::bar_strength() const {
  const Members& galaxy = *members_;
  const double reach2 = square(1.5 * visible_radius());
  // The sums of w cos(2 phi), w sin(2 phi), w and w^2, for the weight w and the azimuth phi.
  const auto [sum] =
      cpu::sum_blocks<1>(galaxy.disc.rows.data(), galaxy.disc.size(), [&](auto& sums, cpu::BlockRows rows) {
        cpu::VectorBlock waves = galaxy.local(rows);
        const cpu::Numbers radii2 = waves.squared_lengths(2);
        cpu::Numbers weights = galaxy.weights(rows);
#pragma omp simd
        for (std::size_t k = 0; k < rows.size; ++k) {
          const double x = waves.x[k], y = waves.y[k],
                       inverse = 1 / (radii2[k] + std::numeric_limits<double>::min());
          waves.x[k] = (x * x - y * y) * inverse;
          waves.y[k] = 2 * x * y * inverse;
          weights[k] = radii2[k] > 0 && radii2[k] <= reach2 ? weights[k] : 0;
        }
        const glm::dvec4 totals = waves.sum(weights);
        sums[0] += glm::dvec4(totals.x, totals.y, totals.w, cpu::dot(weights, weights, rows.size));
      });
  // Without each particle's product with itself, the squared amplitude is unbiased.
  const double pairs = square(sum.z) - sum.w;
  return pairs > 0 ? std::sqrt(std::clamp((square(sum.x) + square(sum.y) - sum.w) / pairs, 0.0, 1.0)) : 0;
}

std::map<Component, std::vector<double>> GalaxyStructure::rotation_curves(
    const std::vector<double>& radii) const {
  constexpr std::size_t kSources = 10'000;  // of each component, which bounds the cost
  const Members& galaxy = *members_;
  const Scene& scene = galaxy.scene;
  const Particles& columns = galaxy.particles.columns;
  const std::vector<std::pair<Component, Members::Group>> groups(galaxy.components.begin(),
                                                                 galaxy.components.end());
  std::vector<std::vector<glm::dvec4>> sources(groups.size());
#pragma omp parallel for schedule(dynamic) if (galaxy.all.size() > kRecordsWorthThreads)
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const MassSample sample = sample_by_mass(columns, groups[g].second.rows, kSources);
    sources[g].reserve(sample.rows.size());
    for (std::size_t first = 0; first < sample.rows.size(); first += cpu::kBlockSize) {
      const cpu::BlockRows rows{sample.rows.data(), first,
                                std::min(cpu::kBlockSize, sample.rows.size() - first)};
      const cpu::VectorBlock at = galaxy.local(rows);
      for (std::size_t k = 0; k < rows.size; ++k)
        sources[g].emplace_back(at.x[k], at.y[k], at.z[k], scene.gravity() * sample.masses[first + k]);
    }
  }
  std::map<Component, std::vector<double>> curves;  // squared speeds, until the end
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const std::span<const std::uint32_t> rows = groups[g].second.rows;
    const double softening = rows.empty() ? 0 : softening_of(scene, columns, rows[rows.size() / 2]);
    std::vector<double>& curve = curves[groups[g].first] = std::vector<double>(radii.size());
#pragma omp parallel for if (sources[g].size() > kSources / 10)
    for (std::size_t r = 0; r < radii.size(); ++r) {
      // A little more softening keeps one nearby particle from dominating the force.
      curve[r] = cpu::squared_speed_on_ring(sources[g], radii[r],
                                            {std::max(softening, 0.03 * radii[r]), scene.power});
    }
  }
  for (const RigidHalo& halo : galaxy.particles.halos) {
    if (halo.galaxy != galaxy.number) continue;
    curves[Component::halo].resize(radii.size());
    for (std::size_t r = 0; r < radii.size(); ++r)
      curves[Component::halo][r] += radii[r] * halo.at(radii[r]).x;
  }
  // Whether or not one is central now, so that the log's columns do not come and go.
  if (!scene.potentials.empty()) curves[Component::halo].resize(radii.size());
  for (const AnalyticField& host : galaxy.central_hosts()) {
    for (std::size_t r = 0; r < radii.size(); ++r) {
      for (int k = 0; k < cpu::kRingPoints && radii[r] > 0; ++k) {
        const Vec3 direction = cpu::direction_on_ring(k);
        const Vec3 probe = radii[r] * (direction.x * galaxy.axes[0] + direction.y * galaxy.axes[1]);
        curves[Component::halo][r] -=
            glm::dot(Vec3(host.at(host.shape().position + probe, galaxy.particles.time)), probe) /
            cpu::kRingPoints;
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
