#pragma once

// A host is a smooth mass distribution that is not made of particles: a mass profile about a centre. All
// values are in the units of the Frame that it was made for.

#include <memory>
#include <optional>
#include <span>

#include "scene/analytic_field.h"

namespace sombrero {

/// The softening length of each of some bodies. If the list is empty, all are zero.
struct BodySoftenings {
  std::span<const float> lengths = {};
  [[nodiscard]] double operator[](std::size_t body) const { return lengths.empty() ? 0 : lengths[body]; }
};

/// Where a host is at one time.
struct Placement {
  Vec3 centre{0};
  double time = 0;
  bool is_free = false;
  double period = 0;  // of the box, or 0. A free host acts from its nearest image; a fixed one has no images
  Vec3 velocity{0};   // of a host that moves uniformly; zero for a free host

  [[nodiscard]] Vec3 offset_of(const Vec3& position) const {
    return is_free ? nearest_image(position - centre, period) : offset_from_fixed_centre(centre, position);
  }
};

/// A gravitational field about a centre. One that may have a cusp smooths it over the softening of each body.
/// The functions take many bodies at once, so that a pass over the particles makes one virtual call.
class MassProfile {
 public:
  virtual ~MassProfile() = default;

  /// The acceleration, and in w the potential.
  [[nodiscard]] virtual glm::dvec4 at(const Placement& host, const Vec3& position,
                                      double softening) const = 0;
  /// Adds at() for each position to its sum.
  virtual void add_values(const Placement& host, std::span<const Vec3> positions, BodySoftenings softenings,
                          std::span<glm::dvec4> sums) const = 0;
  /// Adds `share` times the acceleration to each body's force, and returns the sum of mass times what was
  /// added. That sum does not depend on the number of threads.
  virtual Vec3 add_accelerations(const Placement& host, std::span<const Record> bodies,
                                 BodySoftenings softenings, double share, std::span<Record> forces) const = 0;
  /// Adds how much the potential at each position grows from the host's time to a nearby time, while the
  /// centre moves at the placement's velocity.
  virtual void add_changes(const Placement& host, std::span<const Vec3> positions, BodySoftenings softenings,
                           double until, std::span<double> sums) const = 0;

  /// What the shaders evaluate, and friction takes its density from. Null if only the CPU can run it.
  [[nodiscard]] virtual const FieldFormula* formula() const { return nullptr; }
};

/// The profile of an analytic potential, a radial table or a uniform field.
std::shared_ptr<const MassProfile> make_formula_profile(FieldFormula formula);
/// The profile of the scene's ExternalField, whose centre is that field's origin.
std::shared_ptr<const MassProfile> make_supplied_profile(const Scene& scene, const Frame& frame,
                                                         double least_core);

struct Host {
  std::shared_ptr<const MassProfile> profile;
  Vec3 centre{0};         // at time 0; for a free host or a part of one, where it starts
  bool has_cusp = false;  // whether the density has a cusp at the centre, or may have

  /// A free host is a body: it follows the particles in a simulation's arrays, and feels the other hosts and
  /// the reaction to its own force. The remaining members apply only to a free host.
  bool is_free = false;
  double mass = 0;
  double size = 0;         // its scale radius, which is its softening in the other hosts' fields
  double compactness = 0;  // an inverse area: see formulas::share_of_mutual_force()
  std::optional<std::size_t> galaxy = {};  // the galaxy whose halo it is
  double half_mass_radius = 0;             // only of recoiling potentials

  /// The free host whose centre it has: itself if it is free, or the one whose field it is a further part of.
  std::optional<std::size_t> body = {};
  Vec3 velocity{0};  // of a host without a body, which moves uniformly
};

}  // namespace sombrero
