#pragma once

// The table of optional particle fields. Files, Python, unit conversions and colouring all loop over it.

#include "particles/array_layout.h"
#include "sombrero/core/scene.h"

namespace sombrero {

/// A float64 column of Particles::optional_columns, in the scene's units.
struct ParticleField {
  std::string_view name;     // of the column, in tables, in Python and in view.colour
  std::string_view dataset;  // in each PartType group of an HDF5 file
  UnitPowers units = {};     // with the file's convention, these also give its powers of a and h
  FieldRole role = FieldRole::saved;
};

/// The standard fields, and then those of the physics modules.
std::span<const ParticleField> particle_fields();

/// The field with that name, or with that dataset. Null if there is none.
const ParticleField* find_field(std::string_view text,
                                std::string_view ParticleField::*key = &ParticleField::name);

/// Such as "Msun/kpc^3". Empty in n-body units.
std::string unit_label(const UnitPowers& powers, const Units& units, int axes = 3);
inline std::string unit_label(const UnitPowers& powers, const Scene& scene) {
  return unit_label(powers, units_of(scene.units), scene.axes());
}

/// Converts the masses and every optional field.
void convert_fields(Particles& particles, const UnitFactors& factors);

bool has_derived_fields(const Particles& particles);
void drop_derived_fields(Particles& particles);

}  // namespace sombrero
