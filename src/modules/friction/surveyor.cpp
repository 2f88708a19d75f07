#include "modules/friction/surveyor.h"

namespace sombrero::modules::friction {
namespace {

/// A survey follows friction's kicks only roughly, so it is kept only if they change speeds by less than
/// this.
constexpr double kMaxSlowing = 0.02;

// Each body keeps the mean acceleration that gravity gave it between the two surveys, so the error in its
// velocity is of second order in the interval.
Friction::Survey extrapolate(const Friction::Survey& earlier, Friction::Survey later, double time) {
  const double ahead = time - later.time, behind = later.time - earlier.time;
  for (std::size_t k = 0; k < later.motions.size(); ++k) {
    Friction::Motion& motion = later.motions[k];
    const Vec3 gain = (motion.velocity - earlier.motions[k].velocity) * (ahead / behind);
    motion.position += (motion.velocity + gain / 2.0) * ahead;
    motion.velocity += gain;
  }
  later.time = time;
  return later;
}

bool can_extrapolate(const Friction& friction, const Friction::Survey& earlier, const Friction::Survey& later,
                     double time) {
  constexpr double kMaxSteps = 1.5;  // of those within which a satellite's surroundings change little
  constexpr double kMaxRatio = 4;    // to the last interval, whose rounding errors it magnifies
  const double ahead = time - later.time, behind = later.time - earlier.time;
  const double longer = std::max(std::abs(ahead), std::abs(behind));
  // A dissolved galaxy has no velocity.
  const bool has_same_galaxies = std::ranges::equal(
      earlier.cores, later.cores,
      [](const BoundCore& a, const BoundCore& b) { return (a.radius() > 0) == (b.radius() > 0); });
  return ahead * behind > 0 && ahead / behind < kMaxRatio && has_same_galaxies &&
         longer <= kMaxSteps * friction.longest_step(later) &&
         longer * friction.fastest_rate(later) <= kMaxSlowing;
}

bool is_on_gpu(const Store& state) { return state.view(kPositions).empty(); }

}  // namespace

Surveyor::Request Surveyor::request(const Store& state, double time) const {
  return {arrays_.sample(state.positions(), friction_.surveyed_rows()),
          arrays_.sample(state.velocities(), friction_.surveyed_rows()), time};
}

Friction::Survey Surveyor::receive(const Request& sent) const {
  return friction_.survey(sent.positions->fetch_all(), sent.velocities->fetch_all(), sent.time);
}

bool Surveyor::continues(const Store& state) const {
  return end_positions_.lock() == state.positions() && end_velocities_.lock() == state.velocities();
}

Friction::Survey Surveyor::between_intervals(const Store& state, double time) const {
  return continues(state) ? end_ : receive(request(state, time));
}

void Surveyor::kick_and_note(Friction::Survey& now, const Use& kick) {
  const std::vector<Friction::Motion> before = now.motions;
  kick(now);
  for (std::size_t k = 0; k < before.size() && last_start_; ++k)
    last_start_->motions[k].velocity += now.motions[k].velocity - before[k].velocity;
}

void Surveyor::start_interval(const Store& state, double time, const Use& kick) {
  if (!continues(state)) last_start_.reset();
  Friction::Survey now = between_intervals(state, time);
  end_positions_.reset();
  kick_and_note(now, kick);
  if (is_on_gpu(state)) start_ = request(state, time);
}

void Surveyor::end_interval(const Store& state, double time, const Use& kick) {
  if (!start_) {
    end_ = receive(request(state, time));
    return kick(end_);
  }
  const std::optional<Friction::Survey> earlier = std::exchange(last_start_, receive(*start_));
  start_.reset();
  end_ = earlier && can_extrapolate(friction_, *earlier, *last_start_, time)
             ? extrapolate(*earlier, *last_start_, time)
             : receive(request(state, time));
  const bool is_gentle = std::abs(time - last_start_->time) * friction_.fastest_rate(end_) <= kMaxSlowing;
  kick_and_note(end_, kick);
  if (!is_gentle) return;  // the survey is now out of date
  end_positions_ = state.positions();
  end_velocities_ = state.velocities();
}

}  // namespace sombrero::modules::friction
