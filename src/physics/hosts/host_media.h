#pragma once

#include "physics/hosts/hosts.h"
#include "scene/friction_law.h"

namespace sombrero {

/// The matter of one free host, or of all the other hosts that share a centre and a velocity.
struct HostMedium {
  Medium medium;
  HostMotion at_time_zero;  // only used if it is not free
  // As in Host, and 0 if it is not free.
  double mass = 0, size = 0, half_mass_radius = 0;
  bool is_rigid_halo = false;
  double scale_mass = 0;  // within its largest scale radius; 0 for a point mass
};

/// The matter that gives dynamical friction, and the friction of free hosts in it. Values are in the units of
/// the Hosts, whose frame must have G = 1.
class HostMedia {
 public:
  /// One satellite in one medium.
  struct Passage {
    Wake wake;
    Vec3 velocity{0};     // through the medium
    double distance = 0;  // from its centre, but at least the satellite's size
  };

  HostMedia() = default;
  /// The hosts must have no least core, which would alter the central density.
  HostMedia(const Hosts& hosts, std::optional<double> coulomb_logarithm);

  /// Those of the free hosts come first, in their order.
  [[nodiscard]] std::span<const HostMedium> all() const { return media_; }
  [[nodiscard]] std::size_t free_count() const { return free_count_; }
  /// `free` has the free hosts' motions at that time.
  [[nodiscard]] HostMotion motion_of(std::size_t medium, std::span<const HostMotion> free, double time) const;

  /// For a compact body, which is treated as at least `core` from the centre.
  [[nodiscard]] Passage of_body(std::size_t medium, const HostMotion& relative, double time, double mass,
                                double core) const;
  /// Of two free hosts only the lighter has a wake, and the other takes the reaction.
  [[nodiscard]] Passage of_free_host(std::size_t medium, std::size_t satellite,
                                     std::span<const HostMotion> free, double time) const;

 private:
  std::vector<HostMedium> media_;
  std::size_t free_count_ = 0;
  std::optional<double> coulomb_logarithm_;
};

}  // namespace sombrero
