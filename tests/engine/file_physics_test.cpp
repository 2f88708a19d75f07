// With default settings, a file runs with the physics that it states, alone or as a part of a scene.

#include <fmt/format.h>

#include "engine/cosmic_start.h"
#include "scene/expansion.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/scene_file.h"
#include "support/hdf5_editor.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

class FilePhysics : public testing::Test {
 protected:
  using Keys = std::vector<std::pair<std::string, std::string>>;

  static constexpr double kMass = 27.752 / 64;  // for the critical density in a box of 1000 kpc/h

  struct Started {
    Scene scene;
    Snapshot snapshot;
  };

  [[nodiscard]] Source source_of(const std::string& name, const Keys& keys) const {
    Source source = open_source(io::find_preset(name) ? name : scratch.path(name));
    for (const auto& [key, value] : keys) assign(source.scene, key, value);
    return source;
  }
  [[nodiscard]] Started start(const std::string& name, const Keys& keys = {}) const {
    Source source = source_of(name, keys);
    Snapshot snapshot = start_of(source);
    return {source.scene, std::move(snapshot)};
  }
  [[nodiscard]] std::string refusal(const std::string& name, const Keys& keys = {}) const {
    try {
      start_simulation(source_of(name, keys));
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }
  void save(const std::string& name, const Started& run) const {
    const std::string path = scratch.path(name);
    io::write_particles(path, io::format_named_by(path).value_or(io::FileFormat::table), run.scene,
                        run.snapshot);
  }
  void write(const std::string& name, const std::string& text) const {
    std::ignore = scratch.write(name, text);
  }
  [[nodiscard]] Hdf5Editor edit() const { return Hdf5Editor(scratch.path("s.hdf5")); }

  /// In s.hdf5: 64 particles at rest, on a lattice that fills these sides.
  void add_lattice(int type, const Vec3& sides) const {
    std::vector<double> positions;
    for (int i = 0; i < 64; ++i) {
      const Vec3 x = sides * (Vec3(i % 4, i / 4 % 4, i / 16) / 3.0 * 0.9 + 0.05);
      positions.insert(positions.end(), {x.x, x.y, x.z});
    }
    const std::string group = fmt::format("PartType{}/", type);
    edit()
        .dataset(group + "Coordinates", {64, 3}, positions)
        .dataset(group + "Masses", {64}, std::vector(64, kMass));
    if (type == 0) edit().dataset(group + "InternalEnergy", {64}, std::vector(64, 100.0));
  }
  /// At redshift 1, in an Einstein-de Sitter universe with h = 0.5.
  void add_cosmology(double box) const {
    edit().attribute("Header", "Time", {0.5}).attribute("Header", "Redshift", {1});
    edit().attribute("Header", "Omega0", {1}).attribute("Header", "HubbleParam", {0.5});
    edit().attribute("Header", "BoxSize", {box});
  }
  /// s.std: two of each family along x. The stars' formation times are 2 and -3.
  void write_tipsy(const std::string& parameters) const {
    const Packer pack;
    std::string bytes = pack.of({4.0}) + pack.of({6, 3, 2, 2, 2, 0});
    for (const double x : {0.1, 0.2}) bytes += pack.reals(false, {1, x, 0, 0, 0, 0, 0, 0, 2, 0.014, 0, 0});
    for (const double x : {0.3, 0.4}) bytes += pack.reals(false, {1, x, 0, 0, 0, 0, 0, 0.14, 0});
    for (const double born : {2, -3})
      bytes += pack.reals(false, {1, born / 10, 0.1, 0, 0, 0, 0, 0, born, 0.014, 0});
    write("s.std", bytes);
    write("s.param", parameters);
  }

  Scratch scratch;
};

TEST_F(FilePhysics, GasHasHydrodynamicsIfItHasAnEnergy) {
  add_lattice(0, Vec3(1));
  EXPECT_EQ(start("s.hdf5").scene.gas.model, GasModel::adiabatic);
  EXPECT_FALSE(start("s.hdf5", {{"gas.model", "off"}}).scene.gas.flows());
  EXPECT_THAT(refusal("s.hdf5", {{"integrator", "rk4"}}), HasSubstr("gas.model"));
  write("part.toml", "[[file]]\npath = 's.hdf5'\n");
  EXPECT_TRUE(start("part.toml").scene.gas.flows());
  edit().remove("PartType0/InternalEnergy");
  EXPECT_FALSE(start("s.hdf5").scene.gas.flows());
  write("disc.toml", "particles = 100\nsoftening = 1\ndt = 1\n[[galaxy]]\ngas = { mass = 1e9 }\n");
  EXPECT_TRUE(start("disc.toml").scene.gas.flows());
}

TEST_F(FilePhysics, SwiftStatesItsGas) {
  add_lattice(0, {1, 1, 0});
  edit().attribute("Header", "Dimension", {2}).attribute("Header", "BoxSize", {1, 1, 0.2});
  edit().attribute("HydroScheme", "Adiabatic index", {1.4}).attribute("Policy", "self gravity", {0});
  const Scene scene = start("s.hdf5").scene;
  EXPECT_EQ(std::tuple(scene.dimensions, scene.periodic, scene.gas.gamma, scene.gravity()),
            std::tuple(2, 1.0, 1.4, 0.0));
  edit().attribute("Header", "Dimension", {1});
  EXPECT_THAT(refusal("s.hdf5"), HasSubstr("one dimension"));
}

TEST_F(FilePhysics, ANonCubicBoxIsRefused) {
  add_lattice(1, {4, 1, 1});
  edit().attribute("Header", "BoxSize", {4, 1, 1});
  EXPECT_THAT(refusal("s.hdf5"), HasSubstr("4 by 1 by 1, and only a cube"));
  EXPECT_EQ(refusal("s.hdf5", {{"periodic", "0"}}), "");
  edit().remove("PartType1").attribute("Header", "BoxSize", {1});
  add_lattice(0, {4, 1, 1});
  EXPECT_THAT(refusal("s.hdf5"), HasSubstr("4 by 1 by 1"));
  write_tipsy("bPeriodic = 1\ndzPeriod = 0\ndGasConst = 1\n");
  EXPECT_THAT(refusal("s.std"), HasSubstr("1 by 1 by open"));
}

TEST_F(FilePhysics, TipsyStatesItsSofteningsGammaAndBlackHoles) {
  write_tipsy("dGasConst = 1\ndConstGamma = 1.4\n");
  const Started run = start("s.std");
  save("copy.tipsy", run);
  for (const io::ParticleFile& file :
       {read_path(scratch.path("s.std")), read_path(scratch.path("copy.tipsy"))}) {
    const Particles& particles = file.snapshot.particles;
    EXPECT_EQ(file.scene.gas.gamma, 1.4);
    EXPECT_NEAR(particles.optional_column("u")[0], 5, 1e-5);
    EXPECT_NEAR(particles.optional_column("eps")[0], 0.01, 1e-8);
    EXPECT_NEAR(particles.optional_column("eps")[2], 0.1, 1e-7);
    EXPECT_EQ(particles.component[4], Component::star);
    EXPECT_EQ(particles.component[5], Component::black_hole);
    EXPECT_EQ(particles.optional_column("birth_time")[5], 3);
  }
  write_tipsy("dSoft = 0.7\n");
  EXPECT_EQ(start("s.std").scene.softening, 0.5);
  EXPECT_THAT(refusal("s.std"), HasSubstr("dGasConst"));
  EXPECT_EQ(refusal("s.std", {{"gas.model", "off"}}), "");
}

TEST_F(FilePhysics, EachCodesSofteningsAreRead) {
  add_lattice(1, Vec3(1));
  const auto softening = [&] { return read_path(scratch.path("s.hdf5")).scene.softening.value_or(0); };
  edit().attribute("Parameters", "SofteningHalo", {0.1});
  EXPECT_EQ(softening(), 0.1);
  edit()
      .attribute("Parameters", "SofteningTypeOfPartType1", {2})
      .attribute("Parameters", "SofteningComovingType2", {0.2});
  EXPECT_EQ(softening(), 0.2);
  edit().attribute("Header", "Fixed_ForceSoftening_Keplerian_Kernel_Extent", {0, 1.4, 0, 0, 0, 0});
  EXPECT_EQ(softening(), 0.5);
  edit().attribute("Units", "Unit length in cgs (U_L)", {3.085678e21});
  edit().attribute("GravityScheme",
                   "Maximal physical DM softening length (Plummer equivalent) [internal units]", {0.3});
  EXPECT_EQ(softening(), 0.3);
}

TEST_F(FilePhysics, ACosmologicalSnapshotExpands) {
  add_lattice(4, Vec3(1000));
  add_cosmology(1000);
  edit().dataset("PartType4/StellarFormationTime", {64}, std::vector(64, 0.125));
  edit().attribute("Parameters", "SofteningStars", {4}).attribute("Parameters", "SofteningStarsMaxPhys", {1});
  save("s.gadget", start("s.hdf5"));
  for (const char* name : {"s.hdf5", "s.gadget"}) {
    const auto [scene, snapshot] = start(name);
    EXPECT_NEAR(scene.periodic, 2000, 1e-6);
    EXPECT_NEAR(snapshot.particles.mass[0], 2 * kMass, 1e-6);
    EXPECT_NEAR(snapshot.time, 2 / (3 * 0.05) * std::pow(0.5, 1.5), 1e-6);
    EXPECT_NEAR(snapshot.particles.optional_column("birth_time")[0] / snapshot.time, 0.125, 1e-5);
  }
  EXPECT_EQ(start("s.hdf5").scene.softening, 4);  // 1 / (a h)
  const Started stored = start("s.hdf5", {{"cosmology.from_file", "false"}});
  EXPECT_FALSE(stored.scene.cosmology.expands());
  EXPECT_EQ(stored.snapshot.particles.mass[0], kMass);

  edit().attribute("Cosmology", "w_0", {-0.6});
  EXPECT_THAT(refusal("s.hdf5"), HasSubstr("dark energy"));
}

TEST_F(FilePhysics, Gadget4MayHaveNoFactorsOfH) {
  add_lattice(1, Vec3(1000));
  add_cosmology(1000);
  edit().attribute("Header", "HubbleParam", {1}).attribute("Parameters", "Hubble", {0.07});
  const Scene scene = start("s.hdf5").scene;
  EXPECT_NEAR(scene.cosmology.h(), 0.7, 1e-12);
  EXPECT_EQ(scene.periodic, 1000);
}

TEST_F(FilePhysics, ABoxIsGivenInEitherUnit) {
  add_lattice(1, Vec3(1000));
  add_cosmology(0);
  save("stored.csv", start("s.hdf5"));
  for (const char* name : {"s.hdf5", "stored.csv"}) {
    EXPECT_THAT(refusal(name), HasSubstr("give periodic its side"));
    for (const char* side : {"1000", "2000"})
      EXPECT_EQ(start(name, {{"periodic", side}}).scene.periodic, 2000);
    EXPECT_THAT(refusal(name, {{"periodic", "500"}}), HasSubstr("would fold"));
  }
}

TEST_F(FilePhysics, ACutOutIsMadePhysical) {
  add_lattice(1, Vec3(10));
  add_cosmology(1000);
  write("part.toml", "units = 'gadget'\n[[file]]\npath = 's.hdf5'\n");
  for (const char* name : {"s.hdf5", "part.toml"}) {
    const auto [scene, snapshot] = start(name);
    const Particles& particles = snapshot.particles;
    EXPECT_FALSE(scene.cosmology.expands());
    EXPECT_NEAR(particles.mass[0], 2 * kMass, 1e-9);
    EXPECT_NEAR(particles.position[3].x - particles.position[0].x, 9, 1e-9);  // times a / h
    EXPECT_NEAR(particles.velocity[3].x - particles.velocity[0].x, 9 * 0.05 * std::sqrt(8), 1e-9);
  }
}

TEST_F(FilePhysics, ASnapshotStillExpandsInsideAScene) {
  add_lattice(0, Vec3(1000));
  add_cosmology(1000);
  write("part.toml", "[[file]]\npath = 's.hdf5'\n");
  const auto [scene, snapshot] = start("part.toml");
  EXPECT_NEAR(scene.periodic, 2000, 1e-3);
  EXPECT_NEAR(scene.cosmology.h(), 0.5, 1e-6);
  EXPECT_EQ(snapshot.scale_factor, 0.5);
  EXPECT_NEAR(snapshot.particles.mass[0] / kMass, 2e10, 1e7);  // codes differ in the Sun's fourth digit
  EXPECT_EQ(snapshot.particles.optional_column("u")[0], 100);
  EXPECT_THAT(refusal("part.toml", {{"periodic", "1000"}}), HasSubstr("2000"));
  EXPECT_THAT(refusal("part.toml", {{"cosmology.redshift", "3"}}), HasSubstr("redshift 1"));
}

TEST_F(FilePhysics, EveryFormatKeepsHalosAndHosts) {
  const std::string galaxy = "[[galaxy]]\nbulge = { mass = 1e10 }\nhalo = { mode = 'rigid', mass = 1e11 }\n";
  write("pair.toml",
        "particles = 40\nsoftening = 1\ndt = 1\ndrag = 0.001\n" + galaxy + galaxy +
            "position = [50, 0, 0]\n[[potential]]\nkind = 'point'\nmass = 1e9\nposition = [0, 90, 0]\n");
  Started run = start("pair.toml");
  run.snapshot.time = 20;
  for (const std::string name : {"p.csv", "p.gadget", "p.tipsy"}) {
    save(name, run);
    write("part.toml", fmt::format("[[file]]\npath = '{}'\n", name));
    EXPECT_NEAR(start(name).snapshot.time, 20, 1e-9);
    for (const Started& read : {start(name), start("part.toml")}) {
      ASSERT_EQ(read.snapshot.halos.size(), 2) << name;
      EXPECT_EQ(read.snapshot.halos[1].table, run.snapshot.halos[1].table);
      EXPECT_EQ(read.snapshot.halos[1].position, run.snapshot.halos[1].position);
      EXPECT_EQ(read.snapshot.particles.galaxy, run.snapshot.particles.galaxy);
      EXPECT_NEAR(totals_of(read.snapshot.particles).mass, 2e10, 1e4);
      EXPECT_EQ(std::tuple(read.scene.potentials, read.scene.drag), std::tuple(run.scene.potentials, 0.001));
    }
  }
  save("p.gadget", start("figure-eight"));
  EXPECT_TRUE(start("p.gadget").snapshot.halos.empty());
}

TEST_F(FilePhysics, UnknownUnitsAreRefused) {
  write("stars.csv", "mass,x_pc,y_pc,vx_kms,vy_kms\n1,0,0,0,0\n1,1,0,0,0.09\n");
  EXPECT_THAT(refusal("stars.csv"), HasSubstr("do not fix G"));
  EXPECT_EQ(refusal("stars.csv", {{"G", "0.0043"}}), "");
  for (const char* header : {"m [Msun],x [furlong],y", "m [Msun],x [kpc/h],y", "# units: kpc, Msun\nm,x,y"}) {
    write("partial.csv", std::string(header) + "\n1,2,3\n");
    EXPECT_THAT(refusal("partial.csv"), HasSubstr("do not fix G")) << header;
  }
  save("eight.csv", start("figure-eight"));
  write("part.toml", "[[file]]\npath = 'eight.csv'\n");
  EXPECT_THAT(refusal("part.toml"), HasSubstr("has G = 1"));
  EXPECT_EQ(refusal("part.toml", {{"units", "n-body"}}), "");
}

TEST_F(FilePhysics, SpectraAreReadInTheirCommonForms) {
  const auto power_from = [&](const std::string& heading, const auto& row_at) {
    std::string text = heading + '\n';
    for (int i = -40; i <= 20; ++i) {
      const double k = std::pow(10, i / 10.0);
      const glm::dvec2 row = row_at(k, 5e6 * k / square(1 + 3000 * k * k));
      text += fmt::format("{} {}\n", row.x, row.y);
    }
    return linear_spectrum_of(
        {.cosmology = {.omega_matter = 1, .hubble = 0.5, .spectrum = scratch.write("p.txt", text)}})(0.1);
  };
  const auto plain = [](double k, double power) { return glm::dvec2(k, power); };
  const double expected = power_from("", plain);
  EXPECT_NEAR(power_from("# P(k) at redshift z=1", plain) / expected, 4, 1e-4);
  EXPECT_NEAR(
      power_from("# k [1/Mpc] P", [](double k, double p) { return glm::dvec2(k / 2, 8 * p); }) / expected, 1,
      1e-9);
  EXPECT_NEAR(power_from("", [](double k, double p) { return glm::log(glm::dvec2(k, p)); }) / expected, 1,
              1e-9);
  const auto in_logarithms = [](double k, double power) {
    return glm::dvec2(std::log10(k), std::log10(k * k * k * power / (2 * kPi * kPi)));
  };
  EXPECT_NEAR(power_from("", in_logarithms) / expected, 1, 1e-9);
  EXPECT_THAT([&] { power_from("", [](double k, double p) { return glm::dvec2(k, std::sqrt(p / k)); }); },
              testing::ThrowsMessage<InputError>(HasSubstr("transfer function")));
}

TEST_F(FilePhysics, AnEphemerisGivesItsFirstDate) {
  write("dates.csv", "name,date (JD),x,y\nSun,1,0,0\nSun,2,0,0\nEarth,1,1,0\nEarth,2,0,1\n");
  EXPECT_EQ(start("dates.csv").snapshot.particles.size(), 2);
  write("orbit.csv", "t,x,y\n0,1,0\n1,1,1\n2,1,2\n3,1,3\n4,1,4\n5,1,5\n6,1,6\n7,1,7\n");
  EXPECT_EQ(start("orbit.csv").snapshot.particles.size(), 1);
  write("horizons.txt",
        " GM, km^3/s^2 = 132712440041.9\nOutput units    : AU-D\n JDTDB, Calendar Date (TDB), X, Y, Z, VX, "
        "VY, VZ,\n"
        "$$SOE\n2451545.5, A.D. 2000-Jan-02 00:00:00.0000, 0, 0, 0, 0, 0, 0,\n$$EOE\n"
        " GM 1-sigma, km^3/s^2 = 0.0014\n GM, km^3/s^2 = 398600.4\nOutput units    : KM-S\nJDTDB\n X Y "
        "Z\n$$SOE\n"
        "2451545.5 = A.D. 2000-Jan-02 00:00:00.0000 TDB\n X = 1.495978707E+08 Y = 0.0E+00 Z = 0.0E+00\n"
        " VX= 0.0E+00 VY=-2.978469E+01 VZ= 0.0E+00\n$$EOE\n");
  const auto [scene, snapshot] = start("horizons.txt");
  ASSERT_EQ(snapshot.particles.size(), 2);
  EXPECT_NEAR(snapshot.particles.mass[1], 3.0035e-6, 1e-9);
  EXPECT_NEAR(snapshot.particles.position[1].x, 1, 1e-12);
  EXPECT_NEAR(square(snapshot.particles.velocity[1].y) / scene.gravity(), 1, 1e-5);
}

TEST_F(FilePhysics, UnsupportedFormatsAreNamed) {
  const Packer pack;
  write("dump", pack.of({24, 60769, 0, 1, 0, 0, 0, 24}));
  EXPECT_THAT(refusal("dump"), HasSubstr("Phantom"));
  write("OUT3", pack.of({16, 1000, 1, 1, 20, 16, 0, 0}));
  EXPECT_THAT(refusal("OUT3"), HasSubstr("NBODY6"));
  write("tsf", "set SnapShot\n  set Parameters\n");
  EXPECT_THAT(refusal("tsf"), HasSubstr("NEMO"));
  edit().dataset("particles/0000000001/keys", {1}, {1});
  EXPECT_THAT(refusal("s.hdf5"), HasSubstr("AMUSE"));
}

}  // namespace
}  // namespace sombrero::test
