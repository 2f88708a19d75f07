#include <set>

#include "studio/observer.h"
#include "studio/tools/auto_brush.h"
#include "studio/tools/brush.h"
#include "studio/tools/fly_camera.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

View flown(int fps, const studio::Steering& steering, double coasting) {
  View view;
  studio::FlyCamera flight;
  for (int frame = 0; frame < 2 * fps; ++frame) flight.fly(view, {}, 3, steering, 1.0 / fps);
  for (int frame = 0; frame < coasting * fps; ++frame) flight.fly(view, {}, 3, {}, 1.0 / fps);
  return view;
}

TEST(FlyCamera, FollowsOnePathAtAnyFrameRate) {
  const studio::Steering curve{{1, 0, 1}, {1, 0}};
  const View smooth = flown(240, curve, 1);
  for (const int rate : {4, 15, 60}) {
    EXPECT_LT(glm::distance(flown(rate, curve, 1).offset, smooth.offset), 0.002 * glm::length(smooth.offset));
    EXPECT_NEAR(flown(rate, curve, 1).azimuth, smooth.azimuth, 1e-6);
  }
}

TEST(FlyCamera, AcceleratesToItsMaximumSpeedAndCoastsToRest) {
  View view;
  studio::FlyCamera flight;
  const auto speed = [&](const Vec3& move) {
    const Vec3 before = view.offset;
    flight.fly(view, {}, 3, {move}, 0.1);
    return glm::distance(before, view.offset) / 0.1 / studio::FlyCamera::kMaxSpeed;
  };
  EXPECT_LT(speed({1, 1, 1}), 0.2);
  for (int frame = 0; frame < 50; ++frame) ASSERT_LE(speed({1, 1, 1}), 1);
  EXPECT_GT(speed({1, 1, 1}), 0.99);
  EXPECT_GT(speed(Vec3(0)), 0.8);
  for (int frame = 0; frame < 40; ++frame) speed(Vec3(0));
  EXPECT_FALSE(flight.is_moving());
}

/// A row of stars, one a pixel from x = 0 to 400, whose left half moves up and whose right half is still.
class BrushOnARow : public testing::Test {
 protected:
  static Particles row() {
    Particles stars;
    for (int x = 0; x < 400; ++x) stars.add(1, {x - 200, 0, 0}, {0, x < 200 ? 1 : 0, 0});
    return stars;
  }
  std::vector<studio::Brush::Kick> stroke(float from, float to, const render::Colour& colour, bool wet) {
    return brush.drag({{from, 200}, {to, 200}, 20, 1, colour, wet, true}, simulation, subject, {},
                      render::Lens(subject, {}, {{0, 0}, {400, 400}}));
  }
  [[nodiscard]] glm::ivec4 paint_at(int x) const { return brush.paint()->at(x); }

  Simulation simulation = simulate(scene_with(Method::central, Device::cpu, 1, 2), row());
  render::Subject subject = studio::Observer({Vec3(0), 200}).subject(simulation);
  studio::Brush brush;
};

TEST_F(BrushOnARow, ADryBrushTagsWhatItCoversAndMovesNothing) {
  EXPECT_TRUE(stroke(100, 300, {1, 0, 0, 1}, false).empty());
  EXPECT_EQ(paint_at(200), glm::ivec4(255, 0, 0, 255));
  EXPECT_EQ(paint_at(60).a, 0);
  EXPECT_EQ(paint_at(330).a, 0);
}

TEST_F(BrushOnARow, AWetBrushCarriesColourAndMotionAlongTheStroke) {
  stroke(100, 180, {1, 0, 0, 1}, false);
  const std::vector<studio::Brush::Kick> kicks = stroke(100, 380, {0, 0, 1, 1}, true);
  EXPECT_GT(paint_at(230).r, 100) << "red from the left, on stars that never had any";
  EXPECT_GT(paint_at(230).b, 40);
  const auto kick_on = [&](std::uint32_t star) {
    const auto found = std::ranges::find(kicks, star, &studio::Brush::Kick::first);
    return found == kicks.end() ? 0 : found->second.y;
  };
  EXPECT_THAT(kick_on(220), testing::AllOf(testing::Gt(0.1), testing::Lt(1)));
  EXPECT_LT(kick_on(350), kick_on(220) / 3) << "and it wears off";
  EXPECT_NEAR(kick_on(130), 0, 1e-6);
}

TEST(AutoBrush, RoamsItsCircleWithVaryingPressureAtAnyFrameRate) {
  studio::AutoBrush fast;
  studio::AutoBrush slow;
  std::set<std::pair<bool, bool>> quadrants;
  std::vector<double> pressures;
  for (int frame = 0; frame < 240; ++frame) {
    slow.advance(0.25);
    for (int part = 0; part < 16; ++part) fast.advance(0.25 / 16);
    ASSERT_LT(glm::distance(slow.position(), fast.position()), 0.01);
    ASSERT_LE(glm::length(slow.position()), 1 + 1e-9);
    quadrants.emplace(slow.position().x > 0, slow.position().y > 0);
    pressures.push_back(slow.pressure());
  }
  EXPECT_EQ(quadrants.size(), 4U);
  EXPECT_GT(std::ranges::max(pressures), 3 * std::ranges::min(pressures));
}

}  // namespace
}  // namespace sombrero::test
