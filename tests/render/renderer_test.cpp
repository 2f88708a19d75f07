#include "support/photographs.h"

namespace sombrero::test {
namespace {

TEST(RendererWithGpu, DrawsABrightBulgeAThinDiscAndADarkSky) {
  const Image image = picture_of(preset("sombrero-3d", 40'000));
  EXPECT_GT(brightness(image, 0.49, 0.49, 0.02, 0.02), 200);
  EXPECT_GT(brightness(image, 0.3, 0.48, 0.04, 0.04), 1.5 * brightness(image, 0.3, 0.3, 0.04, 0.04));
  EXPECT_LT(brightness(image, 0, 0, 0.05, 0.05), 30);
}

TEST(RendererWithGpu, DustDarkensOnlyWhatIsBehindIt) {
  for (const double elevation : {6.0, -6.0}) {
    Scene scene = preset("sombrero-3d", 40'000);
    scene.view.elevation = elevation;
    scene.view.radius = 10.5;
    const Image dusty = picture_of(scene);
    scene.view.dust = 0;
    const Image clear = picture_of(scene);
    const auto transmission = [&](double y) {
      return brightness(dusty, 0.47, y - 0.005, 0.06, 0.01) / brightness(clear, 0.47, y - 0.005, 0.06, 0.01);
    };
    const double near_side = elevation > 0 ? 1 : -1;
    EXPECT_LT(transmission(0.5 + 0.074 * near_side), 0.6);
    EXPECT_GT(transmission(0.5 - 0.055 * near_side), 0.93);
  }
}

TEST(RendererWithGpu, TheLaneCrossesTheBulgeEdgeOn) {
  Scene scene = preset("sombrero-3d", 40'000);
  scene.view.elevation = 0;
  const Image image = picture_of(scene, 360);
  EXPECT_LT(brightness(image, 0.4, 0.495, 0.05, 0.01), 0.6 * brightness(image, 0.4, 0.44, 0.05, 0.01));
}

TEST(RendererWithGpu, APictureWiderThanTheDeviceAllowsHasNoSeams) {
  Scene scene = preset("sombrero-3d", 5000);
  scene.view.radius = 10;
  const int width = gl::require_device().largest_texture + 2 * 1994;  // puts a tile's edge through the galaxy
  const Image wide = picture_of(scene, generate(scene), {width, 320});
  const int seam = (width / 2 / 2048 + 1) * 2048;
  const auto column = [&](int x) { return brightness(wide, (x + 0.1) / width, 0, 0.5 / width, 1); };
  EXPECT_GT(column(seam), 30);
  EXPECT_NEAR(column(seam), column(seam - 1), 2);
  EXPECT_NEAR(column(width / 2 - 60) / column(width / 2 + 60), 1, 0.1);
}

TEST(RendererWithGpu, BrightnessDependsOnNeitherCountNorSizeNorDevice) {
  Scene scene = preset("sombrero-3d", 30'000);
  const Image first = picture_of(scene);
  const double middle = brightness(first, 0.3, 0.3, 0.4, 0.4);
  EXPECT_NEAR(brightness(picture_of(scene, 540), 0.3, 0.3, 0.4, 0.4) / middle, 1, 0.08);
  EXPECT_NEAR(brightness(picture_of(preset("sombrero-3d", 300'000)), 0.3, 0.3, 0.4, 0.4) / middle, 1, 0.08);
  // The splat's atomics add in any order, so only points give the same bytes each time.
  const auto by_points = [&] {
    return picture_of(scene, generate(scene), {320, 180}, render::Accumulation::points);
  };
  const Image on_cpu = by_points();
  scene.device = Device::gpu;
  scene.method = Method::central;
  EXPECT_TRUE(by_points().rgb == on_cpu.rgb);
}

}  // namespace
}  // namespace sombrero::test
