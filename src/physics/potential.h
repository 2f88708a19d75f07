#pragma once

#include <span>

#include "sombrero/core/rigid_halo.h"

namespace sombrero {

/// The softening of each of some bodies. Without a list, all are zero.
struct BodySoftenings {
  std::span<const float> lengths = {};
  [[nodiscard]] double operator[](std::size_t body) const { return lengths.empty() ? 0 : lengths[body]; }
};

/// Where and when a potential acts on some bodies.
struct Placement {
  glm::vec3 centre{0};
  bool periodic = false;  // whether each body sees the nearest image of the centre, in the unit box
  double time = 0;
  float share = 1;  // of the acceleration that is added
  BodySoftenings softenings = {};
};

/// A gravitational field that is given by a formula or a table, in the units of the Frame it was made for.
/// One that may have a cusp smooths it over the softening of the body that feels it.
class Potential {
 public:
  virtual ~Potential() = default;

  /// The acceleration, and in w the potential, this far from its centre.
  [[nodiscard]] virtual glm::dvec4 at(const Vec3& offset, double time, double softening) const = 0;

  /// Adds that to each sum. Override it where many cost less together.
  virtual void add_values(std::span<const Vec3> offsets, double time, BodySoftenings softenings,
                          std::span<glm::dvec4> sums) const;

  /// Adds that acceleration to each body's force, and returns the sum of mass times it, the same for any
  /// number of threads. Override it only to be quicker.
  virtual Vec3 add_accelerations(const Placement& placement, std::span<const Record> bodies,
                                 std::span<Record> forces) const;

  /// Adds how much the potential at each offset grows from one time to another that is close to it.
  virtual void add_changes(std::span<const Vec3> /*offsets*/, double /*from*/, double /*to*/,
                           BodySoftenings /*softenings*/, std::span<double> /*sums*/) const {}

  /// Puts itself among what the GPU's shaders evaluate.
  virtual void describe(Externals& for_shaders) const = 0;
};

}  // namespace sombrero
