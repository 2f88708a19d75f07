// Algorithmic regularisation (Mikkola and Tanikawa 1999; Preto and Tremaine 1999). With T the kinetic energy,
// U minus the potential energy and B = U - T, a leapfrog in a new variable s takes
//   drifts of dt = ds / (T + B),   and kicks of dt = ds / U,
// and changes B by the work of any other force. It follows a Kepler orbit exactly, even through a collision,
// and errs only in the time. Forces that depend on the velocity use an auxiliary velocity (Hellstrom and
// Mikkola 2010). The leapfrog is symmetric, so its results are extrapolated to ds = 0 in powers of ds^2
// (Bulirsch and Stoer 1966).

#include <vector>

#include "physics/run_context.h"
#include "stepping/encounters/post_newtonian.h"
#include "stepping/encounters/spanning_tree.h"

namespace sombrero::encounters {
namespace {

class RegularisedGroup {
 public:
  RegularisedGroup(Group& group, GroupStep& step)
      : group_(group), step_(step), count_(group.size()), tree_(count_) {
    // A massless body must count in T and U, or its orbit would not be regularised.
    const double least_mass = 1e-18 * group.mass();
    states_.resize((kMaxOrder + 2) * width());
    Vec3* const y = state(0);
    std::fill_n(y, width(), Vec3(0));
    Vectors positions, velocities;
    for (std::size_t i = 0; i < count_; ++i) {
      masses_[i] = std::max(group[i].mass, least_mass);
      positions[i] = group[i].position;
      velocities[i] = group[i].velocity;
      y[i] = tree_.link(positions, i);
      y[count_ + i] = tree_.link(velocities, i);
    }
    shorten_links();
    Vectors unused;
    y[scalars()].y = find_gravity(y, unused) - kinetic_energy(y);
  }

  /// Stops at the end of the step, at a merger, or after some orbits.
  void advance() {
    constexpr int kMaxSteps = 512;
    const double tolerance = step_.rules.tolerance(), whole = step_.length - step_.time;
    double natural = 0, elapsed = 0;  // the first is the ds that the accuracy allows
    for_pairs([&](std::size_t i, std::size_t j) {
      natural += masses_[i] * masses_[j] *
                 std::sqrt(glm::length(tree_.offset(state(0), i, j)) / (masses_[i] + masses_[j]));
    });
    const auto has_ended = [&] { return std::abs(whole - elapsed) <= 0.1 * tolerance * std::abs(whole); };
    Contact contact = next_contact();
    for (int k = 0; k < kMaxSteps && !has_ended() && contact.time > 0; ++k) {
      const double wanted = std::copysign(std::min(std::abs(whole - elapsed), contact.time), whole - elapsed);
      elapsed += take_step(step_.time + elapsed, wanted, natural);
      shorten_links();
      contact = next_contact();
    }

    const Vec3* const y = state(0);
    for (std::size_t i = 0; i < count_; ++i) {
      group_[i].position = tree_.member(y, i);
      group_[i].velocity = tree_.member(y + count_, i);
    }
    for (std::size_t p = 0; p < step_.perturbers.size(); ++p) {
      step_.perturbers[p].velocity_change += y[scalars() + 1 + 2 * p];
      step_.perturbers[p].position_change += y[scalars() + 2 + 2 * p];
    }
    step_.time = has_ended() ? step_.length : step_.time + elapsed;
    step_.work += y[scalars()].z;
    if (contact.time == 0) step_.work += group_.merge(contact.first, contact.second);
  }

 private:
  static constexpr int kMaxOrder = 8;  // the most leapfrog steps for one extrapolation
  using Vectors = SpanningTree::Vectors;

  struct Contact {
    double time = HUGE_VAL;  // that is safe to advance by, or 0 if the two touch
    std::size_t first = 0, second = 0;
  };

  // A state is the links of the positions, those of the velocities, the three scalars, and two impulses for
  // each perturber. The scalars are the time since the extrapolated step began, B, and the work of
  // relativity.
  [[nodiscard]] std::size_t scalars() const { return 2 * count_; }
  [[nodiscard]] std::size_t width() const { return scalars() + 1 + 2 * step_.perturbers.size(); }
  [[nodiscard]] Vec3* state(int k) const { return &states_[k * width()]; }

