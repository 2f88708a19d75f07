// How a table's columns are interpreted, and the notes that report it.

#include <fmt/ranges.h>

#include "io/table/table.h"
#include "particles/file_extras.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

io::ParticleFile table(std::string_view text, std::string_view columns = "") {
  return io::read_table({"t", std::string(text)}, columns);
}

/// Twenty rows without a header. Each letter is a column: i is a counter, c is 0.5, p is positive, s is
/// signed.
std::string unnamed(std::string_view kinds) {
  std::string text;
  for (int row = 0; row < 20; ++row) {
    std::vector<double> cells;
    for (const char kind : kinds) {
      const double wave = std::sin(1 + row + 7 * static_cast<double>(cells.size()));
      cells.push_back(kind == 'i' ? row + 100 : kind == 'c' ? 0.5 : kind == 'p' ? 2 + wave : wave);
    }
    text += fmt::format("{}\n", fmt::join(cells, " "));
  }
  return text;
}

TEST(TableUnits, FixGravityAndLeaveTheNumbers) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"mass_msun,x_kpc,y_kpc,vx_kms,vy_kms", 4.30092e-6},
      {"Mass_[Msun],x_[pc],y_[pc],vx_[km/s],vy_[km/s]", 4.30092e-3},
      {"m (10^10 M_sun/h),x (h^-1 Mpc),y,vx (km s^-1),vy", 43.0092},
      {"m/1e10 M☉,x/kpc,y/kpc,vx/(km s⁻¹),vy", 43009.2},
      {"m,x,y,vx,vy\nkg,m,m,m/s,m/s", 6.6743e-11},
      {"# id m x y vx vy\n# [g] [cm] [cm] [cm/s] [cm/s]", 6.6743e-8},
      {"m [Msun],x [AU],y [AU],vx [AU/day],vy [AU/day]", 2.959122e-4},  // Gauss's constant, squared
      {"# %ECSV 1.0\n# - {name: m, unit: solMass, datatype: float64}\n# - {name: x, unit: pc}\n"
       "# - {name: vx, unit: pc / Myr}\nm x y vx vy",
       4.49850e-3}};
  for (const auto& [header, gravity] : cases) {
    SCOPED_TRACE(header);
    const io::ParticleFile file = table(header + (header.starts_with("# id") ? "\n7," : "\n") + "1,2,3,4,5");
    EXPECT_NEAR(file.scene.gravity() / gravity, 1, 1e-5);
    EXPECT_EQ(file.snapshot.particles.mass[0], 1);
    EXPECT_EQ(file.snapshot.particles.velocity[0], Vec3(4, 5, 0));
    EXPECT_THAT(file.notes, has_note("the unit of time is"));
  }
  EXPECT_THAT(table("m_msun,x_pc,y_pc\n1,2,3").notes, has_note("the unit of time is 0.9778 Myr"));
  EXPECT_NEAR(table("a [Msun],b_pc,c_pc\n1,2,3", "m,x,y").scene.gravity(), 4.30092e-3, 1e-8);
  EXPECT_NEAR(table("1,2,3", "m_msun,x_pc,y_pc").scene.gravity(), 4.30092e-3, 1e-8);
}

TEST(TableUnits, AreNeverIgnoredSilently) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"m,x,y", "it states no units"},
           {"# units: 1 kpc, with G = 1\nm,x,y", "line 1 speaks of units"},
           {"m,x [furlong],y", "the unknown unit furlong"}}) {
    const io::ParticleFile file = table(text + "\n1,2,3");
    EXPECT_EQ(file.scene.gravity(), 1) << text;
    EXPECT_THAT(file.notes, has_note(message));
  }
  EXPECT_DOUBLE_EQ(table("m,x_kpc,y_kpc,z_pc\n1,2,3,500").snapshot.particles.position[0].z, 0.5);
  EXPECT_THAT([] { table("m,x [kpc],y [deg]\n1,2,3"); }, throws_input_error("y is in 'deg'"));
  const io::ParticleFile stated = table("# G = 2\nm_msun,x_pc,y_pc\n1,2,3");
  EXPECT_EQ(stated.scene.gravity(), 2);
  EXPECT_THAT(stated.warnings, has_note("G would be 0.0043"));
}

