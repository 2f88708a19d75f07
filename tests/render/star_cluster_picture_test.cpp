#include "render/appearance.h"
#include "support/photographs.h"

namespace sombrero::test {
namespace {

TEST(StarClusterPicture, HeavierStarsAreBrighterAndBluerAndRemnantsAreFaint) {
  render::AppearanceInputs inputs;
  Particles stars = on_x_axis({0, 1, 2, 3}, {0.2, 1, 10, 1.4});
  stars.optional_columns = {
      {"birth_time", {0, 0, 0, 0}}, {"initial_mass", {0.2, 1, 10, 20}}, {"radius", {1, 1, 1, 1}}};
  inputs.identities = std::make_shared<Particles>(stars);
  inputs.units = UnitSystem::galactic;
  const std::vector<render::Style> styles = render::Appearance(inputs).styles;
  for (const int i : {0, 1}) {
    EXPECT_LT(styles[i].traits[2], styles[i + 1].traits[2]);
    EXPECT_GT(styles[i].tint[0] - styles[i].tint[2], styles[i + 1].tint[0] - styles[i + 1].tint[2]);
  }
  EXPECT_EQ(styles[3].traits[2], 0);
}

TEST(StarClusterPicture, TheCameraFollowsTheClusterAlongItsOrbit) {
  Scene scene = preset("open-cluster", 100);
  scene.galaxies[0].bulge.mass = 30;
  scene.galaxies[0].stars.binaries = 0;
  const Snapshot start = generate(scene);
  studio::Observer observer(render::stage_for(scene, start.particles));
  Simulation simulation(scene, start);
  simulation.run_until(2);
  observer.refresh(simulation, scene.view, 1);
  const Vec3 centre = observer.subject(simulation).stage.centre;
  EXPECT_GT(centre.y, 0.4);
  EXPECT_LT(glm::distance(centre, totals_of(simulation.snapshot().particles).centre_of_mass), 0.002);
}

}  // namespace
}  // namespace sombrero::test
