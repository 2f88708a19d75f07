// The settings for starting from today, and for tidal streams.

#include "scene/setting_section.h"

namespace sombrero {

void describe_age(const Section& add, Scene& scene) {
  using enum Quantity;
  add({"age", "Start this long ago"}, &scene.age,
      "Takes the parts' places as today's, and starts this much earlier, where they must be to arrive there",
      time, kNotNegative);
  const Section arrival = add.when(scene.age > 0).inside("arrival");
  const Section trials = arrival.when(scene.arrival.correct != false);
  arrival({"correct", "Correct by trial runs"}, &scene.arrival.correct,
          "Whether small trial runs correct the start for the tides of live satellites; auto leaves out "
          "light ones, such as star clusters");
  trials({"trials", "Most trial runs"}, &scene.arrival.trials, "The largest number of those runs", none,
         {1, 100});
  trials({"particles", "Particles in a trial"}, &scene.arrival.particles,
         "The largest number of particles that a live satellite has in those runs", none, {100, 2e9});
}

void describe_sky_place(const Section& add, SkyPoint& place) {
  using enum Quantity;
  constexpr Range kPlausible{-1e6, 1e6};
  const Section present = add.when(place.distance > 0);
  add("distance", &place.distance,
      "Its distance from the Sun. Above 0, the sky keys take the place of position and velocity", length,
      {0, 1e9});
  present({"ra", "Right ascension"}, &place.ra, "Its right ascension, in ICRS", angle, kAngle);
  present({"dec", "Declination"}, &place.dec, "Its declination", angle, {-90, 90});
  present({"pmra", "Proper motion in RA"}, &place.pmra,
          "Its proper motion in mas a year, with the factor cos(dec)", none, kPlausible);
  present({"pmdec", "Proper motion in Dec"}, &place.pmdec, "The same in declination", none, kPlausible);
  present("radial_velocity", &place.radial_velocity, "Its heliocentric radial velocity", speed, kPlausible);
}

void describe_stream(const Section& add, Stream& stream) {
  const Section sprayed = add.when(stream.model == StreamModel::spray);
  add("model", choice(stream.model, kStreamModelNames),
      "With live, tides strip its particles; with spray it is rigid, and releases massless stars");
  sprayed("prescription", choice(stream.prescription, kSprayPrescriptionNames),
          "Where sprayed stars start, and how fast: after Chen et al. (2025) or Fardal et al. (2015)");
  sprayed({"duration", "Duration of release"}, &stream.duration,
          "The time in which it releases all its stars; auto is 1.25 times age, which leaves a fifth today",
          Quantity::time, kPositive);
}

}  // namespace sombrero
