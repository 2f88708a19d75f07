#include "scene/fields.h"

#include "particles/columns.h"
#include "scene/module_declaration.h"

namespace sombrero {

std::span<const ParticleField> particle_fields() {
  static const std::vector<ParticleField> kAll = [] {
    std::vector<ParticleField> fields = {
        {"metallicity", "Metallicity"},            // the mass fraction of metals
        {"birth_time", "BirthTime", {.time = 1}},  // on the scene's clock
        {"u", "InternalEnergy", {.speed = 2}},     // thermal energy per unit mass
        {"density", "Density", {.mass = 1, .volume = -1}, FieldRole::derived},
        {"smoothing_length", "SmoothingLength", {.length = 1}, FieldRole::derived},  // the support radius
        {"eps", "SofteningLength", {.length = 1}},                                   // Plummer softening
    };
    for (const ModuleDeclaration& module : module_declarations())
      fields.insert(fields.end(), module.fields.begin(), module.fields.end());
    return fields;
  }();
  return kAll;
}

const ParticleField* find_field(std::string_view text, std::string_view ParticleField::*key) {
  const auto found = std::ranges::find(particle_fields(), text, key);
  return found != particle_fields().end() ? &*found : nullptr;
}

std::string unit_label(const UnitPowers& powers, const Scene& scene) {
  const Units units = units_of(scene.units);
  std::string label;
  for (const auto& [name, power] : {std::pair(units.mass, powers.mass),
                                    {units.velocity, powers.speed},
                                    {units.length, powers.length + scene.axes() * powers.volume},
                                    {units.time, powers.time}}) {
    if (power == 0 || name.empty()) continue;
    label += power < 0 ? "/" : (label.empty() ? "" : " ");
    const std::string base =
        name.find('/') == std::string_view::npos ? std::string(name) : fmt::format("({})", name);
    label += std::abs(power) == 1 ? std::string(name) : fmt::format("{}^{}", base, std::abs(power));
  }
  return label;
}

void convert_fields(Particles& particles, const UnitFactors& factors) {
  for (double& mass : particles.mass) mass *= factors.mass;
  for (const ParticleField& field : particle_fields())
    scale_optional_column(particles, field.name, factors.of(field.units));
}

bool has_derived_fields(const Particles& particles) {
  return std::ranges::any_of(particle_fields(), [&](const ParticleField& field) {
    return field.role == FieldRole::derived && particles.optional_columns.contains(field.name);
  });
}

void drop_derived_fields(Particles& particles) {
  for (const ParticleField& field : particle_fields()) {
    if (field.role == FieldRole::derived) particles.optional_columns.erase(std::string(field.name));
  }
}

}  // namespace sombrero
