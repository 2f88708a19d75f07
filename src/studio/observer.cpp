#include "studio/observer.h"

#include "engine/fitting.h"
#include "engine/present_hosts.h"
#include "engine/propagator.h"
#include "engine/simulation_access.h"
#include "numerics/quantile.h"
#include "particles/row_map.h"
#include "render/number_text.h"
#include "scene/fields.h"
#include "scene/gas_scale.h"
#include "scene/host.h"
#include "sombrero/engine/measures.h"
#include "studio/field_picture.h"
#include "studio/star_ages.h"
#include "studio/vantage_survey.h"

namespace sombrero::studio {
namespace {

constexpr std::size_t kValuesForScale = 4000;

bool forms_stars_on_gpu(const Simulation& simulation) {
  return simulation.device() == Device::gpu && simulation.scene().gas.model == GasModel::galactic;
}

/// In kelvins, or in n-body units as pressure over density. NaN where there is none.
std::vector<double> temperatures_of(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  const std::shared_ptr<const Particles> particles = simulation.present_columns();
  const std::span<const double> energies = particles->optional_column("u");
  std::vector<double> values(particles->size(), NAN);
  for (std::size_t i = 0; i < energies.size(); ++i) {
    if (particles->component[i] != Component::gas || !(energies[i] > 0)) continue;
    const double p_over_rho = (scene.gas.gamma - 1) * energies[i];
    values[i] = scene.units == UnitSystem::n_body ? p_over_rho : temperature_of(p_over_rho);
  }
  return values;
}

/// Shocks will heat the gas to about the speed of an orbit, if there is gravity.
render::ColourScale temperature_scale(std::vector<double> values, const Simulation& simulation) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return {"no gas has a temperature", 1, 10, true};
  const bool has_kelvins = simulation.scene().units != UnitSystem::n_body;
  const double shocked = simulation.scene().gravity() > 0 ? square(simulation.frame().speed) / 10 : 0;
  const double highest = std::max(std::ranges::max(values), has_kelvins ? temperature_of(shocked) : shocked);
  const double high = std::pow(10, std::floor(std::log10(highest)) + 1);
  const double low = std::pow(10, std::floor(std::log10(quantile(values, 0.02)) + 1e-3));
  return {has_kelvins ? "temperature (K)" : "pressure over density", std::clamp(low, 1e-6 * high, high / 10),
          high, true};
}

/// A value for every particle. For speeds, which the shaders compute, it is only a sample to fit the scale
/// to.
std::vector<double> values_of(Colouring colouring, Simulation& simulation, Progress& progress) {
  if (colouring == Colouring::density)
    return local_densities(simulation.scene(), simulation.snapshot().particles);
  if (colouring == Colouring::force_error)
    return force_errors(simulation.scene(), simulation.snapshot().particles, progress);
  if (colouring == Colouring::temperature) return temperatures_of(simulation);
  const std::vector<std::size_t> chosen = spread_sample(simulation.size(), kValuesForScale);
  const std::shared_ptr<RecordSample> velocities = simulation.arrays().sample(
      simulation.state().velocities(), std::vector<std::uint32_t>(chosen.begin(), chosen.end()));
  std::vector<double> speeds;
  for (const Record& velocity : velocities->fetch_all())
    speeds.push_back(simulation.frame().speed * glm::length(Vec3(velocity)));
  return speeds;
}

render::ColourScale scale_for(Colouring colouring, const std::vector<double>& values,
                              const Simulation& simulation) {
  if (colouring == Colouring::force_error) return {"force error (%)", 0.03, 30, true};
  if (colouring == Colouring::age) return {"age (Myr)", 1, 1e4, true};
  if (colouring == Colouring::temperature) return temperature_scale(values, simulation);
  std::vector<double> sample;
  for (const std::size_t i : spread_sample(values.size(), kValuesForScale)) sample.push_back(values[i]);
  if (colouring == Colouring::speed) {
    // A cold start has no speeds yet, but will reach about this one.
    const double fastest = std::max(quantile(sample, 0.95), simulation.frame().speed);
    const double unit = render::nice_number_below(fastest / 8);
    return {render::with_unit("speed", units_of(simulation.scene().units).velocity),
            unit * std::floor(quantile(sample, 0.05) / unit), unit * std::ceil(fastest / unit + 0.01)};
  }
  const double highest = std::pow(10, std::ceil(std::log10(std::max(quantile(sample, 0.98), 1e-300)) + 0.3));
  return {render::with_unit("density", unit_label(find_field("density")->units, simulation.scene())),
          highest * (quantile(sample, 0.1) < 1e-5 * highest ? 1e-6 : 1e-4), highest, true};
}

std::vector<double> column_of(const Simulation& simulation, std::string_view name) {
  const std::shared_ptr<const Particles> particles = simulation.present_columns();
  const std::span<const double> values = name == "mass" ? particles->mass : particles->optional_column(name);
  return values.empty() ? std::vector<double>(particles->size(), NAN)
                        : std::vector(values.begin(), values.end());
}

/// It is logarithmic if the values are positive and span two decades. Its ends are round numbers, so that it
/// seldom changes as the values do.
render::ColourScale column_scale(std::string_view name, const std::vector<double>& values,
                                 const Scene& scene) {
  std::vector<double> sample;
  std::ranges::copy_if(values, std::back_inserter(sample), [](double value) { return std::isfinite(value); });
  if (sample.empty()) return {fmt::format("no particle has {}", name)};
  const double low = quantile(sample, 0.002), high = quantile(sample, 0.998);
  const ParticleField* const field = find_field(name);
  const std::string title =
      render::with_unit(name, unit_label(field != nullptr ? field->units : UnitPowers{.mass = 1}, scene));
  if (low > 0 && high > 100 * low)
    return {title, std::pow(10, std::floor(std::log10(low))), std::pow(10, std::ceil(std::log10(high))),
            true};
  const double span = high > low ? high - low : std::abs(high);
  const double step = span > 0 ? render::nice_number_below(span / 2) : 1;
  return {title, step * std::floor(low / step), step * (std::floor(high / step) + 1)};
}

}  // namespace

