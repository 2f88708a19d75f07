#pragma once

// A halo is given by exactly one of its mass, its flat rotation speed and its virial mass. These functions
// convert between them, so that an edit of any one works.

#include "sombrero/core/scene.h"

namespace sombrero::models {

/// One of &Halo::mass, &Halo::speed and &Halo::virial_mass.
using HaloMeasure = double Halo::*;

/// As it is given, or else converted, to four figures. It is 0 where it has no meaning, as the speed of any
/// profile but the logarithmic one.
double measure_of(const Halo& halo, HaloMeasure measure, const Scene& scene);

/// Gives the halo by this measure from now on. It keeps its scale radius. A value of 0 removes the halo.
void set_measure(Halo& halo, HaloMeasure measure, double value, const Scene& scene);

/// Settles the conflicts that an edit has made, in favour of what it changed. A new measure replaces the old
/// one. A halo that was given by its speed, and has a new profile, gets the mass at which its circular speed
/// peaks at that value. An edit that gives two measures is left for the builder to refuse.
void reconcile_halos(const Scene& before, Scene& edited);

}  // namespace sombrero::models
