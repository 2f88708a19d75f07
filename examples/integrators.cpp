// Runs every integrator on two systems y' = f(y): a Kepler orbit, whose energy should be conserved, and the
// Lorenz system, whose chaos amplifies each error. The error goes as the step to the power of the order.

#include <sombrero/sombrero.h>

using namespace sombrero;

namespace {

using Orbit = std::array<double, 4>;  // x, y, vx, vy about a unit mass
using LorenzState = std::array<double, 3>;

Orbit gravity(const Orbit& y) {
  const double r3 = std::pow(std::hypot(y[0], y[1]), 3);
  return {y[2], y[3], -y[0] / r3, -y[1] / r3};
}

double energy(const Orbit& y) { return (y[2] * y[2] + y[3] * y[3]) / 2 - 1 / std::hypot(y[0], y[1]); }

/// The largest relative energy error, with 500 steps per orbit of eccentricity 0.5.
double energy_error(Integrator scheme, int orbits) {
  constexpr int kSteps = 500;
  auto system = first_order_system<4>(gravity, 2);  // the first two are positions
  const Orbit start = {1.5, 0, 0, std::sqrt(1.0 / 3)};
  Orbit y = start;
  double worst = 0;
  for (int step = 0; step < orbits * kSteps; ++step) {
    y = integrate(scheme, system, y, 2 * kPi / kSteps);
    worst = std::max(worst, std::abs(energy(y) / energy(start) - 1));
  }
  return worst;
}

LorenzState lorenz(const LorenzState& y) {
  return {10 * (y[1] - y[0]), y[0] * (28 - y[2]) - y[1], y[0] * y[1] - 8 * y[2] / 3};
}

/// The distance from a much more accurate solution, after `time`.
double lorenz_error(Integrator scheme, int time, int steps_per_unit) {
  const auto solve = [time](Integrator by, int steps) {
    auto system = first_order_system<3>(lorenz, 1);
    LorenzState y = {-6, -7, 22};
    for (int step = 0; step < time * steps; ++step) y = integrate(by, system, y, 1.0 / steps);
    return Vec3(y[0], y[1], y[2]);
  };
  return glm::distance(solve(scheme, steps_per_unit), solve(Integrator::rk4, 20'000));
}

}  // namespace

int main() try {
  constexpr std::string_view kRow = "{:<20}{:>12.2}{:>12.2}{:>14.2}{:>12.2}{:>8.1f}\n";
  fmt::print("{:<20}{:>24}{:>26}\n", "", "orbit: energy error in", "Lorenz: error at");
  fmt::print("{:<20}{:>12}{:>12}{:>14}{:>12}{:>8}\n", "integrator", "1 orbit", "1000", "t = 1", "t = 20",
             "order");
  for (const Integrator scheme : {Integrator::euler, Integrator::semi_implicit_euler, Integrator::rk2,
                                  Integrator::leapfrog, Integrator::rk4}) {
    const double early = lorenz_error(scheme, 1, 1000);
    fmt::print(kRow, name_of(scheme), energy_error(scheme, 1), energy_error(scheme, 1000), early,
               lorenz_error(scheme, 20, 1000), std::log2(early / lorenz_error(scheme, 1, 2000)));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
