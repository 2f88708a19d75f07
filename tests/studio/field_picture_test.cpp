#include "studio/field_picture.h"

#include "analysis/method_field.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/loading.h"
#include "studio/classic_faults.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

Scene small_classic(const std::string& name, Device device, int dimensions) {
  Scene scene = preset(name, 500);
  scene.device = device;
  scene.dimensions = dimensions;
  scene.grid = dimensions == 2 ? 64 : 16;
  return scene;
}

/// The largest difference between the displayed field at the particles and their accelerations, relative to
/// the largest acceleration.
double mismatch(Simulation& simulation) {
  const std::vector<glm::dvec4> accelerations = simulation.forces();
  const MethodField shown =
      read_method_field(simulation, simulation.snapshot().particles.position, FieldView::potential, 0);
  EXPECT_EQ(shown.method, simulation.scene().method);
  double worst = 0;
  double strongest = 0;
  for (std::size_t i = 0; i < accelerations.size(); ++i) {
    worst = std::max(
        worst, glm::distance(shown.acceleration_unit * Vec3(shown.samples[i].field), Vec3(accelerations[i])));
    strongest = std::max(strongest, glm::length(Vec3(accelerations[i])));
  }
  return worst / strongest;
}

using ClassicImage = OnEachDevice;

TEST_P(ClassicImage, IsTheOneThatMovesTheParticles) {
  for (const auto& [name, dimensions, memory] : {std::tuple("classic-universe", 2, 0.0),
                                                 {"classic-universe", 3, 0.9},
                                                 {"classic-collapse", 2, 0.9},
                                                 {"classic-collapse", 3, 0.0}}) {
    Scene scene = small_classic(name, GetParam(), dimensions);
    scene.classic = {.range = scene.classic.range, .passes = 2, .strength = 3, .memory = memory};
    Simulation simulation = start_simulation(scene);
    EXPECT_LT(mismatch(simulation), 1e-3) << name << " in " << dimensions << "D, at the start";
    for (int step = 0; step < 4; ++step) simulation.step();
    EXPECT_LT(mismatch(simulation), 1e-3) << name << " in " << dimensions << "D";
  }
}

SOMBRERO_ON_EACH_DEVICE(ClassicImage);

TEST(MethodField, MethodsWithoutAnImageGiveTheirOwnPotential) {
  for (const Method method : {Method::direct, Method::tree, Method::central}) {
    Scene scene = preset("collapse", 500);
    scene.method = method;
    Simulation simulation = start_simulation(scene);
    const std::vector<Vec3> points = {{0.3, 0, 0.1}, {-2, 1, 0}};
    const MethodField shown = read_method_field(simulation, points, FieldView::potential, 0);
    const std::vector<glm::dvec4> own = simulation.forces_at(points);
    for (std::size_t i = 0; i < points.size(); ++i)
      EXPECT_NEAR(shown.potential_unit * shown.samples[i].field.w, own[i].w, 1e-6) << name_of(method);
    EXPECT_THAT(studio::render_field_image(simulation, {.field = FieldView::mass}, {Vec3(0), 1}, 0.1,
                                           Progress::unwatched())
                    .scale.title,
                testing::StartsWith("blur, standing in"));
  }
}

TEST(FieldPicture, EachOfTheClassicSettingsChangesIt) {
  for (const int dimensions : {2, 3}) {
    const Scene plain = small_classic("classic-collapse", Device::cpu, dimensions);
    const auto picture_of = [](const Scene& scene) {
      Simulation simulation = start_simulation(scene);
      return studio::render_field_image(simulation, scene.view, {Vec3(0), 1}, 1, Progress::unwatched());
    };
    const render::FieldImage before = picture_of(plain);
    EXPECT_GT(before.arrows.size(), 50U);
    for (const auto& [key, value] : {std::pair("classic.range", "0.3"),
                                     {"classic.passes", "4"},
                                     {"classic.strength", "3"},
                                     {"classic.memory", "0.7"}}) {
      Scene scene = plain;
      assign(scene, key, value);
      const render::FieldImage after = picture_of(scene);
      std::size_t changed = 0;
      for (std::size_t i = 0; i < after.pixels.size(); ++i)
        changed += glm::distance(glm::vec4(before.pixels[i]), glm::vec4(after.pixels[i])) > 15 ? 1 : 0;
      EXPECT_GT(changed, after.pixels.size() / 10) << key << " in " << dimensions << "D";
    }
  }
}

/// Two bodies at rest in classic-universe's box.
Simulation pair_under(const ClassicBlur& settings, Method method, double distance) {
  Scene scene = preset("classic-universe", 2);
  scene.cloud.mass = scene.drag = 0;
  scene.bodies = {{0.05, {0.5 - distance / 2, 0.5, 0}}, {0.05, {0.5 + distance / 2, 0.5, 0}}};
  scene.classic = settings;
  scene.method = method;
  return start_simulation(scene);
}

TEST(ClassicFaults, EachShowsUnderOneBlurAndNotUnderThePyramid) {
  const auto [range, spread, kicks] = studio::classic_faults(1);
  const auto force_over_exact = [](const ClassicBlur& settings, Method method, int steps) {
    Simulation pair = pair_under(settings, method, 0.15);
    for (int step = 0; step < steps; ++step) pair.step(Progress::unwatched(), 1e-9);
    return pair.forces()[0].x / pair_under(settings, Method::direct, 0.15).forces()[0].x;
  };
  EXPECT_NEAR(force_over_exact(range.settings, Method::blur_classic, 60), 0, 1e-3);
  EXPECT_NEAR(force_over_exact(range.settings, Method::blur, 0), 1, 0.01);
  EXPECT_NEAR(force_over_exact(spread.settings, Method::blur_classic, 1), 0, 1e-3);
  EXPECT_GT(force_over_exact(spread.settings, Method::blur_classic, 60), 0.1);

  // A bound pair never gets farther apart than it began.
  const auto widest = [](const ClassicBlur& settings, Method method) {
    Simulation pair = pair_under(settings, method, 0.008);
    double most = 0;
    for (int step = 0; step < 40; ++step) {
      pair.step();
      const std::vector<Vec3> positions = pair.snapshot().particles.position;
      most = std::max(most, glm::distance(positions[0], positions[1]));
    }
    return most;
  };
  EXPECT_GT(widest(kicks.settings, Method::blur_classic), 0.1);
  EXPECT_LT(widest(kicks.settings, Method::blur), 0.0081);
}

}  // namespace
}  // namespace sombrero::test
