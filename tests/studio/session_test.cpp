#include "studio/session.h"

#include <set>

#include "sombrero/engine/diagnostics.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

class SessionOn : public OnEachDevice {
 protected:
  studio::Session open(const std::string& name, std::int64_t particles) {
    Scene scene = preset(name, particles);
    scene.method = Method::direct;
    scene.device = GetParam();
    return {{name, scene}, progress};
  }
  void run(studio::Session& session, int steps) {
    for (int step = 0; step < steps; ++step) {
      session.step(progress);
      session.observe(false, progress);
    }
  }

  Progress progress;
};
SOMBRERO_ON_EACH_DEVICE(SessionOn);

TEST_P(SessionOn, PlayingFromABookmarkRepeatsTheRun) {
  studio::Session session = open("sombrero-3d", 400);
  run(session, 12);
  const Snapshot straight = session.simulation().snapshot();
  session.seek(5);
  EXPECT_EQ(session.report().steps, 5);
  run(session, 7);
  const Snapshot again = session.simulation().snapshot();
  EXPECT_DOUBLE_EQ(again.time, straight.time);
  for (std::size_t i = 0; i < 400; ++i)
    ASSERT_LT(glm::distance(again.particles.position[i], straight.particles.position[i]), 1e-3) << i;
  EXPECT_LT(glm::distance(again.halos.at(0).position, straight.halos.at(0).position), 1e-6);
}

