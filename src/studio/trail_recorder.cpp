#include "studio/trail_recorder.h"

#include "engine/fitting.h"
#include "engine/simulation_access.h"
#include "particles/row_map.h"

namespace sombrero::studio {
namespace {

constexpr std::size_t kTrails = 400;
constexpr std::int64_t kMaxTrailPoints = 16'000;

/// Chooses the black holes, and a sample of the other visible particles.
std::vector<std::uint32_t> choose_trails(const Particles& particles, const View& view) {
  std::vector<std::uint32_t> chosen;
  std::vector<std::uint32_t> others;
  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    if (!view.shows(particles.component[i])) continue;
    (particles.component[i] == Component::black_hole && chosen.size() < kTrails ? chosen : others)
        .push_back(i);
  }
  for (const std::size_t k : spread_sample(others.size(), kTrails)) chosen.push_back(others[k]);
  return chosen;
}

}  // namespace

void TrailRecorder::clear() { *this = {}; }

void TrailRecorder::follow_rows(const Particles& now) {
  if (!known_) return;
  const RowMap moved(*known_, now);
  if (!std::ranges::all_of(particles_, [&](std::uint32_t row) { return moved(row).has_value(); }))
    return clear();
  for (std::uint32_t& row : particles_) row = *moved(row);
}

// The newest sample is the current state. It is overwritten, except that one is kept every `stride` steps.
void TrailRecorder::note(Simulation& simulation, const View& view, bool is_step) {
  const View wanted{.show_halo = view.show_halo, .show_others = view.show_others};
  if (view.trails == 0 || shown_ != wanted) clear();
  if (view.trails == 0) return;
  follow_rows(*simulation.state().columns);
  shown_ = wanted;
  known_ = simulation.state().columns;
  if (is_empty()) particles_ = choose_trails(*known_, view);
  const std::int64_t stride =
      divide_up(view.trails, kMaxTrailPoints / std::max<std::int64_t>(std::ssize(particles_), 16));
  steps_since_kept_ += is_step ? 1 : 0;
  if (samples_.size() < 2 || steps_since_kept_ > stride) {
    steps_since_kept_ = 1;
  } else {
    samples_.pop_back();
  }
  samples_.push_back(
      {simulation.arrays().sample(simulation.state().positions(), particles_), simulation.frame()});
  while (std::ssize(samples_) > view.trails / stride + 1) samples_.pop_front();
  collected_ = nullptr;
}

std::shared_ptr<const render::Trails> TrailRecorder::collect(Simulation& simulation,
                                                             const render::Subject& subject) {
  if (samples_.empty() || (collected_ && collected_for_ == subject.shading)) return collected_;
  render::Trails trails{particles_};
  render::Subject then = subject;
  for (Sample& sample : samples_) {
    if (sample.records) {
      then.frame = sample.frame;
      std::vector<Vec3> positions;
      for (const Record& record : sample.records->fetch_all())
        positions.push_back(then.display_position(record));
      sample = {.positions = std::make_shared<const std::vector<Vec3>>(std::move(positions))};
    }
    trails.positions.push_back(sample.positions);
  }
  if (subject.shading && subject.velocities) {
    const std::shared_ptr<RecordSample> velocities =
        simulation.arrays().sample(subject.velocities, particles_);
    for (const Record& velocity : velocities->fetch_all())
      trails.shades.push_back(
          subject.shading->scale.fraction_of(subject.frame.speed * glm::length(Vec3(velocity))));
  } else if (subject.shading) {
    for (const std::uint32_t i : particles_)
      trails.shades.push_back(i < subject.shading->parts.size() ? subject.shading->parts[i] : 0);
  }
  collected_for_ = subject.shading;
  return collected_ = std::make_shared<const render::Trails>(std::move(trails));
}

}  // namespace sombrero::studio
