// The forces on a few active particles, while the others move on their paths, against float64 sums.

#include <omp.h>

#include "gravity/force_setup.h"
#include "gravity/methods.h"
#include "gravity/reference.h"
#include "gravity/softenings.h"
#include "sombrero/core/random.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// An interval in which level 0 takes one step, level 1 two, and the active level 3 eight.
struct PathsInInterval {
  PathsInInterval(const Particles& particles, const Scene& scene,
                  const std::function<int(std::size_t)>& level_of) {
    Random random(5);
    const Frame frame(scene, particles);
    for (std::uint32_t i = 0; i < particles.size(); ++i) {
      bodies.push_back(frame.position_record(particles.position[i], particles.mass[i]));
      // The shear changes the cells' shapes, and the bulk motion their centres.
      const Record velocity(random.uniform(0.5, 1.5) + bodies[i].y, random.uniform(-0.5, 0.5),
                            scene.dimensions == 3 ? random.uniform(-0.5, 0.5) : 0, 0);
      drifts.push_back({bodies[i], velocity});
      levels[level_of(i)].push_back(i);
    }
    setup = make_force_setup(scene, frame, bodies);
    paths.length = 0.5F;
    paths.shallowest_active = 3;
    paths.wakeable = drifts.size();
  }

  void move_all() {
    for (std::size_t i = 0; i < drifts.size(); ++i) {
      bodies[i] = drifts[i].position_after(drifts[i].age(paths.now, paths.length));
      for (int axis = 0; setup.periodic && axis < 3; ++axis)
        bodies[i][axis] = wrap_coordinate(bodies[i][axis]);
    }
  }

  void wake(std::size_t count, int from, int to) {
    for (std::size_t k = 0; k < count; ++k) {
      const std::uint32_t slot = levels[from].back();
      levels[from].pop_back();
      levels[to].push_back(slot);
      drifts[slot].velocity.x += 1;
      paths.woken.push_back(slot);
    }
  }

  /// The solver gets NaN for each inactive body.
  double error_at(cpu::Solver& solver, int eighths) {
    paths.now = static_cast<float>(eighths) / 8;
    paths.drifts = drifts;
    paths.inactive = {{0, 1, levels[0]}, {1, eighths < 4 ? 0.5 : 1, levels[1]}};
    const std::vector<std::uint32_t>& active = levels[3];
    move_all();
    std::vector<Record> given(bodies.size(), Record(NAN));
    for (const std::uint32_t row : active) given[row] = bodies[row];
    paths.drift_all = [&] { ++whole_drifts, std::ranges::copy(bodies, given.begin()); };
    forces.resize(bodies.size());
    solver.solve_on_paths(paths, given, active, forces, Progress::unwatched());

    return error_of(forces);
  }

  /// The root mean square of the active particles' relative errors.
  [[nodiscard]] double error_of(std::span<const Record> found) const {
    const std::vector<std::uint32_t>& active = levels[3];
    std::vector<std::size_t> rows;
    for (std::size_t k = 0; k < active.size(); k += divide_up<std::size_t>(active.size(), 210))
      rows.push_back(active[k]);
    const std::vector<Vec3> exact = reference_accelerations(setup, bodies, rows, Progress::unwatched());
    double squares = 0;
    for (std::size_t k = 0; k < rows.size(); ++k)
      squares += square(glm::distance(Vec3(found[rows[k]]), exact[k]) / glm::length(exact[k]));
    return std::sqrt(squares / static_cast<double>(rows.size()));
  }

  ForceSetup setup;
  std::vector<Record> bodies, forces;
  std::vector<Drift> drifts;
  std::array<std::vector<std::uint32_t>, 4> levels;
  Paths paths;
  int whole_drifts = 0;
};

constexpr std::size_t kBodies = 20'000;

int scattered_level(std::size_t row) { return row % 97 == 0 ? 3 : static_cast<int>(row % 2); }