void Observer::follow(Simulation& simulation, const View& view) {
  notice_change(false);
  trail_recorder_.note(simulation, view, true);
}

void Observer::notice_change(bool jumped) {
  shading_throttle_.mark_stale();
  field_throttle_.mark_stale();
  landmark_throttle_.mark_stale();
  if (!jumped) return;
  aged_at_.reset();
  landmark_throttle_.mark_urgent();
  trails_ = nullptr;
  trail_recorder_.clear();
  shading_throttle_.mark_urgent();
}

void Observer::locate_hosts(Simulation& simulation, const View& view) {
  const Scene& scene = simulation.scene();
  const bool follows_one = view.follow_host > 0 && view.follow_host <= std::ssize(scene.potentials);
  hosts_.clear();
  if (!follows_one && !(view.show_hosts && std::ranges::any_of(scene.potentials, &AnalyticPotential::moves)))
    return;
  const std::vector<HostMotion> motions =
      host_motions(scene, present_free_hosts(simulation), simulation.time());
  if (follows_one) stage_.centre = motions[view.follow_host - 1].position;
  for (std::size_t k = 0; k < motions.size(); ++k) {
    const AnalyticPotential& potential = scene.potentials[k];
    if (!potential.moves() ||
        std::ranges::count(hosts_, motions[k].position, &render::HostMarker::position) > 0)
      continue;
    hosts_.push_back(
        {fmt::format("{} {}", k + 1, kPotentialKindNames[static_cast<std::size_t>(potential.kind)]),
         motions[k].position});
  }
}

void Observer::move_stage(Simulation& simulation, const View& view) {
  const std::vector<std::uint32_t> rows = render::followed_rows(view, *simulation.state().columns);
  if (rows.empty()) return;
  const std::shared_ptr<RecordSample> sample =
      simulation.arrays().sample(simulation.state().positions(), rows);
  const render::Subject shown = subject(simulation);
  std::vector<Vec3> positions;
  positions.reserve(rows.size());
  for (const Record& record : sample->fetch_all()) positions.push_back(shown.display_position(record));
  stage_.centre = spread_of(positions).centre;
}

void Observer::survey_particles(Simulation& simulation) {
  const std::shared_ptr<const Particles> particles = simulation.state().columns;
  const auto has_stars = [](const Particles& all) {
    return std::ranges::any_of(all.component, [](Component kind) {
      return kind == Component::disc || kind == Component::bulge || kind == Component::star;
    });
  };
  // A scene of gas alone is read back from a GPU until its first star has formed.
  const bool gas_is_dusty = simulation.scene().gas.flows() &&
                            ((gas_is_dusty_ && known_ == particles) || has_stars(*particles) ||
                             (forms_stars_on_gpu(simulation) && has_stars(*simulation.present_columns())));
  const bool same_dust = std::exchange(gas_is_dusty_, gas_is_dusty) == gas_is_dusty;
  // Star formation alone does not renew the survey, so that the dust's centre does not jitter.
  const bool differs_by_births =
      known_ && aged_at_ && simulation.scene().gas.model == GasModel::galactic && known_->id == particles->id;
  if (same_dust && (known_ == particles || differs_by_births)) {
    known_ = particles;
    return;
  }
  aged_at_.reset();
  // Stars keep their ages after a rewind, a change of method, a merger, or the addition of particles.
  std::vector<float> ages = star_ages(simulation);
  if (known_) {
    const RowMap moved(*known_, *particles);
    for (std::size_t i = 0; i < known_->size(); ++i) {
      const std::optional<std::uint32_t> row = moved(i);
      if (row && known_->component[i] == particles->component[*row]) ages[*row] = (*ages_)[i];
    }
    age_born_stars(simulation, ages);
    if (!moved.keeps_rows()) shading_throttle_.mark_urgent();
  }
  ages_ = std::make_shared<const std::vector<float>>(std::move(ages));
  survey_ = LandmarkSurvey(*particles, gas_is_dusty);
  landmark_throttle_.mark_urgent();
  known_ = particles;
}

