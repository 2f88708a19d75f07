// Catalogues of the sky, and sky columns, by the command line.

#include "scene/sun_frame.h"
#include "support/commands.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class SkyTables : public Commands {
 protected:
  static constexpr std::int64_t kGaiaId = 5853498713190525697;  // no float64 holds it
  static constexpr SkyPoint kStar{120, 30, 2, 3, -4, 50};
  // That star in astropy's Galactocentric frame, with its v4.0 parameters.
  static constexpr Vec3 kPosition{-9.86610501, -0.34817344, 0.93555684};
  static constexpr Vec3 kVelocity{-14.82613502, 194.52825498, 44.79546054};

  Outcome convert(const std::string& text, const std::string& options = "") {
    std::ignore = scratch.write("stars.txt", text);
    return run("convert @stars.txt @out.csv --overwrite " + options);
  }
  Particles opened(const std::string& text, const std::string& options = "") {
    const Outcome outcome = convert(text, options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_path(scratch.path("out.csv")).snapshot.particles;
  }
  /// The sky columns of the last row of a table, which are its last six.
  [[nodiscard]] SkyPoint last_star_of(const std::string& name) const {
    std::string text = text_of(name);
    SkyPoint star;
    for (std::size_t k = kSkyMembers.size(); k-- > 0; text.resize(text.rfind(',')))
      star.*kSkyMembers.at(k) = std::stod(text.substr(text.rfind(',') + 1));
    return star;
  }
  static void expect_star(const SkyPoint& star, double tolerance = 1e-9) {
    for (const auto member : kSkyMembers) EXPECT_NEAR(star.*member, kStar.*member, tolerance);
  }

  std::string one_star = "ra,dec,distance,pmra,pmdec,radial_velocity\n120,30,2,3,-4,50\n";
  std::string with_gaps =
      "source_id,ra,dec,parallax,pmra,pmdec,radial_velocity\n"
      "1,120,30,0.5,3,-4,\n2,120,30,-0.2,3,-4,50\n3,120,30,0,3,-4,50\n4,120,30,0.5,3,-4,50\n"
      "5,120,30,0.5,3,-4,null\n6,120,30,0.5,3,-4,-9999\n";
};

TEST_F(SkyTables, EveryUsualFormOfACatalogueGivesTheSameStar) {
  const std::string id = std::to_string(kGaiaId);
  const std::vector<std::string> forms = {
      // The Gaia archive's CSV.
      "solution_id,designation,source_id,ref_epoch,ra,ra_error,dec,dec_error,parallax,parallax_error,pm,pmra,"
      "pmdec,has_xp_sampled,radial_velocity,l,b,distance_gspphot,mass_flame,dist\n"
      "1636148068921376768,\"Gaia DR3 1\"," +
          id + ",2016.0,120,0.1,30,0.1,0.5,0.02,5,3,-4,false,50,191,27,1800,,0.03\n",
      // Its ECSV, here in other units.
      "# %ECSV 1.0\n# ---\n# delimiter: ','\n# datatype:\n# -\n#   name: source_id\n#   datatype: int64\n"
      "# -\n#   name: ra\n#   unit: deg\n#   description: Right ascension, with dec in ICRS\n# -\n#   name: "
      "dec\n"
      "#   unit: deg\n# -\n#   name: parallax\n#   unit: arcsec\n# -\n#   name: pmra\n#   unit: mas.yr**-1\n"
      "# -\n#   name: pmdec\n#   unit: arcsec.yr**-1\n# -\n#   name: radial_velocity\n#   unit: m.s**-1\n"
      "source_id,ra,dec,parallax,pmra,pmdec,radial_velocity,teff\n" +
          id + ",120,30,0.0005,3,-0.004,50000,null\n",
      // astropy's ECSV.
      "# %ECSV 1.0\n# ---\n# datatype:\n# - {name: SOURCE_ID, datatype: int64}\n"
      "# - {name: distance, unit: pc, datatype: float64}\n# - name: pm_dec\n#   unit: mas / yr\n"
      "SOURCE_ID ra dec distance pm_ra_cosdec pm_dec radial_velocity teff\n" +
          id + " 120 30 2000 3 -4 50 \"\"\n",
      // VizieR's.
      "#RESOURCE=yCat_1355\n#Column\tRA_ICRS\t(F15.11)\tRight ascension\n\n"
      "RA_ICRS\tDE_ICRS\tSource\te_RA_ICRS\tPlx\tpmRA\tpmDE\tRV\tTeff\tRAJ2000\tDEJ2000\n"
      "deg\tdeg\t "
      "\tmas\tmas\tmas/yr\tmas/yr\tkm/s\tK\tdeg\tdeg\n---\t---\t---\t---\t---\t---\t---\t---\t---\t---"
      "\t---\n120.0\t+30.0\t" +
          id + "\t0.1\t 0.5\t  3\t -4\t 50\t    \t121\t31\n",
      "SOURCE_ID;RA [deg];DEC [deg];Dist [pc];PMRA [mas/yr];PMDEC [mas/yr];RV [km/s]\n" + id +
          ";120,0;30;2000;3;-4;50\n",
      "# source_id ra_hours dec_deg d_kpc pmra_masyr pmdec_masyr vlos_kms\n" + id + " 8 30 2 3 -4 50\n",
      // A query's "1000 / parallax AS distance".
      "source_id,ra,dec,parallax,distance,pmra,pmdec,radial_velocity\n" + id +
          ".0,120,30,0.5,2000,3,-4,50\n"};
  for (const std::string& form : forms) {
    SCOPED_TRACE(form);
    const Particles star = opened(form);
    EXPECT_THAT(star.id, ElementsAre(kGaiaId));
    EXPECT_THAT(star.mass, ElementsAre(0));
    EXPECT_THAT(star.component, ElementsAre(Component::tracer));
    EXPECT_LT(glm::distance(star.position.at(0), kPosition), 1e-7);
    EXPECT_LT(glm::distance(star.velocity.at(0), kVelocity), 1e-7);
  }
  EXPECT_LT(
      glm::distance(opened("120 30 0.5 3 -4 50\n", "--columns ra,dec,parallax,pmra,pmdec,rv").velocity.at(0),
                    kVelocity),
      1e-7);
  EXPECT_LT(glm::distance(read_path(scratch.write("one.csv", one_star)).snapshot.particles.position.at(0),
                          kPosition),
            1e-7);
}

