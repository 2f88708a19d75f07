#include "io/binary_extras.h"
#include "particles/columns.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

using testing::ElementsAre;

/// One particle of each family.
struct Tipsy {
  Packer pack{true};
  bool padded = true;
  int doubles = 0;  // positions; then velocities; then everything
  std::uint32_t dark = 1;
  std::uint32_t total = 3;
  double star_speed = 9;

  [[nodiscard]] std::string row(double mass, double speed, std::size_t extras) const {
    return pack.reals(doubles > 2, {mass}) + pack.reals(doubles > 0, {mass, 0, -1}) +
           pack.reals(doubles > 1, {0, speed, 0}) + pack.reals(doubles > 2, std::vector<double>(extras, NAN));
  }
  [[nodiscard]] std::string bytes() const {
    return pack.of({2.5}) + pack.of<std::uint32_t>({total, 3, 1, dark, 1}) +
           (padded ? pack.of({32550}) : "") + row(1, 7, 5) + row(2, 8, 2) + row(3, star_speed, 4);
  }
};

TEST(TipsyFile, EveryByteOrderHeaderAndPrecisionGivesTheSameParticles) {
  for (int choice = 0; choice < 16; ++choice) {
    SCOPED_TRACE(choice);
    const io::ParticleFile file =
        read_bytes(Tipsy{{choice % 2 == 0}, choice / 2 % 2 == 0, choice / 4}.bytes());
    const Particles& particles = file.snapshot.particles;
    EXPECT_THAT(particles.mass, ElementsAre(1, 2, 3));
    EXPECT_THAT(particles.component, ElementsAre(Component::gas, Component::halo, Component::star));
    EXPECT_THAT(particles.position, ElementsAre(Vec3(1, 0, -1), Vec3(2, 0, -1), Vec3(3, 0, -1)));
    EXPECT_THAT(particles.velocity, ElementsAre(Vec3(0, 7, 0), Vec3(0, 8, 0), Vec3(0, 9, 0)));
    EXPECT_EQ(file.snapshot.time, 2.5);
    EXPECT_EQ(file.scene.gravity(), 1);
  }
}

TEST(TipsyFile, IdsAndParametersComeFromBesideIt) {
  const Scratch scratch;
  const std::string path = scratch.write("run.000128", Tipsy().bytes());
  for (const std::string& ids : {std::string("3\r\n9\r\n5\r\n7\r\n"), Packer{true}.of({3, 9, 5, 7}),
                                 Packer().of({3}) + Packer().of<std::int64_t>({9, 5, 7})}) {
    std::ignore = scratch.write("run.000128.iord", ids);
    EXPECT_THAT(read_path(path).snapshot.particles.id, ElementsAre(9, 5, 7));
  }
  std::ignore = scratch.write("run.000128.iord", "2\n9\n5\n");
  std::ignore =
      scratch.write("run.param", "bComove = 1\nbPeriodic\t= 1 # wraps\ndKpcUnit = 1000\ndMsolUnit = 1e13\n");
  const io::ParticleFile file = read_path(path);
  EXPECT_THAT(file.snapshot.particles.id, ElementsAre(0, 1, 2));
  EXPECT_THAT(file.notes, testing::AllOf(has_note("does not list 3 ids"), has_note("cosmological snapshot")));
  EXPECT_EQ(file.scene.periodic, 1);
  EXPECT_NEAR(file.snapshot.stated_units.value_or(CgsUnits()).velocity, 207.38e5, 1e3);
}

TEST(TipsyFile, ErrorsGiveTheirLocation) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {Tipsy().bytes().substr(0, 100),
       "snap: it is cut short: its TIPSY header counts 3 particles, which need 160 bytes"},
      {Tipsy().bytes() + "x", "fits no precision"},
      {Tipsy{.dark = 2'000'000'000, .total = 2'000'000'002}.bytes(), "cut short"},
      {Tipsy{.total = 4}.bytes(), "do not make the header's 4"},
      {Tipsy{.star_speed = HUGE_VAL}.bytes(),
       "snap: stars, row 0 (counting from 0): the velocity is (0, inf, 0)"},
      {Packer().of({0, 0, 0, 3, 0, 0, 0, 0}), "no particles"}};
  for (const auto& refused : cases)
    EXPECT_THAT([&] { read_bytes(refused.first); }, throws_input_error(refused.second));
}

io::ParticleFile with_companion(const std::string& name, const std::string& text) {
  const Scratch scratch;
  std::ignore = scratch.write(name, text);
  return read_path(scratch.write("run.000128", Tipsy().bytes()));
}

