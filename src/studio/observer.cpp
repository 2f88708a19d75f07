#include "sombrero/studio/observer.h"

#include "sombrero/core/quantile.h"
#include "sombrero/engine/fitting.h"
#include "sombrero/engine/measures.h"
#include "sombrero/render/number_text.h"
#include "sombrero/studio/field_picture.h"

namespace sombrero::studio {
namespace {

constexpr std::size_t kTrails = 400;
constexpr std::int64_t kMarksInAllTrails = 16'000;

std::vector<double> values_of(Colouring colouring, Simulation& simulation, Progress& progress) {
  if (colouring == Colouring::density)
    return local_densities(simulation.scene(), simulation.snapshot().particles);
  if (colouring == Colouring::force_error)
    return force_errors(simulation.scene(), simulation.snapshot().particles, progress);
  const std::span<const Record> velocities = simulation.read(simulation.velocity_records());
  std::vector<double> speeds(simulation.size());
  for (std::size_t i = 0; i < speeds.size(); ++i)
    speeds[i] = simulation.frame().speed * glm::length(Vec3(velocities[i]));
  return speeds;
}

render::ColourScale scale_for(Colouring colouring, const std::vector<double>& values,
                              const Simulation& simulation) {
  if (colouring == Colouring::force_error) return {"force error (%)", 0.03, 30, true};
  std::vector<double> sample;
  for (const std::size_t i : spread_sample(values.size(), 4000)) sample.push_back(values[i]);
  if (colouring == Colouring::speed) {
    // A cold start has no speeds yet, but will reach about this one.
    const double fastest = std::max(quantile(sample, 0.95), simulation.frame().speed);
    const double unit = render::round_figure_below(fastest / 8);
    return {render::with_unit("speed", units_of(simulation.scene().units).velocity),
            unit * std::floor(quantile(sample, 0.05) / unit), unit * std::ceil(fastest / unit + 0.01)};
  }
  const double highest = std::pow(10, std::ceil(std::log10(std::max(quantile(sample, 0.98), 1e-300)) + 0.3));
  return {render::with_unit("density", density_unit(simulation.scene())),
          highest * (quantile(sample, 0.1) < 1e-5 * highest ? 1e-6 : 1e-4), highest, true};
}

/// Black holes, and some of the rest that the view shows.
std::vector<std::uint32_t> choose_trails(const Identities& particles, const View& view) {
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

void Observer::follow(Simulation& simulation, const View& view) {
  notice_change(false);
  ++steps_since_mark_;
  extend_trails(simulation, view);
}

void Observer::notice_change(bool jumped) {
  shading_pacer_.mark_stale();
  field_pacer_.mark_stale();
  if (!jumped) return;
  trails_ = nullptr;
  shading_pacer_.mark_urgent();
}

// The newest moment is the present; it stays as a mark only every few steps.
void Observer::extend_trails(Simulation& simulation, const View& view) {
  const View wanted{.show_halo = view.show_halo, .show_others = view.show_others};
  if (view.trails == 0 || std::exchange(trail_view_, wanted) != wanted) trails_ = nullptr;
  if (view.trails == 0) return;
  render::Trails trails = trails_ ? *trails_ : render::Trails{choose_trails(*simulation.identities(), view)};
  const std::int64_t most_marks =
      kMarksInAllTrails / std::max<std::int64_t>(static_cast<std::int64_t>(trails.particles.size()), 16);
  const std::int64_t stride = divide_up(view.trails, most_marks);
  if (trails.moments.size() < 2 || steps_since_mark_ > stride) {
    steps_since_mark_ = 1;
  } else {
    trails.moments.pop_back();
  }
  const render::Subject now = subject(simulation);
  const std::span<const Record> positions = simulation.read(now.positions);
  auto places = std::make_shared<std::vector<Vec3>>();
  for (const std::uint32_t i : trails.particles) places->push_back(now.place_of(positions[i]));
  trails.moments.push_back(std::move(places));
  const std::int64_t excess = std::ssize(trails.moments) - (view.trails / stride + 1);
  if (excess > 0) trails.moments.erase(trails.moments.begin(), trails.moments.begin() + excess);
  trails_ = std::make_shared<const render::Trails>(std::move(trails));
}

// The scale is fitted once, so that a colour keeps its meaning as the scene evolves.
void Observer::shade(Simulation& simulation, Progress& progress) {
  std::vector<double> values = values_of(colouring_, simulation, progress);
  const double unit = colouring_ == Colouring::force_error ? 100 : 1;
  render::Shading shading{shading_ ? shading_->scale : scale_for(colouring_, values, simulation),
                          std::vector<float>(values.size())};
  for (std::size_t i = 0; i < values.size(); ++i) shading.parts[i] = shading.scale.part_of(unit * values[i]);
  shading_ = std::make_shared<const render::Shading>(std::move(shading));
}

void Observer::refresh(Simulation& simulation, const View& view, double aspect, bool hurried,
                       Progress& progress) {
  if (view.trails == 0 || !trails_) extend_trails(simulation, view);

  if (std::exchange(colouring_, view.colour) != view.colour) {
    shading_ = nullptr;
    shading_pacer_.mark_urgent();
  }
  if (colouring_ != Colouring::population && colouring_ != Colouring::galaxy)
    shading_pacer_.run(hurried, [&] { shade(simulation, progress); });

  const std::pair wanted(View{.radius = view.radius,
                              .offset = view.offset,
                              .elevation = view.elevation,
                              .azimuth = view.azimuth,
                              .field = view.field,
                              .level = view.level},
                         aspect);
  if (std::exchange(field_view_, wanted) != wanted) field_pacer_.mark_stale();
  if (view.field == FieldView::off) {
    field_ = nullptr;
    return;
  }
  field_pacer_.run(hurried, [&] {
    field_ = std::make_shared<const render::FieldImage>(
        picture_field(simulation.scene(), simulation.snapshot(), view, stage_, aspect, progress));
  });
}

render::Subject Observer::subject(const Simulation& simulation) const {
  return {simulation.position_records(),
          simulation.frame(),
          simulation.identities(),
          stage_,
          simulation.scene().axes(),
          simulation.time(),
          simulation.scene().units,
          shading_,
          nullptr,
          trails_,
          field_};
}

}  // namespace sombrero::studio