  template <class Visit>
  void for_pairs(Visit&& visit) const {
    for (std::size_t i = 1; i < count_; ++i) {
      for (std::size_t j = 0; j < i; ++j) visit(i, j);
    }
  }

  void shorten_links() {
    if (count_ == 2) return;
    const SpanningTree old = std::exchange(tree_, tree_.shortest(state(0)));
    tree_.relink(old, state(0));
    tree_.relink(old, state(0) + count_);
  }

  [[nodiscard]] double kinetic_energy(const Vec3* y) const {
    double sum = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      const Vec3 v = tree_.member(y + count_, i);
      sum += masses_[i] * glm::dot(v, v);
    }
    return sum / 2;
  }

  /// Returns U.
  double find_gravity(const Vec3* x, Vectors& accelerations) const {
    std::fill_n(accelerations.begin(), count_, Vec3(0));
    double depth = 0;
    for_pairs([&](std::size_t i, std::size_t j) {
      const Vec3 offset = tree_.offset(x, j, i);
      const double inverse = 1 / glm::length(offset);
      const Vec3 field = offset * (inverse * inverse * inverse);
      accelerations[i] += masses_[j] * field;
      accelerations[j] -= masses_[i] * field;
      depth += masses_[i] * masses_[j] * inverse;
    });
    return depth;
  }

  [[nodiscard]] Vectors relativity_at(const Vec3* x, const Vec3* v) const {
    Vectors accelerations{};
    for_pairs([&](std::size_t i, std::size_t j) {
      const Vec3 share = post_newtonian_acceleration(tree_.offset(x, i, j), tree_.offset(v, i, j), masses_[i],
                                                     masses_[j], step_.rules.inverse_light_speed) /
                         (masses_[i] + masses_[j]);
      accelerations[i] += masses_[j] * share;
      accelerations[j] -= masses_[i] * share;
    });
    return accelerations;
  }

  void drift(Vec3* y, double ds) const {
    const double dt = ds / (kinetic_energy(y) + y[scalars()].y);
    for (std::size_t i = 0; i < count_; ++i) y[i] += dt * y[count_ + i];
    y[scalars()].x += dt;
  }

  void kick(Vec3* y, Vectors& auxiliary, double start, double ds) const {
    Vectors positions, gravity, tides, relativity{};
    Vec3* const v = y + count_;
    const double dt = ds / find_gravity(y, gravity), time = start + y[scalars()].x;
    for (std::size_t i = 0; i < count_; ++i) positions[i] = tree_.member(y, i);
    step_.find_tides(group_, positions.data(), time, tides.data(), [&](std::size_t p, const Vec3& reaction) {
      y[scalars() + 1 + 2 * p] += dt * reaction;
      y[scalars() + 2 + 2 * p] += dt * (step_.length - time) * reaction;
    });
    const bool is_relativistic = step_.rules.inverse_light_speed > 0;
    const auto kick_auxiliary = [&] {
      const Vectors extra = relativity_at(y, v);
      for (std::size_t i = 0; i < count_; ++i)
        auxiliary[i] += dt / 2 * (tree_.link(gravity, i) + tree_.link(tides, i) + tree_.link(extra, i));
    };
    if (is_relativistic) {
      kick_auxiliary();
      relativity = relativity_at(y, auxiliary.data());
    }
    for (std::size_t i = 0; i < count_; ++i) {
      const Vec3 other = tides[i] + relativity[i];
      const Vec3 momentum = masses_[i] * (tree_.member(v, i) + dt / 2 * (gravity[i] + other));
      y[scalars()].y -= dt * glm::dot(momentum, other);
      y[scalars()].z += dt * glm::dot(momentum, relativity[i]);
    }
    for (std::size_t i = 0; i < count_; ++i)
      v[i] += dt * (tree_.link(gravity, i) + tree_.link(tides, i) + tree_.link(relativity, i));
    if (is_relativistic) kick_auxiliary();
  }

