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
        {"radius", "Radius", {.length = 1}},  // real bodies merge when they touch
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

std::string unit_label(const UnitPowers& powers, const Units& units, int axes) {
  if (units.length.empty()) return "";
  std::string numerator, denominator;
  for (const auto& [name, power] : {std::pair(units.mass, powers.mass),
                                    {units.length, powers.length + axes * powers.volume},
                                    {units.velocity, powers.speed},
                                    {units.time, powers.time}}) {
    const bool is_compound = name.find_first_of("/ ") != std::string_view::npos;
    const bool needs_brackets = is_compound && power != 1;
    std::string factor = needs_brackets ? fmt::format("({})", name) : std::string(name);
    if (std::abs(power) > 1) factor += fmt::format("^{}", std::abs(power));
    if (power > 0) numerator += (numerator.empty() ? "" : " ") + factor;
    if (power < 0) denominator += "/" + factor;
  }
  return (numerator.empty() && !denominator.empty() ? "1" : numerator) + denominator;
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
