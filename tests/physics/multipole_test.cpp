#include "engine/multipole_fit.h"
#include "numerics/quantile.h"
#include "physics/hosts/hosts.h"
#include "sombrero/engine/loading.h"
#include "sombrero/io/scene_file.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

Hosts multipole_host_of(const Multipole& fit) {
  Scene scene{.units = UnitSystem::n_body};
  scene.potentials = {{.kind = PotentialKind::multipole, .coefficients = fit.text()}};
  return {scene, {}};
}

/// The median and the largest relative error of the acceleration, at points that are drawn as the sources
/// are.
glm::dvec2 multipole_errors(const Hosts& host, std::span<const Vec3> probes,
                            const std::function<Vec3(const Vec3&)>& exact) {
  std::vector<double> errors;
  for (const Vec3& x : probes)
    errors.push_back(glm::distance(Vec3(host.at(x, 0)), exact(x)) / glm::length(exact(x)));
  return {quantile(errors, 0.5), quantile(errors, 0.95)};
}

TEST(Multipole, OfASphereOffTheOriginIsCentredAndDropsTheNoise) {
  const Vec3 centre(100, -50, 7);
  Particles sphere;
  append(sphere, plummer_ball(10'000, 1e3), centre);
  const Multipole fit = fit_multipole({sphere}, 1, 8);
  EXPECT_LT(glm::distance(fit.centre, centre), 0.15);
  EXPECT_LE(fit.terms.size(), 5);
  Particles probes;
  append(probes, plummer_ball(200, 1e3, 2), centre);
  const glm::dvec2 errors = multipole_errors(multipole_host_of(fit), probes.position, [&](const Vec3& x) {
    return fit.mass * (centre - x) / std::pow(1 + square(glm::distance(x, centre)), 1.5);
  });
  EXPECT_LT(errors.x, 0.02);
  EXPECT_LT(errors.y, 0.1);
}

/// A Plummer sphere that is squeezed along each axis, and then tilted.
Particles tilted_ellipsoid(std::size_t count, const Vec3& axes, std::uint64_t seed) {
  Particles particles = plummer_ball(count, 1e3, seed);
  for (Vec3& x : particles.position) {
    x *= axes;
    x = {0.8 * x.x - 0.6 * x.z, x.y, 0.6 * x.x + 0.8 * x.z};
  }
  return particles;
}

// The field of similar ellipsoidal shells is one integral (Binney and Tremaine 2008, section 2.5).
TEST(Multipole, OfTiltedTriaxialAndThinSystemsIsTheirField) {
  for (const Vec3& axes : {Vec3(1, 0.6, 0.4), Vec3(1, 1, 0.1)}) {
    SCOPED_TRACE(axes.z);
    const Multipole fit = fit_multipole({tilted_ellipsoid(20'000, axes, 1)}, 1, 32);
    const auto exact = [&](const Vec3& tilted) {
      const Vec3 x(0.8 * tilted.x + 0.6 * tilted.z, tilted.y, 0.8 * tilted.z - 0.6 * tilted.x);
      Vec3 a(0);
      for (int k = -200; k < 200; ++k) {
        const double tau = std::exp(0.1 * k);
        const Vec3 shell = axes * axes + tau;
        a -= 0.15 * tau * fit.mass * x / shell / std::sqrt(shell.x * shell.y * shell.z) /
             std::pow(1 + glm::dot(x, x / shell), 2.5);
      }
      return Vec3(0.8 * a.x - 0.6 * a.z, a.y, 0.6 * a.x + 0.8 * a.z);
    };
    const glm::dvec2 errors =
        multipole_errors(multipole_host_of(fit), tilted_ellipsoid(100, axes, 2).position, exact);
    EXPECT_LT(errors.x, 0.04);
    EXPECT_LT(errors.y, 0.15);
  }
}

TEST(Multipole, HasTheForceOfItsPotentialEverywhere) {
  const Hosts host = multipole_host_of(fit_multipole({tilted_ellipsoid(3000, {1, 0.5, 0.3}, 1)}, 1, 6));
  for (const double r : {1e-3, 0.1, 0.7, 3.0, 1e4}) {
    for (const Vec3& x : {Vec3(0, 0, r), r * Vec3(0.3, -0.5, 0.8)}) {
      const Vec3 step = 1e-5 * r * Vec3(0.6, 0.7, -0.4), a(host.at(x, 0));
      EXPECT_NEAR(host.at(x - step, 0).w - host.at(x + step, 0).w, 2 * glm::dot(a, step),
                  1e-10 * r * glm::length(a) + 1e-15)
          << r;
    }
  }
}

TEST(Multipole, OfAGalaxyHoldsItsRigidHalo) {
  Source source{
      .scene = io::parse_scene(
          "units = 'n-body'\nparticles = 500\n[[galaxy]]\nbulge = {mass = 0.1, radius = 0.1, cutoff = 1}\n"
          "halo = {mode = 'rigid', mass = 5, radius = 3, cutoff = 30}",
          "")};
  const Snapshot galaxy = start_of(source);
  const Hosts host = multipole_host_of(fit_multipole(galaxy, 1, 4));
  for (const double r : {3.0, 10.0, 100.0})
    EXPECT_NEAR(-host.at({r, 0, 0}, 0).x / (galaxy.halos[0].at(r).x + 0.1 / (r * r)), 1, 0.01) << r;
}

TEST(Multipole, RefusesWhatItCannotFitOrRead) {
  EXPECT_THAT([] { fit_multipole({plummer_ball(5)}, 1, 4); }, throws_input_error("at least 16"));
  EXPECT_THAT([] { fit_multipole({on_x_axis(std::vector(20, 1.0), std::vector(20, 1.0))}, 1, 4); },
              throws_input_error("one place"));
  const std::string text = fit_multipole({plummer_ball(100)}, 1, 4).text();
  for (const std::string& damaged : {text.substr(0, text.size() / 2), text + ",0,0", "x" + text})
    EXPECT_THAT([&] { Multipole::parse(damaged); }, throws_input_error("coefficients is damaged"));
}

}  // namespace
}  // namespace sombrero::test
