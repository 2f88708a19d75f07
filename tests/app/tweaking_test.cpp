// Sliders, handles, tools and unsaved work, tested without a display.

#include "app/headless_window.h"
#include "models/placement.h"
#include "render/appearance.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using Tool = app::Tools::Tool;

class Tweaking : public testing::Test, protected HeadlessWindow {
 protected:
  void open(const std::string& name, std::int64_t particles = 1000) {
    Scene scene = preset(name, particles);
    scene.device = Device::cpu;
    editor.open({name, scene}, true);
    settle();
  }
  void TearDown() override { EXPECT_EQ(take_errors(), ""); }
};

TEST_F(Tweaking, ASliderEndsOnItsLastValueAndIsOneStepToUndo) {
  open("sombrero-3d");
  double& mass = editor.scene().galaxies[0].disc.mass;
  const double before = mass;
  mass = 6e10;
  editor.tweak(status.subject.stage, false);
  mass = 7e10;  // while the first is being built
  editor.tweak(status.subject.stage, false);
  settle();
  EXPECT_EQ(status.input.scene.galaxies[0].disc.mass, 6e10);
  EXPECT_EQ(editor.scene().galaxies[0].disc.mass, 7e10);
  editor.tweak(status.subject.stage, true);
  settle();
  EXPECT_EQ(status.input.scene.galaxies[0].disc.mass, 7e10);
  history.undo();
  settle();
  EXPECT_EQ(status.input.scene.galaxies[0].disc.mass, before);
}

TEST_F(Tweaking, HoldingAWidgetKeepsTheRunsToRedo) {
  open("plummer");
  open("collapse");
  history.undo();
  settle();
  history.drop_previews();  // as while the Redo button is down
  history.redo();
  settle();
  EXPECT_EQ(status.input.name, "collapse");
}

TEST_F(Tweaking, DraggingAGalaxyChangesOnlyItsPosition) {
  open("antennae");
  const std::vector<models::Placement> before = models::place_galaxies(editor.scene());
  tools.choose(Tool::move);
  settle();
  const render::Point from = lens().to_pixel(before[1].position).value_or(render::Point(0)),
                      to = from + render::Point(50, -30);
  drag(from, to);
  const std::vector<Galaxy>& galaxies = status.input.scene.galaxies;
  EXPECT_EQ(status.input.scene.orbit.pericentre, 0);
  EXPECT_LT(glm::distance(lens().to_pixel(galaxies[1].position).value_or(from), to), 0.6F)
      << "and the camera stayed";
  EXPECT_EQ(galaxies[1].position.z, 0);
  EXPECT_LT(glm::distance(galaxies[1].velocity, before[1].velocity), 1e-9);
  EXPECT_EQ(galaxies[0].position, before[0].position);
  EXPECT_EQ(galaxies[0].velocity, before[0].velocity);
}

TEST_F(Tweaking, AnAddedBodyKeepsClearOfAnAddedSpiral) {
  open("sombrero-3d");
  editor.add_galaxy(std::nullopt, status.subject.stage);
  settle();
  editor.add_body(status.subject.stage);
  settle();
  editor.add_potential(status.subject.stage);
  settle();
  const Scene& scene = status.input.scene;
  EXPECT_GT(scene.galaxies.at(1).arms.strength, 0.5);
  for (const Galaxy& galaxy : scene.galaxies)
    EXPECT_GT(glm::distance(scene.bodies.at(0).position, galaxy.position), 4 * galaxy.disc.scale_length);
  EXPECT_EQ(scene.potentials.at(0).position.y, 0);
  EXPECT_EQ(scene.potentials.at(0).position.z, 0);
}

TEST_F(Tweaking, EveryPilotedBlackHoleHasTheMassThatWasShown) {
  open("sombrero-3d");
  const studio::Scales before = status.scales;
  tools.choose(Tool::pilot);
  for (const float x : {100.0F, 500.0F}) {
    drag({x, 100}, {x, 100});
    EXPECT_NEAR(status.subject.identities->mass.back() / before.mass, 0.2, 1e-9);
    EXPECT_EQ(status.scales.speed, before.speed);
  }
}

TEST_F(Tweaking, PaintedGasLeavesTheYoungStarsUnchangedAndAResetRemovesIt) {
  // Among stars with no disc, the gas glows and takes a share of the light.
  for (const auto& [name, tolerance] : {std::pair("milky-way", 0.05), {"collapse", 0.3}}) {
    open(name, 3000);
    const auto styles = [&] {
      return render::Appearance(render::AppearanceInputs(status.subject, editor.view())).styles;
    };
    const std::vector<render::Style> before = styles();
    tools.choose(Tool::gas);
    drag(kPane.centre(), kPane.centre() + 30.0F);
    const std::vector<render::Style> after = styles();
    ASSERT_GT(after.size(), before.size());
    for (std::size_t i = 0; i < before.size(); ++i) {
      ASSERT_EQ(after[i].tint, before[i].tint) << i;
      ASSERT_NEAR(after[i].light, before[i].light, tolerance * before[i].light) << i;
    }
    editor.restart();
    settle();
    EXPECT_FALSE(status.input.scene.gas.flows());
  }
}

TEST_F(Tweaking, KnowsWhatClosingWouldLose) {
  open("plummer");
  editor.view().azimuth = 40;
  editor.choose_exact(true);
  settle();
  EXPECT_FALSE(editor.has_unsaved_work());
  editor.scene().galaxies[0].bulge.mass = 2;
  editor.commit();
  settle();
  EXPECT_TRUE(editor.has_unsaved_work());
  open("collapse");
  EXPECT_FALSE(editor.has_unsaved_work());
  history.undo();
  settle();
  EXPECT_TRUE(editor.has_unsaved_work());
  editor.notice_saved(editor.scene(), false);
  EXPECT_FALSE(editor.has_unsaved_work());
  tools.choose(Tool::throw_in);
  drag({100, 100}, {120, 100});
  EXPECT_TRUE(editor.has_unsaved_work());
  editor.open({"empty", Scene()});
  settle();
  EXPECT_NE(take_errors(), "");
  EXPECT_TRUE(editor.has_unsaved_run()) << "a scene that was refused replaces nothing";
}

TEST_F(Tweaking, In2dAnEditedSombreroKeepsItsEditsAndItsRingFits) {
  open("sombrero-3d");
  editor.set_dimensions(2, status.subject.stage);
  settle();
  EXPECT_EQ(editor.name(), "sombrero-2d");
  editor.set_dimensions(3, status.subject.stage);
  settle();
  const DustRing ring = editor.scene().galaxies[0].dust;
  EXPECT_EQ(editor.name(), "sombrero-3d");
  EXPECT_GT(1.25 * lens().camera().radius(), ring.radius + 3 * ring.width) << "in the narrowest picture";
  const View in_3d = editor.view();
  editor.scene().galaxies[0].disc.mass = 6e10;
  editor.set_dimensions(2, status.subject.stage);
  settle();
  EXPECT_EQ(status.input.scene.galaxies[0].disc.mass, 6e10);
  EXPECT_GT(lens().camera().radius(), ring.radius + 4 * ring.width);
  editor.set_dimensions(3, status.subject.stage);
  settle();
  EXPECT_EQ(editor.view().exposure, in_3d.exposure);
  EXPECT_NEAR(lens().camera().radius(), in_3d.radius.value_or(0), 1e-9);
}

}  // namespace
}  // namespace sombrero::test
