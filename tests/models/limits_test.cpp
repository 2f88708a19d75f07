// What generate() guarantees at the limits of the settings' ranges.

#include "models/galaxy_model.h"
#include "models/scene_warnings.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/loading.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

double median_projected_radius(const Particles& particles) {
  std::vector<double> radii;
  for (const Vec3& x : particles.position) radii.push_back(std::hypot(x.x, x.y));
  std::ranges::sort(radii);
  return radii[radii.size() / 2];
}

TEST(SersicBulge, HasItsHalfLightRadiusAtAnyIndexAndCutoff) {
  for (const double index : {0.5, 1.0, 4.0, 8.0}) {
    for (const double cutoff : {8.0, 12.0, 32.0, 400.0, 1e300}) {
      const Bulge bulge{
          .mass = 1, .profile = BulgeProfile::sersic, .radius = 4, .sersic_index = index, .cutoff = cutoff};
      EXPECT_NEAR(models::profile_of(bulge).flattened().radius_enclosing(0.5), 4, 0.01)
          << index << " " << cutoff;
    }
  }
}

TEST(SersicBulge, ItsParticlesShowThatRadiusFromAbove) {
  for (const char* dimensions : {"2", "3"}) {
    Scene scene = io::parse_scene(
        "particles = 40000\ngalaxy.bulge = {mass = 1e11, profile = 'sersic', radius = 4, axis_ratio = 0.6}",
        "");
    assign(scene, "dimensions", dimensions);
    EXPECT_NEAR(median_projected_radius(generate(scene).particles), 4, 0.06);
    EXPECT_THAT(models::warnings_about(scene), testing::IsEmpty());
    scene.galaxies[0].bulge.cutoff = 4;
    EXPECT_THAT(models::warnings_about(scene),
                testing::ElementsAre(HasSubstr("galaxy.1.bulge.cutoff leaves a half-light radius of 2.")));
  }
}

TEST(SceneWarnings, AnOrbitThatStartsBetweenOverlappingHalos) {
  const auto warnings_at = [](const std::string& separation) {
    Source source{"pair", io::parse_scene("dimensions = 2\nparticles = 100\nsoftening = 1\norbit = {model = "
                                          "'point-masses', pericentre = 10, "
                                          "separation = " +
                                              separation +
                                              "}\n[[galaxy]]\nhalo.mass = 1e12\n[[galaxy]]\nhalo.mass = 1e12",
                                          "")};
    start_of(source);
    return source.warnings;
  };
  EXPECT_THAT(warnings_at("80"), testing::ElementsAre(HasSubstr("start 80 apart, but their halos overlap")));
  EXPECT_THAT(warnings_at("500"), testing::IsEmpty());
}

TEST(SceneWarnings, AGalaxyWhoseScalesAreTooFarApartIsRefused) {
  const Scene scene =
      io::parse_scene("galaxy.disc.mass = 1e10\ngalaxy.halo = {mass = 1e12, cutoff = 1e8}", "");
  EXPECT_THAT([&] { generate(scene); },
              testing::ThrowsMessage<InputError>(HasSubstr("galaxy.1.halo.cutoff = 1e+08 closer")));
  for (const std::string& name : io::preset_names())
    EXPECT_THAT(models::warnings_about(preset(name, 3001)), testing::IsEmpty()) << name;
}

TEST(Generate, AFarCutoffLeavesAConvergingProfileInEquilibrium) {
  const Scene scene =
      io::parse_scene("units = 'n-body'\nsoftening = 0\ngalaxy.bulge = {mass = 1, cutoff = 1e300}", "");
  EXPECT_NEAR(models::GalaxyField(scene.galaxies[0], scene).circular_speed(1), 0.5, 0.005);
}

TEST(Generate, EquivalentGalaxiesShareOneModelAndKeepTheirOwnParticles) {
  Scene scene = io::parse_scene(
      "dimensions = 2\nparticles = 300\n[galaxy]\ndisc.mass = 1e10\nhalo = {mode = 'rigid', mass = 1e11}",
      "");
  scene.galaxies.resize(3, scene.galaxies[0]);
  scene.galaxies[1].disc.scale_length = 5;
  scene.galaxies[2].position.x = 100;
  scene.galaxies[2].disc.retrograde = true;
  using Group = std::vector<std::size_t>;
  EXPECT_THAT(models::equivalent_galaxies(scene), testing::ElementsAre(Group{0, 2}, Group{1}));
  const Snapshot shared = generate(scene);
  for (std::size_t index = 0; index < 3; ++index) EXPECT_EQ(shared.halos.at(index).galaxy, index);

  scene.galaxies[2].bulge.radius = 7;  // of a bulge that it does not have
  ASSERT_EQ(models::equivalent_galaxies(scene).size(), 3U);
  const Particles apart = generate(scene).particles;
  EXPECT_TRUE(apart.position == shared.particles.position && apart.velocity == shared.particles.velocity);
}

TEST(Generate, ReportsItsProgressAndCanBeCancelled) {
  const Scene scene = preset("collapse", 1000);
  Progress progress;
  generate(scene, progress);
  EXPECT_EQ(progress.fraction(), 1);
  progress.cancel();
  EXPECT_THROW(generate(scene, progress), Cancelled);
}

}  // namespace
}  // namespace sombrero::test