  /// Returns how many leapfrog steps reached the tolerance, or 0. The result is then in state(1).
  [[nodiscard]] int extrapolate(double start, double ds) const {
    for (int n = 1; n <= kMaxOrder; ++n) {
      Vec3* const y = state(n);
      std::copy_n(state(0), width(), y);
      Vectors auxiliary;
      std::copy_n(y + count_, count_, auxiliary.begin());
      for (int k = 0; k < n; ++k) {
        drift(y, (k == 0 ? 0.5 : 1) * ds / n);
        kick(y, auxiliary, start, ds / n);
      }
      drift(y, 0.5 * ds / n);
      // Neville's scheme, in place: state(k) becomes the extrapolation from k to n steps.
      for (int k = n - 1; k >= 1; --k) {
        const double weight = k * k / static_cast<double>(n * n - k * k);
        Vec3 *const lower = state(k), *const upper = state(k + 1);
        for (std::size_t i = 0; i < width(); ++i) lower[i] = upper[i] + weight * (upper[i] - lower[i]);
      }
      if (n > 1 && agree(state(1), state(2))) return n;
    }
    return 0;
  }

  [[nodiscard]] bool agree(const Vec3* a, const Vec3* b) const {
    const auto norm = [](const Vec3& x) { return glm::dot(x, x); };
    double error2 = square((a[scalars()].x - b[scalars()].x) / a[scalars()].x), rounding2 = 0;
    for_pairs([&](std::size_t i, std::size_t j) {
      const Vec3 x = tree_.offset(a, i, j), v = tree_.offset(a + count_, i, j);
      const double r2 = norm(x);
      error2 +=
          norm(x - tree_.offset(b, i, j)) / r2 +
          norm(v - tree_.offset(b + count_, i, j)) / (norm(v) + (masses_[i] + masses_[j]) / std::sqrt(r2));
      // A separation has few digits if it was much larger just now.
      rounding2 = std::max(rounding2, norm(tree_.offset(state(0), i, j)) / r2);
    });
    return error2 < square(step_.rules.tolerance()) + square(1e-14) * rounding2;
  }

  /// Advances by about `wanted`, or by less if the accuracy demands it. Returns the time taken.
  double take_step(double start, double wanted, double& natural) {
    constexpr int kMaxTrials = 100, kBestOrder = 6;
    Vectors unused;
    double limit = std::abs(wanted) * find_gravity(state(0), unused);
    for (int trial = 0; trial < kMaxTrials; ++trial) {
      const double ds = std::min(natural, limit);
      const int order = extrapolate(start, std::copysign(ds, wanted));
      const double taken = state(1)[scalars()].x;
      if (order == 0 || !(taken / wanted > 0)) {
        natural = ds / 2;
      } else if (taken / wanted > 1.1) {
        limit = ds * wanted / taken;
      } else {
        if (ds == natural) natural *= order < kBestOrder ? 1.5 : (order < kMaxOrder ? 1.1 : 0.8);
        std::copy_n(state(1), width(), state(0));
        state(0)[scalars()].x = 0;
        return taken;
      }
    }
    throw NonFiniteState();
  }

  /// A pair whose Kepler orbit leads to contact closes half of its gap at a time.
  [[nodiscard]] Contact next_contact() const {
    constexpr double kTouching = 1e-6;
    Contact next;
    const Vec3* const y = state(0);
    for_pairs([&](std::size_t i, std::size_t j) {
      const double contact = step_.rules.contact_radius(group_[i]) + step_.rules.contact_radius(group_[j]);
      if (contact == 0) return;
      const RelativeOrbit orbit({tree_.offset(y, i, j), tree_.offset(y + count_, i, j), masses_[i]},
                                {.mass = masses_[j]});
      const double r = glm::length(orbit.x), gap = r - contact;
      if (gap > kTouching * contact && orbit.pericentre() > contact) return;
      const double speed = std::sqrt(glm::dot(orbit.v, orbit.v) + orbit.mass / r);
      const double time = gap > kTouching * contact ? (gap + kTouching * contact) / (2 * speed) : 0;
      if (time < next.time) next = {time, i, j};
    });
    return next;
  }

  Group& group_;
  GroupStep& step_;
  std::size_t count_;
  SpanningTree tree_;
  std::array<double, Group::kMaxMembers> masses_{};
  static inline thread_local std::vector<Vec3> states_;  // the present one, and the extrapolation's
};

}  // namespace

void advance_regularised(Group& group, GroupStep& step) { RegularisedGroup(group, step).advance(); }

}  // namespace sombrero::encounters
