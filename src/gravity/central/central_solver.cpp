// Each galaxy acts as one mass at its centre of mass. A particle is left out of its own galaxy's centre, so
// that a lone heavy body does not accelerate itself and two bodies follow Kepler's laws:
//   a_i = sum over galaxies of M d (d.d + softening^2)^-(P+1)/2,
// where M is the galaxy's mass without particle i, and d the offset to the centre of that mass. With several
// softenings, the centre's squared softening is the mean over that mass.

#include "compute/cpu/ordered_sum.h"
#include "gravity/softenings.h"
#include "gravity/solver_factories.h"

namespace sombrero::cpu {
namespace {

class CentralSolver final : public Solver {
 public:
  explicit CentralSolver(ForceSetup setup) : setup_(std::move(setup)) {
    setup_.law.softening = std::sqrt(setup_.law.safe_softening2());
  }

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& /*progress*/) override {
    const auto moment = [&](std::size_t i) {
      return glm::dvec4(Vec3(bodies[i]), 1) * static_cast<double>(bodies[i].w);
    };
    const auto weighted_softening2 = [&](std::size_t i) {
      return bodies[i].w * square(softening_of(setup_, i));
    };
    std::fill(forces.begin(), forces.end(), Record(0));
    for (const GalaxyRows& galaxy : setup_.galaxies) {
      const auto sum_over_members = [&](const auto& term) {
        return ordered_sum(galaxy, [&](std::size_t i) {
          return setup_.is_in(galaxy, i) ? glm::dvec4(term(i)) : glm::dvec4(0);
        });
      };
      const glm::dvec4 whole = sum_over_members(moment);
      const double total_softening2 = setup_.softenings ? sum_over_members(weighted_softening2).x : 0;
#pragma omp parallel for if (bodies.size() > 1024)
      for (std::size_t i = 0; i < bodies.size(); ++i) {
        const bool is_member = setup_.is_in(galaxy, i);
        const glm::dvec4 source = is_member ? whole - moment(i) : whole;
        if (source.w <= kRounding * whole.w) continue;
        const Vec3 offset = nearest_image(Vec3(source) / source.w - Vec3(bodies[i]), setup_.periodic ? 1 : 0);
        const double r2 = glm::dot(offset, offset);
        ForceLaw law = setup_.law;
        if (setup_.softenings) {
          const double centres2 =
              std::max(total_softening2 - (is_member ? weighted_softening2(i) : 0), 0.0) / source.w;
          law.softening =
              std::sqrt(law.between(softening_of(setup_, i), std::sqrt(centres2)).safe_softening2());
        }
        forces[i] += Record(source.w * glm::dvec4(offset * law.force_factor(r2), law.potential(r2)));
      }
    }
  }

 private:
  /// A smaller fraction of a galaxy's mass may be only the rounding error of the subtraction.
  static constexpr double kRounding = 1e-12;
  ForceSetup setup_;
};

}  // namespace

std::unique_ptr<Solver> make_central(const ForceSetup& setup) {
  return std::make_unique<CentralSolver>(setup);
}

}  // namespace sombrero::cpu
