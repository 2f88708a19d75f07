// The settings of steps, softenings and parts from files.

#include "scene/module_declaration.h"

namespace sombrero {

void describe_dynamics(const Section& add, Scene& scene) {
  add({"stepping", "Time steps"}, choice(scene.stepping, kSteppingNames),
      "With individual, each particle halves dt as often as it needs; auto is that unless you give dt, or "
      "run a preset unchanged");
  add.when((scene.stepping == Stepping::individual && scene.integrator != Integrator::rkn8) ||
           module_with_forces(scene) != nullptr || scene.cosmology.expands() || scene.follows_encounters())(
      "step_accuracy", &scene.step_accuracy,
      "Individual steps go as its square root; auto is 0.02, and less for few particles and for tracers",
      Quantity::none, {1e-8, 1});
  add.when(scene.integrator == Integrator::rkn8)(
      "step_tolerance", &scene.step_tolerance,
      "The relative error that rkn8 allows in one step; auto is 1e-8, and 1e-6 on the GPU", Quantity::none,
      {1e-15, 1e-3});
  add({"backwards", "Run backwards"}, &scene.backwards, "Time runs backwards, by dt at each step");
  Section{add.list, add.prefix, Effect::regenerates}(
      "start_time", &scene.start_time, "What the clock reads at the start; auto is 0, or a file's own time",
      Quantity::time);
  add({"collisional", "Real bodies"}, &scene.collisional,
      "Whether each particle is one star or planet, not a sample of a smooth distribution; it decides a "
      "softening and an integrator left on auto");
  const Section encounters = add.when(scene.follows_encounters());
  encounters(
      "relativity", &scene.relativity,
      "Real bodies feel post-Newtonian terms, up to the emission of gravitational waves; auto is on if "
      "one of them is a black hole and the speed of light is known");
  encounters("speed_of_light", &scene.speed_of_light,
             "For the post-Newtonian terms; auto takes that of the units, but n-body units have none",
             Quantity::speed, kPositive);
  encounters("collisions", &scene.collisions,
             "Real bodies merge when they touch; auto is on if they have radii, and can be followed");
  add({"own_softenings", "Softening by part"}, &scene.own_softenings,
      "Each part keeps its own softening, fitted or from its file. It turns on when they differ, and off "
      "when you set softening");
  for (std::size_t kind = 0; kind < kComponentNames.size(); ++kind) {
    add.inside("softenings")(kComponentNames[kind], &scene.softenings[kind],
                             "This component's own softening; auto takes that of the scene", Quantity::length,
                             kNotNegative);
  }
}

void describe_file_part(const Section& add, FilePart& part) {
  using enum Quantity;
  add({"path", "File"}, &part.path, "A particle file, to join the scene as one more galaxy");
  add.when(part.sky.distance == 0)("position", &part.position, "Where it is put", length);
  add.when(part.sky.distance == 0)("velocity", &part.velocity, "The velocity that it is given", speed);
  add({"inclination", "Tilt"}, &part.inclination, "Tilt of its x-y plane", angle, kAngle);
  add({"node", "Direction of tilt"}, &part.node, "Direction of the tilt's axis, from x towards y", angle,
      kAngle);
  add({"recentre", "Centre it first"}, &part.recentre,
      "First bring its centre of mass to rest at the origin; auto does, except for a catalogue of the sky");
  describe_sky_place(add.inside("sky", "Place on the sky"), part.sky);
}

}  // namespace sombrero
