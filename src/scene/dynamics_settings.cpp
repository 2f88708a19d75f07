// The settings of steps, softenings, analytic potentials and parts from files.

#include "scene/module_declaration.h"

namespace sombrero {

void describe_dynamics(const Section& add, Scene& scene) {
  add({"stepping", "Time steps"}, choice(scene.stepping, kSteppingNames),
      "With individual, each particle halves dt as often as it needs; auto is that unless you give dt, or "
      "run a preset unchanged");
  add.when(scene.stepping == Stepping::individual || module_with_forces(scene) != nullptr ||
           scene.cosmology.expands() || scene.integrator == Integrator::hermite)(
      "step_accuracy", &scene.step_accuracy,
      "Individual steps go as its square root; auto is 0.02, and less for few particles and for tracers",
      Quantity::none, {1e-8, 1});
  add({"backwards", "Run backwards"}, &scene.backwards, "Time runs backwards, by dt at each step");
  add({"collisional", "Real bodies"}, &scene.collisional,
      "Whether each particle is one star or planet, not a sample of a smooth distribution; it decides a "
      "softening and an integrator left on auto");
  add({"own_softenings", "Softening by part"}, &scene.own_softenings,
      "Each part keeps its own softening, fitted or from its file. It turns on when they differ, and off "
      "when you set softening");
  for (std::size_t kind = 0; kind < kComponentNames.size(); ++kind) {
    add.inside("softenings")(kComponentNames[kind], &scene.softenings[kind],
                             "This component's own softening; auto takes that of the scene", Quantity::length,
                             kNotNegative);
  }
}

void describe_potential(const Section& add, AnalyticPotential& potential) {
  using enum Quantity;
  add("kind", choice(potential.kind, kPotentialKindNames), "The formula of a fixed field");
  add("mass", &potential.mass, "Its whole mass; for nfw, 4 pi times the scale density and radius cubed", mass,
      kNotNegative);
  add({"speed", "Rotation speed"}, &potential.speed, "For logarithmic: the flat rotation speed", speed,
      kNotNegative);
  add({"radius", "Scale radius"}, &potential.radius,
      "Scale or core radius; for power-law the cutoff, and for bar the width", length, kNotNegative);
  add({"height", "Scale height"}, &potential.height, "For miyamoto-nagai and bar: the scale height", length,
      kPositive);
  add({"axis_ratio", "Roundness"}, &potential.axis_ratio,
      "A sphere's potential is squeezed along z by this factor", none, {0.5, 2});
  add({"slope", "Density slope"}, &potential.slope, "For power-law: density falls as radius to this power",
      none, {0, 1.95});
  add({"length", "Half-length"}, &potential.length, "For bar: from the centre to a tip", length, kPositive);
  add("pattern_speed", &potential.pattern_speed, "For bar: how fast it turns, from x towards y",
      angular_speed);
  add({"angle", "Starting angle"}, &potential.angle, "For bar: its direction at time 0, from x towards y",
      angle, kAngle);
  add("position", &potential.position, "Its centre", length);
}

void describe_file_part(const Section& add, FilePart& part) {
  using enum Quantity;
  add({"path", "File"}, &part.path, "A particle file, to join the scene as one more galaxy");
  add("position", &part.position, "Where it is put", length);
  add("velocity", &part.velocity, "The velocity that it is given", speed);
  add({"inclination", "Tilt"}, &part.inclination, "Tilt of its x-y plane", angle, kAngle);
  add({"node", "Direction of tilt"}, &part.node, "Direction of the tilt's axis, from x towards y", angle,
      kAngle);
  add({"recentre", "Centre it first"}, &part.recentre,
      "First bring its centre of mass to rest at the origin; auto does, except for a catalogue of the sky");
}

}  // namespace sombrero
