#include "sombrero/core/settings.h"

#include "scene/individual_stars.h"
#include "scene/module_declaration.h"

namespace sombrero {
namespace {

using enum Quantity;

constexpr Range kShare{0, 1000};
constexpr std::string_view kShareHelp = "Its part of the particle count, relative to the other shares";

void describe_physics(const Section& add, Scene& scene) {
  const bool is_blur = scene.method == Method::blur, is_classic = scene.method == Method::blur_classic;
  Choice method = choice(scene.method, kMethodNames);
  method.set = [&scene](std::size_t index) {
    scene.method = static_cast<Method>(index);
    scene.method_is_stated.value = true;
  };
  add("method", std::move(method), "How forces are found; auto takes the fastest that meets the tolerance");
  add("device", choice(scene.device, kDeviceNames),
      "Where it runs; auto times the CPU against a real GPU, if there is one");
  add("integrator", choice(scene.integrator, kIntegratorNames),
      "The time-stepping scheme; auto takes hermite or hybrid for real bodies and massive black holes, rkn8 "
      "for test particles in hosts, and else leapfrog");
  add({"dt", "Time step"}, &scene.dt, "The time step; with individual steps, the longest", time, kPositive);
  add("softening", &scene.softening,
      "Forces are smoothed below this distance; auto fits one to each part, and gives real bodies none",
      length, kNotNegative);
  add({"power", "Force law exponent"}, &scene.power,
      "Force falls as distance to this power; 2 is Newton's law", none, {0.5, 3});
  add({"G", "Gravity constant G"}, &scene.gravitational_constant,
      "The gravitational constant; auto takes that of the units", none, kNotNegative);
  add({"periodic", "Periodic box side"}, &scene.periodic,
      "The side of a box that wraps on every axis; 0 is open space", length, kNotNegative);
  add({"drag", "Drag rate"}, &scene.drag, "Velocities decay at this rate", rate, kNotNegative);
  add({"field", "Uniform field"}, &scene.field, "A uniform external acceleration", acceleration);
  add.when(is_blur)(
      "close_pairs", &scene.close_pairs,
      "Blur adds the pull of near neighbours; false leaves its pyramid alone, to show what that misses");
  add.when(is_blur || is_classic)(
      {"grid", "Grid cells a side"}, &scene.grid,
      "Cells a side of blur's base level. 0 has none, or without close pairs takes 64 in 3D and 512 in 2D",
      none, {0, 8192});
  add.when(is_blur)(
      "refinement", &scene.refinement,
      "How readily blur adds finer levels: 2 halves the error that it allows, 0 keeps to the base level",
      none, {0, 1000});
  add.when(scene.method == Method::tree)(
      {"theta", "Opening angle"}, &scene.theta,
      "The tree's opening angle: smaller is slower and more accurate, and 0 is exact", none, {0, 1.5});
  add({"tolerance", "Force tolerance"}, &scene.tolerance,
      "The relative force error that method auto allows: 99% of the particles stay within it", none,
      {1e-12, 1});

  const Section classic = add.when(is_classic).inside("classic");
  classic({"range", "Blur width"}, &scene.classic.range,
          "The width of one pass of blur-classic, and so gravity's range", length, kPositive);
  classic({"passes", "Passes a step"}, &scene.classic.passes, "How many times the image is blurred each step",
          none, {1, 32});
  classic("strength", &scene.classic.strength, "At 1 the pull is exact one blur width from a mass", none,
          {0, 1000});
  classic({"memory", "Image memory"}, &scene.classic.memory, "The part of the last step's image that is kept",
          none, {0, 0.99});
}

void describe(const Section& add, Disc& disc, bool is_3d) {
  const Section present = add.when(disc.mass > 0);
  add("mass", &disc.mass, "Mass of the exponential disc; 0 leaves it out", mass, kNotNegative);
  present("scale_length", &disc.scale_length, "Surface density falls by e over this distance", length,
          kPositive);
  present.when(is_3d)({"height", "Scale height"}, &disc.height, "Density falls as sech^2(z / height)", length,
                      kPositive);
  present({"toomre_q", "Stability (Toomre Q)"}, &disc.toomre_q,
          "Stability at 2.4 scale lengths: below 1 the disc fragments, above 2 it stays smooth", none,
          {0, 10});
  add({"retrograde", "Turns clockwise"}, &disc.retrograde, "Turn the galaxy clockwise");
  present({"share", "Particle share"}, &disc.share, kShareHelp, none, kShare);
}

template <class Spheroid>
void describe_anisotropy(const Section& add, Spheroid& part, bool is_3d) {
  add.when(is_3d || part.anisotropy != 0)(
      {"anisotropy", "Orbit anisotropy"}, &part.anisotropy,
      "Binney's beta: above 0 orbits are more radial, and below more circular", none, {-0.5, 0.5});
  add.when(is_3d || part.anisotropy_radius)(
      {"anisotropy_radius", "Anisotropy radius"}, &part.anisotropy_radius,
      "Beyond this, orbits become radial, as in Osipkov and Merritt's models; auto has none", length,
      kPositive);
}

void describe(const Section& add, Bulge& bulge, bool is_3d) {
  const Section present = add.when(bulge.mass > 0);
  add("mass", &bulge.mass, "Mass of the bulge; 0 leaves it out", mass, kNotNegative);
  present("profile", choice(bulge.profile, kBulgeProfileNames), "Its density law");
  present("radius", &bulge.radius,
          "Scale radius; for sersic, the half-light radius seen from above, with the cutoff; for king, the "
          "core's",
          length, kPositive);
  present.when(bulge.profile == BulgeProfile::sersic)({"sersic_index", "Sersic index"}, &bulge.sersic_index,
                                                      "1 is exponential, 4 a classical bulge", none,
                                                      {0.5, 8});
  present.when(bulge.profile == BulgeProfile::king)(
      {"king_w0", "Central depth (W0)"}, &bulge.king_w0,
      "For king: the depth of its well, which sets how concentrated it is", none, {0.5, 12});
  describe_anisotropy(present, bulge, is_3d);
  present.when(is_3d)({"axis_ratio", "Roundness"}, &bulge.axis_ratio,
                      "Polar over equatorial size; 1 is round", none, {0.3, 1});
  present("rotation", &bulge.rotation, "0 has no net rotation; at 1 every star turns with the disc", none,
          {0, 1});
  present({"cutoff", "Outer radius"}, &bulge.cutoff, "Where it fades out; auto is 30 radii, or 8 for sersic",
          length, kPositive);
  present({"share", "Particle share"}, &bulge.share, kShareHelp, none, kShare);
}

void describe(const Section& add, Stars& stars, bool have_true_masses) {
  const Section drawn = add.when(stars.masses == StellarMasses::kroupa);
  constexpr Range kStellarMasses{0.01, stellar::kHeaviestStar};
  add({"masses", "Stellar masses"}, choice(stars.masses, kStellarMassNames),
      "With equal or kroupa, the bulge is a star cluster, and each particle is one star. With kroupa in "
      "galactic "
      "or gadget units, the bulge's mass decides their number");
  drawn({"min_mass", "Lightest star"}, &stars.min_mass, "For kroupa: the lower limit, in solar masses", none,
        kStellarMasses);
  drawn({"max_mass", "Heaviest star"}, &stars.max_mass, "For kroupa: the upper limit, in solar masses", none,
        kStellarMasses);
  add.when(have_true_masses || stars.age > 0)(
      "age", &stars.age, "For kroupa: the stars' age at the start, by which the heaviest may have died", time,
      kNotNegative);
  add.when(stars.are_individual() || stars.binaries > 0)(
      {"binaries", "Binary fraction"}, &stars.binaries,
      "The number of binaries, over that of binaries and single stars together", none, {0, 1});
  add.when(stars.are_individual() || stars.segregation > 0)(
      {"segregation", "Mass segregation"}, &stars.segregation,
      "At 0 the stars are mixed, and at 1 the heavier a star is, the more tightly it is bound", none, {0, 1});
}

void describe(const Section& add, Halo& halo, const Scene& scene) {
  const bool is_virial = halo.virial_mass > 0;
  const Section present = add.when(halo.mode != HaloMode::off);
  const Section live = add.when(halo.mode == HaloMode::live);
  add({"mode", "Kind"}, choice(halo.mode, kHaloModeNames),
      "A live halo is made of particles; a rigid one is a field that moves as one body");
  present("profile", choice(halo.profile, kHaloProfileNames), "Its density law");
  present({"mass", "Total mass"}, &halo.mass, "Mass of the dark halo; 0, with no speed, leaves it out", mass,
          kNotNegative);
  present.when(halo.profile == HaloProfile::logarithmic)(
      {"speed", "Rotation speed"}, &halo.speed,
      "For logarithmic, in place of the mass: the flat rotation speed", speed, kNotNegative);
  present.when(!is_virial)({"radius", "Scale radius"}, &halo.radius, "Scale or core radius", length,
                           kPositive);
  present({"cutoff", "Outer radius"}, &halo.cutoff,
          "Where it fades out; auto is 10 radii, 30 for hernquist, or 2.5 virial radii", length, kPositive);
  present.when(is_virial || scene.has_virial_radii())(
      "virial_mass", &halo.virial_mass,
      "In place of the mass and radius: the mass within the virial radius, as if there were no cutoff", mass,
      kNotNegative);
  present.when(is_virial)("concentration", &halo.concentration,
                          "With virial_mass: the virial radius over the scale radius", none, {1, 100});
  present.when(is_virial)({"overdensity", "Virial overdensity"}, &halo.overdensity,
                          "The mean density within the virial radius, over the critical one", none,
                          {10, 10000});
  present.when(is_virial)({"hubble", "Hubble parameter h"}, &halo.hubble,
                          "The h of that critical density; H is 100 h km/s/Mpc", none, {0.1, 100});
  describe_anisotropy(live, halo, scene.dimensions == 3);
  live({"spin", "Spin parameter"}, &halo.spin,
       "A live halo's spin parameter, after Bullock; below 0 it turns against the disc", none, {-1, 1});
  live({"share", "Particle share"}, &halo.share, kShareHelp, none, kShare);
}

void describe(const Section& add, DustRing& dust, bool is_3d) {
  const Section present = add.when(dust.mass > 0);
  add("mass", &dust.mass, "Mass of the dust ring; 0 leaves it out", mass, kNotNegative);
  present("radius", &dust.radius, "Radius of the ring", length, kPositive);
  present("width", &dust.width, "Its Gaussian width", length, kPositive);
  present.when(is_3d)({"height", "Scale height"}, &dust.height, "Density falls as sech^2(z / height)", length,
                      kPositive);
  present({"share", "Particle share"}, &dust.share, kShareHelp, none, kShare);
}

void describe(const Section& add, GasDisc& disc) {
  const Section present = add.when(disc.mass > 0);
  add("mass", &disc.mass, "Mass of an exponential disc of gas; 0 leaves it out", mass, kNotNegative);
  present("scale_length", &disc.scale_length,
          "Surface density falls by e over this distance; auto is the stars'", length, kPositive);
  present({"height", "Scale height"}, &disc.height,
          "Density falls as sech^2(z / height), which sets its heat; auto is the layer that gas.temperature "
          "holds up",
          length, kPositive);
  present("inner_radius", &disc.inner_radius, "It has a hole this large, and so becomes a ring", length,
          kNotNegative);
  present({"share", "Particle share"}, &disc.share, kShareHelp, none, kShare);
}

void describe(const Section& add, Arms& arms) {
  const Section present = add.when(arms.strength > 0);
  add("strength", &arms.strength,
      "Spiral arms in the disc and dust: at 1 neighbouring orbits touch, and 0 leaves them out", none,
      {0, 2});
  present({"count", "Number of arms"}, &arms.count, "How many arms; two last far longer than more", none,
          {2, 8});
  present({"pitch", "Pitch angle"}, &arms.pitch,
          "The angle between an arm and a circle: smaller is wound tighter", angle, {5, 45});
}

void describe(const Section& add, Bar& bar) {
  add({"length", "Half-length"}, &bar.length,
      "A bar in the disc and dust, from the centre to a tip; 0 leaves it out", length, kNotNegative);
  add.when(bar.length > 0)({"axis_ratio", "Width over length"}, &bar.axis_ratio,
                           "The width of its orbits over their length", none, {0.2, 1});
}

void describe(const Section& add, Clusters& clusters) {
  const Section present = add.when(clusters.count > 0);
  add({"count", "Number"}, &clusters.count, "Globular clusters, one particle each, up to 2% of the particles",
      none, {0, 1e6});
  present({"mass", "Mass of each"}, &clusters.mass, "Mass of one cluster", mass, kNotNegative);
  present({"radius", "Radius of the swarm"}, &clusters.radius, "Plummer radius of the whole swarm", length,
          kPositive);
}

void describe(const Section& add, Tracers& tracers) {
  const Section present = add.when(tracers.share > 0);
  add({"share", "Particle share"}, &tracers.share,
      "Massless stars in a disc, as a part of the particle count; 0 leaves them out", none, kShare);
  present("inner_radius", &tracers.inner_radius, "Where their disc starts", length, kPositive);
  present("outer_radius", &tracers.outer_radius, "Where it ends", length, kPositive);
  present({"height", "Thickness"}, &tracers.height, "Its thickness at the outer radius", length,
          kNotNegative);
  present({"speed", "Speed over circular"}, &tracers.speed, "Starting speed over the circular speed", none,
          {0, 3});
  present({"arms", "Arm strength"}, &tracers.arms,
          "Speeds vary by this part twice around each circle, and wind into two arms", none, {0, 0.9});
  present("eccentricity", &tracers.eccentricity, "Puts them on ellipses that share one axis", none, {0, 0.9});
  present("ring_radius", &tracers.ring_radius,
          "Every orbit turns back at this radius, which makes a ring; auto does not", length, kPositive);
}

void describe(const Section& add, Galaxy& galaxy, const Scene& scene, bool is_on_orbit) {
  const bool is_3d = scene.dimensions == 3;
  add("name", &galaxy.name, "A label");
  const Section placed = add.when(!is_on_orbit && galaxy.sky.distance == 0);
  placed("position", &galaxy.position, "Its centre", length);
  placed("velocity", &galaxy.velocity, "Its bulk velocity", speed);
  add({"inclination", "Tilt"}, &galaxy.inclination, "Tilt of the disc from the x-y plane", angle, kAngle);
  add({"node", "Direction of tilt"}, &galaxy.node, "Direction of the tilt's axis, from x towards y", angle,
      kAngle);
  add("observed_speed", &galaxy.observed_speed, "A measured rotation speed, to compare with; 0 for none",
      speed, kNotNegative);
  add({"black_hole.mass", "Black hole mass"}, &galaxy.black_hole_mass,
      "Mass of the central black hole; 0 leaves it out", mass, kNotNegative);
  describe(add.inside("disc", "Disc"), galaxy.disc, is_3d);
  describe(add.inside("bulge", "Bulge"), galaxy.bulge, is_3d);
  describe(add.when(galaxy.bulge.mass > 0 || galaxy.stars != Stars()).inside("stars", "Individual stars"),
           galaxy.stars, has_physical_stars(galaxy, scene));
  describe(add.inside("halo", "Dark halo"), galaxy.halo, scene);
  describe(add.inside("dust", "Dust ring"), galaxy.dust, is_3d);
  describe(add.inside("gas", "Gas disc"), galaxy.gas);
  const Section of_discs = add.when(galaxy.disc.mass > 0 || galaxy.dust.mass > 0 || galaxy.gas.mass > 0);
  describe(of_discs.inside("arms", "Spiral arms"), galaxy.arms);
  describe(of_discs.inside("bar", "Bar"), galaxy.bar);
  describe(add.inside("clusters", "Globular clusters"), galaxy.clusters);
  describe(add.inside("tracers", "Massless stars"), galaxy.tracers);
  describe_sky_place(add.when(!is_on_orbit).inside("sky", "Place on the sky"), galaxy.sky);
  describe_stream(add.inside("stream", "Tidal stream"), galaxy.stream);
}

void describe(const Section& add, KeplerOrbit& orbit) {
  const Section present = add.when(orbit.pericentre > 0);
  add({"pericentre", "Closest approach"}, &orbit.pericentre,
      "Closest approach of the first two galaxies; 0 uses their own positions", length, kNotNegative);
  present("eccentricity", &orbit.eccentricity, "0 is a circle, 1 a parabola", none, {0, 100});
  present({"separation", "Starting distance"}, &orbit.separation,
          "Starting distance; auto is the apocentre, or at most 8 pericentres", length, kPositive);
  present(
      {"model", "Galaxies taken as"}, choice(orbit.model, kOrbitModelNames),
      "With extended, the orbit is set in the galaxies' true potential; point-masses sets a Kepler orbit");
}

void describe(const Section& add, Cloud& cloud) {
  const Section present = add.when(cloud.mass > 0);
  add("mass", &cloud.mass, "Mass of a structureless cloud; 0 leaves it out", mass, kNotNegative);
  present("shape", choice(cloud.shape, kCloudShapeNames), "A random ball or box, or a rippled lattice");
  present("size", &cloud.size, "Diameter or side; a box or lattice fills the periodic box if there is one",
          length, kPositive);
  present({"dispersion", "Random speed"}, &cloud.dispersion, "Random speed along each axis", speed,
          kNotNegative);
  present({"spin", "Spin rate"}, &cloud.spin, "Angular speed about z, in radians", rate);
  present.when(cloud.shape == CloudShape::lattice)({"perturbation", "Ripple strength"}, &cloud.perturbation,
                                                   "A lattice's root-mean-square displacement, over its side",
                                                   none, {0, 0.5});
  present.when(cloud.shape == CloudShape::lattice)("spectral_index", &cloud.spectral_index,
                                                   "The ripples' power goes as wavenumber to this power",
                                                   none, {-4, 4});
  present({"share", "Particle share"}, &cloud.share, kShareHelp, none, kShare);
}

void describe(const Section& add, Body& body) {
  add("mass", &body.mass, "Mass of a single body", mass, kNotNegative);
  add.when(body.sky.distance == 0)("position", &body.position, "Its position", length);
  add.when(body.sky.distance == 0)("velocity", &body.velocity, "Its velocity", speed);
  describe_sky_place(add.inside("sky", "Place on the sky"), body.sky);
  add("radius", &body.radius, "Real bodies merge when they touch; 0 is a point", length, kNotNegative);
  add("black_hole", &body.black_hole, "Whether it is a black hole");
}

}  // namespace

std::vector<Setting> settings_of(Scene& scene) {
  std::vector<Setting> list;
  const Section add{list, "", Effect::regenerates};
  Section{list, "", Effect::redraws}("description", &scene.description, "One line about the scene");
  add("units", choice(scene.units, kUnitSystemNames),
      "galactic is kpc, Msun, km/s and Myr; n-body has G = 1; gadget is kpc, 1e10 Msun and km/s");
  add("particles", &scene.particles, "How many particles to generate", none, {1, 2e9});
  add({"seed", "Random seed"}, &scene.seed, "The same seed gives the same particles", none, {0, 9e15});
  add("dimensions", &scene.dimensions, "2 keeps everything in the plane z = 0", none, {2, 3});
  describe_age(add, scene);
  describe_physics({list, "", Effect::acts_at_once}, scene);
  describe_dynamics({list, "", Effect::acts_at_once}, scene);
  describe_modules({list, "", Effect::acts_at_once}, scene);
  for (std::size_t i = 0; i < scene.potentials.size(); ++i)
    describe_potential({list, fmt::format("potential.{}.", i + 1), Effect::acts_at_once},
                       scene.potentials[i]);
  for (std::size_t i = 0; i < scene.galaxies.size(); ++i) {
    describe(add.inside(fmt::format("galaxy.{}", i + 1)), scene.galaxies[i], scene,
             i < 2 && scene.orbit.pericentre > 0);
  }
  describe_cosmology(add.inside("cosmology"), scene.cosmology);
  describe(add.inside("orbit"), scene.orbit);
  describe(add.inside("cloud"), scene.cloud);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    describe(add.inside(fmt::format("body.{}", i + 1)), scene.bodies[i]);
  }
  for (std::size_t i = 0; i < scene.files.size(); ++i)
    describe_file_part(add.inside(fmt::format("file.{}", i + 1)), scene.files[i]);
  describe_catalogue(add.inside("catalogue"), scene.catalogue);
  describe_sun({list, "sun.", Effect::redraws}, scene.view.sun);
  describe_view({list, "view.", Effect::redraws}, scene.view);
  return list;
}

std::vector<std::string> keys_with_options() {
  return {"method", "device", "integrator", "particles", "seed",  "dimensions", "dt",      "softening",
          "power",  "G",      "periodic",   "grid",      "theta", "tolerance",  "stepping"};
}

}  // namespace sombrero
