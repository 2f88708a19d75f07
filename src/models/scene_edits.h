#pragma once

// Keeps an edited scene consistent. A halo is specified by exactly one of its mass, its flat rotation speed
// and its virial mass. These functions convert between them, so that the user can edit any one.

#include "sombrero/core/scene.h"

namespace sombrero::models {

/// One of &Halo::mass, &Halo::speed and &Halo::virial_mass.
using HaloMeasure = double Halo::*;

/// The measure as specified, or else converted, to four significant figures. It is 0 where it is undefined,
/// as the speed is for any profile but the logarithmic one.
double measure_of(const Halo& halo, HaloMeasure measure, const Scene& scene);

/// Specifies the halo by this measure from now on, keeping its scale radius. A value of 0 removes the halo.
void set_measure(Halo& halo, HaloMeasure measure, double value, const Scene& scene);

/// Resolves the conflicts that an edit has caused, in favour of the edited values. A new measure replaces the
/// old one. A halo that was specified by its speed, and has a new profile, gets the mass at which its
/// circular speed peaks at that value. An edit that gives two measures is left for generate() to reject.
/// A new softening replaces the parts' own. The window, the command line and Python all call this.
void reconcile_edit(const Scene& before, Scene& edited);

}  // namespace sombrero::models
