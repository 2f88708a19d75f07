// The view from the Sun, and the camera's roll.

#include <gmock/gmock.h>

#include "render/lens.h"
#include "sombrero/core/random.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/loading.h"
#include "support/photographs.h"

namespace sombrero::test {
namespace {

constexpr glm::ivec2 kSkyPicture(480, 250);
constexpr render::Rect kSkyArea{{0, 0}, {480, 250}};

/// Three massless stars, of which the first two are equal but for their distance.
Snapshot stars_on_the_sky() {
  Snapshot stars;
  for (const SkyPoint& star : {SkyPoint{40, 20, 4}, SkyPoint{320, 20, 16}, SkyPoint{100, -50, 8}})
    stars.particles.add(0, SunFrame().from_sky(star).position, Vec3(0), Component::tracer);
  return stars;
}

Scene scene_of_sky(SunView coordinates) {
  Scene scene{.method = Method::direct, .dt = 1, .softening = 0.1};
  scene.view.from_sun = coordinates;
  scene.view.graticule = false;
  return scene;
}

double sky_brightness_at(const Image& image, render::Point pixel, glm::dvec2 size) {
  const glm::dvec2 whole(image.width, image.height), corner = (glm::dvec2(pixel) - size / 2.0) / whole;
  return brightness(image, corner.x, corner.y, size.x / whole.x, size.y / whole.y);
}

TEST(SkyLens, IsHammersProjectionWithEastToTheLeft) {
  const render::SkyLens lens(SunFrame(), scene_of_sky(SunView::galactic).view, kSkyArea);
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const glm::dvec2 angles(random.uniform(-179, 179), random.uniform(-89, 89));
    const double half = glm::radians(angles.x) / 2, b = glm::radians(angles.y);
    const glm::dvec2 textbook = glm::dvec2(2 * std::cos(b) * std::sin(half), std::sin(b)) *
                                std::sqrt(2 / (1 + std::cos(b) * std::cos(half)));
    const render::Point pixel = lens.pixel_at(angles);
    const glm::dvec2 offset = glm::radians(lens.degrees_per_pixel()) * glm::dvec2(kSkyArea.centre() - pixel);
    EXPECT_LT(glm::distance(offset, textbook), 1e-5);
    const glm::dvec2 back = lens.angles_under(pixel).value();
    EXPECT_LT(glm::distance(direction_at(back.x, back.y), direction_at(angles.x, angles.y)), 1e-5);
  }
  EXPECT_FALSE(lens.angles_under({2, 2}));
  // By astropy, the north celestial pole is at l = 122.93192, b = 27.12825.
  EXPECT_LT(glm::distance(lens.angles_to(SunFrame().from_sky({0, 90, 1}).position), {122.93192, 27.12825}),
            1e-4);
}

TEST(AllSky, DrawsEachStarWhereTheLensPutsItAndFainterWithDistance) {
  for (const SunView coordinates : {SunView::galactic, SunView::equatorial}) {
    for (const PictureStyle style : {PictureStyle::photograph, PictureStyle::points}) {
      Scene scene = scene_of_sky(coordinates);
      scene.view.style = style;
      scene.view.longitude = 25;
      scene.view.latitude = -15;
      const Snapshot stars = stars_on_the_sky();
      const Image image = picture_of(scene, stars, kSkyPicture);
      const render::SkyLens lens(SunFrame(), scene.view, kSkyArea);
      const auto star = [&](std::size_t i, float miss = 0) {
        return sky_brightness_at(image, lens.to_pixel(stars.particles.position[i]).value() + miss, {4, 4});
      };
      EXPECT_GT(star(0), 1.2 * star(2));
      EXPECT_GT(star(2), 1.2 * star(1));
      EXPECT_GT(star(1), star(1, 6) + 5);
    }
  }
}

TEST(AllSky, TheMilkyWayIsABandWithABulgeAndADustLane) {
  Scene scene = open_source("milky-way").scene;
  scene.particles = 30'000;
  scene.view.from_sun = SunView::galactic;
  scene.view.graticule = false;
  const Snapshot start = generate(scene);
  const auto light = [&](const Image& image, glm::dvec2 angles, glm::dvec2 size = {30, 24}) {
    return sky_brightness_at(image, render::SkyLens(SunFrame(), scene.view, kSkyArea).pixel_at(angles), size);
  };
  const Image dusty = picture_of(scene, start, kSkyPicture);
  EXPECT_GT(light(dusty, {0, 0}), 1.3 * light(dusty, {150, 0}));
  EXPECT_GT(light(dusty, {150, 0}), 2 * light(dusty, {0, 70}));
  scene.view.dust = 0;
  EXPECT_GT(light(picture_of(scene, start, kSkyPicture), {0, 0}, {60, 3}),
            1.3 * light(dusty, {0, 0}, {60, 3}));
  const Image clear = picture_of(scene, start, kSkyPicture);
  const double whole_sky = light(clear, {10, 5}, {10, 10});
  scene.view.zoom = 8;
  EXPECT_NEAR(light(picture_of(scene, start, kSkyPicture), {10, 5}, {80, 80}), whole_sky, 0.15 * whole_sky);

  // The preset's Sun moves with its disc, so nearby stars are slow.
  const SunFrame sun = sun_frame(scene, start);
  Vec3 sum(0);
  double count = 0;
  for (std::size_t i = 0; i < start.particles.size(); ++i) {
    if (glm::distance(start.particles.position[i], sun.position()) > 1.5) continue;
    sum += start.particles.velocity[i] - sun.velocity();
    ++count;
  }
  EXPECT_LT(glm::length(sum / count), 90);
}

TEST(AllSky, EveryViewSettingWorksOrIsWithoutEffect) {
  Scene scene = open_source("milky-way").scene;
  scene.particles = 2000;
  scene.view.from_sun = SunView::equatorial;
  gl::require_device();
  Simulation simulation(scene, generate(scene));
  studio::Observer observer({.radius = 14});
  render::Renderer renderer;
  const auto picture = [&](const std::string& key, const std::string& value) {
    Scene changed = scene;
    assign(changed, key, value);
    observer.refresh(simulation, changed.view, 2);
    return renderer.photograph(observer.subject(simulation), changed.view, 200, 100).rgb;
  };
  const std::vector<std::uint8_t> plain = picture("view.zoom", "1");
  using Changes = std::vector<std::pair<std::string, std::string>>;
  for (const auto& [key, value] : Changes{{"view.field", "potential"},
                                          {"view.scale_bar", "true"},
                                          {"view.sky", "true"},
                                          {"view.roll", "40"},
                                          {"view.azimuth", "40"},
                                          {"view.radius", "2"}})
    EXPECT_TRUE(picture(key, value) == plain) << key;
  for (const auto& [key, value] : Changes{{"view.colour", "speed"},
                                          {"view.colour", "galaxy"},
                                          {"view.colour", "density"},
                                          {"view.style", "points"},
                                          {"view.exposure", "3"},
                                          {"view.show_bulge", "false"},
                                          {"view.graticule", "false"},
                                          {"view.zoom", "1000"},
                                          {"view.latitude", "90"},
                                          {"view.clock", "true"},
                                          {"sun.distance", "20"}})
    EXPECT_FALSE(picture(key, value) == plain) << key;
  EXPECT_THAT([&] { picture("sun.follows", "galaxy.2"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("sun.follows")));

  scene.view.trails = 4;
  for (int step = 0; step < 4; ++step) {
    simulation.step();
    observer.follow(simulation, scene.view);
  }
  const std::vector<std::uint8_t> with_trails = picture("view.zoom", "1");
  EXPECT_FALSE(picture("view.trails", "0") == with_trails);
}

TEST(AllSky, IsRefusedByNameForASceneWithoutASky) {
  Scene scene = open_source("figure-eight").scene;
  scene.view.from_sun = SunView::galactic;
  EXPECT_THAT([&] { picture_of(scene); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("view.from_sun: ")));
}

TEST(CameraRoll, TurnsThePictureAnticlockwiseAndDragsFollowThePointer) {
  const render::Subject subject;
  View view{.radius = 1, .elevation = 0};
  const auto pixel = [&](const Vec3& position) {
    return render::Lens(subject, view, kSkyArea).to_pixel(position).value() - kSkyArea.centre();
  };
  view.roll = 90;
  EXPECT_LT(glm::distance(pixel({1, 0, 0}), {0, -125}), 1e-3);
  for (const double roll : {0, 35, 90, 180, -120}) {
    for (const glm::dvec2 drag : {glm::dvec2(1, 0), glm::dvec2(0, 1)}) {
      view = {.radius = 1, .elevation = 0, .roll = roll};
      const Vec3 near_side = render::Camera(view, {}, 3).towards_eye();
      render::turn_camera(view, drag);
      EXPECT_LT(glm::distance(glm::dvec2(glm::normalize(pixel(near_side))), drag * glm::dvec2(1, -1)), 0.02)
          << roll;
    }
  }
}

}  // namespace
}  // namespace sombrero::test
