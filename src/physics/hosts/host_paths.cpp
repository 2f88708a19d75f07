// The classical Runge-Kutta scheme, whose steps adapt by comparing one whole step with two halves. There are
// only a few hosts, so its cost does not matter beside that of the particles.

#include "physics/hosts/host_paths.h"

#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

using FreeMotions = std::vector<HostMotion>;

struct HostEquations {
  const Hosts& hosts;
  const HostMedia* friction;

  [[nodiscard]] std::vector<Vec3> accelerations(const FreeMotions& free, double time) const {
    std::vector<Vec3> sums = hosts.accelerations_of_free_hosts(free, time);
    for (std::size_t h = 0; friction != nullptr && h < friction->all().size(); ++h) {
      for (std::size_t k = 0; k < free.size(); ++k) {
        const HostMedia::Passage passage = friction->of_free_host(h, k, free, time);
        const Vec3 drag = passage.wake.rate(glm::length(passage.velocity)) * passage.velocity;
        sums[k] -= drag;
        if (h < free.size() && drag != Vec3(0))
          sums[h] += drag * (friction->all()[k].mass / friction->all()[h].mass);
      }
    }
    return sums;
  }

  /// `first` are the accelerations at the start.
  [[nodiscard]] FreeMotions step(const FreeMotions& start, const std::vector<Vec3>& first, double time,
                                 double h) const {
    constexpr std::array kWeights = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}, kNextNodes = {0.5, 0.5, 1.0, 0.0};
    FreeMotions end = start, trial = start;
    std::vector<Vec3> slopes = first;
    for (std::size_t stage = 0; stage < kWeights.size(); ++stage) {
      for (std::size_t k = 0; k < start.size(); ++k) {
        end[k].position += h * kWeights[stage] * trial[k].velocity;
        end[k].velocity += h * kWeights[stage] * slopes[k];
        trial[k] = {start[k].position + h * kNextNodes[stage] * trial[k].velocity,
                    start[k].velocity + h * kNextNodes[stage] * slopes[k]};
      }
      if (stage + 1 < kWeights.size()) slopes = accelerations(trial, time + h * kNextNodes[stage]);
    }
    return end;
  }
};

/// The largest disagreement in velocity, as a fraction of what a step may have.
double error_of_host_step(const FreeMotions& start, const FreeMotions& whole, const FreeMotions& halves) {
  constexpr double kOfChange = 1e-8, kOfSpeed = 1e-12;
  double worst = 0;
  for (std::size_t k = 0; k < start.size(); ++k) {
    const double miss = glm::distance(whole[k].velocity, halves[k].velocity);
    if (!std::isfinite(miss + glm::length(halves[k].position))) return HUGE_VAL;
    const double allowed = kOfChange * glm::distance(start[k].velocity, halves[k].velocity) +
                           kOfSpeed * glm::length(start[k].velocity);
    if (miss > 0) worst = std::max(worst, std::min(miss / allowed, 1e30));
  }
  return worst;
}

}  // namespace

HostPaths::HostPaths(const Hosts& hosts, std::span<const HostMotion> start, double from, double to,
                     const HostMedia* friction)
    : count_(start.size()) {
  constexpr std::size_t kMostNodes = 2'000'000;
  const HostEquations equations{hosts, friction};
  FreeMotions now(start.begin(), start.end());
  const double shortest =
      std::max(1e-9 * std::abs(to - from), 1e-14 * std::max(std::abs(from), std::abs(to)));
  // A host that has yet to grow, or to arrive, would give a long first step no warning.
  const double longest = std::abs(to - from) / (hosts.depends_on_time() ? 8 : 1);
  double time = from, length = longest;
  while (true) {
    const std::vector<Vec3> first = equations.accelerations(now, time);
    times_.push_back(time);
    for (std::size_t k = 0; k < count_; ++k) nodes_.push_back({now[k].position, now[k].velocity, first[k]});
    if (time == to) return;
    for (bool is_accepted = false; !is_accepted;) {
      // The last step is never a sliver, over which interpolation would magnify rounding errors.
      const double next = 1.1 * length >= std::abs(to - time) ? to : time + std::copysign(length, to - from);
      const double h = next - time;
      const FreeMotions half = equations.step(now, first, time, h / 2);
      FreeMotions end =
          equations.step(half, equations.accelerations(half, time + h / 2), time + h / 2, h / 2);
      const double error = error_of_host_step(now, equations.step(now, first, time, h), end);
      is_accepted = error <= 1 || length <= shortest;
      if (is_accepted && (std::isinf(error) || nodes_.size() > kMostNodes))
        throw InputError(
            "the hosts that recoil cannot be followed for so long, or through so close a passage");
      length = std::max(std::min(std::abs(h) * std::clamp(0.8 * std::pow(error, -0.25), 0.1, 4.0), longest),
                        shortest);
      if (is_accepted) std::tie(now, time) = std::pair(std::move(end), next);
    }
  }
}

std::vector<HostMotion> HostPaths::end() const {
  std::vector<HostMotion> motions;
  for (const Node& node : std::span(nodes_).last(count_)) motions.push_back({node.position, node.velocity});
  return motions;
}

Frame frame_with_unit_gravity(const Scene& scene) {
  Frame frame;
  frame.mass = 1 / scene.gravity();
  frame.time = 1 / units_of(scene.units).time_unit;
  return frame;
}

HostPaths host_paths_of(const Scene& scene, std::span<const RigidHalo> halos, double from, double to) {
  const Frame frame = frame_with_unit_gravity(scene);
  const Hosts hosts(scene, halos, frame);
  std::vector<HostMotion> start;
  for (const RigidHalo& halo : halos) start.push_back({halo.position, halo.velocity});
  const HostMedia media = allows_friction(scene) ? HostMedia(hosts, scene.coulomb_logarithm) : HostMedia();
  return {hosts, start, from / frame.time, to / frame.time, &media};
}

}  // namespace sombrero
