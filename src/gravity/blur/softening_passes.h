#pragma once

// The GPU's pyramid represents a single force law. With several softenings, it therefore runs one pass for
// each pair of source class and target class.

#include "gravity/solver.h"

namespace sombrero {

struct SofteningPass {
  ForceSetup setup;                 // with one softening, and a total mass of 1
  std::vector<std::uint32_t> rows;  // the rows of the pass's bodies, targets first
  std::size_t targets;
  std::size_t first_source;  // earlier bodies are massless
  float mass;                // the sources' total, which is the pass's unit of mass
};

std::vector<SofteningPass> softening_passes(const ForceSetup& setup);

/// The largest resolved softening among the passes that did not resolve their own softening, or 0 if all did.
template <class Passes>
double resolved_softening_of(Passes& passes) {
  double resolved = 0;
  for (auto& pass : passes) {
    const double own = pass.solver->resolved_softening();
    if (own > 1.001 * pass.plan.setup.law.softening) resolved = std::max(resolved, own);
  }
  return resolved;
}

namespace gpu {
std::unique_ptr<Solver> make_blur_in_passes(const ForceSetup& setup);
}

}  // namespace sombrero
