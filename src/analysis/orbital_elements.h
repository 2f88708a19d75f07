#pragma once

#include "sombrero/core/vectors.h"

namespace sombrero {

/// The osculating Kepler elements of a relative orbit. Angles are in degrees, and refer to the x-y plane and
/// the x axis. An orbit in that plane has its node on the x axis, and a circular orbit has its pericentre at
/// the node, so that the angles still give the body's position.
struct OrbitalElements {
  double semi_major_axis = NAN;  // negative for a hyperbola, and infinite for a parabola
  double eccentricity = NAN;
  double inclination = NAN;  // over 90 for a retrograde orbit
  double node = NAN;         // the longitude of the ascending node
  double argument_of_pericentre = NAN;
  double true_anomaly = NAN;
  double mean_anomaly = NAN;  // of a hyperbola it is negative before the pericentre, and has no limit
  double pericentre = NAN;
  double apocentre = NAN;  // this and the period are infinite unless the orbit is bound
  double period = NAN;     // as a length over a speed
};

/// `mu` is G times the sum of the two masses. All are NaN if that, or the separation, is zero.
OrbitalElements orbital_elements(const Vec3& offset, const Vec3& velocity, double mu);

}  // namespace sombrero
