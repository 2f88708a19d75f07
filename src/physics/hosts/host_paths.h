#pragma once

#include "physics/hosts/host_media.h"

namespace sombrero {

/// Quintic Hermite interpolation between two states that are a time h apart, at the time s after the first.
/// Each has a position, a velocity and an acceleration.
template <class State>
HostMotion quintic_motion(const State& a, const State& b, double h, double s) {
  const double t = s / h;
  // These are what uniform acceleration misses at the end, as velocities.
  const Vec3 x = (b.position - a.position) / h - a.velocity - h / 2 * a.acceleration;
  const Vec3 v = b.velocity - a.velocity - h * a.acceleration, g = h * (b.acceleration - a.acceleration);
  const Vec3 third = 10.0 * x - 4.0 * v + 0.5 * g, fourth = 7.0 * v - 15.0 * x - g,
             fifth = 6.0 * x - 3.0 * v + 0.5 * g;
  return {a.position + s * (a.velocity + s / 2 * a.acceleration + t * t * (third + t * (fourth + t * fifth))),
          a.velocity + s * a.acceleration + t * t * (3.0 * third + t * (4.0 * fourth + t * 5.0 * fifth))};
}

/// The paths of the free hosts under the hosts' gravity, without any particle's, in float64. Values are in
/// the units of the Hosts, whose frame must have G = 1.
class HostPaths {
 public:
  /// `start` has the free hosts' motions at the time `from`. `to` may be earlier. With `friction`, they also
  /// feel dynamical friction. Throws InputError if the motion leaves the range of numbers.
  HostPaths(const Hosts& hosts, std::span<const HostMotion> start, double from, double to,
            const HostMedia* friction = nullptr);

  /// It interpolates with a continuous acceleration. Slightly outside the range of times, it extrapolates.
  [[nodiscard]] HostMotion at(std::size_t body, double time) const {
    if (times_.size() == 1) return {nodes_[body].position, nodes_[body].velocity};
    const bool is_forward = times_.back() > times_.front();
    const std::size_t next = std::partition_point(times_.begin() + 1, times_.end() - 1,
                                                  [&](double node) { return (node < time) == is_forward; }) -
                             times_.begin();
    const Node &a = nodes_[(next - 1) * count_ + body], &b = nodes_[next * count_ + body];
    return quintic_motion(a, b, times_[next] - times_[next - 1], time - times_[next - 1]);
  }
  /// The motions at the time `to`.
  [[nodiscard]] std::vector<HostMotion> end() const;

 private:
  struct Node {
    Vec3 position, velocity, acceleration;
  };

  std::size_t count_;
  std::vector<double> times_;
  std::vector<Node> nodes_;  // of each body at each time
};

/// A frame with the scene's lengths and speeds, and with G = 1.
Frame frame_with_unit_gravity(const Scene& scene);

/// The paths of a snapshot's free hosts between two of the scene's times, with friction if the scene has it.
/// They are in the units of frame_with_unit_gravity().
HostPaths host_paths_of(const Scene& scene, std::span<const RigidHalo> halos, double from, double to);

}  // namespace sombrero
