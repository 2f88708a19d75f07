#pragma once

#include <span>

#include "sombrero/core/rigid_halo.h"

namespace sombrero {

/// Where and when a potential acts on some bodies.
struct Placement {
  glm::vec3 centre{0};
  bool periodic = false;  // whether each body sees the nearest image of the centre, in the unit box
  double time = 0;
  float share = 1;  // of the acceleration that is added
};

/// A gravitational field that is given by a formula or a table, in the units of the Frame it was made for.
class Potential {
 public:
  virtual ~Potential() = default;

  /// The acceleration, and in w the potential, this far from its centre.
  [[nodiscard]] virtual glm::dvec4 at(const Vec3& offset, double time) const = 0;

  /// Adds that to each sum. Override it where many cost less together.
  virtual void add_values(std::span<const Vec3> offsets, double time, std::span<glm::dvec4> sums) const;

  /// Adds that acceleration to each body's force, and returns the sum of mass times it, the same for any
  /// number of threads. Override it only to be quicker.
  virtual Vec3 add_accelerations(const Placement& placement, std::span<const Record> bodies,
                                 std::span<Record> forces) const;

  /// Puts itself among what the GPU's shaders evaluate.
  virtual void describe(Externals& for_shaders) const = 0;
};

}  // namespace sombrero
