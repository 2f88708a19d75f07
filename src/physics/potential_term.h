#pragma once

#include <optional>

#include "compute/array_ops.h"
#include "gravity/force_term.h"
#include "physics/external_potentials.h"
#include "sombrero/core/force_setup.h"

namespace sombrero {

/// The external potentials as a force term, in main memory. A request's sources place the carried ones.
class PotentialTerm : public ForceTerm {
 public:
  PotentialTerm(ExternalPotentials potentials, const ForceSetup& setup, ArrayOps& arrays);

  void add_to(Array& forces, const ForceRequest& request, Progress& progress) override;

  /// The acceleration, and in w the potential, with the carried potentials where these carriers are.
  [[nodiscard]] std::vector<glm::dvec4> values_at(std::span<const Vec3> positions,
                                                  std::span<const Record> carriers, double time,
                                                  BodySoftenings softenings) const {
    return potentials_.at_each(positions, time, softenings, carriers);
  }

  /// Empty if the caller may as well read the arrays.
  virtual std::optional<EnergySums> sum_energies(const Array& /*positions*/, const Array& /*velocities*/,
                                                 const Array& /*forces*/, double /*time*/) {
    return std::nullopt;
  }

  [[nodiscard]] const ExternalPotentials& potentials() const { return potentials_; }
  /// Of the particles, and then the carriers.
  [[nodiscard]] BodySoftenings softenings() const { return {softenings_}; }

 private:
  void add_at(std::span<const Record> targets, std::span<const Record> carriers, double time,
              BodySoftenings softenings, std::span<Record> sums) const;
  void add_to_all(std::span<const Record> sources, double time, std::span<Record> sums) const;

  ExternalPotentials potentials_;
  std::size_t particles_;
  ArrayOps& arrays_;
  std::vector<Record> active_bodies_, active_sums_;
  std::vector<float> softenings_, active_softenings_;  // empty if there are no potentials
};

/// The same, with shaders for the arrays that are on a GPU.
std::unique_ptr<PotentialTerm> make_gpu_potential_term(ExternalPotentials potentials, const ForceSetup& setup,
                                                       ArrayOps& arrays);

}  // namespace sombrero
