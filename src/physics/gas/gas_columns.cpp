#include "physics/gas/gas_columns.h"

#include "particles/columns.h"
#include "physics/gas/sph.h"
#include "scene/gas_scale.h"
#include "sombrero/core/errors.h"

namespace sombrero::gas {

std::optional<std::string> complete_energies(const Scene& scene, Particles& particles) {
  if (!scene.gas.flows() || std::ranges::count(particles.component, Component::gas) == 0) return std::nullopt;
  const std::optional<double> usual = usual_energy(scene);
  const bool is_imposed = scene.gas.model == GasModel::isothermal && scene.gas.sound_speed;
  std::vector<double>& energies = make_optional_column(particles, "u");
  std::size_t missing = 0;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.component[i] != Component::gas) continue;
    if (!(particles.mass[i] > 0))
      throw InputError(
          "the gas particle with id {} has no mass, and so no density; remove it, or make it a tracer",
          particles.id[i]);
    if (!is_imposed && (energies[i] < 0 || std::isinf(energies[i])))
      throw InputError(
          "the gas particle with id {} has a thermal energy u of {:g}; it must be finite and not negative",
          particles.id[i], energies[i]);
    if (!is_imposed && !std::isnan(energies[i])) continue;
    if (!usual)
      throw InputError(
          "the gas particle with id {} has no thermal energy; give it in a column u, or set gas.sound_speed",
          particles.id[i]);
    energies[i] = *usual;
    ++missing;
  }
  if (missing == 0 || scene.gas.sound_speed) return std::nullopt;
  return fmt::format("{} gas particles have no thermal energy u, so they start at gas.temperature, {:g} K",
                     missing, scene.gas.temperature);
}

std::shared_ptr<const GasState> state_of(const Scene& scene, const Frame& frame, const Particles& particles,
                                         std::span<const Record> positions,
                                         std::span<const Record> velocities, double time) {
  constexpr float kFirstViscosity = 1;  // which decays unless there is a shock already
  constexpr double kWidestRange = 1e18;
  double total = 0;
  for (std::size_t i = 0; i < particles.size(); ++i)
    total += particles.component[i] == Component::gas ? particles.mass[i] : 0;
  GasState state{.mass_unit = total > 0 ? total : 1};
  state.particles.reserve(std::ranges::count(particles.component, Component::gas));
  const std::span<const double> energies = particles.optional_column("u");
  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    if (particles.component[i] != Component::gas) continue;
    const double energy = energies[i] / square(frame.speed);
    if (energy > kWidestRange || particles.mass[i] * kWidestRange < total)
      throw InputError("the gas particle with id {} is too {} beside the rest of the scene for float32",
                       particles.id[i], energy > kWidestRange ? "hot" : "light");
    state.particles.push_back({.row = i,
                               .mass = static_cast<float>(particles.mass[i] / total),
                               .energy = static_cast<float>(energy),
                               .acceleration = glm::vec3(0),
                               .wanted_step = 1e30F,
                               .density = 1,
                               .viscosity = kFirstViscosity});
  }
  Sph sph(law_of(scene, frame, state.mass_unit), state.particles, positions);
  sph.guess_supports();
  for_each_index(sph.particles.size(), [&](std::size_t i) {
    const GasParticle& particle = sph.particles[i];
    sph.predict(i, positions[particle.row], velocities[particle.row], particle.energy, 0, true);
  });
  const HubbleFlow flow = scene.cosmology.expands() ? Expansion(scene).flow_at(time) : HubbleFlow();
  sph.evaluate(flow.in_unit(frame.time), Progress::unwatched());
  state.particles = std::move(sph.particles);
  return std::make_shared<const GasState>(std::move(state));
}

void fill_columns(const GasState& gas, const Frame& frame, int dimensions, Particles& particles) {
  if (gas.particles.empty()) return;
  const auto fill = [&](std::string_view name, float GasParticle::*field, double unit) {
    std::vector<double>& column = make_optional_column(particles, name);
    for_each_index(gas.particles.size(),
                   [&](std::size_t i) { column[gas.particles[i].row] = unit * gas.particles[i].*field; });
  };
  fill("u", &GasParticle::energy, square(frame.speed));
  fill("density", &GasParticle::density, gas.mass_unit / std::pow(frame.length, dimensions));
  fill("smoothing_length", &GasParticle::support, frame.length);
}

void clear_columns(Particles& particles) {
  drop_measured_columns(particles);
  const auto energies = particles.optional_columns.find("u");
  if (energies == particles.optional_columns.end()) return;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.component[i] == Component::gas) energies->second[i] = NAN;
  }
  if (std::ranges::all_of(energies->second, [](double u) { return std::isnan(u); }))
    particles.optional_columns.erase(energies);
}

}  // namespace sombrero::gas
