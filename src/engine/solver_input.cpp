#include "engine/solver_input.h"

#include <algorithm>

#include "engine/sampling.h"

namespace sombrero {

SolverBodies sample_for_timing(const ForceSetup& setup, std::span<const Record> bodies, std::size_t count) {
  bodies = bodies.first(setup.count);
  std::vector<std::size_t> rows = spread_sample(setup.count, count);
  if (!rows.empty()) {
    const std::size_t heaviest =
        std::ranges::max_element(bodies, {}, [](const Record& body) { return body.w; }) - bodies.begin();
    *std::lower_bound(rows.begin(), rows.end() - 1, heaviest) = heaviest;
  }
  SolverBodies sample;
  for (const std::size_t row : rows) sample.bodies.push_back(bodies[row]);
  sample.setup = derive_force_setup(setup, sample.bodies, [&](std::size_t i) { return rows[i]; });
  return sample;
}

}  // namespace sombrero