void Observer::follow_births(const Simulation& simulation) {
  if (simulation.scene().gas.model != GasModel::galactic) {
    birth_rates_ = nullptr;
    portrait_ = nullptr;
    return;
  }
  const bool is_on_gpu = forms_stars_on_gpu(simulation);
  if (std::exchange(aged_at_, simulation.time()) == simulation.time() && birth_rates_ &&
      (portrait_ != nullptr) == is_on_gpu)
    return;
  portrait_ = nullptr;  // first, so that its memory is reused
  if (is_on_gpu) {
    for (const auto& module : simulation.propagator().modules()) {
      if (!portrait_) portrait_ = module->portray(simulation.state());
    }
    if (!birth_rates_ || birth_rates_->size() != simulation.size())
      birth_rates_ = std::make_shared<const std::vector<float>>(simulation.size());
    return;
  }
  std::vector<float> ages = *ages_;
  age_born_stars(simulation, ages);
  ages_ = std::make_shared<const std::vector<float>>(std::move(ages));
  birth_rates_ = std::make_shared<const std::vector<float>>(birth_rates(simulation));
}

// The scale is fitted once, so that a colour keeps its meaning as the scene evolves. A particle field is the
// exception, since its range cannot be foreseen.
void Observer::shade(Simulation& simulation, Progress& progress) {
  const bool by_speed = colouring_ == Colouring::speed;
  if (by_speed && shading_) return;
  if (portrait_ && render::is_portrayed(colouring_) && shading_ &&
      shading_->parts.size() == simulation.size())
    return;
  const bool by_column = colouring_ == Colouring::column;
  std::vector<double> values = by_column ? column_of(simulation, column_)
                               : colouring_ == Colouring::age
                                   ? std::vector<double>(ages_->begin(), ages_->end())
                                   : values_of(colouring_, simulation, progress);
  const double unit = colouring_ == Colouring::force_error ? 100 : 1;
  render::Shading shading{by_column  ? column_scale(column_, values, simulation.scene())
                          : shading_ ? shading_->scale
                                     : scale_for(colouring_, values, simulation),
                          std::vector<float>(by_speed ? 0 : values.size())};
  for (std::size_t i = 0; i < shading.parts.size(); ++i)
    shading.parts[i] = shading.scale.fraction_of(unit * values[i]);
  shading_ = std::make_shared<const render::Shading>(std::move(shading));
}

void Observer::refresh(Simulation& simulation, const View& view, double aspect, bool throttled,
                       Progress& progress) {
  move_stage(simulation, view);
  locate_hosts(simulation, view);
  survey_particles(simulation);
  follow_births(simulation);
  landmark_throttle_.run(throttled, [&] { landmarks_ = survey_.measure(simulation, subject(simulation)); });
  if (view.trails == 0 || trail_recorder_.is_empty()) trail_recorder_.note(simulation, view, false);

  if (colouring_ != view.colour || column_ != view.colour_column) {
    colouring_ = view.colour;
    column_ = view.colour_column;
    shading_ = nullptr;
    shading_throttle_.mark_urgent();
  }
  if (colouring_ != Colouring::population && colouring_ != Colouring::galaxy)
    shading_throttle_.run(throttled, [&] { shade(simulation, progress); });
  collect_trails(simulation);
  const bool is_from_sun = view.from_sun != SunView::off;
  vantage_ =
      is_from_sun ? std::make_shared<const render::Vantage>(survey_vantage(simulation, view)) : nullptr;

  const std::pair wanted(View{.radius = view.radius,
                              .offset = view.offset,
                              .elevation = view.elevation,
                              .azimuth = view.azimuth,
                              .field = view.field,
                              .level = view.level,
                              .roll = view.roll},
                         aspect);
  if (std::exchange(field_view_, wanted) != wanted) field_throttle_.mark_stale();
  if (view.field == FieldView::off || is_from_sun) {
    field_ = nullptr;
    return;
  }
  field_throttle_.run(throttled, [&] {
    field_ = std::make_shared<const render::FieldImage>(
        render_field_image(simulation, view, stage_, aspect, progress));
  });
}

render::Subject Observer::subject(const Simulation& simulation) const {
  const bool needs_velocities = shading_ ? colouring_ == Colouring::speed : landmarks_ != nullptr;
  const bool has_rates = birth_rates_ && birth_rates_->size() == simulation.size();
  std::vector<std::string> names;
  for (const Galaxy& galaxy : simulation.scene().galaxies) names.push_back(galaxy.name);
  return {simulation.state().positions(),
          simulation.frame(),
          simulation.state().columns,
          stage_,
          simulation.scene().axes(),
          simulation.time(),
          simulation.scene().units,
          shading_,
          nullptr,
          trails_,
          field_,
          needs_velocities ? simulation.state().velocities() : nullptr,
          shading_ ? nullptr : landmarks_,
          ages_,
          std::move(names),
          gas_is_dusty_,
          has_rates ? birth_rates_ : nullptr,
          simulation.redshift(),
          has_rates && forms_stars_on_gpu(simulation) ? portrait_ : nullptr,
          hosts_,
          vantage_};
}

}  // namespace sombrero::studio