TEST_F(SkyTables, MissingValuesAreRefusedUntilAKeySettlesThem) {
  const Outcome refused = convert(with_gaps);
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.err,
              AllOf(HasSubstr("2 of 6 rows have no positive parallax or distance (the first is row 2)"),
                    HasSubstr("3 of 6 rows have no radial_velocity"), HasSubstr("catalogue.skip_incomplete"),
                    HasSubstr("catalogue.distance and catalogue.radial_velocity")));
  EXPECT_THAT(opened(with_gaps, "--set catalogue.skip_incomplete=true").id, ElementsAre(4));
  EXPECT_THAT(opened(with_gaps, "--set catalogue.skip_incomplete=true --set catalogue.radial_velocity=0").id,
              ElementsAre(1, 4, 5, 6));
  const Particles filled = opened(with_gaps, "--set catalogue.distance=2 --set catalogue.radial_velocity=50");
  EXPECT_EQ(filled.size(), 6);
  for (const Vec3& velocity : filled.velocity) EXPECT_LT(glm::distance(velocity, kVelocity), 1e-7);
  EXPECT_THAT(convert("ra,dec,parallax,pmra,pmdec\n1,2,3,4,5\n", "--set catalogue.skip_incomplete=true").err,
              HasSubstr("no row has a radial_velocity; set catalogue.radial_velocity"));
}

TEST_F(SkyTables, BadCataloguesAreRefusedByName) {
  const std::string header = "ra,dec,parallax,pmra,pmdec,radial_velocity\n";
  EXPECT_THAT(convert(header + "1,95,3,4,5,6\n").err, HasSubstr("dec is 95 in row 1"));
  EXPECT_THAT(convert(header + "12:30:00,5,3,4,5,6\n").err, HasSubstr(":2: ra is '12:30:00'"));
  EXPECT_THAT(convert(header + "1,5,far,4,5,6\n").err, HasSubstr(":2: parallax is 'far'"));
  EXPECT_THAT(convert("ra,dec,parallax [pc]\n1,2,3\n").err, HasSubstr("parallax [pc] is in 'pc'"));
  EXPECT_THAT(convert("ra dec plx pmra pmdec rv\n1 2 3 4 5 6\n1 2 4 5 6\n").err, HasSubstr("write null"));
  EXPECT_THAT(convert("ra,dec,parallax,distance\n1,2,1,0.001\n").err, HasSubstr("state their unit"));
  EXPECT_THAT(convert(one_star, "--set units=n-body").err, HasSubstr("the units are n-body"));
  EXPECT_THAT(convert(one_star, "--set sun.height=9").err, HasSubstr("exceeds sun.distance"));
  EXPECT_THAT(convert(one_star, "--set sun.follows=moon").err, HasSubstr("sun.follows must be"));
  EXPECT_THAT(convert(one_star, "--set sun.follows=potential.2").err, HasSubstr("has 0 potentials"));
}