TEST(ShortStepForces, AreAboutAsAccurateAsWholeEvaluationsAndMoveNoSource) {
  for (const int dimensions : {3, 2}) {
    const Particles particles = dimensions == 3 ? plummer_ball(kBodies) : flat_disc(kBodies);
    const auto by_radius = [&](std::size_t row) {
      const double radius = glm::length(particles.position[row]);
      return radius < 0.4 ? 3 : int{radius < 1.5};
    };
    for (const bool is_scattered : {false, true}) {
      for (const Method method : {Method::tree, Method::blur}) {
        PathsInInterval steps(
            particles, scene_with(method, Device::cpu, 0.01, dimensions),
            [&](std::size_t row) { return is_scattered ? scattered_level(row) : by_radius(row); });
        const auto solver = descriptor_of(method).on_cpu(steps.setup);
        for (const int eighths : {1, 3, 7}) {
          const double error = steps.error_at(*solver, eighths);
          std::vector<Record> whole(kBodies);
          descriptor_of(method).on_cpu(steps.setup)->solve(steps.bodies, whole, Progress::unwatched());
          EXPECT_LT(error, 3 * steps.error_of(whole))
              << dimensions << is_scattered << name_of(method) << eighths;
        }
        EXPECT_EQ(steps.whole_drifts, 0);
      }
    }
  }
}

TEST(ShortStepForces, ConvergeWithThetaForAnySofteningsAndWokenParticles) {
  Scene scene = scene_with(Method::tree, Device::cpu, 0);
  scene.theta = 0.2;
  PathsInInterval steps(plummer_ball(kBodies), scene, scattered_level);
  set_softenings(steps.setup, steps.bodies,
                 [](std::size_t row) { return 0.1 * static_cast<double>(row % 3); });
  const auto solver = descriptor_of(Method::tree).on_cpu(steps.setup);
  EXPECT_LT(steps.error_at(*solver, 1), 1e-4);
  steps.wake(40, 0, 3);
  EXPECT_LT(steps.error_at(*solver, 2), 1e-4);
  steps.wake(30, 1, 3);
  steps.wake(30, 0, 1);  // so level 1 has as many members as before
  EXPECT_LT(steps.error_at(*solver, 3), 1e-4);
  EXPECT_LT(steps.error_at(*solver, 7), 1e-4);
}

TEST(ShortStepForces, EqualTheEwaldSumAsParticlesCrossTheBox) {
  // Over the longer interval the particles move too far for their trees to be kept.
  for (const float length : {0.008F, 0.5F}) {
    Scene scene = scene_with(Method::tree, Device::cpu, 0.001);
    scene.periodic = 1;
    scene.theta = 0.3;
    PathsInInterval steps(wrapped_clump(2000, 3), scene, scattered_level);
    steps.paths.length = length;
    const auto solver = descriptor_of(Method::tree).on_cpu(steps.setup);
    EXPECT_LT(steps.error_at(*solver, 1), 3e-4) << length;
    steps.wake(40, 0, 3);
    for (const int eighths : {3, 7}) EXPECT_LT(steps.error_at(*solver, eighths), 3e-4) << length;
    EXPECT_EQ(steps.whole_drifts, 0);
  }
}

TEST(ShortStepForces, FollowCoincidentParticlesThatSeparate) {
  PathsInInterval steps(plummer_ball(kBodies), scene_with(Method::tree, Device::cpu, 0.01), scattered_level);
  for (std::size_t k = 0; k < 4000; ++k) {
    Drift& drift = steps.drifts[steps.levels[0][k]];
    drift.start = Record(0.25F, 0, 0, drift.start.w);
    drift.velocity.w = 0.125F;
  }
  const auto solver = descriptor_of(Method::tree).on_cpu(steps.setup);
  for (const int eighths : {1, 2, 7}) EXPECT_LT(steps.error_at(*solver, eighths), 3e-3) << eighths;
}

TEST(ShortStepForces, DoNotDependOnTheThreads) {
  const int threads = omp_get_max_threads();
  std::vector<std::vector<Record>> found;
  for (const int count : {1, 5}) {
    omp_set_num_threads(count);
    PathsInInterval steps(plummer_ball(kBodies), scene_with(Method::tree, Device::cpu, 0.01),
                          scattered_level);
    const auto solver = descriptor_of(Method::tree).on_cpu(steps.setup);
    steps.error_at(*solver, 1);
    steps.error_at(*solver, 3);
    found.emplace_back();
    for (const std::uint32_t row : steps.levels[3]) found.back().push_back(steps.forces[row]);
  }
  omp_set_num_threads(threads);
  EXPECT_EQ(found[0], found[1]);
}

}  // namespace
}  // namespace sombrero::test