TEST(TipsyFile, EveryParameterSyntaxAndFileNameGivesTheBox) {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"run.param", "bPeriodic = 1\ndxPeriod = 100\ndyPeriod = 100\ndzPeriod = 100\n"},
           {"run.param", "bPeriodic=1 ; on\r\ndPeriod = 1e+2 kpc\r\n# dPeriod = 5\r\n"},
           {"run.000128.param", "bPeriodic = 1\ndPeriod = 100\ndzPeriod = 100"},
           {"run.par", "import math\nbPeriodic = True\nhalf = 50\ndPeriod = [2 * half, 100, 400/4]\n"},
           {"other.par", "achOutName = \"out/run\"\nbPeriodic = True\ndPeriod = 100\n"},
           {"other.param", "achInFile = ./run.000128\nbPeriodic = 1\ndPeriod = 100\n"},
           {"run.log",
            "# Parameters:\n# bPeriodic: 1 dPeriod: 100\n# dMsolUnit: 1\n# dKpcUnit: 1000\n0 1 2\n"}}) {
    const io::ParticleFile file = with_companion(name, text);
    EXPECT_EQ(file.scene.periodic, 100) << text;
    EXPECT_THAT(file.warnings, testing::IsEmpty()) << text;
    EXPECT_THAT(file.notes, has_note("states no units")) << text;
  }
  const io::ParticleFile unrelated = with_companion("other.param", "achOutName = other\nbPeriodic = 1\n");
  EXPECT_EQ(unrelated.scene.periodic, 0);
  EXPECT_THAT(unrelated.notes, has_note("its units are unknown"));
  EXPECT_EQ(with_companion("run.par", "bPeriodic = False\n").scene.periodic, 0);
}

TEST(TipsyFile, ParametersThatCannotBeEvaluatedAreRefused) {
  for (const char* text : {"dPeriod = 2**7", "dKpcUnit = 3 + 4"})
    EXPECT_THAT([&] { with_companion("run.param", std::string("bPeriodic = 1\n") + text); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("is not a number")));
}

TEST(TipsyFile, Pkdgrav3sBoxGivesItsUnitsAndItsCosmologyIsWrittenAgain) {
  const io::ParticleFile file = with_companion(
      "run.par",
      "dBoxSize = 67 # Mpc/h\nh = 0.67\ndOmega0 = 0.32\ndLambda = 0.68\nbComove = True\nbPeriodic = True\n");
  const Scratch scratch;
  std::ignore = io::write_particles(scratch.path("copy"), io::FileFormat::tipsy, file.scene, file.snapshot);
  for (const io::ParticleFile& read : {file, read_path(scratch.path("copy"))}) {
    const CgsUnits units = read.snapshot.stated_units.value_or(CgsUnits());
    EXPECT_NEAR(units.length / 3.085678e24, 100, 1e-6);
    // The critical density for h = 1 and GADGET's G, in solar masses per cubic Mpc.
    EXPECT_NEAR(units.mass / 1.989e33 / (2.77550e11 * 0.67 * 0.67 * 1e6), 1, 1e-4);
    EXPECT_EQ(read.scene.periodic, 1);
    EXPECT_TRUE(read.scene.cosmology.from_file);
    for (const auto& [name, value] :
         {std::pair("Redshift", 1 / 2.5 - 1), {"Omega0", 0.32}, {"OmegaLambda", 0.68}, {"HubbleParam", 0.67}})
      EXPECT_EQ(carried_value(read.snapshot, name), value) << name;
  }
}

/// Ten dark particles, each followed by `tail(i)`.
std::string dark_tipsy(std::uint32_t padding, bool double_positions, bool double_velocities,
                       const std::function<std::string(std::uint32_t)>& tail) {
  const Packer pack;
  std::string bytes = pack.of({0.0}) + pack.of<std::uint32_t>({10, 3, 0, 10, 0, padding});
  for (std::uint32_t i = 0; i < 10; ++i) {
    bytes += pack.of({1.0F}) + pack.reals(double_positions, {std::sqrt(i + 2.0), 2, 3}) +
             pack.reals(double_velocities, {4, 5, 6}) + tail(i);
  }
  return bytes;
}

TEST(TipsyFile, ACutOutSplitByTheEdgeOfACosmologicalBoxIsJoined) {
  const Packer pack;
  std::string bytes = pack.of({1.0}) + pack.of<std::uint32_t>({3, 3, 0, 3, 0, 0});
  for (const double x : {0.49, 0.495, -0.495}) bytes += pack.reals(false, {1, x, 0.1, 0.2, 0, 0, 0, 0, 0});
  const Scratch scratch;
  std::ignore = scratch.write("halo.param", "bComove = 1\nbPeriodic = 1\n");
  const io::ParticleFile file = read_path(scratch.write("halo.std", bytes));
  EXPECT_EQ(file.scene.periodic, 0);
  EXPECT_NEAR(file.snapshot.particles.position[2].x, 0.505, 1e-6);
}

