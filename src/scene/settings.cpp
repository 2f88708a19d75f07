#include "sombrero/core/settings.h"

#include "scene/setting_section.h"

namespace sombrero {
namespace {

using enum Quantity;

constexpr Range kShare{0, 1000};
constexpr std::string_view kShareHelp = "Its part of the particle count, relative to the other shares";

void describe_physics(const Section& add, Scene& scene) {
  add("method", choice(scene.method, kMethodNames),
      "How forces are found; auto takes the fastest that meets the tolerance");
  add("device", choice(scene.device, kDeviceNames),
      "Where it runs; auto times the CPU against a real GPU, if there is one");
  add("integrator", choice(scene.integrator, kIntegratorNames),
      "The time-stepping scheme; hermite sums exact forces in float64, for close encounters");
  add("dt", &scene.dt, "The time step; with individual steps, the longest", time, kPositive);
  add("softening", &scene.softening, "Forces are smoothed below this distance", length, kNotNegative);
  add("power", &scene.power, "Force falls as distance to this power; 2 is Newton's law", none, {0.5, 3});
  add("G", &scene.gravitational_constant, "The gravitational constant; auto takes that of the units", none,
      kNotNegative);
  add("periodic", &scene.periodic, "The side of a box that wraps on every axis; 0 is open space", length,
      kNotNegative);
  add("drag", &scene.drag, "Velocities decay at this rate", rate, kNotNegative);
  add("field", &scene.field, "A uniform external acceleration", acceleration);
  add("close_pairs", &scene.close_pairs,
      "Blur adds the pull of near neighbours; false leaves its pyramid alone, to show what that misses");
  add("grid", &scene.grid,
      "Cells a side of blur's base level. 0 has none, or without close pairs takes 64 in 3D and 512 in 2D",
      none, {0, 8192});
  add("refinement", &scene.refinement,
      "How readily blur adds finer levels: 2 halves the error that it allows, 0 keeps to the base level",
      none, {0, 1000});
  add("theta", &scene.theta, "The tree's opening angle: smaller is slower and more accurate, and 0 is exact",
      none, {0, 1.5});
  add("tolerance", &scene.tolerance,
      "The relative force error that method auto allows: 99% of the particles stay within it", none,
      {1e-12, 1});

  const Section classic = add.inside("classic");
  classic("range", &scene.classic.range, "The width of one pass of blur-classic, and so gravity's range",
          length, kPositive);
  classic("passes", &scene.classic.passes, "How many times the image is blurred each step", none, {1, 32});
  classic("strength", &scene.classic.strength, "At 1 the pull is exact one blur width from a mass", none,
          {0, 1000});
  classic("memory", &scene.classic.memory, "The part of the last step's image that is kept", none, {0, 0.99});
}

void describe(const Section& add, Disc& disc) {
  add("mass", &disc.mass, "Mass of the exponential disc; 0 leaves it out", mass, kNotNegative);
  add("scale_length", &disc.scale_length, "Surface density falls by e over this distance", length, kPositive);
  add("height", &disc.height, "Density falls as sech^2(z / height)", length, kPositive);
  add("toomre_q", &disc.toomre_q,
      "Stability at 2.4 scale lengths: below 1 the disc fragments, above 2 it stays smooth", none, {0, 10});
  add("retrograde", &disc.retrograde, "Turn the galaxy clockwise");
  add("share", &disc.share, kShareHelp, none, kShare);
}

template <class Spheroid>
void describe_anisotropy(const Section& add, Spheroid& part) {
  add("anisotropy", &part.anisotropy,
      "Binney's beta: above 0 orbits are more radial, and below more circular", none, {-0.5, 0.5});
  add("anisotropy_radius", &part.anisotropy_radius,
      "Beyond this, orbits become radial, as in Osipkov and Merritt's models; auto has none", length,
      kPositive);
}

void describe(const Section& add, Bulge& bulge) {
  add("mass", &bulge.mass, "Mass of the bulge; 0 leaves it out", mass, kNotNegative);
  add("profile", choice(bulge.profile, kBulgeProfileNames), "Its density law");
  add("radius", &bulge.radius,
      "Scale radius; for sersic, the half-light radius seen from above, with the cutoff; for king, the "
      "core's",
      length, kPositive);
  add("sersic_index", &bulge.sersic_index, "1 is exponential, 4 a classical bulge", none, {0.5, 8});
  add("king_w0", &bulge.king_w0, "For king: the depth of its well, which sets how concentrated it is", none,
      {0.5, 12});
  describe_anisotropy(add, bulge);
  add("axis_ratio", &bulge.axis_ratio, "Polar over equatorial size; 1 is round", none, {0.3, 1});
  add("rotation", &bulge.rotation, "0 has no net rotation; at 1 every star turns with the disc", none,
      {0, 1});
  add("cutoff", &bulge.cutoff, "Where it fades out; auto is 30 radii, or 8 for sersic", length, kPositive);
  add("share", &bulge.share, kShareHelp, none, kShare);
}

void describe(const Section& add, Halo& halo) {
  add("mode", choice(halo.mode, kHaloModeNames),
      "A live halo is made of particles; a rigid one is a field that moves as one body");
  add("profile", choice(halo.profile, kHaloProfileNames), "Its density law");
  add("mass", &halo.mass, "Mass of the dark halo; 0, with no speed, leaves it out", mass, kNotNegative);
  add("speed", &halo.speed, "For logarithmic, in place of the mass: the flat rotation speed", speed,
      kNotNegative);
  add("radius", &halo.radius, "Scale or core radius", length, kPositive);
  add("cutoff", &halo.cutoff, "Where it fades out; auto is 10 radii, 30 for hernquist, or 2.5 virial radii",
      length, kPositive);
  add("virial_mass", &halo.virial_mass, "In place of the mass and radius: the mass within the virial radius",
      mass, kNotNegative);
  add("concentration", &halo.concentration, "With virial_mass: the virial radius over the scale radius", none,
      {1, 100});
  add("overdensity", &halo.overdensity, "The mean density within the virial radius, over the critical one",
      none, {10, 10000});
  add("hubble", &halo.hubble, "The h of that critical density; H is 100 h km/s/Mpc", none, {0.1, 100});
  describe_anisotropy(add, halo);
  add("spin", &halo.spin, "A live halo's spin parameter, after Bullock; below 0 it turns against the disc",
      none, {-1, 1});
  add("share", &halo.share, kShareHelp, none, kShare);
}

void describe(const Section& add, DustRing& dust) {
  add("mass", &dust.mass, "Mass of the dust ring; 0 leaves it out", mass, kNotNegative);
  add("radius", &dust.radius, "Radius of the ring", length, kPositive);
  add("width", &dust.width, "Its Gaussian width", length, kPositive);
  add("height", &dust.height, "Density falls as sech^2(z / height)", length, kPositive);
  add("share", &dust.share, kShareHelp, none, kShare);
}

void describe(const Section& add, Arms& arms) {
  add("strength", &arms.strength,
      "Spiral arms in the disc and dust: at 1 neighbouring orbits touch, and 0 leaves them out", none,
      {0, 2});
  add("count", &arms.count, "How many arms; two last far longer than more", none, {2, 8});
  add("pitch", &arms.pitch, "The angle between an arm and a circle: smaller is wound tighter", angle,
      {5, 45});
}

void describe(const Section& add, Bar& bar) {
  add("length", &bar.length, "A bar in the disc and dust, from the centre to a tip; 0 leaves it out", length,
      kNotNegative);
  add("axis_ratio", &bar.axis_ratio, "The width of its orbits over their length", none, {0.2, 1});
}

void describe(const Section& add, Clusters& clusters) {
  add("count", &clusters.count, "Globular clusters, one particle each, up to 2% of the particles", none,
      {0, 1e6});
  add("mass", &clusters.mass, "Mass of one cluster", mass, kNotNegative);
  add("radius", &clusters.radius, "Plummer radius of the whole swarm", length, kPositive);
}

void describe(const Section& add, Tracers& tracers) {
  add("share", &tracers.share, "Massless stars in a disc, as a part of the particle count; 0 leaves them out",
      none, kShare);
  add("inner_radius", &tracers.inner_radius, "Where their disc starts", length, kPositive);
  add("outer_radius", &tracers.outer_radius, "Where it ends", length, kPositive);
  add("height", &tracers.height, "Its thickness at the outer radius", length, kNotNegative);
  add("speed", &tracers.speed, "Starting speed over the circular speed", none, {0, 3});
  add("arms", &tracers.arms, "Speeds vary by this part twice around each circle, and wind into two arms",
      none, {0, 0.9});
  add("eccentricity", &tracers.eccentricity, "Puts them on ellipses that share one axis", none, {0, 0.9});
  add("ring_radius", &tracers.ring_radius,
      "Every orbit turns back at this radius, which makes a ring; auto does not", length, kPositive);
}

void describe(const Section& add, Galaxy& galaxy) {
  add("name", &galaxy.name, "A label");
  add("position", &galaxy.position, "Its centre", length);
  add("velocity", &galaxy.velocity, "Its bulk velocity", speed);
  add("inclination", &galaxy.inclination, "Tilt of the disc from the x-y plane", angle, kAngle);
  add("node", &galaxy.node, "Direction of the tilt's axis, from x towards y", angle, kAngle);
  add("observed_speed", &galaxy.observed_speed, "A measured rotation speed, to compare with; 0 for none",
      speed, kNotNegative);
  add("black_hole.mass", &galaxy.black_hole_mass, "Mass of the central black hole; 0 leaves it out", mass,
      kNotNegative);
  describe(add.inside("disc"), galaxy.disc);
  describe(add.inside("bulge"), galaxy.bulge);
  describe(add.inside("halo"), galaxy.halo);
  describe(add.inside("dust"), galaxy.dust);
  describe_gas_disc(add.inside("gas"), galaxy.gas);
  describe(add.inside("arms"), galaxy.arms);
  describe(add.inside("bar"), galaxy.bar);
  describe(add.inside("clusters"), galaxy.clusters);
  describe(add.inside("tracers"), galaxy.tracers);
}

void describe(const Section& add, KeplerOrbit& orbit) {
  add("pericentre", &orbit.pericentre,
      "Closest approach of the first two galaxies; 0 uses their own positions", length, kNotNegative);
  add("eccentricity", &orbit.eccentricity, "0 is a circle, 1 a parabola", none, {0, 100});
  add("separation", &orbit.separation, "Starting distance; auto is the apocentre, or at most 8 pericentres",
      length, kPositive);
  add("model", choice(orbit.model, kOrbitModelNames),
      "With extended, the orbit is set in the galaxies' true potential, so their halos may overlap");
}

void describe(const Section& add, Cloud& cloud) {
  add("mass", &cloud.mass, "Mass of a structureless cloud; 0 leaves it out", mass, kNotNegative);
  add("shape", choice(cloud.shape, kCloudShapeNames), "A random ball or box, or a rippled lattice");
  add("size", &cloud.size, "Diameter or side; a box or lattice fills the periodic box if there is one",
      length, kPositive);
  add("dispersion", &cloud.dispersion, "Random speed along each axis", speed, kNotNegative);
  add("spin", &cloud.spin, "Angular speed about z, in radians", rate);
  add("perturbation", &cloud.perturbation, "A lattice's root-mean-square displacement, over its side", none,
      {0, 0.5});
  add("spectral_index", &cloud.spectral_index, "The ripples' power goes as wavenumber to this power", none,
      {-4, 4});
  add("share", &cloud.share, kShareHelp, none, kShare);
}

void describe(const Section& add, Body& body) {
  add("mass", &body.mass, "Mass of a single body", mass, kNotNegative);
  add("position", &body.position, "Its position", length);
  add("velocity", &body.velocity, "Its velocity", speed);
}

}  // namespace

std::vector<Setting> settings_of(Scene& scene) {
  std::vector<Setting> list;
  const Section add{list, "", Effect::regenerates};
  Section{list, "", Effect::redraws}("description", &scene.description, "One line about the scene");
  add("units", choice(scene.units, kUnitSystemNames),
      "galactic is kpc, Msun, km/s and Myr; n-body has G = 1; gadget is kpc, 1e10 Msun and km/s");
  add("particles", &scene.particles, "How many particles to generate", none, {1, 2e9});
  add("seed", &scene.seed, "The same seed gives the same particles", none, {0, 9e15});
  add("dimensions", &scene.dimensions, "2 keeps everything in the plane z = 0", none, {2, 3});
  describe_physics({list, "", Effect::acts_at_once}, scene);
  describe_dynamics({list, "", Effect::acts_at_once}, scene);
  describe_gas({list, "gas.", Effect::acts_at_once}, scene.gas);
  for (std::size_t i = 0; i < scene.potentials.size(); ++i)
    describe_potential({list, fmt::format("potential.{}.", i + 1), Effect::acts_at_once},
                       scene.potentials[i]);
  for (std::size_t i = 0; i < scene.galaxies.size(); ++i) {
    describe(add.inside(fmt::format("galaxy.{}", i + 1)), scene.galaxies[i]);
  }
  describe_cosmology(add.inside("cosmology"), scene.cosmology);
  describe(add.inside("orbit"), scene.orbit);
  describe(add.inside("cloud"), scene.cloud);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    describe(add.inside(fmt::format("body.{}", i + 1)), scene.bodies[i]);
  }
  for (std::size_t i = 0; i < scene.files.size(); ++i)
    describe_file_part(add.inside(fmt::format("file.{}", i + 1)), scene.files[i]);
  describe_view({list, "view.", Effect::redraws}, scene.view);
  return list;
}

std::vector<std::string> keys_with_options() {
  return {"method", "device", "integrator", "particles", "seed",  "dimensions", "dt",      "softening",
          "power",  "G",      "periodic",   "grid",      "theta", "tolerance",  "stepping"};
}

}  // namespace sombrero
