#include "models/scene_edits.h"

#include "models/population.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

TEST(HaloEdits, MeasuresFollowTheFormulas) {
  const Scene scene;
  // Far outside its core, a logarithmic halo has M(<r) = v^2 r / G, so V(R) = v at the virial radius.
  const Halo flat{.profile = HaloProfile::logarithmic, .speed = 200, .radius = 0.5};
  const double radius = 200 / (10 * 0.07);  // R = V / (10 H) at an overdensity of 200
  EXPECT_NEAR(models::measure_of(flat, &Halo::virial_mass, scene) / (200 * 200 * radius / scene.gravity()), 1,
              0.002);
  EXPECT_EQ(models::measure_of({.mass = 1e12}, &Halo::speed, scene), 0);
}

TEST(HaloEdits, RestatingAHaloByAnyMeasureLeavesItTheSame) {
  const Scene scene = preset("sombrero-3d", 100);
  Halo halo = scene.galaxies[0].halo;
  const auto mass_within = [&](double r) {
    return models::halo_mass(halo, scene) * models::halo_profile(halo, scene).fraction_within(r);
  };
  const double inner = mass_within(10), total = mass_within(1e3);
  for (const models::HaloMeasure measure :
       {&Halo::mass, &Halo::virial_mass, &Halo::speed, &Halo::virial_mass, &Halo::mass}) {
    models::set_measure(halo, measure, models::measure_of(halo, measure, scene), scene);
    EXPECT_EQ(halo.mass + halo.speed + halo.virial_mass, halo.*measure);
    EXPECT_NEAR(mass_within(10) / inner, 1, 0.003);
    EXPECT_NEAR(mass_within(1e3) / total, 1, 0.003);
  }
}

TEST(HaloEdits, TheSombrerosHaloTakesAMassAVirialMassAndAnotherProfile) {
  const Scene opened = preset("sombrero-3d", 100);
  const auto halo_after = [&](const std::vector<std::pair<std::string, std::string>>& edits) {
    Scene scene = opened;
    for (const auto& [key, value] : edits) assign(scene, "galaxy.halo." + key, value);
    models::reconcile_edit(opened, scene);
    return generate(scene).halos.at(0);
  };
  EXPECT_EQ(halo_after({{"mass", "2e12"}}).mass, 2e12);
  EXPECT_EQ(halo_after({{"profile", "nfw"}, {"mass", "2e12"}}).mass, 2e12);
  EXPECT_NEAR(halo_after({{"virial_mass", "2e12"}}).scale, 4.7, 0.01);
  EXPECT_NEAR(halo_after({{"virial_mass", "2e12"}, {"concentration", "12"}}).scale, 260 / 12.0, 0.1);
  // The circular speed of an NFW halo peaks at 2.163 scale radii.
  const double peak = 2.163 * 4.7;
  EXPECT_NEAR(std::sqrt(peak * halo_after({{"profile", "nfw"}}).at(peak).x), 246, 1);
  EXPECT_THAT(
      [&] {
        halo_after({{"mass", "2e12"}, {"virial_mass", "1e12"}});
      },
      throws_input_error("both given"));
}

}  // namespace
}  // namespace sombrero::test
