// How gas and the stars born in it look, and are plotted.

#include "engine/simulation_access.h"
#include "particles/columns.h"
#include "studio/measurement_chart.h"
#include "support/photographs.h"

namespace sombrero::test {
namespace {

TEST(GasPictures, NewStarsGlowPinkThenBlueAndFade) {
  Scene scene = preset("spiral-gas", 1500);
  scene.gas.efficiency = 0;
  scene.dt = 2;
  Snapshot start = generate(scene);
  start.particles.add(1e4, {30, 0, 0}, Vec3(0));
  make_optional_column(start.particles, "birth_time").back() = 0;
  studio::Observer observer(render::stage_for(scene, start.particles));
  Simulation simulation(scene, std::move(start));
  const auto appearance_at = [&](double time) {
    simulation.run_until(time);
    observer.refresh(simulation, scene.view, 1);
    return render::Appearance(render::AppearanceInputs(observer.subject(simulation), scene.view));
  };
  const render::Appearance first = appearance_at(2);
  const render::Style young = first.styles.back(), older = appearance_at(30).styles.back();
  EXPECT_GT(young.tint[0], 2 * young.tint[1]);
  EXPECT_GT(older.tint[2], 2 * older.tint[0]);
  EXPECT_GT(young.light, 3 * older.light);
  EXPECT_EQ(std::ssize(first.dust),
            std::ranges::count(simulation.state().columns->component, Component::gas));
}

TEST(GasPictures, ItsDustDarkensTheSombrero) {
  Scene scene = preset("sombrero-gas", 8000);
  scene.view.radius = 10.5;
  const double dusty = brightness(picture_of(scene), 0.4, 0.55, 0.2, 0.03);
  scene.view.dust = 0;
  EXPECT_LT(dusty, 0.85 * brightness(picture_of(scene), 0.4, 0.55, 0.2, 0.03));
}

TEST(GasPictures, HotGasIsRedAndColdGasBlue) {
  Scene scene{
      .units = UnitSystem::n_body,
      .view = {.radius = 8, .elevation = 90, .colour = Colouring::temperature, .legend = Legend::off}};
  Particles both;
  for (const double side : {-6, 6}) append(both, plummer_ball(1000, 2), {side, 0, 0});
  std::ranges::fill(both.component, Component::gas);
  for (const Vec3& x : both.position) both.optional_columns["u"].push_back(x.x < 0 ? 0.002 : 14);
  const Image image = picture_of(scene, {both}, {320, 180});
  const Vec3 cold = mean_colour(image, 0, 0, 0.5, 1), hot = mean_colour(image, 0.5, 0, 0.5, 1);
  EXPECT_GT(cold.b, 1.5 * cold.r);
  EXPECT_GT(hot.r, 1.5 * hot.b);
}

TEST(GasPictures, ThePlotGivesSolarMassesAYear) {
  Particles stars;
  for (int myr = 1; myr <= 42; ++myr) {
    stars.add(3e6, Vec3(0), Vec3(0));
    make_optional_column(stars, "birth_time").back() = myr;
  }
  const Scene scene;
  analysis::Observation now(scene, {.particles = stars, .time = 42});
  const analysis::Measurement& history = *analysis::find_measurement("star_formation");
  const std::array readings = {studio::Reading{scene, measure(history, now)}};
  const std::vector<glm::dvec2> rates = studio::chart_of(history.plots[0], readings).series[0].points;
  ASSERT_EQ(rates.size(), 8);
  for (const glm::dvec2& rate : rates) EXPECT_NEAR(rate.y, 3, 1e-9);
}

}  // namespace
}  // namespace sombrero::test