TEST_P(SessionOn, TheTimelineKeepsToItsBudgetAndToBothEnds) {
  studio::Session session = open("plummer", 200);
  session.set_controls({.timeline_bytes = 60'000});
  run(session, 60);
  const studio::Report report = session.report();
  const std::vector<Timeline::Bookmark>& kept = *report.bookmarks;
  EXPECT_LE(report.timeline_bytes, 60'000U);
  ASSERT_EQ(kept.size(), 8U) << "6,400 bytes each, and 3,800 that they share";
  EXPECT_EQ(kept.front().steps, 0);
  EXPECT_EQ(kept.back().steps, 60);
  EXPECT_GT(kept[1].steps, 60 - kept[6].steps) << "the recent past is kept more finely";

  session.set_controls({.timeline_bytes = 0});
  run(session, 1);
  session.seek(0);
  EXPECT_EQ(session.report().steps, 61);
}

TEST_P(SessionOn, DarkMatterIsRemovedAndFullyRestored) {
  for (const HaloMode mode : {HaloMode::live, HaloMode::rigid}) {
    Scene scene = preset("sombrero-3d", 600);
    scene.method = Method::direct;
    scene.device = GetParam();
    scene.galaxies[0].halo.mode = mode;
    studio::Session session({"galaxy", scene}, progress);
    const double bound = diagnose(session.simulation()).potential;
    Particles stars = session.simulation().snapshot().particles;
    for (std::size_t i = 0; i < stars.size(); ++i)
      stars.mass[i] *= stars.component[i] == Component::halo ? 0 : 1;
    Simulation alone = simulate(scene, stars);
    session.set_dark_matter(false);
    EXPECT_NEAR(diagnose(session.simulation()).potential / diagnose(alone).potential, 1, 1e-4);
    session.set_dark_matter(true);
    EXPECT_NEAR(diagnose(session.simulation()).potential / bound, 1, 1e-5);

    run(session, 2);
    session.set_dark_matter(false);
    run(session, 2);
    EXPECT_LT(std::abs(session.report().history->samples().back().energy_drift[0]), 1e-3)
        << "the switch is no drift";
    session.seek(1);
    EXPECT_FALSE(session.report().dark_matter_removed);
  }
}

TEST_P(SessionOn, AThrownGalaxyHasItsMassAndMomentumAndHoldsTogether) {
  studio::Session session = open("plummer", 400);
  const Totals before = totals_of(session.simulation().snapshot().particles);
  session.throw_in({Projectile::Kind::galaxy, 0.5, 2, {100, 0, 0}, {0, 2, 0}}, false, progress);
  const Particles after = session.simulation().snapshot().particles;
  EXPECT_NEAR(totals_of(after).mass - before.mass, 0.5, 1e-9);
  EXPECT_NEAR(totals_of(after).momentum.y - before.momentum.y, 1, 0.01);
  EXPECT_EQ(std::set(after.id.begin(), after.id.end()).size(), after.size());
  const auto size = [&] {
    const std::vector<Vec3> all = session.simulation().snapshot().particles.position;
    return spread_of({all.begin() + 400, all.end()}).median_radius;
  };
  const double at_first = size();
  while (session.simulation().time() < 2) session.step(progress, 0.04);
  EXPECT_NEAR(size() / at_first, 1, 0.25);
}

TEST_P(SessionOn, AnAttractorHasTheCircularSpeedAskedFor) {
  Scene scene = scene_with(Method::direct, GetParam(), 0.1);
  Simulation simulation = simulate(scene, on_x_axis({3, 7}, {1, 1}));
  attract(simulation, {{5, 0, 0}, 2, 6}, 0.01);
  EXPECT_NEAR(simulation.snapshot().particles.velocity[0].x, 0.01 * 6 * 6 / 2, 1e-6);
  attract(simulation, {{5, 0, 0}, 2, 6, true}, 0.02);
  EXPECT_NEAR(simulation.snapshot().particles.velocity[1].x, 0.01 * 6 * 6 / 2, 1e-6);
}

TEST_P(SessionOn, TrailsSpanTheStepsAskedForAndEndAtTheParticle) {
  studio::Session session = open("plummer", 500);
  session.set_controls({.view = {.trails = 120}});
  std::vector<Vec3> path;
  for (int step = 0; step < 200; ++step) {
    session.step(progress);
    path.push_back(
        session.simulation().snapshot().particles.position[session.report().subject.trails->particles[7]]);
  }
  const auto& samples = session.report().subject.trails->positions;
  EXPECT_LT(glm::distance((*samples.back())[7], path.back()), 1e-9);
  const auto oldest = std::ranges::min_element(
      path, {}, [&](const Vec3& x) { return glm::distance(x, (*samples.front())[7]); });
  EXPECT_NEAR(path.end() - oldest, 120, 3);
}

TEST(TwoUniverses, KeepToOneRedshiftAndRewindAlone) {
  Progress progress;
  studio::Session session({"lcdm", preset("lcdm", 216)}, progress);
  session.split_universes({.omega_matter = 1, .sigma8 = 0.5}, progress);
  for (int step = 0; step < 3; ++step) {
    session.step(progress);
    session.observe(false, progress);
  }
  const studio::Report report = session.report();
  EXPECT_NEAR(report.variant_subject.redshift.value_or(0), report.subject.redshift.value_or(1), 1e-8);
  EXPECT_NEAR(report.variant_subject.time / report.time, std::sqrt(0.308), 1e-3);
  session.seek(1);
  EXPECT_FALSE(session.report().variant);
  EXPECT_EQ(session.report().time, report.bookmarks->at(1).time);
}

// The first two bodies collide, and so the third moves up a row.
TEST(MergingBodies, KeepTheirPaintTrackingAndColoursInBothRuns) {
  Scene scene{.units = UnitSystem::n_body, .dt = 0.25};
  scene.bodies = {{.mass = 1, .position = {-0.5, 0, 0}, .radius = 0.1},
                  {.mass = 2, .position = {0.5, 0, 0}, .radius = 0.1},
                  {.mass = 1e-3, .position = {0, 5, 0}}};
  Progress progress;
  studio::Session session({"collision", scene}, progress);
  const View view{.radius = 8, .colour = Colouring::column, .trails = 20, .colour_column = "mass"};
  session.set_controls({.view = view});
  session.split(studio::Variant{Method::direct, Integrator::hybrid});
  const render::Lens lens(session.report().subject, view, {{0, 0}, {400, 400}});
  const render::Point third = lens.to_pixel(session.simulation().snapshot().particles.position[2]).value();
  session.pick(lens, third, 3);
  session.paint({third, third, 3}, lens);
  const auto expect_third_in = [&](std::size_t row) {
    session.observe(false, progress);
    const studio::Report report = session.report();
    EXPECT_EQ(report.tracked.value().index, row);
    ASSERT_EQ(report.subject.paint->size(), row + 1);
    EXPECT_GT(report.subject.paint->back().a, 0);
    EXPECT_EQ(report.subject.paint->at(row - 1).a, 0);
    EXPECT_EQ(report.subject.shading->parts.size(), row + 1);
    EXPECT_EQ(report.subject.trails->positions.back()->size(), row + 1);
  };
  expect_third_in(2);
  for (int step = 0; step < 4; ++step) session.step(progress);
  expect_third_in(1);
  session.seek(0);
  expect_third_in(2);
}

TEST(TwoUniverses, APauseBetweenTheirStepsLeavesThemAtOneRedshift) {
  Progress progress;
  Scene scene = preset("lcdm", 512);
  scene.device = Device::cpu;
  studio::Session session({"lcdm", scene}, progress);
  session.split_universes({1, 0.8}, progress);
  session.simulation().step(progress);  // the first alone, as when the second's step is cancelled
  session.observe(false, progress);
  const studio::Report report = session.report();
  EXPECT_LT(report.subject.redshift.value_or(99), 62);
  EXPECT_NEAR(report.variant_subject.redshift.value_or(0), report.subject.redshift.value_or(99), 1e-5);
}

}  // namespace
}  // namespace sombrero::test
