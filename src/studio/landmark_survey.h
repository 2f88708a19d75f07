#pragma once

#include "render/subject.h"
#include "sombrero/engine/simulation.h"

namespace sombrero::studio {

/// Finds where a scene's dust lies and how it moves, from some hundreds of particles.
class LandmarkSurvey {
 public:
  LandmarkSurvey() = default;
  LandmarkSurvey(const Identities& particles, bool gas_is_dusty);

  /// Null if there is no dust.
  std::shared_ptr<const render::Landmarks> measure(Simulation& simulation,
                                                   const render::Subject& subject) const;

 private:
  struct DustSample {
    std::size_t galaxy;
    std::size_t grains;      // that it stands for
    std::size_t begin, end;  // in `chosen_`
  };

  std::vector<std::uint32_t> chosen_;  // the dust samples, then some of all that shines
  std::vector<DustSample> dust_;
};

}  // namespace sombrero::studio
