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
  EXPECT_THAT(file.notes, testing::AllOf(has_note("does not list 3 ids"), has_note("without expansion")));
  EXPECT_EQ(file.scene.periodic, 1);
  EXPECT_NEAR(file.snapshot.stated_units.value_or(CgsUnits()).velocity, 207.38e5, 1e3);
}

TEST(TipsyFile, FaultsAreNamedWithTheirPlace) {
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

}  // namespace
}  // namespace sombrero::test
