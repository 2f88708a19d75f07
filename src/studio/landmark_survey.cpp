#include "studio/landmark_survey.h"

#include <map>

#include "engine/fitting.h"
#include "engine/simulation_access.h"
#include "numerics/quantile.h"
#include "render/render_layout.glsl.h"

namespace sombrero::studio {

LandmarkSurvey::LandmarkSurvey(const Particles& particles, bool gas_is_dusty) {
  constexpr std::size_t kSampleSize = 400;  // sample size for the dust, and also for the other particles
  constexpr std::size_t kMinPairs = 8;
  std::map<std::size_t, std::vector<std::uint32_t>> grains_of;
  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    if (render::carries_dust(particles.component[i], gas_is_dusty))
      grains_of[particles.galaxy[i] % render::kMaxDustDiscs].push_back(i);
  }
  if (grains_of.empty()) return;

  // Generated particles come in mirror-image pairs, so sampling whole pairs gives the centre without noise.
  const std::size_t pairs = std::max(kSampleSize / 2 / grains_of.size(), kMinPairs);
  for (const auto& [galaxy, grains] : grains_of) {
    const std::size_t begin = chosen_.size();
    for (const std::size_t pair : spread_sample(divide_up<std::size_t>(grains.size(), 2), pairs))
      chosen_.insert(chosen_.end(), {grains[2 * pair], grains[std::min(2 * pair + 1, grains.size() - 1)]});
    dust_.push_back({galaxy, grains.size(), begin, chosen_.size()});
  }
  const auto dark = static_cast<std::size_t>(std::ranges::count(particles.component, Component::halo));
  for (const std::size_t i :
       spread_sample(particles.size(), kSampleSize * particles.size() / (particles.size() - dark))) {
    if (particles.component[i] != Component::halo) chosen_.push_back(static_cast<std::uint32_t>(i));
  }
}

std::shared_ptr<const render::Landmarks> LandmarkSurvey::measure(Simulation& simulation,
                                                                 const render::Subject& subject) const {
  if (dust_.empty()) return nullptr;
  const std::shared_ptr<RecordSample> positions =
      simulation.arrays().sample(simulation.state().positions(), chosen_);
  const std::shared_ptr<RecordSample> velocities =
      simulation.arrays().sample(simulation.state().velocities(), std::span(chosen_).first(dust_.back().end));
  const std::span<const Record> records = positions->fetch_all();
  const std::span<const Record> velocity_records = velocities->fetch_all();

  render::Landmarks landmarks;
  for (const Record& record : records.subspan(dust_.back().end))
    landmarks.positions.push_back(subject.display_position(record));
  for (const DustSample& sample : dust_) {
    const Vec3 first = subject.display_position(records[sample.begin]);
    std::vector<Vec3> points;
    for (std::size_t k = sample.begin; k < sample.end; ++k)
      points.push_back(first +
                       nearest_image(subject.display_position(records[k]) - first, subject.box_side()));
    const Spread spread = spread_of(points);
    // Weighted means jitter less than medians. The weights suppress tidal tails.
    Vec3 centre(0), velocity(0);
    double total = 0;
    for (std::size_t k = 0; k < points.size(); ++k) {
      const double weight =
          1 / (1 + std::pow(glm::distance(points[k], spread.centre) / (2 * spread.median_radius), 4));
      centre += weight * points[k];
      velocity += weight * subject.frame.speed * Vec3(velocity_records[sample.begin + k]);
      total += weight;
    }
    // Half of the grains lie in the ring between the quartiles.
    std::vector<double> distances;
    distances.reserve(points.size());
    for (const Vec3& point : points) distances.push_back(glm::distance(point, centre / total));
    const double radius = std::max(quantile(distances, 0.5), 1e-3 * spread.median_radius);
    const double area =
        std::clamp(2 * kPi * (square(quantile(distances, 0.75)) - square(quantile(distances, 0.25))),
                   square(radius), 8 * square(radius));
    landmarks.discs.push_back({sample.galaxy, centre / total, velocity / total, radius,
                               std::sqrt(area / static_cast<double>(sample.grains))});
  }
  return std::make_shared<const render::Landmarks>(std::move(landmarks));
}

}  // namespace sombrero::studio
