#include "gravity/blur/softening_passes.h"

#include "gravity/blur/heavy_bodies.h"
#include "gravity/softenings.h"

namespace sombrero {

std::vector<SofteningPass> softening_passes(const ForceSetup& setup) {
  const Softenings& all = *setup.softenings;
  std::vector<SofteningPass> passes;
  for (const Softenings::Class& targets : all.classes) {
    for (const Softenings::Class& sources : all.classes) {
      const bool is_own = &sources == &targets;
      const auto mass = static_cast<float>(sources.mass);
      if (!std::isnormal(mass)) continue;
      SofteningPass pass{setup, targets.members, targets.members.size(), is_own ? 0 : targets.members.size(),
                         mass};
      if (!is_own) pass.rows.insert(pass.rows.end(), sources.members.begin(), sources.members.end());
      ForceSetup& own = pass.setup;
      own.softenings = nullptr;
      own.law = setup.law.between(targets.length, sources.length);
      own.count = pass.rows.size();
      own.galaxies = {{{0, own.count}}};
      own.galaxy_of = nullptr;
      own.total_mass = 1;
      std::vector<Record> masses(own.count, Record(0));
      for (std::size_t k = pass.first_source; k < own.count; ++k)
        masses[k].w = all.masses[pass.rows[k]] * (1 / mass);
      if (own.close_pairs) find_heavy_bodies(masses, own);
      passes.push_back(std::move(pass));
    }
  }
  return passes;
}

}  // namespace sombrero
