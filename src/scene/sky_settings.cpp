// The settings of the Sun and of catalogues.

#include "scene/setting_section.h"

namespace sombrero {

void describe_sun(const Section& add, Sun& sun) {
  using enum Quantity;
  add("distance", &sun.distance, "The Sun's distance from the Galactic centre", length, {1e-6, 1e6});
  add("height", &sun.height, "Its height above the Galactic plane", length, {-1e6, 1e6});
  add("velocity", &sun.velocity,
      "Its velocity relative to that centre: inwards, along the Galaxy's rotation, and to the north", speed);
  add("azimuth", &sun.azimuth,
      "Moves it around the Galaxy from the -x axis, anticlockwise as seen from the north", angle, kAngle);
  add({"inclination", "Tilt"}, &sun.inclination,
      "Tilt of the Galactic plane from the x-y plane; 180 suits a disc that turns anticlockwise", angle,
      kAngle);
  add({"node", "Direction of tilt"}, &sun.node, "Direction of the tilt's axis, from x towards y", angle,
      kAngle);
  add("follows", &sun.follows,
      "The Galactic centre: origin, potential.N or galaxy.N. auto is the first mw2014, or else the first "
      "potential if that moves, or else the origin");
}

void describe_catalogue(const Section& add, CatalogueGaps& gaps) {
  using enum Quantity;
  constexpr Range kPlausible{-1e6, 1e6};
  add({"skip_incomplete", "Skip incomplete rows"}, &gaps.skip_incomplete,
      "Leave out a catalogue's rows that lack a value which the other catalogue keys do not give");
  add("distance", &gaps.distance, "The distance of rows that have none, or a parallax that is not positive",
      length, {1e-9, 1e9});
  add({"pmra", "Proper motion in RA"}, &gaps.pmra,
      "The proper motion of rows that lack it, in mas a year, with the factor cos(dec)", none, kPlausible);
  add({"pmdec", "Proper motion in Dec"}, &gaps.pmdec, "The same in declination", none, kPlausible);
  add("radial_velocity", &gaps.radial_velocity, "The heliocentric radial velocity of rows that lack it",
      speed, kPlausible);
}

}  // namespace sombrero
