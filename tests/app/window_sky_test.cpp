// The view from the Sun, the camera's roll and catalogues, in the real window.

#include "app/real_window.h"

namespace sombrero::test {
namespace {

TEST_F(RealWindow, ShowsTheSkyFromTheSunAndLooksAroundIt) {
  open("milky-way", {"view.graticule=false"}, 8000);
  const Vec3 outside = colour(kCentre, 40);
  key("2");
  click({"View", "Galactic sky"});
  wait_until_idle();
  EXPECT_EQ(text("view.from_sun"), "galactic");
  const Pixel along(200, 0), above(0, -120);
  EXPECT_GT(brightness(kCentre - along, 30), 1.5 * brightness(kCentre + above, 30));
  const double bulge = brightness(kCentre, 40);

  // The tool that was chosen has given way, so this drag throws nothing.
  drag({kCentre, kCentre + along / 2, kCentre + along});
  EXPECT_EQ(number("count"), 8000);
  EXPECT_NEAR(number("view.longitude"), 103, 6);
  EXPECT_EQ(number("view.azimuth"), 0);
  EXPECT_NEAR(brightness(kCentre + along, 40), bulge, 0.25 * bulge);
  EXPECT_LT(brightness(kCentre, 40), 0.9 * bulge);

  point_at(kCentre + above);
  act({"click", "--repeat", "5", "4"});
  EXPECT_GT(number("view.zoom"), 2);
  EXPECT_GT(number("view.latitude"), 20);
  act({"click", "--repeat", "7", "5"});
  EXPECT_EQ(number("view.zoom"), 1);
  EXPECT_EQ(number("view.latitude"), 0);

  click({"From outside"});
  wait_until_idle();
  EXPECT_EQ(colour(kCentre, 40), outside);
}

TEST_F(RealWindow, RollsTheCameraAndDragsWithIt) {
  open("milky-way", {"view.elevation=0"}, 4000);
  const Pixel beside = kCentre + Pixel(150, 0), above = kCentre - Pixel(0, 150);
  EXPECT_GT(brightness(beside, 40), 2 * brightness(above, 40));
  click({"View"});
  type_into("view.roll", "90");
  EXPECT_GT(brightness(above, 40), 2 * brightness(beside, 40));
  drag({kCentre, kCentre + Pixel(40, 0), kCentre + Pixel(80, 0)});
  EXPECT_NEAR(number("view.elevation"), 20, 1);
  EXPECT_NEAR(number("view.azimuth"), 0, 1e-6);
}

TEST_F(RealWindow, OpensACatalogueOnceItsGapsAreSettled) {
  std::ignore = scratch.write("gaia.csv",
                              "ra,dec,parallax,pmra,pmdec,radial_velocity\n10,20,1,2,3,4\n"
                              "30,20,1,2,3,\n50,20,2,2,3,4\n");
  open("plummer", {}, 100);
  key("o");
  act({"type", "--delay", "1", "gaia.csv"});
  click({"Gaps in a catalogue", "catalogue.skip_incomplete", "Open"});
  EXPECT_TRUE(shows("title", "gaia"));
  EXPECT_EQ(number("count"), 2);
}

}  // namespace
}  // namespace sombrero::test