TEST(TableUnits, SurviveBeingWritten) {
  const io::ParticleFile first = table("m_msun,x_pc,y_pc\n1,2,3");
  const Scratch scratch;
  io::write_particles(scratch.path("t.csv"), io::FileFormat::table, first.scene, first.snapshot);
  const io::ParticleFile back = read_path(scratch.path("t.csv"));
  EXPECT_TRUE(first.snapshot.stated_units && back.snapshot.stated_units == first.snapshot.stated_units);
  EXPECT_EQ(back.scene.gravity(), first.scene.gravity());
  EXPECT_THAT(back.notes, testing::IsEmpty());
}

TEST(TableColumns, WithoutMassesTheParticlesAreEqual) {
  const io::ParticleFile plain = table("x,y,z\n1,2,3\n4,5,6");
  EXPECT_EQ(plain.snapshot.particles.mass, std::vector({0.5, 0.5}));
  EXPECT_THAT(plain.notes, has_note("equal masses"));
  const io::ParticleFile stars = table("X_pc,Y_pc,Z_pc,U_kms,V_kms,W_kms\n1,2,3,4,5,6\n2,3,4,5,6,7");
  EXPECT_EQ(stars.snapshot.particles.mass, std::vector({1.0, 1.0}));
  EXPECT_NEAR(stars.scene.gravity(), 4.30092e-3, 1e-8);
  EXPECT_THAT(stars.notes, has_note("U, V and W are taken"));
}

TEST(TableColumns, SkippedOnesAreListedAndLeftBehind) {
  const io::ParticleFile file = table("m,x,y,age,z_helio,V,metallicity\n1,2,3,4,5,6,7");
  EXPECT_EQ(file.scene.dimensions, 2);
  EXPECT_THAT(file.notes, has_note("skipped columns: age, z_helio, V"));
  ASSERT_TRUE(file.snapshot.extras);
  EXPECT_THAT(file.snapshot.extras->left_behind,
              testing::ElementsAre("the column age", "the column z_helio", "the column V"));
  EXPECT_THAT(table("m,x,y,vx,vy,U,V\n1,2,3,4,5,6,7").notes, has_note("skipped columns: U, V"));
  EXPECT_THAT(table("m,x,y,u\n1,2,3,4").snapshot.particles.optional_column("u"), testing::ElementsAre(4));
  EXPECT_THAT([] { table("m,x,y,v_r,v_phi\n1,2,3,4,5"); }, throws_input_error("v_r may hold velocities"));
  EXPECT_THAT([] { table("log_mass,x,y\n1,2,3"); }, throws_input_error("log_mass may hold the masses"));
  EXPECT_THAT(table("log_mass,x,y\n1,2,3", "skip,x,y").notes, has_note("equal masses"));
  EXPECT_THAT(table("1 2 3 4 5", "m,x,y").notes, has_note("skipped columns: number 4, number 5"));
  EXPECT_THAT(table("a b c d\n1 2 3 4", "m,x,y").notes, has_note("skipped columns: d"));
  EXPECT_THAT(table("id,m,x,y\nSun,1,2,3").notes, has_note("such as 'Sun'"));
  EXPECT_THAT(table("m x y age\n1 2 3 4\n1 3 4").warnings, has_note("line 3 has fewer cells"));
  EXPECT_THAT([] { table("1,2,3,4\n1,2,000,3,4", "m,x,y"); }, throws_input_error("t:2: the row has 5 cells"));
}

TEST(TableColumns, AGuessMustMakeSense) {
  for (const auto& [kinds, order] :
       std::vector<std::pair<std::string, std::string>>{{"ipssssss", "id,mass,x,y,z,vx,vy,vz"},
                                                        {"ppppsssi", "mass,x,y,z,vx,vy,vz,id"},
                                                        {"isssssspp", ""},
                                                        {"issssssc", "id,x,y,z,vx,vy,vz,mass"},
                                                        {"ssssssp", "x,y,z,vx,vy,vz,mass"},
                                                        {"pppsssc", "x,y,z,vx,vy,vz,mass"},
                                                        {"cpppssp", "mass,x,y,z,vx,vy,vz"},
                                                        {"issssss", "id,x,y,z,vx,vy,vz"},
                                                        {"ssssss", "x,y,z,vx,vy,vz"},
                                                        {"icsss", "id,mass,x,y,z"},
                                                        {"csss", "mass,x,y,z"},
                                                        {"sss", "x,y,z"},
                                                        {"ppp", ""},
                                                        {"psssss", ""},
                                                        {"cpppsssp", ""}}) {
    const std::string text = unnamed(kinds);
    if (order.empty()) {
      EXPECT_THAT([&] { table(text); }, throws_input_error("--columns")) << kinds;
      continue;
    }
    io::ParticleFile file = table(text);
    EXPECT_TRUE(are_identical(file.snapshot.particles, table(text, order).snapshot.particles)) << kinds;
    file.notes.insert(file.notes.end(), file.warnings.begin(), file.warnings.end());
    EXPECT_THAT(file.notes, has_note("taken as " + order));
  }
  EXPECT_THAT([] { table(unnamed("psscsss")); }, throws_input_error("column 4 is a positive constant"));
  EXPECT_THAT([] { table("n/a 1 2 3 4 5 6\n" + unnamed("pssssss")); },
              throws_input_error("t:1: mass is 'n/a'"));
  EXPECT_THAT([] { table(unnamed("ppppssss")); }, throws_input_error("fractions, which are not ids"));
  EXPECT_THAT([] { table(unnamed("pssssss") + "1 2 3"); },
              throws_input_error("guessed to be mass,x,y,z,vx,vy,vz; --columns"));
}