TEST_F(SkyTables, TheSceneMovesTheSunAndATableRemembersIt) {
  const Particles moved =
      opened(one_star, "--sky --set sun.distance=9.122 --set sun.height=0 --set sun.velocity=0,200,0");
  EXPECT_NEAR(glm::distance(moved.position.at(0), {-9.122, 0, 0}), 2, 1e-12);
  expect_star(last_star_of("out.csv"));
  EXPECT_EQ(run("convert @out.csv @again.csv --sky").status, 0);
  EXPECT_EQ(text_of("again.csv"), text_of("out.csv"));

  const Particles flipped = opened(one_star, "--set sun.inclination=180");
  EXPECT_LT(glm::distance(flipped.velocity.at(0), kVelocity * Vec3(1, -1, -1)), 1e-7);
  const Particles turned = opened(one_star, "--set sun.azimuth=90");
  EXPECT_LT(glm::distance(turned.position.at(0), {-kPosition.y, kPosition.x, kPosition.z}), 1e-7);
}

TEST_F(SkyTables, ACatalogueJoinsASceneWhereItIsSeenWithItsIds) {
  std::ignore = scratch.write(
      "gaia.csv",
      fmt::format("source_id,ra,dec,distance,pmra,pmdec,rv,mass\n{},120,30,2,3,-4,50,0.8\n", kGaiaId));
  const Particles all = opened("potential.kind = 'mw2014'\n[[body]]\n[[file]]\npath = 'gaia.csv'\n");
  EXPECT_THAT(all.id, ElementsAre(0, kGaiaId));
  EXPECT_EQ(all.mass.at(1), 0.8);
  EXPECT_LT(glm::distance(all.position.at(1), kPosition), 1e-7);
}

TEST_F(SkyTables, TheSunMovesWithItsHost) {
  // A star that moves with a host too light to pull it stays in one place on the sky.
  std::ignore = scratch.write("one.csv", "ra,dec,distance,pmra,pmdec,rv\n120,30,2,0,0,0\n");
  for (const std::string recoil : {"false", "true"}) {
    std::ignore =
        scratch.write("host.toml",
                      "sun.velocity = [0, 0, 0]\nfile.path = 'one.csv'\n[[potential]]\nkind = 'plummer'\n"
                      "mass = 1\nposition = [5, 0, 3]\nvelocity = [50, -20, 10]\nrecoil = " +
                          recoil);
    EXPECT_EQ(run("run @host.toml --until 100 --dt 10 --sky --output @end.csv --overwrite").status, 0);
    EXPECT_EQ(run("convert @end.csv @again.csv --sky --overwrite").status, 0);
    for (const char* table : {"end.csv", "again.csv"}) {
      EXPECT_NEAR(last_star_of(table).ra, 120, 1e-3);
      EXPECT_NEAR(last_star_of(table).distance, 2, 1e-4);
      EXPECT_NEAR(last_star_of(table).radial_velocity, 0, 1e-3);
    }
    EXPECT_EQ(run("convert @end.csv @fixed.csv --sky --overwrite --set sun.follows=origin").status, 0);
    EXPECT_GT(last_star_of("fixed.csv").distance, 5);
  }
}

TEST_F(SkyTables, RunsWriteSkyColumnsInTablesAlone) {
  std::ignore = scratch.write("one.csv", one_star);
  EXPECT_EQ(
      run("run @one.csv --set potential.kind=mw2014 --steps 1 --sky --snapshots @s.csv --snapshot-every 1 "
          "--output @end.hdf5 --checkpoint @kept.hdf5")
          .status,
      0);
  expect_star(last_star_of("s_000.csv"), 1e-3);
  EXPECT_NE(last_star_of("s_001.csv").ra, last_star_of("s_000.csv").ra);
  EXPECT_THAT(run("run @one.csv --steps 1 --sky").err, HasSubstr("--sky needs a table"));
  for (const std::string ending : {"hdf5", "gadget", "tipsy"}) {
    for (const std::string command : {"convert @one.csv @no.", "run @one.csv --steps 1 --output @no."})
      EXPECT_THAT(run(command + ending + " --sky").err, HasSubstr("--sky: only a table has sky columns"));
  }
  EXPECT_THAT(run("convert @pair.csv @no.csv --sky").err, HasSubstr("--sky: it needs kpc and km/s"));
  EXPECT_THAT(run("run lcdm --steps 1 --output @no.csv --sky").err, HasSubstr("--sky: a periodic box"));
  EXPECT_THAT(run("convert sombrero-2d @no.csv --sky").err, HasSubstr("--sky: "));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("no.csv")));
}

}  // namespace
}  // namespace sombrero::test