TEST(TipsyFile, BonsaisIdsAreReadAndOrdinaryPotentialsAreNot) {
  const auto last_id = [](std::uint32_t padding, const std::function<std::string(std::uint32_t)>& tail) {
    return read_bytes(dark_tipsy(padding, false, false, tail)).snapshot.particles.id.back();
  };
  const Packer pack;
  constexpr std::int64_t kDark = 3'000'000'000'000'000'000;
  EXPECT_EQ(last_id(2, [&](std::uint32_t i) { return pack.of({kDark + i}); }), kDark + 9);
  EXPECT_EQ(last_id(0, [&](std::uint32_t i) { return pack.of({0.1F}) + pack.of({200'000'000 - i}); }),
            199'999'991);
  EXPECT_EQ(last_id(2, [&](std::uint32_t i) { return pack.reals(false, {0.1, -1.0 - i}); }), 9);
  EXPECT_EQ(last_id(2, [&](std::uint32_t /*i*/) { return pack.reals(false, {0.1, 0}); }), 9);
}

TEST(TipsyFile, DoublePositionsAndDoubleVelocitiesAreDistinguished) {
  const Scratch scratch;
  for (const bool positions : {false, true}) {
    const std::string bytes =
        dark_tipsy(0, positions, !positions, [](std::uint32_t /*i*/) { return std::string(8, 0); });
    const io::ParticleFile guessed = read_bytes(bytes);
    EXPECT_EQ(guessed.snapshot.particles.velocity[9], Vec3(4, 5, 6));
    EXPECT_THAT(guessed.warnings, has_note("fits two readings"));
    std::ignore = scratch.write("run.param", positions ? "bDoublePos = 1" : "bDoubleVel = 1");
    const io::ParticleFile told = read_path(scratch.write("run.std", bytes));
    EXPECT_EQ(told.snapshot.particles.velocity[9], Vec3(4, 5, 6));
    EXPECT_THAT(told.warnings, testing::IsEmpty());
  }
}

TEST(TipsyFile, EveryFieldIsWrittenAgainAndAuxiliaryArraysAreNamed) {
  const Packer pack{true};
  const std::string motion = pack.reals(false, {1, 0.5, 0.25, 0.125, 4, 5, 6});
  const std::string bytes = pack.of({2.5}) + pack.of<std::uint32_t>({3, 3, 1, 1, 1, 0}) + motion +
                            pack.reals(false, {7, 1e4, 0.5, 0.02, -1}) + motion +
                            pack.reals(false, {0.25, -2}) + motion +
                            pack.reals(false, {0.01, 1.5, 0.125, -3});
  const Scratch scratch;
  std::ignore = scratch.write("run.HI", "3\n1\n0\n0\n");
  std::ignore = scratch.write("run.notes", "three particles\n");
  const io::ParticleFile file = read_path(scratch.write("run", bytes));
  EXPECT_EQ(file.snapshot.particles.optional_column("birth_time")[2], 1.5);
  EXPECT_EQ(file.snapshot.particles.optional_column("metallicity")[0], 0.02F);
  EXPECT_THAT(file.snapshot.extras->left_behind, ElementsAre("the auxiliary array HI"));
  EXPECT_THAT(io::write_particles(scratch.path("copy"), io::FileFormat::tipsy, file.scene, file.snapshot),
              testing::AllOf(has_note("array HI"), testing::Not(has_note("datasets"))));
  EXPECT_TRUE(io::read_file(scratch.path("copy")) == bytes);
}

TEST(TipsyFile, InternalEnergyGoesThroughTheTemperature) {
  Snapshot snapshot{on_x_axis({-1, 1}, {1, 1})};
  snapshot.particles.component[0] = Component::gas;
  make_optional_column(snapshot.particles, "u")[0] = 1500;
  const Scratch scratch;
  std::ignore = io::write_particles(scratch.path("gas"), io::FileFormat::tipsy, {}, snapshot);
  const io::ParticleFile file = read_path(scratch.path("gas"));
  EXPECT_NEAR(file.snapshot.particles.optional_column("u")[0], 1500, 1e-3);
  EXPECT_NEAR(io::CarriedValues("Temperature", file.scene, file.snapshot, 1)[0], 1.2121e5, 20);
}

TEST(TipsyFile, DoublePrecisionGetsAParameterFileButNeverReplacesTheUsers) {
  const Scratch scratch;
  const std::string parameters = scratch.path("far.tipsy.param");
  const auto write = [&](double centre) {
    const Snapshot snapshot{on_x_axis({centre - 1, centre, centre + 1}, {1, 1, 1})};
    return io::write_particles(scratch.path("far.tipsy"), io::FileFormat::tipsy, {}, snapshot);
  };
  write(5000);
  EXPECT_THAT(io::read_file(parameters),
              testing::StartsWith("bDoublePos = 1\ndKpcUnit = 1\ndMsolUnit = 232519."));
  EXPECT_THAT(read_path(scratch.path("far.tipsy")).warnings, testing::IsEmpty());
  write(0);
  EXPECT_FALSE(std::filesystem::exists(parameters));
  io::write_file(parameters, "nSteps = 9\n");
  EXPECT_THAT(write(5000), has_note("it is kept. See that it says: bDoublePos = 1"));
  write(0);
  EXPECT_EQ(io::read_file(parameters), "nSteps = 9\n");
}

}  // namespace
}  // namespace sombrero::test