TEST(TableCounts, AreCheckedAgainstTheRows) {
  const std::string rows = unnamed("pssssss");
  EXPECT_THAT(table("20 0.5\n" + rows).notes, has_note("line 1, '20 0.5', counts the rows"));
  EXPECT_THAT(table("30\n" + rows).warnings, has_note("does not count the 20 rows"));
  EXPECT_THAT([&] { table("1 2 3 4 5\n" + rows); },
              throws_input_error("t:1: '1 2 3 4 5' is shorter than a row"));
  EXPECT_THAT([&] { table("30 0\n" + rows, "m,x,y"); }, throws_input_error("does not count the 20 rows"));
}

TEST(TableTimes, OnlyTheFirstOfASeriesIsRead) {
  const std::string rows = unnamed("pssssss");
  EXPECT_EQ(table("20\n0\n" + rows + "20\n1\n" + rows).snapshot.particles.size(), 20U);
  EXPECT_THAT(table("20\n0\n" + rows + "20\n1\n" + rows).warnings, has_note("several times"));
  EXPECT_EQ(table("2\n0\n1 2 3\n4 5 6\n2\n1\n1 2 3\n4 5 6", "m,x,y").snapshot.particles.size(), 2U);
  for (const char* text : {"time,id,m,x,y\n0,7,1,1,0\n0,8,1,2,0\n1,7,1,3,0\n1,8,1,4,0\n2,8,2,5,0",
                           "id,t_myr,m,x,y\n7,0,1,1,0\n7,1,1,3,0\n7,2,1,3,0\n8,0,1,2,0\n8,1,1,4,0\n8,2,1,4,0",
                           "t,id,m,x,y\n0,a,1,1,0\n0,b,1,2,0\n1,a,1,3,0\n1,b,1,4,0\n2,a,1,3,0\n2,b,1,4,0"}) {
    const io::ParticleFile file = table(text);
    EXPECT_EQ(file.snapshot.particles.position, std::vector<Vec3>({{1, 0, 0}, {2, 0, 0}})) << text;
    EXPECT_THAT(file.warnings, has_note("at 3 times; only the 2 rows of the first"));
  }
}

TEST(TableTimes, RowsAtDifferentTimesAreAllKeptOnlyIfTheyAreDifferentParticles) {
  for (const char* text : {"time,id,m,x,y\n0,1,1,1,0\n0,2,1,2,0\n1,3,1,3,0\n1,4,1,4,0",
                           "time,m,x,y\n0,1,1,0\n1,2,2,0\n2,1,3,0\n3,1,4,0"}) {
    const io::ParticleFile file = table(text);
    EXPECT_EQ(file.snapshot.particles.size(), 4U) << text;
    EXPECT_THAT(file.warnings, has_note("one moment")) << text;
  }
  for (const char* text : {"id,m,x,y\n1,1,1,0\n2,3,2,0\n1,1,3,0\n2,3,4,0",
                           "# time = 1\nm,x,y\n1,1,0\n1,2,0\n# time = 2\nm,x,y\n1,3,0\n1,4,0"})
    EXPECT_EQ(table(text).snapshot.particles.size(), 2U) << text;
  EXPECT_THAT([] { table("t,x,y\n0,1,0\n0,2,0\n0,3,0\n1,1,1\n1,2,1"); }, throws_input_error("--columns"));
  EXPECT_THAT(table("time,T [K],id,m,x,y\n5,1,-1,1,1,0\n5,2,-1,1,2,0").warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace sombrero::test
