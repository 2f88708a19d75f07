#pragma once

// The masses and sizes of recoiling potentials.

#include "scene/analytic_field.h"

namespace sombrero {

/// G times the mass within a radius, once the fields have grown. They share a centre.
double enclosed_mass(std::span<const AnalyticField> parts, double radius);
/// The radius within which G times the mass has that value, or 0 if a point mass alone exceeds it.
double radius_enclosing(std::span<const AnalyticField> parts, double mass);

/// The mass with which a potential recoils, in the scene's units: its `inertia`, its whole mass, or M200.
double inertia_of(const AnalyticPotential& potential, const Scene& scene);

}  // namespace sombrero
