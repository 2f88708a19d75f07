// Stellar populations, dust in depth, and the picture's styles.

#include "render/light/populations.glsl.h"
#include "render/light/slabs.h"
#include "sombrero/core/random.h"
#include "studio/star_ages.h"
#include "support/photographs.h"

namespace sombrero::test {
namespace {

/// A disc with dust, seen from above.
Scene plain_spiral(std::int64_t particles) {
  Scene scene = scene_with(Method::central, Device::cpu, 0.2);
  scene.units = UnitSystem::galactic;
  scene.particles = particles;
  scene.galaxies = {{.disc = {.mass = 5e10}, .bulge = {.mass = 1e10}, .dust = {2e7, 8, 1.5, 0.1, 0.3}}};
  scene.view = {.radius = 14, .elevation = 90};
  return scene;
}

/// Pixels that are brighter than all their neighbours by a tenth of white.
std::vector<Vec3> peaks_of(const Image& image) {
  std::vector<Vec3> peaks;
  for (int row = 2; row + 2 < image.height; ++row) {
    for (int column = 2; column + 2 < image.width; ++column) {
      const auto green = [&](int right, int down) { return pixel_of(image, column + right, row + down).g; };
      if (green(0, 0) >= std::max({green(1, 0), green(-1, 0), green(0, 1), green(0, -1)}) &&
          green(0, 0) > 25 + std::max({green(2, 0), green(-2, 0), green(0, 2), green(0, -2)}))
        peaks.push_back(pixel_of(image, column, row));
    }
  }
  return peaks;
}

TEST(Populations, FadeAndReddenWithAge) {
  EXPECT_NEAR(render::population_aged(4).light_per_mass / render::population_aged(11'000).light_per_mass, 608,
              1);
  EXPECT_NEAR(render::population_aged(1000).colour_index, 0.48, 1e-12);
  for (int doublings = 0; doublings < 11; ++doublings) {
    const render::Population young = render::population_aged(4 << doublings);
    const render::Population old = render::population_aged(8 << doublings);
    EXPECT_GT(young.light_per_mass, old.light_per_mass);
    const glm::vec3 bluer = render::colour_of_index(young.colour_index);
    const glm::vec3 redder = render::colour_of_index(old.colour_index);
    EXPECT_GT(bluer.b / bluer.r, redder.b / redder.r);
  }
}

TEST(Populations, ADiscIsYoungerOutsideWhetherGeneratedOrReadFromAFile) {
  Scene scene = plain_spiral(4000);
  Snapshot start = generate(scene);
  for (const bool from_file : {false, true}) {
    if (from_file) {
      scene.galaxies.clear();
      std::vector<std::size_t> rows(start.particles.size());
      for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = i * 7 % rows.size();
      start.particles.permute(rows);
    }
    Simulation simulation(scene, start);
    const std::vector<float> ages = studio::star_ages(simulation);
    glm::dvec2 inner(0), outer(0);
    for (std::size_t i = 0; i < ages.size(); ++i) {
      const double radius = glm::length(start.particles.position[i]);
      if (start.particles.component[i] == Component::disc && (radius < 3 || radius > 10))
        (radius < 3 ? inner : outer) += glm::dvec2(ages[i], 1);
    }
    EXPECT_GT(inner.x / inner.y, 9000) << from_file;
    EXPECT_LT(outer.x / outer.y, 4500) << from_file;
  }
}

TEST(Populations, ABirthTimeGivesTheAge) {
  Scene scene = scene_with(Method::direct, Device::cpu, 0.1);
  scene.units = UnitSystem::gadget;
  Snapshot start{plummer_ball(3)};
  start.time = 2;
  start.particles.optional_columns["birth_time"] = {1, 1.99, NAN};
  Simulation simulation(scene, start);
  EXPECT_THAT(studio::star_ages(simulation),
              testing::ElementsAre(testing::FloatNear(977.8, 0.1), testing::FloatNear(9.778, 0.01),
                                   testing::Gt(1000)));
}

TEST(Slabs, SeparateOnlyClumpsThatOccludeEachOther) {
  const auto slabs_for = [](const std::vector<Vec3>& centres) {
    Random random(3);
    std::vector<Vec3> positions;
    for (std::size_t k = 0; k < 400; ++k)
      positions.push_back(centres[k % centres.size()] +
                          Vec3(random.normal(), random.normal(), random.normal()));
    const render::Camera camera({.elevation = 90}, {Vec3(0), 10}, 3);
    return render::slabs_of(positions, camera.to_clip(Frame(), 1));
  };
  EXPECT_EQ(slabs_for({Vec3(0)}).size(), 1U);
  EXPECT_EQ(slabs_for({{-6, 0, -10}, {6, 0, 10}}).size(), 1U);
  const std::vector<render::Slab> three = slabs_for({{0, 0, -20}, Vec3(0), {0, 0, 20}});
  ASSERT_EQ(three.size(), 3U);
  EXPECT_NEAR(three[1].farthest, 1.125, 0.08);
  EXPECT_NEAR(three[1].nearest, 0.875, 0.08);
  EXPECT_EQ(three[0].nearest, three[1].farthest);
  EXPECT_EQ(three[1].nearest, three[2].farthest);
}

TEST(StarlightWithGpu, ADiscIsYellowInsideAndBlueWhereItFormsStars) {
  Scene scene = plain_spiral(30'000);
  const auto blue_over_red = [&](double radius) {
    const Vec3 colour = mean_colour(picture_of(scene), 0.47, 0.49 - radius / 28, 0.06, 0.02);
    return colour.b / colour.r;
  };
  EXPECT_LT(blue_over_red(0), 0.92) << "the core keeps its colour";
  EXPECT_LT(blue_over_red(2.5), 0.85);
  EXPECT_GT(blue_over_red(9), 1.1);
  scene.view.youth = 0;
  EXPECT_LT(blue_over_red(9), 0.85);
}

TEST(StarlightWithGpu, TheGlowOfACompactObjectIsRound) {
  Scene scene = plain_spiral(5000);
  scene.galaxies = {{.bulge = {.mass = 1e10, .radius = 0.005}}};
  scene.view.exposure = 30;
  const Image image = picture_of(scene, generate(scene), {360, 360});
  for (const int radius : {10, 20, 40, 70}) {
    const int step = static_cast<int>(std::lround(radius / std::sqrt(2)));
    double along = 0, diagonal = 0;
    for (const int side : {-1, 1}) {
      along += pixel_of(image, 180 + side * radius, 180).g + pixel_of(image, 180, 180 + side * radius).g;
      diagonal +=
          pixel_of(image, 180 + side * step, 180 + step).g + pixel_of(image, 180 + side * step, 180 - step).g;
    }
    EXPECT_GT(along / 4, 10) << radius;
    EXPECT_NEAR(diagonal / along, 1, 0.07) << radius;
  }
}

TEST(StarlightWithGpu, DustLiesInStreaksAlongTheOrbits) {
  Scene scene = plain_spiral(20'000);
  scene.view.youth = 0;
  const Image image = picture_of(scene, generate(scene), {540, 540});
  glm::dvec2 change(0);  // along and across the top of the ring
  for (int row = 90; row < 145; ++row) {
    for (int column = 250; column < 290; ++column) {
      const double here = pixel_of(image, column, row).g;
      change +=
          glm::abs(here - glm::dvec2(pixel_of(image, column + 3, row).g, pixel_of(image, column, row + 3).g));
    }
  }
  EXPECT_GT(change.y, 2 * change.x);
}

TEST(StarlightWithGpu, AFarGalaxysDustLeavesANearOneAlone) {
  Scene scene = plain_spiral(30'000);
  scene.view = {.radius = 14, .elevation = 0, .dust = 3, .youth = 0};
  Galaxy far = scene.galaxies[0];
  far.position = {0, 30, 0};
  Galaxy near = far;
  near.position = -far.position;
  near.inclination = 90;  // face on, with no dust near its middle
  scene.galaxies = {far, near};
  const Image both = picture_of(scene, 360);
  scene.view.dust = 0;
  const Image clear = picture_of(scene, 360);
  scene.galaxies = {near};
  scene.view.exposure = 0.5;
  scene.view.offset = far.position;
  const Image alone = picture_of(scene, 360);
  const auto on_the_lane = [](const Image& image) { return brightness(image, 0.53, 0.497, 0.03, 0.006); };
  EXPECT_LT(on_the_lane(both), 0.92 * on_the_lane(clear));
  EXPECT_GT(on_the_lane(both), 0.98 * on_the_lane(alone));
}

TEST(StarlightWithGpu, AClusterResolvesIntoStarsOfManyColours) {
  Scene scene = preset("plummer", 20'000);
  const std::vector<Vec3> stars = peaks_of(picture_of(scene, 720));
  EXPECT_GT(stars.size(), 1000U);
  EXPECT_GT(std::ranges::count_if(stars, [](const Vec3& star) { return star.r > 1.2 * star.b; }), 50);
  EXPECT_GT(std::ranges::count_if(stars, [](const Vec3& star) { return star.b > 1.2 * star.r; }), 50);
  scene.view.resolved = 0;
  EXPECT_LT(peaks_of(picture_of(scene, 720)).size(), 20U);
}

TEST(StarlightWithGpu, PointsAreDotsOnBlackAndTheSkyIsOptional) {
  Scene scene = plain_spiral(300);
  scene.view.radius = 20;
  scene.view.style = PictureStyle::points;
  const Image points = picture_of(scene, 720);
  EXPECT_GT(static_cast<double>(std::ranges::count(points.rgb, 0)),
            0.99 * static_cast<double>(points.rgb.size()));
  EXPECT_EQ(brightness(points, 0, 0, 0.1, 1), 0);
  scene.view.sky = true;
  EXPECT_GT(peaks_of(picture_of(scene, 720)).size(), peaks_of(points).size() + 100);
}

}  // namespace
}  // namespace sombrero::test
