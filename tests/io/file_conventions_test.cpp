#include "io/file_conventions.h"

#include "sombrero/core/random.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

io::ParticleFile filled_box(double side, double total_mass) {
  Random random(2);
  io::ParticleFile file;
  for (int i = 0; i < 200; ++i)
    file.snapshot.particles.add(total_mass / 200,
                                side * Vec3(random.uniform(), random.uniform(), random.uniform()), Vec3(0));
  return file;
}

/// 1e10 solar masses in a cubic Mpc, at Omega0 = 0.3 and h = 1.
constexpr double kMatterDensity = 0.3 * 27.7537;

TEST(AssumedUnits, AreThoseInWhichTheBoxHasTheHeadersDensity) {
  struct Case {
    double side, mass, gravity;
  };
  const double mass = kMatterDensity * 1e6;
  for (const Case& one : {Case{1e5, mass, 43007.1},
                          {100, mass, 43.0071},
                          {100, 0.84 * mass, 43.0071},  // without the baryons
                          {100, 0.49 * mass, 43.0071},  // with no factors of h
                          {100, 1e10 * mass, 43.0071e-10},
                          {1e5, 1e10 * mass, 43007.1e-10},
                          {1, 0.3, 1}}) {
    io::ParticleFile file = filled_box(one.side, one.mass);
    io::assume_units({0.3, 0.7, Vec3(one.side), true}, "snap", file);
    EXPECT_NEAR(file.scene.gravity() / one.gravity, 1, 1e-12) << one.side << " " << one.mass;
    EXPECT_THAT(file.notes, has_note("states no units"));
    EXPECT_THAT(file.warnings, testing::IsEmpty());
  }
}

TEST(AssumedUnits, DefaultToGadgetsWithAWarningIfTheDensityIsWrong) {
  for (const bool is_cosmological : {false, true}) {
    io::ParticleFile file = filled_box(100, kMatterDensity * 1e5);
    io::assume_units({0.3, 0.7, Vec3(100), is_cosmological}, "snap", file);
    EXPECT_EQ(file.scene.gravity(), 43007.1);
    EXPECT_THAT(file.notes, has_note("GADGET's are assumed"));
    EXPECT_EQ(testing::Value(file.warnings, has_note("--G 43.0071")), is_cosmological);
  }
}

TEST(StatedBox, AGalaxySplitByTheBoxCornerIsJoined) {
  for (const bool is_centred : {false, true}) {
    const double corner = is_centred ? -50 : 0;
    io::ParticleFile file = filled_box(30, 1);
    const std::vector<Vec3> whole = file.snapshot.particles.position;
    std::vector<Vec3>& positions = file.snapshot.particles.position;
    for (Vec3& x : positions) x = corner + glm::mod(x + Vec3(-5, 75, 30), 100.0);
    io::interpret_box({.sides = Vec3(100), .is_centred = is_centred}, "snap", file);
    EXPECT_EQ(file.scene.periodic, 0);
    EXPECT_THAT(file.notes, has_note("to join the rest"));
    for (std::size_t i = 0; i < whole.size(); ++i)
      ASSERT_LT(glm::distance(positions[i], whole[i] + corner + Vec3(-5, 75, 30)), 1e-12);
  }
}

TEST(StatedBox, APairFarApartAndASheetAcrossTheEdgeStayWhereTheyAre) {
  io::ParticleFile pair = filled_box(5, 1);
  for (std::size_t i = 0; i < 200; ++i) pair.snapshot.particles.position[i].x += i < 100 ? 10 : 85;
  io::ParticleFile sheet = filled_box(100, 1);
  for (Vec3& x : sheet.snapshot.particles.position) x.z = std::fmod(99 + x.z / 50, 100);
  for (io::ParticleFile* file : {&pair, &sheet}) {
    const std::vector<Vec3> before = file->snapshot.particles.position;
    io::interpret_box({Vec3(100)}, "snap", *file);
    EXPECT_EQ(file->snapshot.particles.position, before);
  }
  EXPECT_EQ(pair.scene.periodic, 0);
  EXPECT_EQ(sheet.scene.periodic, 100);
}

}  // namespace
}  // namespace sombrero::test
